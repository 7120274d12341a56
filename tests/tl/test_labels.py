import anndata
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import adasampling as ada

COLOURS = ["#111111", "#222222", "#333333", "#444444"]


@pytest.fixture
def reference(cells):
    adata = anndata.AnnData(cells.table)
    cells.given[1] = "Unknown"
    adata.obs["type"] = pd.Categorical(cells.given, ["mono", "Unknown", "B", "NK/T"])
    adata.obs["cluster"] = np.arange(180) // 90
    adata.uns["type_colors"], adata.obsm["X_umap"] = COLOURS, cells.table.to_numpy()[:, :2]
    return adata


def test_the_evidence_and_the_colours_survive_a_file(reference, cells, tmp_path):
    ada.tl.relabel(reference, "type", unlabeled="Unknown", groupby="cluster")
    reference.write_h5ad(tmp_path / "cells.h5ad")
    read = anndata.read_h5ad(tmp_path / "cells.h5ad")
    assert read.obs["adasampling_suggested"].dtype == read.obs["type"].dtype
    assert read.uns["adasampling_suggested_colors"].tolist() == COLOURS
    record, probabilities = read.uns["adasampling"]["relabel"], read.obsm["adasampling_probabilities"]
    assert probabilities.columns.tolist() == ["mono", "B", "NK_T"]
    assert record["classes"][probabilities.to_numpy().argmax(axis=1)].tolist() == cells.truth.tolist()
    assert record["summary"]["n_flagged"].to_dict() == {"0": 9, "1": 9}
    assert read.obs["adasampling_label_quality"][cells.wrong].max() < 0.2


def test_text_labels_get_the_categories_that_scanpy_will_give_them(cells):
    adata = anndata.AnnData(cells.table)
    adata.obs["type"] = np.array(["c10", "c9", "c2"])[pd.factorize(cells.given)[0]]
    text_type = adata.obs["type"].dtype
    ada.tl.relabel(adata, "type", n_estimators=2)
    assert adata.obs["type"].dtype == text_type
    assert adata.obs["adasampling_suggested"].cat.categories.tolist() == ["c2", "c9", "c10"]


def test_a_transfer_reads_raw_as_the_reference_did_and_keeps_its_colours(reference, cells):
    reference.raw = reference.copy()
    reference.X = np.zeros(reference.shape)
    model = ada.fit_labels(reference, "type", unlabeled="Unknown", use_raw=True)
    assert model.embedding.columns.tolist() == ["UMAP 1", "UMAP 2"]
    query = anndata.AnnData(cells.table[60:] + 2)
    query.raw = query.copy()
    annotated = ada.tl.transfer(query[:, :1].copy(), model, copy=True)
    assert annotated.obs["adasampling_suggested"].tolist() == cells.truth[60:].tolist()
    assert annotated.uns["adasampling_suggested_colors"].tolist() == COLOURS
    np.testing.assert_allclose(
        annotated.obsm["adasampling_probabilities"], model.predict_proba(query), atol=1e-6
    )
    assert query.obs.empty


def test_a_transfer_does_not_overwrite_a_relabelling(reference):
    options = {"unlabeled": "Unknown", "n_estimators": 2}
    ada.tl.relabel(reference, "type", **options)
    with pytest.raises(ada.AdaSamplingError, match="Choose another key_added"):
        ada.tl.transfer(reference, ada.fit_labels(reference, "type", **options))
    with pytest.raises(ada.AdaSamplingError, match="must be a LabelModel"):
        ada.tl.transfer(reference, "model.h5", key_added="other")


def test_the_plot_counts_unassigned_rows():
    result = pd.DataFrame({"label": ["B", "B", "T"], "suggested": ["B", None, "T"]})
    ax = ada.pl.label_changes(result, ax=Figure().subplots())
    assert [label.get_text() for label in ax.get_xticklabels()] == ["B", "T", "(unassigned)"]
    assert sorted(text.get_position() for text in ax.texts) == [(0, 0), (1, 1), (2, 0)]


def test_the_plot_tells_long_names_apart():
    start = "CD4-positive, CD25-positive, alpha-beta"
    names = [f"{start} T cell", f"{start} thymocyte", "x" * 50, *(f"{start} {n} {start}" for n in "12")]
    ax = ada.pl.label_changes(pd.DataFrame({"label": names, "suggested": names}), ax=Figure().subplots())
    shown = [label.get_text() for label in ax.get_yticklabels()]
    assert len(set(shown)) == 5
    assert sorted(map(len, shown))[:3] == [38] * 3


def test_the_plot_of_many_labels_shows_those_with_most_changes():
    given = np.repeat(np.arange(100), 3)
    result = pd.DataFrame({"label": given, "suggested": np.where(np.arange(300) == 299, 100, given)})
    ax = ada.pl.label_changes(result, ax=Figure().subplots())
    down = [label.get_text() for label in ax.get_yticklabels()]
    assert (len(down), ax.get_title()) == (40, "The 40 labels with most changes, of 101")
    assert ax.get_xticklabels()[-1].get_text() == "(other)"
    assert {text.get_position(): text.get_text() for text in ax.texts}[40, down.index("99")] == "1"


def test_the_plot_refuses_an_empty_table():
    with pytest.raises(ada.AdaSamplingError, match="takes the result of relabel"):
        ada.pl.label_changes(pd.DataFrame(columns=["label", "suggested"]))
