"""Explicit feature maps for the kernels, so that the problem can be solved in the primal."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from adasampling.numerics import column_scaling, rbf_expansion, rbf_kernel

_SMALLEST_EIGENVALUE_SHARE = 1e-10


@dataclass(frozen=True)
class Scaler:
    """Standardises a block of columns, and shrinks it so that a wide block weighs as much as a narrow one."""

    mean: np.ndarray
    divisor: np.ndarray

    @classmethod
    def of(cls, X: np.ndarray) -> Self:
        mean, spread = column_scaling(X)
        return cls(mean, spread * np.sqrt(X.shape[1]))

    def __call__(self, X: np.ndarray) -> np.ndarray:
        # One memory layout, so that a data frame and an array round alike.
        return np.subtract(X, self.mean, order="C") / self.divisor


@dataclass(frozen=True)
class KernelMap:
    """A linear function of the kernel values at ``landmarks``, or of the point itself if there are none."""

    coefficients: np.ndarray
    landmarks: np.ndarray | None = None
    decay: float = 1.0

    def __call__(self, points: np.ndarray) -> np.ndarray:
        if self.landmarks is None:
            return points @ self.coefficients
        return rbf_expansion(points, self.landmarks, self.coefficients, self.decay)

    def along(self, w: np.ndarray) -> "KernelMap":
        """Return x ↦ ⟨w, φ(x)⟩, which is much cheaper to store and to evaluate than φ."""
        return KernelMap(self.coefficients @ w, self.landmarks, self.decay)


def kernel_map(
    points: np.ndarray, kernel: str, bandwidth: float, rank: int, rng: np.random.RandomState
) -> KernelMap:
    """Return a Nyström map φ of at most ``rank`` features, exact if that covers the distinct rows."""
    if kernel == "linear" and points.shape[1] <= rank:
        return KernelMap(np.eye(points.shape[1]))
    # A resample repeats rows, and a repeated landmark adds nothing.
    distinct = list({row.tobytes(): position for position, row in enumerate(points)}.values())
    landmarks = points[rng.permutation(distinct)[:rank]]
    if kernel == "linear":
        return KernelMap(landmarks.T @ _inverse_root(landmarks @ landmarks.T))
    decay = bandwidth**-2
    return KernelMap(_inverse_root(rbf_kernel(landmarks, landmarks, decay)), landmarks, decay)


def _inverse_root(gram: np.ndarray) -> np.ndarray:
    values, vectors = np.linalg.eigh(gram)
    kept = values > _SMALLEST_EIGENVALUE_SHARE * values[-1]
    return vectors[:, kept] / np.sqrt(values[kept])
