"""A seed gives the numbers that it has given since the first release."""

import json
from pathlib import Path

import numpy as np
import pytest

import adasampling as ada
from adasampling_spupil import SPUPIL

PINNED = Path(__file__).with_name("pinned.json")
SEEDED = {"random_state": 7, "n_jobs": 1}
MODELS = {
    "adaptive": ada.AdaSamplingClassifier(**SEEDED),
    "auto": ada.AdaSamplingClassifier(n_estimators=2, n_rounds=1, threshold="auto", **SEEDED),
    "capped": ada.AdaSamplingClassifier("ridge-logit", n_estimators=3, max_samples=30, **SEEDED),
    "noise": ada.AdaSamplingClassifier(mode="noise", n_estimators=3, **SEEDED),
    "bagging": ada.BaggingPUClassifier(**SEEDED),
    "elkan-noto": ada.ElkanNotoClassifier(**SEEDED),
    "elkan-noto capped": ada.ElkanNotoClassifier("ridge-logit", max_samples=50, **SEEDED),
    "spupil in the loop": ada.AdaSamplingClassifier("spupil", n_estimators=1, n_rounds=1, **SEEDED),
    "spupil": SPUPIL(random_state=7),
}


def numbers(name):
    truth = np.arange(150) < 50
    values = np.random.RandomState(0).normal(size=(150, 5)) + 1.2 * truth[:, None]
    X, y = values[:, :3], np.arange(150) < 25
    if name == "hidden share":
        return [ada.estimate_hidden_share(X, y, n_jobs=1)]
    model = MODELS[name].fit(X, y, values[:, 3:] if "spupil" in name else None)
    return [*model.predict_proba(X[::15])[:, 1], getattr(model, "threshold_", 0.5), model.predict(X).sum()]


@pytest.mark.filterwarnings("ignore::adasampling.AdaSamplingWarning")
@pytest.mark.parametrize("name", [*MODELS, "hidden share"])
def test_a_seed_keeps_its_numbers(name):
    np.testing.assert_allclose(numbers(name), json.loads(PINNED.read_text())[name], rtol=0, atol=1e-7)
