import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics.pairwise import linear_kernel, rbf_kernel

from adasampling_spupil._features import kernel_map


@pytest.mark.parametrize("n_columns", [3, 50])
@pytest.mark.parametrize("kernel", ["rbf", "linear"])
def test_a_rank_that_covers_the_distinct_rows_gives_the_exact_kernel(kernel, n_columns):
    rng = np.random.RandomState(0)
    points = np.repeat(rng.normal(size=(12, n_columns)) / np.sqrt(n_columns), 3, axis=0)
    new = rng.normal(size=(5, n_columns)) / np.sqrt(n_columns)
    phi = kernel_map(points, kernel, bandwidth=2.0, rank=12, rng=rng)
    expected = rbf_kernel(new, points, gamma=0.25) if kernel == "rbf" else linear_kernel(new, points)
    assert_allclose(phi(new) @ phi(points).T, expected, atol=1e-8)


@pytest.mark.parametrize("kernel", ["rbf", "linear"])
def test_the_rank_bounds_the_features_and_the_score_needs_none_of_them(kernel):
    rng = np.random.RandomState(0)
    points, w = rng.normal(size=(40, 20)) / 5, rng.normal(size=7)
    phi = kernel_map(points, kernel, bandwidth=1.0, rank=7, rng=rng)
    assert phi(points).shape == (40, 7)
    assert_allclose(phi.along(w)(points), phi(points) @ w)
