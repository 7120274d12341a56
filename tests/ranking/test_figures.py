"""The figures of a validation and the parts of the default, against values worked out by other means."""

import numpy as np
import pytest
from scipy import optimize, stats
from sklearn.metrics import roc_auc_score

import adasampling as ada
from adasampling._ranking.validation import COLUMNS, beats, figures
from adasampling_robust.blend import Blend


class FirstColumn:
    """Scores by the first column whatever it is taught, so that every rank is known beforehand."""

    def fit(self, X, y):
        return self

    def decision_function(self, X):
        return X[:, 0]


def test_recall_and_median_rank_follow_from_the_planted_ranks():
    ranks = np.array([1, 100, 101, 350, 500, 501, 900])
    # The others have the values −1 … −1000, so that a positive at ½ − r has r − 1 of them above it.
    values = np.r_[0.5 - ranks, -np.arange(1.0, 1001)][:, None]
    ranking = ada.prioritize(values, range(7), classifier=FirstColumn(), n_estimators=1, n_rounds=0)
    assert ranking.held_out.iloc[:, 0].tolist() == ranks.tolist()
    found = ranking.validation.iloc[0]
    assert (found.recall_at_100, found.recall_at_500, found.median_rank) == (2 / 7, 5 / 7, 350)
    assert found.auroc == pytest.approx(roc_auc_score(np.arange(1007) < 7, values))
    assert ranking.held_out_scores.iloc[:, 0].tolist() == ranking.table.loc[range(7), "score"].tolist()


def test_the_interval_is_wilsons_with_the_variance_between_positives_doubled():
    ranks, n_compared = np.array([5.0, 40, 90, 150, 220, 300, 410, 560, 700, 880]), 1000
    placements, n = 1 - (ranks - 1) / n_compared, len(ranks)
    auroc = placements.mean()
    dispersion = (n * placements.var() / (auroc * (1 - auroc)) + 2 / 3) / (n + 1)

    def excess(truth):
        variance = truth * (1 - truth) * dispersion * (2 / n + 1 / n_compared)
        return abs(auroc - truth) - stats.t.ppf(0.975, n - 1) * np.sqrt(variance)

    found = dict(zip(COLUMNS, figures(ranks, np.arange(n), n_compared), strict=True))
    expected = optimize.brentq(excess, 0, auroc), optimize.brentq(excess, auroc, 1)
    assert (found["auroc_low"], found["auroc_high"]) == pytest.approx(expected)


@pytest.mark.parametrize("shift", [0, 5, 10, 15, 40])
def test_beating_a_rival_is_a_one_sided_paired_test(shift):
    ours, noise = np.random.default_rng(0).normal(500, [[100], [30]], (2, 20))
    rival = ours + noise - 500 + shift
    expected = stats.ttest_rel(rival, ours, alternative="greater").pvalue < 0.05
    assert beats(ours, rival, np.arange(20)) == expected


def ring(count, seed):
    """Positives lie in a ball, which no line separates."""
    X = np.random.default_rng(seed).normal(size=(count, 3))
    return X, (np.square(X).sum(axis=1) < 1.2).astype(int)


@pytest.mark.parametrize("as_ensemble", [False, True])
def test_the_blends_kernel_finds_a_ball_and_its_trees_make_steps(as_ensemble):
    (X, y), (new, truth) = ring(600, 0), ring(600, 1)

    def fitted(**params):
        return (
            Blend(**params).fit_ensemble(X, y, [np.arange(600)] * 4)
            if as_ensemble
            else Blend(**params).fit(X, y)
        )

    def roughness(model):
        line = np.linspace([-2, -2, -2], [2, 2, 2], 2000)
        return np.abs(np.diff(model.decision_function(line), 2)).max()

    assert roc_auc_score(truth, fitted(n_trees=0).decision_function(new)) > 0.9
    assert roughness(fitted()) > 20 * roughness(fitted(n_trees=0))
