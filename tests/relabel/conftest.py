from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import adasampling as ada


@pytest.fixture(scope="package")
def atlas():
    """A reference of four types, and a query that holds a fifth too. Tests must not change them."""
    rng = np.random.default_rng(0)
    centres = 0.5 * rng.normal(size=(5, 120)) + 2.5 * (np.arange(120) // 8 == np.arange(5)[:, None])
    names, genes = np.array(["T", "B", "NK/T", "mono", "new"]), [f"g{number}" for number in range(120)]

    def cells(codes, prefix):
        values = centres[codes] + rng.normal(size=(len(codes), 120))
        return pd.DataFrame(values, [f"{prefix}{row}" for row in range(len(codes))], genes), names[codes]

    reference, labels = cells(np.arange(160) % 4, "r")
    query, truth = cells(np.arange(200) % 5, "q")
    return SimpleNamespace(
        reference=reference,
        labels=labels,
        model=ada.fit_labels(reference, labels, n_estimators=6),
        with_new=query,
        is_new=truth == "new",
        query=query[truth != "new"],
        truth=truth[truth != "new"],
        shift=3 * rng.normal(size=120),
    )
