"""``fit_labels`` and ``relabel``."""

from collections.abc import Hashable, Iterable
from inspect import signature
from typing import Literal, Unpack

import numpy as np
import pandas as pd

from adasampling._engine import DEFAULT_MAX_SAMPLES
from adasampling._features import have_copies
from adasampling._inputs import row_values
from adasampling._messages import warn
from adasampling._notes import texts_of
from adasampling._registry.contract import Plugin
from adasampling._relabel.class_model.model import ClassModel
from adasampling._relabel.class_model.pooling import calibrated
from adasampling._relabel.model import LabelModel
from adasampling._relabel.noise_model.correction import corrected
from adasampling._relabel.options import LabelOptions, checked, recorded
from adasampling._relabel.query_map.assessment import assess_table, filled_notes
from adasampling._relabel.query_map.columns import other_ids
from adasampling._relabel.reference.expression import without_counts
from adasampling._relabel.reference.labels import read_labels
from adasampling._relabel.reference.reading import (
    colours_of,
    embedding_of,
    read_batches,
    read_matrix,
    read_probabilities,
)
from adasampling._relabel.reference.rows import prepared_reference
from adasampling._relabel.tables import confusion_table, result_table
from adasampling._runtime import one_call
from adasampling._spelling import argument
from adasampling._types import Axis, ClassifierChoice, Data, Parameters, PerRow, Seed


@one_call
def fit_labels(
    data: Data,
    labels: PerRow,
    *,
    axis: Axis = "obs",
    layer: str | None = None,
    use_rep: str | None = None,
    n_components: int | None = 30,
    classifier: ClassifierChoice = "kernel-lda",
    classifier_params: Parameters | None = None,
    n_estimators: int = 20,
    n_rounds: int = 3,
    max_samples: int | None = DEFAULT_MAX_SAMPLES,
    random_state: Seed = 0,
    n_jobs: int | None = None,
    progress: bool | None = None,
    batch: PerRow | Literal[False] | None = None,
    unlabeled: Hashable | Iterable[Hashable] = None,
    noise_rate: float | None = None,
    probabilities: pd.DataFrame | np.ndarray | str | None = None,
    min_confidence: float | None = None,
    max_novelty: float | None = None,
    use_raw: bool = False,
) -> LabelModel:
    """Check labels as ``relabel`` does, with the same arguments, and keep what was learnt.

    Returns
    -------
    A ``LabelModel``. It holds ``relabel``'s table and the evidence behind it, labels other tables with
    ``predict``, and is written to a file with ``save``.
    """
    options, plugin = checked(locals()), Plugin(classifier, classifier_params)
    matrix = read_matrix(data, labels, options)
    given = row_values(matrix, labels, argument("labels"))
    coded, notes = read_labels(given, options["unlabeled"])
    ids = other_ids(matrix)
    matrix, scale_notes = without_counts(matrix, coded.codes)
    batches = read_batches(matrix, batch)
    supplied = read_probabilities(matrix, probabilities, coded)

    reference = prepared_reference(matrix, coded, batches, options)
    class_model, held_out = ClassModel.fit(reference, plugin, options)
    found, query_notes = assess_table(reference, class_model, held_out, options)
    evidence, noise = (
        (found.evidence, held_out.noise) if supplied is None else calibrated(supplied, reference)
    )
    correction = corrected(reference, held_out.neighbours, evidence, found.is_blank, noise, options)

    notes += [*scale_notes, *reference.notes, *filled_notes(found), *query_notes, *correction.notes]
    for text in texts_of(notes, "warning", "caution"):
        warn(text)
    table = result_table(given, coded, correction, found, options)
    table.attrs = recorded(
        options, plugin.name, reference.n_components, int(found.n_filled.sum()), correction.noise_rate
    )
    if n_copies := int(have_copies(reference.stand_ins).sum()):
        table.attrs["n_copies"] = n_copies
    if scale_notes:
        table.attrs["log_normalised"] = True
    return LabelModel(
        preparation=reference.preparation,
        members=class_model.members,
        axis=axis,
        layer=layer,
        use_rep=use_rep,
        table=table,
        probabilities=coded.table(correction.probabilities, matrix.rows),
        confusion=confusion_table(coded, correction.probabilities),
        embedding=embedding_of(matrix),
        colours=colours_of(matrix, given),
        remarks=notes,
        labels=coded,
        class_model=class_model,
        is_counts=False,
        other_ids=ids.iloc[reference.preparation.cleaning.places].reset_index(drop=True),
        use_raw=use_raw,
        min_confidence=options["min_confidence"],
        max_novelty=options["max_novelty"],
    )


@one_call
def relabel(data: Data, labels: PerRow, **options: Unpack[LabelOptions]) -> pd.DataFrame:
    """Find wrong labels, and suggest a label for every row.

    Each row is judged by models that were not trained on it or on a copy of it, and their evidence is weighed
    against its given label. ``fit_labels`` does the same, and keeps the model.

    Parameters
    ----------
    data
        A DataFrame, array, sparse matrix or AnnData. Missing values get the column's median, and text,
        empty and constant columns are left out. A backed or lazy AnnData is read a block at a time.
    labels
        A column's name, or one label a row, of at most 500 classes. Missing and blank labels mean "not
        labelled".
    axis, layer, use_rep
        As in ``prioritize``.
    n_components
        A wider table is reduced to this many principal components. None keeps the columns as they are.
    classifier, classifier_params
        A name from ``available_classifiers()`` or an unfitted classifier that takes this many classes.
    n_estimators, n_rounds, max_samples
        Members of the ensemble, adaptive rounds, and the most rows in one member's sample. Of a large table,
        10,000 rows are learnt from, or twice ``max_samples``. With None, all are.
    random_state, n_jobs, progress
        The seed; the number of cores (all by default); whether to show a bar (by default, on a terminal).
    batch
        A column's name, or one value a row. Each batch may be shifted, and have more or fewer wrong labels.
        By default the unlabelled rows count as one new batch, and with False they do not.
    unlabeled
        A label, or several, that mean "not labelled", such as ``"Unknown"`` or -1.
    noise_rate
        The share of labels to flag, in place of an estimate. Fewer are flagged if the features dispute fewer.
    probabilities
        Another model's held-out predictions, to judge the labels by: rows × classes, or a key of ``obsm``.
        Columns are named after the classes, or else in sorted order.
    min_confidence, max_novelty
        A row with less confidence or more novelty is left without a suggestion.
    use_raw
        Read the ``.raw`` of an AnnData.

    Returns
    -------
    A DataFrame in the order of ``data``: ``label``, ``suggested``, ``confidence`` in the suggestion,
    ``flagged`` where another class is likelier than the given label, ``label_quality``, which is low for a
    doubtful label, and ``novelty``, which is high for a row unlike every class. ``attrs`` holds the settings
    and the ``noise_rate``.
    """
    return fit_labels(data, labels, **options).table


# So that ``help`` shows each option with its default.
relabel.__signature__ = signature(fit_labels).replace(return_annotation=pd.DataFrame)  # type: ignore[attr-defined]
