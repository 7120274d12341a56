"""The paragraph of methods for labels leaves out nothing that shaped the result."""

import html
import inspect
import re
from pathlib import Path

import anndata
import numpy as np
import pandas as pd
import pytest
from sklearn.naive_bayes import GaussianNB

import adasampling as ada

pytestmark = pytest.mark.filterwarnings("ignore::adasampling.AdaSamplingWarning")

WITHOUT_BEARING = {"n_jobs": 2, "progress": True}
DESCRIBED = [
    ("axis", "var", "its variables were the rows"),
    ("layer", "logs", "the layer “logs”"),
    ("use_rep", "X_pca", "the representation “X_pca”"),
    ("use_raw", True, ".raw"),
    ("n_components", 2, "2 principal components"),
    ("n_components", None, "neither standardised nor reduced"),
    ("classifier", GaussianNB(), "the classifier “GaussianNB”"),
    ("classifier_params", {"alpha": 0.5}, "alpha=0.5"),
    ("n_estimators", 4, "4 members"),
    ("n_rounds", 0, "no adaptive rounds"),
    ("max_samples", 50, "at most 50 rows"),
    ("max_samples", None, "3 members, "),
    ("random_state", 7, "seed 7"),
    ("batch", "run", "Batches in “run”"),
    ("batch", np.arange(60) % 2, "The given batches"),
    ("batch", False, "of one batch"),
    ("unlabeled", iter(["c", -1]), "labelled 'c', -1 counted as unlabelled"),
    ("noise_rate", 0.05, "set to 5.0%"),
    ("probabilities", "other", "probabilities that we supplied in “other”"),
    ("min_confidence", 0.8, "confidence below 0.8"),
    ("max_novelty", 0.5, "novelty above 0.5"),
]


def checked(**options):
    """The table is symmetric, so that either axis can be labelled."""
    codes = np.arange(60) // 20
    noise = np.random.default_rng(0).normal(size=(60, 60))
    values = noise + noise.T + 4 * (codes[:, None] == codes)
    rows = pd.DataFrame({"type": np.array([*"abc"])[codes], "run": np.arange(60) % 2}).rename(index=str)
    stored = {"X_pca": values[:, ::10], "other": 0.1 + 0.7 * np.eye(3)[codes]}
    cells = anndata.AnnData(values, rows, rows, obsm=stored, layers={"logs": values})
    cells.raw = cells.copy()
    return ada.relabel(cells, "type", **{"n_estimators": 3, "n_rounds": 1, "n_jobs": 1} | options)


@pytest.fixture
def paragraph(written):
    return lambda result: html.unescape(re.search("We checked the labels[^<]*", written(result).summary)[0])


def test_every_option_is_described_or_has_no_bearing():
    _, _, *options = inspect.signature(ada.relabel).parameters
    assert {*options} == {*WITHOUT_BEARING, *(name for name, _, _ in DESCRIBED)}
    pd.testing.assert_frame_equal(checked(**WITHOUT_BEARING), checked(), check_exact=True)


@pytest.mark.parametrize(("name", "value", "phrase"), DESCRIBED)
def test_an_option_is_described_only_when_it_is_used(paragraph, name, value, phrase):
    assert phrase in paragraph(checked(**{name: value}))
    assert phrase not in paragraph(checked())


def test_supplied_probabilities_are_not_passed_off_as_our_own(paragraph):
    text = paragraph(checked(probabilities=0.1 + 0.7 * np.eye(3)[np.arange(60) // 20]))
    assert "probabilities that we supplied from another model" in text
    assert "not trained on it" not in text
    assert "not trained on it" in paragraph(checked())


def test_unlabelled_rows_are_said_to_be_a_batch(paragraph):
    assert "as one new batch" in paragraph(checked(unlabeled="c"))
    assert "as one new batch" not in paragraph(checked(unlabeled="c", batch=False))


def test_what_was_not_recorded_is_not_claimed(paragraph):
    old = ada.load_model(Path(__file__).parents[1] / "relabel" / "label_model_1.h5")
    assert "kernel-lda" in paragraph(old)
    assert "not trained on it" not in paragraph(old)
    bare = checked()
    bare.attrs = {}
    assert paragraph(bare).endswith(f"{ada.__version__}. Another class was likelier for 0 rows.")
