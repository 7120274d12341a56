"""Reading a search engine's table of phosphosites."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from adasampling._io.account import announce
from adasampling._io.sites.layouts import (
    PROBABILITY,
    chosen_column,
    columns_headed,
    heading,
    layout_of,
    perseus_main_columns,
    perseus_types,
    sample_columns,
)
from adasampling._io.sites.rows import SiteRows
from adasampling._io.sites.values import SiteValues
from adasampling._io.source import opened
from adasampling._io.tables.columns import Column
from adasampling._io.tables.options import Options
from adasampling._io.tables.readers import as_numbers, columns_in
from adasampling._io.tables.values import find_decimal
from adasampling._messages import counted, first_few, quote, warn
from adasampling._spelling import argument
from adasampling._types import FilePath
from adasampling.errors import AdaSamplingError


def read_sites(
    path: FilePath,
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
    """Read phosphosites from MaxQuant, Spectronaut, DIA-NN, FragPipe, Perseus or a plain table.

    A plain table has a column of site ids, or columns for the gene, the residue and the position.
    One warning lists whatever was left out or changed.

    Parameters
    ----------
    path
        The file, in any format that `read_table` takes but .h5ad.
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
    sep, decimal, sheet, object_name, header_row, encoding
        As in `read_table`.

    Returns
    -------
    pandas.DataFrame
        Indexed by ids such as ``TSC2;S939;``, with the column "window" and then the measurements.
        ``attrs`` holds the "layout", the "steps" taken, and the "genes" of the accessions.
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
    with opened(path) as source:
        types, cells = perseus_types(source.data), columns_in(source, options)
        _check_headings(cells)
        decimal = decimal or find_decimal([Column.of(name, cells[name].tolist()) for name in cells], None)
        main = perseus_main_columns(cells.columns, types)
        layout, rows = layout_of(cells.columns), SiteRows(cells)
        if drop_decoys:
            rows.leave_out_decoys()
        title = rows.column("modification")
        rows.leave_out(
            (title != "") & ~title.str.contains("phos", case=False), "row", " of other modifications"
        )
        sites = rows.locate(chosen)
        sites = sites.join(
            rows.column("multiplicity").str.extract(r"(\d)", expand=False).rename("multiplicity")
        )
        sites["id"] = _ids(sites, merge_multiplicities)
        if min_probability:
            sites = _well_localised(sites, rows, min_probability, decimal)
        if measurements is None:
            names = [name for name in main or sample_columns(rows.cells, layout) if name not in rows.used]
        else:
            wanted = [measurements] if isinstance(measurements, str) else measurements
            names = list(dict.fromkeys(chosen_column(cells, name) for name in wanted))
        runs = rows.column("run").loc[sites.index].to_numpy()
        if others := [name for name in cells if name not in names and name not in rows.used]:
            rows.steps.append(
                f"took {counted(len(names), 'column')} as measurements, and not {first_few(others, 3)}"
            )
        values = (
            _numbers(rows.cells[names], decimal).loc[sites.index].set_axis(pd.Index(sites["id"], name="site"))
        )
        measured = SiteValues(values, layout, rows.steps)
        measured.mask_zeros(zeros_missing)
        measured.merge_rows(runs, sites["multiplicity"].fillna("").to_numpy())
        if merge_multiplicities:
            measured.merge_columns()
        measured.take_logarithms(log)
        table = measured.by_site()
    windows = (
        sites["window"].mask(sites["window"] == "").astype(object).groupby(sites["id"].to_numpy()).first()
    )
    table.insert(0, "window", windows.where(windows.notna(), np.nan))
    renamed = sites[(sites["accession"] != "") & (sites["accession"] != sites["protein"])]
    table.attrs = {
        "layout": "Perseus" if main else layout.name,
        "steps": rows.steps,
        "genes": dict(zip(renamed["accession"], renamed["protein"], strict=True)),
    }
    announce(path, f"{counted(len(table), 'site')} × {counted(table.shape[1] - 1, 'measurement')}")
    if rows.steps:
        warn(f"In {Path(path).name}, {'; '.join(rows.steps)}.")
    return table


def _check_headings(cells: pd.DataFrame) -> None:
    if repeated := list(cells.columns[cells.columns.duplicated()].unique()):
        raise AdaSamplingError(f"several columns are named {first_few(repeated)}. Rename them.")
    if columns_headed(cells, "precursorid"):
        raise AdaSamplingError(
            "it has a row for each precursor. Give DIA-NN's matrix of sites, report.phosphosites_90.tsv."
        )


def _ids(sites: pd.DataFrame, merge_multiplicities: bool) -> np.ndarray:
    ids = sites["protein"] + ";" + sites["residue"] + sites["position"].astype(str) + ";"
    # Two isoforms of a gene may have different sites at one position. The later is told by its window.
    windows = sites["window"].mask(sites["window"] == "").to_numpy()
    first = pd.Series(windows).groupby(ids.to_numpy()).transform("first")
    is_other = [
        bool(window) and not _overlap_agrees(window, other)
        for window, other in zip(sites["window"], first, strict=True)
    ]
    ids = ids.to_numpy(dtype=object) + np.where(is_other, sites["window"] + ";", "")
    return (
        ids
        if merge_multiplicities
        else ids + ("M" + sites["multiplicity"].astype(object)).fillna("").to_numpy()
    )


def _overlap_agrees(first: str, second: str) -> bool:
    """Compare nine residues in the middle. Padding agrees with any, since peptides end anywhere."""
    one, other = (window.center(1001, "_")[496:505] for window in (first, second))
    return all(a == b or "_" in (a, b) for a, b in zip(one, other, strict=True))


def _numbers(cells: pd.DataFrame, decimal: str | None) -> pd.DataFrame:
    return pd.DataFrame({name: as_numbers(cells[name], decimal) for name in cells}, cells.index, dtype=float)


def _well_localised(sites: pd.DataFrame, rows: SiteRows, minimum: float, decimal: str | None) -> pd.DataFrame:
    names = [name for name in rows.cells if PROBABILITY.fullmatch(heading(name))]
    rows.used.update(names)
    best = _numbers(rows.cells[names], decimal).max(axis=1).loc[sites.index]
    if 2 * (best > 2).sum() > best.count():
        best /= 100  # percentages
    is_poor = (best.groupby(sites["id"].to_numpy()).transform("max") < minimum).to_numpy()
    reason = f" with a localisation probability below {minimum:g}"
    n_poor = counted(sites["id"][is_poor].nunique(), "site")
    if is_poor.all():
        raise AdaSamplingError(f"it has only {n_poor}{reason}. Lower {argument('min_probability')}.")
    if is_poor.any():
        rows.steps.append(f"left out {n_poor}{reason}")
    return sites[~is_poor]
