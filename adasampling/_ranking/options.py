"""The options of a ranking. Their defaults and their meaning are in the signature of ``prioritize``."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias, TypedDict, cast, get_args

import pandas as pd

from adasampling._messages import counted, one_of, positive_number, whole_number
from adasampling._pretrained import Pretrained
from adasampling._spelling import advice, argument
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

MOST_SCORES = 2_000_000_000

Duplicates: TypeAlias = Literal["error", "keep", "first", "mean", "median", "max", "sum"]
Folds: TypeAlias = int | Mapping[Any, object] | pd.Series | None
Weights: TypeAlias = Mapping[Any, float] | pd.Series
Sources: TypeAlias = Evidence | Iterable[Evidence | str] | str


class Options(TypedDict, total=False):
    """The keyword arguments of ``prioritize``. Once ``checked``, all are there and ``evidence`` is a list."""

    axis: Axis
    layer: str | None
    use_rep: str | None
    evidence: Sources
    pretrained: Pretrained | None
    other_sets: bool
    weights: Weights | None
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


@dataclass(frozen=True)
class Screening:
    """What a screen is asked besides."""

    min_positives: int = 5
    max_positives: int | None = None
    eligible: Mapping[Any, Rows] = field(default_factory=dict)
    log_priors: Mapping[Any, float] = field(default_factory=dict)
    """What to add to the log-odds of a set's scores."""

    def __post_init__(self) -> None:
        least = whole_number(argument("min_positives"), self.min_positives)
        if self.max_positives is not None:
            whole_number(argument("max_positives"), self.max_positives, least)
        if not isinstance(self.eligible, Mapping):
            raise AdaSamplingError("eligible must map the names of some sets to their rows, as a dictionary.")

    @property
    def sizes(self) -> str:
        most = " or more" if self.max_positives is None else f" to {self.max_positives:,.0f}"
        return f"{self.min_positives:,.0f}{most}"

    def require_size(self, n_positives: int) -> None:
        found = f"It has {counted(n_positives, 'positive')} among the rows"
        if n_positives < self.min_positives:
            raise AdaSamplingError(f"{found}, fewer than {argument('min_positives', self.min_positives)}.")
        if self.max_positives is not None and n_positives > self.max_positives:
            raise AdaSamplingError(f"{found}, more than {argument('max_positives', self.max_positives)}.")

    def require_room(self, n_rows: int, n_sets: int) -> None:
        if n_rows * n_sets > MOST_SCORES:
            raise AdaSamplingError(
                f"{n_rows:,} rows × {n_sets:,} sets is over the limit of {MOST_SCORES:,} scores. "
                "Screen the sets in parts."
            )


def checked(given: Mapping[str, Any]) -> Options:
    options = dict(given)
    one_of(argument("duplicates"), given["duplicates"], get_args(Duplicates))
    if given["substrates"] is not None and given["sequences"] is None:
        raise AdaSamplingError(f"{argument('substrates')} teach a motif, so give {argument('sequences')}.")
    if not isinstance(given["pretrained"], Pretrained | None):
        raise AdaSamplingError(
            f"{argument('pretrained')} must be a Pretrained, not a {type(given['pretrained']).__name__}."
            + advice(" load_model opens a file.", "")
        )
    if given["other_sets"] and given["pretrained"] is None:
        raise AdaSamplingError(
            f"{argument('other_sets')} are those of a model, so give {argument('pretrained')}."
        )
    options["evidence"] = listed_sources(given["evidence"])
    options["n_estimators"] = whole_number(argument("n_estimators"), given["n_estimators"])
    if given["n_rounds"] != "auto":
        options["n_rounds"] = whole_number(argument("n_rounds"), given["n_rounds"], minimum=0)
    if given["max_samples"] is not None:
        options["max_samples"] = whole_number(argument("max_samples"), given["max_samples"], minimum=2)
    if given["sample_factor"] is not None:
        options["sample_factor"] = positive_number(argument("sample_factor"), given["sample_factor"])
    if (cv := given["cv"]) is not None and not isinstance(cv, Mapping | pd.Series):
        if pd.api.types.is_list_like(cv):
            raise AdaSamplingError("cv must be a number of folds, or map each positive's id to its fold.")
        options["cv"] = whole_number(argument("cv"), cv, minimum=2) if cv else 0
    return cast(Options, options)


def asks_for_a_fit(options: Options) -> bool:
    """Whether the options rule out a pretrained model's fixed weights."""
    chosen = map(options.get, ("classifier", "classifier_params", "privileged", "sample_factor"))
    return any(choice is not None for choice in chosen) or options["n_rounds"] not in ("auto", 0)


def listed_sources(given: Any) -> list[Evidence | str]:
    """A table is iterable too, but is refused as one thing rather than column by column."""
    is_one = not isinstance(given, Iterable) or isinstance(given, str | Mapping) or hasattr(given, "shape")
    sources = [] if given is None else [given] if is_one else list(given)
    for source in sources:
        if not isinstance(source, str | Evidence) or isinstance(source, type):
            raise AdaSamplingError(
                f"evidence must list sources, but holds a {type(source).__name__}. Wrap it in "
                "evidence.Network, Annotations or Features, or give it a name, prepare and learn."
            )
    return sources
