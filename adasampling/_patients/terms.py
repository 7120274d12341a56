"""A patient's terms: how each was understood, and whether they say enough."""

import os
import re
from dataclasses import dataclass, field
from typing import Any, Self

from adasampling._ids import hpo
from adasampling._ids.terms import resolve_term
from adasampling._messages import counted, first_few, listed
from adasampling._notes import Note
from adasampling._patient_files import Phenopacket, read_terms
from adasampling._patients.records import Records
from adasampling._ranking.selection import several
from adasampling.errors import AdaSamplingError

FEW_TERMS = 3
VAGUE_SHARE = 0.03
"""Terms are vague if even the rarest is recorded for more than this share of the diseases."""
_FILE_NAME = re.compile(r".*\.(?:json|txt|[ct]sv|xlsx?)(?:\.gz)?", re.IGNORECASE)
_WHOLE_ID = re.compile(r"HP:\d{7}")


@dataclass
class Terms:
    observed: list[str] = field(default_factory=list)
    excluded: list[str] = field(default_factory=list)
    matching: list[tuple[str, Any, Any, str]] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)

    @classmethod
    def of(cls, given: Any, excluded: Any, records: Records) -> Self:
        if isinstance(given, os.PathLike) or (isinstance(given, str) and _FILE_NAME.fullmatch(given)):
            given = read_terms(given)
        if isinstance(given, Phenopacket):
            given, excluded = given.observed, [*given.excluded, *several(excluded)]
        terms = cls()
        # Sorted, so that the order of the terms cannot change a sum.
        terms.observed = sorted(terms._understood("observed", several(given), records))
        if not terms.observed:
            reasons = " ".join(note.text for note in terms.notes) or "None was given as observed."
            raise AdaSamplingError(f"The patient has no usable term. {reasons}")
        terms.excluded = sorted(terms._understood("excluded", several(excluded), records))
        implied = records.terms[records.with_ancestors(records.terms.get_indexer(terms.observed))]
        if both := [term for term in terms.excluded if term in implied]:
            terms.excluded = [term for term in terms.excluded if term not in both]
            terms._warn(f"Ignored the exclusion of {named(both)}, since an observed term implies it.")
        terms._judge(records)
        return terms

    def _understood(self, role: str, texts: list[Any], records: Records) -> set[str]:
        kept, lost = set[str](), dict[str, list[str]]()
        for text in texts:
            try:
                found = resolve_term(text)
            except AdaSamplingError:
                # A phenopacket may be newer than the ontology. Words, though, are the user's to settle.
                if not (isinstance(text, str) and _WHOLE_ID.fullmatch(text)):
                    raise
                lost.setdefault(f"not a current term of {hpo.RELEASE}", []).append(text)
                self.matching.append((role, text, None, "not found"))
                continue
            self.notes += found.notes
            name, how = hpo.named(found.term), str(found.how)
            if found.term not in records.terms or records.share_with(found.term) == 1:
                lost.setdefault("not a particular phenotypic abnormality", []).append(name)
                how += ", left out"
            else:
                kept.add(found.term)
                has_genes = role == "excluded" or records.n_records[records.terms.get_loc(found.term)]
                how += "" if has_genes else ", through its broader terms"
            self.matching.append((role, text, name, how))
        for reason, names in lost.items():
            self._warn(f"Left out {counted(len(names), f'{role} term')} as {reason}: {first_few(names)}.")
        self.matching = list(dict.fromkeys(self.matching))
        return kept

    def _judge(self, records: Records) -> None:
        if len(self.observed) <= FEW_TERMS:
            few = counted(len(self.observed), "term")
            self._warn(f"With only {few}, the ranking may fall short of its record. Add any others.")
        if (share := min(map(records.share_with, self.observed))) > VAGUE_SHARE:
            self._warn(f"The terms are vague: even the rarest fits {share:.0%} of all diseases. Narrow them.")

    def _warn(self, text: str) -> None:
        self.notes.append(Note("recipe", "warning", text))


def named(terms: list[str]) -> str:
    return listed([*map(hpo.named, terms)], len(terms))
