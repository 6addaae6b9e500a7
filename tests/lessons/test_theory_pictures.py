"""What the pictures of the version space, a built kernel and a Gaussian process are drawn from."""

import numpy as np
import pytest
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF

from algorithms.kernels.gaussian_process import posterior_draws, smooth_prior
from algorithms.theory.version_space import rectangles
from lessons.kernel_methods.constructing_kernels.wording import formula
from lessons.learning_theory.pac_learning.board import Extent


def test_the_draws_have_the_posterior_mean_and_covariance():
    X, t, Z = np.array([[0.0], [1.5]]), np.array([1.0, -1]), np.linspace(-1, 2, 5)[:, None]
    theirs = GaussianProcessRegressor(RBF(0.8), alpha=0.04, optimizer=None).fit(X, t)
    mean, covariance = theirs.predict(Z, return_cov=True)
    root = posterior_draws(smooth_prior(0.8, 1), X, t, 0.2, Z, np.eye(5)) - mean[:, None]
    assert root @ root.T == pytest.approx(covariance)


def test_a_built_formula_brackets_a_sum_that_is_multiplied():
    assert formula(["plus-one", "double", "negate"]) == "−2·(xx′ + 1)"
    assert formula(["exp", "weight", "square", "minus-one"]) == "exp(−(x − x′)²) − 1"


def test_a_positive_centre_and_a_negative_corner_bound_the_version_space():
    H = rectangles(3)
    tightest, loosest = Extent.of(H[H[:, 4] & ~H[:, 0]])
    assert np.flatnonzero(tightest).tolist() == [4] and np.flatnonzero(~loosest).tolist() == [0]
    assert not np.any(Extent.of(H[:0]))
