from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from adasampling.evidence import Annotations, Network

IDS = pd.Index([f"g{number}" for number in range(1000)])
KNOWN, POSITIVES = IDS[:30], np.arange(30)
NOISE = [(*pair, 1) for pair in np.random.default_rng(0).choice(IDS, (20_000, 2)).tolist()]
TERMS = {f"t{at}": ids for at, ids in enumerate(np.random.default_rng(0).choice(IDS, (300, 15)))}


def network(edges):
    source = Network(pd.DataFrame(NOISE + edges))
    source.prepare(IDS)
    return source


def annotations(terms):
    source = Annotations(TERMS | terms)
    source.prepare(IDS)
    return source


@pytest.mark.parametrize(
    ("edges", "words"),
    [
        ([("disease", gene, 1) for gene in KNOWN[3:]], "node 'disease' of network is linked"),
        ([("g500", gene, 5) for gene in KNOWN], "node 'g500'"),
        ([("g0", gene, 5) for gene in KNOWN], "node 'g0'"),
        ([(f"type {at % 3}", gene, 1) for at, gene in enumerate(KNOWN)], "'type 0', 'type 1', 'type 2'"),
        ([("disease", gene, 0.9 if gene in KNOWN else 0.1) for gene in IDS], "node 'disease'"),
        ([("disease", gene, 2.0**-at) for at, gene in enumerate(KNOWN)], "30 of the 30 rows"),
        ([(*pair, 1) for pair in combinations(KNOWN, 2)], "a clique in network: 100%"),
    ],
)
def test_a_network_that_holds_the_set_says_where(edges, words):
    (text,) = network(edges).giveaways(POSITIVES)
    assert words in text


@given(st.integers(2, 6))
def test_terms_that_add_up_to_the_set_are_named(n_parts):
    parts = {f"part {at}": [*KNOWN[at::n_parts], "no row"] for at in range(n_parts)}
    (text,) = annotations(parts).giveaways(POSITIVES)
    assert "'part 0', 'part 1'" in text
    assert "30 of their 30 members" in text


def test_honest_evidence_brings_no_caution():
    assert not network([(*pair, 1) for pair in combinations(KNOWN[:12], 2)]).giveaways(POSITIVES)
    assert not network([("hub", gene, 1) for gene in IDS[:200]]).giveaways(POSITIVES)
    assert not annotations({"broad": IDS[:100], "a": KNOWN[:8], "b": KNOWN[8:16]}).giveaways(POSITIVES)
    assert not annotations({"everything": IDS}).giveaways(np.arange(700))


def test_a_complete_network_is_no_clique_of_the_positives():
    source = Network(np.ones((100, 100)))
    source.prepare(IDS[:100])
    assert not source.giveaways(POSITIVES)


def test_random_sets_bring_no_caution():
    rng, sources = np.random.default_rng(1), [network([]), annotations({})]
    for size in [5, 10, 50, 500, 900] * 10:
        assert not any(source.giveaways(rng.choice(1000, size, replace=False)) for source in sources)
