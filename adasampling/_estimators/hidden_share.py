"""``estimate_hidden_share``."""

from collections.abc import Hashable

from adasampling._estimators.adaptive import AdaSamplingClassifier
from adasampling._runtime import one_call
from adasampling._types import ClassifierChoice, Data, Parameters, PerRow, Seed


@one_call
def estimate_hidden_share(
    X: Data,
    y: PerRow,
    classifier: ClassifierChoice = "rbf-svm",
    *,
    classifier_params: Parameters | None = None,
    pos_label: Hashable = None,
    random_state: Seed = 0,
    n_jobs: int | None = None,
) -> float:
    """Estimate the share of positives among the unlabeled rows, from five-fold held-out scores.

    It assumes that the labelled positives are a random sample of all positives. Where the classes overlap
    it is too high. Where the features carry no signal it nears 1, and a warning says that it means nothing.
    """
    model = AdaSamplingClassifier(
        classifier,
        classifier_params=classifier_params,
        n_rounds=0,
        threshold="auto",
        pos_label=pos_label,
        random_state=random_state,
        n_jobs=n_jobs,
    )
    return model.fit(X, y).hidden_share_
