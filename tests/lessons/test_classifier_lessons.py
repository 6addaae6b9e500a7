"""The worked examples, files and drills of the lessons on classifiers."""

import re

import numpy as np
import pytest
from scipy.optimize import brentq
from sklearn.linear_model import LogisticRegression

from lessons.data.bundled import bundled
from lessons.errors import InputError
from lessons.kit.drill import csv
from tests.course import drill, play, write


@pytest.fixture
def file(tmp_path):
    def of(*columns):
        rows = np.column_stack(columns)
        return write(tmp_path, csv([f"c{j}" for j in range(rows.shape[1])], rows.tolist()))

    return of


def test_the_joint_model_of_three_pairs():
    result = play("joint-model", points="1,2;2,3;3,7").result
    assert [*result["w"], result["variance"]] == pytest.approx([-1, 2.5, 0.5])


def test_a_far_point_moves_the_least_squares_boundary(file):
    assert play("least-squares-classifier", data=file([-2, -1, 1, 2], [0, 0, 1, 1])).result[
        "w"
    ] == pytest.approx([0, 0.6])
    result = play("least-squares-classifier", data=file([-2, -1, 1, 2, 30], [0, 0, 1, 1, 1])).result
    assert result["w"] == pytest.approx([-0.047, 0.041], abs=5e-4)
    assert (round(-result["w"][0] / result["w"][1], 2), result["error"]) == (1.13, 0.2)


def test_the_perceptron_run_by_hand():
    run = play("perceptron", points="2,1,1;0,2,0;1,-1,1;1,3,0")
    assert (run.result["w"].tolist(), run.end.n, run.end.stopped) == ([0, 2, -1], 6, "finished")


def test_the_logistic_step_by_hand(file):
    run = play("logistic-regression", 1, data=file([-1, 0, 2], [1, 0, 1]), w0="0,1", alpha=0.1)
    assert run.end.now.gradient == pytest.approx([-0.35, 0.49], abs=5e-3)
    assert run.result["w"] == pytest.approx([0.035, 0.951], abs=5e-4)


@pytest.mark.parametrize(
    "settings", [{}, {"solver": "gradient"}, {"lambda": 3}, {"lambda": 3, "solver": "gradient"}]
)
def test_logistic_weights_come_in_the_units_of_the_file(file, settings):
    data = bundled("breast_cancer", "classification", None, ["mean_area", "mean_smoothness"])
    C = 1 / settings.get("lambda", 1e-12)
    theirs = LogisticRegression(C=C, solver="newton-cholesky", tol=1e-12).fit(data.X, data.t)
    run = play("logistic-regression", data=file(data.X, data.t), **settings)
    assert run.end.stopped == "finished"
    assert run.result["w"] == pytest.approx([*theirs.intercept_, *theirs.coef_[0]], rel=1e-6)


@pytest.mark.parametrize("w0", ["500,-300", "-2000,1", "0,1000"])
def test_newton_recovers_from_a_saturated_start(file, w0):
    x, t = np.arange(6.0)[:, None], [0, 0, 1, 0, 1, 1]
    theirs = LogisticRegression(C=1e12, solver="newton-cholesky", tol=1e-12).fit(x, t)
    run = play("logistic-regression", data=file(x, t), w0=w0)
    assert run.result["w"] == pytest.approx([*theirs.intercept_, *theirs.coef_[0]])


def test_a_separable_file_is_not_reported_as_solved(file):
    run = play("logistic-regression", data=file([0, 1, 2, 3], [0, 0, 1, 1]))
    assert (run.end.stopped, run.result["error"]) == ("diverged", 0)


@pytest.mark.parametrize("name", ["iris", "wine"])
def test_softmax_reaches_the_optimum_of_a_real_file(file, name):
    data = bundled(name, "classification")
    theirs = LogisticRegression(solver="newton-cholesky", tol=1e-12).fit(data.X, data.t)
    run = play("softmax-regression", data=file(data.X, data.t))
    assert run.end.stopped == "finished"
    intercepts = theirs.intercept_ - theirs.intercept_.mean()
    assert run.result["w"] == pytest.approx(np.column_stack([intercepts, theirs.coef_]), abs=1e-6)


def test_unpenalised_softmax_is_solved_only_when_every_class_overlaps(file):
    iris = bundled("iris", "classification")
    assert play("softmax-regression", data=file(iris.X, iris.t), **{"lambda": 0}).end.stopped == "diverged"
    width = iris.X[:, 1:2]
    theirs = LogisticRegression(C=1e12, tol=1e-12).fit(width, iris.t)
    run = play("softmax-regression", data=file(width, iris.t), **{"lambda": 0})
    assert run.end.stopped == "finished"
    assert run.result["w"][:, 1] == pytest.approx(theirs.coef_[:, 0], abs=1e-4)


@pytest.mark.parametrize(("lab", "share"), [("logistic-regression", 1), ("softmax-regression", 2)])
def test_a_faint_penalty_is_followed_to_its_minimum(file, lab, share):
    """At x = ±10⁶ with λ = 1, the slope w of the log-odds solves 2x σ(−wx) = w, or w/2 for softmax."""
    x = 1e6
    score = brentq(lambda a: 2 * x * x / (1 + np.exp(a)) - a / share, 1, 100)
    run = play(lab, data=file([-x, x], [0, 1]), **{"lambda": 1})
    assert run.end.stopped == "finished"
    assert np.ravel(run.result["w"])[-1] * share * x == pytest.approx(score, rel=1e-3)


def test_the_gaussian_classes_by_hand(file):
    result = play("gaussian-discriminant", data=file([0, 2, 3, 3, 5, 5], [0, 0, 1, 1, 1, 1])).result
    assert result["w"] == pytest.approx([-6.81, 3], abs=5e-3)


@pytest.mark.parametrize(
    ("k", "metric", "winner"), [(1, "euclidean", 0), (3, "euclidean", 1), (3, "manhattan", 0)]
)
def test_the_vote_by_hand(k, metric, winner):
    run = play("knn", points="1,0,0;0,2,1;2,2,1;3,0,0;4,3,0", query="0,0", k=k, metric=metric)
    assert run.result["prediction"] == f"class {winner}"


def test_the_default_query_is_the_mean_even_far_from_zero(file):
    result = play("knn", data=file(1e6 + np.array([1, 2, 6]), [0, 0, 1]), k=1).result
    assert (result["query"].tolist(), result["rows"].tolist()) == ([1e6 + 3], [2])


def test_leaving_one_out_and_the_row_limit(file):
    result = play("knn", data=file([0, 1, 5, 4, 7, 8], [0, 0, 0, 1, 1, 1]), k=1).result
    assert (result["error"], result["leave_one_out"]) == (0, 2 / 6)
    with pytest.raises(InputError, match="at most 2,000 rows"):
        play("knn", data=file(np.arange(2001), np.arange(2001) % 2))


def test_the_area_and_the_matrix_by_hand(file):
    result = play("threshold-sweep", data=file([0.9, 0.8, 0.5, 0.6, 0.2], [1, 1, 1, 0, 0])).result
    assert (result["auc"], result["best_threshold"]) == pytest.approx((5 / 6, 0.8))
    counts = [30, 10, 20, 140]
    data = file(np.repeat([1, 1, 0, 0], counts), np.repeat([1, 0, 1, 0], counts))
    result = play("threshold-sweep", 1, data=data).result
    assert [result[name] for name in ("accuracy", "precision", "recall", "f1")] == pytest.approx(
        [0.85, 0.75, 0.6, 2 / 3]
    )


# Each drill is solved again below, from nothing but the text that the learner sees.


def numbers(text):
    return np.array(re.findall(r"-?\d+\.?\d*", text.replace("−", "-")), dtype=float)


def after(lead, text):
    return numbers(re.search(re.escape(lead) + r"([^$]*)\$", text)[1])


def row(name, question):
    return numbers(question.prompt.split(f"| {name} |")[1].split("\n")[0])


def picked(part):
    return [index for index, option in enumerate(part.options) if option.right]


@pytest.fixture(params=range(8))
def seed(request):
    return request.param


def test_the_distance_drill(seed):
    question = drill("signed-distance", seed)
    (b, *w), x = after("w_2) = ", question.prompt), after("$x = ", question.prompt)
    side, distance, point, doubled = question.parts
    y = b + np.dot(w, x)
    assert picked(side) == [int(y < 0)]
    assert distance.accepts((y / np.hypot(*w),)) and doubled.accepts((2 * y, y / np.hypot(*w)))
    assert point.holds((1, round(-(b + w[0]) / w[1], 2))) and not point.holds(tuple(x))


def test_the_perceptron_drill(seed):
    question = drill("perceptron-pass", seed)
    w, alpha = after("$w = ", question.prompt), after(r"\alpha = ", question.prompt)
    Phi, t = (
        np.column_stack([np.ones(4), row("$x_1$", question), row("$x_2$", question)]),
        row("$t$", question),
    )
    margins = t * (Phi @ w)
    for phi, target in zip(Phi, t):
        w = w + alpha * target * phi * (target * w @ phi <= 0)
    wrong, loss, weights, side = question.parts
    assert picked(wrong) == np.flatnonzero(margins <= 0).tolist()
    assert loss.accepts((-margins.clip(max=0).sum(),)) and weights.accepts(tuple(w))
    assert picked(side) == [int(w @ [1, *after("$x = ", side.prompt)] < 0)]


@pytest.mark.parametrize("digits", [2, 3, 15])
def test_the_logistic_step_drill_by_table_and_by_calculator(seed, digits):
    question = drill("logistic-step", seed)
    w, t = after("$w = ", question.prompt), row("$t$", question)
    Phi = np.column_stack([np.ones(3), row("$x_1$", question), row("$x_2$", question)])
    y = (1 / (1 + np.exp(-Phi @ w))).round(digits)
    strength = after(r"\lambda = ", question.prompt) if "lambda" in question.prompt else 0
    gradient = (y - t) @ Phi + strength * w * [0, 1, 1]
    stepped = w - after(r"\alpha = ", question.parts[2].prompt) * gradient
    assert all(
        part.accepts(tuple(value.round(2))) for part, value in zip(question.parts, (y, gradient, stepped))
    )


def test_the_logistic_prediction_drill(seed):
    question = drill("logistic-prediction", seed)
    w = after("$w = ", question.prompt)
    odds = np.exp(w @ [1, *after("$x = ", question.prompt)])
    negative, call, _, factor = question.parts
    assert negative.accepts((1 / (1 + odds),)) and factor.accepts((numbers(factor.prompt)[1] * w[2],))
    assert picked(call) == [int(odds / (1 + odds) < numbers(call.prompt)[0])]


def test_the_bayes_drill(seed):
    question = drill("bayes-rule", seed)
    A, B = row("A", question), row("B", question)
    a, b = A[0] / A.sum(), B[0] / B.sum()
    estimates, posterior, absent, moved = question.parts
    assert estimates.accepts((A.sum() / (A + B).sum(), a, b)) and posterior.accepts((A[0] / (A + B)[0],))
    assert picked(absent) == [int(B[1] > A[1])] and moved.accepts((a / (a + b),))


def test_the_neighbours_drill(seed):
    question = drill("knn-vote", seed)
    offsets = np.column_stack([row("$x_1$", question), row("$x_2$", question)]) - after(
        "$x = ", question.prompt
    )
    order = np.linalg.norm(offsets, 1 if "Manhattan" in question.prompt else 2, axis=1).argsort()
    is_b = np.array(re.findall(r" ([AB]) ", question.prompt)) == "B"
    three, vote3, vote5, mean = question.parts
    assert picked(three) == sorted(order[:3]) and mean.accepts((row("Value", question)[order[:3]].mean(),))
    assert (picked(vote3), picked(vote5)) == ([is_b[order[:3]].sum() > 1], [is_b[order[:5]].sum() > 2])


def test_the_matrix_drills(seed):
    question = drill("confusion-metrics", seed)
    (TP, FP), (FN, TN) = row("Predicted +", question), row("Predicted −", question)
    P, R = TP / (TP + FP), TP / (TP + FN)
    answers = ((TP + TN) / (TP + FP + FN + TN),), (P, R), (2 / (1 / P + 1 / R),)
    assert all(part.accepts(answer) for part, answer in zip(question.parts, answers))

    question = drill("rebuild-the-matrix", seed)
    N, positives, P, R = numbers(question.prompt)
    TP, FP = R * positives, R * positives * (1 / P - 1)
    TN = N - positives - FP
    answers = (TP,), (FP, positives - TP, TN), ((TP + TN) / N, 1 - positives / N), (2 / (1 / P + 1 / R),)
    assert all(part.accepts(tuple(np.round(answer, 9))) for part, answer in zip(question.parts, answers))
