import pickle
from concurrent.futures import ThreadPoolExecutor

import anndata
import numpy as np
import pandas as pd
import pytest
import sklearn
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.base import clone
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from adasampling import AdaSamplingError
from adasampling_spupil import SPUPIL, in_loop

EXEMPT = {
    "check_classifiers_classes": "Text labels need pos_label: their order cannot say which are the positives."
}


def fitted(X, y, privileged=None, **parameters):
    return SPUPIL(random_state=0, **parameters).fit(X, y, X_privileged=privileged)


def named(values, prefix):
    return pd.DataFrame(values).rename(index="row{}".format, columns=f"{prefix}{{}}".format)


@pytest.mark.filterwarnings("ignore:invalid value encountered in cast")
@pytest.mark.parametrize("estimator", [SPUPIL(), in_loop(kernel="linear")], ids=["alone", "in loop"])
def test_scikit_learn_checks(estimator):
    results = check_estimator(estimator, expected_failed_checks=EXEMPT, on_skip=None)
    assert {result["check_name"] for result in results if result["status"] == "xfail"} == EXEMPT.keys()


@pytest.mark.parametrize("kernel", ["rbf", "linear"])
def test_new_rows_are_classified_without_privileged_features(draw, kernel):
    train, test = draw(200), draw(1000, seed=1)
    model = fitted(train.X, train.y, train.privileged, kernel=kernel)
    probability = model.predict_proba(test.X)[:, 1]
    assert roc_auc_score(test.truth, probability) > 0.9
    assert model.score(test.X, test.truth) > 0.8
    # The labels alone would put the prevalence at 0.2.
    assert probability.mean() == pytest.approx(0.4, abs=0.1)


def test_pos_label_may_name_the_first_class(sample):
    X, y, privileged, _ = sample
    reference = fitted(X, y, privileged)
    model = fitted(X, np.where(y, "known", "unknown"), privileged, pos_label="known")
    assert model.classes_.tolist() == ["known", "unknown"]
    assert_allclose(model.predict_proba(X), reference.predict_proba(X)[:, ::-1])
    assert_array_equal(model.predict(X) == "known", reference.predict(X) == 1)


def test_every_container_gives_the_same_scores_and_is_left_unchanged(sample):
    X, y, privileged, _ = sample
    X.flags.writeable = privileged.flags.writeable = False
    expected = fitted(X, y, privileged).decision_function(X)
    frame, privileged_frame = named(X, "gene"), named(privileged, "assay")
    adata = anndata.AnnData(frame, obsm={"assay": privileged})
    for data, extra in [
        (frame, privileged_frame.iloc[::-1]),
        (sparse.csr_array(X), sparse.csc_matrix(privileged)),
        (adata, "assay"),
    ]:
        assert_allclose(fitted(data, y, extra).decision_function(data), expected, atol=1e-6)
    assert_array_equal(frame, X)
    assert_array_equal(adata.X, X)


def test_the_units_of_the_columns_do_not_matter(sample):
    X, y, privileged, _ = sample
    rescaled = X * [1e-6, 1, 1e3, 1e6] + [0, -50, 0, 1e7]
    expected = fitted(X, y, privileged).decision_function(X)
    assert_allclose(fitted(rescaled, y, 1e4 * privileged).decision_function(rescaled), expected, atol=1e-4)


def test_columns_in_another_order_are_refused(sample):
    adata = anndata.AnnData(named(sample.X, "gene"))
    with pytest.raises(AdaSamplingError, match="same order"):
        fitted(adata, sample.y).predict(adata[:, ::-1])


@pytest.mark.parametrize("routing", [False, True])
def test_a_pickled_grid_search_over_a_pipeline_predicts_as_a_direct_fit(sample, routing):
    X, y, privileged, _ = sample
    with sklearn.config_context(enable_metadata_routing=routing):
        model = SPUPIL(random_state=0)
        if routing:
            model.set_fit_request(X_privileged=True)
        pipeline = make_pipeline(StandardScaler(), model)
        search = GridSearchCV(
            pipeline, {"spupil__theta": [2, 5]}, scoring="roc_auc", cv=2, error_score="raise"
        )
        search.fit(X, y, **{"X_privileged" if routing else "spupil__X_privileged": privileged})
    direct = fitted(X, y, privileged, theta=search.best_params_["spupil__theta"])
    assert_allclose(pickle.loads(pickle.dumps(search)).predict_proba(X), direct.predict_proba(X), atol=1e-6)


def test_threads_do_not_disturb_each_other(draw):
    model = SPUPIL(max_pairs=300, rank=20, random_state=0)

    def scores(seed):
        X, y, privileged, _ = draw(seed=seed)
        return clone(model).fit(X, y, privileged).decision_function(X)

    with ThreadPoolExecutor(4) as pool:
        assert_array_equal(list(pool.map(scores, range(4))), [scores(seed) for seed in range(4)])


DEGENERATE = {
    "one positive": lambda X, y, Z: (X, np.arange(len(y)) == 0, Z),
    "one unlabeled": lambda X, y, Z: (X, np.arange(len(y)) > 0, Z),
    "two rows": lambda X, y, Z: (X[:2], [0, 1], Z[:2]),
    "repeated rows": lambda X, y, Z: (np.tile(X[:6], (10, 1)), y, np.tile(Z[:6], (10, 1))),
    "constant X": lambda X, y, Z: (np.full_like(X, 0.1), y, Z),
    "constant privileged": lambda X, y, Z: (X, y, np.full_like(Z, 0.1)),
    "wide and constant": lambda X, y, Z: (np.ones((len(y), 600)), y, np.ones((len(y), 40))),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kernel", ["rbf", "linear"])
@pytest.mark.parametrize("case", DEGENERATE)
def test_degenerate_data_still_converges(sample, case, kernel):
    X, y, privileged = DEGENERATE[case](*sample[:3])
    model = fitted(X, y, privileged, kernel=kernel, privileged_kernel=kernel)
    assert model.solver_status_ == "optimal"
    assert np.abs(model.decision_function(X)).max() < 50


@pytest.mark.parametrize("setting", [{"C": 1e-4}, {"C": 1e3}, {"theta": 1e4}, {"gamma": 1e-5}])
def test_extreme_settings_still_converge(sample, setting):
    model = fitted(*sample[:3], **setting)
    assert model.solver_status_ == "optimal"
    assert roc_auc_score(sample.truth, model.predict_proba(sample.X)[:, 1]) > 0.85


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (
            lambda table: table.rename(index=str.upper),
            "60 rows of the 60 in X cannot be found in X_privileged",
        ),
        (lambda table: table.to_numpy()[1:], "X_privileged has 59 rows"),
        (lambda table: table.assign(extra=table.iloc[:, 0].drop("row7")), r"X_privileged .*NaN.* row 'row7'"),
        (lambda table: "assay", "AnnData"),
    ],
)
def test_unusable_privileged_rows_are_named(sample, spoil, message):
    with pytest.raises(AdaSamplingError, match=message):
        fitted(named(sample.X, "gene"), sample.y, spoil(named(sample.privileged, "assay")))


@pytest.mark.parametrize(
    ("y", "message"),
    [
        ([0, 1] * 5, "10 labels"),
        ([1] * 60, "one class"),
        ([0, 1, 2] * 20, "3 classes"),
        (["a", "b"] * 30, "pos_label"),
    ],
)
def test_unusable_labels_are_named(sample, y, message):
    with pytest.raises(AdaSamplingError, match=message):
        fitted(sample.X, y)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *((name, "nonsense") for name in SPUPIL().get_params()),
        ("C", 0),
        ("C2", -1),
        ("theta", np.inf),
        ("gamma", np.nan),
        ("reliable_fraction", 1.5),
        ("rank", 2.5),
        ("max_iter", True),
        ("neighbor_space", "joined"),
    ],
)
def test_unusable_settings_are_named(sample, name, value):
    with pytest.raises(AdaSamplingError, match=name):
        SPUPIL(**{name: value}).fit(sample.X, sample.y)
