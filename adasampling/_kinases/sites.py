"""Splitting a table of sites into ids, windows and measurements."""

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import NamedTuple

import pandas as pd

from adasampling._inputs import stored_under
from adasampling._io.sites.names import PHOSPHORYLATED, middle
from adasampling._messages import counted, first_few, warn
from adasampling._spelling import argument
from adasampling.errors import AdaSamplingError
from adasampling.evidence._windows import checked_windows


class Sites(NamedTuple):
    ids: pd.Index
    windows: list[str]
    measurements: pd.DataFrame
    genes: Mapping[str, str]
    """The gene under which the ids list an accession, and the id under which they list a shared site."""


def measured_sites(sites: pd.DataFrame | pd.Series | Iterable[str], sequences: str | None) -> Sites:
    if isinstance(sites, str | PathLike) or not isinstance(sites, Iterable):
        raise AdaSamplingError("sites must be a DataFrame, such as read_sites makes of a file, or windows.")
    if not isinstance(sites, pd.DataFrame):
        listed = list(sites)
        index = sites.index if isinstance(sites, pd.Series) else pd.Index(listed, name="site")
        sites, sequences = pd.DataFrame({"window": listed}, index), "window"
        sites = sites[~sites.reset_index(allow_duplicates=True).duplicated().to_numpy()]
    if not len(sites):
        raise AdaSamplingError("sites is empty.")
    ids = sites.index.to_flat_index()
    if len(repeated := ids[ids.duplicated()].unique()):
        raise AdaSamplingError(
            f"sites has {counted(len(repeated), 'repeated id')}: {first_few(repeated)}. "
            "read_sites merges the rows of a site."
        )
    windows = [""] * len(sites)
    if sequences is not None:
        windows = _on_sites(checked_windows(stored_under(sites, sequences, "sites", "column ")), ids)
    measurements = sites.drop(columns=sequences or []).set_axis(ids)
    numbers = measurements.select_dtypes(["number", "bool"])
    if len(texts := measurements.columns.difference(numbers.columns)):
        warn(f"Left out {counted(len(texts), 'column')} of text: {first_few(texts)}.")
    genes = sites.attrs.get("genes", {}) | sites.attrs.get("shared", {})
    return Sites(ids, windows, numbers if (numbers.nunique() > 1).any() else numbers[[]], genes)


def _on_sites(windows: list[str], ids: pd.Index) -> list[str]:
    is_off = [bool(window.strip("_")) and middle(window) not in PHOSPHORYLATED for window in windows]
    found = f"{counted(sum(is_off), 'window')} without S, T or Y in the middle"
    found += f", as for {first_few(ids[is_off], 3)}"
    if 2 * sum(is_off) > sum(map(bool, windows)):
        raise AdaSamplingError(
            f"{argument('sequences')} has {found}. Centre them, or write the site's residue in lower case."
        )
    if any(is_off):
        warn(f"Ignored {found}.")
    return [window if middle(window) in PHOSPHORYLATED else "" for window in windows]
