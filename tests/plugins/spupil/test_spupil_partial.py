"""Rows that lack privileged features, and labels that come with names."""

import anndata
import numpy as np
import pandas as pd
import pytest

import adasampling as ada
from adasampling_spupil import SPUPIL
from adasampling_spupil._completion import completed

NAMES = [f"cell{row}" for row in range(60)]


def scores(X, y, privileged):
    return SPUPIL(random_state=0).fit(X, y, privileged).decision_function(X)


def with_gaps(privileged):
    return np.where(np.arange(len(privileged))[:, None] % 2, np.nan, privileged)


def test_absent_names_and_rows_of_nan_mean_the_same(sample):
    expected = scores(sample.X, sample.y, with_gaps(sample.privileged))
    assert np.abs(expected - scores(sample.X, sample.y, None)).max() > 0.1
    half = pd.DataFrame(sample.privileged, NAMES).iloc[-2::-2]
    with pytest.warns(ada.AdaSamplingWarning, match="30 rows of the 60 in X cannot be found.*'cell1'"):
        np.testing.assert_allclose(scores(pd.DataFrame(sample.X, NAMES), sample.y, half), expected)
    cells = anndata.AnnData(
        sample.X, pd.DataFrame({"known": sample.y}, NAMES), obsm={"assay": with_gaps(sample.privileged)}
    )
    np.testing.assert_allclose(scores(cells, "known", "assay"), expected)
    assert np.isnan(cells.obsm["assay"]).sum() == 60


def test_lacking_rows_are_predicted_and_measured_ones_kept():
    regular = np.random.default_rng(0).normal(size=(200, 2)) / np.sqrt(2)
    truth = np.sin(2 * regular[:, :1]) + regular[:, 1:]
    _, filled = completed(with_gaps(truth), regular, np.arange(200) < 50, 1.0, np.random.RandomState(0))
    np.testing.assert_array_equal(filled[::2], truth[::2])
    assert np.abs(filled - truth)[1::2].mean() < 0.2 * truth.std()


def test_step_one_cannot_tell_labeled_rows_by_their_being_measured():
    regular, noise = np.random.default_rng(0).normal(size=(2, 400, 2))
    labeled = np.arange(400) < 80
    given = np.where(labeled[:, None], noise, with_gaps(noise))
    for_neighbors, _ = completed(given, regular, labeled, 1.0, np.random.RandomState(0))
    as_measured = (for_neighbors == noise).all(axis=1)
    assert as_measured[labeled].mean() == as_measured[~labeled].mean() == 0.5


def test_a_renumbered_table_is_not_taken_for_a_part_of_the_rows(sample):
    X = pd.DataFrame(sample.X, np.arange(60) * 2)
    with pytest.raises(ada.AdaSamplingError, match="Give it the row names of X"):
        scores(X, sample.y, pd.DataFrame(sample.privileged))


def test_the_loop_takes_them_even_if_a_sample_has_none(sample):
    privileged = np.full_like(sample.privileged, np.nan)
    model = ada.AdaSamplingClassifier("spupil", n_estimators=3, n_rounds=1, random_state=0)
    with pytest.raises(ada.AdaSamplingError, match="only missing values"):
        model.fit(sample.X, sample.y, privileged)
    privileged[sample.y.argmin()] = 1
    with pytest.warns(ada.AdaSamplingWarning, match="fitted without them"):
        model.fit(sample.X, sample.y, privileged)
    assert model.score(sample.X, sample.truth) > 0.7


def test_prioritize_takes_them(draw):
    X, y, privileged, truth = draw(120)
    table = pd.DataFrame(X, [f"gene{row}" for row in range(120)])
    ranking = ada.prioritize(
        table, table.index[y == 1], privileged=with_gaps(privileged), n_estimators=2, n_rounds=0, cv=2
    )
    score = ranking.table["score"].reindex(table.index)
    assert score[truth & (y == 0)].mean() > score[~truth].mean() + 0.2


def test_named_labels_are_matched_by_name(sample):
    X, y = pd.DataFrame(sample.X, NAMES), pd.Series(sample.y, NAMES)
    np.testing.assert_array_equal(scores(X, y.sort_values(), None), scores(X, sample.y, None))
