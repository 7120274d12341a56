import gc
import io
import re

import pandas as pd
import pytest
from click.testing import CliRunner

import adasampling as ada
from adasampling._cli import main
from adasampling._genes import api
from adasampling._genes.regions import loci_of
from adasampling._ids import hpo
from adasampling._ids.hgnc import gene_table

SARCOMERE = ["MYH7", "TNNT2", "MYBPC3", "TNNI3", "TPM1", "ACTC1", "MYL2", "TNNC1"]
CHEAP = {"cv": None, "n_estimators": 2, "n_rounds": 0, "n_jobs": 1}


@pytest.fixture(scope="module")
def bundled():
    return ada.evidence.human(), api.human_rows()


@pytest.fixture
def small(bundled, monkeypatch):
    """One network and three columns, loaded once."""
    monkeypatch.setattr(ada.evidence, "human", lambda: bundled[0][:1])
    monkeypatch.setattr(api, "human_rows", lambda: bundled[1].iloc[:, :3])


def test_the_bundled_sources_go_by_the_rows_symbols(bundled):
    sources, rows = bundled
    assert [source.name for source in sources][:5] == ["STRING", "IntAct", "GO", "Reactome", "Pfam"]
    assert all(source.release and source.ids.isin(rows.index).all() for source in sources)


def test_the_rows_are_todays_genes_with_the_old_tables_values(bundled):
    rows, old = bundled[1], ada.datasets.genes()
    assert rows.index.is_unique
    assert rows.index.isin(gene_table()["symbol"]).all()
    for current, former in {"AARS1": "AARS", "QARS1": "QARS", "VARS2": "VARS2", "UGT1A1": "UGT1A1"}.items():
        assert rows.loc[current].equals(old.loc[former])


def test_a_mixed_list_gives_explained_candidates_and_an_honest_verdict(bundled):
    mixed = ["4625", "ENSG00000118194", "Q14896", "HGNC:11947", "tpm1", "ACTC", "MYL2", "TNNC1", "QARS"]
    with pytest.warns(ada.AdaSamplingWarning) as warned:
        ranking = ada.prioritize_genes(mixed, evidence=bundled[0], **CHEAP | {"cv": 2})
    table = ranking.table
    assert not any("missing values" in str(warning.message) for warning in warned)
    assert set(table.index[table["known"]]) == set(SARCOMERE)
    assert ranking.ambiguous == {"QARS": ["EPRS1", "QARS1"]}
    assert table.loc["MYL3", "rank"] < 30
    assert table.loc["MYL3", "name"] == "myosin light chain 3"
    assert "MYL3" in loci_of([table.loc["MYL3", "position"]]).popitem()[1]
    assert "OMIM:608751" in table.loc["MYL3", "diseases"]
    assert table.loc[["MYL3", "OR4F5"], "disease_gene"].tolist() == [True, False]
    assert table["n_missing"].max() == 65
    reasons = ranking.explain("MYL3")["reason"]
    assert any(gene in reasons["STRING"] for gene in SARCOMERE)
    assert "musc" in reasons["GO"] or "sarcomere" in reasons["GO"]
    assert "optimistic" in ranking.verdict


@pytest.mark.usefixtures("small")
def test_a_region_lists_its_genes_with_the_scores_of_the_whole_ranking():
    whole = ada.prioritize_genes(SARCOMERE, **CHEAP).table
    locus = ada.prioritize_genes(SARCOMERE, region="2:178M-180M", **CHEAP).table
    assert set(locus.index) == set(loci_of(["2:178M-180M"])["2:178M-180M"])
    assert locus["score"].equals(whole["score"][locus.index])
    assert locus.index[0] == "TTN"


@pytest.mark.usefixtures("small")
def test_first_time_keeps_candidates_without_a_disease_and_reports_lost_ones():
    with pytest.warns(ada.AdaSamplingWarning, match="candidates: 'nothing'"):
        ranking = ada.prioritize_genes(
            SARCOMERE, candidates=["TTN", "7135", "nothing"], first_time=True, **CHEAP
        )
    assert ranking.table.index.tolist() == ["TNNI1"]


@pytest.mark.usefixtures("small")
def test_a_phenotype_joins_a_list_and_other_phenotypes_come_with_a_caveat():
    ranking = ada.prioritize_genes(["TTN"], phenotype="HP:0007354", other_phenotypes=True, **CHEAP)
    assert set(ranking.table.query("known").index) == {"TTN", *hpo.genes_of("HP:0007354")}
    assert "phenotypes" in ranking.sources.index
    assert "cannot be tested fairly" in ranking.verdict


@pytest.mark.usefixtures("small")
def test_the_methods_name_both_lists_the_negatives_and_the_candidates(tmp_path):
    roles = {"negatives": ["OR4F5", "ALB", "INS"], "candidates": ["TTN", "TNNI1"]}
    ranking = ada.prioritize_genes(["MYH7", "SOD1"], phenotype="HP:0007354", **roles, **CHEAP)
    ada.write_report(ranking, tmp_path / "report.html")
    text, n_genes = (tmp_path / "report.html").read_text("utf-8"), len(hpo.genes_of("HP:0007354"))
    for words in (f"{n_genes} known genes for", "and 1 more from", "3 known negatives", "only 2 candidates"):
        assert words in text


def test_the_bundled_model_ranks_unless_a_source_is_lacking(bundled):
    ranking = ada.prioritize_genes(SARCOMERE, evidence=bundled[0], cv=0)
    assert ranking.settings["pretrained_weights"]
    assert "own phenotypes include Card" in ranking.explain("MYL3").loc["phenotypes", "reason"]
    assert ranking.explain("TNNI1").loc["predicted phenotypes", "reason"].startswith("its partners (")
    plain = ada.prioritize_genes(SARCOMERE, evidence=bundled[0][:1], other_phenotypes=False, **CHEAP)
    assert plain.sources.index.tolist() == ["table", "STRING"]
    assert any("bundled model was not used" in note for note in plain.notes)


def test_a_reason_names_a_phenotype_that_nearly_all_of_the_list_has(bundled):
    # Six of these also cause thromboembolic stroke, which few other genes do.
    ranking = ada.prioritize_genes([*SARCOMERE[:7], "MYL3"], evidence=bundled[0], cv=0)
    for gene in ("TNNI1", "MYL7", "MYH6", "CSRP3"):
        reason = ranking.explain(gene).loc["predicted phenotypes", "reason"]
        assert re.search(r"\([78] known\)$", reason), reason


def test_position_does_not_decide_within_a_locus(bundled):
    ranking = ada.prioritize_genes(SARCOMERE, evidence=bundled[0], region="14:22M-26M", cv=0)
    assert ranking.settings["pretrained_weights"]
    assert "position" not in ranking.sources.index


def test_the_bundled_model_has_the_bundled_weights_and_phenotypes():
    model, stated = ada.datasets.pretrained(), pd.read_table(ada.datasets.path("weights.tsv"))
    assert model.weights.tolist() == stated["weight"].tolist()
    held = model.ids[model._members[:, [model.sets.get_loc("Dilated cardiomyopathy")]].toarray()[:, 0] > 0]
    assert set(held) == set(hpo.genes_of("HP:0001644")) & set(model.ids)


@pytest.mark.usefixtures("small")
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "Give the known genes"),
        ({"positives": "MYH7"}, "No term of HPO"),
        ({"positives": SARCOMERE, "region": "chr2", "candidates": ["TTN"]}, "either candidates or region"),
        ({"positives": SARCOMERE, "candidates": ["TTN"], "first_time": True}, "already has a disease"),
    ],
)
def test_bad_questions(arguments, message):
    with pytest.raises(ada.AdaSamplingError, match=message):
        ada.prioritize_genes(**arguments)


@pytest.mark.usefixtures("small")
def test_the_command_writes_every_gene_and_adds_to_the_bundled_evidence(write):
    known, network = write("\n".join(SARCOMERE)), write("MYH7\tTNNT2\nMYH7\tMYL3\n", "mine.tsv")
    words = ["genes", str(known), "--network", str(network), "--cv", "0", "--rounds", "0", "--jobs", "1"]
    result = CliRunner().invoke(main, words, catch_exceptions=False)
    table = pd.read_table(io.StringIO(result.stdout), index_col=0)
    assert len(table) == gene_table()["coding"].sum()
    assert "STRING and mine" in result.stderr
    assert gc.isenabled()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "or --phenotype"),
        (["--phenotype", "muscular dys"], "HP:0006785"),
        (["--phenotype", "x", "-o", "a.h5ad"], ".tsv"),
    ],
)
def test_the_command_refuses(words, message):
    result = CliRunner().invoke(main, ["genes", *words])
    assert result.exit_code
    assert message in result.stderr
