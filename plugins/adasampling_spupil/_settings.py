"""What each of SPUPIL's parameters may be."""

import math
from collections.abc import Callable
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np

from adasampling.errors import AdaSamplingError


class _Rule(NamedTuple):
    wording: str
    allows: Callable[[Any], bool]

    def or_none(self) -> "_Rule":
        return _Rule(f"None or {self.wording}", lambda value: value is None or self.allows(value))


def _number(wording: str, in_range: Callable[[Any], bool], kind: type = Real) -> _Rule:
    return _Rule(
        wording, lambda value: isinstance(value, kind) and not isinstance(value, bool) and in_range(value)
    )


def _count(minimum: int) -> _Rule:
    return _number(f"an integer of at least {minimum}", lambda value: value >= minimum, Integral)


def _choice(*names: str) -> _Rule:
    return _Rule(
        f"one of {', '.join(map(repr, names))}", lambda value: isinstance(value, str) and value in names
    )


_POSITIVE = _number("a number above 0", lambda value: 0 < value < math.inf)
_NOT_NEGATIVE = _number("a number of at least 0", lambda value: 0 <= value < math.inf)
_SEED = _number("an integer from 0 to 2**32 - 1", lambda value: 0 <= value < 2**32, Integral)
_RULES = {
    "C": _POSITIVE,
    "C1": _POSITIVE,
    "C2": _NOT_NEGATIVE,
    "C3": _NOT_NEGATIVE,
    "gamma": _POSITIVE,
    "theta": _POSITIVE,
    "kernel": _choice("rbf", "linear"),
    "privileged_kernel": _choice("rbf", "linear"),
    "bandwidth": _POSITIVE,
    "privileged_pairs": _choice("sum", "difference"),
    "reliable_fraction": _number("a number above 0 and at most 1", lambda value: 0 < value <= 1),
    "n_neighbors": _count(1).or_none(),
    "neighbor_space": _choice("auto", "regular", "joined", "privileged"),
    "calibration": _choice("weights", "balanced"),
    "rank": _count(1),
    "privileged_rank": _count(1),
    # One for each set of pairs.
    "max_pairs": _count(3).or_none(),
    "solver": _choice("primal", "dual"),
    "tol": _number("a number above 0 and below 1", lambda value: 0 < value < 1),
    "max_iter": _count(1),
    "random_state": _Rule(
        f"a RandomState or {_SEED.wording}",
        lambda value: isinstance(value, np.random.RandomState) or _SEED.allows(value),
    ).or_none(),
}


def check_settings(estimator: object) -> None:
    for name, rule in _RULES.items():
        value = getattr(estimator, name)
        if not rule.allows(value):
            raise AdaSamplingError(f"SPUPIL's {name} must be {rule.wording}, not {value!r}.")
