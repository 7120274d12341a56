"""Wording and argument checks shared by every error message."""

import math
import warnings
from collections.abc import Iterable, Sequence
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from adasampling.errors import AdaSamplingError, AdaSamplingWarning


def warn(message: str) -> None:
    warnings.warn(message, AdaSamplingWarning, stacklevel=3)


def quote(value: object) -> str:
    """Show text in quotes and anything else as printed, without NumPy's type prefix."""
    return repr(str(value)) if isinstance(value, str) else str(value)


def first_few(values: Iterable[object], limit: int = 5) -> str:
    """List values for a message, as in ``'a', 'b' and 3 more``."""
    items = list(values)
    shown = ", ".join(quote(item) for item in items[:limit])
    return f"{shown} and {len(items) - limit:,} more" if len(items) > limit else shown


def listed(names: Sequence[object], limit: int = 3) -> str:
    """Join names as in ``A, B and 4 more``."""
    words = [*map(str, names[:limit]), *([f"{len(names) - limit:,} more"] if len(names) > limit else [])]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def whole_number(name: str, value: object, minimum: int | None = 1) -> int:
    """Return an argument as an int. 5.0 passes, because R scripts write counts as doubles."""
    number = _as_float(value)
    if not number.is_integer() or (minimum is not None and number < minimum):
        bound = "" if minimum is None else f" of at least {minimum}"
        raise AdaSamplingError(f"{name} must be a whole number{bound}, not {quote(value)}.")
    return int(number)


def positive_number(name: str, value: object) -> float:
    number = _as_float(value)
    if not 0 < number < math.inf:
        raise AdaSamplingError(f"{name} must be a number above 0, not {quote(value)}.")
    return number


def one_of(name: str, value: object, choices: tuple[object, ...]) -> None:
    if not isinstance(value, str | None) or value not in choices:
        raise AdaSamplingError(f"{name} must be one of {first_few(choices, 20)}, not {quote(value)}.")


def checked_weights(name: str, values: ArrayLike, count: int, unit: str) -> np.ndarray:
    """Return one finite, non-negative weight for each of ``count`` things, not all of them zero."""
    try:
        weights = np.array(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise AdaSamplingError(f"{name} must be numbers: {error}.") from None
    if weights.shape != (count,):
        given = counted(len(weights), "value") if weights.ndim == 1 else f"shape {weights.shape}"
        raise AdaSamplingError(f"{name} has {given}, but needs one for each of {counted(count, unit)}.")
    for unusable, kind in ((~np.isfinite(weights), "missing or infinite"), (weights < 0, "negative")):
        if unusable.any():
            at = int(unusable.argmax())
            raise AdaSamplingError(f"{name} has a {kind} value, {weights[at]}, at position {at}.")
    if not weights.any():
        raise AdaSamplingError(f"{name} is all zero, but at least one value must be above 0.")
    return weights


def _as_float(value: object) -> float:
    return float(value) if isinstance(value, Real) and not isinstance(value, bool) else math.nan
