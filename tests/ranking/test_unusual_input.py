import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import adasampling as ada
from adasampling import AdaSamplingError, AdaSamplingWarning

KNOWN = np.arange(200) < 20


@pytest.mark.parametrize("n_noise", [0, 320])
def test_a_column_that_marks_the_positives_is_refused(study, n_noise):
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(200, n_noise)), study.table.index)
    with pytest.raises(AdaSamplingError, match="'listed' marks exactly the positives"):
        ada.prioritize(study.table.join(noise).assign(listed=~KNOWN), study.known)


def test_a_series_of_ids_may_share_its_name_with_a_feature(study, quick):
    assert "up" in ada.prioritize(study.table, pd.Series(study.known, name="up"), **quick).importance


@pytest.mark.parametrize(
    "marks", [np.where(KNOWN, "Yes", None), np.where(KNOWN, 1, np.nan), pd.Categorical(KNOWN)]
)
def test_a_column_may_mark_the_positives_as_people_do(study, quick, marks):
    table = ada.prioritize(study.table.assign(marks=marks), "marks", **quick).table
    assert set(table.index[table["known"]]) == set(study.known)


def test_a_mask_follows_shuffled_row_numbers(study, quick):
    shuffled = study.table.reset_index(drop=True).sample(frac=1, random_state=0)
    table = ada.prioritize(shuffled, pd.Series(KNOWN), **quick).table
    assert sorted(table.index[table["known"]]) == list(range(20))


def test_repeated_ids_stay_in_one_fold_whatever_the_groups(study, quick):
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 30)), study.table.index)
    copied = pd.concat([noise, *[noise[:12]] * 3])
    options = quick | {"duplicates": "keep", "groups": [None] * len(copied), "cv": 4}
    assert not ada.prioritize(copied, study.known[:12], **options).has_signal


def test_given_folds_that_part_a_group_bring_a_warning(study, quick):
    folds = {known: number % 2 for number, known in enumerate(study.known)}
    with pytest.warns(AdaSamplingWarning, match="parts positives of one group"):
        ada.prioritize(study.table, study.known, groups=np.arange(200) // 2, **quick | {"cv": folds})


def test_rows_without_an_id_are_neither_merged_nor_matched(study, quick):
    table = study.table.set_axis([*study.table.index[:170], *[np.nan] * 30])
    with pytest.warns(AdaSamplingWarning, match="Did not find 1"):
        ranking = ada.prioritize(table, [*study.known, "nan"], duplicates="mean", **quick)
    assert (len(ranking.table), ranking.unmatched) == (200, ["nan"])


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("container", [np.array, sparse.csr_array])
@pytest.mark.parametrize("distort", [lambda X: X + 1e9, lambda X: X * 1e-50, lambda X: X * 1e200])
def test_extreme_scales_do_no_harm(quick, distort, container):
    X = np.random.default_rng(0).normal(size=(200, 320))
    X[:20, :60] += 1
    assert ada.prioritize(container(distort(X)), KNOWN, **quick).validation["auroc"].iloc[0] > 0.98


def test_chromosomes_are_text_but_a_stray_word_is_an_error(study, quick):
    numbers = [str(number % 22 + 1) for number in range(199)]
    with pytest.warns(AdaSamplingWarning, match="Left out 1 text column: 'extra'"):
        ada.prioritize(study.table.assign(extra=[*numbers, "X"]), KNOWN, **quick)
    with pytest.raises(AdaSamplingError, match="text 'oops' in row 'G199'"):
        ada.prioritize(study.table.assign(extra=[*numbers, "oops"]), KNOWN)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"positives": {"als": ["G1"]}}, "prioritize_sets"),
        ({"positives": "known.txt"}, "read_ids"),
        ({"positives": np.array("G1")}, "list of ids"),
        ({"positives": [np.nan, *KNOWN[1:].astype(int)]}, "Pass it as booleans"),
        ({"groups": [[1], [1, 2]] * 100}, "single values"),
        ({"cv": {"G1": [1]}}, "one fold"),
        ({"data": {"a": [1, 2]}}, "not a numeric table"),
        ({"classifier_params": {"gamma": -1}}, "gamma above 0"),
    ],
)
def test_misshapen_arguments_get_our_error(study, quick, arguments, message):
    with pytest.raises(AdaSamplingError, match=message):
        ada.prioritize(**{"data": study.table, "positives": study.known} | quick | arguments)


def test_part_of_a_compound_id_matches_nothing(study):
    sites = study.table.set_axis(pd.MultiIndex.from_product([range(100), ["a", "b"]]))
    with pytest.raises(AdaSamplingError, match="0 of the 2 ids"):
        ada.prioritize(sites, [0, 1])


def test_a_positive_cannot_have_two_folds(module, quick):
    folds = pd.Series(np.arange(400) % 2, module.table.index)
    twice = pd.concat([folds, pd.Series({"g0": 1})])
    with pytest.raises(AdaSamplingError, match="cv gives 'G0' two different folds"):
        ada.prioritize(module.table, module.known, **quick | {"cv": twice})
    harmless = pd.concat([folds, pd.Series({"g0": 0, "G399": 0})])
    assert ada.prioritize(module.table, module.known, **quick | {"cv": harmless}).settings["n_folds"] == 2


def test_an_argument_of_the_wrong_kind_is_named(module):
    with pytest.raises(AdaSamplingError, match="cv must be a number of folds, or map"):
        ada.prioritize(module.table, module.known, cv=np.arange(25) % 2)
    with pytest.raises(AdaSamplingError, match="eligible must map"):
        ada.screen(module.table, module.terms, eligible=np.ones(400, dtype=bool))
    with pytest.raises(AdaSamplingError, match="words must be three"):
        ada.pretrain(module.table, module.terms, words=None)
    with pytest.raises(AdaSamplingError, match="weights must be those of an earlier model"):
        ada.pretrain(module.table, module.terms, weights=pd.Series({("list", "table", "1"): "high"}))
    with pytest.raises(AdaSamplingError, match="network 'network' must have a numeric type"):
        ada.evidence.Network(np.array([["a", "b"], ["b", "c"]]))
    with pytest.raises(AdaSamplingError, match="needs a flat list of ids"):
        ada.evidence.Annotations({"term": [["a", "b"], ["c"]]})
