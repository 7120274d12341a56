"""Match a list of ids to the rows of a table: exactly, then despite spelling, and never by guessing."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import pandas as pd

from adasampling._ids.sites import residue_of, site_key
from adasampling._ids.spelling import as_text, bare, folded
from adasampling._ids.synonyms import ALIAS, CURRENT, KINDS, Meaning, as_synonyms, hgnc
from adasampling._types import Aliases

_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_DATE = re.compile(
    rf"\d\d?[-. ]{_MONTH}(?:[-. ]\d{{2,4}})?|{_MONTH}[-. ]\d\d|\d{{4}}-\d\d-\d\d(?:[ T][\d:]+)?"
    r"|\d\d?/\d\d?/\d{2,4}",
    re.IGNORECASE,
)


@dataclass
class Matches:
    """``found`` maps each given id to the table's id. An ambiguous id is unmatched too."""

    found: dict[Any, Any] = field(default_factory=dict)
    unmatched: list[Any] = field(default_factory=list)
    ambiguous: dict[Any, list[Any]] = field(default_factory=dict)
    how: dict[Any, str] = field(default_factory=dict)
    """The rule behind each found id: "exact", "spelling", "alias", "Entrez id to previous symbol", …"""


class _Outcome(NamedTuple):
    """Without a rule, the candidates are what an ambiguous id may mean."""

    candidates: list[Any]
    rule: str = ""


class IdMatcher:
    def __init__(self, ids: pd.Index, aliases: Aliases | None = None) -> None:
        self._ids = {known: known for known in ids.to_flat_index().unique().dropna().tolist()}
        self._synonyms = None if aliases is None else as_synonyms(aliases)
        self._register = self._synonyms if self._synonyms and self._synonyms.is_register else None
        self._lookups: dict[Callable[[Any], Hashable], dict[Hashable, list[Any]]] = {}
        # Sources of evidence ask for the same thousands of ids, one after another.
        self._outcomes: dict[Any, _Outcome] = {}

    def match(self, wanted: Iterable[Any]) -> Matches:
        matches = Matches()
        for given in dict.fromkeys(wanted.tolist() if isinstance(wanted, pd.Index | pd.Series) else wanted):
            if given in self._ids:
                matches.found[given], matches.how[given] = self._ids[given], "exact"
                continue
            if given not in self._outcomes:
                self._outcomes[given] = self._look_up(given)
            candidates, rule = self._outcomes[given]
            if rule:
                matches.found[given], matches.how[given] = candidates[0], rule
                continue
            matches.unmatched.append(given)
            if candidates:
                matches.ambiguous[given] = list(candidates)
        return matches

    def by_all_aliases(self) -> Iterator[tuple[list[str], list[Any], bool]]:
        """Yield names of one meaning in lower case, the rows that they may mean, and if that is a match."""
        for genes, names in self._synonyms.names_by_meaning().items() if self._synonyms else ():
            rows, rule = self._by_alias(Meaning(ALIAS, genes))
            yield names, rows, bool(rule)

    def _look_up(self, given: Any) -> _Outcome:
        if pd.isna(given) is True:
            return _Outcome([])
        if rows := self._by_spelling(given):
            return _Outcome(rows, "spelling" if len(rows) == 1 else "")
        return _Outcome([]) if self._synonyms is None else self._by_alias(self._synonyms.meaning(given))

    def _by_spelling(self, given: Any) -> list[Any]:
        if given in self._ids:
            return [self._ids[given]]
        if alike := self._with_same(bare, given):
            for key in (as_text, folded):
                if closer := [known for known in alike if key(known) == key(given)]:
                    return closer
            return alike
        if self._register and self._register.meaning(given).genes:
            return []  # A gene such as MT-TS1 only looks like a site.
        # S318 and T318 are different claims, but a bare 318 agrees with either.
        return [
            candidate
            for candidate in self._with_same(site_key, given)
            if len({residue_of(given), residue_of(candidate)} - {""}) < 2
        ]

    def _by_alias(self, meaning: Meaning) -> _Outcome:
        kind, genes = meaning
        rows_by_gene = [self._rows_of(gene) for gene in genes]
        rows = list(dict.fromkeys(row for rows in rows_by_gene for row in rows))
        if rows and len(genes) > 1 and self._register:
            # That the table lacks one of the genes does not show that the other was meant.
            return _Outcome([(rows or [gene])[0] for gene, rows in zip(genes, rows_by_gene, strict=True)])
        if len(rows) != 1:
            return _Outcome(rows)
        row = self._meanings[rows[0]]
        if row.kind in (CURRENT, ""):
            return _Outcome(rows, kind)
        return _Outcome(rows, f"{kind} to {row.kind}" if len(row.genes) == 1 else "")

    def _rows_of(self, gene: Any) -> list[Any]:
        own = [] if self._register else self._by_spelling(gene)
        return own or self._best_rows.get(gene, [])

    @cached_property
    def _meanings(self) -> dict[Any, Meaning]:
        return dict(zip(self._ids, self._synonyms.of_rows(self._ids), strict=True)) if self._synonyms else {}

    @cached_property
    def _best_rows(self) -> dict[Any, list[Any]]:
        """For each gene, the rows with the strongest claim to be it."""
        strengths: dict[Any, tuple[int, bool]] = {}
        rows: dict[Any, list[Any]] = {}
        for row, (kind, genes) in self._meanings.items():
            for gene in genes:
                strength = (-KINDS.index(kind), len(genes) == 1)
                if gene not in rows or strength > strengths[gene]:
                    strengths[gene], rows[gene] = strength, [row]
                elif strength == strengths[gene]:
                    rows[gene].append(row)
        return rows

    def _with_same(self, key: Callable[[Any], Hashable], given: Any) -> list[Any]:
        if not (wanted := key(given)):
            return []
        if key not in self._lookups:
            lookup: dict[Hashable, list[Any]] = {}
            for known in self._ids:
                lookup.setdefault(key(known), []).append(known)
            self._lookups[key] = lookup
        return self._lookups[key].get(wanted, [])


def gain_from_hgnc(ids: pd.Index, unmatched: Iterable[Any]) -> int:
    """Count the ids, unmatched so far, that HGNC's names would match to these rows."""
    unmatched = list(unmatched)
    if not unmatched or not (genes := {gene for given in unmatched for gene in hgnc().meaning(given).genes}):
        return 0
    # Every ranking with a lost id asks this, so only the rows that bear a name of these genes are indexed.
    names = hgnc().names_of(genes)
    rows = [row for row in ids.tolist() if bare(row) in names]
    rivals = hgnc().names_of({gene for row in rows for gene in hgnc().meaning(row).genes} - genes)
    rows += [row for row in ids.tolist() if bare(row) in rivals] if rivals else []
    return len(IdMatcher(pd.Index(rows, dtype=object), "hgnc").match(unmatched).found)


def dates_among(ids: Iterable[Any]) -> list[Any]:
    """Return the ids that look like gene symbols that a spreadsheet turned into dates."""
    return list(dict.fromkeys(given for given in ids if _DATE.fullmatch(str(given).strip())))
