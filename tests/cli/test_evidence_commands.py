from pathlib import Path

import anndata
import numpy as np
import pandas as pd
import pytest

import adasampling as ada

QUICK = "--ensemble 3 --rounds 0 --cv 2 --jobs 1"
EVIDENCE = "--network net.tsv --annotations terms.gmt"


@pytest.fixture(autouse=True)
def _files(run, module):
    module.table.to_csv("genes.csv")
    module.edges.to_csv("net.tsv", sep="\t", index=False)
    Path("known.txt").write_text("\n".join(module.known))
    sets = {"module": module.known, "rest": module.table.index[100:120], "tiny": ["G1", "G2"]}
    for name, named in (("terms.gmt", module.terms), ("sets.gmt", sets)):
        Path(name).write_text("".join("\t".join([key, "na", *ids]) + "\n" for key, ids in named.items()))


def test_rank_takes_evidence_from_files_and_saves_a_model(run, module, quick):
    table = run(f"rank genes.csv --positives known.txt {EVIDENCE} {QUICK} --save-model m.h5").table
    expected = ada.prioritize(module.table, module.known, evidence=module.evidence, **quick).table
    np.testing.assert_allclose(table["score"], expected["score"], atol=1e-6)
    applied, unlabeled = run("apply m.h5 genes.csv").table["score"], table[~table["known"]]
    np.testing.assert_allclose(applied[unlabeled.index], unlabeled["score"], atol=1e-6)
    run("apply m.h5 genes.csv -o scored.h5ad")
    assert anndata.read_h5ad("scored.h5ad").obs["adasampling_score"].idxmax() == applied.idxmax()
    assert "does not go with a ranking model" in run("apply m.h5 genes.csv --batch x", status=2).stderr


def test_rank_needs_no_table_beside_evidence(run, module, quick):
    table = run(f"rank --positives known.txt {EVIDENCE} {QUICK}").table
    network, terms = ada.read_network("net.tsv"), ada.read_gene_sets("terms.gmt")
    evidence = [ada.evidence.Network(network), ada.evidence.Annotations(terms)]
    expected = ada.prioritize(None, module.known, evidence=evidence, **quick).table
    np.testing.assert_allclose(table["score"], expected["score"][table.index], atol=1e-6)
    assert "Give a TABLE" in run("rank --positives known.txt", status=2).stderr


def test_a_model_that_cannot_be_saved_does_not_cost_the_result(run, monkeypatch):
    monkeypatch.delattr("adasampling.numerics.SavedAsArrays.to_arrays")
    said = run(f"rank genes.csv --positives known.txt {QUICK} --classifier lda -o r.tsv --save-model m.h5", 1)
    assert "cannot be saved" in said.stderr
    assert len(pd.read_table("r.tsv")) == len(pd.read_csv("genes.csv"))
    assert not Path("m.h5").exists()


def test_candidates_and_negatives_reach_every_output(run):
    Path("short.txt").write_text("G30\nG200\nG300\n")
    Path("no.txt").write_text("G200\nG201\n")
    command = (
        f"rank genes.csv --positives known.txt {EVIDENCE} {QUICK} --candidates short.txt --negatives no.txt"
    )
    assert run(f"{command} --top 5 --keep-column d").table.index.tolist() == ["G30", "G300"]
    run(f"{command} -o short.h5ad")
    assert anndata.read_h5ad("short.h5ad").obs["adasampling_rank"].dropna().index.tolist() == [
        "G30",
        "G200",
        "G300",
    ]


def test_screen_writes_candidates_the_matrix_and_the_validation(run, module):
    result = run(
        f"screen genes.csv --sets sets.gmt {EVIDENCE} --cv 3 --top 5 --matrix m.tsv --validation v.tsv"
    )
    assert result.table.loc["module", "id"].isin(module.hidden).sum() >= 4
    assert "Skipped 1 set: 'tiny'" in result.stderr
    assert "--min-positives 5" in result.stderr
    assert pd.read_table("m.tsv", index_col=0).shape == (400, 2)
    assert pd.read_table("v.tsv", index_col=0)["has_signal"].to_dict() == {"module": True, "rest": False}


def test_a_variant_table_has_its_own_column_beside_a_plain_list(run):
    Path("variants.csv").write_text("Func,Gene.refGene,Impact\nexonic,G30,high\nintronic,G200,low\n")
    command = f"rank genes.csv --positives known.txt {QUICK} --candidates variants.csv"
    assert sorted(run(f"{command} --candidates-column Gene.refGene").table.index) == ["G200", "G30"]


def test_apply_stores_what_transfer_does(run, cells):
    cells.table.assign(kind=cells.given).to_csv("cells.csv")
    run("relabel cells.csv --labels kind --ensemble 4 --save-model m.h5")
    run("apply m.h5 cells.csv -o query.h5ad")
    stored = anndata.read_h5ad("query.h5ad")
    assert stored.obs["adasampling_suggested"].tolist() == cells.truth.tolist()
    assert stored.obsm["adasampling_probabilities"].shape == (180, 3)


def test_recall_lists_as_many_candidates_as_the_cut(run, module, quick):
    table = run(f"rank genes.csv --positives known.txt {EVIDENCE} {QUICK} --recall 0.8").table
    ranking = ada.prioritize(module.table, module.known, evidence=module.evidence, **quick)
    assert table.index.tolist() == ranking.table.query("not known").index[: ranking.cut(0.8)].tolist()


@pytest.mark.parametrize(
    ("flags", "status", "message"),
    [
        ("--recall 0.8 --top 3", 2, "either --top or --recall"),
        ("--recall 0.8 --cv 0", 2, "which --cv 0 turns off"),
        ("--recall 80", 2, "0<x<1"),
        ("--recall 0.99 --report r.html", 1, "Lower --recall"),
    ],
)
def test_a_recall_that_cannot_be_listed_writes_nothing(run, flags, status, message):
    assert message in run(f"rank genes.csv --positives known.txt --rounds 0 {flags}", status).stderr
    assert not Path("r.html").exists()
