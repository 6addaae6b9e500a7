"""Basis functions, least squares, maximum likelihood and the summary of a fit."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.optimize import minimize
from scipy.special import expit

from algorithms.problems.scaling import with_intercept
from algorithms.regression.basis import gaussian, polynomial, sigmoid
from algorithms.regression.least_squares import compress, fit, growing_fits, least_squares
from algorithms.regression.likelihood import maximum_likelihood, noise_variances
from algorithms.regression.powers import Powers
from algorithms.regression.projection import projections
from algorithms.regression.summary import score
from lessons.errors import InputError
from lessons.kit.drill import csv
from tests.course import play, write
from tests.generated import calibration, collinear_years, exact_fit, tenth_degree

seeds = st.integers(0, 10**6)


def file_of(folder, X, t):
    rows = np.column_stack([X, t]).tolist()
    return write(folder, csv([f"c{j}" for j in range(len(rows[0]))], rows))


def test_the_bases_against_scipy():
    x, mu = np.array([-900.0, -1, 0.5, 2]), np.array([0.0, 1])
    bell = stats.norm(mu, 0.7)
    assert gaussian(x, mu, 0.7) == pytest.approx(with_intercept(bell.pdf(x[:, None]) / bell.pdf(mu)))
    assert sigmoid(x, mu, 0.7) == pytest.approx(with_intercept(expit((x[:, None] - mu) / 0.7)))


@given(seeds, st.integers(1, 4))
def test_standardised_powers_convert_to_raw_ones(seed, degree):
    X = np.random.default_rng(seed).normal(3, 2, (8, 2))
    powers = Powers(X, degree)
    raw = with_intercept(np.hstack([X**d for d in range(1, degree + 1)]))
    assert raw @ powers.to_raw == pytest.approx(powers(X), abs=1e-7)


@given(seeds, st.integers(1, 9), st.integers(1, 6))
def test_the_solution_is_the_pseudo_inverse_and_its_residual_is_orthogonal(seed, N, rank):
    rng = np.random.default_rng(seed)
    Phi = rng.normal(size=(N, rank)) @ rng.normal(size=(rank, 5)) * [1, 10, 0.1, 1, 30]
    T = rng.normal(size=(N, 2))
    W = least_squares(Phi, T)
    assert pytest.approx(np.linalg.pinv(Phi, 1e-12) @ T, rel=1e-6, abs=1e-9) == W
    assert Phi.T @ (T - Phi @ W) == pytest.approx(0, abs=1e-7)
    last = list(projections(Phi, T[:, 0]))[-1]
    assert last.rank == min(N, rank, 5)
    assert last.rss == pytest.approx(fit(Phi, T[:, 0]).rss, abs=1e-9)


@given(seeds)
def test_another_column_never_raises_the_rss_and_compression_keeps_it(seed):
    rng = np.random.default_rng(seed)
    Phi, t = polynomial(rng.normal(size=300), 5), rng.normal(size=300)
    rss = [step.rss for step in growing_fits(*compress(Phi, t))]
    assert (np.diff(rss) <= 0).all()
    assert rss == pytest.approx([np.linalg.lstsq(Phi[:, :m], t)[1][0] for m in range(2, 7)])


@given(seeds)
def test_maximum_likelihood_against_a_general_optimiser(seed):
    rng = np.random.default_rng(seed)
    Phi, t = polynomial(rng.normal(size=12), 1), rng.normal(size=12)
    found = minimize(lambda v: (((t - Phi @ v[:2]) ** 2) / np.exp(v[2]) + v[2]).sum(), np.zeros(3)).x
    best = maximum_likelihood(Phi, t, 0.8)
    assert best.w == pytest.approx(found[:2], abs=1e-4)
    assert noise_variances(best.rss, 12, best.dfe)[0] == pytest.approx(np.exp(found[2]), rel=1e-3)
    assert best.peak == pytest.approx(stats.norm(Phi @ best.w, 0.8).logpdf(t).sum())


def test_only_the_corrected_noise_estimate_is_unbiased():
    rng, Phi = np.random.default_rng(0), polynomial(np.arange(5.0), 1)
    fits = [maximum_likelihood(Phi, t, 1) for t in rng.normal(size=(1500, 5))]
    means = np.mean([noise_variances(each.rss, 5, each.dfe) for each in fits], axis=0)
    assert means == pytest.approx([3 / 5, 1], rel=0.06)


@pytest.mark.parametrize("problem", [calibration, collinear_years, tenth_degree])
def test_hard_fits_match_exact_arithmetic(problem, tmp_path):
    inputs = problem()
    expected = exact_fit(**inputs)
    data = file_of(tmp_path, inputs.get("x") or inputs["X"], inputs["y"])
    result = play("regression-summary", data=data, degree=inputs.get("degree", 1)).result
    for key, value in expected.items():
        assert result["w" if key == "coef" else key] == pytest.approx(value, rel=1e-9, abs=0), key
    if "x" in inputs:
        direct = least_squares(polynomial(inputs["x"], inputs["degree"]), np.array(inputs["y"]))
        assert direct == pytest.approx(expected["coef"], rel=1e-6)
        for lab in ("projection", "basis-expansion"):
            assert play(lab, data=data, degree=inputs["degree"]).result["w"] == pytest.approx(
                expected["coef"]
            )


def test_the_summary_against_statsmodels(tmp_path):
    from statsmodels.regression.linear_model import OLS

    rng = np.random.default_rng(0)
    X = rng.normal(2, 3, (250, 2))
    t = 0.1 * X[:, 0] + rng.normal(size=250)
    ours = play("regression-summary", data=file_of(tmp_path, X, t), degree=2).result
    theirs = OLS(t, with_intercept(np.hstack([X, X**2]))).fit()
    names = {"w": "params", "std_err": "bse", "t": "tvalues", "p": "pvalues", "r2": "rsquared"}
    names |= {"adjusted_r2": "rsquared_adj", "F": "fvalue", "F_p": "f_pvalue", "dfe": "df_resid"}
    for key, name in names.items():
        assert ours[key] == pytest.approx(getattr(theirs, name)), key


def test_a_dependent_column_is_explained_and_costs_no_degree_of_freedom(tmp_path):
    x, t = np.arange(5.0), np.array([1.0, 3, 2, 5, 4])
    X = np.column_stack([x, 1.8 * x + 32])
    data = file_of(tmp_path, X, t)
    summary = play("regression-summary", data=data).result
    assert summary["w"] == pytest.approx([1.4, 0.8, 0]) and summary["dfe"] == 3
    assert np.isnan(summary["std_err"][2])
    assert play("projection", data=data).result["w"] == pytest.approx(np.linalg.pinv(with_intercept(X)) @ t)


def test_the_labs_use_every_row_of_a_long_file_in_its_own_units(tmp_path):
    rng = np.random.default_rng(0)
    x = rng.uniform(1990, 2020, 700)
    t = 3 * x - 5000 + rng.normal(size=700)
    data = file_of(tmp_path, x, t)
    for lab in ("projection", "likelihood", "regression-summary", "bayesian-regression"):
        assert play(lab, data=data).result["w"] == pytest.approx(np.polyfit(x, t, 1)[::-1]), lab


def test_too_many_columns_are_refused(tmp_path):
    with pytest.raises(InputError, match="at most 300 features"):
        play("regression-summary", data=file_of(tmp_path, np.eye(60), np.arange(60)), degree=6)


def test_compression_over_several_blocks_keeps_the_fit():
    rng = np.random.default_rng(0)
    Phi, t = rng.normal(size=(4_001, 3)), rng.normal(size=4_001)
    w, (rss,), *_ = np.linalg.lstsq(Phi, t)
    found = fit(*compress(Phi, t))
    assert np.allclose(found.w, w) and np.isclose(found.rss, rss)


def test_the_indices_through_the_origin_match_statsmodels():
    from statsmodels.regression.linear_model import OLS

    rng = np.random.default_rng(0)
    X, t = rng.normal(size=(9, 2)), rng.normal(size=9)
    theirs = OLS(t, X).fit()
    ours = score(theirs.ssr, t @ t, 9, 2, intercepts=0)
    assert (ours.r2, ours.adjusted_r2, ours.F) == pytest.approx(
        (theirs.rsquared, theirs.rsquared_adj, theirs.fvalue)
    )
