"""Containers, label forms and bad input, for all three estimators."""

import anndata
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.exceptions import NotFittedError
from sklearn.neighbors import KNeighborsClassifier

import adasampling as ada


def test_every_container_gives_the_same_probabilities(make, small):
    expected = make().fit(small.X, small.y).predict_proba(small.X)
    obs = pd.DataFrame({"known": small.y}, index=[f"cell{row}" for row in range(150)])
    for X, y in [
        (pd.DataFrame(small.X, columns=["a", "b"]), pd.Series(small.y)),
        (pd.DataFrame(small.X, columns=["a", "a"]), small.y),
        (small.X.tolist(), small.y.tolist()),
        (sparse.csr_matrix(small.X), small.y),
        (sparse.coo_array(small.X), small.y),
        (anndata.AnnData(sparse.csc_matrix(small.X), obs=obs), "known"),
    ]:
        np.testing.assert_allclose(make().fit(X, y).predict_proba(X), expected, atol=1e-12)


@pytest.mark.parametrize(
    ("unlabeled", "positive", "pos_label", "dtype"),
    [
        (-1, 1, None, int),
        (False, True, None, bool),
        (False, True, None, "boolean"),
        (0.0, 1.0, None, float),
        (1, 0, 0, "Int64"),
        ("unknown", "known", "known", "category"),
        ("other", "target", "target", "string"),
    ],
)
def test_label_forms_change_nothing(make, small, unlabeled, positive, pos_label, dtype):
    plain = make("wKNN").fit(small.X, small.y)
    y = pd.Series([positive if label else unlabeled for label in small.y], dtype=dtype)
    model = make("wKNN", pos_label=pos_label).fit(small.X, y)
    column = model.classes_.tolist().index(positive)
    np.testing.assert_array_equal(model.predict_proba(small.X)[:, column], plain.predict_proba(small.X)[:, 1])
    np.testing.assert_array_equal(model.predict(small.X) == positive, plain.predict(small.X) == 1)


@pytest.mark.parametrize("positive", ["a", "z"])
def test_predict_agrees_with_argmax_on_tied_votes(small, positive):
    model = ada.AdaSamplingClassifier("wKNN", n_estimators=2, n_rounds=0, pos_label=positive, random_state=0)
    probabilities = model.fit(small.X, np.where(small.y, positive, "m")).predict_proba(small.X)
    assert np.isclose(probabilities[:, 0], 0.5).any()
    np.testing.assert_array_equal(model.predict(small.X), model.classes_[probabilities.argmax(axis=1)])


@pytest.mark.parametrize("classifier", ["rbf-svm", "ridge-logit", "lda", KNeighborsClassifier()], ids=str)
@pytest.mark.parametrize("count", [1, 2, 4])
@pytest.mark.parametrize("rare", [0, 1])
@pytest.mark.filterwarnings("ignore::adasampling.AdaSamplingWarning")
def test_a_tiny_class_gives_probabilities_or_is_named(make, small, classifier, count, rare):
    y = np.where(np.arange(40) < count, rare, 1 - rare)
    try:
        outcome = make(classifier).fit(small.X[40:80], y).predict_proba(small.X)
    except ada.AdaSamplingError as error:
        outcome = str(error)
    if isinstance(outcome, str):
        assert f"class {rare} has {count} row" in outcome
    else:
        assert ((outcome >= 0) & (outcome <= 1)).all()


@pytest.mark.parametrize(
    ("y", "settings", "message"),
    [
        ([1] * 6, {}, "only one class, 1"),
        ([0, 1, 2] * 2, {}, "3 classes"),
        (["a", "b"] * 3, {}, "pos_label which of 'a', 'b'"),
        ([0, 1] * 3, {"pos_label": 2}, "pos_label is 2"),
        ([0, 1, np.nan] * 2, {}, "position 2"),
        ([0, 1] * 2, {}, "4 labels, but X has 6 rows"),
        ([1] + [0] * 5, {"threshold": "auto"}, "class 1 has 1 row"),
        ([0, 1] * 3, {"threshold": 2}, "threshold must be"),
        ([0, 1] * 3, {"threshold": True}, "threshold must be"),
        ([0, 1] * 3, {"threshold": "best"}, "threshold must be"),
        ([0, 1] * 3, {"max_samples": 1}, "max_samples must be"),
        ([0, 1] * 3, {"classifier": "nothing"}, "Unknown classifier 'nothing'"),
        ([0, 1] * 3, {"classifier_params": {"C": -1}}, "C and gamma above 0"),
    ],
)
def test_bad_input_names_its_cause(make, small, y, settings, message):
    with pytest.raises(ada.AdaSamplingError, match=message):
        make(**settings).fit(small.X[:6], y)


def test_bad_features_are_named(make, small):
    frame = pd.DataFrame(small.X, columns=["a", "b"])
    model = make("wKNN").fit(frame, small.y)
    with pytest.raises(ada.AdaSamplingError, match="same order"):
        model.predict(frame[["b", "a"]])
    frame.loc[7, "b"] = np.nan
    with pytest.raises(ada.AdaSamplingError, match="row 7, column 'b'"):
        model.predict(frame)


def test_a_failed_refit_leaves_no_half_fitted_model(make, small):
    model = make("wKNN").fit(small.X, small.y)
    with pytest.raises(ada.AdaSamplingError):
        model.fit(small.X, small.y[:100])
    with pytest.raises(NotFittedError):
        model.predict(small.X)
