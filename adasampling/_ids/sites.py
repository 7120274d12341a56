"""The ids of phosphosites: a protein, a position and perhaps a residue."""

import re
from collections.abc import Iterable
from typing import Any

from adasampling._ids.spelling import trimmed
from adasampling._messages import first_few
from adasampling.errors import AdaSamplingError

_RESIDUES = {"ser": "s", "thr": "t", "tyr": "y"}
_RESIDUE = r"p?(?P<residue>ser|thr|tyr|[sty])"
_SITE_SPELLINGS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?P<protein>[^;]+?) ?[;_] ?(?:{_RESIDUE})?(?P<position>\d+)(?:-p|[sty])? ?;?",
        rf"(?P<protein>[^;]+?) ?[-.: (]{_RESIDUE}(?P<position>\d+)(?:-p|[sty])?\)?",
        # PhosR: accession;gene;site;window
        rf"[^;]*;(?P<protein>[^;]+);{_RESIDUE}(?P<position>\d+);[a-z_]*;?",
    )
]


def site_proteins(ids: Iterable[Any]) -> list[str]:
    """Return the protein of each site id, such as ``AKT1S1`` for ``AKT1S1;T318;``, for use as ``groups``."""
    sites = [(given, _site(given)) for given in ids]
    if others := [given for given, site in sites if site is None]:
        raise AdaSamplingError(f"These ids do not name a protein and a site: {first_few(others)}.")
    return [site["protein"].upper() for _, site in sites if site]


def _site(given: Any) -> re.Match[str] | None:
    text = trimmed(given)
    return next(filter(None, (spelling.fullmatch(text) for spelling in _SITE_SPELLINGS)), None)


def site_key(given: Any) -> tuple[str, str] | None:
    return (site["protein"].casefold(), site["position"]) if (site := _site(given)) else None


def residue_of(given: Any) -> str:
    residue = (site["residue"] or "").casefold() if (site := _site(given)) else ""
    return _RESIDUES.get(residue, residue)
