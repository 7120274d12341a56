"""Data on which the estimators cannot do well brings a warning, and ordinary data brings none."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics import roc_auc_score

import adasampling as ada

pytestmark = pytest.mark.filterwarnings("error::adasampling.AdaSamplingWarning")


def quick(classifier="rbf-svm", **settings):
    return ada.AdaSamplingClassifier(classifier, n_estimators=2, n_rounds=1, random_state=0, **settings)


@pytest.mark.parametrize("container", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("value", [0, 0.1])
def test_no_column_varies(small, container, value):
    with pytest.warns(ada.AdaSamplingWarning, match="No column of X varies"):
        quick().fit(container(np.full_like(small.X, value)), small.y)


@pytest.mark.parametrize("container", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("unit", [1e300, 1e-300, [1e200, 1]], ids=str)
def test_extreme_units_change_nothing(small, container, unit):
    X = container(small.X * unit)
    expected = quick().fit(small.X, small.y).predict_proba(small.X)
    np.testing.assert_allclose(quick().fit(X, small.y).predict_proba(X), expected, atol=1e-3)


@pytest.mark.parametrize("dense", [False, True])
def test_word_counts_are_sent_to_a_linear_classifier(dense):
    counts = np.random.default_rng(0).poisson(0.03, (60, 120)).astype(float)
    X, y = counts if dense else sparse.csr_array(counts), np.arange(60) < 15
    with pytest.warns(ada.AdaSamplingWarning, match="9.\\..% of the values in X are zero.*ridge-logit"):
        quick().fit(X, y)
    quick("ridge-logit").fit(X, y)


def test_estimates_say_when_they_have_nothing_to_go_on(gaussians, small):
    noise = gaussians(0, 300, 0.2, apart=0)
    with pytest.warns(ada.AdaSamplingWarning, match="hidden share .* nothing to go on"):
        ada.estimate_hidden_share(noise.X, noise.y, "ridge-logit")
    with pytest.warns(ada.AdaSamplingWarning, match="prior has nothing to go on"):
        quick("ridge-logit", prior="auto").fit(noise.X, noise.y)
    with pytest.warns(ada.AdaSamplingWarning, match="may carry no signal"):
        ada.ElkanNotoClassifier("ridge-logit", random_state=0).fit(noise.X, noise.y)
    assert ada.estimate_hidden_share(small.X, small.y, "ridge-logit") == pytest.approx(0.25, abs=0.06)


def test_a_known_prior_is_all_that_noise_gives(gaussians):
    noise = gaussians(0, 300, 0.2, apart=0)
    probabilities = quick("ridge-logit", prior=0.2).fit(noise.X, noise.y).predict_proba(noise.X)[:, 1]
    assert np.abs(probabilities - 0.2).mean() < 0.08


def test_elkan_noto_names_a_better_classifier_where_an_svm_fails():
    rng = np.random.default_rng(0)
    truth = rng.random(2000) < 0.2
    X, labelled = rng.normal(size=(2000, 5)) + truth[:, None], truth & (rng.random(2000) < 0.4)

    def auroc(classifier, y):
        model = ada.ElkanNotoClassifier(classifier, random_state=0).fit(X[:1000], y[:1000])
        return roc_auc_score(truth[1000:], model.predict_proba(X[1000:])[:, 1])

    with pytest.warns(ada.AdaSamplingWarning, match="unreliable here.*ridge-logit"):
        assert auroc("rbf-svm", labelled) < 0.85
    assert auroc("ridge-logit", labelled) > 0.92
    assert auroc("rbf-svm", truth) > 0.88


def test_thousands_of_hidden_als_genes_are_only_a_loose_bound():
    genes = ada.datasets.genes()
    known = genes.index.isin(ada.datasets.disease_sets()["als"])
    with pytest.warns(ada.AdaSamplingWarning, match="At most about .* may be far smaller"):
        ada.estimate_hidden_share(genes.fillna(genes.median()), known, n_jobs=1)


@pytest.mark.parametrize("setting", ["prior", "threshold"])
def test_an_estimated_share_says_when_classes_overlap(gaussians, setting):
    weak, distinct = (gaussians(0, 2000, 0.1, labelled=0.8, apart=apart) for apart in (1, 3))
    model = quick("ridge-logit", **{setting: "auto"}).set_params(n_rounds=0)
    with pytest.warns(ada.AdaSamplingWarning, match="At most about .* overlap"):
        model.fit(weak.X, weak.y)
    assert model.fit(distinct.X, distinct.y).hidden_share_ == pytest.approx(40 / 1840, abs=0.02)
