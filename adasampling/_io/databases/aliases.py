"""Reading tables of aliases."""

import re

import pandas as pd

from adasampling._io.account import announce
from adasampling._io.databases.records import first_of_each_name, text_records
from adasampling._io.source import opened
from adasampling._io.tables.options import Options
from adasampling._io.tables.values import TEXT, unquoted
from adasampling._io.vocabulary import names_ids
from adasampling._messages import counted, first_few
from adasampling._types import FilePath
from adasampling.errors import AdaSamplingError

_ALIAS_HEADING = re.compile("alias|synonym|^prev|^old", re.IGNORECASE)
# The headings of HGNC's complete set, and of its custom downloads.
_HGNC_KINDS = {
    "current symbol": ("symbol", "Approved symbol"),
    "HGNC id": ("hgnc_id", "HGNC ID"),
    "Entrez id": ("entrez_id", "NCBI Gene ID", "NCBI Gene ID(supplied by NCBI)"),
    "Ensembl id": ("ensembl_gene_id", "Ensembl gene ID", "Ensembl ID(supplied by Ensembl)"),
    "UniProt id": ("uniprot_ids", "UniProt ID(supplied by UniProt)"),
    "previous symbol": ("prev_symbol", "Previous symbols"),
    "alias": ("alias_symbol", "Alias symbols"),
}


def read_aliases(path: FilePath) -> pd.DataFrame:
    """Read pairs of alias and id: two columns in that order, or those that the header names as such.

    Parameters
    ----------
    path
        The file. A cell may hold several aliases, joined by ``|`` or by a comma and a space.

    Returns
    -------
    pandas.DataFrame
        The columns ``alias`` and ``id``. HGNC's own table gives every symbol and id of its approved genes,
        with a third column, ``kind``, by which a current symbol beats a previous one, and that an alias.
    """
    with opened(path) as source:
        table = text_records(source, Options(), _is_header)
        kinds = {kind: name for kind, names in _HGNC_KINDS.items() for name in names if name in table}
        is_hgnc = "current symbol" in kinds and len(kinds) > 2
        pairs = _hgnc_names(first_of_each_name(table), kinds) if is_hgnc else _pairs(table)
    announce(path, counted(len(pairs), "alias pair"))
    return pairs


def _pairs(table: pd.DataFrame) -> pd.DataFrame:
    table = table.loc[:, table.columns != ""] if table.shape[1] > 2 else table
    aliases_at, id_at = _alias_columns(list(table.columns))
    pairs = []
    for line, *cells in table.itertuples(name=None):
        aliases = [alias for at in aliases_at for alias in _several(cells[at])]
        if aliases and not cells[id_at]:
            raise AdaSamplingError(f"{table.index.name} {line} gives no id for {first_few(aliases)}.")
        pairs += [(alias, unquoted(cells[id_at])) for alias in aliases]
    if not pairs:
        raise AdaSamplingError("it holds no aliases.")
    return pd.DataFrame(pairs, columns=["alias", "id"], dtype=TEXT)


def _several(cell: str) -> list[str]:
    return [name for name in map(unquoted, re.split(r"\||, ", cell)) if name and name != "-"]


def _is_header(table: pd.DataFrame) -> bool:
    first = table.iloc[0].tolist()
    is_heading = [names_ids(cell) or (_ALIAS_HEADING.search(cell) and not cell.isupper()) for cell in first]
    return any(is_heading) or not first[0]


def _hgnc_names(table: pd.DataFrame, kinds: dict[str, str]) -> pd.DataFrame:
    for status in {"status", "Status"} & set(table.columns):
        table = table[table[status] == "Approved"]
    symbols = table[kinds["current symbol"]].tolist()
    rows = [
        (alias, symbol, kind)
        for kind, column in kinds.items()
        for cell, symbol in zip(table[column].tolist(), symbols, strict=True)
        if cell and symbol
        for alias in _several(cell)
    ]
    if not rows:
        raise AdaSamplingError("it holds no approved genes.")
    return pd.DataFrame(rows, columns=["alias", "id", "kind"], dtype=TEXT)


def _alias_columns(names: list[str]) -> tuple[list[int], int]:
    """Return the positions of the aliases and of the id."""
    aliases = [position for position, name in enumerate(names) if _ALIAS_HEADING.search(name)]
    others = [position for position in range(len(names)) if position not in aliases]
    ids = [position for position in others if len(others) == 1 or names_ids(names[position])]
    if aliases and len(ids) == 1:
        return aliases, ids[0]
    if len(names) != 2:
        raise AdaSamplingError(f"it needs two columns, alias and id, but has {len(names)}.")
    return [0], 1
