"""Several phenotypes and loci, animals' lists, and the two lists of candidates."""

import io
import re
import warnings

import pandas as pd
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

import adasampling as ada
from adasampling._cli import main
from adasampling._cli.gene_lists import show_lists
from adasampling._display import telling_decimals
from adasampling._genes import api
from adasampling._genes.regions import loci_of
from adasampling._ids import hpo
from adasampling._ids.orthologues import likely_species, match_orthologues
from adasampling._io.databases.bed import Interval, read_bed

SARCOMERE = ["MYH7", "TNNT2", "MYBPC3", "TNNI3", "TPM1", "ACTC1", "MYL2", "TNNC1"]
MOUSE = ["Gpi1", "Hc", "Hk1", "Pfkl", "Aldoa", "Tpi1", "Gapdh", "Pgk1", "Eno1", "Pkm", "Ldha"]
CHEAP = {"cv": None, "n_estimators": 2, "n_rounds": 0, "n_jobs": 1}

pytestmark = pytest.mark.usefixtures("small")


@pytest.fixture(scope="module")
def small():
    """One network and three columns."""
    sources, rows = ada.evidence.human()[:1], api.human_rows().iloc[:, :3]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ada.evidence, "human", lambda: list(sources))
        patch.setattr(api, "human_rows", lambda: rows)
        yield


@pytest.fixture(scope="module")
def ranking(small):
    return ada.prioritize_genes(SARCOMERE, **CHEAP)


def command(*words):
    words = ["genes", *map(str, words), "--cv", "0", "--ensemble", "2", "--rounds", "0", "--jobs", "1"]
    result = CliRunner().invoke(main, words, catch_exceptions=False)
    assert not result.exit_code, result.stderr
    return pd.read_table(io.StringIO(result.stdout), index_col=0), result.stderr


def test_epilepsy_is_seizure_and_the_user_is_told():
    _, said = command("--phenotype", "epilepsy", "--top", "1")
    assert "Warning: Took 'epilepsy' as Seizure (HP:0001250)" in said


def test_repeated_phenotypes_and_regions_are_all_used(write):
    bed = write("track name=x\nchr14\t23300000\t23500000\tcardiac myosins\n", "loci.bed")
    terms = ["--phenotype", "HP:0001644", "--phenotype", "HP:0001639"]
    table, said = command(
        *terms, "--region", "chr2:178M-179M", "--region", "chr1:201M-202M", "--regions", bed
    )
    union = {*hpo.genes_of("HP:0001644"), *hpo.genes_of("HP:0001639")}
    assert f"from {len(api.human_rows().index.intersection(list(union)))} known" in said
    assert table.columns[-3:].tolist() == ["disease_names", "locus", "locus_rank"]
    loci = table.loc[["TTN", "TNNT2", "MYH7"], "locus"].tolist()
    assert loci == ["chr2:178M-179M", "chr1:201M-202M", "cardiac myosins"]
    for _, own in table.groupby("locus"):
        assert own["locus_rank"].tolist() == list(range(1, len(own) + 1))


def test_a_gene_of_two_loci_names_first_the_one_in_which_it_ranks_best():
    regions = ["14:23M-24M", "14:23376773-23379772", "2:1-9"]
    with pytest.warns(ada.AdaSamplingWarning, match="No protein-coding gene lies in '2:1-9'"):
        table = ada.prioritize_genes(SARCOMERE, region=regions, **CHEAP).table
    assert table.loc["CMTM5", ["locus", "locus_rank"]].tolist() == ["14:23376773-23379772; 14:23M-24M", 1]


def test_bed_counts_from_zero_and_leaves_out_its_end(write):
    lines = ["19 58353491 58353492 last", "19 58353492 58353493 after", "19 58345176 58345177 before"]
    loci = loci_of([write("\n".join([*lines, "19 58345177 58345178 first"]))])
    assert [name for name, genes in loci.items() if "A1BG" in genes] == ["last", "first"]


@pytest.mark.parametrize(
    "top",
    ["", "#chrom\tstart\n", "chrom\tchromStart\tchromEnd\tname\n", "browser hide all\ntrack name=a\n\n"],
)
def test_what_may_come_before_the_regions(write, top):
    path = write(top + "chr1\t0\t1e+01\tmy locus\t0\t+\r\nX\t5\t9\t.\n")
    assert read_bed(path) == [Interval("chr1", 1, 10, "my locus"), Interval("X", 6, 9, "")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("chr1\t1.78E+08\t1.79E+08", "line 1 is not BED"),
        ("chr1\t1\t5\nchr1\t9\t5", "line 2 ends before"),
        ("track db=hg19\nchr1\t1\t5", "on hg19"),
        ("# nothing", "no regions"),
    ],
)
def test_bad_bed_files(write, text, message):
    with pytest.raises(ada.AdaSamplingError, match=message):
        read_bed(write(text))


@pytest.mark.parametrize("flags", [["--top", "1"], ["--first-time"]])
def test_a_known_gene_among_the_candidates_is_always_shown(write, flags):
    variants = write("FBN1\nTTN\nOR4F5\nCFTR\nLTBP2\n")
    table, _ = command("--phenotype", "aortic root aneurysm", "--candidates", variants, *flags)
    assert (table.index[0], table["known"].iloc[0]) == ("FBN1", True)
    assert len(table) == 2


def test_top_gives_as_many_candidates_in_all():
    table, _ = command("--phenotype", "aortic root aneurysm", "--top", "7")
    assert table["known"].tolist() == [False] * 7


def test_a_mouse_list_without_species_names_what_went_by_alias(write):
    _, said = command(write("\n".join(MOUSE)), "--top", "1")
    assert "spelt like mouse genes. If they are, set --species mouse" in said
    assert "Gpi1 as PIGQ (its orthologue is GPI) and Hc as CLTC (its orthologue is C5)" in said


def test_every_role_goes_through_orthologues():
    roles = {"negatives": ["Trp53", "Alb"], "candidates": ["Gpi1", "Pgam1", "ENSMUSG00000051747"]}
    with pytest.warns(ada.AdaSamplingWarning, match="11 of 12 mouse positives, but no single one for 'Nope'"):
        ranking = ada.prioritize_genes(
            [*MOUSE, "Nope"], species="mouse", background=iter(["Ins2", "Car2"]), **roles, **CHEAP
        )
    assert set(ranking.table.index) == {"GPI", "PGAM1", "TTN"}
    assert (ranking.matched["Gpi1"], ranking.matched["Hc"], ranking.unmatched) == ("GPI", "C5", ["Nope"])
    lines = ranking.matching.to_numpy().tolist()
    assert ["negatives", "Trp53", "TP53", "orthologue, by mouse symbol"] in lines
    assert ["candidates", "ENSMUSG00000051747", "TTN", "orthologue, by mouse Ensembl id"] in lines
    assert ["background", "Car2", "CA2", "orthologue, by mouse symbol"] in lines


@pytest.mark.parametrize(
    ("species", "animal", "human"),
    [("rat", "Tp53", "TP53"), ("zebrafish", "shha", "SHH"), ("mouse", 22059, "TP53")],
)
def test_orthologues(species, animal, human):
    assert match_orthologues([animal], species).found == {animal: human}


@pytest.mark.parametrize(
    ("ids", "species"),
    [
        (MOUSE, "mouse"),
        (["shha", "pax2a", "tbx5a"], "zebrafish"),
        ([*SARCOMERE, "Tpm2"], None),
        (["C9orf72", "C1orf43", "7157"], None),
    ],
)
def test_which_lists_look_like_an_animals(ids, species):
    assert likely_species(ids) == species


def test_saying_human_settles_the_doubt():
    with warnings.catch_warnings():
        warnings.simplefilter("error", ada.AdaSamplingWarning)
        assert ada.prioritize_genes(MOUSE, species="human", **CHEAP).matched["Gpi1"] == "PIGQ"


@pytest.mark.parametrize(
    ("positives", "species", "message"),
    [
        (MOUSE, "fly", "must be one of"),
        (["Nope"], "rat", "None of the positives is a rat gene"),
        (["ENSMUSG00000051747"], None, "set species='mouse'"),
    ],
)
def test_bad_species(positives, species, message):
    with pytest.raises(ada.AdaSamplingError, match=message):
        ada.prioritize_genes(positives, species=species)


def test_diseases_have_names(ranking):
    assert "Marfan syndrome" in ranking.table.loc["FBN1", "disease_names"].split("; ")
    assert ranking.table["disease_names"].ne("").equals(ranking.table["disease_gene"])


def test_on_a_terminal_top_shortens_both_lists(write, monkeypatch):
    monkeypatch.setattr("adasampling._cli.outputs.is_terminal", lambda: True)
    words = ["genes", str(write("\n".join(SARCOMERE))), "--top", "2", "--cv", "0", "--ensemble", "2"]
    lists = CliRunner().invoke(main, words).stdout.split("Genes with a disease already")
    assert [len(re.findall(r"^ +\d+  \S+  \d\.", text, re.MULTILINE)) for text in lists] == [2, 2]


def test_the_terminal_and_the_report_show_the_same_two_lists(ranking, capsys, tmp_path):
    show_lists(ranking, ranking.table, is_whole=True)
    printed = capsys.readouterr().out.split("Genes with a disease already")
    ada.write_report(ranking, tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text("utf-8").partition("<h3>Genes with no disease yet</h3>")[2]
    on_page = page.partition("<h3>All genes")[0].split("<h3>Genes with a disease already</h3>")
    for has_disease, text, html in zip([False, True], printed, on_page, strict=True):
        best = ranking.table.query(f"not known and disease_gene == {has_disease}").head(10)
        genes, scores = zip(*re.findall(r"^ +\d+  (\S+)  (\d\.\d+)", text, re.MULTILINE), strict=True)
        assert list(genes) == re.findall(r"<tr><td[^>]*>(.+?)</td>", html) == best.index.tolist()
        assert len(set(scores)) == len(set(re.findall(r">(\d\.\d+)<", html))) == best["score"].nunique()


@settings(derandomize=True, max_examples=50)
@given(st.lists(st.integers(0, 10**6), max_size=10))
def test_the_best_scores_are_printed_apart(gaps):
    scores = [1 - gap / 10**8 for gap in gaps]
    decimals = telling_decimals(scores, 3)
    assert len({f"{score:.{decimals}f}" for score in scores}) == len(set(gaps))
    assert all(round(score, decimals) < 1 for score in scores if score < 1)
