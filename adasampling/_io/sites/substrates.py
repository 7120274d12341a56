"""Reading which kinase phosphorylates which site."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, repeat
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from adasampling._io.account import announce
from adasampling._io.databases.gene_sets import read_gene_sets
from adasampling._io.databases.lists import read_ids
from adasampling._io.sites.layouts import columns_headed
from adasampling._io.sites.names import (
    PHOSPHORYLATED,
    Site,
    centred,
    middle,
    one_letter,
    parse_places,
    parse_site,
    parse_window,
)
from adasampling._io.source import Source, naming, opened, parsing
from adasampling._io.tables.readers import read_columns
from adasampling._io.tables.values import unquoted
from adasampling._io.vocabulary import MISSING_TEXT
from adasampling._messages import counted, first_few, quote, warn
from adasampling._spelling import argument
from adasampling._types import FilePath, Substrates
from adasampling.errors import AdaSamplingError

Pair = tuple[str, str, str]
"""A kinase, a site and a window, as they were written."""

# The headings of PhosphoSitePlus, SIGNOR, OmniPath, decoupler and plain tables. Best first.
_HEADINGS = {
    "kinase": "entitya enzymegenesymbol kinasegene kinase enzyme source",
    "protein": "subgene subaccid entityb substrategenesymbol substrategene substrate gene genesymbol protein",
    "residue": "residuetype aminoacid residue",
    "site": "submodrsd residueoffset site phosphosite siteid target position residue substrate",
    "window": "site7aa window sequencewindow seqwindow flankingsequence sequence motif peptide",
    "mechanism": "mechanism modification",
    "organism": "suborganism taxid ncbitaxid organism",
}
_SIGNOR = "ENTITYA TYPEA IDA DATABASEA ENTITYB TYPEB IDB DATABASEB EFFECT MECHANISM RESIDUE SEQUENCE TAX_ID"
_ONE_KINASE = "kinase"
_TAXA = {"9606": "human", "10090": "mouse", "10116": "rat"}
_PTMSIGDB_KINASE = re.compile(r"KINASE-(?:PSP_(?:.*/)?(.+)|iKiP_([^.]+).*)")
_PTMSIGDB_OTHER = re.compile(r"(?:PERT|PATH|DISEASE)-\w+")


def read_substrates(
    path: FilePath,
    *,
    organism: str | None = None,
    sep: str | None = None,
    sheet: str | int | None = None,
    object_name: str | None = None,
    header_row: int | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Read known substrates from PhosphoSitePlus, SIGNOR, OmniPath, PTMsigDB, PhosR or plain pairs.

    A GMT file, or a named list in an R file, has a set of sites or windows for each kinase. A plain list
    is the substrates of one kinase, which is named after the file.

    Parameters
    ----------
    path
        The file.
    organism
        Keep only the substrates of this organism, as the file names it. By default all are kept, since
        motifs carry over between species.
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
    with opened(path) as source:
        name, sets = source.path.name, None
        if source.format in ("rds", "rdata"):
            sets = _named_list(source, object_name)
        elif ".gmt" in name.lower():
            sets = read_gene_sets(path, encoding=encoding)
        elif source.format == "text" and sep is None and header_row is None:
            lines = source.take_lines(encoding)
            if _is_list(lines):
                sets = {name.partition(".")[0]: read_ids(path, encoding=encoding)}
            elif re.search(r"\tUNIPROT\t.*\t\d+\t", lines[0]):
                header_row = 0  # SIGNOR's web service gives no header.
    with naming(path):
        if sets is None:
            options = {"sep": sep, "sheet": sheet, "object_name": object_name, "encoding": encoding}
            pairs = tidy_pairs(pairs_in_table(_cells(path, header_row, options), organism), name)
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
            if not columns_headed(cells, _HEADINGS["kinase"]):
                cells["kinase"] = _ONE_KINASE
            return tidy_pairs(pairs_in_table(cells.reset_index(drop=True)), name)
        if not isinstance(substrates, Iterable):
            raise AdaSamplingError(f"it must be a table, a dictionary or a list, not {quote(substrates)}.")
        sets = substrates if isinstance(substrates, Mapping) else {_ONE_KINASE: substrates}
        return tidy_pairs(pairs_in_sets(sets), name)
    except AdaSamplingError as error:
        raise AdaSamplingError(f"Cannot use {name}: {error}") from None


def tidy_pairs(pairs: Iterable[Pair], origin: str) -> pd.DataFrame:
    """Spell every site and window one way, and report those that are neither."""
    rows, unread, off_centre, n_windows = [], [], [], 0
    for kinase, text, sequence in pairs:
        site = parse_site(text)
        window = centred(sequence or (site.window if site else parse_window(text)))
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
            f"on S, T or Y: {first_few(unread, 3)}."
        )
    return pd.DataFrame(rows, columns=["kinase", "site", "window"], dtype=object).drop_duplicates(
        ignore_index=True
    )


def pairs_in_sets(sets: Mapping[Any, Iterable[object]]) -> list[Pair]:
    pairs: list[Pair] = []
    others, mixed = [], []
    for name, members in sets.items():
        if _PTMSIGDB_OTHER.match(str(name)):
            others.append(name)
            continue
        texts = [members] if isinstance(members, str) else [str(member).strip() for member in members]
        if {";u", ";d"} <= {text[-2:] for text in texts}:
            mixed.append(name)
        named = _PTMSIGDB_KINASE.fullmatch(str(name))
        pairs += [(named[1] or named[2] if named else str(name), text, "") for text in texts]
    if others:
        warn(
            f"Left out {counted(len(others), 'signature')} of PTMsigDB for no kinase: {first_few(others, 2)}."
        )
    if mixed:
        warn(f"Sites that go up (;u) and down (;d) are all taken as substrates of {first_few(mixed)}.")
    return pairs


def pairs_in_table(cells: pd.DataFrame, organism: str | None = None) -> Iterator[Pair]:
    columns = {role: columns_headed(cells, headings) for role, headings in _HEADINGS.items()}
    is_phosphositeplus = bool(columns_headed(cells, "submodrsd"))
    if is_phosphositeplus:
        columns["kinase"] = columns_headed(cells, "gene kinase")
    if not columns["kinase"] or not (columns["site"] or columns["window"]):
        raise AdaSamplingError(
            f"it needs a column 'kinase', and 'site' or 'window', but has {first_few(cells.columns, 8)}."
        )
    roles = pd.DataFrame({role: _first_filled(cells, names) for role, names in columns.items()})
    if is_phosphositeplus:
        roles["kinase"] = roles["kinase"].str.upper()  # The mouse's Akt1 is AKT1.
    is_other = ~roles["mechanism"].str.lower().isin(["", "phosphorylation"])
    if is_other.any():
        kinds = first_few(roles["mechanism"][is_other].unique(), 3)
        warn(f"Left out {counted(int(is_other.sum()), 'row')} that are not about phosphorylation: {kinds}.")
    if organism is not None:
        organisms = roles["organism"].str.lower().replace(_TAXA)
        if not (is_wanted := organisms == _TAXA.get(str(organism), str(organism).lower())).any():
            named = first_few(filter(None, organisms.unique())) or "none"
            raise AdaSamplingError(f"it has no substrates of {quote(organism)}. Its organisms: {named}.")
        is_other |= ~is_wanted
    for row in roles[~is_other].itertuples():
        places = parse_places(row.site) if row.protein else []
        if not places:
            yield row.kinase, row.site, row.window
        # SIGNOR may list several residues, with a window for each.
        for (letter, position), window in zip(places, chain(row.window.split(";"), repeat("")), strict=False):
            yield row.kinase, Site(row.protein, letter or one_letter(row.residue), position).id, window


def _first_filled(cells: pd.DataFrame, names: list[str]) -> pd.Series:
    filled = pd.Series("", cells.index, dtype=object)
    for name in reversed(names):
        filled = filled.where(cells[name].isin(MISSING_TEXT), cells[name])
    return filled


def _is_substrate(text: str) -> bool:
    return bool(parse_site(text) or parse_window(text))


def _is_list(lines: list[str]) -> bool:
    entries = [unquoted(line) for line in lines if line.strip() and not line.startswith("#")]
    # A pair has a word, a tab or a comma before its site.
    alone = [
        _is_substrate(text) and not _is_substrate(re.sub(r"^[^\s,]*[\s,]*", "", text)) for text in entries
    ]
    return 2 * sum(alone) >= len(entries) > 0 and not any(
        "\t" in text or "," in text for text in entries[-3:]
    )


def _cells(path: FilePath, header_row: int | None, options: dict[str, Any]) -> pd.DataFrame:
    """Read a table, and head the columns of one that has no header."""
    if header_row != 0:
        cells = read_columns(path, header_row=header_row, **options)
        if header_row or columns_headed(cells, _HEADINGS["kinase"]) or not any(map(_is_substrate, cells)):
            return cells.loc[:, ~cells.columns.duplicated()]
    cells = read_columns(path, header_row=0, **options)
    signor = _SIGNOR.split()
    if cells.shape[1] > len(signor):
        return cells.iloc[:, : len(signor)].set_axis(signor, axis=1)
    names = ["kinase", "site", "window"][: cells.shape[1]]
    return cells.iloc[:, : len(names)].set_axis(names, axis=1)


def _named_list(source: Source, object_name: str | None) -> dict[str, list[str]] | None:
    """Return a named list of character vectors, or None if the object is something else, like a table."""
    import rdata

    with parsing("R data file"):
        parsed = rdata.parser.parse_data(source.take_bytes(), extension=f".{source.format}")
        content = rdata.conversion.convert(parsed, default_encoding="utf_8")
    objects = content if source.format == "rdata" else {"": content}
    lists = {name: value for name, value in objects.items() if isinstance(value, dict)}
    if not lists or (object_name in objects and object_name not in lists):
        return None
    if len(lists) > 1 and object_name not in lists:
        raise AdaSamplingError(
            f"it holds several lists. Set {argument('object_name')} to one of {first_few(lists, 12)}."
        )
    chosen = lists.get(object_name) or next(iter(lists.values()))
    return {str(kinase): [str(site) for site in np.ravel(sites)] for kinase, sites in chosen.items()}
