"""From the caller's matrix to the labelled rows that are learnt from, as a few columns on one scale."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from adasampling._features import Cleaning, Preparation, Projection, column_extremes, column_moments
from adasampling._inputs import LabelledMatrix, RowSource
from adasampling._messages import counted, first_few
from adasampling._notes import Note
from adasampling._relabel.options import LabelOptions
from adasampling._relabel.reference.checks import giveaway_notes, unmeasured, wild
from adasampling._relabel.reference.copies import copies_notes, find_stand_ins
from adasampling._relabel.reference.expression import looks_like_logarithms, stored, with_stored
from adasampling._relabel.reference.labels import Labels
from adasampling._relabel.reference.space import FEWEST_ROWS_SHIFTED, Space, labelled_shifts, widest_columns
from adasampling.errors import AdaSamplingError

# Scaled by its deviation alone, a gene seen in two cells would dwarf every other in those cells.
_LARGEST_SCALED_VALUE = 10
_MOST_ROWS_LEARNT = 10_000
_ROWS_FOR_A_COLUMN = 5
_FEWEST_LEARNT_OF_A_CLASS = 50


@dataclass(frozen=True)
class Reference:
    matrix: LabelledMatrix
    labels: Labels
    batches: np.ndarray
    """Like the matrix and the labels, of the whole table."""
    stand_ins: np.ndarray
    """For each row of the table, the copy of it that may be learnt from, or else the row itself."""
    wild_rows: np.ndarray
    rows: np.ndarray
    """The labelled rows that are learnt from, which the next four describe. No wild row is among them."""
    features: Any
    points: np.ndarray
    n_filled: np.ndarray
    is_blank: np.ndarray
    """Without measurements. Such a row is learnt from only if its class has no other."""
    preparation: Preparation
    space: Space
    shifts: dict[int, np.ndarray]
    """What was taken off the features and points of each batch that has enough of these rows."""
    expression: Any
    """The clean values of those rows, or None if they do not look like logarithms of gene expression."""
    notes: list[Note]

    @property
    def codes(self) -> np.ndarray:
        return self.labels.codes[self.rows]

    @property
    def n_components(self) -> int:
        """0 if the columns were not reduced."""
        return 0 if loadings_of(self.preparation) is None else self.features.shape[1]

    @property
    def unscaled_points(self) -> np.ndarray:
        """Components that are given as columns lose their order of size by scaling, and regain it here."""
        values, scaling = self.points * self.space.scale, self.preparation.scaling
        if isinstance(scaling, Projection) and scaling.loadings is None:
            return values * scaling.scale[self.space.columns]
        return values


def prepared_reference(
    matrix: LabelledMatrix, labels: Labels, batches: np.ndarray, options: LabelOptions
) -> Reference:
    """Unlabelled rows play no part: a batch of them would turn the components towards itself."""
    codes, stand_ins = labels.codes, find_stand_ins(matrix, labels.codes, options["n_jobs"])
    rows = np.unique(stand_ins[codes >= 0])
    every, max_samples = None, options["max_samples"]
    if max_samples is not None and len(rows) > (most := max(_MOST_ROWS_LEARNT, 2 * max_samples)):
        # With few rows for each column, components fit a sample's noise and fail on the other rows.
        every = matrix.source.of_rows(rows) if most < _ROWS_FOR_A_COLUMN * matrix.n_columns else None
        rows = rows[sample_of_each(codes[rows], most, _FEWEST_LEARNT_OF_A_CLASS)]
    sample = part_of(matrix, rows).require_finite(allow_missing=True)
    notes = giveaway_notes(sample, codes[rows]) + copies_notes(matrix.rows, codes, stand_ins)
    usable = _sparing_classes(~unmeasured(sample.values), codes[rows])
    rows, sample = rows[usable], part_of(sample, np.flatnonzero(usable))
    preparation, features, left_out = _prepared(sample, every, options)

    tame = _sparing_classes(~wild(widest_columns(features)[1], codes[rows]), codes[rows])
    rows, wild_rows = rows[tame], np.flatnonzero(np.isin(stand_ins, rows[~tame]))
    if len(wild_rows):
        text = (
            f"Set aside {counted(len(wild_rows), 'row')} with extreme values, which may be codes for "
            f"'missing': {first_few(matrix.rows[wild_rows])}. Their labels are kept."
        )
        notes.append(Note("odd rows", "warning", text))
        sample = part_of(sample, np.flatnonzero(tame))
        preparation, features, left_out = _prepared(sample, every, options)
    clean = preparation.cleaning.apply(sample.values)
    is_expression = options["use_rep"] in (None, "X") and looks_like_logarithms(clean)

    space = Space.fit(features, codes[rows])
    shifts = labelled_shifts(space.points(features), codes[rows], batches[rows])
    features = space.moved(features, shifts[batches[rows]])
    shifted = np.flatnonzero(np.bincount(batches[rows]) >= FEWEST_ROWS_SHIFTED)
    return Reference(
        matrix=matrix,
        labels=labels,
        batches=batches,
        stand_ins=stand_ins,
        wild_rows=wild_rows,
        rows=rows,
        features=features,
        points=space.points(features),
        n_filled=preparation.cleaning.gaps(sample.values),
        is_blank=unmeasured(sample.values),
        preparation=preparation,
        space=space,
        shifts={int(batch): shifts[batch] for batch in shifted},
        expression=clean if is_expression else None,
        notes=[Note("columns", "warning", text) for text in left_out] + notes,
    )


def sample_of_each(groups: np.ndarray, most: int, fewest: int) -> np.ndarray:
    """Return the sorted positions of about ``most`` rows, topped up to ``fewest`` of each group.

    The seed is fixed, so that a model gives a query the same result every time.
    """
    if len(groups) <= most:
        return np.arange(len(groups))
    shuffled = np.random.default_rng(0).permutation(len(groups))
    turn = pd.Series(shuffled).groupby(groups[shuffled]).cumcount().to_numpy()
    return np.sort(shuffled[(np.arange(len(groups)) < most) | (turn < fewest)])


def part_of(matrix: LabelledMatrix, rows: np.ndarray) -> LabelledMatrix:
    """Read sorted, distinct rows into memory."""
    values = matrix.source[slice(0, len(rows)) if len(rows) == matrix.n_rows else rows]
    # Sums depend on the layout in their last digit.
    values = values if sparse.issparse(values) else np.ascontiguousarray(values)
    return replace(matrix, values=values, row_ids=matrix.rows[rows])


def loadings_of(preparation: Preparation) -> np.ndarray | None:
    return preparation.scaling.loadings if isinstance(preparation.scaling, Projection) else None


def _sparing_classes(usable: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """Every class needs a row to learn from."""
    return usable | (np.bincount(codes, usable) == 0)[codes]


def _prepared(
    sample: LabelledMatrix, every: RowSource | None, options: LabelOptions
) -> tuple[Preparation, Any, list[str]]:
    """The components are those of ``every`` row, if that is given."""
    preparation, survey = Preparation.fit(
        sample, partial(_projection, options) if every is None else lambda _: None
    )
    # Gaps are counted later, in all rows.
    left_out = replace(survey, n_filled=np.zeros(0)).notes
    if not len(preparation.columns):
        raise AdaSamplingError(
            " ".join([f"{sample.name} has no numeric column that varies among the labelled rows.", *left_out])
        )
    if every is not None:
        lowest, highest = column_extremes(survey.values)
        rows = every.mapped(partial(_tamed, preparation.cleaning, lowest.min(), highest.max()))
        preparation = replace(preparation, scaling=_projection(options, rows))
    features = preparation.transform_all(sample.source, options["n_jobs"])
    features = features if sparse.issparse(features) else np.ascontiguousarray(features, float)
    return preparation, features, left_out


def _tamed(cleaning: Cleaning, lowest: float, highest: float, block: Any) -> Any:
    """Only the sample was searched for wild rows."""
    clean = cleaning.apply(block)
    return with_stored(clean, stored(clean).clip(lowest, highest))


def _projection(options: LabelOptions, values: Any) -> Projection | None:
    if options["n_components"] is None:
        return None
    (mean, variance), (lowest, highest) = column_moments(values), column_extremes(values)
    reach = np.maximum(highest - mean, mean - lowest)
    scale = np.maximum(np.sqrt(variance), reach / _LARGEST_SCALED_VALUE)
    if options["use_rep"] not in (None, "X"):
        # Standardised, 50 principal components have no leading 30.
        scale = np.full_like(scale, scale.max())
    return Projection.fit(values, scale, options["n_components"], n_jobs=options["n_jobs"])
