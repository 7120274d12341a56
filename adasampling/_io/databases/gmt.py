"""Reading GMT: on each line a set's name, a description and its ids."""

import re

from adasampling._io.databases.annotations import NamedSets
from adasampling._io.source import Source
from adasampling._io.tables.values import unquoted
from adasampling._io.vocabulary import is_missing
from adasampling._messages import counted, first_few, quote, warn
from adasampling._spelling import advice
from adasampling.errors import AdaSamplingError

ACCESSION = re.compile(r"[A-Za-z]+(?::|-[A-Z]{3}-)\d+|(?:IPR|PF|WP|hsa|mmu|M)\d{3,}")
_DESCRIPTIVE = re.compile(
    r".* .*|desc.*|custom|curated|manual|kegg|go.?(?:bp|mf|cc)?|bp|mf|cc|hpo|omim|reactome|msigdb|hallmark",
    re.I,
)
_SAMPLED_SETS = 2000


def gmt_sets(source: Source, encoding: str | None, has_descriptions: bool | None) -> NamedSets:
    sets: dict[str, list[str]] = {}
    descriptions: dict[str, str] = {}
    for number, line in enumerate(source.take_lines(encoding), 1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        name, tab, rest = line.partition("\t")
        if not (name := unquoted(name)) or not tab:
            raise AdaSamplingError(
                f"line {number} is not GMT: a name, a description and ids, separated by tabs."
            )
        if name in sets:
            raise AdaSamplingError(f"line {number} repeats the name {quote(name)}. Rename one of the sets.")
        description, _, ids = rest.partition("\t")
        descriptions[name], sets[name] = unquoted(description), _ids(ids)
    if has_descriptions is None:
        lacking = _ids_as_descriptions(descriptions, sets)
        if lacking:
            warn(
                f"{source.path.name} seems to have no description for {counted(len(lacking), 'set')}, so "
                f"these count as ids: {first_few(descriptions[name] for name in lacking)}. If they are "
                f"descriptions, {advice('set descriptions=True', 'replace each with na')}."
            )
    else:
        lacking = [] if has_descriptions else list(sets)
    for name in lacking:
        sets[name] = _ids(descriptions.pop(name)) + sets[name]
    if not any(sets.values()):
        raise AdaSamplingError("it holds no sets. GMT has a name, a description and ids on each line.")
    if empty := [name for name, ids in sets.items() if not ids]:
        warn(f"{source.path.name} gives no ids for {counted(len(empty), 'set')}: {first_few(empty)}.")
    readable = {
        name: text
        for name, text in descriptions.items()
        if ACCESSION.fullmatch(name) and not is_missing(text) and "://" not in text
    }
    return NamedSets(sets, readable)


def _ids(cells: str) -> list[str]:
    if cells.isascii() and not any(mark in cells for mark in " \"',"):
        return cells.split()
    # Enrichr follows each id with a weight.
    return [re.sub(r",\d\.\d+$", "", cell) for cell in map(unquoted, cells.split("\t")) if cell]


def _ids_as_descriptions(descriptions: dict[str, str], sets: dict[str, list[str]]) -> list[str]:
    """Return the sets whose second cell is written as their ids are, and has no sign of describing them."""
    if len(descriptions) > 1 and len(set(descriptions.values())) == 1:
        return []
    sample = {member for ids in list(sets.values())[:_SAMPLED_SETS] for member in ids[:20]}
    suspects = [
        name
        for name, text in descriptions.items()
        if not is_missing(text)
        and not _DESCRIPTIVE.fullmatch(text)
        and text.casefold() not in name.casefold()
        and text != str(len(sets[name]))
        and text not in sets[name]
        and (text in sample or not ACCESSION.fullmatch(text))
    ]
    styles = set(map(_style, sample)) if suspects else set()
    suspects = [name for name in suspects if _style(descriptions[name]) in styles]
    if 2 * len(suspects) > len(sets):
        return suspects
    return [name for name in suspects if descriptions[name] in sample]


def _style(text: str) -> tuple[str, frozenset[str]]:
    """Tell TP53 from Trp53, 7157, AKT1;S473; and plain words."""
    marks = frozenset(re.findall(r"[^\w-]", text))
    if text.isupper() or re.fullmatch(r"C\w+orf\d+", text):
        return "upper case", marks
    return "capitalised" if text[0].isupper() else re.sub(r"\d+", "0", text), marks
