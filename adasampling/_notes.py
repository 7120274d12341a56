"""What a result has to say besides its numbers. Code decides by kind and level; only people read the text."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, TypeAlias

Level: TypeAlias = Literal["remark", "warning", "caution"]
"""A remark is only listed, a warning is also raised, and a caution is a reason to doubt the verdict."""

Kind: TypeAlias = Literal[
    # Of any input
    "columns",
    "copies",
    "ids",
    # Of rankings
    "evidence",
    "folds",
    "giveaway",
    "pretraining",
    "recipe",
    "skipped",
    "ties",
    # Of labels
    "classes",
    "no signal",
    "novelty",
    "odd rows",
    "scale",
    "unknown",  # from a model of format 1
]


@dataclass(frozen=True)
class Note:
    kind: Kind
    level: Level
    text: str


def texts_of(notes: Iterable[Note], *levels: Level) -> list[str]:
    return [note.text for note in notes if note.level in levels]
