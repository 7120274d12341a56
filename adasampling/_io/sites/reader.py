"""Reading a search engine's table of phosphosites."""

import re
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd

from adasampling._io.account import announce
from adasampling._io.layouts import heading
from adasampling._io.sites.fasta import read_proteins, with_windows
from adasampling._io.sites.names import overlap_agrees
from adasampling._io.sites.rows import SiteRows
from adasampling._io.sites.values import MULTIPLICITY, site_values
from adasampling._io.source import opened
from adasampling._io.tables.columns import Column
from adasampling._io.tables.options import Options
from adasampling._io.tables.readers import columns_in
from adasampling._io.tables.values import as_numbers, find_decimal, is_mostly_numbers
from adasampling._io.vocabulary import is_number
from adasampling._messages import counted, first_few, quote, warn
from adasampling._spelling import argument
from adasampling._types import FilePath
from adasampling.errors import AdaSamplingError

_PERSEUS_KIND = re.compile(r"[CNTM]: ")
_PERSEUS_TYPES = re.compile(rb"[\r\n]#!\{Type\}([^\r\n]*)")
_LONGEST_HEADER = 1 << 20


def read_sites(
    path: FilePath,
    fasta: FilePath | None = None,
    *,
    drop_decoys: bool = True,
    min_probability: float = 0.75,
    measurements: Iterable[str] | None = None,
    zeros_missing: bool | None = None,
    log: bool | None = None,
    merge_multiplicities: bool = True,
    protein_column: str | int | None = None,
    residue_column: str | int | None = None,
    position_column: str | int | None = None,
    window_column: str | int | None = None,
    sep: str | None = None,
    decimal: str | None = None,
    sheet: str | int | None = None,
    object_name: str | None = None,
    header_row: int | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Read phosphosites from a search engine's table, from Perseus or from a plain table.

    A plain table has a column of site ids, or columns for the gene, the residue and the position.
    One warning lists whatever was left out or changed.

    Parameters
    ----------
    path
        The file, in any format that `read_table` takes but .h5ad.
    fasta
        The proteins' sequences, from which sites without a window get one, by accession or else by gene.
    drop_decoys
        Whether to leave out decoys and contaminants.
    min_probability
        Leave out sites whose best localisation probability is lower. 0 keeps all.
    measurements
        The columns to keep. By default those of the samples, without the search engine's bookkeeping.
    zeros_missing
        Whether 0 means "not measured". By default it does in columns of intensities.
    log
        Whether to take log2, which is log2(1 + x) in a column with zeros. By default it is taken of
        raw intensities and of MaxQuant's ratios.
    merge_multiplicities
        Whether to make one row of a site's singly and multiply phosphorylated peptides. If not, a table
        with a row for each gives ids such as ``TSC2;S939;M2``.
    protein_column, residue_column, position_column, window_column
        Where the headings do not say: a name, or a number from 1. "none" ignores the column.
        The positions may be written as 473, S473 or AKT1_S473.
    sep, decimal, sheet, object_name, header_row, encoding
        As in `read_table`.

    Returns
    -------
    pandas.DataFrame
        Indexed by ids such as ``TSC2;S939;``, with the column "window" and then the measurements.
        ``attrs`` holds the "layout", the "steps" taken, the "genes" of the accessions, and under "shared"
        the row of each site that also lies on another protein.
    """
    if not isinstance(min_probability, int | float) or not 0 <= min_probability <= 1:
        raise AdaSamplingError(
            f"{argument('min_probability')} must be from 0 to 1, not {quote(min_probability)}."
        )
    options = Options(sep=sep, sheet=sheet, object_name=object_name, header_row=header_row, encoding=encoding)
    chosen = {
        "protein": protein_column,
        "residue": residue_column,
        "position": position_column,
        "window": window_column,
    }
    proteins = None if fasta is None else read_proteins(fasta)
    with opened(path) as source:
        # Table readers skip the row in which Perseus gives each column's type.
        types = _PERSEUS_TYPES.search(source.data, endpos=_LONGEST_HEADER)
        cells = columns_in(source, options)
        if repeated := list(cells.columns[cells.columns.duplicated()].unique()):
            raise AdaSamplingError(f"several columns are named {first_few(repeated)}. Rename them.")
        main = _perseus_main_columns(cells.columns, types[1].split(b"\t") if types else [])
        rows = SiteRows(cells, Path(path).name, chosen)
        if drop_decoys:
            rows.leave_out_decoys()
        sites = rows.locate()
        sites["id"] = _ids(sites, merge_multiplicities)
        unused = [Column.of(name, cells[name].tolist()) for name in cells if name not in rows.used]
        decimal = decimal or find_decimal(unused, None)
        if min_probability:
            sites = _well_localised(sites, rows, min_probability, decimal)
        is_long = "run" in rows.layout.roles or sites["id"].duplicated().any()
        runs = rows.column("run", lambda cell: is_long and not is_number(cell)).loc[sites.index].to_numpy()
        if measurements is None:
            names = [name for name in main if name not in rows.used] or _samples(rows)
        else:
            wanted = [measurements] if isinstance(measurements, str) else measurements
            names = list(dict.fromkeys(map(rows.named, wanted)))
        if others := [name for name in cells if name not in names and name not in rows.used]:
            rows.steps.append(
                f"took {counted(len(names), 'column')} as measurements, and not {first_few(others, 3)}"
            )
        index = pd.MultiIndex.from_arrays(
            [sites["id"], runs, sites["multiplicity"]], names=["site", None, None]
        )
        values = _numbers(rows.cells[names], decimal).loc[sites.index].set_axis(index)
        table = site_values(values, rows, zeros_missing, log, merge_multiplicities)
        if proteins is not None:
            sites["window"] = with_windows(sites, proteins, rows.steps)
    table.insert(0, "window", _first_windows(sites, sites["id"]).where(pd.notna, np.nan))
    renamed = sites[(sites["accession"] != "") & (sites["accession"] != sites["protein"])]
    table.attrs = {
        "layout": "Perseus" if main else rows.layout.maker,
        "steps": rows.steps,
        "genes": dict(zip(renamed["accession"], renamed["protein"], strict=True)),
        "shared": {
            other: own
            for own, others in zip(sites["id"], sites["others"], strict=True)
            for other in others
            if other not in table.index
        },
    }
    announce(path, f"{counted(len(table), 'site')} × {counted(table.shape[1] - 1, 'measurement')}")
    if rows.steps:
        warn(f"In {Path(path).name}, {'; '.join(rows.steps)}.")
    return table


def _perseus_main_columns(names: pd.Index, types: list[bytes]) -> list[str]:
    if types:
        return [name for name, kind in zip(names, types, strict=False) if kind == b"E"]
    # Older versions put the type before the heading of every other column.
    others = [name for name in names if _PERSEUS_KIND.match(name)]
    return [name for name in names if others and name not in others]


def _samples(rows: SiteRows) -> list[str]:
    """Return the columns that hold a sample's measurements, and name any that may not."""
    details, free = rows.layout.details, [name for name in rows.cells if name not in rows.used]
    for pattern in details.get("measurements", ()):
        if names := [name for name in free if re.fullmatch(pattern, MULTIPLICITY.sub("", name))]:
            # MaxQuant gives a column for each multiplicity and, except for reporter ions, their sum.
            return [name for name in names if not MULTIPLICITY.search(name)] or names
    bookkeeping = set(chain(*rows.headed("bookkeeping"), *rows.headed("probability")))
    numeric = [
        name for name in free if name not in bookkeeping and is_mostly_numbers(rows.cells[name].tolist())
    ]
    names = [name for name in numeric if not re.fullmatch(details.get("bookkeeping", ""), heading(name))]
    # Small whole numbers beside measured ones are likely to count something.
    counts = [name for name in names if rows.cells[name].str.fullmatch(r"\d{0,2}|NA").all()]
    doubtful = {*chain(*rows.headed("doubtful")), *(counts if counts != names else ())}
    if taken := [name for name in names if name in doubtful]:
        rows.steps.append(f"took {first_few(taken, 12)} for samples (if not, set {argument('measurements')})")
    return names or [name for name in numeric if heading(name) == "intensity"]


def _ids(sites: pd.DataFrame, merge_multiplicities: bool) -> np.ndarray:
    ids = sites["protein"] + ";" + sites["residue"] + sites["position"].astype(str) + ";"
    # Two isoforms of a gene may have different sites at one position. The later is told by its window.
    first = _first_windows(sites, ids).loc[ids]
    is_other = [
        bool(window) and not overlap_agrees(window, other)
        for window, other in zip(sites["window"], first, strict=True)
    ]
    ids = ids.to_numpy(dtype=object) + np.where(is_other, sites["window"] + ";", "")
    return ids if merge_multiplicities else ids + sites["multiplicity"].to_numpy()


def _first_windows(sites: pd.DataFrame, ids: pd.Series) -> pd.Series:
    return sites["window"].mask(sites["window"] == "").astype(object).groupby(ids.to_numpy()).first()


def _numbers(cells: pd.DataFrame, decimal: str | None) -> pd.DataFrame:
    return pd.DataFrame({name: as_numbers(cells[name], decimal) for name in cells}, cells.index, dtype=float)


def _well_localised(sites: pd.DataFrame, rows: SiteRows, minimum: float, decimal: str | None) -> pd.DataFrame:
    (names,) = rows.headed("probability")
    rows.used.update(names)
    best = _numbers(rows.cells[names], decimal).max(axis=1).loc[sites.index]
    if 2 * (best > 2).sum() > best.count():
        best /= 100  # percentages
    best = best.where(best.notna(), sites["probability"].to_numpy(float))
    is_poor = (best.groupby(sites["id"].to_numpy()).transform("max") < minimum).to_numpy()
    reason = f" with a localisation probability below {minimum:g}"
    n_poor = counted(sites["id"][is_poor].nunique(), "site")
    if is_poor.all():
        raise AdaSamplingError(f"it has only {n_poor}{reason}. Lower {argument('min_probability')}.")
    if is_poor.any():
        rows.steps.append(f"left out {n_poor}{reason}")
    return sites[~is_poor]
