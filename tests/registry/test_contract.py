import threading

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.naive_bayes import GaussianNB

import adasampling as ada
from adasampling._random import Stream
from adasampling._registry.contract import Plugin
from adasampling.testing import check_classifier


def spoiled(spoil):
    class Spoiled(GaussianNB):
        def predict_proba(self, X):
            return spoil(super().predict_proba(X))

    return Spoiled()


class Reversed(GaussianNB):
    def fit(self, X, y):
        self.inner_, self.classes_ = GaussianNB().fit(X, y), np.unique(y)[::-1]
        return self

    def predict_proba(self, X):
        return self.inner_.predict_proba(X)[:, ::-1]


class Scribbler(GaussianNB):
    def fit(self, X, y):
        X -= X.mean(axis=0)
        return super().fit(X, y)


class Unseeded(GaussianNB):
    def fit(self, X, y):
        return super().fit(X + np.random.default_rng().normal(size=X.shape) / 10, y)


class Locked(GaussianNB):
    def fit(self, X, y):
        self.lock_ = threading.Lock()
        return super().fit(X, y)


class Batchwise(GaussianNB):
    def predict_proba(self, X):
        return 0.9 * super().predict_proba(X) + 0.1 * super().predict_proba(X).mean(axis=0)


class NeedsPrivileged(GaussianNB):
    def fit(self, X, y, X_privileged):
        np.testing.assert_array_equal(X_privileged, -X)
        return super().fit(X, y)


@pytest.fixture
def use(study):
    def run(classifier, **options):
        return ada.adaSample(study.known, study.rest, study.table, study.table, classifier, **options)

    return run


@pytest.mark.filterwarnings("ignore::adasampling.AdaSamplingWarning")
@pytest.mark.parametrize("name", ada.available_classifiers())
def test_bundled_classifiers_keep_the_contract(name):
    assert check_classifier(name) is None


@pytest.mark.parametrize(
    ("classifier", "complaint"),
    [
        (Scribbler(), "read-only"),
        (Unseeded(), "One seed gave two results"),
        (Locked(), "cannot be sent to another process"),
        (Batchwise(), "depend on the other rows"),
        (spoiled(np.fliplr), "follow classes_"),
    ],
)
def test_the_check_finds_breaches(classifier, complaint):
    with pytest.raises(ada.PluginError, match=complaint):
        check_classifier(classifier)


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (lambda p: p * np.nan, "NaN"),
        (lambda p: p[:, 1], r"shape \(200,\) instead of \(200, 2\)"),
        (lambda p: 3 * p, "outside 0 to 1"),
        (lambda p: p / 2, "do not sum to 1"),
    ],
)
def test_bad_output_names_the_plugin(use, spoil, complaint):
    with pytest.raises(ada.PluginError, match=f"'Spoiled' returned .*{complaint}"):
        use(spoiled(spoil))


def test_columns_are_placed_by_classes(use):
    assert use(Reversed()).equals(use(GaussianNB()))


def test_an_unset_seed_comes_from_the_stream(use):
    forest = RandomForestClassifier(3)
    assert use(forest).equals(use(forest))
    assert not hasattr(forest, "estimators_")


def test_privileged_rows_are_matched_by_name(use, study):
    assert use(NeedsPrivileged(), privileged=-study.table[::-1]).equals(use(GaussianNB()))
    with pytest.raises(ada.PluginError, match="requires X_privileged"):
        use(NeedsPrivileged())
    with pytest.raises(ada.PluginError, match="cannot use privileged"):
        use("lda", privileged=study.table)


def test_parameters_shared_between_sets_reach_every_fit_of_a_copy():
    class Sharing(GaussianNB):
        def shared_params(self, X, y, samples):
            return {self.shared_name: np.array([1 - y.mean(), y.mean()])}

        shared_name = "priors"

    plugin, X, y = Plugin(Sharing()), np.arange(8.0)[:, None], np.array([0, 1, 0, 0, 0, 1, 0, 0])
    informed = plugin.informed(plugin.shared_params(X, y, np.split(np.arange(8), 2)))
    priors = [
        chosen.fit(X[:2], y[:2], Stream(1)).model.class_prior_.tolist() for chosen in (plugin, informed)
    ]
    assert priors == [[0.5, 0.5], [0.75, 0.25]]
    check_classifier(Sharing())
    Sharing.shared_name = "unknown"
    with pytest.raises(ada.PluginError, match=r"sharing between sets: .* failed in shared_params"):
        check_classifier(Sharing())
