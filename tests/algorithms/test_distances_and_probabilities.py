"""The functions that several chapters share, against SciPy and scikit-learn."""

import numpy as np
import pytest
from scipy import special
from scipy.spatial.distance import cdist
from sklearn.metrics import log_loss

from algorithms.distances import distances, nearest, squared_distances, squared_distances_by_products
from algorithms.probabilities import cross_entropy, log_softmax, one_hot, sigmoid, softmax

X, Z = np.split(np.random.default_rng(0).normal(size=(12, 3)), [7])


@pytest.mark.parametrize("squares", [squared_distances, squared_distances_by_products])
def test_squared_distances_match_scipy_far_from_the_origin(squares):
    assert squares(X + 1e8, Z + 1e8) == pytest.approx(cdist(X, Z, "sqeuclidean"), abs=1e-6)


@pytest.mark.parametrize(("metric", "theirs"), [("euclidean", "euclidean"), ("manhattan", "cityblock")])
def test_distances_and_the_search_match_scipy(metric, theirs):
    assert distances(X, Z, metric) == pytest.approx(cdist(X, Z, theirs))
    assert (nearest(X, Z, 4, metric) == cdist(Z, X, theirs).argsort(axis=1)[:, :4]).all()


@pytest.mark.parametrize("scale", [1, 1000])
def test_probabilities_match_scipy_without_overflow(scale):
    assert sigmoid(scale * X) == pytest.approx(special.expit(scale * X))
    assert softmax(scale * X) == pytest.approx(special.softmax(scale * X, axis=1))
    assert log_softmax(scale * X) == pytest.approx(special.log_softmax(scale * X, axis=1))


def test_the_cross_entropy_matches_scikit_learn():
    a, t = X[:, 0], np.arange(7) % 2
    assert cross_entropy(a, t) == pytest.approx(log_loss(t, special.expit(a), normalize=False))
    assert cross_entropy(np.array([-1000.0]), np.ones(1)) == 1000


def test_one_hot_keeps_a_column_for_an_absent_class():
    assert one_hot(np.array([2.0, 0]), 4).tolist() == [[0, 0, 1, 0], [1, 0, 0, 0]]
