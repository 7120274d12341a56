from pathlib import Path

import anndata
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy import sparse

import adasampling as ada

pytestmark = pytest.mark.filterwarnings("ignore:Observation names are not unique")


@pytest.fixture
def adata(cells):
    adata = anndata.AnnData(cells.table)
    adata.obs["type"] = pd.Categorical(cells.given)
    adata.obs["marked"] = np.arange(180) < 20
    return adata


def saved(adata, path):
    with anndata.settings.override(allow_write_nullable_strings=True):
        adata.write_h5ad(path)
    return path


def stored_as(adata, convert):
    return anndata.AnnData(convert(adata.X), adata.obs.copy(), adata.var.copy())


FORMS = {
    "csr": lambda adata, _: stored_as(adata, sparse.csr_matrix),
    "csc": lambda adata, _: stored_as(adata, sparse.csc_matrix),
    "float32": lambda adata, _: stored_as(adata, np.float32),
    "view": lambda adata, _: adata[:, :],
    "backed": lambda adata, path: anndata.read_h5ad(saved(adata, path), backed="r"),
    "backed csr": lambda adata, path: FORMS["backed"](FORMS["csr"](adata, path), path),
    "backed view": lambda adata, path: FORMS["backed"](adata, path)[np.ones(adata.n_obs, dtype=bool)],
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_results(adata, quick, form, tmp_path):
    def results(data):
        ranked = ada.tl.prioritize(data, "marked", copy=True, **quick).obs["adasampling_score"]
        return ranked, ada.tl.relabel(data, "type", n_estimators=8, copy=True).obs["adasampling_confidence"]

    np.testing.assert_allclose(
        results(FORMS[form](adata, tmp_path / "cells.h5ad")), results(adata), atol=1e-5
    )
    assert adata.obs.columns.tolist() == ["type", "marked"]
    assert not adata.uns


@pytest.mark.parametrize("convert", [np.array, sparse.csr_matrix])
def test_genes_are_ranked_on_var_from_any_slot(study, quick, convert):
    adata = stored_as(anndata.AnnData(study.table.T), convert)
    adata.layers["same"], adata.varm["same"] = adata.X.copy(), study.table.to_numpy()
    expected = ada.prioritize(study.table, study.known, **quick).table.loc[study.table.index]
    for source in ({}, {"layer": "same"}, {"use_rep": "same"}):
        assert ada.tl.prioritize(adata, study.known, axis="var", key_added="als", **source, **quick) is None
        assert adata.var["als_rank"].tolist() == expected["rank"].tolist()
    assert adata.uns["als"]["prioritize_var"]["params"]["use_rep"] == "same"


def test_privileged_may_name_a_layer_or_a_key(study, quick):
    adata = anndata.AnnData(study.table.T)
    adata.layers["assay"], adata.varm["costly"] = adata.X**3, adata.X.T**3
    options = quick | {"axis": "var", "cv": None, "n_estimators": 1}
    tables = [
        ada.prioritize(adata, study.known, privileged=key, **options).table for key in ("assay", "costly")
    ]
    assert tables[0].equals(tables[1])


@pytest.mark.parametrize("argument", ["layer", "use_rep", "privileged", "groups"])
def test_a_missing_key_lists_those_present(adata, argument):
    adata.layers["present"] = adata.obsm["present"] = adata.X
    adata.obs["present"] = 1
    with pytest.raises(ada.AdaSamplingError, match=r"no (column )?'absent'\. It has: .*'present'"):
        ada.tl.prioritize(adata, "marked", **{argument: "absent"})
    assert not adata.uns


def test_a_key_that_holds_something_else_is_left_alone(adata):
    adata.uns["pca"] = {"variance": [1]}
    for key, message in [("pca", "holds something other"), ("NK/T", "without '/'")]:
        with pytest.raises(ada.AdaSamplingError, match=message):
            ada.tl.relabel(adata, "type", key_added=key)


@pytest.mark.parametrize(
    "labels",
    [
        lambda given: pd.Categorical([None, *given[1:]], ["unused", "mono", "NK/T", "B"]),
        lambda given: pd.factorize(given)[0],
        lambda given: pd.array([None, *pd.factorize(given)[0][1:]], dtype="Int64"),
        lambda given: given,
    ],
    ids=["categories", "integers", "integers with gaps", "text"],
)
@pytest.mark.parametrize("cv", [2, None])
def test_annotations_survive_saving(adata, cells, quick, labels, cv, tmp_path):
    adata.obs_names = ["twin"] * 2 + list(adata.obs_names[2:])
    adata.obs["type"] = labels(cells.given)
    ada.tl.relabel(adata, "type")
    ada.tl.prioritize(adata, "marked", **quick | {"cv": cv})
    back = anndata.read_h5ad(saved(adata, tmp_path / "cells.h5ad"))
    assert back.obs.to_csv() == adata.obs.to_csv()
    assert back.obs["adasampling_flagged"].tolist()[1:] == cells.wrong.tolist()[1:]
    record, written = (data.uns["adasampling"] for data in (back, adata))
    assert (record["format_version"], record["relabel"]["params"]) == (1, written["relabel"]["params"])
    assert record["relabel"]["summary"].to_csv() == written["relabel"]["summary"].to_csv()
    for name in ("verdict", "confusion", "classes"):
        np.testing.assert_array_equal(record["relabel"][name], written["relabel"][name])
    assert record["prioritize_obs"]["params"] == written["prioritize_obs"]["params"]
    assert record["prioritize_obs"]["validation"].to_csv() == written["prioritize_obs"]["validation"].to_csv()


def test_a_file_of_format_1_opens_plots_and_takes_new_results(adata, quick):
    stored = anndata.read_h5ad(Path(__file__).with_name("format_1.h5ad"))
    counts = ada.pl.label_changes(stored, ax=Figure().subplots()).texts
    assert sum(int(count.get_text()) for count in counts) == stored.n_obs
    ada.tl.relabel(adata, "type")
    ada.tl.prioritize(adata, "marked", **quick)
    assert set(stored.obs) <= set(adata.obs)
    for section in ("relabel", "prioritize_obs"):
        assert set(stored.uns["adasampling"][section]) <= set(adata.uns["adasampling"][section])
    ada.tl.relabel(stored, "type")
    assert "prioritize_obs" in stored.uns["adasampling"]


def test_existing_columns_are_not_replaced_in_silence(adata):
    adata.obs["S_flagged"] = "mine"
    with pytest.warns(ada.AdaSamplingWarning, match="Replaced 'S_flagged'"):
        ada.tl.relabel(adata, "type", key_added="S")
    with pytest.raises(ada.AdaSamplingError, match="would replace the labels"):
        ada.tl.relabel(adata, "S_suggested", key_added="S")


@pytest.mark.filterwarnings("ignore::anndata.ImplicitModificationWarning")
def test_a_second_ranking_leaves_no_column_of_the_first(adata):
    names = list(adata.obs_names)
    ada.tl.prioritize(adata, "marked", negatives=names[-9:], candidates=names[30:60], n_estimators=2)
    view = adata[:150]
    ada.tl.prioritize(view, "marked", n_estimators=2)
    optional = {"adasampling_negative", "adasampling_overall_rank"}
    assert optional.isdisjoint(view.obs)
    assert optional <= set(adata.obs)
