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
    """Estimate at most what share of the unlabeled rows is positive, from five-fold held-out scores.

    Negatives that look positive are counted too, so the true share may be far smaller. A warning says so
    where the classes overlap, or where the features carry no signal and the estimate nears 1. It assumes
    that the labelled positives are a random sample of all: if they are the obvious ones, it can be too low.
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
