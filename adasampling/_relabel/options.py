"""The options of ``fit_labels`` and of a model's predictions: their types, checks and record."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, fields
from numbers import Integral, Real
from typing import Any, Literal, Self, TypedDict, cast

import numpy as np
import pandas as pd

from adasampling._messages import quote, whole_number
from adasampling._spelling import argument
from adasampling._types import Aliases, Axis, ClassifierChoice, Parameters, PerRow, Seed
from adasampling.errors import AdaSamplingError


class LabelOptions(TypedDict, total=False):
    """The keyword arguments of ``fit_labels``, whose signature has their defaults."""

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


def checked(arguments: Mapping[str, Any]) -> LabelOptions:
    """Pick the options from all the arguments of ``fit_labels``. ``unlabeled`` becomes a list."""
    options = {name: arguments[name] for name in LabelOptions.__annotations__}
    for name in ("min_confidence", "max_novelty", "noise_rate"):
        options[name] = _share(name, options[name])
    for name, least in (("n_components", 1), ("n_estimators", 1), ("n_rounds", 0), ("max_samples", 2)):
        if options[name] is not None or name in ("n_estimators", "n_rounds"):
            options[name] = whole_number(argument(name), options[name], least)
    words = (
        options["unlabeled"] if pd.api.types.is_list_like(options["unlabeled"]) else [options["unlabeled"]]
    )
    options["unlabeled"] = [word for word in words if not pd.isna(word)]
    return cast(LabelOptions, options)


def recorded(
    options: Mapping[str, Any], classifier: str, n_components: int, n_filled: int, noise_rate: float
) -> dict[Hashable, object]:
    """Return what shaped the result, in types that an .h5ad file can hold. 0 stands for "no limit"."""
    seed, batch, probabilities = options["random_state"], options["batch"], options["probabilities"]
    parameters = (options["classifier_params"] or {}).items()
    record = {
        "classifier": classifier,
        "n_components": n_components,
        "n_estimators": options["n_estimators"],
        "n_rounds": options["n_rounds"],
        "random_state": int(seed) if isinstance(seed, Integral) else "given",
        "n_filled": n_filled,
        "noise_rate": float(noise_rate),
        "given_noise_rate": options["noise_rate"],
        "min_confidence": options["min_confidence"],
        "max_novelty": options["max_novelty"],
        "given_n_components": options["n_components"] or 0,
        "max_samples": options["max_samples"] or 0,
        "classifier_params": ", ".join(f"{name}={quote(value)}" for name, value in parameters) or None,
        "axis": options["axis"],
        "layer": options["layer"],
        "use_rep": options["use_rep"],
        "use_raw": bool(options["use_raw"]) or None,
        "unlabeled": ", ".join(map(quote, options["unlabeled"])) or None,
        # Values that were passed in place of a name are recorded as True.
        "batch": batch if isinstance(batch, str | bool | None) else True,
        "probabilities": probabilities if isinstance(probabilities, str) else probabilities is not None,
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
        self.min_confidence = _share("min_confidence", self.min_confidence)
        self.max_novelty = _share("max_novelty", self.max_novelty)

    @classmethod
    def among(cls, arguments: Mapping[str, Any]) -> Self:
        """Pick them by name from all the arguments of a function or a command."""
        return cls(**{at.name: arguments[at.name] for at in fields(cls) if at.name in arguments})


def _share(name: str, value: Any) -> float | None:
    if value is not None and (
        not isinstance(value, Real) or isinstance(value, bool) or not 0 <= float(value) <= 1
    ):
        raise AdaSamplingError(f"{argument(name)} must be a number from 0 to 1, not {quote(value)}.")
    return None if value is None else float(value)
