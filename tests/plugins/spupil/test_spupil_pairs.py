import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from adasampling_spupil._pairs import choose_pairs, pair_sets
from adasampling_spupil._similarity import Similarity


def costs_by_pair(pairs):
    return dict(zip(zip(pairs.upper.tolist(), pairs.lower.tolist(), strict=True), pairs.cost, strict=True))


@pytest.mark.parametrize(
    ("multipliers", "expected"),
    [
        ((1, 2, 4), {(0, 3): 1, (0, 1): 2 * 0.75, (1, 3): 4 * 0.25, (2, 3): 4}),
        ((3, 0, 0), {(0, 3): 3}),
    ],
)
def test_each_set_has_its_own_cost_and_pairs_without_weight_are_dropped(multipliers, expected):
    rows = np.arange(4)
    similarity = Similarity(rows == 0, rows == 3, np.array([1, 0.25, 1, 0]), {})
    pairs = choose_pairs(
        pair_sets(similarity, *multipliers), 10, sum(expected.values()), np.random.RandomState(0)
    )
    assert costs_by_pair(pairs) == pytest.approx(expected)


@settings(max_examples=30, deadline=None, derandomize=True, database=None)
@given(seed=st.integers(0, 10**6), max_pairs=st.integers(3, 900))
def test_a_sample_of_pairs_gives_each_row_its_due_cost(seed, max_pairs):
    rng = np.random.RandomState(seed)
    rows = np.arange(60)
    labeled, negative = rows < 10, rows >= 35
    weights = np.where(labeled, 1, np.where(negative, 0, rng.uniform(size=60)))
    sets = pair_sets(Similarity(labeled, negative, weights, {}), 1, 1, 1)
    everything, sampled = choose_pairs(sets, 10**6, 1.0, rng), choose_pairs(sets, max_pairs, 1.0, rng)

    assert len(costs_by_pair(sampled)) == len(sampled) <= max_pairs
    assert costs_by_pair(sampled).keys() <= costs_by_pair(everything).keys()
    assert sampled.cost.sum() == pytest.approx(1)
    # A row is in two sets, and each may miss its due by one draw.
    for end in ("upper", "lower"):
        due, got = (np.bincount(getattr(pairs, end), pairs.cost, 60) for pairs in (everything, sampled))
        assert_allclose(got, due, atol=2 / max(1, max_pairs - 3))
