"""A motif score for sequence windows, learnt from the known substrates."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from adasampling._messages import counted, quote
from adasampling.errors import AdaSamplingError
from adasampling.evidence._protocol import Query

RESIDUES = "ACDEFGHIKLMNPQRSTVWY"
_PADDING = len(RESIDUES)
_CODES = np.full(128, _PADDING, dtype=np.uint8)
_CODES[list(RESIDUES.encode())] = range(_PADDING)
_WINDOW = re.compile(r"[A-Za-z_*-]*")
_LONGEST_WINDOW = 101

# With twenty substrates most residues are never seen at a position, so counts are smoothed twice:
# towards chemically similar residues, and towards the table's own frequencies.
_SIMILAR = ("RK", "DE", "ST", "FYW", "ILVM", "NQ", "AG", "C", "H", "P")
_ALIKE = np.array(
    [[any(a in group and b in group for group in _SIMILAR) for a in RESIDUES] for b in RESIDUES]
)
_SHARE_FROM_SIMILAR = 0.4
_PSEUDO_COUNTS = 10


@dataclass(frozen=True)
class MotifRule:
    log_odds: np.ndarray

    def columns(self, query: Query) -> np.ndarray:
        if query.windows is None:
            raise AdaSamplingError("The model has a motif, so the query needs sequences.")
        codes = _coded(query.windows, len(self.log_odds))
        return self.log_odds[np.arange(len(self.log_odds)), codes].sum(axis=1, keepdims=True)


class Motif:
    """The windows of a table, aligned on their central residues."""

    name = "motif"

    def __init__(self, windows: pd.Series, substrates: object = None) -> None:
        self._windows = windows

    def prepare(self, ids: pd.Index) -> None:
        self._codes = _coded(self._windows)
        n_missing = int((self._codes == _PADDING).all(axis=1).sum())
        if n_missing == len(ids):
            raise AdaSamplingError("sequences holds no amino acids.")
        self.notes = [f"Scored {counted(n_missing, 'row')} with no sequence as a neutral motif."] * bool(
            n_missing
        )
        background = self._counts(np.arange(len(ids))) + 1
        self._background = background / background.sum(axis=1, keepdims=True)

    def learn(self, positives: np.ndarray) -> np.ndarray:
        """Score every row. Each positive is scored by the motif of the others, as a new site would be."""
        counts, positions = self._counts(positives), np.arange(self._codes.shape[1])
        table = self._log_odds(counts)
        scores = np.zeros(len(self._codes))
        for position in positions:
            scores += table[position, self._codes[:, position]]
        for row in positives:
            scores[row] = self._log_odds(counts - self._counts(row[None]))[positions, self._codes[row]].sum()
        return scores

    def freeze(self, positives: np.ndarray) -> MotifRule:
        return MotifRule(self._log_odds(self._counts(positives)))

    def table(self, positives: np.ndarray) -> pd.DataFrame:
        """Return what each residue adds to the positives' mean score, by position from the centre."""
        positions = pd.Index(np.arange(self._codes.shape[1]) - self._codes.shape[1] // 2, name="position")
        counts = self._counts(positives)
        shares = counts / len(positives)
        return pd.DataFrame(shares * self._log_odds(counts)[:, :-1], positions, list(RESIDUES))

    def _counts(self, rows: np.ndarray) -> np.ndarray:
        columns = self._codes[rows].T
        return np.array([np.bincount(column, minlength=_PADDING + 1)[:-1] for column in columns], dtype=float)

    def _log_odds(self, counts: np.ndarray) -> np.ndarray:
        background, seen = self._background, counts.sum(axis=1, keepdims=True)
        from_similar = (counts @ _ALIKE) * background / (background @ _ALIKE)
        smoothed = counts + _SHARE_FROM_SIMILAR * (from_similar - counts) + _PSEUDO_COUNTS * background
        log_odds = np.log(smoothed / (seen + _PSEUDO_COUNTS) / background)
        # A position counts for less unless its G statistic exceeds what chance gives.
        g_statistic = 2 * (counts * np.log(counts.clip(1) / (seen.clip(1) * background))).sum(axis=1)
        excess = (g_statistic - (len(RESIDUES) - 1)).clip(0)
        log_odds *= ((excess + 6) / (excess + 16))[:, None]
        return np.pad(log_odds, ((0, 0), (0, 1)))


def _coded(windows: pd.Series, width: int | None = None) -> np.ndarray:
    texts = [_checked_window(row, window) for row, window in windows.items()]
    widest = max(1, width or 0, *map(len, texts))
    letters = "".join(text.center(widest, "_") for text in texts).upper().encode()
    codes = _CODES[np.frombuffer(letters, dtype=np.uint8)].reshape(len(texts), widest)
    margin = (widest - (width or widest)) // 2
    return codes[:, margin : widest - margin]


def _checked_window(row: object, window: object) -> str:
    text = "" if pd.isna(window) is True else str(window)
    # MaxQuant lists a window for each protein of a group, the leading one first.
    text = text.partition(";")[0].strip()
    if not _WINDOW.fullmatch(text):
        problem = "holds something other than letters and _ for padding"
    elif text and len(text) % 2 == 0:
        problem = f"has {len(text)} residues, but needs an odd number, with the site in the middle"
    elif len(text) > _LONGEST_WINDOW:
        problem = f"has {len(text):,} residues, and a window around a site may have {_LONGEST_WINDOW}"
    else:
        return text
    raise AdaSamplingError(f"The sequence of row {quote(row)}, {quote(text[:40])}, {problem}.")
