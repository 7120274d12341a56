import anndata
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn.metrics import f1_score, precision_score, recall_score, roc_auc_score

from adasampling import AdaSamplingError, AdaSamplingWarning, metrics

quick = settings(max_examples=30, deadline=None, derandomize=True, database=None)


def test_the_measures_agree_with_scikit_learn():
    true, called = np.random.default_rng(0).choice(["case", "control"], size=(2, 50))
    recall = recall_score(true, called, pos_label="case")
    assert metrics.scores(pd.Series(true), list(called), pos_label="case") == pytest.approx(
        {
            "Se": recall,
            "Sp": recall_score(true, called, pos_label="control"),
            "F1": f1_score(true, called, pos_label="case"),
            "GM": np.sqrt(recall * precision_score(true, called, pos_label="case")),
        }
    )


def test_undefined_measures_are_nan():
    assert metrics.scores([1, 0], [0, 0]) == pytest.approx(
        {"Se": 0, "Sp": 1, "F1": 0, "GM": np.nan}, nan_ok=True
    )
    assert np.isnan(metrics.specificity([1, 1], [1, 0]))


def test_pu_score_is_the_squared_gm_over_the_prevalence():
    truth = np.arange(100) < 20
    labelled, called = truth & (np.arange(100) % 2 == 0), (np.arange(100) >= 4) & (np.arange(100) < 30)
    assert metrics.pu_score(labelled, called) == pytest.approx(
        metrics.geometric_mean(truth, called) ** 2 / 0.2
    )
    assert metrics.pu_score(labelled, np.ones(100)) == 1
    assert metrics.pu_score(labelled, np.zeros(100)) == 0


def test_a_lucky_top_does_not_hide_the_hidden_positives():
    scores = -np.arange(600.0)
    labelled = (np.arange(600) < 200) & (np.arange(600) % 2 == 0)
    labelled[:8] = True
    assert metrics.hidden_share(labelled, scores) == pytest.approx(96 / 496, abs=0.01)


def test_the_threshold_falls_in_the_gap_between_separate_classes():
    scores = np.r_[np.linspace(0.8, 1, 60), np.linspace(0, 0.2, 140)]
    labelled = (np.arange(200) < 60) & (np.arange(200) % 2 == 0)
    assert 0.2 < metrics.best_threshold(labelled, scores) < 0.8


@pytest.mark.filterwarnings("ignore:Held-out labelled rows")
@quick
@given(st.lists(st.tuples(st.booleans(), st.integers(0, 9)), max_size=40))
def test_estimates_are_in_range_and_ignore_row_order(rows):
    labelled, scores = np.array([(True, 5), (False, 5), *rows]).T
    share, cut = metrics.hidden_share(labelled, scores), metrics.best_threshold(labelled, scores)
    assert 0 <= share <= 1
    assert scores.min() - 1e-9 < cut < scores.max()
    assert share == metrics.hidden_share(labelled[::-1], np.exp(scores[::-1]))
    assert cut == metrics.best_threshold(labelled[::-1], scores[::-1])


@pytest.mark.parametrize(
    ("measure", "first", "second", "message"),
    [
        (metrics.f1, [0, 1], [0, 1, 1], r"shape \(2,\)"),
        (metrics.f1, ["a", "b"], ["a", "b"], "pos_label=1"),
        (metrics.f1, [0, 1], [0.2, 0.9], "0.2.*Cut scores at a threshold"),
        (metrics.f1, anndata.AnnData(np.eye(2)), [0, 1], "type AnnData.*pass the column"),
        (metrics.f1, "known", [0, 1], "pass the column"),
        (metrics.f1, [0, 1], sparse.csr_array([[0, 1]]), "y_pred must be a list"),
        (metrics.f1, [0, 1], {"a": 0, "b": 1}, "y_pred must be a list"),
        (metrics.f1, [1, np.nan], [1, 1], "missing value at position 1"),
        (metrics.hidden_share, [0, 1], [0.5, np.nan], "position 1 is nan"),
        (metrics.hidden_share, [0, 1], [[0.5, 0.5]] * 2, r"shape \(2, 2\)"),
        (metrics.best_threshold, [0, 0], [0.1, 0.2], "0 of the 2 labels"),
    ],
)
def test_bad_input_names_its_cause(measure, first, second, message):
    with pytest.raises(AdaSamplingError, match=message):
        measure(first, second)


def test_named_series_are_matched_by_name():
    names = [f"gene{row}" for row in range(200)]
    scores = pd.Series(np.linspace(1, 0, 200), names)
    labelled = (scores > 0.7) & (np.arange(200) % 2 == 0)
    assert metrics.f1(labelled, labelled.iloc[::-1]) == 1
    assert metrics.f1(labelled.to_frame(), labelled.iloc[::-1].to_frame()) == 1
    assert metrics.hidden_share(labelled, scores.iloc[::-1]) == pytest.approx(30 / 170, abs=0.01)


def test_scores_without_signal_bring_a_warning_with_their_auroc():
    rng = np.random.default_rng(0)
    labelled, scores = rng.random(300) < 0.2, rng.integers(5, size=300)
    for estimate in (metrics.hidden_share, metrics.best_threshold):
        with pytest.warns(AdaSamplingWarning, match=f"AUROC {roc_auc_score(labelled, scores):.2f}.*nothing"):
            estimate(labelled, scores)


def test_the_hidden_share_of_overlapping_classes_is_called_a_bound():
    labelled = np.arange(3000) < 200
    scores = np.random.default_rng(0).normal(size=3000) + labelled
    with pytest.warns(AdaSamplingWarning, match="At most about .* may be far smaller"):
        assert metrics.hidden_share(labelled, scores) > 0.05  # None is hidden.
