"""The lessons' worked examples, the labs on files, and the drills worked from their printed numbers."""

import re
from math import comb

import numpy as np
import pytest
from sklearn.svm import SVC

from algorithms.kernels.functions import polynomial_features
from algorithms.kernels.gaussian_process import posterior_mean, posterior_variance, target_covariance
from algorithms.kernels.margins import functional, geometric
from algorithms.kernels.svm import margin_capacity, slacks
from lessons.errors import InputError
from lessons.kit.drill import csv
from tests.course import drill, play, write

THREE = "1,1,0;3,3,1;4,4,1"
SEEDS = range(15)


def numbers(text):
    return np.array(re.findall(r"-?\d+\.?\d*", text.replace("−", "-")), dtype=float)


def after(name, text):
    """The number or vector printed as `name = …`."""
    return numbers(re.search(re.escape(name) + r" = (\(.*?\)|[-\d.]+)", text)[1]).squeeze()


def rows(text):
    return np.array([numbers(line) for line in text.splitlines() if line.startswith("|")][2:])


def picks(part):
    return [option.right for option in part.options]


def test_ridge_both_ways():
    run = play("kernel-ridge", points="1,6;2,9", kernel="linear", **{"lambda": 1})
    assert run.result["alpha"] == pytest.approx([2, 1]) and run.result["primal_dual_gap"] < 1e-9


def test_the_features_of_the_square():
    x, z = polynomial_features(np.array([[1.0, 2], [3, 1]]), 2, 0)
    assert x * z == pytest.approx([9, 12, 4])


def test_the_squared_distance_has_two_negative_eigenvalues():
    assert (play("kernel-builder", rules="distance").result["eigenvalues"] < 0).sum() == 2


def test_the_gaussian_process_by_hand():
    C, k = target_covariance(np.array([[2.0, 1], [1, 2]]), 1), np.ones((2, 1))
    found = posterior_mean(C, k, np.array([1.0, 3])), posterior_variance(C, k, np.array([2.0]))
    assert np.ravel(found) == pytest.approx([1, 2.5 - 1])


def test_the_three_points():
    X, t = np.array([[1.0, 1], [3, 3], [4, 4]]), np.array([-1, 1, 1])
    for w, b, raw, gamma in [((1, 0), -2, 1, 1), ((10, 0), -20, 10, 1), ((1, 1), -4, 2, 2**0.5)]:
        assert functional(np.array(w), b, X, t) == pytest.approx([raw, raw, 2 * raw])
        assert geometric(np.array(w), b, X, t).min() == pytest.approx(gamma)
    result = play("svm", points=THREE).result
    assert [*result["alpha"], *result["w"], result["dual"]] == pytest.approx(
        [0.25, 0.25, 0, -2, 0.5, 0.5, 0.25]
    )
    assert play("margins", points=THREE).result["w"] == pytest.approx([-2, 0.5, 0.5], abs=1e-6)
    assert play("svm", points=THREE + ";3,2,1").result["margin"] < result["margin"]


@pytest.mark.parametrize(("C", "row"), [(1, [0.5, 1, 1, 0, 0.5]), (0.25, [0.25, 0.5, 2, 0.5, 0.375])])
def test_two_points_at_two_prices(C, row):
    end = play("soft-margin", points="-1,0,0;1,0,1", C=C).result
    assert [end["alpha"][0], end["w"][1], end["margin"], end["slack"] / 2, end["primal"]] == pytest.approx(
        row
    )


def test_the_tables_of_slacks_and_bounds():
    assert slacks(np.array([[4, 4], [3, 3], [3, 2], [1, 2]]) @ [0.5, 0.5] - 2) == pytest.approx(
        [0, 0, 0.5, 1.5]
    )
    assert margin_capacity(4, 0.5, 500) == 65


def test_a_file_gives_weights_in_its_own_units(tmp_path):
    rng, t = np.random.default_rng(0), np.arange(80) % 2
    X = (rng.normal(size=(80, 2)) + t[:, None]) * [1, 8] + [30, -5]
    file = write(tmp_path, csv(["a", "b", "t"], [[*x, label] for x, label in zip(X, t)]))
    theirs, ours = SVC(kernel="linear", tol=1e-8).fit(X, t), play("soft-margin", data=file).result
    assert ours["w"] == pytest.approx([*theirs.intercept_, *theirs.coef_[0]], rel=5e-3)
    assert list(np.flatnonzero(ours["alpha"])) == sorted(theirs.support_)
    scaled = play("soft-margin", data=file, scaling="standard").result
    assert np.mean((scaled["w"][0] + X @ scaled["w"][1:] > 0) != t) == scaled["error"]


def test_values_too_large_for_accurate_sums_are_refused():
    with pytest.raises(InputError, match=r"below 2e12; set scaling=standard, or lower C\.$"):
        play("soft-margin", points="1e9,0,0;-1e9,1,1")


@pytest.mark.parametrize("seed", SEEDS)
def test_the_svm_drills(seed):
    question = drill("read-an-svm", seed)
    w, b = after("w", question.prompt), after("b", question.prompt)
    label, support, point, width, retrain = question.parts
    assert picks(label)[0] == (w @ numbers(label.prompt) + b > 0)
    old, new = ([numbers(option.text) for option in part.options] for part in (support, retrain))
    assert picks(support) == [t * (w @ x + b) == 1 for *x, t in old]
    assert picks(retrain) == [t * (w @ x + b) < 1 for *x, t in new]
    assert point.holds((1, round(-(b + w[0]) / w[1], 2))) and not point.holds((1, (1 - b - w[0]) / w[1]))
    assert width.answer == pytest.approx(2 / np.hypot(*w))

    question = drill("dual-to-primal", seed)
    data = rows(question.prompt)
    theirs = SVC(kernel="linear", C=1e6, tol=1e-8).fit(data[:, :2], data[:, 2])
    found = [*question.parts[0].answer, question.parts[1].answer]
    assert found == pytest.approx([*theirs.coef_[0], *theirs.intercept_], abs=1e-4)

    question = drill("margin-values", seed)
    w, b, data = after("w", question.prompt), after("b", question.prompt), rows(question.prompt)
    raw = [t * (w @ x + b) for *x, t in data]
    assert [*question.parts[0].answer, question.parts[1].answer] == pytest.approx(
        [*raw, min(raw) / np.hypot(*w)]
    )

    question = drill("slack-values", seed)
    w, b, C = (after(name, question.prompt) for name in "wbC")
    xi = [max(0, 1 - t * (w @ x + b)) for *x, t in rows(question.prompt)]
    assert [*question.parts[0].answer, question.parts[3].answer] == pytest.approx(
        [*xi, w @ w / 2 + C * sum(xi)]
    )
    assert (picks(question.parts[1]), picks(question.parts[2])) == ([x > 1 for x in xi], [x > 0 for x in xi])

    question = drill("support-bound", seed)
    N, on, _, inside, wrong = numbers(question.prompt)
    assert question.parts[0].answer == pytest.approx((on + inside + wrong) / N)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_kernel_drills(seed):
    question = drill("gram-matrix", seed)
    data, z = rows(question.prompt), after("x", question.parts[2].prompt)
    squared = "^2" in question.prompt
    Phi = polynomial_features(np.vstack([data[:, 1:3], z]), 1 + squared, int(squared))
    penalty = after("lambda", question.prompt) * np.eye(Phi.shape[1])
    w = np.linalg.solve(Phi[:2].T @ Phi[:2] + penalty, Phi[:2].T @ data[:, 3])
    assert question.parts[2].answer == pytest.approx(Phi[2] @ w)

    question = drill("gp-prediction", seed)
    names = "sigma^2", "k(x, x)", "k(x_1, x_2)", "k(x, x_1)", "k(x, x_2)", "t"
    noise, own, shared, k1, k2, t = (after(name, question.prompt) for name in names)
    precision = np.linalg.inv(
        np.array([[own, shared, k1], [shared, own, k2], [k1, k2, own]]) + noise * np.eye(3)
    )
    expected = [-precision[2, :2] @ t / precision[2, 2], 1 / precision[2, 2]]
    assert [part.answer for part in question.parts[1:]] == pytest.approx(expected)

    question = drill("valid-kernel", seed)
    a, b, _, d = numbers(question.prompt)
    assert picks(question.parts[0])[0] == (a * d >= b * b)

    question = drill("feature-map", seed)
    A, B, D = question.parts[1].answer
    phi = [
        [A, B * u, B * v, u * u, D * u * v, v * v] for u, v in (after(name, question.prompt) for name in "xz")
    ]
    assert question.parts[0].answer == pytest.approx(np.dot(*phi))
    assert question.parts[2].answer == comb(int(numbers(question.parts[2].prompt)[0]) + 2, 2)
