"""Read a model of format 1 as a record of format 2. No other module knows the names that format 1 used."""

import json
import re
import struct
from typing import Any

import numpy as np

from adasampling._model.records import decoded
from adasampling._types import Record


def begins(head: bytes) -> bool:
    """HDF5 notes where in the file it began. That is 0 only in format 1, even if a later one is beheaded."""
    starts_at_0 = head.startswith(b"\x89HDF\r\n\x1a\n") and not any(head[24:32])
    return starts_at_0 and b"format_version\0" in head


def with_sound_heaps(contents: bytes) -> bytes:
    """Walk each of HDF5's heaps of text, in which an entry of no length would make it loop for ever."""
    for heap in re.finditer(b"GCOL\x01", contents):
        place, end = heap.start() + 16, heap.start() + struct.unpack_from("<8xQ", contents, heap.start())[0]
        if end > len(contents):  # no heap, or one that HDF5 refuses by itself
            continue
        while place + 16 <= end:
            number, size = struct.unpack_from("<H6xQ", contents, place)
            # Number 0 is the free space, which comes last. Other entries are padded to 8 bytes.
            place += 16 + size + -size % 8 if number else size
            if place > end or (not number and place != end):
                raise ValueError("its text is broken.")
    return contents


def record_in(file: Any) -> Record:
    if file.attrs["format_version"] != 1:
        raise ValueError("its checksum is missing.")
    structure = json.loads(_array(file["model/structure"]).tobytes())
    return decoded(structure, lambda number: _array(file[f"model/arrays/{number}"]), _CONVERTERS)


def _array(dataset: Any) -> np.ndarray:
    """Only gzip's checksums guard the values, and HDF5 would read a chunk that it cannot find as zeros."""
    for chunk in dataset.iter_chunks() if dataset.size else ():
        skipped_filters, _ = dataset.id.read_direct_chunk(tuple(span.start for span in chunk))
        if skipped_filters or dataset.compression != "gzip":
            raise ValueError("an array is broken.")
    return (dataset.asstr() if dataset.dtype == object else dataset)[()]


def _picked(old: Record, *same: str, **renamed: str) -> Record:
    return {key: old[key] for key in same} | {new: old[key] for new, key in renamed.items()}


def _ranking(old: Record) -> Record:
    same = "preparation", "members", "axis", "layer", "use_rep", "evidence", "ids", "aliases", "sequences"
    return {"kind": "ranking", **_picked(old, *same, "description", uses_table="sees_columns")}


def _evidence(old: Record) -> Record:
    return (old["rule"] or {"kind": "by_id", "values": old["values"]}) | _picked(old, "mean", "spread")


def _labels(old: Record) -> Record:
    labeller, judge = old["labeller"], old["labeller"]["judge"]
    return {
        "kind": "labels",
        "reference": _picked(old, "preparation", "codes") | _picked(labeller, "classes"),
        "class_model": {
            **_picked(old, "members"),
            **_picked(judge, "space", "points", "codes", "beliefs", "reach", "centres", "whitening"),
            **_picked(judge, "landmarks", "has_signal", linear="straight", kernel="curved"),
            **_picked(judge["pooling"], view_weights="weights", class_offsets="offsets"),
        },
        "noise_model": _picked(old, "confusion"),
        "query_map": {
            **_picked(old, "axis", "layer", "use_rep"),
            **_picked(labeller, "use_raw", "is_counts"),
            **_picked(labeller["doubt"], "min_confidence", "max_novelty"),
        },
        "results": _picked(old, "table", "probabilities", "embedding", "colours"),
        "notes": [_label_note(text) for text in old["notes"]],
    }


def _label_note(text: str) -> Record:
    """Format 1 kept only the text, and showed two kinds of note apart by these phrases."""
    if "vouches for wrong labels too" in text:
        return {"kind": "giveaway", "level": "caution", "text": text}
    kind = "no signal" if text.startswith("The features do not tell the classes apart") else "unknown"
    return {"kind": kind, "level": "warning", "text": text}


def _preparation(old: Record) -> Record:
    return _picked(old, "columns", "named", "n_columns_given", "scaling") | old["cleaning"]


# Format 1 stored an object as its class's name and its fields. Inner objects are converted first.
_CONVERTERS: dict[str, Any] = {
    **dict.fromkeys(("member", "Cleaning", "Basis", "Labeller", "Doubt", "Judge", "Pooling", "Space"), dict),
    "Preparation": _preparation,
    "Evening": lambda old: {"kind": "curves", **old},
    "Projection": lambda old: {"kind": "linear", **old},
    "RankingModel": _ranking,
    "Part": _evidence,
    "MotifRule": lambda old: {"kind": "motif", **old},
    "SignatureRule": lambda old: {"kind": "signature", **old},
    "ProfileRule": lambda old: {"kind": "profile", **old["basis"], "coefficients": old["coefficients"]},
    "LabelModel": _labels,
    "Classes": lambda old: old["names"],
}
