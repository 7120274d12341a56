import tracemalloc

import numpy as np
import pytest
from cvxopt import solvers
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from adasampling import AdaSamplingError, AdaSamplingWarning
from adasampling_spupil import SPUPIL
from adasampling_spupil._dual import solve_dual
from adasampling_spupil._pairs import Pairs
from adasampling_spupil._primal import solve_primal
from adasampling_spupil._problem import build_problem

both_solvers = pytest.mark.parametrize("solve", [solve_primal, solve_dual])


@both_solvers
@pytest.mark.parametrize(("theta", "expected"), [(5, (0.6, 0.4)), (2, (0.4, 0.2)), (1, (0.2, 0.0))])
def test_one_pair_matches_the_hand_calculation(solve, theta, expected):
    # With d = z = γ = 1 and c = 0.2: w = α and w* = α − c, where α = min(θc, 0.6).
    features = np.array([[1.0], [0.0]])
    pair = Pairs(np.array([0]), np.array([1]), np.array([0.2]))
    problem = build_problem(features, features, pair, privileged_pairs="difference", gamma=1, theta=theta)
    solution = solve(problem, 1e-10, 100)
    assert_allclose([*solution.w, *solution.w_star], expected, atol=1e-4)


@both_solvers
@settings(max_examples=15, deadline=None, derandomize=True, database=None)
@given(seed=st.integers(0, 10**6), theta=st.floats(0.2, 20), gamma=st.floats(0.05, 20))
def test_solutions_satisfy_the_optimality_conditions(solve, seed, theta, gamma):
    rng = np.random.default_rng(seed)
    features, privileged = rng.normal(size=(12, 4)), rng.normal(size=(12, 2))
    upper, lower, cost = rng.integers(0, 6, 25), rng.integers(6, 12, 25), rng.uniform(0.01, 1, 25)
    problem = build_problem(
        features, privileged, Pairs(upper, lower, cost), privileged_pairs="sum", gamma=gamma, theta=theta
    )
    solution = solve(problem, 1e-8, 100)

    # Written out in full, so that nothing is shared with the solvers' operators.
    d = features[upper] - features[lower]
    z = np.column_stack([privileged[upper] + privileged[lower], np.ones(25)])
    w, w_star, alpha, beta = solution.w, solution.w_star, solution.alpha, solution.beta
    s = z @ w_star
    xi = np.maximum(0, 1 - s - d @ w)
    assert min(s.min(), alpha.min(), beta.min(), (theta * cost - alpha).min()) > -1e-6
    assert_allclose(w, alpha @ d, atol=1e-5)
    assert_allclose(gamma * w_star, (alpha + beta - cost) @ z, atol=1e-5)
    primal = (w @ w + gamma * w_star @ w_star) / 2 + cost @ (s + theta * xi)
    excess = alpha + beta - cost
    dual = alpha.sum() - alpha @ d @ d.T @ alpha / 2 - excess @ z @ z.T @ excess / (2 * gamma)
    assert primal == pytest.approx(dual, rel=1e-6)
    assert problem.primal_objective(w, w_star) == pytest.approx(primal)


@pytest.mark.parametrize("kernel", ["rbf", "linear"])
@pytest.mark.parametrize("pairs", ["sum", "difference", None])
@pytest.mark.parametrize("theta", [0.5, 5])
def test_the_solvers_agree_and_close_the_gap(draw, kernel, pairs, theta):
    X, y, privileged, _ = draw(24)
    model = SPUPIL(kernel=kernel, privileged_kernel=kernel, theta=theta, tol=1e-7, random_state=0)
    model.set_params(privileged_pairs=pairs or "sum")
    scores = []
    for solver in ("primal", "dual"):
        model.set_params(solver=solver).fit(X, y, privileged if pairs else None)
        assert model.solver_status_ == "optimal"
        assert model.duality_gap_ <= 1e-6
        scores.append(model.decision_function(draw(seed=1).X))
    assert_allclose(*scores, atol=1e-3, rtol=0)


@pytest.mark.parametrize("solver", ["primal", "dual"])
@pytest.mark.parametrize("theta", [0.5, 1])
def test_theta_of_at_most_one_gives_the_plain_ranking_svm(draw, solver, theta):
    X, y, privileged, _ = draw(24)
    model = SPUPIL(theta=theta, solver=solver, neighbor_space="regular", tol=1e-8, random_state=0)
    plain = model.fit(X, y).decision_function(X)
    model.fit(X, y, privileged)
    assert np.linalg.norm(model.w_star_) < 1e-3
    assert_allclose(model.decision_function(X), plain, atol=1e-3)


def test_the_correcting_function_takes_over_slack_at_the_default_theta(sample):
    model = SPUPIL(neighbor_space="regular", random_state=0)
    without = model.fit(sample.X, sample.y).objective_
    assert model.w_star_.size == 0
    model.fit(sample.X, sample.y, sample.privileged)
    assert np.linalg.norm(model.w_star_) > 0.05
    assert model.objective_ < 0.99 * without


def test_a_large_dual_is_refused_before_it_is_allocated(draw):
    X, y, privileged, _ = draw(1000)
    tracemalloc.start()
    try:
        with pytest.raises(AdaSamplingError, match=r"at most 3,000 pairs.*GB.*solver='primal'"):
            SPUPIL(solver="dual", max_pairs=10**9).fit(X, y, privileged)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 20e6


@pytest.mark.parametrize("solver", ["primal", "dual"])
def test_running_out_of_iterations_is_reported(draw, solver):
    X, y, privileged, _ = draw(24)
    with pytest.warns(AdaSamplingWarning, match="did not converge within max_iter"):
        model = SPUPIL(solver=solver, max_iter=2, random_state=0).fit(X, y, privileged)
    assert (model.solver_status_, model.n_iter_) == ("max_iter", 2)
    assert model.duality_gap_ > model.tol


def test_an_unreachable_tolerance_warns_and_keeps_the_last_iterate(sample):
    with pytest.warns(AdaSamplingWarning, match="did not converge"):
        model = SPUPIL(tol=1e-30, random_state=0).fit(sample.X, sample.y, sample.privileged)
    assert model.solver_status_ != "optimal"
    assert model.duality_gap_ < 1e-4


def test_a_numerical_breakdown_is_an_error_that_names_the_settings(sample):
    with pytest.raises(AdaSamplingError, match=r"broke down.*C, theta and gamma"):
        SPUPIL(theta=1e300, random_state=0).fit(sample.X, sample.y, sample.privileged)


@pytest.mark.parametrize("solver", ["primal", "dual"])
def test_cvxopt_is_silent_and_its_global_options_are_neither_read_nor_changed(
    draw, solver, capfd, monkeypatch
):
    monkeypatch.setitem(solvers.options, "show_progress", True)
    monkeypatch.setitem(solvers.options, "maxiters", 1)
    before = dict(solvers.options)
    X, y, privileged, _ = draw(24)
    assert SPUPIL(solver=solver, random_state=0).fit(X, y, privileged).solver_status_ == "optimal"
    assert solvers.options == before
    assert capfd.readouterr() == ("", "")
