import numpy as np
import pandas as pd
import pytest

import adasampling as ada
from adasampling import AdaSamplingWarning

RNG = np.random.default_rng(0)
ROWS = np.arange(600)
KNOWN = (ROWS >= 100) & (ROWS < 130)
LEAKS = {
    "a copy with a few flips": KNOWN ^ (ROWS % 25 == 0),
    "a copy with noise": KNOWN + RNG.normal(0, 0.1, 600),
    "an inverted copy": ~KNOWN ^ (ROWS == 5),
    "measured for the positives": np.where(KNOWN, RNG.normal(size=600), np.nan),
    "measured for the others": np.where(KNOWN, np.nan, RNG.normal(size=600)),
    "a counter in a sorted table": ROWS * 10.0 + 3,
}


def noise(n_columns):
    return pd.DataFrame(np.random.default_rng(1).normal(size=(600, n_columns))).add_prefix("x")


@pytest.mark.parametrize("n_columns", [4, 310])
@pytest.mark.parametrize("kind", LEAKS)
def test_a_column_that_all_but_marks_the_positives_is_named(quick, kind, n_columns):
    with pytest.warns(AdaSamplingWarning) as raised:
        ranking = ada.prioritize(noise(n_columns).assign(leak=LEAKS[kind]), KNOWN, **quick | {"cv": 0})
    assert "The column 'leak' all but marks" in str(raised[-1].message)
    assert "The column 'leak' all but marks" in ranking.verdict


def test_a_second_table_is_checked_too(quick):
    second = ada.evidence.Features(noise(2).assign(leak=LEAKS["a copy with noise"]), name="assay")
    with pytest.warns(AdaSamplingWarning, match="'leak' of assay all but marks"):
        ada.prioritize(noise(3), KNOWN, evidence=[second], **quick)


@pytest.mark.parametrize("n_known", [5, 30])
def test_strong_features_and_many_flags_bring_no_caution(quick, n_known):
    flags = pd.DataFrame(np.random.default_rng(2).random((600, 280)) < np.linspace(0.01, 0.5, 280))
    table = flags.assign(strong=noise(1)["x0"] + 3 * (2 * n_known > ROWS))
    assert not ada.prioritize(table, n_known > ROWS, **quick | {"cv": 0}).cautions
