import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist

from adasampling_spupil import SPUPIL
from adasampling_spupil._similarity import candidate_spaces, neighbor_mean, weigh_rows

quick = settings(max_examples=25, deadline=None, derandomize=True, database=None)


def test_weights_match_a_hand_calculation():
    points = np.array([[0.0], [1], [3], [7], [20], [22], [25]])
    labeled = np.array([True, False, True, False, False, False, False])
    assert_allclose(neighbor_mean(points, labeled, 2), [1 / 2, 1, 1 / 2, 1 / 2, 0, 0, 0])
    result = weigh_rows({"regular": points}, labeled, reliable_fraction=0.4, n_neighbors=2)
    # Smoothing gives 5/8, 6/8, 5/8, 5/8, 0, 0, 0. Of the three zeros, the two farthest are reliable.
    assert_allclose(result.positive_weight, [1, 1, 1, 1, 0, 0, 0])
    assert_array_equal(np.flatnonzero(result.reliable_negative), [5, 6])


def test_an_ambiguous_row_is_weighed_against_the_positives():
    points = np.array([[0.0], [1], [3], [7], [20]])
    labeled = np.array([True, True, False, False, False])
    # Shares of one neighbour are 1, 1, 1, 0, 0, and smoothing gives 1, 1, 1, 1/2, 0.
    result = weigh_rows({"regular": points}, labeled, reliable_fraction=0.01, n_neighbors=1)
    assert_allclose(result.positive_weight, [1, 1, 1, 0.5, 0])


@quick
@given(seed=st.integers(0, 10**6), n_rows=st.sampled_from([9, 40, 600]), n_neighbors=st.integers(1, 8))
def test_neighbor_means_match_brute_force_on_a_grid_full_of_ties(seed, n_rows, n_neighbors):
    rng = np.random.default_rng(seed)
    points, values = rng.integers(0, 6, (n_rows, 3)).astype(float), rng.random(n_rows)
    distances = cdist(points, points, "sqeuclidean")
    np.fill_diagonal(distances, np.inf)
    within = distances <= np.sort(distances)[:, [n_neighbors - 1]]
    assert_allclose(neighbor_mean(points, values, n_neighbors), within @ values / within.sum(axis=1))


@quick
@given(seed=st.integers(0, 10**6), n_rows=st.integers(8, 80), fraction=st.floats(0.01, 1))
def test_weights_are_valid_and_ignore_the_order_of_the_rows(draw, seed, n_rows, fraction):
    X, y, privileged, _ = draw(n_rows, seed)
    labeled, order = y == 1, np.random.default_rng(seed).permutation(n_rows)
    result = weigh_rows(candidate_spaces(X, privileged, "auto"), labeled, fraction, None)
    assert result.reliable_negative.sum() == max(1, round(fraction * (~labeled).sum()))
    assert (result.positive_weight[labeled] == 1).all()
    assert (result.positive_weight[result.reliable_negative] == 0).all()
    assert ((result.positive_weight >= 0) & (result.positive_weight <= 1)).all()
    shuffled = weigh_rows(
        candidate_spaces(X[order], privileged[order], "auto"), labeled[order], fraction, None
    )
    assert_allclose(shuffled.positive_weight, result.positive_weight[order], atol=1e-9)


def test_telling_privileged_features_clean_the_reliable_negatives(draw):
    X, y, privileged, truth = draw(200)
    X = X + np.random.default_rng(1).normal(scale=2, size=X.shape)
    model = SPUPIL(rank=20, max_pairs=200, random_state=0)
    assert truth[model.fit(X, y).reliable_negative_].sum() > 5
    assert truth[model.fit(X, y, privileged).reliable_negative_].sum() == 0
    assert model.space_weights_["regular"] < 0.1
    assert_array_equal(model.negative_weight_, 1 - model.positive_weight_)


@pytest.mark.parametrize("seed", range(5))
def test_noise_is_not_used_alone_and_does_not_outweigh_good_features(draw, seed):
    X, y, _, _ = draw(200, seed)
    noise = np.random.default_rng(seed + 100).normal(scale=3, size=(200, 5))
    weights = weigh_rows(candidate_spaces(X, noise, "auto"), y == 1, 0.5, None).space_weights
    assert weights.keys() == {"regular", "joined"}
    assert weights["regular"] == pytest.approx(1 - weights["joined"])
    assert weights["regular"] > 0.5


@pytest.mark.parametrize("space", ["regular", "joined", "privileged"])
def test_the_space_can_be_fixed(sample, space):
    model = SPUPIL(neighbor_space=space, random_state=0).fit(sample.X, sample.y, sample.privileged)
    assert model.space_weights_ == {space: 1}
