"""Every result recorded from R, at its own tolerance. See reference/README.md."""

import json
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import adasampling as ada
from adasampling._r.folds import caret_folds


def recorded(name):
    return [
        json.loads(line) for line in (Path(__file__).parent / "reference" / name).read_text().splitlines()
    ]


@cache
def table(name):
    return ada.read_table(ada.datasets.path(f"{name}.csv"))


@pytest.mark.parametrize("case", recorded("random.jsonl"), ids=lambda case: case["call"])
def test_random_stream(case):
    rng = ada.RRandom(case["seed"])
    if case["call"] == "runif":
        result = rng.runif(case["n"])
    elif case["call"] == "sample":
        prob = np.resize(case["prob_pattern"], case["n"]) if "prob_pattern" in case else None
        result = rng.sample(case["n"], case["size"], case["replace"], prob)
        assert rng.runif(1)[0] == case["next_runif"]
    else:
        result = caret_folds(np.array(case["y"]), case["k"], rng)
    assert result.tolist() == case["result"]


@pytest.mark.filterwarnings("ignore::adasampling.AdaSamplingWarning")
@pytest.mark.parametrize(
    "case",
    recorded("cases.jsonl"),
    ids=lambda case: f"{case['call']}-{case['table']}-{case.get('classifier')}",
)
def test_case(case):
    X, truth = table(case["table"]).drop(columns="truth"), table(case["table"])["truth"]
    labels = np.array(list(case["labels"]), dtype=int)
    if case["call"] == "adaSvmBenchmark":
        result = ada.adaSvmBenchmark(X, labels, truth, case["cvSeed"], C=case["C"]).to_numpy().ravel()
    else:
        named = ("classifier", "s", "seed", "C", "sampleFactor", "weights")
        arguments = {name: case[name] for name in named if name in case}
        function = getattr(ada, case["call"])
        result = function(X.index[labels == 1], X.index[labels == 0], X, X.iloc[::4], **arguments)["P"]
    np.testing.assert_allclose(result, case["P"], rtol=0, atol=case["atol"])
