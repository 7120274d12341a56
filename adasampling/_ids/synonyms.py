"""Which gene a name stands for: a current symbol beats a previous one, which beats an alias."""

from collections.abc import Iterable, Mapping
from functools import cache
from itertools import compress
from typing import Any, NamedTuple

import pandas as pd

from adasampling._ids.hgnc import gene_table
from adasampling._ids.spelling import bare
from adasampling._messages import first_few, quote
from adasampling.errors import AdaSamplingError

CURRENT, PREVIOUS, ALIAS = "current symbol", "previous symbol", "alias"
_HGNC_COLUMNS = {
    CURRENT: "symbol",
    "HGNC id": "hgnc_id",
    "Entrez id": "entrez",
    "Ensembl id": "ensembl",
    "UniProt id": "uniprot",
    PREVIOUS: "prev",
    ALIAS: "alias",
}
KINDS = tuple(_HGNC_COLUMNS)
"""From the strongest claim on a name to the weakest."""


class Meaning(NamedTuple):
    """What kind of name it is, and the genes that have an equal claim on it."""

    kind: str
    genes: tuple[Any, ...]


_UNKNOWN = Meaning("", ())


class Synonyms:
    def __init__(self, pairs: Mapping[str, tuple[list[str], list[Any]]], *, is_register: bool) -> None:
        """``pairs`` holds, for each kind, names in their ``bare`` form and the gene of each."""
        self.is_register = is_register
        """Whether this lists every gene, rather than what a user's aliases may be in one table."""
        self._pairs = pairs
        # Few names are shared, so most need no list of genes, which is what would take the time.
        self._claims = {kind: dict(zip(*pairs[kind], strict=True)) for kind in KINDS if kind in pairs}
        self._shared: dict[tuple[str, str], dict[Any, None]] = {}
        for kind, last in self._claims.items():
            for name, gene in zip(*pairs[kind], strict=True):
                if last[name] != gene and name:
                    self._shared.setdefault((kind, name), {})[gene] = None

    def meaning(self, given: Any) -> Meaning:
        name = bare(given)
        for kind, last in self._claims.items():
            if name in last and name:
                return Meaning(kind, (*self._shared.get((kind, name), ()), last[name]))
        return _UNKNOWN

    def of_rows(self, ids: Iterable[Any]) -> list[Meaning]:
        """In a table, a previous symbol of several genes is not that of one with a row of its own."""
        meanings = list(map(self.meaning, ids))
        placed = {genes[0] for kind, genes in meanings if len(genes) == 1 and kind != ALIAS}
        for position, (kind, genes) in enumerate(meanings):
            if kind == PREVIOUS and len(genes) > 1:
                meanings[position] = Meaning(kind, tuple(g for g in genes if g not in placed) or genes)
        return meanings

    def names_of(self, wanted: set[Any]) -> set[str]:
        pairs = self._pairs.values() if wanted else ()
        return {name for names, genes in pairs for name in compress(names, map(wanted.__contains__, genes))}

    def names_by_meaning(self) -> dict[tuple[Any, ...], list[str]]:
        """Return every name, in its ``bare`` form, under the genes that it stands for."""
        names: dict[tuple[Any, ...], list[str]] = {}
        taken = {""}
        for kind, last in self._claims.items():
            for name, gene in last.items():
                if name not in taken:
                    names.setdefault((*self._shared.get((kind, name), ()), gene), []).append(name)
            taken.update(last)
        return names


@cache
def hgnc() -> Synonyms:
    return Synonyms({kind: _hgnc_pairs(column) for kind, column in _HGNC_COLUMNS.items()}, is_register=True)


def _hgnc_pairs(column: str) -> tuple[list[str], list[str]]:
    table = gene_table()
    cells, genes = table[column].tolist(), table["symbol"].to_numpy()
    names = "|".join(cells).casefold().split("|")
    if len(names) > len(cells):
        genes = genes.repeat([cell.count("|") + 1 for cell in cells])
    return names, genes.tolist()


def as_synonyms(aliases: Any) -> Synonyms:
    """Take ``"hgnc"``, a mapping from alias to id, or a table of alias, id and perhaps ``kind``."""
    if isinstance(aliases, str) and aliases.lower() == "hgnc":
        return hgnc()
    has_kinds = isinstance(aliases, pd.DataFrame) and list(aliases.columns[2:]) == ["kind"]
    if has_kinds and (odd := set(aliases["kind"]) - set(KINDS)):
        raise AdaSamplingError(
            f"The kind of an alias is one of {first_few(KINDS, 7)}, not {first_few(sorted(odd, key=str))}."
        )
    entries = _entries(aliases.iloc[:, :2] if has_kinds else aliases)
    kinds = aliases["kind"] if has_kinds else [ALIAS] * len(entries)
    pairs: dict[str, tuple[list[str], list[Any]]] = {kind: ([], []) for kind in KINDS}
    for (alias, genes), kind in zip(entries, kinds, strict=True):
        for gene in genes if pd.api.types.is_list_like(genes) else [genes]:
            if not pd.isna(alias) and not pd.isna(gene):
                pairs[kind][0].append(bare(alias))
                pairs[kind][1].append(gene)
    # A name that is itself an id never stands for another gene.
    all_genes = list(dict.fromkeys(gene for _, genes in pairs.values() for gene in genes))
    pairs[CURRENT] = list(map(bare, all_genes)), all_genes
    return Synonyms(pairs, is_register=has_kinds)


def _entries(aliases: Any) -> list[tuple[Any, Any]]:
    if isinstance(aliases, pd.DataFrame) and aliases.shape[1] in (1, 2):
        return list(aliases.itertuples(index=aliases.shape[1] == 1, name=None))
    if isinstance(aliases, Mapping | pd.Series):
        return list(aliases.items())
    given = f", not {quote(aliases)}. read_aliases reads a file" if isinstance(aliases, str) else ""
    raise AdaSamplingError(
        f"aliases must map each alias to an id, be a table with those two columns, or be 'hgnc'{given}."
    )


def current_names(ids: Iterable[Any]) -> pd.DataFrame:
    """Return HGNC's ``symbol`` and ``name`` for the rows of a table: missing if unknown or ambiguous."""
    index = ids if isinstance(ids, pd.Index) else pd.Index(list(ids), dtype=object)
    symbols = [genes[0] if len(genes) == 1 else None for _, genes in hgnc().of_rows(index.tolist())]
    table = gene_table()
    names = dict(zip(table["symbol"].tolist(), table["name"].tolist(), strict=True))
    return pd.DataFrame(
        {"symbol": symbols, "name": [names.get(symbol) or None for symbol in symbols]}, index, dtype=object
    )
