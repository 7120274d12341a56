"""The one call to cvxopt: silent, with its own options, and with failures in our words."""

from typing import Any, NamedTuple

import numpy as np
from cvxopt import matrix, solvers

from adasampling.errors import AdaSamplingError

_BREAKDOWN = (
    "SPUPIL's solver broke down numerically and did not converge. "
    "Bring C, theta and gamma closer to their defaults, or raise tol."
)
# Below this tolerance, rounding in the Newton steps matters enough to pay for a correction of each.
_REFINE_BELOW = 1e-5


class Result(NamedTuple):
    x: np.ndarray
    multipliers: np.ndarray
    status: str
    n_iter: int


def view(column: matrix) -> np.ndarray:
    """Return a cvxopt column as a NumPy vector over the same memory."""
    return np.asarray(column)[:, 0]


def solve_qp(
    P: Any, q: np.ndarray, G: Any, h: np.ndarray, tol: float, max_iter: int, kkt: Any = None
) -> Result:
    """Minimise ½xᵀPx + qᵀx subject to Gx ≤ h."""
    # Given per call, these replace the global ``solvers.options``, which other code and threads share.
    options = {
        "show_progress": False,
        "maxiters": max_iter,
        "abstol": 0.0,
        "reltol": tol,
        "feastol": tol,
        "refinement": int(tol < _REFINE_BELOW),
    }
    try:
        with np.errstate(all="ignore"):
            result = solvers.coneqp(P, matrix(q), G, matrix(h), kktsolver=kkt, options=options)
    except (ArithmeticError, ValueError) as error:
        raise AdaSamplingError(_BREAKDOWN) from error
    x, multipliers = view(result["x"]).copy(), view(result["z"]).copy()
    if not (np.isfinite(x).all() and np.isfinite(multipliers).all()):
        raise AdaSamplingError(_BREAKDOWN)
    n_iter = result["iterations"]
    status = "optimal" if result["status"] == "optimal" else "max_iter" if n_iter == max_iter else "stalled"
    return Result(x, multipliers, status, n_iter)
