import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from adasampling import AdaSamplingError, RRandom

seeds = st.integers(-(2**31) + 1, 2**31 - 1)


@given(seeds, st.integers(1, 10**6), st.integers(0, 60), st.integers(0, 60))
def test_two_draws_continue_the_stream_as_one_would(seed, n, first, second):
    rng = RRandom(seed)
    parts = np.concatenate([rng.sample(n, first, True), rng.sample(n, second, True)])
    assert parts.tolist() == RRandom(seed).sample(n, first + second, True).tolist()


@given(seeds, st.integers(1, 300))
def test_a_full_sample_is_a_permutation(seed, n):
    assert sorted(RRandom(seed).sample(n)) == list(range(1, n + 1))


@given(
    seeds,
    st.lists(st.floats(), min_size=1, max_size=8),
    st.sampled_from([1, 80]),
    st.integers(0, 9),
    st.booleans(),
)
def test_any_weights_give_weighted_items_or_our_error(seed, pattern, repeats, size, replace):
    weights = np.tile(pattern, repeats)
    try:
        drawn = RRandom(seed).sample(len(weights), size, replace, weights)
    except AdaSamplingError:
        usable = np.isfinite(weights).all() and (weights >= 0).all() and weights.any()
        assert not usable or (not replace and size > np.count_nonzero(weights))
    else:
        assert len(drawn) == size
        assert (weights[drawn - 1] > 0).all()
        assert replace or len(set(drawn)) == size


@pytest.mark.parametrize("n", [10, 1000])
def test_draws_follow_their_weights(n):
    drawn = RRandom(1).sample(n, 20_000, True, np.tile([1, 3], n // 2))
    assert np.mean(drawn % 2 == 0) == pytest.approx(0.75, abs=0.01)
