"""Recognising the files that `adasampling kinases` reads, so that other commands can point to it."""

import csv
from pathlib import Path

import pandas as pd

from adasampling._io.site_layouts import HEADINGS, PLAIN, columns_headed, layout_of
from adasampling._io.site_names import parse_places, parse_site
from adasampling._io.site_values import LARGEST_LOGARITHM
from adasampling._io.substrates import read_substrates
from adasampling._runtime import quietly
from adasampling._types import FilePath
from adasampling.errors import AdaSamplingError

_COMMAND = "'adasampling kinases SITES --substrates FILE'"
_SAMPLED_ROWS = 200


def site_table_hint(path: FilePath) -> str:
    """Return a sentence to append to a message if the file is a search engine's site table, or else ""."""
    first = _first_rows(path, 1)
    if first.empty:
        return ""
    site = parse_site(first.iloc[0, 0])
    places = [parse_places(first[name].iloc[0]) for name in columns_headed(first, HEADINGS["position"])]
    has_residue = columns_headed(first, HEADINGS["residue"]) or any(found and found[0][0] for found in places)
    if (layout := layout_of(first.columns)) is not PLAIN:
        kind = f"is a site table of {layout.name}"
    elif site is None and any(places) and has_residue:
        kind = "has each site's gene and position in separate columns"
    elif site and site.residue and _has_raw_zeros(_first_rows(path, _SAMPLED_ROWS)):
        kind = "seems to hold raw intensities of sites, with 0 for a missing one"
    else:
        return ""
    return (
        f" {Path(path).name} {kind}. {_COMMAND} reads it as it is: it builds the ids, leaves out decoys and "
        "bookkeeping, and takes logarithms. In Python, use read_sites."
    )


def substrates_hint(path: FilePath) -> str:
    """Return a sentence to append to a message if the file holds kinases or windows, or else ""."""
    try:
        with quietly():
            pairs = read_substrates(path)
    except AdaSamplingError:
        return ""
    if pairs["kinase"].nunique() == 1 and pairs["window"].isna().all():
        return ""
    return f" {Path(path).name} holds kinases' substrates or windows, which {_COMMAND} can match."


def _first_rows(path: FilePath, count: int) -> pd.DataFrame:
    """Glance at a text file, which may be too large to read twice."""
    if not {".txt", ".tsv", ".csv"} & set(Path(path).suffixes) or not Path(path).is_file():
        return pd.DataFrame()
    try:
        return pd.read_csv(
            path, sep=None, engine="python", nrows=count, dtype=str, encoding="latin_1"
        ).fillna("")
    except (OSError, ValueError, EOFError, csv.Error):
        return pd.DataFrame()


def _has_raw_zeros(cells: pd.DataFrame) -> bool:
    values = cells.apply(pd.to_numeric, errors="coerce")
    return bool(((values.min() == 0) & (values[values > 0].median() > LARGEST_LOGARITHM)).any())
