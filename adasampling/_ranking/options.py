"""The options of a ranking, checked once."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any, Literal, TypeAlias, TypedDict, get_args

import pandas as pd

from adasampling._engine import DEFAULT_MAX_SAMPLES
from adasampling._messages import one_of, positive_number, whole_number
from adasampling._spelling import argument
from adasampling._types import (
    Aliases,
    Axis,
    ClassifierChoice,
    Data,
    Parameters,
    PerRow,
    Rows,
    Seed,
    Substrates,
)
from adasampling.errors import AdaSamplingError
from adasampling.evidence._protocol import Evidence

N_ESTIMATORS = 120

Duplicates: TypeAlias = Literal["error", "keep", "first", "mean", "median", "max", "sum"]
Folds: TypeAlias = int | Mapping[Any, object] | pd.Series | None
Sources: TypeAlias = Evidence | Iterable[Evidence | str] | str

_RECORDED = (
    *("sample_factor", "max_samples", "cv", "random_state", "axis", "layer", "use_rep", "sequences"),
    *("substrates", "groups", "background", "negatives", "candidates", "privileged", "aliases", "duplicates"),
)


class RankingArguments(TypedDict, total=False):
    """The keyword arguments of ``prioritize``, for the functions that pass them on."""

    axis: Axis
    layer: str | None
    use_rep: str | None
    evidence: Sources
    negatives: Rows | None
    candidates: Rows | None
    sequences: PerRow | None
    substrates: Substrates | None
    groups: PerRow | None
    background: Rows | None
    privileged: Data | str | None
    aliases: Aliases | None
    duplicates: Duplicates
    classifier: ClassifierChoice | None
    classifier_params: Parameters | None
    n_estimators: int
    n_rounds: int | Literal["auto"]
    sample_factor: float | None
    max_samples: int | None
    cv: Folds
    random_state: Seed
    n_jobs: int | None
    progress: bool | None


@dataclass(frozen=True, kw_only=True)
class Options:
    axis: Axis = "obs"
    layer: str | None = None
    use_rep: str | None = None
    evidence: Sources = ()
    negatives: Rows | None = None
    candidates: Rows | None = None
    sequences: PerRow | None = None
    substrates: Substrates | None = None
    groups: PerRow | None = None
    background: Rows | None = None
    privileged: Data | str | None = None
    aliases: Aliases | None = None
    duplicates: Duplicates = "error"
    classifier: ClassifierChoice | None = None
    classifier_params: Parameters | None = None
    n_estimators: int = N_ESTIMATORS
    n_rounds: int | Literal["auto"] = "auto"
    sample_factor: float | None = None
    max_samples: int | None = DEFAULT_MAX_SAMPLES
    cv: Folds = 5
    random_state: Seed = 0
    n_jobs: int | None = None
    progress: bool | None = None

    def __post_init__(self) -> None:
        one_of(argument("duplicates"), self.duplicates, get_args(Duplicates))
        if self.substrates is not None and self.sequences is None:
            raise AdaSamplingError(
                f"{argument('substrates')} teach a motif, so give {argument('sequences')}."
            )
        checked: dict[str, object] = {"evidence": _listed_sources(self.evidence)}
        for name, minimum, unset in (
            ("n_estimators", 1, ()),
            ("n_rounds", 0, ("auto",)),
            ("max_samples", 2, (None,)),
        ):
            if (value := getattr(self, name)) not in unset:
                checked[name] = whole_number(argument(name), value, minimum)
        if self.sample_factor is not None:
            checked["sample_factor"] = positive_number(argument("sample_factor"), self.sample_factor)
        if self.cv is not None and not isinstance(self.cv, Mapping | pd.Series):
            checked["cv"] = whole_number(argument("cv"), self.cv, minimum=2) if self.cv else 0
        vars(self).update(checked)

    @property
    def sources(self) -> Sequence[Evidence | str]:
        return _listed_sources(self.evidence)

    def recorded(self) -> dict[str, Any]:
        """Return what was asked for in a form that a report or an .h5ad file can hold."""
        settings: dict[str, Any] = {"n_estimators": self.n_estimators}
        if self.classifier_params:
            settings["classifier_params"] = repr(dict(self.classifier_params))
        for name in _RECORDED:
            if (value := getattr(self, name)) is not None:
                settings[name] = value if isinstance(value, str | Real) else "given"
        return settings


def _listed_sources(given: Any) -> list[Evidence | str]:
    """A table is iterable too, but is refused as one thing rather than column by column."""
    several = (
        isinstance(given, Iterable) and not isinstance(given, str | Mapping) and not hasattr(given, "shape")
    )
    sources = [] if given is None else list(given) if several else [given]
    for source in sources:
        if not isinstance(source, str | Evidence) or isinstance(source, type):
            raise AdaSamplingError(
                f"evidence must list sources, but holds a {type(source).__name__}. Wrap it in "
                "evidence.Network, Annotations or Features, or give it a name, prepare and learn."
            )
    return sources
