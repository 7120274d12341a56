"""How a phosphosite is written: as an id, or as a window of residues around it."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

PHOSPHORYLATED = ("S", "T", "Y")
PADDING = "_"

_RESIDUES = {"SER": "S", "THR": "T", "TYR": "Y"}
_RESIDUE = r"p?(?P<residue>ser|thr|tyr|[sty])"
_POSITION = r"(?P<position>\d{1,7})(?:-p|(?P<after>[sty]))?"
# Spectronaut's _M2, MaxQuant's ___2, PTMsigDB's ;u and ;d, and PhosR's windows.
_TAIL = r"(?:[_;]M\d|___\d|;[ud])?(?:[;~](?P<window>[a-z_]{5,})(?:[;|][a-z_]{5,})*(?:[_;]M\d|___\d)?)? ?[;~]*"
# The report's scripts use these too, so they keep to what JavaScript's patterns have.
SITE_SPELLINGS = [
    re.compile(pattern + _TAIL, re.IGNORECASE)
    for pattern in (
        rf"(?P<protein>[^;~]+?) ?[;_~] ?(?:{_RESIDUE})?{_POSITION}",
        rf"(?P<protein>[^;~]+?) ?[-.: (]{_RESIDUE}{_POSITION}\)?",
        # PhosR: accession;gene;site;window
        rf"[^;~]*[;~](?P<protein>[^;~]+)[;~]{_RESIDUE}{_POSITION}",
    )
]
_PLACE = re.compile(
    r"p?(?P<residue>(?i:ser|thr|tyr|[a-z]))?[ -]?(?P<position>\d\d?[,. '’](?!000)\d{3}|\d{1,7})(?:\.0|-p)?"
)
# A search engine's key: proteins, TMT-Integrator's four numbers, sites, and a multiplicity.
_KEY = re.compile(
    r"(?P<proteins>.+?)(?:(?:_\d+){4}$|(?:(?:_\d+){4})?[_:](?P<places>(?:[_;,/]?[STY]\d+)+|[A-Z]\d+(?=_[M\[\d]))"
    r"(?:_(?:\[.*\]_|M|__)?\d(?:_\d+)?)?)",
    re.IGNORECASE,
)
_BETWEEN_IDS = re.compile(r"(?<=\d)(?:;?[,|]|;) *(?=[^;,|]+[_;:-][STY]\d)")
# Proteome Discoverer writes "P1 2xPhospho [S3(99.5); S7]", and a peptide's place as "P1 [17-25]".
_MODIFIED = re.compile(r"(?:([^\s;]+) +)?\d+x([^\[]+)\[([^\]]*)\]")
_SCORED = re.compile(r"([A-Z])(\d+)(?:\(([\d.,]+)\))?")
PEPTIDE_START = re.compile(r"([^\s;]+) \[(\d+)-")
_MARKED = re.compile(r"([STYsty])(?:\*(?=[A-Za-z_])|#)")
_WINDOW = re.compile(r"[A-Za-z_*-]+")
_SHORTEST_WINDOW = _FLANK = 7
_LONGEST_CELL = 2_000  # Longer ones are sequences or prose, on which the patterns are slow.
_LEAST_ACCESSION = 10_000


class Site(NamedTuple):
    protein: str
    residue: str
    """One capital letter, or nothing if the id has only a position."""
    position: int
    window: str = ""
    probability: float | None = None

    @property
    def id(self) -> str:
        return f"{self.protein.upper()};{self.residue}{self.position};"


# Each step of a kinome parses the same thousands of ids.
@lru_cache(maxsize=1 << 16)
def parse_site(text: str) -> Site | None:
    found = next(filter(None, (spelling.fullmatch(text) for spelling in SITE_SPELLINGS)), None)
    if found is None:
        return None
    residue = one_letter(found["residue"] or found["after"] or "")
    return Site(found["protein"], residue, int(found["position"]), found["window"] or "")


def parse_sites(text: str, starts: str = "") -> list[Site]:
    """Read a cell that may name several sites, as ``A_S1_S3``, ``A;B_S1`` and ``A_S1;B_S7`` do."""
    if len(text) > _LONGEST_CELL:
        return []
    if "]" in text and (modifications := _MODIFIED.findall(text)):
        return list(_phosphorylated(modifications, starts))
    if len(parts := _BETWEEN_IDS.split(text)) > 1:
        each = [parse_sites(part) for part in parts]
        if all(sites and sites[0].residue for sites in each):
            return [site for sites in each for site in sites]
    if key := _KEY.fullmatch(text):
        places = _SCORED.findall((key["places"] or "").upper())
        return [
            Site(name.strip(), aa, int(at)) for name in key["proteins"].split(";") for aa, at, _ in places
        ]
    return [site] if (site := parse_site(text)) else []


def _phosphorylated(modifications: list[tuple[str, str, str]], starts: str) -> Iterator[Site]:
    """Positions count from the protein's start if the cell names one, and otherwise from the peptide's."""
    origins = [(protein, int(start) - 1) for protein, start in PEPTIDE_START.findall(starts)]
    for named, kind, places in modifications:
        origins = [(named, 0)] if named else origins
        for protein, offset in origins if kind.startswith("Phospho") else ():
            for residue, at, percent in _SCORED.findall(places):
                probability = float(percent.replace(",", ".")) / 100 if percent else None
                yield Site(protein, residue, offset + int(at), "", probability)


def names_residue(text: str) -> bool:
    """Tell a site from ids such as NP_001234, which need a heading to pass for one."""
    return any(site.residue for site in parse_sites(text))


@lru_cache(maxsize=1 << 12)
def parse_places(text: str) -> list[tuple[str, int]]:
    """Return the residue, if any, and the position of each site in ``Ser473``, ``20`` or ``S10;T12``."""
    if (power := re.fullmatch(r"\d\.?(\d*)[eE]\+?0?(\d)", text)) and len(power[1]) >= int(power[2]):
        text = f"{float(text):g}"  # A spreadsheet's 1.697E+03, if it lost no digit
    found = [_PLACE.fullmatch(part.strip()) for part in re.split(r";|[,/+](?= ?[A-Z])", text.rstrip(";"))]
    places = [
        (one_letter(place["residue"] or ""), int(re.sub(r"\D", "", place["position"])))
        for place in filter(None, found)
    ]
    # P10000;S10 is an accession and a site, and 7249;939; a gene's number and a site.
    is_id = len(found) > 1 and not (len(places) == len(found) and places[0][0] in ("", *PHOSPHORYLATED))
    return [] if is_id or re.fullmatch(r"\d+;\d+;", text) else places


def is_place(text: str) -> bool:
    """Tell S473 and 473 from an accession such as P31749."""
    return any(
        residue in ("", *PHOSPHORYLATED) or at < _LEAST_ACCESSION for residue, at in parse_places(text)
    )


def one_letter(residue: str) -> str:
    return _RESIDUES.get(residue.upper(), residue.upper())


def leading(cell: str) -> str:
    """Search engines list a value for each protein of a group, the leading one first."""
    return cell.partition(";")[0].strip()


def centred(sequence: str, *, is_peptide: bool = False) -> str:
    """Put the one marked residue in the middle: ``LLsYRYCR`` gives ``___LLSYRYCR``.

    A window without such a mark stays as it is. A peptide's middle means nothing, so it gives "".
    """
    text = _MARKED.sub(lambda mark: mark[1].lower(), leading(sequence))
    marks = [] if text.islower() else [found.start() for found in re.finditer("[sty]", text)]
    if len(marks) != 1:
        return "" if is_peptide and marks else text.upper()
    before, after = marks[0], len(text) - 1 - marks[0]
    return (PADDING * (after - before) + text + PADDING * (before - after)).upper()


def window_at(sequence: str, place: int) -> str:
    """Cut the window around a residue, counted from 1, out of a protein or a peptide such as [K].AASK.[L]."""
    padded = PADDING * _FLANK + re.sub(r"^.{1,5}\.(.+)\..{1,5}$", r"\1", sequence).upper() + PADDING * _FLANK
    return padded[place - 1 : place + 2 * _FLANK] if 0 < place <= len(padded) - 2 * _FLANK else ""


def middle(window: str) -> str:
    """Return the residue in the middle of a window, or "" if there is none."""
    return window[len(window) // 2] if len(window) % 2 and _WINDOW.fullmatch(window) else ""


def parse_window(text: str) -> str:
    """Return the window that a text spells, or "" if it is anything else."""
    window = centred(re.sub(r"-p(;[ud])?$", "", text))
    is_word = text.islower() or text.istitle()
    return (
        window if len(window) >= _SHORTEST_WINDOW and middle(window) in PHOSPHORYLATED and not is_word else ""
    )


def overlap_agrees(first: str, second: str) -> bool:
    """Compare nine residues in the middle. Padding agrees with any, since peptides end anywhere."""
    one, other = (window.center(1001, PADDING)[496:505] for window in (first, second))
    return all(a == b or PADDING in (a, b) for a, b in zip(one, other, strict=True))
