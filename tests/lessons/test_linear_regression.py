"""The worked examples of the regression lessons, and their drills worked from the prompt alone."""

import re
from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

from algorithms.regression.basis import gaussian, polynomial
from algorithms.regression.bayesian import round_prior, sequential
from algorithms.regression.likelihood import log_likelihood
from tests.course import drill, play

THREE = "0,1;1,2;2,6"
seeds = pytest.mark.parametrize("seed", range(8))


def numbers(text):
    return np.array(re.findall(r"-?\d+\.?\d*", text.replace("−", "-")), dtype=float)


def row(question, name):
    return numbers(re.search(rf"\| \${name}\$ (.*)", question.prompt)[1])


def after(text, words):
    return numbers(text.split(words)[1])


def assert_answers(question, *answers):
    for part, answer in zip(question.parts, answers):
        assert part.values == pytest.approx(np.ravel(answer), abs=1e-3)


def test_the_design_matrix_example():
    w = [1, -3, 2]
    assert polynomial(np.arange(3), 2) @ w == pytest.approx([1, 0, 3])
    assert gaussian(np.zeros(1), np.array([0, 2]), 1) @ w == pytest.approx([-1.73], abs=0.005)


def test_the_least_squares_and_likelihood_examples():
    assert play("projection", degree=1).result["w"] == pytest.approx([0.6, 0.8])
    result = play("likelihood", points=THREE).result
    assert result["w"] == pytest.approx([0.5, 2.5])
    assert [result[key] for key in ("rss", "sigma2_ml", "sigma2_unbiased")] == pytest.approx([1.5, 0.5, 1.5])
    assert log_likelihood(1.5, 3, 0.5**0.5) == pytest.approx(-3.22, abs=0.005)
    assert play("regression-summary", points=THREE).result["std_err"] ** 2 == pytest.approx([1.25, 0.75])


@pytest.mark.parametrize(
    ("lam", "slopes"), [(0, (2.5, 2.5)), (2, (1.25, 2)), (6, (0.625, 1)), (10, (0.417, 0))]
)
def test_the_ridge_and_lasso_example(lam, slopes):
    for lab, slope in zip(("ridge", "lasso"), slopes):
        w = play(lab, points="-1,1;0,2;1,6", **{"lambda": lam}).result["w"]
        assert w == pytest.approx([3, slope], abs=5e-4)


def test_where_the_two_features_enter_the_lasso_path():
    counts = [play("lasso", **{"lambda": lam}).result["nonzero"] for lam in (44.1, 43.9, 9.1, 8.9)]
    assert counts == [0, 1, 1, 2]


def test_the_bayesian_example():
    first, second = sequential(round_prior(1, 1), np.array([[1.0], [2]]), np.array([2.0, 5]), 1, [1, 2])
    assert [first.mean[0], first.S[0, 0], second.mean[0], second.S[0, 0]] == pytest.approx(
        [1, 1 / 2, 2, 1 / 6]
    )
    assert 1 + second.doubt(np.array([[3]])) == pytest.approx([2.5])


def test_the_summary_example_and_what_the_lesson_says_of_the_cars():
    result = play("regression-summary", points="0,1;1,3;2,2;3,5;4,4").result
    found = [*result["w"], *(result[key] for key in ("rss", "r2", "dfe", "adjusted_r2", "F"))]
    assert found == pytest.approx([1.4, 0.8, 3.6, 0.64, 3, 0.52, 5.33], abs=0.005)
    assert [result[key][1] for key in ("std_err", "t", "p")] == pytest.approx([0.346, 2.31, 0.10], abs=0.005)
    cars = play("regression-summary", samples=392).result
    assert (cars["p"][1:] < 0.05).tolist() == [False, True, True, False, False]
    assert play("regression-summary", 1, samples=392).result["p"][1] < 1e-9 and round(cars["rmse"], 1) == 3.4


@seeds
def test_design_matrix(seed):
    question = drill("design-matrix", seed)
    x, last = after(question.prompt, "inputs are"), re.search(r"\(1, x, (.*?)\)", question.prompt)[1]
    third = x ** int(last[-1]) if "^" in last else np.abs(x + numbers(last).sum())
    w = after(question.parts[1].prompt, "w =")
    assert_answers(question, [[1, *pair] for pair in zip(x, third)], w[0] + w[1] * x + w[2] * third)


@seeds
def test_normal_equations(seed):
    question = drill("normal-equations", seed)
    x, t = row(question, "x"), row(question, "t")
    assert_answers(question, [len(x), sum(x), sum(x), x @ x], [sum(t), x @ t], np.polyfit(x, t, 1)[::-1])


@pytest.mark.parametrize("seed", range(16))
def test_gradient_step_by_differences_of_the_stated_loss(seed):
    question = drill("gradient-step", seed)
    x, t, w = row(question, "x"), row(question, "t"), after(question.prompt, "at $w =")[:2]
    lam = after(question.prompt, r"\lambda =")[0] if r"\lambda" in question.prompt else 0
    alpha = after(question.parts[0].prompt, r"\alpha =")[0]

    def loss(w):
        return np.mean((w[0] + w[1] * x - t) ** 2) / 2 + lam / 2 * w[1] ** 2

    # A central difference of any width is exact on a quadratic.
    assert_answers(question, w - alpha * np.array([loss(w + d) - loss(w - d) for d in np.eye(2)]) / 2)


@pytest.mark.parametrize("seed", range(30))
def test_rate_conditions_by_adding_up_the_rates(seed):
    question = drill("rate-conditions", seed)
    c, falls, power = re.search(r"alpha_k = ([\d.]+)(/k)?(?:\^\{(.*?)\})?\$", question.prompt).groups()
    rates = float(c) / np.arange(1, 4001) ** float(Fraction(power or 1) if falls else 0)

    def infinite(terms):
        """Cauchy's condensation test: does doubling the number of terms add as much as it did last time?"""
        return terms[2000:].sum() > 0.99 * terms[1000:2000].sum()

    verdict = "No: the squares" if infinite(rates**2) else "Yes" if infinite(rates) else "No: the steps"
    (right,) = (option.text for option in question.parts[0].options if option.right)
    assert right.startswith(verdict)


@seeds
def test_noise_estimate(seed):
    question = drill("noise-estimate", seed)
    x, t, w = row(question, "x"), row(question, "t"), after(question.prompt, "w_1) =")
    rss = ((t - w[0] - w[1] * x) ** 2).sum()
    assert_answers(question, rss, rss / len(x), rss / (len(x) - 2))


@seeds
def test_ridge_solution(seed):
    question = drill("ridge-solution", seed)
    x, t, lam = row(question, "x"), row(question, "t"), after(question.prompt, r"\lambda =")[0]
    assert_answers(question, [t.mean(), x @ t / (x @ x + lam)])


@seeds
def test_soft_threshold_by_brute_force(seed):
    question = drill("soft-threshold", seed)
    *free, lam = after(question.prompt, "$w =")
    w = np.linspace(-7, 7, 14001)
    best = [[w[((w - a) ** 2 + lam * price).argmin()] for a in free] for price in (np.abs(w), w**2)]
    assert_answers(question, *best)


@seeds
def test_posterior_update_on_a_grid(seed):
    question = drill("posterior-update", seed)
    noise, mean, variance = after(question.prompt, r"\sigma^2 =")[:3]
    w = np.linspace(-15, 15, 3001)
    errors = row(question, "t") - np.outer(w, row(question, "x"))
    log_p = -((w - mean) ** 2) / (2 * variance) - (errors**2).sum(axis=1) / (2 * noise)
    p = np.exp(log_p - log_p.max())
    centre = np.average(w, weights=p)
    spread = np.average((w - centre) ** 2, weights=p)
    assert_answers(question, spread, centre, noise + numbers(question.parts[2].prompt)[0] ** 2 * spread)


@seeds
def test_fit_indices(seed):
    question = drill("fit-indices", seed)
    M, N, rss, tss = numbers(question.prompt)
    noise = rss / (N - M - 1)
    assert_answers(question, (tss - rss) / tss, noise, 1 - noise / (tss / (N - 1)), (tss - rss) / M / noise)


@seeds
def test_read_a_summary(seed):
    question = drill("read-a-summary", seed)
    t = [numbers(line)[0] / numbers(line)[1] for line in question.prompt.strip().split("\n")[-3:]]
    dfe = numbers(question.prompt)[0] - 4
    assert_answers(question, t[0], dfe)
    significant = np.abs(t) > stats.t(dfe).ppf(0.975)
    assert [option.right for option in question.parts[2].options] == significant.tolist()
