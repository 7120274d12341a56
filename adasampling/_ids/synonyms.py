"""Which gene a name stands for: a current symbol beats a previous one, which beats an alias."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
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
    def __init__(self, pairs: Mapping[str, Iterable[tuple[str, Any]]], *, is_register: bool) -> None:
        """``pairs`` holds, for each kind, names in their ``bare`` form and the gene of each."""
        self.is_register = is_register
        """Whether this lists every gene, rather than what a user's aliases may be in one table."""
        self._genes: dict[str, dict[str, tuple[Any, ...]]] = {}
        for kind in filter(pairs.__contains__, KINDS):
            genes = self._genes[kind] = {}
            for name, gene in pairs[kind]:
                if name not in genes:
                    genes[name] = (gene,)
                elif gene not in genes[name]:
                    genes[name] += (gene,)

    def meaning(self, given: Any) -> Meaning:
        name = bare(given)
        for kind, genes in self._genes.items():
            if name in genes:
                return Meaning(kind, genes[name])
        return _UNKNOWN

    def of_rows(self, ids: Iterable[Any]) -> list[Meaning]:
        """In a table, a previous symbol of several genes is not that of one with a row of its own."""
        meanings = list(map(self.meaning, ids))
        placed = {genes[0] for kind, genes in meanings if len(genes) == 1 and kind != ALIAS}
        for position, (kind, genes) in enumerate(meanings):
            if kind == PREVIOUS and len(genes) > 1:
                meanings[position] = Meaning(kind, tuple(g for g in genes if g not in placed) or genes)
        return meanings

    def names(self) -> dict[Any, list[str]]:
        """Return every name of each gene, in its ``bare`` form."""
        names: dict[Any, list[str]] = {}
        for genes_by_name in self._genes.values():
            for name, genes in genes_by_name.items():
                for gene in genes:
                    names.setdefault(gene, []).append(name)
        return names


@cache
def hgnc() -> Synonyms:
    return Synonyms({kind: _hgnc_pairs(column) for kind, column in _HGNC_COLUMNS.items()}, is_register=True)


def _hgnc_pairs(column: str) -> Iterator[tuple[str, str]]:
    table = gene_table()
    for names, gene in zip(table[column].tolist(), table["symbol"].tolist(), strict=True):
        if names:
            for name in names.casefold().split("|"):
                yield name, gene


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
    pairs: dict[str, list[tuple[str, Any]]] = {kind: [] for kind in KINDS}
    for (alias, genes), kind in zip(entries, kinds, strict=True):
        for gene in genes if pd.api.types.is_list_like(genes) else [genes]:
            if not pd.isna(alias) and not pd.isna(gene):
                pairs[kind].append((bare(alias), gene))
    # A name that is itself an id never stands for another gene.
    all_genes = dict.fromkeys(gene for listed in pairs.values() for _, gene in listed)
    pairs[CURRENT] = [(bare(gene), gene) for gene in all_genes]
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
