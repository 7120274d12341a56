from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import adasampling as ada


@pytest.fixture(scope="package")
def world():
    """900 genes in 15 modules. A third of each is in any set, and four sets draw on each module."""
    rng, ids = np.random.default_rng(0), pd.Index([f"G{number}" for number in range(900)])
    module, is_ill = np.arange(900) // 60, np.arange(900) % 3 == 0
    within = rng.integers(0, 60, (1500, 2)) + 60 * rng.integers(0, 15, (1500, 1))
    edges = pd.DataFrame(ids.to_numpy()[np.vstack([within, rng.integers(0, 900, (2500, 2))])])
    terms = {f"term {at}": [*rng.choice(ids[module == at % 15], 8), *rng.choice(ids, 12)] for at in range(90)}
    table = pd.DataFrame(rng.normal(size=(900, 4)) + np.outer(is_ill, [1.5, 0, 0, 0]), ids, list("abcd"))
    sets = {f"sign {at}": list(rng.choice(ids[is_ill & (module == at % 15)], 11, False)) for at in range(60)}
    later = {
        name: [*own, *rng.choice(ids[module == at % 15], 8)] for at, (name, own) in enumerate(sets.items())
    }
    evidence = [ada.evidence.Network(edges, name="net"), ada.evidence.Annotations(terms, name="terms")]
    known = list(ids[is_ill & (module == 0)])
    return SimpleNamespace(
        table=table,
        evidence=evidence,
        edges=edges,
        sets=sets,
        later=later,
        module=module,
        is_ill=is_ill,
        known=known,
    )


@pytest.fixture(scope="package")
def model(world):
    words = "sign", "disease gene", "cause"
    return ada.pretrain(world.table, world.sets, evidence=world.evidence, later=world.later, words=words)


@pytest.fixture
def rank(world, model, quick):
    def ranked(positives, **options):
        arguments = {"evidence": world.evidence, "pretrained": model} | quick | options
        return ada.prioritize(world.table, positives, **arguments)

    return ranked
