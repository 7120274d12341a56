"""The arguments of ``fit_labels`` and of a model's predictions, declared and checked once."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field, fields
from numbers import Integral, Real
from typing import Any, Literal, Self

import numpy as np
import pandas as pd

from adasampling._engine import DEFAULT_MAX_SAMPLES
from adasampling._messages import quote, whole_number
from adasampling._registry.contract import Plugin
from adasampling._spelling import argument
from adasampling._types import Aliases, Axis, ClassifierChoice, Data, Parameters, PerRow, Seed
from adasampling.errors import AdaSamplingError


@dataclass
class LabelCall:
    """The signature of ``fit_labels`` and of ``relabel``, which describes each argument."""

    data: Data
    labels: PerRow
    _: KW_ONLY
    axis: Axis = "obs"
    layer: str | None = None
    use_rep: str | None = None
    n_components: int | None = 30
    classifier: ClassifierChoice = "kernel-lda"
    classifier_params: Parameters | None = None
    n_estimators: int = 20
    n_rounds: int = 3
    max_samples: int | None = DEFAULT_MAX_SAMPLES
    random_state: Seed = 0
    n_jobs: int | None = None
    progress: bool | None = None
    batch: PerRow | Literal[False] | None = None
    unlabeled: Hashable | Iterable[Hashable] = None
    noise_rate: float | None = None
    probabilities: pd.DataFrame | np.ndarray | str | None = None
    min_confidence: float | None = None
    max_novelty: float | None = None
    use_raw: bool = False
    plugin: Plugin = field(init=False)
    words_for_none: list[Hashable] = field(init=False)

    def __post_init__(self) -> None:
        self.plugin = Plugin(self.classifier, self.classifier_params)
        _require_shares(self, "min_confidence", "max_novelty", "noise_rate")
        for name, least in (("n_components", 1), ("n_estimators", 1), ("n_rounds", 0), ("max_samples", 2)):
            if getattr(self, name) is not None or name in ("n_estimators", "n_rounds"):
                setattr(self, name, whole_number(argument(name), getattr(self, name), least))
        words: Any = self.unlabeled if pd.api.types.is_list_like(self.unlabeled) else [self.unlabeled]
        self.words_for_none = [word for word in words if not pd.isna(word)]

    def recorded(self, n_components: int, n_filled: int, noise_rate: float) -> dict[Hashable, object]:
        """Return what shaped the result, in types that an .h5ad file can hold. 0 stands for "no limit"."""
        parameters = (self.classifier_params or {}).items()
        record = {
            "classifier": self.plugin.name,
            "n_components": n_components,
            "n_estimators": self.n_estimators,
            "n_rounds": self.n_rounds,
            "random_state": int(self.random_state) if isinstance(self.random_state, Integral) else "given",
            "n_filled": n_filled,
            "noise_rate": float(noise_rate),
            "given_noise_rate": self.noise_rate,
            "min_confidence": self.min_confidence,
            "max_novelty": self.max_novelty,
            "given_n_components": self.n_components or 0,
            "max_samples": self.max_samples or 0,
            "classifier_params": ", ".join(f"{name}={quote(value)}" for name, value in parameters) or None,
            "axis": self.axis,
            "layer": self.layer,
            "use_rep": self.use_rep,
            "use_raw": bool(self.use_raw) or None,
            "unlabeled": ", ".join(map(quote, self.words_for_none)) or None,
            # Values that were passed in place of a name are recorded as True.
            "batch": self.batch if isinstance(self.batch, str | bool | None) else True,
            "probabilities": self.probabilities
            if isinstance(self.probabilities, str)
            else self.probabilities is not None,
        }
        return {name: value for name, value in record.items() if value is not None}


@dataclass(kw_only=True)
class QueryOptions:
    """The keyword arguments of ``LabelModel.predict``."""

    batch: PerRow | Literal[False] | None = None
    min_confidence: float | None = None
    max_novelty: float | None = None
    layer: str | None = None
    use_rep: str | None = None
    use_raw: bool | None = None
    aliases: Aliases | None = None
    n_jobs: int | None = None

    def __post_init__(self) -> None:
        _require_shares(self, "min_confidence", "max_novelty")

    @classmethod
    def among(cls, arguments: Mapping[str, Any]) -> Self:
        """Pick them by name from all the arguments of a function or a command."""
        return cls(**{at.name: arguments[at.name] for at in fields(cls) if at.name in arguments})


def _require_shares(options: object, *names: str) -> None:
    """Leave each as a float, or None."""
    for name in names:
        if (value := getattr(options, name)) is not None:
            if not isinstance(value, Real) or isinstance(value, bool) or not 0 <= float(value) <= 1:
                raise AdaSamplingError(f"{argument(name)} must be a number from 0 to 1, not {quote(value)}.")
            setattr(options, name, float(value))
