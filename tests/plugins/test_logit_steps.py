"""``logit`` gives the same numbers whether a step is taken by Cholesky or by QR."""

import numpy as np
import pytest

import adasampling as ada
from adasampling_classic import logit

SEEDS = range(3)
ROWS, COLUMNS = logit._FEWEST_ROWS_A_CLASS_FOR_CHOLESKY, logit._FEWEST_COLUMNS_FOR_CHOLESKY
OVERLAPPING, SEPARABLE = 1, 8


def sample(seed, distance, rows=ROWS, columns=COLUMNS):
    """Two classes of ``rows`` each, whose means are ``distance`` standard deviations apart."""
    y = np.repeat([1, 0], rows)
    noise = np.random.default_rng(seed).normal(size=(len(y), columns))
    return noise + distance * y[:, None] / np.sqrt(columns), y


def nearly_repeated(X, gap):
    return np.column_stack([X, X[:, 0] + gap * np.random.default_rng(99).normal(size=len(X))])


@pytest.fixture
def both(monkeypatch):
    """Return a call's result, its result by QR alone, and for each step whether Cholesky took it."""

    def run(call):
        by_cholesky, by_qr, steps = logit._by_cholesky, logit._by_qr, []

        def noted(solve):
            def step(system):
                if (solution := solve(system)) is not None:
                    steps.append(solve is by_cholesky)
                return solution

            return step

        with monkeypatch.context() as patch:
            patch.setattr(logit, "_by_cholesky", lambda system: None)
            reference = call()
            patch.setattr(logit, "_by_cholesky", noted(by_cholesky))
            patch.setattr(logit, "_by_qr", noted(by_qr))
            return call(), reference, steps

    return run


def log_odds(X, y):
    return lambda: logit.Logit().fit(X, y).decision_function(X)


KINDS = {
    "plain": lambda X: X,
    "badly scaled": lambda X: X * np.logspace(-100, 100, X.shape[1]),
    "correlated": lambda X: X + 3 * X[:, :1],
    "counts": lambda X: np.floor(np.exp(X)),
    "far from zero": lambda X: X + 10,
}


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", KINDS)
def test_a_finite_optimum_is_the_same(both, kind, seed):
    X, y = sample(seed, OVERLAPPING)
    result, reference, steps = both(log_odds(KINDS[kind](X), y))
    assert all(steps)
    np.testing.assert_allclose(result, reference, rtol=0, atol=1e-11)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", ["plain", "badly scaled", "correlated"])
def test_a_separable_sample_stops_at_the_same_place(both, kind, seed):
    X, y = sample(seed, SEPARABLE)
    result, reference, steps = both(log_odds(KINDS[kind](X), y))
    assert steps == [True] * 25
    # 1 − P of a nearly saturated row keeps five digits, so QR differs from itself as much in another order.
    np.testing.assert_allclose(result, reference, rtol=1e-5)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(("distance", "rtol"), [(OVERLAPPING, 1e-9), (SEPARABLE, 1e-5)])
def test_nothing_jumps_where_the_condition_becomes_too_bad(both, distance, rtol, seed):
    X, y = sample(seed, distance)
    methods = set()
    for gap in np.logspace(-2, -5, 13):
        result, reference, steps = both(log_odds(nearly_repeated(X, gap), y))
        methods.add(frozenset(steps))
        assert np.abs(result - reference).max() <= rtol * np.abs(reference).max()
    assert {frozenset([True]), frozenset([False])} <= methods
    assert distance == OVERLAPPING or frozenset([True, False]) in methods


@pytest.mark.parametrize("seed", SEEDS)
def test_the_worst_accepted_step_is_as_exact_as_qr(seed):
    X, _ = sample(seed, OVERLAPPING)
    for gap in np.logspace(-5, -3, 21):
        design = nearly_repeated(X, gap)
        system = np.asfortranarray(np.column_stack([design, design.sum(axis=1)]))
        if (solution := logit._by_cholesky(system)) is not None:
            break
    assert 1e-5 < gap < 1e-3
    # Without the refinement it is near 1e-7.
    assert np.abs(solution - 1).max() < 1e-11


@pytest.mark.parametrize("seed", [11, 167, 176])
def test_a_fit_that_overshoots_is_done_again_by_qr(both, seed):
    result, reference, steps = both(log_odds(*sample(seed, 3.6)))
    assert steps[0]
    assert not steps[-1]
    np.testing.assert_array_equal(result, reference)


HOPELESS = {
    "aliased": lambda X: np.column_stack([X[:, 0] - X[:, 1], X]),
    "nearly aliased": lambda X: nearly_repeated(X, 1e-9),
    "constant": lambda X: np.column_stack([X, np.full(len(X), 0.1)]),
    "all zero": lambda X: np.column_stack([np.zeros(len(X)), X]),
    "nearly constant": lambda X: X + 1e6,
    "tiny": lambda X: X * 1e-158,
    "huge": lambda X: X * 1e140,
}


@pytest.mark.parametrize("distance", [OVERLAPPING, SEPARABLE])
@pytest.mark.parametrize("kind", HOPELESS)
def test_doubtful_columns_are_left_to_qr(both, kind, distance):
    X, y = sample(0, distance)
    result, reference, steps = both(log_odds(HOPELESS[kind](X), y))
    assert not any(steps)
    np.testing.assert_array_equal(result, reference)


@pytest.mark.parametrize("shape", [(ROWS - 1, COLUMNS), (ROWS, COLUMNS - 1), (ROWS, 2 * ROWS)])
def test_small_narrow_and_wide_samples_are_left_to_qr(both, shape):
    _, _, steps = both(log_odds(*sample(0, OVERLAPPING, *shape)))
    assert not any(steps)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("distance", [OVERLAPPING, 3, SEPARABLE])
@pytest.mark.parametrize("rows", [330, 450], ids=["either method", "cholesky"])
def test_a_seed_gives_the_same_draws(both, rows, distance, seed):
    X, y = sample(seed, distance, rows, 40)

    def draws_and_probabilities():
        samples = []

        class Noting(logit.Logit):
            def fit(self, X, y):
                samples.append(X[:, 0].tolist())
                return super().fit(X, y)

        return samples, ada.adaSample(y == 1, y == 0, X, X, Noting, C=2, n_jobs=1)["P"]

    result, reference, steps = both(draws_and_probabilities)
    assert any(steps)
    assert result[0] == reference[0]
    np.testing.assert_allclose(result[1], reference[1], rtol=0, atol=1e-6)
