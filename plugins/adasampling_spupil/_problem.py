"""Step 2 as a quadratic programme: what both solvers take, and what they give back."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from adasampling_spupil._pairs import Pairs


class PairVectors:
    """The matrix whose row p is ``features[upper[p]] + sign * features[lower[p]]``, never built."""

    def __init__(self, features: np.ndarray, pairs: Pairs, sign: float) -> None:
        self.features = features
        self.width = features.shape[1]
        ends = np.column_stack([pairs.upper, pairs.lower]).ravel()
        signs = np.tile([1.0, sign], len(pairs))
        starts = np.arange(0, len(ends) + 1, 2)
        self._pairs_by_rows = sparse.csr_array((signs, ends, starts), shape=(len(pairs), len(features)))
        self._rows_by_pairs = self._pairs_by_rows.T.tocsr()

    def dot(self, w: np.ndarray) -> np.ndarray:
        """Return each pair vector's inner product with ``w``."""
        return self._pairs_by_rows @ (self.features @ w)

    def combine(self, weights: np.ndarray) -> np.ndarray:
        """Return the weighted sum of the pair vectors."""
        return (self._rows_by_pairs @ weights) @ self.features

    def outer(self, weights: np.ndarray, other: "PairVectors") -> np.ndarray:
        """Return Σ weights[p] · self[p] other[p]ᵀ. Its dense product runs over rows, not over pairs."""
        weighted = self._rows_by_pairs.copy()
        weighted.data *= weights[weighted.indices]
        return self.features.T @ ((weighted @ other._pairs_by_rows) @ other.features)

    def gram(self) -> np.ndarray:
        """Return the dense kernel matrix between pairs."""
        vectors = self._pairs_by_rows @ self.features
        return vectors @ vectors.T


@dataclass(frozen=True)
class Solution:
    """Primal weights, and the multipliers α of the margin and β of the correcting function's sign."""

    w: np.ndarray
    w_star: np.ndarray
    alpha: np.ndarray
    beta: np.ndarray
    status: str
    n_iter: int


@dataclass(frozen=True)
class Problem:
    """Minimise ½‖w‖² + ½γ‖w*‖² + Σ c(s + θξ), where s = ⟨w*, z⟩ ≥ 0, ξ ≥ 0 and ⟨w, d⟩ ≥ 1 − s − ξ.

    ``regular`` holds the d and ``privileged`` the z. Without privileged features the z have no columns.
    """

    regular: PairVectors
    privileged: PairVectors
    cost: np.ndarray
    gamma: float
    theta: float

    @property
    def has_privileged(self) -> bool:
        return self.privileged.width > 0

    def weights_from(self, alpha: np.ndarray, beta: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the w and w* at which the Lagrangian is stationary."""
        return self.regular.combine(alpha), self.privileged.combine(alpha + beta - self.cost) / self.gamma

    def primal_objective(self, w: np.ndarray, w_star: np.ndarray) -> float:
        explained = self.privileged.dot(w_star)
        residual = np.maximum(0, 1 - explained - self.regular.dot(w))
        return self._penalty(w, w_star) + float(self.cost @ (explained + self.theta * residual))

    def dual_objective(self, alpha: np.ndarray, beta: np.ndarray) -> float:
        """Return a lower bound on the optimum, from the nearest feasible multipliers."""
        alpha, beta = alpha.clip(0, self.theta * self.cost), beta.clip(min=0)
        return float(alpha.sum()) - self._penalty(*self.weights_from(alpha, beta))

    def relative_gap(self, solution: Solution) -> float:
        """Measure a solution by the two objectives themselves, not by the solver's own estimate."""
        primal = self.primal_objective(solution.w, solution.w_star)
        return abs((primal - self.dual_objective(solution.alpha, solution.beta)) / primal)

    def _penalty(self, w: np.ndarray, w_star: np.ndarray) -> float:
        return float(w @ w + self.gamma * (w_star @ w_star)) / 2


def build_problem(
    features: np.ndarray,
    privileged_features: np.ndarray | None,
    pairs: Pairs,
    *,
    privileged_pairs: str,
    gamma: float,
    theta: float,
) -> Problem:
    if privileged_features is None:
        privileged = PairVectors(np.empty((len(features), 0)), pairs, 1.0)
    elif privileged_pairs == "difference":
        privileged = PairVectors(privileged_features, pairs, -1.0)
    else:
        # Each of a pair's rows brings half of the correcting function's intercept.
        with_intercept = np.column_stack([privileged_features, np.full(len(features), 0.5)])
        privileged = PairVectors(with_intercept, pairs, 1.0)
    return Problem(PairVectors(features, pairs, -1.0), privileged, pairs.cost, gamma, theta)
