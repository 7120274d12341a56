"""Reading our own networks and sets. They are clean, so Arrow numbers their million ids without Python."""

import gzip
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import compute, csv

# Arrow's own allocator first clears far more memory than these files need.
_POOL = pa.system_memory_pool()


class CodedSets(NamedTuple):
    """Sets whose members are positions in ``ids``, one set after another."""

    terms: list[Any]
    sizes: np.ndarray
    members: np.ndarray
    ids: np.ndarray


def bundled_edges(path: Path) -> pd.DataFrame:
    """Return the two columns of ids, as categories that they share."""
    options = csv.ReadOptions(use_threads=False), csv.ParseOptions(delimiter="\t")
    table = csv.read_csv(path, *options, memory_pool=_POOL)
    codes, ids = _coded(pa.concat_arrays([*table["a"].chunks, *table["b"].chunks], _POOL))
    ends = pd.Categorical.from_codes(codes, pd.Index(ids, dtype=object))
    return pd.DataFrame({"a": ends[: len(table)], "b": ends[len(table) :]})


def bundled_sets(path: Path) -> tuple[CodedSets, list[str]]:
    """Return the sets of a GMT file under their accessions, and the description of each."""
    lines = gzip.decompress(path.read_bytes()).decode().splitlines()
    terms, descriptions, members = zip(*(line.split("\t", 2) for line in lines), strict=True)
    cells = compute.split_pattern(pa.array(members, memory_pool=_POOL), "\t", memory_pool=_POOL)
    return CodedSets(list(terms), np.diff(cells.offsets), *_coded(cells.flatten())), list(descriptions)


def _coded(ids: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    coded = compute.dictionary_encode(ids, memory_pool=_POOL)
    return coded.indices.to_numpy(), coded.dictionary.to_numpy(zero_copy_only=False)
