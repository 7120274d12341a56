"""Match a list of ids to the rows of a table: exactly, then despite spelling, and never by guessing."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from adasampling._ids.sites import residue_of, site_key
from adasampling._ids.spelling import as_text, folded
from adasampling.errors import AdaSamplingError

_ENSEMBL_VERSION = re.compile(r"^(ens[a-z]*\d{6,})\.\d+")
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


class IdMatcher:
    def __init__(self, ids: pd.Index, aliases: Any = None) -> None:
        self._ids = ids.to_flat_index().unique().dropna().astype(object)
        self._lookups: dict[Callable[[Any], Hashable], dict[Hashable, list[Any]]] = {}
        self._other_names = _other_names(aliases)

    def match(self, wanted: Iterable[Any]) -> Matches:
        matches = Matches()
        for given in dict.fromkeys(wanted):
            candidates = self._by_spelling(given) or self._by_alias(given)
            if len(candidates) == 1:
                matches.found[given] = candidates[0]
                continue
            matches.unmatched.append(given)
            if candidates:
                matches.ambiguous[given] = candidates
        return matches

    def _by_spelling(self, given: Any) -> list[Any]:
        if pd.isna(given) is True:
            return []
        if given in self._ids:
            return [self._ids[self._ids.get_loc(given)]]
        for key in (as_text, folded, _unversioned):
            if candidates := self._with_same(key, given):
                return candidates
        # S318 and T318 are different claims, but a bare 318 agrees with either.
        return [
            candidate
            for candidate in self._with_same(site_key, given)
            if len({residue_of(given), residue_of(candidate)} - {""}) < 2
        ]

    def _by_alias(self, given: Any) -> list[Any]:
        names = self._other_names.get(folded(given), [])
        return list(dict.fromkeys(found for name in names for found in self._by_spelling(name)))

    def _with_same(self, key: Callable[[Any], Hashable], given: Any) -> list[Any]:
        if not (wanted := key(given)):
            return []
        if key not in self._lookups:
            self._lookups[key] = {}
        lookup = self._lookups[key]
        if not lookup:
            for known in self._ids:
                lookup.setdefault(key(known), []).append(known)
        return lookup.get(wanted, [])


def dates_among(ids: Iterable[Any]) -> list[Any]:
    """Return the ids that look like gene symbols that a spreadsheet turned into dates."""
    return list(dict.fromkeys(given for given in ids if _DATE.fullmatch(str(given).strip())))


def _unversioned(given: Any) -> str:
    return _ENSEMBL_VERSION.sub(r"\1", folded(given))


def _other_names(aliases: Any) -> dict[str, list[Any]]:
    """Map a name to what else it may be called: an alias to its ids, and an id to its aliases."""
    if aliases is None:
        return {}
    if isinstance(aliases, pd.DataFrame) and aliases.shape[1] == 2:
        entries = list(aliases.itertuples(index=False))
    elif isinstance(aliases, pd.DataFrame) and aliases.shape[1] == 1:
        entries = list(aliases.itertuples())
    elif isinstance(aliases, Mapping | pd.Series):
        entries = list(aliases.items())
    else:
        raise AdaSamplingError("aliases must map each alias to an id, or be a table with those two columns.")
    pairs = [
        (alias, target)
        for alias, targets in entries
        for target in (targets if pd.api.types.is_list_like(targets) else [targets])
        if not pd.isna(alias) and not pd.isna(target)
    ]
    owners: dict[str, list[Any]] = defaultdict(list)
    for alias, target in pairs:
        owners[folded(alias)].append(target)
    official = {folded(target) for _, target in pairs}
    # An id is looked up under an older name only if no other gene has a claim to that name.
    older: dict[str, list[Any]] = defaultdict(list)
    for alias, target in pairs:
        if folded(alias) not in official and len(set(map(folded, owners[folded(alias)]))) == 1:
            older[folded(target)].append(alias)
    # A name that is itself an id never stands for another gene.
    return {name: targets for name, targets in owners.items() if name not in official} | older
