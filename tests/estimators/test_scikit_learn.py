"""The estimators inside scikit-learn's tools, and scikit-learn's classifiers inside them."""

import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.gaussian_process import GaussianProcessClassifier
from sklearn.linear_model import LogisticRegression, RidgeClassifier, SGDClassifier
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeClassifier

import adasampling as ada
from adasampling.metrics import pu_scorer


@pytest.mark.parametrize(
    "inner",
    [
        CalibratedClassifierCV(GaussianNB(), cv=2),
        DecisionTreeClassifier(max_depth=1),
        GaussianProcessClassifier(optimizer=None),
        HistGradientBoostingClassifier(max_iter=3, max_depth=1),
        KNeighborsClassifier(9),
        LinearSVC(),
        MLPClassifier((4,), solver="lbfgs", alpha=1, tol=0.05),
        QuadraticDiscriminantAnalysis(),
        RandomForestClassifier(3, max_depth=1),
        RidgeClassifier(),
        SGDClassifier(alpha=1),
        SVC(),
        make_pipeline(StandardScaler(), LogisticRegression()),
    ],
    ids=lambda inner: type(inner).__name__,
)
def test_any_classifier_fits_inside(small, inner):
    model = ada.AdaSamplingClassifier(inner, n_estimators=3, n_rounds=1, random_state=0, n_jobs=1)
    scores = model.fit(small.X, small.y).predict_proba(small.X)[:, 1]
    assert roc_auc_score(small.truth, scores) > 0.9
    assert not hasattr(inner, "classes_")


def test_clones_and_pickles_predict_the_same(make, small):
    model = make_pipeline(StandardScaler(), make(RandomForestClassifier(2))).fit(small.X, small.y)
    for twin in (pickle.loads(pickle.dumps(model)), clone(model).fit(small.X, small.y)):
        np.testing.assert_array_equal(twin.predict_proba(small.X), model.predict_proba(small.X))


def test_grid_search_needs_no_negatives(small):
    model = ada.AdaSamplingClassifier(SVC(), n_estimators=2, n_rounds=1, pos_label="known", random_state=0)
    search = GridSearchCV(
        make_pipeline(StandardScaler(), model),
        {"adasamplingclassifier__classifier__gamma": [1e4, 0.5]},
        scoring=pu_scorer,
        cv=StratifiedKFold(3, shuffle=True, random_state=0),
    )
    y = np.where(small.y, "known", "unknown")
    assert search.fit(small.X, y).best_index_ == 1
    assert pu_scorer(search, small.X, y) == ada.metrics.pu_score(small.y, search.predict(small.X) == "known")


def test_n_jobs_changes_nothing(make, small):
    one, two = (make("ridge-logit", threshold="auto", n_jobs=n).fit(small.X, small.y) for n in (1, 2))
    assert one.threshold_ == two.threshold_
    np.testing.assert_array_equal(one.predict_proba(small.X), two.predict_proba(small.X))


@pytest.mark.parametrize("classifier", ["rbf-svm", SVC(), RandomForestClassifier(2)], ids=str)
def test_the_callers_data_and_global_state_are_untouched(make, small, classifier):
    X, y = small.X.copy(), small.y.copy()
    before = pickle.dumps(np.random.get_state())  # noqa: NPY002
    make(classifier, random_state=None).fit(X, y).predict(X)
    assert pickle.dumps(np.random.get_state()) == before  # noqa: NPY002
    np.testing.assert_array_equal(X, small.X)
    np.testing.assert_array_equal(y, small.y)


def test_a_search_reaches_the_parameters_of_a_named_classifier(make, small):
    given = {"C": 2.0}
    model = make(classifier_params=given)
    grid = {"classifier__gamma": [1e4, 0.5], "classifier__C": [3.0]}
    folds = StratifiedKFold(2, shuffle=True, random_state=0)
    best = GridSearchCV(model, grid, scoring="roc_auc", cv=folds).fit(small.X, small.truth).best_estimator_
    assert (best.estimators_[0].C, best.estimators_[0].gamma) == (3.0, 0.5)
    assert clone(best).get_params()["classifier__gamma"] == 0.5
    assert model.set_params(classifier__C=5).classifier_params == {"C": 5}
    assert given == {"C": 2.0}
    with pytest.raises(ada.AdaSamplingError, match="depth"):
        model.set_params(classifier__depth=1).fit(small.X, small.y)


def test_a_nested_parameter_is_not_overridden_by_classifier_params(make, small):
    model = make(classifier_params={"tol": 0.01})
    model.set_params(classifier=LogisticRegression(), classifier__tol=0.02)
    assert model.fit(small.X, small.y).estimators_[0].tol == 0.02


@pytest.mark.parametrize("threshold", [0, 0.5, 0.6, 1])
@pytest.mark.parametrize("pos_label", ["a", "z"])
def test_decisions_agree_with_predictions_and_probabilities(make, small, threshold, pos_label):
    model = make("wKNN", threshold=threshold, pos_label=pos_label)
    decisions = model.fit(small.X, np.where(small.y, pos_label, "m")).decision_function(small.X)
    assert np.isfinite(decisions).all()
    np.testing.assert_array_equal(model.classes_[(decisions > 0).astype(int)], model.predict(small.X))
    assert (np.diff(model.predict_proba(small.X)[np.argsort(decisions), 1]) > -1e-12).all()
