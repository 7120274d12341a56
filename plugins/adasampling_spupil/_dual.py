"""The reference solver: the dual of the paper's appendix, as a dense quadratic programme."""

import numpy as np
from cvxopt import matrix, spmatrix

from adasampling.errors import AdaSamplingError
from adasampling_spupil._cvxopt import solve_qp
from adasampling_spupil._problem import Problem, Solution

MAX_DUAL_PAIRS = 3000


def require_small_dual(n_pairs: int) -> None:
    if n_pairs > MAX_DUAL_PAIRS:
        gigabytes = 8 * (2 * n_pairs) ** 2 / 1e9
        raise AdaSamplingError(
            f"solver='dual' takes at most {MAX_DUAL_PAIRS:,} pairs, and this fit has up to {n_pairs:,}: "
            f"it would hold several matrices of up to {gigabytes:,.1f} GB each in memory. "
            f"Use solver='primal', which solves the same problem, or set max_pairs={MAX_DUAL_PAIRS}."
        )


def solve_dual(problem: Problem, tol: float, max_iter: int) -> Solution:
    """Solve for α and β − c, in units of the mean cost.

    Shifting β by c leaves no constant in the objective, which would distort the relative tolerance.
    """
    n_pairs = len(problem.cost)
    unit = float(problem.cost.mean())
    cost = problem.cost / unit
    if problem.has_privileged:
        hessian = np.tile(problem.privileged.gram() * (unit / problem.gamma), (2, 2))
        floor = np.concatenate([np.zeros(n_pairs), -cost])
    else:
        hessian, floor = np.zeros((n_pairs, n_pairs)), np.zeros(n_pairs)
    hessian[:n_pairs, :n_pairs] += unit * problem.regular.gram()
    P = matrix(hessian)
    del hessian
    q = np.zeros(len(floor))
    q[:n_pairs] = -1.0

    # Every variable has a floor, and α has a ceiling too.
    bounded = [*range(len(floor)), *range(n_pairs)]
    G = spmatrix([-1.0] * len(floor) + [1.0] * n_pairs, range(len(bounded)), bounded)
    result = solve_qp(P, q, G, np.concatenate([-floor, problem.theta * cost]), tol, max_iter)

    alpha = unit * result.x[:n_pairs]
    beta = unit * (result.x[n_pairs:] + cost) if problem.has_privileged else np.zeros(n_pairs)
    w, w_star = problem.weights_from(alpha, beta)
    return Solution(w, w_star, alpha, beta, result.status, result.n_iter)
