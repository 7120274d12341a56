"""Reading sets of ids, from whichever format a file is in."""

import re
from collections import Counter
from dataclasses import replace

from adasampling._io.account import announce
from adasampling._io.databases.annotations import NamedSets
from adasampling._io.databases.gmt import gmt_sets
from adasampling._io.databases.ontology import read_ontology
from adasampling._io.databases.pairs import names_a_pair, paired_sets
from adasampling._io.databases.records import OPENING_BYTES, Columns, beside, line_layout, opening, records
from adasampling._io.databases.set_limit import refuse_too_many
from adasampling._io.databases.wide import sets_in_columns
from adasampling._io.layouts import layout_of
from adasampling._io.source import Source, opened
from adasampling._io.tables.filters import Where
from adasampling._io.tables.options import Options
from adasampling._io.tables.readers import columns_in
from adasampling._io.tables.values import unquoted
from adasampling._io.vocabulary import are_flags, is_id_heading
from adasampling._messages import counted, first_few, warn
from adasampling._spelling import argument
from adasampling._types import FilePath
from adasampling.errors import AdaSamplingError


def read_gene_sets(
    path: FilePath,
    *,
    encoding: str | None = None,
    names: bool = False,
    ontology: FilePath | None = None,
    descriptions: bool | None = None,
    columns: Columns = None,
    header_row: int | None = None,
    sheet: str | int | None = None,
    sep: str | None = None,
    where: Where = None,
    wide: bool = False,
) -> dict[str, list[str]]:
    """Read sets of ids from GMT, a table of pairs, or a database's own file, such as GAF or HPO's tables.

    Negated annotations, those with a frequency of zero, and a panel's amber and red genes are left out.

    Parameters
    ----------
    path
        The file, compressed or not.
    encoding, header_row, sheet, sep, where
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
        In a table of pairs, the column of sets and that of ids, by name or by number from 1: a pair, or one
        text such as ``"pathway,gene"``.
    wide
        Whether each column is a set, under its name: a list of its ids, or a flag for the id of each row.

    Returns
    -------
    dict
        The ids of each set.
    """
    options = Options(sep, sheet=sheet, header_row=header_row, encoding=encoding, where=where)
    is_table = columns is not None or header_row is not None or sep is not None or where

    def sets_in(source: Source) -> NamedSets:
        if wide:
            table = columns_in(source, replace(options, header_row=header_row or 1))
            return sets_in_columns(table, source.path.name)
        if not is_table and (is_named_gmt(source) or descriptions is not None or _is_gmt(source)):
            return gmt_sets(source, encoding, descriptions)
        table, layout = records(source, "sets", options, columns, names_a_pair)
        return paired_sets(table, layout, columns, source.path.name, where)

    with opened(path) as source:
        refuse_too_many(source, lambda start: sets_in(start).sets)
        found = sets_in(source)
        if not found.sets:
            raise AdaSamplingError("it holds no sets.")
    if ontology := ontology or beside(source, *found.ontologies):
        found = _propagated(found, ontology)
    elif found.ontologies:
        warn(
            f"The terms of {source.path.name} lack the ids of the terms below them. For those, put "
            f"{found.ontologies[0].rstrip('*')} in the same folder, or name it with {argument('ontology')}."
        )
    announce(path, counted(len(found.sets), "set"))
    return under_names(found.sets, found.names) if names else found.sets


def under_names(sets: dict[str, list[str]], names: dict[str, str]) -> dict[str, list[str]]:
    """Key sets by their names. Where several share one, each keeps its accession too."""
    labels = {key: names.get(key, key) for key in sets}
    counts = Counter(labels.values())
    return {label if counts[label] == 1 else f"{label} ({key})": sets[key] for key, label in labels.items()}


def is_named_gmt(source: Source) -> bool:
    return source.format == "text" and ".gmt" in map(str.lower, source.path.suffixes)


def _is_gmt(source: Source) -> bool:
    """Tell GMT from a table, which has a header, or rows of one length that name a set again and again."""
    if source.format != "text" or line_layout(source, "sets"):
        return False
    lines = opening(source)
    rows = [[unquoted(cell) for cell in line.rstrip("\t ").split("\t")] for line in lines]
    if any(layout_of("sets", cells) for cells in rows[:20]):
        return False
    rows = [cells for cells in rows if not cells[0].startswith("#")]
    rows = rows[:-1] if len(rows) > 1 and len(source.data) > OPENING_BYTES else rows  # It may be cut short.
    if all(len(cells) == 1 for cells in rows):
        return not any(re.search(r"\S[,; ]+\S", cells[0]) for cells in rows)
    is_matrix = len(rows) > 2 and all(are_flags(["0", *cells[1:]]) for cells in rows[1:])
    if is_matrix or any(map(names_a_pair, rows[:20])):
        return False
    is_repeated = len({cells[0] for cells in rows}) < len(rows)
    is_even = len(set(map(len, rows))) == 1
    # A set's members have no spaces, as headings often do.
    is_headed = any(map(is_id_heading, rows[0])) or any(" " in cell for cell in rows[0][2:])
    if max(map(len, rows)) < 3 or (is_even and (is_repeated or is_headed)):
        return False
    if len(rows) > 2 and len({line.count("\t") for line in lines[:-1] or lines}) == 1:
        warn(
            f"{source.path.name} was read as GMT, with a set on each line. If it is a table of pairs, set "
            f"{argument('header_row', 1)}, or {argument('wide', True)} if each column is a set."
        )
    return True


def _propagated(found: NamedSets, path: FilePath) -> NamedSets:
    ontology = read_ontology(path)
    if unknown := [term for term in found.sets if ontology.current(term) not in ontology.names]:
        warn(
            f"{path} lacks {len(unknown):,} of {counted(len(found.sets), 'term')}, whose ids are not "
            f"passed on to other terms: {first_few(unknown, 3)}. Is it of the same release?"
        )
    return NamedSets(ontology.propagated(found.sets), found.names | ontology.names)
