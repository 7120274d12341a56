"""``estimate_hidden_share``."""

from typing import Any

from adasampling._estimators.adaptive import AdaSamplingClassifier


def estimate_hidden_share(
    X: Any,
    y: Any,
    classifier: Any = "rbf-svm",
    *,
    classifier_params: dict[str, Any] | None = None,
    pos_label: Any = None,
    random_state: Any = 0,
    n_jobs: int | None = None,
) -> float:
    """Estimate the share of positives among the unlabeled rows, from five-fold held-out scores.

    It assumes that the labelled positives are a random sample of all positives. Where the classes overlap
    it is too high, and where the features carry no signal it nears 1.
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
