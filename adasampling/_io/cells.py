"""What a cell of ids means in every reader: no id, one id, or several."""

import re
from collections.abc import Collection, Iterable

from adasampling._io.vocabulary import MISSING_NUMBER, MISSING_TEXT
from adasampling._messages import counted, first_few, warn

FILL_DOWN = " If a blank cell stands for the one above it, fill that down first."
# Nd, ND and "missing" could be names. "na" and "nan" are the fly's narrow abdomen and nanchung.
_FLY_GENES = {"na", "nan"}
_NO_ID = frozenset(
    {*MISSING_TEXT, "None", "none", "null", "NAN", "N.A.", "n.a.", "\\N", "---", *_FLY_GENES}
    | {word.upper() for word in MISSING_NUMBER if not re.match(r"[\w\\]", word)}
)
_JOINT = re.compile(r"\s*(?:///|[;,|])\s*|(?<=[A-Z\d]{2}) (?=[A-Z][A-Z\d-]+\b)")
# TSC2;S939; and 7249;939; are sites, and sp|P04637|P53_HUMAN is one protein.
_ONE_ID = re.compile(r"(?!\d+;\d+(?:;\d+)*$).*;[STYK]?\d+(?:[;|].*)?|\d+;\d+;|(?:sp|tr|gi)\|[^;]*")


def missing_ids(cells: Collection[str]) -> set[str]:
    """Return the spellings of "missing" among a column's cells, the empty one included."""
    found = set(_NO_ID.intersection(cells))
    if found & _FLY_GENES and any(cell[:1].islower() and cell not in found for cell in cells):
        warn(
            f"Took {first_few(sorted(found & _FLY_GENES))} for a name, as of a fly's gene, since others are "
            "in lower case too. If it stands for a missing value, write NA."
        )
        return found - _FLY_GENES
    return found


def several_ids(cells: Iterable[str]) -> dict[str, list[str]]:
    """Return the ids of each cell that lists several, as ``MYH11;NDE1`` does. A phrase is no list."""
    joined = (cell for cell in cells if _JOINT.search(cell) and not _ONE_ID.fullmatch(cell))
    parts = {
        cell: [part for part in _JOINT.split(cell) if part not in _NO_ID - _FLY_GENES] for cell in joined
    }
    return {cell: ids for cell, ids in parts.items() if ids and not any(" " in name for name in ids)}


def warn_of_missing(file: str, count: int, spellings: Iterable[str], advice: str = "") -> None:
    found = first_few(sorted(spellings))
    warn(f"{file}: left out {counted(count, 'row')} with a missing value: {found}.{advice}")


def warn_of_several(file: str, cells: Collection[str], outcome: str) -> None:
    warn(f"{file} lists several names in {counted(len(cells), 'cell')}: {first_few(cells, 3)}. {outcome}")
