import numpy as np

import adasampling as ada
from adasampling._relabel.reference import rows as reference_rows


def test_a_wide_table_gets_its_components_from_all_rows(monkeypatch):
    monkeypatch.setattr(reference_rows, "_MOST_ROWS_LEARNT", 100)
    rng = np.random.default_rng(0)
    truth = np.arange(1500) % 3
    X = rng.normal(size=(1500, 200)) + 0.2 * rng.choice([-1, 1], (3, 200))[truth]
    model = ada.fit_labels(X, truth, max_samples=50, n_estimators=5, n_rounds=0)
    assert len(model.class_model.points) < 200
    scaling = model.preparation.scaling
    np.testing.assert_allclose(scaling.scale, X.std(axis=0), rtol=5e-3)
    leading = np.linalg.svd((X - X.mean(axis=0)) / scaling.scale, full_matrices=False)[2][0]
    assert abs(leading @ scaling.loadings[:, 0]) > 0.99
