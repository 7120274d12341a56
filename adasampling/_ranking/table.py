"""Read the user's table once, for any number of sets of positives."""

from dataclasses import dataclass, replace
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd

from adasampling._ids import IdMatcher, dates_among
from adasampling._inputs import LabelledMatrix, as_matrix, as_privileged, row_values
from adasampling._messages import counted, first_few, one_of
from adasampling._ranking.columns import prepare_columns
from adasampling._ranking.duplicates import RULES, merge_repeats, shared_codes
from adasampling._ranking.features import Features
from adasampling._ranking.motif import Motif
from adasampling.errors import AdaSamplingError


@dataclass(frozen=True)
class Table:
    """The rows to rank. Where repeated ids are merged, there are fewer than in ``matrix``."""

    matrix: LabelledMatrix
    """Without its values, so that those read from a backed file do not stay in memory."""
    ids: pd.Index
    merged_into: np.ndarray
    duplicates: str
    matcher: IdMatcher
    groups: np.ndarray | None
    features: Features
    cautions: list[str]
    """What the user should look at, which is also given as warnings."""
    remarks: list[str]


def read_rows(options: SimpleNamespace, sets: list[Any]) -> Table:
    """``options`` holds the arguments of ``prioritize``."""
    one_of("duplicates", options.duplicates, RULES)
    annotations = (*sets, options.background, options.sequences, options.groups)
    matrix = as_matrix(
        options.data,
        name="data",
        axis=options.axis,
        layer=options.layer,
        use_rep=options.use_rep,
        exclude=annotations,
        skip_text=True,
    )
    merged, merged_into = merge_repeats(matrix.require_finite(allow_missing=True), options.duplicates)
    first_rows = np.unique(merged_into, return_index=True)[1]
    motif = privileged = groups = None
    if options.sequences is not None:
        windows = row_values(matrix, options.sequences, "sequences").astype(object)
        motif = Motif(windows.groupby(merged_into).first().set_axis(merged.rows))
    if options.privileged is not None:
        privileged = as_privileged(options.privileged, matrix)[first_rows]
    if options.groups is not None:
        groups = shared_codes(row_values(matrix, options.groups, "groups").iloc[first_rows])
    matcher = IdMatcher(merged.rows, options.aliases)
    features = Features(prepare_columns(merged, options.n_jobs), motif, privileged)
    cautions = _cautions(features, merged.rows)
    if not len(features.weights):
        raise AdaSamplingError(" ".join(["data has no numeric column that varies.", *cautions]))
    remarks = _remarks(features, matrix.n_rows - merged.n_rows, options.duplicates)
    names_only = replace(matrix, values=np.empty((matrix.n_rows, 0)))
    return Table(
        names_only, merged.rows, merged_into, options.duplicates, matcher, groups, features, cautions, remarks
    )


def _cautions(features: Features, ids: pd.Index) -> list[str]:
    notes = features.columns.cleaned.notes
    if features.motif and features.motif.n_missing:
        notes.append(
            f"Scored {counted(features.motif.n_missing, 'row')} with no sequence as a neutral motif."
        )
    if ids.dtype.kind not in "iuf" and (dates := dates_among(ids)):
        notes.append(
            f"The table has {counted(len(dates), 'id')} like a symbol that a spreadsheet turned into a date: "
            f"{first_few(dates, 30)}."
        )
    return notes


def _remarks(features: Features, n_merged: int, duplicates: str) -> list[str]:
    columns, notes = features.columns, []
    if columns.loadings is not None:
        notes.append(
            f"Reduced {len(columns.names):,} columns to {columns.loadings.shape[1]} principal "
            "components and a signature of the positives."
        )
    if n_merged:
        notes.append(f"Merged {counted(n_merged, 'row')} into others of the same id, by {duplicates!r}.")
    return notes
