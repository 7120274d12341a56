import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import adasampling as ada
from adasampling import AdaSamplingWarning

KEPT = Path(__file__).with_name("kept")
FAR = "far from the scale"


def counts(kind, seed):
    """The first 30 rows are positives, and alone have the first column."""
    rng, n_columns = np.random.default_rng(seed), 12 if kind == "narrow" else 320
    means = np.geomspace(0.05 if kind == "sparse" else 20, 300, n_columns)
    values = rng.poisson(means * rng.lognormal(0, 0.6, (600, n_columns))).astype(float)
    values[:, 0] = np.where(np.arange(600) < 30, 50, 0)
    return values


def given_as(kind, values):
    return sparse.csr_array(values) if kind == "sparse" else pd.DataFrame(values).add_prefix("x")


def fitted(table, quick):
    return ada.prioritize(table, range(25), **quick | {"cv": 0}).model


@pytest.mark.filterwarnings("ignore:The column .* all but marks")
@pytest.mark.parametrize("kind", ["narrow", "wide", "sparse"])
@pytest.mark.parametrize(("own", "other"), [(np.log1p, np.asarray), (np.asarray, np.log1p)])
def test_logs_and_raw_values_are_told_apart(quick, kind, own, other):
    model, fresh = fitted(given_as(kind, own(counts(kind, 0))), quick), counts(kind, 1)
    with pytest.warns(AdaSamplingWarning, match=f"{FAR}.*same units, logarithms"):
        model.predict(given_as(kind, other(fresh)))
    with warnings.catch_warnings(action="error"):
        for rows in (fresh, fresh[:30], fresh[:1], fresh[-1:]):
            model.predict(given_as(kind, own(rows)))


@pytest.mark.filterwarnings("ignore:The column .* all but marks", "ignore:Filled")
@pytest.mark.parametrize("kind", ["narrow", "wide"])
@pytest.mark.parametrize("factor", [1000, 0.001])
def test_a_column_in_another_unit_is_named_despite_gaps(quick, kind, factor):
    model, query = fitted(given_as(kind, counts(kind, 0)), quick), given_as(kind, counts(kind, 1))
    query["x7"] = (query["x7"] * factor).mask(query.index % 3 > 0)
    with pytest.warns(AdaSamplingWarning, match=rf"{FAR}.* in 1 of \d+ columns: 'x7'\."):
        model.predict(query)


@pytest.mark.parametrize("name", ["blend", "stack"])
def test_models_of_format_1_warn_too(name):
    query = pd.read_table(KEPT / "query.tsv.gz", index_col=0)
    query[query.select_dtypes("number").columns] *= 1000
    with pytest.warns(AdaSamplingWarning, match=FAR):
        ada.load_model(KEPT / f"{name}.format_1.h5").predict(query)
