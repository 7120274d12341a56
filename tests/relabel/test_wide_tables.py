import numpy as np

import adasampling as ada
from adasampling._relabel.reference import rows as reference_rows


def test_a_wide_table_is_learnt_from_enough_rows_for_its_components(monkeypatch):
    monkeypatch.setattr(reference_rows, "_MOST_ROWS_LEARNT", 100)
    rng = np.random.default_rng(0)
    truth = np.arange(1500) % 3
    X = rng.normal(size=(1500, 200)) + 0.2 * rng.choice([-1, 1], (3, 200))[truth]
    model = ada.fit_labels(X, truth, max_samples=50, n_estimators=5, n_rounds=0)
    assert 950 <= len(model.class_model.points) <= 1050
