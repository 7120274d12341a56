import h5py
import numpy as np
import pytest
from anndata.io import read_elem, write_elem
from sklearn.naive_bayes import GaussianNB

import adasampling as ada
from adasampling._engine import Engine, Pool, mean_probabilities, member_scores
from adasampling._registry import discovery
from adasampling._registry.contract import Plugin
from adasampling._registry.saving import restored, saved
from adasampling._runtime import one_call
from adasampling.numerics import SavedAsArrays
from adasampling.testing import check_classifier
from adasampling_robust.blend import Blend

BUNDLED = ["svm", "knn", "logit", "lda", "wKNN", "rbf-svm", "ridge-logit", "kernel-lda", "blend"]


class Centroids(SavedAsArrays):
    """It gives decisions only, and lists its classes backwards."""

    def __init__(self, sharpness=1.0):
        self.sharpness = sharpness

    def fit(self, X, y):
        self.classes_ = np.array([1, 0])
        self.centres_ = np.array([X[y == label].mean(axis=0) for label in self.classes_])
        return self

    def decision_function(self, X):
        return self.sharpness * (X - self.centres_.mean(axis=0)) @ (self.centres_[1] - self.centres_[0])


@pytest.fixture(autouse=True)
def no_registered_names(monkeypatch):
    monkeypatch.setattr(discovery, "_registered", {})


@one_call
def fit(classifier, params=None, n_classes=2, shape=(90, 5), n_members=1, **extras):
    y = np.arange(shape[0]) % n_classes
    X = np.random.default_rng(0).normal(y[:, None], size=shape)
    engine = Engine(Plugin(classifier, params), X, **extras)
    return engine.fit([Pool(np.arange(len(y)), y)], range(1, n_members + 1)), X + 0.1


def assert_survives_a_file(members, X, folder):
    with h5py.File(folder / "model.h5", "w") as file:
        write_elem(file, "member", saved(members[0].fitted))
        copy = restored(read_elem(file["member"]))
    np.testing.assert_array_equal(copy.probabilities(X), members[0].fitted.probabilities(X))
    # A file gives arrays back by row, and only some processors would show the difference.
    learnt = members[0].fitted.own_model.to_arrays()
    assert not [name for name, values in learnt.items() if np.isfortran(np.asarray(values))]


@pytest.mark.parametrize("name", BUNDLED)
def test_every_bundled_classifier_predicts_the_same_from_a_file(name, tmp_path):
    for n_classes in (2, 3) if Plugin(name).multi_class else (2,):
        assert_survives_a_file(*fit(name, n_classes=n_classes), tmp_path)


@pytest.mark.parametrize(
    ("classifier", "params"), [("KNN", {"k": 11}), ("kernel-lda", {"gamma": 3}), (Blend(n_trees=0), None)]
)
def test_parameters_and_instances_are_kept(classifier, params, tmp_path):
    assert_survives_a_file(*fit(classifier, params, shape=(40, 60)), tmp_path)


def test_a_class_of_ones_own_needs_a_name_on_both_sides(tmp_path):
    members, X = fit(Centroids(0.3))
    with pytest.raises(ada.PluginError, match=r"register_classifier\('a-name', Centroids\)"):
        saved(members[0].fitted)
    ada.register_classifier("centroids", lambda: Centroids())
    assert_survives_a_file(members, X, tmp_path)
    record = saved(members[0].fitted)
    discovery._registered.clear()
    with pytest.raises(ada.PluginError, match=r"'centroids', which is missing. Call register_classifier"):
        restored(record)


def test_a_record_can_only_name_a_plugin():
    record = saved(fit("lda")[0][0].fitted)
    with pytest.raises(ada.PluginError, match=r"'Counter', which is missing. Install collections"):
        restored(record | {"classifier": "collections:Counter"})


def test_a_classifier_without_the_hook_says_so():
    with pytest.raises(ada.PluginError, match=r"'GaussianNB' cannot be saved.*to_arrays"):
        saved(fit(GaussianNB())[0][0].fitted)


def test_check_classifier_finds_a_broken_hook():
    class Forgetful(Centroids):
        def to_arrays(self):
            return {"classes_": self.classes_, "centres_": self.centres_}

    class Opaque(Centroids):
        def to_arrays(self):
            return super().to_arrays() | {"inner_": GaussianNB()}

    with pytest.raises(ada.PluginError, match=r"saving: from_arrays\(to_arrays\(\)\) predicts differently"):
        check_classifier(Forgetful(0.1))
    with pytest.raises(ada.PluginError, match="'inner_' is of type GaussianNB"):
        check_classifier(Opaque())


def test_feature_groups_reach_only_a_classifier_that_names_them():
    class Grouped(GaussianNB):
        def fit(self, X, y, feature_groups):
            self.groups_ = feature_groups
            return super().fit(X, y)

    groups = np.array([-1, 0, 0, 1, 1])
    assert fit(Grouped(), feature_groups=groups)[0][0].fitted.model.groups_.tolist() == groups.tolist()
    assert len(fit(GaussianNB(), feature_groups=groups)[0]) == 1
    with pytest.raises(ada.PluginError, match="requires feature_groups"):
        fit(Grouped())
    check_classifier(Grouped())


def test_member_scores_average_all_members_and_show_twenty():
    members, X = fit("blend", n_members=22)
    mean, singles = member_scores(members, X)
    np.testing.assert_array_equal(mean, one_call(mean_probabilities)(members, X, n_jobs=1)[:, 1])
    assert singles.shape == (90, 20)
    np.testing.assert_array_equal(singles[:, 19], members[19].fitted.probabilities(X)[:, 1])
