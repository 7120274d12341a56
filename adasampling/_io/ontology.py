"""Reading an ontology in the OBO format, and passing annotations up its hierarchy."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from adasampling._io.source import opened
from adasampling._types import FilePath
from adasampling.errors import AdaSamplingError

# obonet keeps every tag, and takes ten times as long: longer than a whole ranking.
_TAGS = ("[", "id:", "name:", "is_a:", "relationship: part_of ", "synonym:", "alt_id:", "replaced_by:")
_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*)"\s*(\w*)')


@dataclass
class Ontology:
    names: dict[str, str] = field(default_factory=dict)
    parents: dict[str, list[str]] = field(default_factory=dict)
    """By ``is_a`` and ``part_of``."""
    synonyms: dict[str, list[str]] = field(default_factory=dict)
    """The exact ones."""
    successors: dict[str, str] = field(default_factory=dict)
    """The term that each merged or replaced id has become."""

    def current(self, term: str) -> str:
        return self.successors.get(term, term)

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
        term, is_term = "", False
        for line in source.take_lines(None):
            if not line.startswith(_TAGS):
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
        if (synonym := _QUOTED.match(value)) and synonym[2] == "EXACT":
            ontology.synonyms.setdefault(term, []).append(synonym[1])
    elif tag == "alt_id":
        ontology.successors[value.split()[0]] = term
    elif tag == "replaced_by":
        ontology.successors.setdefault(term, value.split()[0])
    else:
        ontology.parents.setdefault(term, []).extend(value.removeprefix("part_of").split()[:1])
