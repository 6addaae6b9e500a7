import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Ridge
from sklearn.metrics.pairwise import rbf_kernel

from algorithms.kernels.closure import RULES, build, is_gram
from algorithms.kernels.dual_ridge import kernel_ridge, nadaraya_watson
from algorithms.kernels.functions import gaussian, polynomial, polynomial_features
from algorithms.kernels.gaussian_process import gaussian_process, log_evidence, smooth_prior

seeds = st.integers(0, 10**6)


def sample(seed):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(9, 2)), rng.normal(size=9), rng.normal(size=(4, 2))


@given(seeds, st.integers(1, 4), st.sampled_from([0, 1, 3]), st.floats(0.01, 10))
def test_primal_and_dual_ridge_agree(seed, degree, c, lam):
    (X, t, Z), kernel = sample(seed), polynomial(degree, c)
    (fit,) = kernel_ridge(kernel, X, t, lam, [9])
    primal = Ridge(lam, fit_intercept=False, solver="svd").fit(polynomial_features(X, degree, c), t)
    assert kernel(Z, X) @ fit.a == pytest.approx(primal.predict(polynomial_features(Z, degree, c)), abs=1e-6)


def test_gaussian_kernel_ridge_matches_scikit_learn_even_far_from_the_origin():
    X, t, _ = sample(0)
    (fit,) = kernel_ridge(gaussian(2), X + 1e7, t, 0.3, [9])
    assert fit.a == pytest.approx(KernelRidge(0.3, kernel="rbf", gamma=1 / 8).fit(X, t).dual_coef_, abs=1e-6)


def test_nadaraya_watson_is_a_weighted_mean_and_far_away_takes_the_nearest_target():
    X, t, Z = sample(0)
    means = [np.average(t, weights=row) for row in rbf_kernel(Z, X, gamma=0.5)]
    assert nadaraya_watson(X, t, 1, Z) == pytest.approx(means)
    assert nadaraya_watson(X, t, 1, np.array([[1e5, 0]])) == pytest.approx(t[X[:, 0].argmax()])


@given(seeds, st.sampled_from([name for name, rule in RULES.items() if rule.sound]))
def test_a_sound_rule_keeps_any_gram_matrix_positive_semi_definite(seed, name):
    X, x, _ = sample(seed)
    K = RULES[name].apply(X @ X.T, x)
    assert np.linalg.eigvalsh(K).min() > -1e-10 * np.abs(K).max()


@pytest.mark.parametrize("name", [name for name, rule in RULES.items() if not rule.sound])
def test_an_unsound_rule_has_a_counterexample(name):
    assert not is_gram(RULES[name].apply(np.outer([0.5, 1, 2], [0.5, 1, 2]), np.array([1.0, 0, 1])))


def test_two_rules_build_the_gaussian_kernel():
    x = sample(0)[1]
    *_, end = build(x, ["exp", "weight"])
    assert end.proved and np.allclose(end.K, rbf_kernel(x[:, None], gamma=0.5))


@given(seeds, st.floats(0.3, 3), st.floats(0.1, 2))
def test_the_gaussian_process_matches_scikit_learn_and_its_variance_never_rises(seed, length, noise):
    (X, t, Z), kernel = sample(seed), smooth_prior(length, 2)
    beliefs = list(gaussian_process(kernel, X, t, noise, Z, range(1, 10)))
    theirs = GaussianProcessRegressor(4 * RBF(length), alpha=noise**2, optimizer=None).fit(X, t)
    mean, deviation = theirs.predict(Z, return_std=True)
    assert np.allclose(beliefs[-1].mean, mean) and np.allclose(beliefs[-1].variance, deviation**2)
    assert log_evidence(kernel(X, X), t, noise) == pytest.approx(theirs.log_marginal_likelihood_value_)
    assert (np.diff([belief.variance for belief in beliefs], axis=0) < 1e-10).all()


def test_the_distance_rule_turns_the_linear_kernel_into_squared_distances():
    x = sample(0)[1]
    (built,) = build(x, ["distance"])
    assert np.allclose(built.K, (x[:, None] - x) ** 2)
