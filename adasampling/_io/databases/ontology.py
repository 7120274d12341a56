"""Reading an ontology in the OBO format, and passing annotations up its hierarchy."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from adasampling._io.source import opened
from adasampling._types import FilePath
from adasampling.errors import AdaSamplingError

# obonet keeps every tag, and takes ten times as long: longer than a whole ranking.
_TAGS = ("[", "id:", "name:", "is_a:", "relationship: part_of ", "synonym:")
_TAGS_OF_THE_OBSOLETE = ("alt_id:", "is_obsolete: true", "replaced_by:", "consider:")
_QUOTED = re.compile(r'"([^"\\]*(?:\\.[^"\\]*)*)"\s*(\w*)')


@dataclass
class Ontology:
    names: dict[str, str] = field(default_factory=dict)
    parents: dict[str, list[str]] = field(default_factory=dict)
    """By ``is_a`` and ``part_of``."""
    synonyms: dict[str, list[str]] = field(default_factory=dict)
    """The exact ones."""
    loose_synonyms: dict[str, list[str]] = field(default_factory=dict)
    """The broad, narrow and related ones."""
    obsolete: set[str] = field(default_factory=set)
    replacements: dict[str, list[str]] = field(default_factory=dict)
    """By ``replaced_by``."""
    merged_into: dict[str, list[str]] = field(default_factory=dict)
    """By ``alt_id``."""
    alternatives: dict[str, list[str]] = field(default_factory=dict)
    """By ``consider``."""

    def successors(self, term: str) -> list[str]:
        """Return the terms that an id has become. ``replaced_by`` beats ``alt_id``."""
        found, seen = [term], {term}
        for old in found:
            if old in self.replacements or old in self.obsolete or old not in self.names:
                later = self.replacements.get(old) or self.merged_into.get(old, [])
                found += [new for new in dict.fromkeys(later) if new not in seen]
                seen.update(later)
        return [new for new in found[1:] if new not in self.replacements and new not in self.obsolete]

    def current(self, term: str) -> str:
        """Return the term under which to file an id's annotations."""
        return (*self.successors(term), term)[0]

    def above(self, term: str) -> set[str]:
        """Return the term and all its ancestors."""
        return _reachable(term, self.parents)

    def below(self, term: str) -> set[str]:
        """Return the term and all its descendants."""
        children: dict[str, list[str]] = {}
        for child, parents in self.parents.items():
            for parent in parents:
                children.setdefault(parent, []).append(child)
        return _reachable(term, children)

    def propagated(self, sets: Mapping[str, Iterable[str]]) -> dict[str, list[str]]:
        """Give each term the members of all the terms below it."""
        members: dict[str, set[str]] = {}
        for term, ids in sets.items():
            for ancestor in self.above(self.current(term)):
                members.setdefault(ancestor, set()).update(ids)
        return {term: sorted(members[term]) for term in sorted(members)}


def _reachable(start: str, links: Mapping[str, list[str]]) -> set[str]:
    seen, waiting = {start}, [start]
    while waiting:
        for term in links.get(waiting.pop(), ()):
            if term not in seen:
                seen.add(term)
                waiting.append(term)
    return seen


def read_ontology(path: FilePath) -> Ontology:
    ontology = Ontology()
    with opened(path) as source:
        term, is_term, tags = "", False, _TAGS + _TAGS_OF_THE_OBSOLETE
        for line in source.take_lines(None):
            if not line.startswith(tags):
                continue
            if line[0] == "[":
                term, is_term = "", line.startswith("[Term]")
                continue
            tag, _, value = line.partition(":")
            if not is_term or not (value := value.strip()):
                continue
            if tag == "id":
                term = value.split()[0]
                ontology.names[term] = term
            elif term:
                _note(ontology, term, tag, value)
        if not ontology.names:
            raise AdaSamplingError("it has no [Term] with an id, so it is not an ontology in the OBO format.")
    return ontology


def _note(ontology: Ontology, term: str, tag: str, value: str) -> None:
    if tag == "name":
        ontology.names[term] = value
    elif tag == "synonym":
        if synonym := _QUOTED.match(value):
            synonyms = ontology.synonyms if synonym[2] == "EXACT" else ontology.loose_synonyms
            synonyms.setdefault(term, []).append(synonym[1])
    elif tag == "alt_id":
        ontology.merged_into.setdefault(value.split()[0], []).append(term)
    elif tag == "is_obsolete":
        ontology.obsolete.add(term)
    elif tag == "replaced_by":
        ontology.replacements.setdefault(term, []).append(value.split()[0])
    elif tag == "consider":
        ontology.alternatives.setdefault(term, []).append(value.split()[0])
    else:
        ontology.parents.setdefault(term, []).extend(value.removeprefix("part_of").split()[:1])
