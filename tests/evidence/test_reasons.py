import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import adasampling as ada
from adasampling.evidence import Features


def tissues(n_tissues=8, seed=0):
    """Each gene has a level of its own. The first 30 are higher, above all in the liver."""
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.normal(5, 2, (400, 1)) + rng.normal(0, 0.5, (400, n_tissues))).add_prefix("t")
    table = table.rename(columns={"t0": "liver"})
    table.iloc[:30] += 2
    table.loc[:29, "liver"] += 4
    return table


def reasons(table, rows):
    source = Features(table)
    source.prepare(table.index)
    return source.reasons(np.arange(30), np.array(rows))


@pytest.mark.parametrize("n_tissues", [8, 320])
def test_a_row_that_is_high_everywhere_is_called_so(n_tissues):
    table = tissues(n_tissues)
    table.iloc[100], table.iloc[101] = 10.0, 5.0
    table.loc[[100, 101], "liver"] = 9.0, 11.0
    everywhere, specific = reasons(table, [100, 101])
    assert everywhere == f"high throughout {n_tissues} related columns"
    assert specific.startswith("liver (high)")


def test_a_column_on_another_scale_is_compared_with_the_rows_alone():
    table = tissues()
    table["liver"] /= 1000
    table.iloc[100] = [0.012, *[12] * 7]
    assert "liver (high)" in reasons(table, [100])[0]


def test_a_slight_rise_is_not_high_and_a_gap_is_no_reason():
    table = pd.DataFrame({"score": np.random.default_rng(0).normal(size=400)})
    table.loc[:29, "score"] += 2
    table.loc[100:102, "score"] = [3, 0.4, np.nan]
    assert reasons(table, [100, 101, 102]) == ["score (high)", "score (above most rows)", ""]


@given(st.integers(0, 1000), st.sampled_from([1, -1]))
def test_high_and_low_hold_within_the_row_and_among_the_rows(seed, sign):
    table = tissues(seed=seed)
    word = "liver (high)" if sign > 0 else "liver (low)"
    named = table[[word in text for text in reasons(sign * table, range(400))]]
    assert len(named) >= 20
    assert (named["liver"] > named.median(axis=1)).all()
    assert (named["liver"] > table["liver"].median()).all()


@pytest.mark.parametrize("classifier", ["blend", "stack"])
def test_a_ranking_words_its_reasons_so(quick, classifier):
    table = tissues()
    table.iloc[100] = [11.0, *[12.0] * 7]
    ranking = ada.prioritize(table, range(30), classifier=classifier, **quick | {"cv": 0})
    assert ranking.explain(100).loc["table", "reason"] == "high throughout 8 related columns"


def test_a_few_related_columns_among_many_keep_a_name():
    table = tissues(3).join(pd.DataFrame(np.random.default_rng(1).normal(size=(400, 6))))
    table.iloc[100] = [9.5, 10, 10, *[0] * 6]
    assert reasons(table, [100])[0].startswith("liver (high, as are 2 related columns)")
