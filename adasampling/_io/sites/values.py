"""From the numbers in a search engine's rows to one row of measurements for each site."""

import re

import numpy as np
import pandas as pd

from adasampling._io.sites.rows import SiteRows
from adasampling._messages import counted, quote
from adasampling._spelling import argument
from adasampling.errors import AdaSamplingError

# Logarithms of intensities lie between these.
_SMALLEST_LOGARITHM, _LARGEST_LOGARITHM = 5, 100
MULTIPLICITY = re.compile(r"___\d$")


def site_values(
    values: pd.DataFrame, rows: SiteRows, zeros_missing: bool | None, log: bool | None, merge: bool
) -> pd.DataFrame:
    """``values`` are indexed by site, run and multiplicity. What changes them is added to the rows' steps."""
    values, layout, steps = values.replace([np.inf, -np.inf], np.nan), rows.layout, rows.steps
    unsigned = ~(values < 0).any()
    is_ratio = unsigned & values.columns.astype(str).str.fullmatch(layout.details.get("ratios", ""))
    is_raw = unsigned & ~is_ratio & (values.max() > _LARGEST_LOGARITHM)
    if is_raw.any():  # Then so is an empty sample, or a search engine's faint one.
        is_raw |= unsigned & ~is_ratio if layout.roles else (values.fillna(0) == 0).all()
    zeros = values == 0
    if zeros_missing is None:
        zeros &= is_raw | is_ratio | (values.mask(zeros).min() > _SMALLEST_LOGARITHM)
    if zeros_missing is not False and (count := int(zeros.to_numpy().sum())):
        steps.append(f"took {counted(count, 'zero')} ({count / zeros.size:.0%} of the values) as missing")
        values = values.mask(zeros)
    values, linear = _merged_rows(values, is_raw, steps), values.columns[is_raw | is_ratio]
    if merge and values.size and is_raw.all() and all(map(MULTIPLICITY.search, values.columns)):
        values = values.T.groupby(lambda name: MULTIPLICITY.sub("", name), sort=False).sum(min_count=1).T
        linear = values.columns
        steps.append("added up each sample's multiplicities")
    if names := list(linear if log is None else values.columns if log else ()):
        values[names] = _logarithms(values[names])
        steps.append(f"took log2 of {counted(len(names), 'column')}")
    return _by_site(values)


def _merged_rows(values: pd.DataFrame, is_raw: pd.Series, steps: list[str]) -> pd.DataFrame:
    """Spectronaut repeats a quantity for each protein group, so only raw multiplicities add up."""
    groups = values.groupby(level=[0, 1, 2], sort=False).mean().groupby(level=[0, 1], sort=False)
    adds_up = np.broadcast_to(is_raw.to_numpy(bool), (groups.ngroups, len(is_raw)))
    if n_merged := len(values) - groups.ngroups:
        steps.append(f"merged {counted(n_merged, 'row')} into others of the same site")
    return groups.sum(min_count=1).where(adds_up, groups.mean())


def _logarithms(raw: pd.DataFrame) -> pd.DataFrame:
    if (signed := (raw < 0).any()).any():
        raise AdaSamplingError(
            f"column {quote(signed.idxmax())} has negative values, so {argument('log')} cannot apply."
        )
    return np.log2(raw + (raw == 0).any())


def _by_site(values: pd.DataFrame) -> pd.DataFrame:
    """Give each run of a long table its own columns."""
    if not any(values.index.unique(1)):
        return values.droplevel(1)
    wide = values.unstack().reindex(values.index.unique(0))
    names = [run if values.shape[1] == 1 else f"{run} {name}" for name, run in wide.columns]
    return wide.set_axis(names, axis=1)
