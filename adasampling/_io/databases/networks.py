"""Reading networks: the databases' tables, SIF and plain lists of edges."""

import glob
import re

import numpy as np
import pandas as pd

from adasampling._io.account import announce
from adasampling._io.cells import several_ids, warn_of_several
from adasampling._io.databases.edge_layout import edge_columns, names_ends
from adasampling._io.databases.records import Columns, beside, complete_rows, opening, records, setting
from adasampling._io.databases.results import Cells, warn_of_marks, warn_of_results
from adasampling._io.layouts import layout_of, places_of
from adasampling._io.source import Source, opened
from adasampling._io.tables.filters import Where
from adasampling._io.tables.options import Options
from adasampling._io.tables.values import TEXT, as_numbers, unquoted
from adasampling._messages import counted, first_few, positive_number, quote, warn
from adasampling._spelling import argument
from adasampling._types import FilePath
from adasampling.errors import AdaSamplingError


def read_network(
    path: FilePath,
    *,
    info: FilePath | None = None,
    min_weight: float | None = None,
    organism: int | None = None,
    columns: Columns = None,
    header_row: int | None = None,
    sep: str | None = None,
    decimal: str | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    where: Where = None,
) -> pd.DataFrame:
    """Read a database's network, such as STRING's or BioGRID's, SIF, or a table with an edge in each row.

    Edges have no direction. An edge that is listed again, in either direction, is kept once with its
    largest weight. An edge from a node to itself is left out, with a warning.

    Parameters
    ----------
    path
        The file, compressed or not.
    info
        STRING's ``protein.info`` file, which names its proteins. By default it is sought beside the links.
    min_weight
        Keep only edges of at least this weight, such as 700 for STRING's high confidence.
    organism
        For BioGRID, the NCBI taxon of both ends of the edges to keep. By default it is the commonest.
    columns
        The two columns of ids and perhaps that of the weights, by name or by number from 1: a list, or
        one text such as ``"bait,prey,score"``.
    header_row, sep, decimal, sheet, encoding, where
        As in `read_table`.

    Returns
    -------
    pandas.DataFrame
        The columns ``a``, ``b`` and ``weight``, which is 1 where the file gives none.
    """
    options = Options(sep, decimal, sheet=sheet, header_row=header_row, encoding=encoding, where=where)
    with opened(path) as source:
        file = source.path.name
        is_sif = options == Options() and columns is None and _is_sif(source)
        table, layout = (
            (_sif(source), None) if is_sif else records(source, "networks", options, columns, names_ends)
        )
        if table.empty:
            raise AdaSamplingError("it holds no edges.")
        taxa = layout.columns("organisms", table) if layout and (columns is None or organism) else []
        if taxa:
            table = _one_organism(table, taxa, organism, file)
        elif organism is not None:
            raise AdaSamplingError(f"it is no BioGRID table, so {argument('organism')} does not apply.")
        places = edge_columns(table, layout, columns, file)
        if layout is None or "hits" in layout.details:
            cells = _verdicts(table, places)
            if not (columns is None and warn_of_results(cells, layout, where, file)) and not where:
                warn_of_marks(cells, file)
        a, b, *weights = (table.iloc[:, place] for place in places)
        if not (is_complete := complete_rows([a, b], file)).all():
            a, b, *weights = (cells[is_complete] for cells in (a, b, *weights))
        weight = _weights(weights[0], decimal, setting(table, places[:2])) if weights else np.ones(len(a))
        ends, nodes = _numbered_nodes(a, b)
        if joined := several_ids(nodes):
            warn_of_several(file, joined, "Each such cell is one node. To link its ids, give each a row.")
        if info is not None or (re.fullmatch(r"\d+\.\S+", nodes[0]) and a.name == "protein1"):
            renumbered, nodes = pd.factorize(_string_names(nodes, source, info))
            ends = renumbered.astype(np.int32)[ends]
        if min_weight is not None:
            is_strong = weight >= positive_number(argument("min_weight"), min_weight)
            if not is_strong.any():
                raise AdaSamplingError(f"no edge weighs {min_weight} or more. The most is {weight.max():g}.")
            ends, weight = ends[:, is_strong], weight[is_strong]
        edges = _distinct_edges(ends, weight, nodes, file)
    weighing = f"weighed by column {quote(weights[0].name)}" if weights else "without weights"
    listed = f"of the {len(table):,} listed in {quote(a.name)} and {quote(b.name)}"
    announce(path, f"{counted(len(edges), 'distinct edge')} {listed}, {weighing}")
    return edges


def _is_sif(source: Source) -> bool:
    """Pathway Commons heads its SIF files, and gives them further columns."""
    is_named = ".sif" in map(str.lower, source.path.suffixes)
    return is_named and not layout_of("networks", "".join(opening(source)[:1]).split("\t"))


def _sif(source: Source) -> pd.DataFrame:
    """A line is a node, a relation and any number of partners. Tabs separate them, or else spaces."""
    lines = source.take_lines(None)
    sep = "\t" if any("\t" in line for line in lines) else None
    edges = []
    for number, line in enumerate(lines, 1):
        cells = [cell for cell in map(unquoted, line.split(sep)) if cell]
        if line.lstrip().startswith("#"):
            continue
        if len(cells) == 2:
            raise AdaSamplingError(f"line {number} is not SIF: a node, a relation and its partners.")
        edges += [(number, cells[0], partner) for partner in cells[2:]]
    return pd.DataFrame(edges, columns=["line", "node 1", "node 2"]).set_index("line")


def _verdicts(table: pd.DataFrame, taken: list[int]) -> Cells:
    """Return the columns that may deny an edge. A sign, or a flag like ``is_directed``, only describes it."""
    names = list(table.columns)
    skipped = taken + places_of("networks", "weight", names) + places_of("networks", "no_weight", names)
    return {name: column.tolist for at, (name, column) in enumerate(table.items()) if at not in skipped}


def _one_organism(table: pd.DataFrame, taxa: list[str], organism: int | None, file: str) -> pd.DataFrame:
    first, second = table[taxa[0]].astype(object), table[taxa[-1]].astype(object)
    taxon = str(organism or pd.concat([first, second]).value_counts().idxmax())
    is_kept = (first == taxon) & (second == taxon)
    if not is_kept.any():
        raise AdaSamplingError(
            f"no edge joins two genes of taxon {taxon}. It has {first_few(first.unique())}."
        )
    if not is_kept.all():
        warn(f"{file}: left out {counted((~is_kept).sum(), 'line')} not between two genes of taxon {taxon}.")
    return table[is_kept]


def _weights(cells: pd.Series, decimal: str | None, unweighted: str) -> np.ndarray:
    # Millions of STRING's edges share a thousand scores, so each spelling is converted once.
    first_cells, way_out = cells.drop_duplicates(), f"To do without weights, set {unweighted}."
    try:
        numbers = as_numbers(first_cells.astype(TEXT), decimal)
    except AdaSamplingError as error:
        raise AdaSamplingError(f"{error} {way_out}") from None
    if (is_bad := ~(np.isfinite(numbers) & (numbers >= 0))).any():
        row = int(is_bad.argmax())
        raise AdaSamplingError(
            f"{cells.index.name} {first_cells.index[row]} has the weight {quote(first_cells.iloc[row])} "
            f"in column {quote(cells.name)}, but a weight must be a finite number, 0 or more. For signed "
            f"weights, such as correlations, give their absolute values. {way_out}"
        )
    return numbers[pd.factorize(cells)[0]]


def _numbered_nodes(a: pd.Series, b: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    """Return the ends as two rows of numbers, and the name of each number."""
    (codes_a, names_a), (codes_b, names_b) = pd.factorize(a), pd.factorize(b)
    names = [name if name.isalnum() else unquoted(name) for name in (*names_a.tolist(), *names_b.tolist())]
    codes, nodes = pd.factorize(np.array(names, dtype=object))
    codes = codes.astype(np.int32)
    return np.stack([codes[codes_a], codes[len(names_a) :][codes_b]]), nodes


def _string_names(nodes: np.ndarray, source: Source, info: FilePath | None) -> np.ndarray:
    taxon = glob.escape(nodes[0].split(".")[0])
    version = re.search(r"v\d+\.\d+", source.path.name)
    info = info or beside(source, f"{taxon}.protein.info.{version[0] if version else ''}*")
    if info is None:
        warn(
            f"{source.path.name} has STRING's own ids, such as {quote(nodes[0])}. For gene names, download "
            f"{taxon}.protein.info of the same version into the same folder."
        )
        return nodes
    with opened(info) as listing:
        rows = [line.split("\t") for line in listing.take_lines(None)]
        names = {cells[0]: cells[1] for cells in rows if len(cells) > 1 and cells[1]}
        if not any(node in names for node in nodes):
            raise AdaSamplingError(
                f"it names none of the proteins of the links, such as {first_few(nodes, 3)}."
            )
    if unnamed := [node for node in nodes if node not in names]:
        warn(
            f"{listing.path.name} does not name {counted(len(unnamed), 'protein')}: {first_few(unnamed, 3)}."
        )
    return np.array([names.get(node, node) for node in nodes], dtype=object)


def _distinct_edges(ends: np.ndarray, weight: np.ndarray, nodes: np.ndarray, file: str) -> pd.DataFrame:
    """Keep each edge where and as it first appears, with its largest weight."""
    if (is_loop := ends[0] == ends[1]).all():
        raise AdaSamplingError(
            f"all its edges lead from a node to itself, such as {quote(nodes[0])}. Each end needs a column "
            "of its own. From Cytoscape, export the network as SIF."
        )
    if is_loop.any():
        looped = nodes[pd.unique(ends[0, is_loop])]
        warn(f"{file}: left out the edges from a node to itself, at {first_few(looped)}.")
        ends, weight = ends[:, ~is_loop], weight[~is_loop]
    keys = ends.min(axis=0).astype(np.int64) * len(nodes) + ends.max(axis=0)
    order = np.argsort(keys, kind="stable")
    keys = keys[order]
    starts = np.flatnonzero(np.r_[True, keys[1:] != keys[:-1]])
    largest = np.zeros(len(weight))
    largest[order[starts]] = np.maximum.reduceat(weight[order], starts)
    firsts = np.sort(order[starts])
    a, b = (pd.Series(nodes[side[firsts]], dtype=TEXT) for side in ends)
    return pd.DataFrame({"a": a, "b": b, "weight": largest[firsts]})
