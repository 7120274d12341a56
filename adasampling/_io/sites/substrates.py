"""Reading which kinase phosphorylates which site."""

import re
from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from dataclasses import replace
from itertools import chain, repeat
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from adasampling._io.account import announce
from adasampling._io.cells import FILL_DOWN, several_ids, warn_of_several
from adasampling._io.databases.gene_sets import is_named_gmt
from adasampling._io.databases.gmt import gmt_sets
from adasampling._io.databases.lists import ids_in
from adasampling._io.databases.records import first_of_each_name, line_layout
from adasampling._io.layouts import fitting, layout_of_line
from adasampling._io.sites import names
from adasampling._io.sites.names import PHOSPHORYLATED, Site, middle, parse_site, parse_window
from adasampling._io.sites.roles import RESIDUE_OR_PLACE, Roles
from adasampling._io.source import Source, opened
from adasampling._io.tables.options import Options
from adasampling._io.tables.readers import columns_in
from adasampling._io.tables.values import unquoted
from adasampling._io.vocabulary import is_word
from adasampling._messages import counted, first_few, quote, warn
from adasampling._spelling import argument
from adasampling._types import FilePath, Substrates
from adasampling.errors import AdaSamplingError

Pair = tuple[str, str, str]
"""A kinase, a site and a window, as they were written."""

_KIND = "substrates"
_ONE_KINASE = "kinase"
_TAXA = {"human": "9606|homo sapiens", "mouse": "10090|mus musculus", "rat": "10116|rattus norvegicus"}


def read_substrates(
    path: FilePath,
    *,
    organism: str | None = None,
    kinase_column: str | int | None = None,
    protein_column: str | int | None = None,
    position_column: str | int | None = None,
    residue_column: str | int | None = None,
    window_column: str | int | None = None,
    sep: str | None = None,
    sheet: str | int | None = None,
    object_name: str | None = None,
    header_row: int | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Read known substrates from a database such as PhosphoSitePlus, SIGNOR or OmniPath, or plain pairs.

    A GMT file, or a named list in an R file, has a set of sites or windows for each kinase. A plain list
    is the substrates of one kinase, which is named after the file.

    Parameters
    ----------
    path
        The file.
    organism
        Keep only the substrates of this organism, as the file names it. By default all are kept, since
        motifs carry over between species.
    kinase_column, protein_column, position_column, residue_column, window_column
        Where the headings do not say: a name, or a number from 1. "none" ignores the column.
        The positions may be written as TSC2_S939 or, beside a column of proteins, as S939 or 939.
    object_name
        The list to take from an R file that holds several, such as "PhosphoSite.mouse".
    sep, sheet, header_row, encoding
        As in `read_table`.

    Returns
    -------
    pandas.DataFrame
        A row for each pair, with the columns "kinase", "site" (such as ``TSC2;S939;``) and "window".
        The site or the window may be missing.
    """
    chosen = {
        "kinase": kinase_column,
        "protein": protein_column,
        "position": position_column,
        "residue": residue_column,
        "window": window_column,
    }
    options = Options(sep, sheet=sheet, object_name=object_name, header_row=header_row, encoding=encoding)
    with opened(path) as source:
        name = source.path.name
        if (sets := _sets(source, options)) is None:
            table = Roles(_KIND, _cells(source, options), name, chosen)
            pairs = tidy_pairs(_pairs_in_table(table, organism), name)
        elif organism is None:
            pairs = tidy_pairs(pairs_in_sets(sets), name)
        else:
            raise AdaSamplingError(f"it does not name organisms, so {argument('organism')} cannot apply.")
    announce(path, f"{counted(len(pairs), 'pair')} of {counted(pairs['kinase'].nunique(), 'kinase')}")
    return pairs


def as_pairs(substrates: Substrates) -> pd.DataFrame:
    """Give substrates that come from Python the form that `read_substrates` returns."""
    name = argument("substrates")
    if isinstance(substrates, str | PathLike):
        raise AdaSamplingError(f"{name} must be a table, not a path. Read the file with read_substrates.")
    try:
        if isinstance(substrates, pd.DataFrame):
            cells = substrates.astype(object).where(substrates.notna(), "").map(str).rename(columns=str)
            table = Roles(_KIND, cells.reset_index(drop=True), name, {})
            return tidy_pairs(_pairs_in_table(table, unnamed=_ONE_KINASE), name)
        if not isinstance(substrates, Iterable):
            raise AdaSamplingError(f"it must be a table, a dictionary or a list, not {quote(substrates)}.")
        sets = substrates if isinstance(substrates, Mapping) else {_ONE_KINASE: substrates}
        return tidy_pairs(pairs_in_sets(sets), name)
    except AdaSamplingError as error:
        raise AdaSamplingError(f"Cannot use {name}: {error}") from None


def tidy_pairs(pairs: Iterable[Pair], origin: str) -> pd.DataFrame:
    """Spell every site and window one way, and report those that are neither."""
    rows, unread, off_centre, n_windows, lacks_kinase = [], [], [], 0, False
    for kinase, text, sequence in pairs:
        site = parse_site(text)
        window = names.centred(sequence or (site.window if site else parse_window(text)))
        n_windows += bool(window)
        if window and middle(window) not in ([site.residue] if site and site.residue else PHOSPHORYLATED):
            off_centre.append((window, site))
            window = ""
        if site and window:
            site = site._replace(residue=middle(window))
        if kinase and (site or window):
            rows.append((kinase, site.id if site else np.nan, window or np.nan))
        else:
            unread.append(f"{kinase} {text or sequence}".strip())
            lacks_kinase |= not kinase
    if 2 * len(off_centre) > n_windows:
        raise AdaSamplingError(
            f"most windows do not have their S, T or Y in the middle, such as {quote(off_centre[0][0])}. "
            "Centre them, or write the site's residue in lower case."
        )
    if not rows:
        raise AdaSamplingError(
            "no kinase has a site such as TSC2;S939; or a window such as FRARSTsLNERPK"
            + (f". There are only {first_few(unread, 3)}." if unread else ".")
        )
    if ignored := [window for window, site in off_centre if site]:
        warn(
            f"Ignored {counted(len(ignored), 'window')} of {origin} without the site's residue in the "
            f"middle: {first_few(ignored, 3)}."
        )
    if unread:
        warn(
            f"Left out {counted(len(unread), 'pair')} of {origin} without a kinase, or without a site "
            f"on S, T or Y: {first_few(unread, 3)}.{FILL_DOWN * lacks_kinase}"
        )
    return pd.DataFrame(rows, columns=["kinase", "site", "window"], dtype=object).drop_duplicates(
        ignore_index=True
    )


def pairs_in_sets(sets: Mapping[Any, Iterable[object]]) -> list[Pair]:
    pairs: list[Pair] = []
    others, mixed = [], []
    for name, members in sets.items():
        layout = layout_of_line(_KIND, str(name))
        named = layout and re.fullmatch(layout.details.get("kinase", ""), str(name))
        if layout and not named:
            others.append(name)
            continue
        texts = [members] if isinstance(members, str) else [str(member).strip() for member in members]
        if {";u", ";d"} <= {text[-2:] for text in texts}:
            mixed.append(name)
        pairs += [(named[named.lastindex or 0] if named else str(name), text, "") for text in texts]
    if others:
        warn(f"Left out {counted(len(others), 'signature')} for no kinase: {first_few(others, 2)}.")
    if mixed:
        warn(f"Sites that go up (;u) and down (;d) are all taken as substrates of {first_few(mixed)}.")
    return pairs


def _pairs_in_table(table: Roles, organism: str | None = None, unnamed: str = "") -> Iterator[Pair]:
    if table.layout.note:
        warn(f"{table.file} is {table.layout.title}. {table.layout.note}")
    table.cells = table.layout.kept(table.cells, table.file)
    mechanisms = table.column("mechanism")
    is_kept = mechanisms.str.fullmatch("(?i)|phospho(rylat(ion|ed))?")
    if not is_kept.all():
        kinds = first_few(mechanisms[~is_kept].unique(), 3)
        warn(f"Left out {counted(int((~is_kept).sum()), 'row')} not about phosphorylation: {kinds}.")
    is_kept &= _is_of(organism, table)
    kinases = table.column("kinase", settled_by="kinase")
    windows = table.column("window", settled_by="window", unheaded=parse_window)
    found = table.site_columns(windows) | {"sequence": table.column("sequence")}
    if kinases.name is None:
        kinases = _unheaded_kinases(table, unnamed)
    columns = pd.DataFrame(found | table.settled())
    if several := several_ids({*kinases, *columns["protein"]}):
        warn_of_several(table.file, sorted(several), "Each gives a pair of its own.")
    unplaced, has_positions = [], columns["position"].any()
    for row in columns.assign(kinase=kinases, window=windows)[is_kept].itertuples():
        sites = names.parse_sites(row.id) or [
            Site(protein, letter or names.one_letter(row.residue), at)
            for protein in several.get(row.protein, filter(None, [row.protein]))
            for letter, at in names.parse_places(row.position or row.id)
        ]
        if row.protein and row.window and not sites and has_positions:
            unplaced.append(f"{row.protein} {row.position}".strip())
        for name in several.get(row.kinase, [row.kinase]):
            kinase = name.upper() if table.layout.details.get("capitals") else name
            if not sites:
                yield kinase, row.id or row.position, row.window
            # SIGNOR may list several residues, with a window for each.
            for site, window in zip(sites, chain(row.window.split(";"), repeat("")), strict=False):
                yield kinase, site.id, window or site.window or names.window_at(row.sequence, site.position)
    if unplaced:
        warn(f"{table.file}: kept only the window where there is no position: {first_few(unplaced, 3)}.")


def _unheaded_kinases(table: Roles, unnamed: str) -> pd.Series:
    def may_be_kinase(cell: str) -> bool:
        return (
            is_word(cell)
            and not RESIDUE_OR_PLACE.fullmatch(cell)
            and not any(fitting(_KIND, "provenance", [cell]))
        )

    fit, kinases = table.free(may_be_kinase), table.column("perhaps_kinase", may_be_kinase, "kinase")
    if kinases.name is not None:
        if len(fit) > 1 or "kinase" in str(kinases.name).lower():
            table.guessed("kinase", str(kinases.name))
        return kinases
    if not unnamed and fit:
        table.open["kinase"] = fit
    elif not unnamed:
        raise AdaSamplingError(
            f"none of its columns ({first_few(table.cells.columns, 8)}) names kinases. If one does, set "
            f"{argument('kinase_column')}."
        )
    return pd.Series(unnamed, table.cells.index)


def _is_of(organism: str | None, table: Roles) -> pd.Series | bool:
    cells, everyone = table.column("organism"), table.layout.details.get("proteins_of")
    if organism is None or (wanted := _common_name(str(organism))) == everyone:
        return True
    named = {cell: [*map(_common_name, cell.split(";"))] for cell in cells.unique()}
    is_wanted = cells.isin([cell for cell in named if wanted in named[cell]])
    if not is_wanted.any():
        found = first_few(filter(None, dict.fromkeys(chain(*named.values())))) or "none"
        raise AdaSamplingError(f"it has no substrates of {quote(organism)}. Its organisms: {found}.")
    if everyone or "" in named:
        reason = f"Its proteins are all {everyone}" if everyone else "Some rows name no organism"
        warn(f"{table.file}: kept the {is_wanted.sum():,} of {len(cells):,} rows seen in {wanted}. {reason}.")
    return is_wanted


def _common_name(organism: str) -> str:
    text = organism.strip().lower()
    return next((name for name, others in _TAXA.items() if re.match(rf"({others})\b", text)), text)


def _is_substrate(text: str) -> bool:
    return bool(parse_site(text) or parse_window(text))


def _is_list(lines: list[str]) -> bool:
    entries = [unquoted(line) for line in lines if line.strip() and not line.startswith("#")]
    # Under a header such as kinase;gene;site, AKT1;TSC2;S939 is a row, and not PhosR's id.
    top = (text for text in entries[:3] if not _is_substrate(text))
    if not entries or any(re.search(r"(?i)[a-z];[a-z]{2}.*;[a-z]{2}", text) for text in top):
        return False
    # A pair has a word, a tab or a comma before its site.
    alone = [
        _is_substrate(text) and not _is_substrate(re.sub(r"^[^\s,]*[\s,]*", "", text)) for text in entries
    ]
    return 2 * sum(alone) >= len(entries) and not re.search("[\t,]", "".join(entries[-3:]))


def _sets(source: Source, options: Options) -> dict[str, list[str]] | None:
    """Read an R list, GMT or one kinase's list. A table gives None, and is left to be read."""
    if source.format in ("rds", "rdata"):
        from adasampling._io.tables.rfiles import r_sets  # rdata is slow to import.

        return r_sets(copy(source), options.object_name)
    if is_named_gmt(source):
        return gmt_sets(source, options.encoding, None).sets
    is_open = source.format == "text" and options.sep is None and options.header_row is None
    if is_open and _is_list(copy(source).take_lines(options.encoding)):
        return {source.path.name.partition(".")[0]: ids_in(source, replace(options, is_list=True))}
    return None


def _cells(source: Source, options: Options) -> pd.DataFrame:
    """Read a table, and head the columns of one that has no header."""
    if options.header_row or (options.header_row is None and not line_layout(source, _KIND)):
        cells = columns_in(copy(source), options)
        is_data = any(_is_substrate(name) or re.fullmatch(r"[STY]\d+", name) for name in cells)
        if options.header_row or not is_data or any(fitting(_KIND, "kinase", list(cells.columns))):
            return first_of_each_name(cells)
    cells = columns_in(source, replace(options, header_row=0))
    line = "\t".join(cells.iloc[0])
    if (layout := layout_of_line(_KIND, line)) and (found := re.match(layout.line, line)):
        headings = {cells.columns[line.count("\t", 0, found.start(name))]: name for name in found.groupdict()}
        return cells.rename(columns=headings)
    return cells
