"""``fit_labels`` and ``relabel``."""

from collections.abc import Hashable, Iterable
from typing import Literal

import numpy as np
import pandas as pd

from adasampling._engine import DEFAULT_MAX_SAMPLES
from adasampling._inputs import row_values
from adasampling._messages import warn
from adasampling._registry.contract import Plugin
from adasampling._relabel.batches import read_batches
from adasampling._relabel.decision import confusion_table, decide, result_table
from adasampling._relabel.features import prepared_reference
from adasampling._relabel.labels import read_labels
from adasampling._relabel.learning import assess_table, learn
from adasampling._relabel.model import Labeller, LabelModel
from adasampling._relabel.options import Doubt, LabelOptions
from adasampling._relabel.query import filled_note
from adasampling._relabel.reading import colours_of, embedding_of, read_matrix, read_probabilities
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
    plugin, doubt = Plugin(classifier, classifier_params), Doubt(min_confidence, max_novelty)
    is_embedding, running = use_rep not in (None, "X"), (random_state, n_jobs, progress)
    options = LabelOptions(
        plugin, n_components, is_embedding, n_estimators, n_rounds, max_samples, noise_rate, *running
    )
    matrix = read_matrix(data, axis, layer, use_rep, use_raw, exclude=[labels, batch])
    given = read_labels(row_values(matrix, labels, argument("labels")), unlabeled)
    batches = read_batches(matrix, batch)
    predictions = read_probabilities(matrix, probabilities, given.classes)

    reference = prepared_reference(matrix, given.codes, options)
    learnt = learn(reference, batches, options)
    found, remarks = assess_table(matrix, reference, learnt, given.codes, batches, batch is None, n_jobs)
    decision = decide(given, reference, learnt, found, batches, predictions, options.noise_rate)

    notes = [*given.notes, *reference.notes, *filled_note(found.n_filled), *remarks, *decision.notes]
    for note in notes:
        warn(note)
    table = result_table(given, decision, found.novelty, doubt)
    table.attrs = options.recorded(doubt, reference.n_components, found.n_filled, decision.noise_rate)
    return LabelModel(
        *(reference.preparation, learnt.members, axis, layer, use_rep),
        table=table,
        probabilities=given.classes.table(decision.probabilities, matrix.rows),
        confusion=confusion_table(given, decision),
        embedding=embedding_of(matrix),
        colours=colours_of(matrix, given.values),
        notes=notes,
        codes=given.codes,
        labeller=Labeller(given.classes, learnt.judge, doubt, use_raw, reference.is_counts),
    )


@one_call
def relabel(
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
) -> pd.DataFrame:
    """Find wrong labels, and suggest a label for every row.

    Each row is judged by models that were not trained on it, and their evidence is weighed against its
    given label. ``fit_labels`` does the same, and keeps the model.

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
        10,000 rows are learnt from, or twice ``max_samples``, or five for each column up to 50,000. With
        None, all are.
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
    return fit_labels(
        data, labels, axis=axis, layer=layer, use_rep=use_rep, n_components=n_components,
        classifier=classifier, classifier_params=classifier_params, n_estimators=n_estimators,
        n_rounds=n_rounds, max_samples=max_samples, random_state=random_state, n_jobs=n_jobs,
        progress=progress, batch=batch, unlabeled=unlabeled, noise_rate=noise_rate,
        probabilities=probabilities, min_confidence=min_confidence, max_novelty=max_novelty, use_raw=use_raw,
    ).table  # fmt: skip
