"""Reading sets of ids, from whichever format a file is in."""

import re
from collections import Counter

import pandas as pd

from adasampling._io.databases import annotations
from adasampling._io.databases.annotations import HPO_COLUMNS, PANEL_COLUMNS, NamedSets
from adasampling._io.databases.gmt import ACCESSION, gmt_sets
from adasampling._io.databases.ontology import read_ontology
from adasampling._io.databases.records import (
    beside,
    database_columns,
    first_of_each_name,
    opening,
    require_cells,
    text_records,
)
from adasampling._io.databases.set_limit import refuse_too_many
from adasampling._io.source import Source, opened
from adasampling._io.tables.options import Options, locate
from adasampling._io.tables.values import unquoted
from adasampling._io.vocabulary import is_number, names_ids
from adasampling._messages import counted, first_few, quote, warn
from adasampling._spelling import advice, argument
from adasampling._types import FilePath
from adasampling.errors import AdaSamplingError

_SET_HEADING = re.compile(
    r"(?:(?:gene)?[ _.]?set|gs|term|pathway|source|go|hpo|phenotype|disease|kinase|category|group|signature"
    r"|panel|tf|module|cluster|cell[ _.]?type|annotation)s?(?:[ _.]?(?:name|id|term))?",
    re.IGNORECASE,
)
_MEMBER_HEADING = re.compile(r"targets?|members?|markers?|gene[ _.]?symbols?|symbols?|genes?", re.IGNORECASE)


def read_gene_sets(
    path: FilePath,
    *,
    encoding: str | None = None,
    names: bool = False,
    ontology: FilePath | None = None,
    descriptions: bool | None = None,
    columns: tuple[str | int, str | int] | None = None,
    header_row: int | None = None,
    sheet: str | int | None = None,
) -> dict[str, list[str]]:
    """Read sets of ids from GMT, a table of pairs, GAF, HPO's tables, MGI's report or a PanelApp panel.

    Negated annotations, those with a frequency of zero, and a panel's amber and red genes are left out.

    Parameters
    ----------
    path
        The file, compressed or not.
    encoding, header_row, sheet
        As in `read_table`.
    names
        Whether to key the sets by readable names, where the file or ontology has them, not by accessions.
    ontology
        An OBO file. Each term then gains the ids of the terms below it, by ``is_a`` and ``part_of``. For GAF
        and HPO's tables, ``go-basic.obo`` or ``hp.obo`` is sought beside the file.
    descriptions
        Whether each line of GMT has a description after the name. By default it has, unless that cell is
        written like the ids, which gives a warning.
    columns
        In a table of pairs, the column of sets and that of ids, by name or by number from 1.

    Returns
    -------
    dict
        The ids of each set.
    """
    options = Options(sheet=sheet, header_row=header_row, encoding=encoding)
    with opened(path) as source:
        refuse_too_many(source, lambda start: _sets_in(start, options, descriptions, columns).sets)
        found = _sets_in(source, options, descriptions, columns)
        if not found.sets:
            raise AdaSamplingError("it holds no sets.")
    if ontology := ontology or beside(source, *found.ontologies):
        found = _propagated(found, ontology)
    elif found.ontologies:
        warn(
            f"The terms of {source.path.name} lack the ids of the terms below them. For those, put "
            f"{found.ontologies[0].rstrip('*')} in the same folder{advice(' or give it as ontology', '')}."
        )
    return under_names(found.sets, found.names) if names else found.sets


def holds_sets(source: Source) -> bool:
    """Tell whether a file that is given as a list of ids must be read as sets."""
    return _is_named_gmt(source) or any("GEL_Status" in line for line in opening(source)[:1])


def gene_sets_in(source: Source, encoding: str | None) -> dict[str, list[str]]:
    return _sets_in(source, Options(encoding=encoding), None, None).sets


def under_names(sets: dict[str, list[str]], names: dict[str, str]) -> dict[str, list[str]]:
    """Key sets by their names. Where several share one, each keeps its accession too."""
    labels = {key: names.get(key, key) for key in sets}
    counts = Counter(labels.values())
    return {label if counts[label] == 1 else f"{label} ({key})": sets[key] for key, label in labels.items()}


def _sets_in(
    source: Source, options: Options, descriptions: bool | None, columns: tuple[str | int, str | int] | None
) -> NamedSets:
    if columns is None and options.header_row is None:
        lines = [line for line in opening(source) if not line.lstrip().startswith("#")]
        if annotations.is_gaf(lines):
            return annotations.gaf_sets(source, options.encoding)
        if lines and annotations.MGI_LINE.fullmatch(lines[0]):
            return annotations.mgi_sets(source, options.encoding)
        if _is_named_gmt(source) or descriptions is not None or (source.format == "text" and _is_gmt(lines)):
            return gmt_sets(source, options.encoding, descriptions)
        for others in (["frequency"], []):
            if (table := database_columns(source, HPO_COLUMNS + others)) is not None:
                return annotations.hpo_sets(table)
    table = text_records(source, options, _is_header)
    if table.empty:
        return NamedSets({})
    if columns is None:
        table = first_of_each_name(table)
        if set(HPO_COLUMNS) <= set(table.columns):
            return annotations.hpo_sets(table)
        if {"database_id", "hpo_id"} <= set(table.columns):
            return annotations.hpoa_sets(table, source.path.name)
        if set(PANEL_COLUMNS) <= set(table.columns):
            return annotations.panel_sets(table, source.path.name)
    sets, ids = (table.iloc[:, place] for place in _pair_places(table, columns))
    require_cells(sets, "set")
    require_cells(ids, "id")
    if columns is None and len(sets) > 3 and sets.is_unique and ids.is_unique:
        raise AdaSamplingError(
            f"read as pairs of a set and an id, every set would have one id, as {quote(sets.iloc[1])} has "
            f"{quote(ids.iloc[1])}. If each column is a set, save it as GMT or as a long table of pairs."
        )
    return NamedSets(annotations.grouped(zip(sets.tolist(), ids.tolist(), strict=True)))


def _is_named_gmt(source: Source) -> bool:
    return source.format == "text" and ".gmt" in map(str.lower, source.path.suffixes)


def _is_gmt(lines: list[str]) -> bool:
    """Tell GMT from a table, which has a header, or only a set, an id and perhaps a weight in each row."""
    rows = [[unquoted(cell) for cell in line.rstrip("\t ").split("\t")] for line in lines[:-1] or lines]
    if all(len(cells) == 1 for cells in rows):
        return not any(re.search(r"\S[,; ]+\S", line) for line in lines)
    if any(_names_a_pair(cells) or "GEL_Status" in cells for cells in rows[:20]):
        return False
    is_weighted = all(len(cells) == 3 and is_number(cells[2]) for cells in rows)
    is_repeated = len({cells[0] for cells in rows}) < len(rows)
    return any(len(cells) > 2 for cells in rows) and not (is_weighted and is_repeated)


def _names_a_pair(cells: list[str]) -> bool:
    ids = [cell for cell in cells if _MEMBER_HEADING.fullmatch(cell) or names_ids(cell)]
    sets = [cell for cell in cells if _SET_HEADING.fullmatch(cell)]
    return bool(ids) and (len({*ids, *sets}) > 1 or (len(cells) == 2 and not ids[0].isupper()))


def _is_header(table: pd.DataFrame) -> bool:
    first = table.iloc[0].tolist()
    return _names_a_pair(first) or not first[0] or "GEL_Status" in first


def _pair_places(table: pd.DataFrame, columns: tuple[str | int, str | int] | None) -> list[int]:
    """Return the positions of the column of sets and of the column of ids."""
    names = list(table.columns)
    if columns is not None:
        if isinstance(columns, str) or len(columns) != 2:
            raise AdaSamplingError(f"{argument('columns')} takes two columns: of the sets, and of the ids.")
        return [locate(column, names, "column") for column in columns]
    places = [place for place, name in enumerate(names) if name]  # R and pandas leave row numbers unnamed.
    sets = [place for place in places if _SET_HEADING.fullmatch(names[place])]
    ids = [place for place in places if _MEMBER_HEADING.fullmatch(names[place])]
    ids += [place for place in places if names_ids(names[place]) and place not in sets]
    if len(places) == 2 and (sets or ids):
        return places[::-1] if sets == places[1:] or (not sets and ids == places[:1]) else places
    if sets and ids:
        return [sets[0], ids[0]]
    if len(places) == 2 or (len(places) == 3 and is_number(table.iloc[0, places[2]])):
        is_term = [all(map(ACCESSION.fullmatch, table.iloc[:100, place])) for place in places[:2]]
        return places[1::-1] if is_term == [False, True] else places[:2]
    raise AdaSamplingError(
        f"it has {counted(len(places), 'column')}, named {first_few(names)}, but is not GMT and names "
        "none as sets and ids. Head those two 'set' and 'gene'."
    )


def _propagated(found: NamedSets, path: FilePath) -> NamedSets:
    ontology = read_ontology(path)
    if unknown := [term for term in found.sets if ontology.current(term) not in ontology.names]:
        warn(
            f"{path} lacks {len(unknown):,} of {counted(len(found.sets), 'term')}, whose ids are not "
            f"passed on to other terms: {first_few(unknown, 3)}. Is it of the same release?"
        )
    return NamedSets(ontology.propagated(found.sets), found.names | ontology.names)
