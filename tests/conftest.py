from types import SimpleNamespace

import matplotlib
import numpy as np
import pandas as pd
import pytest
from hypothesis import settings

import adasampling as ada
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


@pytest.fixture
def module():
    """400 genes, of which the first 60 form a module: they interact, share terms and are a little higher."""
    rng, ids = np.random.default_rng(0), np.array([f"G{number}" for number in range(400)], dtype=object)
    ends = np.vstack([rng.integers(0, 60, (240, 2)), rng.integers(0, 400, (1200, 2))])
    terms = {f"term {number}": rng.choice(ids, 20, replace=False).tolist() for number in range(40)}
    terms |= {f"module {number}": rng.choice(ids[:60], 15, replace=False).tolist() for number in range(5)}
    values = rng.normal(size=(400, 4)) + np.outer(np.arange(400) < 60, [1, 0, 0, 0])
    edges = pd.DataFrame(ids[ends], columns=["a", "b"])
    return SimpleNamespace(
        table=pd.DataFrame(values, ids, ["up", "b", "c", "d"]),
        edges=edges,
        terms=terms,
        evidence=[ada.evidence.Network(edges, name="net"), ada.evidence.Annotations(terms, name="terms")],
        known=ids[:25].tolist(),
        hidden=ids[25:60].tolist(),
    )
