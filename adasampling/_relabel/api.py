"""``relabel``."""

from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from adasampling._engine import DEFAULT_MAX_SAMPLES, Engine, out_of_bag_probabilities, spawn_seeds
from adasampling._inputs import as_matrix, row_values
from adasampling._messages import first_few, warn, whole_number
from adasampling._registry.contract import Plugin
from adasampling._relabel.features import prepared_features
from adasampling._relabel.labels import columns_like, read_labels
from adasampling._relabel.posterior import class_posterior
from adasampling._relabel.rare import swallowed_classes
from adasampling._relabel.sampling import HeldOutScheme
from adasampling._runtime import one_call, progress_bar


@one_call
def relabel(
    data: Any,
    labels: Any,
    *,
    axis: str = "obs",
    layer: str | None = None,
    use_rep: str | None = None,
    n_components: int | None = 30,
    classifier: Any = "kernel-lda",
    classifier_params: dict[str, Any] | None = None,
    n_estimators: int = 20,
    n_rounds: int = 3,
    max_samples: int | None = DEFAULT_MAX_SAMPLES,
    random_state: Any = 0,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> pd.DataFrame:
    """Find wrong labels, and suggest a label for every row.

    Each row is judged by the members of an adaptive ensemble that were not trained on it, and their evidence
    is weighed against its given label.

    Parameters
    ----------
    data
        A DataFrame, array, sparse matrix or AnnData. Missing values get the column's median, and text,
        empty and constant columns are left out.
    labels
        A column's name, or one label a row. Missing and blank labels mean "not labelled".
    axis, layer, use_rep
        As in ``prioritize``.
    n_components
        A wider table is reduced to this many principal components. None keeps the columns as they are.
    classifier, classifier_params
        A name from ``available_classifiers()`` or an unfitted classifier that takes this many classes.
    n_estimators, n_rounds, max_samples
        Members of the ensemble, adaptive rounds, and the most rows in one sample.
    random_state, n_jobs, progress
        The seed; the number of cores (all by default); whether to show a bar (by default, on a terminal).

    Returns
    -------
    A DataFrame in the order of ``data``: ``label``, ``suggested``, ``confidence`` in the suggestion, and
    ``flagged`` where it differs from a given label. ``attrs`` holds the settings and the ``noise_rate``.
    """
    n_components = None if n_components is None else whole_number("n_components", n_components)
    max_samples = None if max_samples is None else whole_number("max_samples", max_samples, minimum=2)
    n_estimators = whole_number("n_estimators", n_estimators)
    n_rounds = whole_number("n_rounds", n_rounds, minimum=0)
    round_seed, member_seed = spawn_seeds(random_state, 2)
    plugin = Plugin(classifier, classifier_params)
    matrix = as_matrix(
        data, name="data", axis=axis, layer=layer, use_rep=use_rep, exclude=[labels], skip_text=True
    )
    given = read_labels(row_values(matrix, labels, "labels"))
    if len(copies := columns_like(given, matrix)):
        warn(
            f"The column {first_few(copies)} repeats the labels, and so vouches for wrong ones too. Drop it."
        )
    features = prepared_features(matrix, n_components, n_jobs)
    with progress_bar(progress, n_rounds + n_estimators, "fit") as bar:
        _, members = Engine(plugin, features.values, n_jobs=n_jobs, bar=bar).run(
            HeldOutScheme(given.codes, max_samples),
            spawn_seeds(round_seed, n_rounds),
            spawn_seeds(member_seed, n_estimators),
        )
        evidence = out_of_bag_probabilities(members, features.values, n_jobs=n_jobs)
    posterior, noise = class_posterior(evidence, given.codes)
    suggested = posterior.argmax(axis=1)
    kept = swallowed_classes(given.codes, suggested)
    if len(kept):
        warn(
            f"Kept the labels of {first_few(given.named(kept))}, since the class would all but vanish. "
            "It is too small to judge, or the features do not set it apart: see the confidence."
        )
    suggested = np.where(np.isin(given.codes, kept), given.codes, suggested)
    table = pd.DataFrame(
        {
            "label": given.values.array.copy(),
            "suggested": given.named(suggested),
            "confidence": posterior[np.arange(len(suggested)), suggested],
            "flagged": (given.codes >= 0) & (suggested != given.codes),
        },
        index=matrix.rows.copy(),
    )
    table.attrs = {
        "classifier": plugin.name,
        "n_components": features.n_components,
        "n_estimators": n_estimators,
        "n_rounds": n_rounds,
        "random_state": int(random_state) if isinstance(random_state, Integral) else "given",
        "n_filled": features.n_filled,
        "noise_rate": noise.rate,
    }
    return table
