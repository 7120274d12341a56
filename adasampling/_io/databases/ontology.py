"""Reading an ontology in the OBO format, and passing annotations up its hierarchy."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from adasampling._io.source import opened
from adasampling._types import FilePath
from adasampling.errors import AdaSamplingError

# obonet keeps every tag, and takes ten times as long: longer than a whole ranking.
_TAG = (
    r"\[|id:|name:|is_a:|synonym:|alt_id:|replaced_by:|consider:|is_obsolete:|exact_synonym:|narrow_synonym:"
    r"|broad_synonym:|related_synonym:|relationship:[ \t]*(?:part_of|BFO:0000050)\b"
)
_QUOTED = r'"([^"\\\n]*+(?:\\.[^"\\\n]*+)*+)"[ \t]*(EXACT)?'
# A value ends at a ! comment or at {name=value} modifiers. Other braces are common in names of chemicals.
_NAME = r"((?:[^\\!{\n]++|\\.|\{(?![\w :/.#-]+=))++)"
_WORD = r"((?:[^\\!{\s]++|\\.)++)"
_LINE = re.compile(
    rf"\n[ \t]*+({_TAG})(?:(?<=synonym:)[ \t]*+{_QUOTED}|(?<=name:)[ \t]*+{_NAME}|[ \t]*+{_WORD})"
)
_ESCAPES = {"n": "\n", "t": "\t", "W": " "}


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
    ontology, term, is_term = Ontology(), "", False
    with opened(path) as source:
        # A backslash that is not itself escaped continues the line.
        text = re.sub(r"\\(?:(\\)|\n)", r"\1\1", "\n" + source.take_text(None))
        for line in _LINE.finditer(text):
            tag, quoted, exact, name, word = line.groups("")
            if "\\" in (value := word or quoted or name.rstrip()):
                value = re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), value)
            if tag == "[":
                term, is_term = "", value == "Term]"
            elif tag == "id:" and is_term:
                term = value
                ontology.names.setdefault(term, term)  # Several stanzas may describe one term.
            elif term and quoted:
                synonyms = ontology.synonyms if exact or tag == "exact_synonym:" else ontology.loose_synonyms
                synonyms.setdefault(term, []).append(value)
            elif term:
                _note(ontology, term, tag, value)
        if not ontology.names:
            raise AdaSamplingError("it has no [Term] with an id, so it is not an ontology in the OBO format.")
    return ontology


def _note(ontology: Ontology, term: str, tag: str, value: str) -> None:
    if tag == "name:":
        ontology.names[term] = value
    elif tag == "is_a:" or tag.startswith("relationship:"):
        ontology.parents.setdefault(term, []).append(value)
    elif tag == "alt_id:":
        ontology.merged_into.setdefault(value, []).append(term)
    elif tag == "is_obsolete:" and value == "true":
        ontology.obsolete.add(term)
    elif tag == "replaced_by:":
        ontology.replacements.setdefault(term, []).append(value)
    elif tag == "consider:":
        ontology.alternatives.setdefault(term, []).append(value)
