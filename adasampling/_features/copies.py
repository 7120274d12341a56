"""Which rows are copies: equal in every column, where chance does not explain that.

The sites of one peptide are copies, and so is a sample that is listed twice. Each would vouch for the other's
label. Rows that agree in a few flags or grades, or hold only what fills gaps, are separate observations.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from adasampling._features.cleaning import column_medians
from adasampling._inputs import RowSource, densified, row_slices
from adasampling._runtime import run_tasks

_MOST_CELLS_COUNTED = 1 << 22
_FEWEST_ROWS_COUNTED, _MOST_ROWS_COUNTED = 50, 50_000
# A row that occurs this many times as often as the typical one is a placeholder, such as the columns' means.
_CROWD = 50
_SHORT_LIST = 50
# At most this many equal rows, and one in this many of those in question, so that enough groups remain.
_FEW = 5
_ODD = np.uint64(0x9E3779B97F4A7C15)


def first_copies(
    source: RowSource, rows: np.ndarray, *, wary: bool, sample: Any = None, n_jobs: int | None = 1
) -> np.ndarray:
    """For each of the sorted ``rows``, return the position among them of its first copy, or else its own.

    ``sample`` is some of the table's rows that are in memory already. Without it they are read, if needed.

    In coarse measurements, a true copy may have its equal by chance somewhere in the table. Whoever loses
    little by a mistake is ``wary``: then a few equal rows need only be unlikely in a short list.
    """
    own = np.arange(len(rows))
    if len(rows) < 2 or not source.shape[1]:
        return own
    prints = np.concatenate(run_tasks(_read_prints, _in_parts(source, rows), source, n_jobs=n_jobs))
    codes = pd.factorize(prints)[0]
    if codes.max() == len(rows) - 1:
        return own
    _, first, counts = np.unique(codes, return_index=True, return_counts=True)
    census, is_copied = _Census.of(source if sample is None else RowSource(sample)), counts > 1
    parts = _in_parts(source, rows[first[is_copied]])
    needed = np.concatenate([census.fewest_to_repeat(densified(source[part])) for part in parts])
    are_few = wary & (counts[is_copied] <= min(_FEW, len(rows) / _FEW))
    n_in_question = np.minimum(source.shape[0], np.where(are_few, _SHORT_LIST, np.inf))
    is_copied[is_copied] = needed > np.log(n_in_question)
    return np.where(is_copied[codes], first[codes], own)


def joined_groups(*groupings: np.ndarray) -> np.ndarray:
    """Join the rows that share a code in any grouping, and number the groups as they first appear."""
    n_rows = len(groupings[0])
    codes = [pd.factorize(grouping)[0] for grouping in groupings]
    firsts = np.concatenate([np.unique(own, return_index=True)[1][own] for own in codes])
    links = np.ones(len(firsts)), (np.tile(np.arange(n_rows), len(groupings)), firsts)
    return connected_components(sparse.csr_array(links, shape=(n_rows, n_rows)), directed=False)[1]


def have_copies(codes: np.ndarray) -> np.ndarray:
    return pd.Index(codes).duplicated(keep=False)


@dataclass(frozen=True)
class _Census:
    """What the rows of a sample hold. Equal rows count once, so that copies do not make themselves likely.

    A value is plain if it is a gap or its column's median, and marked otherwise.
    """

    medians: np.ndarray
    rows: pd.Series
    """How often each fingerprint occurs. The next two count layouts of marked values, and those values."""
    layouts: pd.Series
    cells: pd.Series
    n_marked: np.ndarray
    """For each column."""

    @classmethod
    def of(cls, source: RowSource) -> Self:
        n_rows, n_columns = source.shape
        size = np.clip(_MOST_CELLS_COUNTED // n_columns, _FEWEST_ROWS_COUNTED, _MOST_ROWS_COUNTED)
        chosen = np.random.default_rng(0).choice(n_rows, min(size, n_rows), replace=False)
        values = densified(source[np.sort(chosen)])
        medians, prints = column_medians(values), pd.Series(_fingerprints(values))
        distinct = values[~prints.duplicated().to_numpy()]
        marked = _marked(distinct, medians)
        layouts = pd.Series(_fingerprints(marked)).value_counts(sort=False)
        cells = pd.Series(_cell_keys(distinct, marked)).value_counts(sort=False)
        return cls(medians, prints.value_counts(), layouts, cells, marked.sum(axis=0))

    def fewest_to_repeat(self, values: np.ndarray) -> np.ndarray:
        """For each row, the log of the number of rows among which chance explains an equal one.

        It does once it repeats the row half as often as the table's rows are repeated.
        """
        marked, occurrences = _marked(values, self.medians), _counts(self.rows, _fingerprints(values))
        repeated = max((self.rows > 1).sum(), 1) / len(self.rows)
        is_placeholder = ~marked.any(axis=1) | (occurrences > _CROWD * self.rows.median())
        return np.where(
            is_placeholder, 0, np.log(repeated / 2) - self._log_chance(values, marked, occurrences > 0)
        )

    def _log_chance(self, values: np.ndarray, marked: np.ndarray, is_counted: np.ndarray) -> np.ndarray:
        """The chance that another row is marked in the same columns, and then with the same values."""

        def log_share(part: np.ndarray, whole: Any, itself: np.ndarray) -> np.ndarray:
            # What no other row holds is rare, and the more surely so the more rows were seen.
            unseen = len(self.rows) ** -0.5
            return np.log((part - itself + unseen) / (whole - itself + unseen))

        alike = np.where(marked, self.n_marked, len(self.rows) - self.n_marked)
        layout = log_share(alike, len(self.rows), is_counted[:, None]).sum(axis=1)
        # Gaps and zeros come in blocks of columns, which makes a layout far commoner than that product.
        others = _counts(self.layouts, _fingerprints(marked)) - is_counted
        with np.errstate(divide="ignore"):
            layout = np.maximum(layout, np.log(others / len(self.rows)))
        row, column = np.nonzero(marked)
        same = _counts(self.cells, _cell_keys(values, marked))
        return layout + np.bincount(row, log_share(same, self.n_marked[column], is_counted[row]), len(values))


def _marked(values: np.ndarray, medians: np.ndarray) -> np.ndarray:
    return (values != medians) & ~np.isnan(values)


def _counts(counted: pd.Series, keys: np.ndarray) -> np.ndarray:
    return counted.reindex(keys, fill_value=0).to_numpy()


def _in_parts(source: RowSource, rows: np.ndarray) -> list[np.ndarray]:
    return [rows[part] for part in row_slices(len(rows), source.shape[1])]


def _read_prints(source: RowSource, rows: np.ndarray) -> np.ndarray:
    return _fingerprints(source[rows])


def _fingerprints(values: Any) -> np.ndarray:
    """Return 64 bits for each row. A zero adds nothing, whether it is stored or not."""
    factors = _column_factors(values.shape[1])
    if not sparse.issparse(values):
        return _scrambled(values) @ factors
    totals = np.append(np.uint64(0), np.cumsum(_scrambled(values.data) * factors[values.indices]))
    return np.diff(totals[values.indptr])


def _cell_keys(values: np.ndarray, marked: np.ndarray) -> np.ndarray:
    return _scrambled(values[marked]) ^ _column_factors(values.shape[1])[np.nonzero(marked)[1]]


def _column_factors(n_columns: int) -> np.ndarray:
    return np.random.PCG64(0).random_raw(n_columns) | np.uint64(1)


def _scrambled(values: np.ndarray) -> np.ndarray:
    """Spread each value over all bits. Adding 0 turns −0 into 0, and every NaN becomes the same one."""
    numbers = np.add(values, 0, dtype=np.float64)
    numbers[np.isnan(numbers)] = np.nan
    bits = numbers.view(np.uint64)
    bits ^= bits >> np.uint64(32)
    bits *= _ODD
    bits ^= bits >> np.uint64(32)
    return bits
