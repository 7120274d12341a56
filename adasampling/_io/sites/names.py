"""How a phosphosite is written: as an id, or as a window of residues around it."""

import re
from functools import lru_cache
from typing import NamedTuple

PHOSPHORYLATED = ("S", "T", "Y")
PADDING = "_"

_RESIDUES = {"SER": "S", "THR": "T", "TYR": "Y"}
_RESIDUE = r"p?(?P<residue>ser|thr|tyr|[sty])"
_POSITION = r"(?P<position>\d{1,7})(?:-p|(?P<after>[sty]))?"
# Spectronaut's _M2, MaxQuant's ___2, PTMsigDB's ;u and ;d, and PhosR's windows.
_TAIL = r"(?:[_;]M\d|___\d|;[ud])?(?:[;~](?P<window>[a-z_]{5,})(?:[;|][a-z_]{5,})*(?:[_;]M\d|___\d)?)? ?[;~]*"
_SPELLINGS = [
    re.compile(pattern + _TAIL, re.IGNORECASE)
    for pattern in (
        rf"(?P<protein>[^;~]+?) ?[;_~] ?(?:{_RESIDUE})?{_POSITION}",
        rf"(?P<protein>[^;~]+?) ?[-.: (]{_RESIDUE}{_POSITION}\)?",
        # PhosR: accession;gene;site;window
        rf"[^;~]*[;~](?P<protein>[^;~]+)[;~]{_RESIDUE}{_POSITION}",
    )
]
_PLACE = re.compile(r"p?(?P<residue>(?i:ser|thr|tyr|[a-z]))?[ -]?(?P<position>\d{1,7})(?:\.0|-p)?")
_MARKED = re.compile(r"([STYsty])(?:\*(?=[A-Za-z_])|#)")
_WINDOW = re.compile(r"[A-Za-z_*-]+")
_SHORTEST_WINDOW = 7


class Site(NamedTuple):
    protein: str
    residue: str
    """One capital letter, or nothing if the id has only a position."""
    position: int
    window: str = ""

    @property
    def id(self) -> str:
        return f"{self.protein.upper()};{self.residue}{self.position};"


# Each step of a kinome parses the same thousands of ids.
@lru_cache(maxsize=1 << 16)
def parse_site(text: str) -> Site | None:
    found = next(filter(None, (spelling.fullmatch(text) for spelling in _SPELLINGS)), None)
    if found is None:
        return None
    residue = one_letter(found["residue"] or found["after"] or "")
    return Site(found["protein"], residue, int(found["position"]), found["window"] or "")


def parse_places(text: str) -> list[tuple[str, int]]:
    """Return the residue, if any, and the position of each site in ``Ser473``, ``20`` or ``S10;T12``."""
    found = [_PLACE.fullmatch(part.strip()) for part in text.rstrip(";").split(";")]
    places = [(one_letter(place["residue"] or ""), int(place["position"])) for place in found if place]
    # P10000;S10 is an accession and a site.
    is_id = len(found) > 1 and not (len(places) == len(found) and places[0][0] in ("", *PHOSPHORYLATED))
    return [] if is_id else places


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
