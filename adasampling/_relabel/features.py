"""From the caller's matrix to the labelled rows that are learnt from, as a few columns on one scale."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse

from adasampling._features import MOST_ROWS_SAMPLED, Preparation, Projection, column_extremes, column_moments
from adasampling._inputs import LabelledMatrix
from adasampling._messages import counted, first_few
from adasampling._relabel.giveaway import giveaway_notes
from adasampling._relabel.options import LabelOptions
from adasampling._relabel.sampling import sample_of_each
from adasampling._relabel.screening import looks_like_counts, unmeasured, wild
from adasampling._relabel.space import widest_columns
from adasampling.errors import AdaSamplingError

# Scaled by its deviation alone, a gene seen in two cells would dwarf every other in those cells.
_LARGEST_SCALED_VALUE = 10
_MOST_ROWS_LEARNT = 10_000
_ROWS_FOR_A_COLUMN = 5
_FEWEST_LEARNT_OF_A_CLASS = 50


@dataclass(frozen=True)
class Reference:
    """The labelled rows that are learnt from."""

    rows: np.ndarray
    codes: np.ndarray
    features: Any
    preparation: Preparation
    n_filled: np.ndarray
    unmeasured: np.ndarray
    """Only in a class that has no other rows."""
    wild_rows: np.ndarray
    """Positions in the table. They are not among ``rows``."""
    is_counts: bool
    notes: list[str]

    @property
    def n_components(self) -> int:
        """0 if the columns were not reduced."""
        return 0 if loadings_of(self.preparation) is None else self.features.shape[1]

    @property
    def units(self) -> np.ndarray:
        """What each feature was divided by. Components given as columns lose their order of size by that."""
        scaling = self.preparation.scaling
        if isinstance(scaling, Projection) and scaling.loadings is None:
            return scaling.scale
        return np.ones(self.features.shape[1])


def loadings_of(preparation: Preparation) -> np.ndarray | None:
    return preparation.scaling.loadings if isinstance(preparation.scaling, Projection) else None


def prepared_reference(matrix: LabelledMatrix, codes: np.ndarray, options: LabelOptions) -> Reference:
    """Unlabelled rows play no part: a batch of them would turn the components towards itself."""
    rows = np.flatnonzero(codes >= 0)
    if options.max_samples is not None:
        # With few rows for each column, components fit the sample's noise and fail on the other rows.
        for_components = min(_ROWS_FOR_A_COLUMN * matrix.n_columns, MOST_ROWS_SAMPLED)
        most = max(_MOST_ROWS_LEARNT, 2 * options.max_samples, for_components)
        rows = rows[sample_of_each(codes[rows], most, _FEWEST_LEARNT_OF_A_CLASS)]
    sample = part_of(matrix, rows).require_finite(allow_missing=True)
    notes = giveaway_notes(sample, codes[rows])
    usable = _sparing_classes(~unmeasured(sample.values), codes[rows])
    rows, sample = rows[usable], part_of(sample, np.flatnonzero(usable))
    preparation, features, left_out = _prepared(sample, options)
    tame = _sparing_classes(~wild(widest_columns(features)[1], codes[rows]), codes[rows])
    if not tame.all():
        notes.append(
            f"Set aside {counted(int((~tame).sum()), 'row')} with extreme values, which may be codes for "
            f"'missing': {first_few(sample.rows[~tame])}. Their labels are kept."
        )
        sample = part_of(sample, np.flatnonzero(tame))
        preparation, features, left_out = _prepared(sample, options)
    is_counts = looks_like_counts(sample.values)
    if is_counts:
        notes.append(
            f"{matrix.name} looks like raw counts, in which the depth of a row hides its class. Scale each "
            "row to one total and take logarithms first, as scanpy's normalize_total and log1p do."
        )
    rows, wild_rows = rows[tame], rows[~tame]
    gaps, blank = preparation.cleaning.gaps(sample.values), unmeasured(sample.values)
    return Reference(
        rows, codes[rows], features, preparation, gaps, blank, wild_rows, is_counts, left_out + notes
    )


def part_of(matrix: LabelledMatrix, rows: np.ndarray) -> LabelledMatrix:
    """Read sorted, distinct rows into memory."""
    values = matrix.source[slice(0, len(rows)) if len(rows) == matrix.n_rows else rows]
    # Sums depend on the layout in their last digit.
    values = values if sparse.issparse(values) else np.ascontiguousarray(values)
    return replace(matrix, values=values, row_ids=matrix.rows[rows])


def _sparing_classes(usable: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """Every class needs a row to learn from."""
    return usable | (np.bincount(codes, usable) == 0)[codes]


def _prepared(sample: LabelledMatrix, options: LabelOptions) -> tuple[Preparation, Any, list[str]]:
    preparation, survey = Preparation.fit(sample, partial(_projection, options))
    # Gaps are counted later, in all rows.
    left_out = replace(survey, n_filled=np.zeros(0)).notes
    if not len(preparation.columns):
        raise AdaSamplingError(
            " ".join([f"{sample.name} has no numeric column that varies among the labelled rows.", *left_out])
        )
    features = preparation.transform_all(sample.source, options.n_jobs)
    return (
        preparation,
        features if sparse.issparse(features) else np.ascontiguousarray(features, float),
        left_out,
    )


def _projection(options: LabelOptions, values: Any) -> Projection | None:
    if options.n_components is None:
        return None
    (mean, variance), (lowest, highest) = column_moments(values), column_extremes(values)
    reach = np.maximum(highest - mean, mean - lowest)
    scale = np.maximum(np.sqrt(variance), reach / _LARGEST_SCALED_VALUE)
    if options.is_embedding:
        # Standardised, 50 principal components have no leading 30.
        scale = np.full_like(scale, scale.max())
    return Projection.fit(values, scale, options.n_components, n_jobs=options.n_jobs)
