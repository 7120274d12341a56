"""``fit_labels`` and ``relabel``."""

from collections.abc import Callable
from inspect import signature
from typing import Any, ParamSpec, TypeVar

import pandas as pd

from adasampling._features import have_copies
from adasampling._inputs import row_values
from adasampling._messages import warn
from adasampling._notes import texts_of
from adasampling._relabel.class_model.model import ClassModel
from adasampling._relabel.class_model.pooling import calibrated
from adasampling._relabel.model import LabelModel
from adasampling._relabel.noise_model.correction import corrected
from adasampling._relabel.options import LabelCall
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

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def _takes(
    declared: Callable[Arguments, object],
) -> Callable[[Callable[..., Result]], Callable[Arguments, Result]]:
    """Show ``help``, editors and type checkers the arguments of ``declared``."""

    def signed(function: Any) -> Any:
        returned = signature(function).return_annotation
        function.__signature__ = signature(declared).replace(return_annotation=returned)
        return function

    return signed


@one_call
@_takes(LabelCall)
def fit_labels(*arguments: Any, **options: Any) -> LabelModel:
    """Check labels as ``relabel`` does, with the same arguments, and keep what was learnt.

    Returns
    -------
    A ``LabelModel``. It holds ``relabel``'s table and the evidence behind it, labels other tables with
    ``predict``, and is written to a file with ``save``.
    """
    call = LabelCall(*arguments, **options)
    matrix = read_matrix(call)
    given = row_values(matrix, call.labels, argument("labels"))
    labels, notes = read_labels(given, call.words_for_none)
    ids = other_ids(matrix)
    matrix, scale_notes = without_counts(matrix, labels.codes)
    batches = read_batches(matrix, call.batch)
    supplied = read_probabilities(matrix, call.probabilities, labels)

    reference = prepared_reference(matrix, labels, batches, call)
    class_model, held_out = ClassModel.fit(reference, call)
    found, query_notes = assess_table(reference, class_model, held_out, call)
    evidence, noise = found.evidence, held_out.noise
    if supplied is not None:
        evidence, noise = calibrated(supplied, reference)
    correction = corrected(reference, held_out.neighbours, evidence, found.is_blank, noise, call.noise_rate)

    notes += [*scale_notes, *reference.notes, *filled_notes(found), *query_notes, *correction.notes]
    for text in texts_of(notes, "warning", "caution"):
        warn(text)
    table = result_table(given, labels, correction, found, call)
    table.attrs = call.recorded(reference.n_components, int(found.n_filled.sum()), correction.noise_rate)
    if n_copies := int(have_copies(reference.stand_ins).sum()):
        table.attrs["n_copies"] = n_copies
    if scale_notes:
        table.attrs["log_normalised"] = True
    return LabelModel(
        preparation=reference.preparation,
        members=class_model.members,
        axis=call.axis,
        layer=call.layer,
        use_rep=call.use_rep,
        table=table,
        probabilities=labels.table(correction.probabilities, matrix.rows),
        confusion=confusion_table(labels, correction.probabilities),
        embedding=embedding_of(matrix),
        colours=colours_of(matrix, given),
        remarks=notes,
        labels=labels,
        class_model=class_model,
        is_counts=False,
        other_ids=ids.iloc[reference.preparation.cleaning.places].reset_index(drop=True),
        use_raw=call.use_raw,
        min_confidence=call.min_confidence,
        max_novelty=call.max_novelty,
    )


@one_call
@_takes(LabelCall)
def relabel(*arguments: Any, **options: Any) -> pd.DataFrame:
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
    return fit_labels(*arguments, **options).table
