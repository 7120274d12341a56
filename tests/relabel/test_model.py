"""A label model: what it shows, how it labels a query, and its file."""

import subprocess
import sys
from pathlib import Path

import anndata
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist

import adasampling as ada
from adasampling._inputs import RowSource, source
from adasampling._relabel.geometry import Neighbours
from adasampling._relabel.reference import rows as reference_rows


def test_the_evidence_is_shown_by_class_and_by_cluster(cells):
    model = ada.fit_labels(cells.table, pd.Categorical(cells.given, ["mono", "unused", "B", "NK/T"]))
    assert model.probabilities.columns.tolist() == ["mono", "B", "NK/T"]
    assert model.probabilities.idxmax(axis=1).tolist() == cells.truth.tolist()
    expected = pd.crosstab(cells.truth, cells.given, normalize="index").loc[model.classes, model.classes]
    np.testing.assert_allclose(model.confusion, expected, atol=0.01)
    assert model.summary()["changed_to"].to_dict() == {"mono": "NK/T", "B": "mono", "NK/T": "B"}
    by_half = model.summary(pd.Series(np.arange(180) < 45, cells.table.index)[::-1])
    assert by_half[["n_rows", "n_flagged"]].to_numpy().tolist() == [[135, 13], [45, 5]]
    assert "Flagged 18 of 180 labelled rows" in repr(model)
    assert "NK/T" in model._repr_html_()


def test_a_query_is_labelled_despite_a_shift_and_other_columns(atlas):
    query = (atlas.query + atlas.shift).iloc[:, ::-1].drop(columns=atlas.query.columns[::5]).assign(ACTB=1.0)
    with pytest.warns(ada.AdaSamplingWarning, match="lacks 24 of the model's 120 columns"):
        result = atlas.model.predict(query)
    assert result.columns.tolist() == ["suggested", "confidence", "novelty"]
    assert result["suggested"].tolist() == atlas.truth.tolist()
    assert result["novelty"].max() < 0.5


def test_each_batch_of_a_query_has_its_own_shift(atlas):
    batch = np.arange(160) < 80
    query = atlas.query + np.outer(batch, atlas.shift)
    result = atlas.model.predict(query.assign(run=batch), batch="run")
    assert result["suggested"].tolist() == atlas.truth.tolist()
    with pytest.warns(ada.AdaSamplingWarning, match="80 of 160 rows are unlike every class"):
        atlas.model.predict(query, batch=False)


@pytest.mark.filterwarnings("ignore:.*unlike every class")
@pytest.mark.parametrize("shift", [0, 1 / 3])
@pytest.mark.parametrize("types", [["T"], ["mono"], ["B", "NK/T"]])
def test_centring_does_not_erase_a_query_of_one_or_two_types(atlas, types, shift):
    rows = np.isin(atlas.truth, types)
    result = atlas.model.predict(atlas.query[rows] + shift * atlas.shift)
    assert result["suggested"].tolist() == atlas.truth[rows].tolist()


def test_a_type_that_the_reference_lacks_is_novel(atlas):
    with pytest.warns(ada.AdaSamplingWarning, match="40 of 200 rows are unlike every class"):
        result = atlas.model.predict(atlas.with_new + atlas.shift, max_novelty=0.5)
    assert result["suggested"].isna().tolist() == atlas.is_new.tolist()
    assert result["suggested"].dropna().tolist() == atlas.truth.tolist()


@pytest.mark.filterwarnings("ignore:.*unlike every class")
@pytest.mark.parametrize(("n_ordinary", "n_far"), [(100, 1), (1, 4), (0, 1)])
def test_a_row_is_novel_or_not_whatever_company_it_keeps(cells, n_ordinary, n_far):
    model = ada.fit_labels(cells.table, cells.truth, n_estimators=2)
    query = pd.concat([cells.table[:n_ordinary], cells.table[:n_far] - 7])
    assert (model.predict(query)["novelty"] > 0.5).tolist() == [False] * n_ordinary + [True] * n_far


def test_unlabelled_rows_are_treated_as_a_query(atlas):
    query = atlas.query + atlas.shift
    model = ada.fit_labels(
        pd.concat([query, atlas.reference]), [None] * 160 + [*atlas.labels], n_estimators=6
    )
    expected = atlas.model.predict(query)
    pd.testing.assert_frame_equal(model.table.loc[query.index, expected.columns], expected)
    pd.testing.assert_frame_equal(model.probabilities[:160], atlas.model.predict_proba(query))


def test_a_backed_table_is_learnt_from_a_sample_and_read_in_blocks(atlas, tmp_path, monkeypatch):
    monkeypatch.setattr(source, "_BLOCK_ROWS", 50)
    monkeypatch.setattr(reference_rows, "_MOST_ROWS_LEARNT", 200)
    truth = np.r_[atlas.labels, atlas.truth]
    labels = np.where(np.arange(320) % 9, truth, np.roll(truth, 1))
    cells = anndata.AnnData(
        pd.concat([atlas.reference, atlas.query]).clip(0),
        pd.DataFrame(index=[*atlas.reference.index, *atlas.query.index]),
    )
    cells.X, cells.obs["type"] = sparse.csr_matrix(cells.X), labels
    cells.write_h5ad(tmp_path / "cells.h5ad")
    backed, lengths, read = anndata.read_h5ad(tmp_path / "cells.h5ad", backed="r"), [], RowSource._read
    monkeypatch.setattr(
        RowSource, "_read", lambda self, at: lengths.append(at.stop - at.start) or read(self, at)
    )
    options = {"max_samples": 100, "n_estimators": 6}
    model = ada.fit_labels(backed, "type", **options, n_jobs=2)
    assert model.table["suggested"].tolist() == truth.tolist()
    assert 0 < max(lengths) <= 50
    pd.testing.assert_frame_equal(model.table, ada.relabel(cells, "type", **options, n_jobs=1))
    pd.testing.assert_frame_equal(model.predict(backed), model.predict(cells, n_jobs=1))
    backed.file.close()


@pytest.mark.parametrize("n_known", [2, 64, 500, 1003])
def test_neighbours_are_the_nearest_rows(n_known):
    known, asking = np.split(np.random.default_rng(0).normal(size=(n_known + 300, 4)), [n_known])
    found = Neighbours.among(known, asking)
    np.testing.assert_allclose(found.distances, np.sort(cdist(asking, known))[:, :20], rtol=1e-3)
    assert Neighbours.among(known).rows.tolist() == cdist(known, known).argsort()[:, 1:21].tolist()


def test_a_saved_model_gives_the_same_results_in_a_new_process(atlas, tmp_path):
    atlas.model.save(tmp_path / "model.h5")
    (atlas.query + atlas.shift).to_pickle(tmp_path / "query.pkl")
    program = (
        "import sys, adasampling as ada, pandas as pd; folder = sys.argv[1];"
        "model = ada.load_model(f'{folder}/model.h5'); query = pd.read_pickle(f'{folder}/query.pkl');"
        "pd.to_pickle([model.predict(query), model.table, model.confusion], f'{folder}/out.pkl')"
    )
    subprocess.run([sys.executable, "-c", program, tmp_path], check=True)
    expected = atlas.model.predict(atlas.query + atlas.shift), atlas.model.table, atlas.model.confusion
    for found, table in zip(pd.read_pickle(tmp_path / "out.pkl"), expected, strict=True):
        pd.testing.assert_frame_equal(found, table, check_exact=True)


@pytest.mark.filterwarnings("ignore::adasampling.AdaSamplingWarning")
def test_a_caution_is_known_by_its_level_and_stays_one_when_saved(cells, tmp_path):
    table = cells.table.assign(copy=pd.factorize(cells.given)[0], **{"vouches for wrong labels too": 1})
    ada.fit_labels(table, cells.given, n_estimators=2).save(tmp_path / "model.h5")
    model = ada.load_model(tmp_path / "model.h5")
    constant, giveaway = model.notes
    assert "'copy' repeats the labels" in giveaway
    assert model.verdict.endswith(giveaway)
    assert constant not in model.verdict


def test_a_model_of_format_3_still_opens():
    """The file is never rewritten. Each of its three types is high in ten of 120 genes."""
    model = ada.load_model(Path(__file__).with_name("label_model_3.h5"))
    counts = np.arange(120) % 3 + np.array([[12], [12], [1]]) * (
        np.arange(120) // 10 == np.arange(3)[:, None]
    )
    with pytest.warns(ada.AdaSamplingWarning, match="brought to the reference's scale"):
        result = model.predict(np.log10(1 + counts))
    assert result["suggested"].tolist() == ["a", "b", "c"]
    np.testing.assert_allclose(result["novelty"], [0.031, 0.034, 0.136], atol=1e-3)


def test_a_model_of_format_2_still_opens():
    """The file is never rewritten. It has the types and genes of format 1's, and a limit on confidence."""
    model = ada.load_model(Path(__file__).with_name("label_model_2.h5"))
    query = pd.DataFrame([*5 * np.eye(3, 4), [0, 2.2, 2.8, 0]], columns=["NKG7", "MS4A1", "CD3D", "ACTB"])
    result = model.predict(query)
    assert result["suggested"].fillna("none").tolist() == ["NK/T", "B", "T", "none"]
    np.testing.assert_allclose(result["confidence"], [0.988, 0.988, 0.989, 0.81], atol=1e-3)
    assert model.summary()["n_flagged"].tolist() == [2, 2, 2]
    assert model.notes == ["Left out 1 constant column: 'empty'."]


def test_a_model_of_format_1_still_opens():
    """The file is never rewritten. In it, T cells are high in CD3D, B in MS4A1 and NK/T in NKG7."""
    model = ada.load_model(Path(__file__).with_name("label_model_1.h5"))
    query = pd.DataFrame([*5 * np.eye(3, 4), [0, 2.2, 2.8, 0]], columns=["NKG7", "MS4A1", "CD3D", "ACTB"])
    result = model.predict(query)
    assert result["suggested"].tolist() == ["NK/T", "B", "T", "T"]
    np.testing.assert_allclose(result["confidence"], [0.988, 0.987, 0.988, 0.654], atol=1e-3)
    assert model.summary()["n_flagged"].tolist() == [2, 2, 2]
    assert model.colours["B"] == "#1f77b4"
    assert model.embedding.shape == (60, 2)
