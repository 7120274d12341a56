"""From the numbers in a search engine's rows to one row of measurements for each site."""

import re

import numpy as np
import pandas as pd

from adasampling._io.layouts import Layout
from adasampling._messages import counted, quote
from adasampling._spelling import argument
from adasampling.errors import AdaSamplingError

# Logarithms of intensities lie between these.
_SMALLEST_LOGARITHM, LARGEST_LOGARITHM = 5, 100
MULTIPLICITY = re.compile(r"___\d$")


class SiteValues:
    """Each method takes one step, and adds to ``steps`` if that changed anything."""

    def __init__(self, values: pd.DataFrame, layout: Layout, steps: list[str]) -> None:
        self._values = values = values.replace([np.inf, -np.inf], np.nan)
        self._steps, unsigned = steps, ~(values < 0).any()
        self._is_ratio = unsigned & values.columns.astype(str).str.fullmatch(layout.details.get("ratios", ""))
        self._is_raw = unsigned & ~self._is_ratio & (values.max() > LARGEST_LOGARITHM)
        if self._is_raw.any():  # Then so is an empty sample, or a search engine's faint one.
            self._is_raw |= unsigned & ~self._is_ratio if layout.roles else (values.fillna(0) == 0).all()

    def mask_zeros(self, wanted: bool | None) -> None:
        values = self._values
        zeros = values == 0
        if wanted is None:
            zeros &= self._is_raw | self._is_ratio | (values.mask(zeros).min() > _SMALLEST_LOGARITHM)
        if wanted is not False and (count := int(zeros.to_numpy().sum())):
            self._steps.append(
                f"took {counted(count, 'zero')} ({count / zeros.size:.0%} of the values) as missing"
            )
            self._values = values.mask(zeros)

    def merge_rows(self, runs: np.ndarray, multiplicities: np.ndarray) -> None:
        """Spectronaut repeats a quantity for each protein group, so only raw multiplicities add up."""
        forms = self._values.groupby([self._values.index, runs, multiplicities], sort=False).mean()
        groups = forms.groupby(level=[0, 1], sort=False)
        adds_up = np.broadcast_to(self._is_raw.to_numpy(bool), (groups.ngroups, len(self._is_raw)))
        if n_merged := len(self._values) - groups.ngroups:
            self._steps.append(f"merged {counted(n_merged, 'row')} into others of the same site")
        self._values = groups.sum(min_count=1).where(adds_up, groups.mean())

    def merge_columns(self) -> None:
        if self._values.size and self._is_raw.all() and all(map(MULTIPLICITY.search, self._values.columns)):
            samples = self._values.T.groupby(lambda name: MULTIPLICITY.sub("", name), sort=False)
            self._values = samples.sum(min_count=1).T
            self._is_raw = pd.Series(True, self._values.columns)
            self._is_ratio = ~self._is_raw
            self._steps.append("added up each sample's multiplicities")

    def take_logarithms(self, wanted: bool | None) -> None:
        names = [
            name
            for name in self._values
            if wanted or (wanted is None and (self._is_raw[name] or self._is_ratio[name]))
        ]
        if not names:
            return
        raw = self._values[names]
        if (signed := (raw < 0).any()).any():
            raise AdaSamplingError(
                f"column {quote(signed.idxmax())} has negative values, so {argument('log')} cannot apply."
            )
        self._values[names] = np.log2(raw + (raw == 0).any())
        self._steps.append(f"took log2 of {counted(len(names), 'column')}")

    def by_site(self) -> pd.DataFrame:
        """Give each run of a long table its own columns."""
        values = self._values
        if not any(values.index.unique(1)):
            return values.droplevel(1)
        wide = values.unstack().reindex(values.index.unique(0))
        names = [run if values.shape[1] == 1 else f"{run} {name}" for name, run in wide.columns]
        return wide.set_axis(names, axis=1)
