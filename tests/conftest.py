from types import SimpleNamespace

import matplotlib
import numpy as np
import pandas as pd
import pytest
from hypothesis import settings

from adasampling._registry import discovery

matplotlib.use("agg")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _no_registered_classifiers(monkeypatch):
    monkeypatch.setattr(discovery, "_registered", {})


@pytest.fixture
def study():
    """200 genes. The first 40 are high in ``up`` and low in ``down``, and half of those are known."""
    values = np.random.default_rng(0).normal(size=(200, 4))
    values[:40] += [2.5, -2.5, 0, 0]
    ids = [f"G{number}" for number in range(200)]
    table = pd.DataFrame(values, pd.Index(ids, name="gene"), ["up", "down", "noise", "other"])
    return SimpleNamespace(table=table, known=ids[:20], hidden=ids[20:40], rest=ids[20:])


@pytest.fixture
def quick():
    """Options that make ``prioritize`` cheap."""
    return {"n_estimators": 3, "n_rounds": 0, "cv": 2, "n_jobs": 1}


@pytest.fixture
def cells():
    """180 cells of three types, of which every tenth carries the next type's label."""
    codes = np.arange(180) // 60
    values = np.random.default_rng(0).normal(size=(180, 6)) + 5 * np.eye(3, 6)[codes]
    wrong, types = np.arange(180) % 10 == 0, np.array(["B", "NK/T", "mono"], dtype=object)
    table = pd.DataFrame(values, [f"c{number}" for number in range(180)], list("abcdef"))
    return SimpleNamespace(table=table, truth=types[codes], given=types[(codes + wrong) % 3], wrong=wrong)
