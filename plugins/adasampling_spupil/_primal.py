"""The default solver: the primal, with Newton systems only as large as the number of features."""

from collections.abc import Callable

import numpy as np
from cvxopt import matrix
from scipy.linalg import cho_solve

from adasampling_spupil._cvxopt import solve_qp, view
from adasampling_spupil._problem import Problem, Solution


def solve_primal(problem: Problem, tol: float, max_iter: int) -> Solution:
    # With the objective in units of the mean cost, the multipliers start near their final size.
    unit = float(problem.cost.mean())
    cost = problem.cost / unit
    operators = _Operators(problem, unit)
    q = np.concatenate(
        [np.zeros(problem.regular.width), problem.privileged.combine(cost), problem.theta * cost]
    )
    h = np.zeros(operators.n_constraints)
    h[: len(cost)] = -1.0

    result = solve_qp(operators.P, q, operators.G, h, tol, max_iter, operators.factor)
    w, w_star, _ = operators.variables(result.x)
    alpha, _, beta = operators.constraints(unit * result.multipliers)
    return Solution(w, w_star, alpha, beta, result.status, result.n_iter)


class _Operators:
    """P, G and the KKT solver, as the functions that ``cvxopt.solvers.coneqp`` takes in place of matrices.

    The variables are (w, w*, ξ). The constraints are the margins, ξ ≥ 0 and, if there is a w*, s ≥ 0.
    """

    def __init__(self, problem: Problem, unit: float) -> None:
        self.d, self.z = problem.regular, problem.privileged
        self.n_pairs = len(problem.cost)
        self.n_weights = self.d.width + self.z.width
        self.n_constraints = (3 if problem.has_privileged else 2) * self.n_pairs
        self.curvature = np.repeat(
            [1 / unit, problem.gamma / unit, 0.0], [self.d.width, self.z.width, self.n_pairs]
        )

    def variables(self, x: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        return x[: self.d.width], x[self.d.width : self.n_weights], x[self.n_weights :]

    def constraints(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        n = self.n_pairs
        return values[:n], values[n : 2 * n], values[2 * n :] if self.z.width else np.zeros(n)

    def P(self, u: matrix, v: matrix, alpha: float = 1.0, beta: float = 0.0) -> None:
        view(v)[:] = alpha * self.curvature * view(u) + beta * view(v)

    def G(self, u: matrix, v: matrix, alpha: float = 1.0, beta: float = 0.0, trans: str = "N") -> None:
        product = self._apply(view(u)) if trans == "N" else self._apply_transposed(view(u))
        view(v)[:] = alpha * product + beta * view(v)

    def factor(self, scaling: dict[str, matrix]) -> Callable[[matrix, matrix, matrix], None]:
        """Factor P + GᵀΔG. Its ξ block is diagonal, so only the block of (w, w*) needs a Cholesky factor."""
        inverse_scaling = view(scaling["di"]).copy()
        delta = inverse_scaling**2
        on_margin, on_residual, on_sign = self.constraints(delta)
        residual_block = on_margin + on_residual
        margin_share = on_margin / residual_block
        cholesky = self._factor_reduced(margin_share * on_residual, on_sign)

        def solve(x: matrix, _equalities: matrix, z: matrix) -> None:
            step, bounds = view(x), view(z)
            step += self._apply_transposed(delta * bounds)
            w, w_star, residual = self.variables(step)
            carried = margin_share * residual
            w -= self.d.combine(carried)
            w_star -= self.z.combine(carried)
            weights = step[: self.n_weights]
            weights[:] = cho_solve((cholesky, False), weights, check_finite=False)
            residual /= residual_block
            residual -= margin_share * (self.d.dot(w) + self.z.dot(w_star))
            bounds[:] = inverse_scaling * (self._apply(step) - bounds)

        return solve

    def _factor_reduced(self, on_margin: np.ndarray, on_sign: np.ndarray) -> np.ndarray:
        split = self.d.width
        reduced = np.diag(self.curvature[: self.n_weights])
        # The factorisation reads the lower triangle only.
        reduced[:split, :split] += self.d.outer(on_margin, self.d)
        if self.z.width:
            reduced[split:, :split] = self.d.outer(on_margin, self.z).T
            reduced[split:, split:] += self.z.outer(on_margin + on_sign, self.z)
        try:
            return np.linalg.cholesky(reduced).T
        except np.linalg.LinAlgError as error:
            # On this error cvxopt stops and returns its last iterate.
            raise ArithmeticError from error

    def _apply(self, x: np.ndarray) -> np.ndarray:
        w, w_star, residual = self.variables(x)
        explained = self.z.dot(w_star)
        rows = np.concatenate([self.d.dot(w) + explained + residual, residual, explained])
        return -rows[: self.n_constraints]

    def _apply_transposed(self, values: np.ndarray) -> np.ndarray:
        margin, residual, sign = self.constraints(values)
        return -np.concatenate([self.d.combine(margin), self.z.combine(margin + sign), margin + residual])
