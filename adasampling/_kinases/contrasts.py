"""Log fold changes: as given, or from groups of samples."""

from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase
from typing import Any, TypeAlias

import pandas as pd

from adasampling._inputs import as_matrix
from adasampling._messages import first_few, quote
from adasampling._spelling import advice, argument
from adasampling.errors import AdaSamplingError

Group: TypeAlias = str | Iterable[str]
Comparisons: TypeAlias = Mapping[str, tuple[Group, Group]]

FEWEST_SITES = 10
_LARGEST_LOGARITHM = 100
# Changes lie around 0, and logged intensities many deviations above it.
_MOST_DEVIATIONS_FROM_ZERO = 2


def contrasts_of(values: pd.DataFrame, compare: Comparisons | None) -> tuple[pd.DataFrame, list[str]]:
    """Return sites × contrasts, and a note on any that say nothing."""
    if not values.shape[1]:
        raise AdaSamplingError("The table has no column of numbers that vary.")
    if len(twice := values.columns[values.columns.duplicated()]):
        raise AdaSamplingError(f"Several columns are named {first_few(twice)}. Rename them.")
    values = values.astype(float)
    as_matrix(values, name="changes").require_finite(allow_missing=True)
    changes = values if compare is None else _compared(values, compare)
    is_usable = (changes.count() >= FEWEST_SITES) & (changes.max() > changes.min())
    reason = (
        f"with fewer than {FEWEST_SITES} values, or only equal ones: {first_few(changes.columns[~is_usable])}"
    )
    if not is_usable.any():
        raise AdaSamplingError(f"There are only contrasts {reason}.")
    changes = changes.loc[:, is_usable]
    if compare is None:
        _require_changes(changes)
    return changes, [] if is_usable.all() else [f"Left out the contrasts {reason}."]


def _require_changes(changes: pd.DataFrame) -> None:
    is_level = (changes.min() >= 0) | (
        changes.median() > (_MOST_DEVIATIONS_FROM_ZERO * changes.std()).clip(lower=3)
    )
    if is_level.any():
        way = advice('compare={"name": (treated, control)}', "--compare TREATED CONTROL")
        raise AdaSamplingError(
            f"The values of {first_few(changes.columns[is_level])} are hardly ever negative, so they look "
            f"like intensities, not log fold changes. For samples, name the groups with {way}. Of plain "
            "ratios, take log2. Leave out any other column."
        )


def _compared(samples: pd.DataFrame, compare: Comparisons) -> pd.DataFrame:
    name, changes = argument("compare"), {}
    if not isinstance(compare, Mapping) or not compare:
        raise AdaSamplingError(
            f"{name} must map each contrast's name to its treated and its control samples."
        )
    for contrast, groups in compare.items():
        if not isinstance(groups, tuple | list) or len(groups) != 2:
            raise AdaSamplingError(f"In {name}, {quote(contrast)} needs two groups: treated and control.")
        treated, control = (_columns(samples.columns, group) for group in groups)
        if both := [column for column in treated if column in control]:
            raise AdaSamplingError(f"In {quote(contrast)}, both groups hold {first_few(both)}.")
        if raw := [column for column in (*treated, *control) if samples[column].max() > _LARGEST_LOGARITHM]:
            raise AdaSamplingError(
                f"The values of {first_few(raw)} are no logarithms. Take log2 first, as read_sites does."
            )
        changes[contrast] = samples[treated].mean(axis=1) - samples[control].mean(axis=1)
    return pd.DataFrame(changes)


def _columns(columns: pd.Index, group: Group) -> list[Any]:
    found = []
    for name in group if pd.api.types.is_list_like(group) else [group]:
        fits = [name] if name in columns else [own for own in columns if fnmatchcase(str(own), str(name))]
        if not fits:
            raise AdaSamplingError(f"No sample is called {quote(name)}. There are {first_few(columns, 20)}.")
        found += fits
    if not found:
        raise AdaSamplingError(f"A group in {argument('compare')} is empty.")
    return list(dict.fromkeys(found))
