"""Tell when a query is not on the scale of the table that a model was fitted on."""

from dataclasses import replace

import numpy as np

from adasampling._features import Evening, Preparation, Projection
from adasampling._inputs import RowSource, densified
from adasampling._messages import counted, first_few, warn

_ROWS_CHECKED = 200
_LEAST_SHARE_OUTSIDE = 0.1
_FEWEST_OUTSIDE = 5
# Fewer rows may all be small by chance.
_FEWEST_TO_BE_SMALL = 20
_FEWEST_COLUMNS = 3
_OTHER_UNIT = 20
# Logarithms of smaller numbers are not much smaller than those.
_SHRUNK_BY_LOGS = 8
_DEVIATIONS = 6
_MOST_DEVIATIONS_OF_A_MARKER = 30


def warn_of_another_scale(preparation: Preparation, query: RowSource) -> None:
    """It goes by what every saved model holds. A shift is no sign, since a query may be all positives."""
    scaling, cleaning, n_rows = preparation.scaling, preparation.cleaning, query.shape[0]
    if scaling is None:
        return
    lowest, highest, size = _expected(scaling)
    rows = np.sort(np.random.default_rng(0).choice(n_rows, min(n_rows, _ROWS_CHECKED), replace=False))
    # Gaps stay gaps, since what fills them is on the model's scale.
    gaps = np.full(len(cleaning.places), np.nan)
    values = densified(replace(cleaning, median=gaps, mean=gaps).apply(query[rows]))
    mean = (cleaning.mean - cleaning.shift) / cleaning.unit
    if (off := _outside(values, lowest, highest) | _too_small(values, size, mean)).any():
        first = np.flatnonzero(off)[0]
        given, usual = np.nanmean(values[:, first], dtype=float), cleaning.mean[first]
        warn(
            f"The query is far from the scale that the model was fitted on in {off.sum():,} of "
            f"{counted(len(off), 'column')}: {first_few(preparation.columns[off])}. The first averages about "
            f"{given * cleaning.unit[first] + cleaning.shift[first]:.3g}, against {usual:.3g} then. "
            "The scores may mislead. Give the query the same units, logarithms and normalisation as the "
            "ranked table, or rank both tables together."
        )


def _expected(scaling: Evening | Projection) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each column: the two bounds that hardly any row passes, and the size of a usual value.

    The size is 0 where a group of rows may well be tiny throughout, as in p-values or markers.
    """
    if isinstance(scaling, Projection):
        size, scale = np.abs(scaling.mean), scaling.scale
        # A column that is 0 but for a few rows has a small mean, and those rows lie many deviations out.
        rarity = 4 * scale / np.maximum(size, 4 * scale / _MOST_DEVIATIONS_OF_A_MARKER)
        reach = (_DEVIATIONS + rarity) * scale
        return scaling.mean - reach, scaling.mean + reach, size * (size > np.maximum(scale, 1))
    low, high = scaling.knots[scaling.ends[:-1]], scaling.knots[scaling.ends[1:] - 1]
    margin = (high - low) / 2
    lowest = np.where(low > 0, np.maximum(low - margin, low / 2), low - margin)
    pieces = (np.split(part, scaling.ends[1:-1]) for part in (scaling.levels, scaling.knots))
    usual = [np.interp([-1, -0.5, 0, 0.5, 1], *curve) for curve in zip(*pieces, strict=True)]
    return lowest, high + margin, np.median(np.abs(usual), axis=1) * ((low < 0) | (high > 1))


def _outside(values: np.ndarray, lowest: np.ndarray, highest: np.ndarray) -> np.ndarray:
    n_outside = ((values < lowest) | (values > highest)).sum(axis=0)
    n_measured = (~np.isnan(values)).sum(axis=0)
    # A row or two may be outliers in some columns, but not in most.
    always = (n_outside == n_measured) & (n_measured > 0)
    in_most = always.sum() >= max(_FEWEST_COLUMNS, len(always) / 2)
    return (n_outside >= np.maximum(_FEWEST_OUTSIDE, _LEAST_SHARE_OUTSIDE * n_measured)) | (always & in_most)


def _too_small(values: np.ndarray, usual: np.ndarray, mean: np.ndarray) -> np.ndarray:
    """Logarithms, and values in a larger unit, can lie within the range, all at the end nearest to 0."""
    sizes = np.abs(values)
    largest, enough = np.fmax.reduce(sizes), (sizes > 0).sum(axis=0) >= _FEWEST_TO_BE_SMALL
    telling = enough & (mean > _SHRUNK_BY_LOGS)
    logged = telling & (largest < mean / 2)
    in_most = logged.sum() >= max(_FEWEST_COLUMNS, telling.sum() / 2)
    return (enough & (largest < usual / _OTHER_UNIT)) | (logged & in_most)
