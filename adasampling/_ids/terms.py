"""Which term of the Human Phenotype Ontology a geneticist means by an id or by some words."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Literal

from adasampling._ids import diseases, hpo
from adasampling._messages import counted, first_few, listed, quote
from adasampling._notes import Note
from adasampling.errors import AdaSamplingError

How = Literal["id", "name", "synonym", "loose synonym", "obsolete", "partial"]

_TERM_ID = re.compile(r"hp[:_ ]?(\d{1,7})", re.IGNORECASE)
_DISEASE_ID = re.compile(r"(o?mim|orpha(?:net|code)?|mondo)?[:_ #]*(\d{1,7})", re.IGNORECASE)
_MOST_LINES = 15


@dataclass(frozen=True)
class Understood:
    """A current term, and how it was reached from what was given."""

    given: str
    term: str
    how: How

    @property
    def notes(self) -> list[Note]:
        """Nothing for an id or a name, and a warning wherever the term may not be what was meant."""
        given, term = quote(self.given), hpo.named(self.term)
        notes = {
            "synonym": Note("ids", "remark", f"Took {given} as {term}, of which it is a synonym."),
            "loose synonym": Note(
                "ids", "warning", f"Took {given} as {term}. HPO lists it as a synonym, but not an exact one."
            ),
            "obsolete": Note("ids", "warning", f"{given} is obsolete. Took its successor, {term}."),
            "partial": Note(
                "ids", "warning", f"No term is called {given}. Took {term}, the only one with these words."
            ),
        }
        return [notes[self.how]] if self.how in notes else []


def resolve_term(text: str) -> Understood:
    """Find the one term that is meant, or raise an error that lists what to try instead.

    A whole name beats an exact synonym, then any other synonym, an obsolete name, a disease's name, and last
    a name or synonym that only has all the words.
    """
    if not isinstance(text, str):
        raise AdaSamplingError(f"A phenotype is the id or the name of an HPO term, not {quote(text)}.")
    text = text.strip()
    if number := _TERM_ID.fullmatch(text):
        return _by_id(text, f"HP:{int(number[1]):07}")
    if number := _DISEASE_ID.fullmatch(text):
        raise AdaSamplingError(_about_disease_id(text, (number[1] or "omim").lower(), int(number[2])))
    if not (wanted := _words(text)):
        raise AdaSamplingError(f"No term of {hpo.RELEASE} fits {quote(text)}.")
    ontology = hpo.ontology()
    names = _holding(wanted, ((term, [name]) for term, name in ontology.names.items()))
    labels: dict[How, list[tuple[str, list[str]]]] = {
        "name": names,
        "synonym": _holding(wanted, ontology.synonyms.items()),
        "loose synonym": _holding(wanted, ontology.loose_synonyms.items()),
    }
    for how, pairs in labels.items():
        if fits := _current(term for term, words in pairs if words == wanted):
            return _only(text, fits, how)
    every = [pair for pairs in labels.values() for pair in pairs]
    retired = [term for term, words in every if words in (wanted, ["obsolete", *wanted])]
    of_diseases = _holding(wanted, diseases.spellings().items())
    if retired and ontology.successors(retired[0]):
        return _by_id(text, retired[0])
    if whole := [disease for disease, words in of_diseases if words == wanted]:
        raise AdaSamplingError(_about_diseases(text, whole))
    if retired:
        return _by_id(text, retired[0])
    alike = [*dict.fromkeys(disease for disease, words in of_diseases if set(wanted) <= set(words))]
    if fits := _current(term for term, _ in every):
        return _only(text, fits, "partial", alike)
    raise AdaSamplingError(_choice_of_diseases(text, alike) if alike else _nearest(text, wanted))


def _by_id(text: str, term: str) -> Understood:
    ontology = hpo.ontology()
    if term in ontology.names and term not in ontology.obsolete:
        return Understood(text, term, "id")
    if len(successors := ontology.successors(term)) == 1:
        return Understood(text, successors[0], "obsolete")
    if term not in ontology.names and not successors:
        raise AdaSamplingError(f"{hpo.RELEASE} has no term {term}.")
    if successors:
        heading = f"{quote(text)} is obsolete, and has {len(successors)} successors. Give one or several:"
    elif successors := ontology.alternatives.get(term, []):
        heading = f"{quote(text)} is obsolete, and has no successor. HPO suggests that you consider:"
    else:
        heading = f"{quote(text)} is obsolete, and {hpo.RELEASE} names no successor."
    raise AdaSamplingError("\n".join([heading, *_term_lines(successors)]))


def _only(text: str, fits: list[str], how: How, alike: Iterable[str] = ()) -> Understood:
    """``alike`` are diseases that the words may mean as well."""
    of_diseases = _disease_lines(alike)
    if len(fits) == 1 and not of_diseases:
        return Understood(text, fits[0], how)
    genes = hpo.genes_by_term()
    fits = sorted(fits, key=lambda term: -len(genes.get(term, ())))
    heading = f"{quote(text)} fits {counted(len(fits), 'term')}. Give the id or the whole name of one:"
    lines = [heading, *_term_lines(fits, genes)]
    if of_diseases:
        lines += ["It also fits diseases. Give the id of one to see its phenotypes:", *of_diseases]
    raise AdaSamplingError("\n".join(lines))


def _nearest(text: str, wanted: list[str]) -> str:
    all_names = hpo.ontology().names
    names = {all_names[term].casefold(): all_names[term] for term in hpo.genes_by_term()}
    spelt_out = [name for name in names if ["".join(word[0] for word in _words(name))] == wanted]
    close = [names[name] for name in spelt_out or get_close_matches(text.casefold(), names, cutoff=0.7)]
    hint = f" The nearest: {first_few(close, 8)}." if close else " Look up its id at hpo.jax.org."
    return f"No term of {hpo.RELEASE} fits {quote(text)}.{hint}"


def _about_disease_id(text: str, register: str, number: int) -> str:
    if register == "mondo":
        found = diseases.under_mondo(f"MONDO:{number:07}")
    else:
        found = [f"{'ORPHA' if register.startswith('orpha') else 'OMIM'}:{number}"]
    if found := [disease for disease in found if disease in diseases.genes()]:
        return _about_diseases(text, found)
    return (
        f"{quote(text)} is no HPO term, which is like HP:0001250, and no disease with a gene in "
        f"{hpo.RELEASE}."
    )


def _about_diseases(text: str, found: list[str]) -> str:
    """OMIM and Orphanet often have a record each of one disease."""
    if len(names := {diseases.name_of(disease) for disease in found}) > 1:
        return _choice_of_diseases(text, found)
    genes = sorted({gene for disease in found for gene in diseases.genes().get(disease, ())})
    lines = [
        f"{quote(text)} is a disease, not a phenotype: {names.pop()} ({', '.join(found)}).",
        f"It has {counted(len(genes), 'gene')}: {listed(genes, 30)}.",
    ]
    by_term = hpo.genes_by_term()
    if telling := diseases.telling_phenotypes(found, by_term):
        lines += ["Give one or several of its most telling phenotypes:", *_term_lines(telling, by_term)]
    return "\n".join(lines)


def _choice_of_diseases(text: str, found: list[str]) -> str:
    heading = (
        f"No term of {hpo.RELEASE} fits {quote(text)}, but diseases do. Give an id to see its phenotypes:"
    )
    return "\n".join([heading, *_disease_lines(found)])


def _term_lines(terms: list[str], genes: Mapping[str, list[str]] | None = None) -> list[str]:
    names, by_term = hpo.ontology().names, genes or hpo.genes_by_term()
    return _cut(
        [f"  {term}  {names.get(term, '')} ({counted(len(by_term.get(term, ())), 'gene')})" for term in terms]
    )


def _disease_lines(found: Iterable[str]) -> list[str]:
    return _cut(
        [
            f"  {disease}  {diseases.name_of(disease)} ({listed(diseases.genes().get(disease, ['no gene']))})"
            for disease in sorted(found, key=lambda disease: len(diseases.name_of(disease)))
        ]
    )


def _cut(lines: list[str]) -> list[str]:
    return lines[:_MOST_LINES] + [f"  and {len(lines) - _MOST_LINES:,} more"] * (len(lines) > _MOST_LINES)


def _current(terms: Iterable[str]) -> list[str]:
    return [term for term in dict.fromkeys(terms) if term not in hpo.ontology().obsolete]


def _holding(wanted: list[str], labels: Iterable[tuple[str, list[str]]]) -> list[tuple[str, list[str]]]:
    """Return the words of each label in which every wanted word starts a word, with the label's key."""
    # Splitting all 45,000 names into words would take longer than reading them.
    clue = max(wanted, key=len)
    split = [(key, _words(text)) for key, texts in labels for text in texts if clue in text.casefold()]
    return [
        (key, words)
        for key, words in split
        if all(any(word.startswith(part) for word in words) for part in wanted)
    ]


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())
