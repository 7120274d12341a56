"""Copies are told from rows that are equal by chance, and are held out together."""

import warnings

import anndata
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

import adasampling as ada
from adasampling._features import first_copies, have_copies, joined_groups
from adasampling._inputs import RowSource
from adasampling._report.label_methods import label_methods
from adasampling._runtime import one_call

pytestmark = pytest.mark.filterwarnings("ignore::adasampling.AdaSamplingWarning")
QUICK = {"classifier": "knn", "n_estimators": 5, "n_rounds": 0}


@one_call
def copies(table, rows=None, wary=False):
    return first_copies(RowSource(table), np.arange(table.shape[0]) if rows is None else rows, wary=wary)


def noise(n_rows=200, n_columns=20, seed=0):
    return np.random.default_rng(seed).normal(size=(n_rows, n_columns))


def says_so(texts):
    return any("held out together" in text for text in texts)


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.integers(0, 1000), st.integers(12, 60), st.sampled_from([np.array, sparse.csr_array]))
def test_copies_are_found_in_any_order_with_gaps_and_zeros(seed, n_columns, container):
    rng, table = np.random.default_rng(seed), noise(60, n_columns, seed)
    table[:, 3:][rng.random((60, n_columns - 3)) < 0.4] = 0
    table[:, 3:][rng.random((60, n_columns - 3)) < 0.2] = np.nan
    rows = rng.permutation(np.repeat(range(60), rng.integers(1, 5, 60)))
    assert np.array_equal(copies(container(table[rows])), np.unique(rows, return_index=True)[1][rows])


def test_signs_of_zeros_and_gaps_make_no_difference_but_those_of_numbers_do():
    table = noise()
    table[:3] = table[0]
    table[:3, :2] = [[0.0, np.nan], [-0.0, -np.nan], [0.0, np.nan]]
    table[2, 2:4] *= -1
    assert copies(table)[:3].tolist() == [0, 0, 2]


@pytest.mark.parametrize(("n_columns", "n_values"), [(1, 2), (1, 30), (3, 2), (12, 2), (5, 4)])
def test_a_few_discrete_columns_are_equal_by_chance(n_columns, n_values):
    table = np.random.default_rng(0).integers(0, n_values, (2000, n_columns)).astype(float)
    assert not have_copies(copies(table)).any()


@pytest.mark.parametrize("fill", [np.nan, 0, "median", "mean"])
def test_rows_that_only_fill_a_gap_are_no_copies(fill):
    table = noise(600)
    table[:100] = getattr(np, fill)(table[100:], axis=0) if isinstance(fill, str) else fill
    table[-1] = table[-2]
    assert np.flatnonzero(have_copies(copies(table, wary=True))).tolist() == [598, 599]


def test_rows_that_are_filled_but_for_a_grade_are_no_copies():
    table = noise(600)
    table[:30] = np.median(table[30:], axis=0)
    table[:, 0] = np.arange(600) % 7
    assert not have_copies(copies(table)).any()


def test_coarse_pairs_among_a_few_rows_get_the_benefit_of_the_doubt():
    table = np.random.default_rng(0).integers(0, 8, (4000, 4)).astype(float)
    table[1] = table[0]
    assert [copies(table, np.arange(20), wary)[1] for wary in (True, False)] == [0, 1]


def test_groups_are_joined_through_each_other():
    assert joined_groups(np.array([7, 7, 3, 2, 9]), np.array([0, 1, 1, 5, 4])).tolist() == [0, 0, 0, 1, 2]


@pytest.mark.parametrize("place", ["table", "features"])
def test_repeated_noise_has_no_signal(place):
    table, options = pd.DataFrame(noise().repeat(3, 0)), QUICK
    if place == "features":
        # In another order, and without one of the positives.
        table, options = noise(600, 2, seed=1), {"evidence": [ada.evidence.Features(table[:0:-1])]}
    ranking = ada.prioritize(table, range(60), **options)
    assert not ranking.has_signal
    assert says_so(ranking.notes)


def test_copies_join_the_given_groups():
    groups = (np.arange(400) + 1) // 2
    ranking = ada.prioritize(noise().repeat(2, 0), range(20), groups=groups, **QUICK)
    assert any("20 positives in 1 group" in note and "Copies" in note for note in ranking.notes)


def test_positives_that_share_their_flags_are_still_validated():
    table = np.random.default_rng(0).integers(0, 2, (2000, 8))
    ranking = ada.prioritize(table, np.flatnonzero(table[:, :7].all(axis=1))[:12], **QUICK)
    assert ranking.has_signal
    assert not says_so(ranking.notes)


def test_given_folds_that_part_copies_bring_a_warning():
    table = noise().repeat(2, 0)
    with pytest.warns(ada.AdaSamplingWarning, match="cv parts positives of one group.*Copies"):
        parted = ada.prioritize(table, range(20), cv={row: row % 2 for row in range(20)}, **QUICK)
    whole = ada.prioritize(table, range(20), cv={row: row // 10 for row in range(20)}, **QUICK)
    assert says_so(whole.notes)
    assert not says_so(parted.notes)


def test_a_screen_of_repeated_noise_finds_nothing(tmp_path):
    result = ada.screen(noise().repeat(3, 0), {at: range(60 * at, 60 * at + 60) for at in range(6)})
    assert result.validation["auroc"].mean() < 0.58
    assert says_so(result.notes)
    ada.write_report(result, tmp_path / "report.html")
    assert "copies of each other" in (tmp_path / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("has_windows", [True, False])
def test_sites_with_equal_measurements_are_held_out_together(has_windows):
    rng = np.random.default_rng(0)
    sites = pd.DataFrame(noise(100, 6).repeat(2, 0), [f"P{row};S10;" for row in range(200)]).add_prefix("t")
    if has_windows:
        flanks = rng.choice(list("ACDEFGHIKLMNPQRV"), (200, 2, 7))
        sites["window"] = ["S".join(map("".join, pair)) for pair in flanks]
    substrates = {"FEW": sites.index[:8], "MANY": sites.index[20:60]}
    result = ada.assign_kinases(sites, substrates, sequences="window" if has_windows else None)
    assert result.validation["auroc"].notna().to_dict() == {"FEW": False, "MANY": True}
    assert says_so(result.notes)


def classes(spread):
    truth = np.arange(150) % 3
    return noise(150, 6) + spread * np.eye(6)[truth], truth


@pytest.mark.parametrize("spread", [0, 4])
def test_listing_rows_again_changes_no_label_and_no_prediction(spread):
    table, labels = classes(spread)
    labels[:9] = (labels[:9] + 1) % 3
    rows = np.repeat(range(150), np.arange(150) % 4 + 1)
    once = ada.fit_labels(table, labels)
    with warnings.catch_warnings(record=True) as raised:
        warnings.simplefilter("always")
        again = ada.fit_labels(table[rows], labels[rows])
    assert again.table["flagged"].any() == bool(spread)
    assert np.array_equal(again.table["suggested"], once.table["suggested"].to_numpy()[rows])
    pd.testing.assert_frame_equal(again.predict(noise(50, 6, 1)), once.predict(noise(50, 6, 1)))
    assert says_so(again.notes)
    assert not says_so([*once.notes, *(str(each.message) for each in raised)])
    assert "held out together" in label_methods(again.table, len(rows), 3)


def test_of_copies_that_disagree_the_wrong_one_is_flagged():
    table, truth = classes(6)
    labels, wrong = truth.repeat(2), np.r_[0:20:2, 21:40:2]
    labels[wrong] = (labels[wrong] + 1) % 3
    model = ada.fit_labels(table.repeat(2, 0), labels)
    assert np.array_equal(np.flatnonzero(model.table["flagged"]), wrong)
    assert any("40 have a copy with another label" in note for note in model.notes)


def test_a_class_whose_rows_are_all_copies_of_others_survives():
    table, truth = classes(6)
    result = ada.relabel(np.vstack([table, table[[0] * 9]]), np.r_[truth, [0] * 8, 3])
    assert result["suggested"].iloc[-1] == 3


def test_copies_in_a_backed_file_are_found(tmp_path):
    table, labels = classes(0)
    anndata.AnnData(sparse.csr_matrix(np.tile(table, (2, 1)))).write_h5ad(tmp_path / "cells.h5ad")
    result = ada.relabel(anndata.read_h5ad(tmp_path / "cells.h5ad", backed="r"), np.tile(labels, 2))
    assert result.attrs["n_copies"] == 300
    assert not result["flagged"].any()
