"""Windows of residues as numbers, and which sites are too alike to vouch for each other."""

import math
import re
from collections.abc import Hashable, Iterable, Sequence

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from adasampling._ids.sites import site_of
from adasampling._io.sites.names import PADDING, centred
from adasampling._messages import quote
from adasampling.errors import AdaSamplingError

RESIDUES = "ACDEFGHIKLMNPQRSTVWY"
MISSING = len(RESIDUES)
CORE = 15
"""The residues around a site that a kinase reads, and that databases give."""

_CODES = np.full(128, MISSING, dtype=np.uint8)
_CODES[list(RESIDUES.encode())] = range(MISSING)
_LETTERS = re.compile(r"[A-Z_*-]*")
_LONGEST_WINDOW = 101
_SHARED_BY_LOOK_ALIKES = 11 / CORE
_PAIRS_AT_ONCE = 500_000


def checked_windows(windows: pd.Series) -> list[str]:
    """Return each window in capitals with the site in the middle, or "" for a missing one."""
    return [_checked_window(row, window) for row, window in windows.items()]


def encoded(windows: Sequence[str], width: int) -> np.ndarray:
    """Return a row of codes for each window, cut or padded to ``width`` around the site."""
    letters = "".join(middle_part(window, width) for window in windows).encode()
    return _CODES[np.frombuffer(letters, dtype=np.uint8)].reshape(len(windows), width)


def middle_part(window: str, width: int) -> str:
    start = max(len(window) - width, 0) // 2
    return window[start : start + width].center(width, PADDING)


class Relatives:
    """Sites are related if they lie on one protein, or their windows share 11 of 15 residues."""

    def __init__(self, ids: Iterable[Hashable], windows: Sequence[str]) -> None:
        proteins = [site.protein.upper() if (site := site_of(given)) else None for given in ids]
        codes = encoded(windows, min(CORE, max(1, *map(len, windows))))
        # Rows with one window share a node, so that a window repeated many times makes no pairs.
        distinct, self._window = np.unique(codes, axis=0, return_inverse=True)
        self._window = np.where((codes == MISSING).all(axis=1), -1, self._window.ravel())
        self._protein = pd.factorize(np.array(proteins, dtype=object))[0]
        self._look_alikes = _look_alikes(distinct)

    def of(self, rows: np.ndarray) -> np.ndarray:
        """Mark the rows that are directly related to any of ``rows``."""
        windows, proteins = (nodes[rows][nodes[rows] >= 0] for nodes in (self._window, self._protein))
        alike = np.r_[windows, self._look_alikes[windows].indices]
        return np.isin(self._window, alike) | np.isin(self._protein, proteins)

    def groups(self, rows: np.ndarray) -> np.ndarray:
        """Number ``rows`` so that relatives, and their relatives among ``rows``, have one number."""
        windows, proteins = (_membership(nodes[rows]) for nodes in (self._window, self._protein))
        windows.resize(len(rows), self._look_alikes.shape[0])
        used = sparse.diags_array((windows.sum(axis=0) > 0).astype(float))
        links = sparse.block_array(
            [
                [sparse.csr_array((len(rows), len(rows))), windows, proteins],
                [windows.T, used @ self._look_alikes @ used, None],
                [proteins.T, None, None],
            ],
            format="csr",
        )
        links.eliminate_zeros()
        return pd.factorize(connected_components(links, directed=False)[1][: len(rows)])[0]


def _membership(nodes: np.ndarray) -> sparse.csr_array:
    rows = np.flatnonzero(nodes >= 0)
    shape = len(nodes), nodes.max(initial=0) + 1
    return sparse.csr_array((np.ones(len(rows)), (rows, nodes[rows])), shape)


def _look_alikes(codes: np.ndarray) -> sparse.csr_array:
    """Link the windows that share enough residues, without comparing all pairs."""
    width = codes.shape[1]
    needed = max(math.ceil(_SHARED_BY_LOOK_ALIKES * width), min(width, 9))
    pairs = [np.empty((2, 0), dtype=int)]
    # With one more part than there may be differences, look-alikes agree in a whole part.
    n_parts = width - needed + 1
    for part in (np.arange(first, width, n_parts) for first in range(n_parts)):
        keys = codes[:, part] @ (MISSING + 1) ** np.arange(len(part))
        members = _membership(np.where((codes[:, part] == MISSING).any(axis=1), -1, pd.factorize(keys)[0]))
        step = max(_PAIRS_AT_ONCE // int(members.sum(axis=0).max() + 1), 1)
        for start in range(0, len(codes), step):
            one, other = (members[start : start + step] @ members.T).nonzero()
            one = one + start
            shared = ((codes[one] == codes[other]) & (codes[one] != MISSING)).sum(axis=1)
            pairs.append(np.array([one, other])[:, shared >= needed])
    linked = np.hstack(pairs)
    return sparse.csr_array((np.ones(linked.shape[1]), tuple(linked)), (len(codes), len(codes)))


def _checked_window(row: object, window: object) -> str:
    text = centred("" if pd.isna(window) is True else str(window))
    if not _LETTERS.fullmatch(text):
        problem = "holds something other than letters and _ for padding"
    elif text and len(text) % 2 == 0:
        problem = f"has {len(text)} residues, but needs an odd number, with the site in the middle"
    elif len(text.strip(PADDING)) > _LONGEST_WINDOW:
        problem = f"has {len(text):,} residues, and a window around a site may have {_LONGEST_WINDOW}"
    else:
        return middle_part(text, _LONGEST_WINDOW) if len(text) > _LONGEST_WINDOW else text
    raise AdaSamplingError(f"The sequence of row {quote(row)}, {quote(text[:40])}, {problem}.")
