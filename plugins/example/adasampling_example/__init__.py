"""A classifier plugin in one function. Copy this folder to start your own."""

from sklearn.ensemble import RandomForestClassifier


def forest(n_estimators: int = 50) -> RandomForestClassifier:
    # random_state stays unset, so that adasampling gives each fit a seed of its own.
    return RandomForestClassifier(n_estimators=n_estimators, min_samples_leaf=2)
