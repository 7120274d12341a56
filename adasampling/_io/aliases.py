"""Reading tables of aliases."""

import re

import pandas as pd

from adasampling._io.list_layout import list_columns, list_rows
from adasampling._io.options import Options
from adasampling._io.source import FilePath, opened
from adasampling._io.values import TEXT
from adasampling._io.vocabulary import names_ids
from adasampling._messages import first_few
from adasampling.errors import AdaSamplingError

_ALIAS_HEADING = re.compile("alias|synonym|^prev|^old", re.IGNORECASE)


def read_aliases(path: FilePath) -> pd.DataFrame:
    """Read pairs of alias and id: two columns in that order, or those that the header names as such."""
    with opened(path) as source:
        rows, header = list_rows(source, Options(), None, is_table=True)
        names, columns = list_columns(rows, header) if rows else ([], [])
        aliases_at, id_at = _alias_columns(names)
        pairs = []
        for row, *cells in zip(rows[len(rows) - len(columns[0]) :], *columns, strict=True):
            aliases = [alias.strip() for at in aliases_at for alias in re.split(r"\||, ", cells[at])]
            if any(aliases) and not cells[id_at]:
                raise AdaSamplingError(f"line {row.line} gives no id for {first_few(filter(None, aliases))}.")
            pairs += [(alias, cells[id_at]) for alias in aliases if alias]
        if not pairs:
            raise AdaSamplingError("it holds no aliases.")
        return pd.DataFrame(pairs, columns=["alias", "id"], dtype=TEXT)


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
