"""Ridge, lasso, Bayesian regression and the approximations of a posterior."""

from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.linear_model import Lasso, Ridge

from algorithms.regression.approximation import laplace, metropolis, on_grid
from algorithms.regression.bayesian import round_prior, sequential, update
from algorithms.regression.lasso import lasso_path
from algorithms.regression.likelihood import gaussian_density
from algorithms.regression.newton_lasso import newton_lasso_path
from algorithms.regression.ridge import ridge, ridge_solution
from algorithms.regression.square_root_filter import square_root_filter
from lessons.kit.drill import csv
from tests.course import play, write
from tests.generated import collinear_years, exact_fit

seeds = st.integers(0, 10**6)


def file_of(folder, X, t):
    rows = np.column_stack([X, t]).tolist()
    return write(folder, csv([f"c{j}" for j in range(len(rows[0]))], rows))


def assert_lasso_optimal(X, t, w, lam):
    pull, slack = X.T @ (t - X @ w), 1e-8 * np.linalg.norm(X, axis=0) * np.linalg.norm(t)
    miss = np.where(w == 0, np.abs(pull) - lam / 2, np.abs(pull - np.sign(w) * lam / 2))
    assert (miss <= slack).all()


@given(seeds, st.integers(2, 20), st.sampled_from([0, 1e-4, 0.1, 3, 100]), st.sampled_from([0, 1e-4, 1]))
def test_lasso_is_optimal_on_wide_correlated_and_duplicated_features(seed, N, lam, apart):
    rng = np.random.default_rng(seed)
    X = (rng.normal(size=(N, 1)) + apart * rng.normal(size=(N, 7))) * [1, 1, 100, 0.01, 3, 0, 1]
    t = rng.normal(size=N)
    solved = [step for step in newton_lasso_path(X, t, np.array([10 * lam, lam])) if step.settled]
    assert [step.lam for step in solved] == [10 * lam, lam]
    for step in solved:
        assert_lasso_optimal(X, t, step.w, step.lam)


@given(seeds, st.sampled_from([0, 0.1, 3, 100]))
def test_plain_sweeps_are_optimal_and_newton_steps_reach_the_same_weights(seed, lam):
    rng = np.random.default_rng(seed)
    X, t, lambdas = (
        rng.normal(size=(30, 4)) * [1, 100, 0.01, 0],
        rng.normal(size=30),
        np.array([9 * lam, lam]),
    )
    *_, plain = lasso_path(X, t, lambdas)
    *_, newton = newton_lasso_path(X, t, lambdas)
    assert_lasso_optimal(X, t, plain.w, lam)
    assert plain.w == pytest.approx(newton.w, abs=1e-7)


@given(seeds, st.floats(0, 10))
def test_both_ways_to_solve_ridge_match_scikit_learn(seed, lam):
    rng = np.random.default_rng(seed)
    Phi, t = rng.normal(size=(12, 3)), rng.normal(size=12)
    expected = pytest.approx(Ridge(lam, fit_intercept=False).fit(Phi, t).coef_)
    assert ridge_solution(Phi, t, lam) == expected and ridge(Phi, t, lam) == expected


@pytest.mark.parametrize("path", [lasso_path, newton_lasso_path])
def test_a_step_of_the_lasso_is_one_sweep(path):
    # XᵀX = (2 1; 1 2), Xᵀt = (7, 8) and the cut is 1, so w₁ = (6 − w₂)/2 and then w₂ = (7 − w₁)/2.
    X, t = np.array([[1.0, 0], [1, 1], [0, 1]]), np.array([2.0, 5, 3])
    first, second, third, *_, last = path(X, t, np.array([2.0]))
    assert [*first.rho, *first.w, *second.w, *third.w] == [7, 5, 3, 2, 2, 2.5, 1.75, 2.625]
    assert last.w == pytest.approx([5 / 3, 8 / 3]) and last.settled and not third.settled


@pytest.mark.parametrize("lam", [0.01, 30, 2000])
def test_both_labs_match_scikit_learn_in_the_units_of_the_file(tmp_path, lam):
    rng = np.random.default_rng(1)
    X = rng.normal(5, 1, (260, 4)) * [1, 20, 0.1, 3]
    t = X @ [2, 0.1, 0, -1] + 100 + rng.normal(size=260)
    for lab, model in (("ridge", Ridge(lam)), ("lasso", Lasso(lam / 2 / 260, tol=1e-13))):
        model.fit(X, t)
        result = play(lab, data=file_of(tmp_path, X, t), **{"lambda": lam}).result
        assert result["w"] == pytest.approx([model.intercept_, *model.coef_]) and result["lambda"] == lam


def test_the_published_ridge_fit_and_a_shift_of_its_targets(cases, tmp_path):
    inputs, expected = (cases["ridge-sklearn-guide"][key] for key in ("inputs", "expected"))
    for shift in (0, 100):
        data = file_of(tmp_path, inputs["X"], np.add(inputs["y"], shift))
        w = play("ridge", data=data, **{"lambda": inputs["lambda"]}).result["w"]
        assert w == pytest.approx([expected["intercept"] + shift, *expected["coef"]], abs=1e-5)


@pytest.mark.parametrize("lab", ["ridge", "lasso"])
def test_no_penalty_is_least_squares_even_on_collinear_features(tmp_path, lab):
    inputs = collinear_years()
    data = file_of(tmp_path, inputs["X"], inputs["y"])
    assert play(lab, data=data, **{"lambda": 0}).result["w"] == pytest.approx(exact_fit(**inputs)["coef"])


@pytest.mark.parametrize("lab", ["ridge", "lasso"])
@pytest.mark.parametrize("problem", ["zigzag", "pair", "cars", "wave"])
def test_the_rss_rises_with_the_penalty(lab, problem):
    assert (np.diff(play(lab, problem=problem, **{"lambda": 10}).end.values("rss")) > 0).all()


@pytest.mark.parametrize("problem", ["pair", "cars"])
def test_both_labs_pass_through_the_same_penalties(problem):
    ours, theirs = (play(lab, problem=problem).end.values("lambda") for lab in ("ridge", "lasso"))
    assert ours.tolist() == theirs.tolist() and (np.diff(ours) > 0).all()


@given(seeds, st.integers(1, 12), st.floats(0.1, 3), st.floats(0.1, 3))
def test_sequential_updates_equal_the_batch_formulas_and_the_map_is_ridge(seed, N, sigma, tau):
    rng = np.random.default_rng(seed)
    Phi, t, prior = rng.normal(size=(N, 3)), rng.normal(size=N), round_prior(3, tau)
    S = np.linalg.inv(np.eye(3) / tau**2 + Phi.T @ Phi / sigma**2)
    order = rng.permutation(N)
    beliefs = list(sequential(prior, Phi[order], t[order], sigma, range(1, N + 1)))
    assert update(prior.mean, prior.S, Phi, t, sigma)[1] == pytest.approx(S)
    for plain, stable in zip(
        beliefs, square_root_filter(prior, Phi[order], t[order], sigma, range(1, N + 1))
    ):
        assert plain.mean == pytest.approx(stable.mean) and plain.spread == pytest.approx(stable.spread)
    for belief in (beliefs[-1], *square_root_filter(prior, Phi, t, sigma, [N])):
        assert pytest.approx(S) == belief.S
        assert belief.mean == pytest.approx(S @ Phi.T @ t / sigma**2)
        assert belief.mean == pytest.approx(ridge(Phi, t, sigma**2 / tau**2))
        assert belief.doubt(Phi) == pytest.approx(np.diag(Phi @ S @ Phi.T))
    assert (np.diff([belief.doubt(Phi) for belief in beliefs], axis=0) <= 1e-12).all()


def test_the_default_prior_on_a_file_leaves_the_weights_to_the_data(tmp_path):
    # The intercept is far smaller than its standard error.
    x, t = np.array([2104, 1600, 2400, 1416, 3000]), np.array([400, 330, 369, 232, 540]) * 1000
    result = play("bayesian-regression", data=file_of(tmp_path, x, t)).result
    assert result["w"] == pytest.approx(np.polyfit(x, t, 1)[::-1], rel=1e-3)


def test_the_approximations_against_a_gamma_density():
    def log_p(w):
        return 2 * np.log(w) - w if w > 0 else -np.inf

    grid = np.linspace(0.013, 30, 1500)
    assert on_grid(log_p, grid) == pytest.approx(stats.gamma(3).pdf(grid), abs=1e-5)
    assert laplace(log_p, grid) == pytest.approx((2, 2), rel=1e-5)
    draws = [
        draw.w
        for draw in islice(metropolis(lambda w: np.exp(log_p(w)), 1, 3, np.random.default_rng(0)), 30_000)
    ]
    assert stats.kstest(draws, stats.gamma(3).cdf).statistic < 0.02


def test_the_gaussian_density_matches_scipy():
    t = np.linspace(-3, 5, 9)
    assert gaussian_density(t, 1, 4) == pytest.approx(stats.norm(1, 2).pdf(t))
