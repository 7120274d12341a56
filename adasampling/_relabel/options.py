"""The options of ``fit_labels``, checked once."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Literal, TypedDict

import numpy as np
import pandas as pd

from adasampling._messages import quote, whole_number
from adasampling._registry.contract import Plugin
from adasampling._spelling import argument
from adasampling._types import Axis, ClassifierChoice, Parameters, PerRow, Seed
from adasampling.errors import AdaSamplingError


class LabelArguments(TypedDict, total=False):
    """The keyword arguments of ``relabel``, for the functions that pass them on."""

    axis: Axis
    layer: str | None
    use_rep: str | None
    n_components: int | None
    classifier: ClassifierChoice
    classifier_params: Parameters | None
    n_estimators: int
    n_rounds: int
    max_samples: int | None
    random_state: Seed
    n_jobs: int | None
    progress: bool | None
    batch: PerRow | Literal[False] | None
    unlabeled: Hashable | Iterable[Hashable]
    noise_rate: float | None
    probabilities: pd.DataFrame | np.ndarray | str | None
    min_confidence: float | None
    max_novelty: float | None
    use_raw: bool


@dataclass(frozen=True)
class Doubt:
    """When a row is left without a suggestion."""

    min_confidence: float | None
    max_novelty: float | None

    def __post_init__(self) -> None:
        _require_share("min_confidence", self.min_confidence)
        _require_share("max_novelty", self.max_novelty)

    def overridden(self, min_confidence: float | None, max_novelty: float | None) -> "Doubt":
        return Doubt(
            self.min_confidence if min_confidence is None else min_confidence,
            self.max_novelty if max_novelty is None else max_novelty,
        )


@dataclass(frozen=True)
class LabelOptions:
    plugin: Plugin
    n_components: int | None
    is_embedding: bool
    n_estimators: int
    n_rounds: int
    max_samples: int | None
    noise_rate: float | None
    random_state: Seed
    n_jobs: int | None
    progress: bool | None

    def __post_init__(self) -> None:
        for name, least in (("n_components", 1), ("n_estimators", 1), ("n_rounds", 0), ("max_samples", 2)):
            if getattr(self, name) is not None or name in ("n_estimators", "n_rounds"):
                object.__setattr__(self, name, whole_number(argument(name), getattr(self, name), least))
        _require_share("noise_rate", self.noise_rate)

    def recorded(
        self, doubt: Doubt, n_components: int, n_filled: np.ndarray, noise_rate: float
    ) -> dict[Hashable, object]:
        """Return the settings in types that an .h5ad file can hold."""
        chosen = {"given_noise_rate": self.noise_rate, **vars(doubt)}
        return {
            "classifier": self.plugin.name,
            "n_components": n_components,
            "n_estimators": self.n_estimators,
            "n_rounds": self.n_rounds,
            "random_state": int(self.random_state) if isinstance(self.random_state, Integral) else "given",
            "n_filled": int(n_filled.sum()),
            "noise_rate": float(noise_rate),
            **{name: float(value) for name, value in chosen.items() if value is not None},
        }


def _require_share(name: str, value: object) -> None:
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    if value is not None and not (is_number and 0 <= value <= 1):  # type: ignore[operator]
        raise AdaSamplingError(f"{argument(name)} must be a number from 0 to 1, not {quote(value)}.")
