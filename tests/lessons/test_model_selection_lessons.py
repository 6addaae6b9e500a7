"""Chapter 5's worked examples, its labs on files, and its drills worked from their prompts."""

import re

import numpy as np
import pytest
from statsmodels.regression.linear_model import OLS

from algorithms.problems.scaling import with_intercept
from algorithms.selection.adaboost import adaboost
from algorithms.selection.bias_variance import neighbours_terms
from algorithms.selection.criteria import criteria
from algorithms.selection.dimensions import edge
from algorithms.selection.pca import pca, project, reconstruct
from algorithms.selection.subsets import backward, forward
from algorithms.selection.validation import leave_one_out
from lessons.errors import InputError
from tests.course import drill, play, write
from tutor.course.contents import find_lesson
from tutor.course.pages import pages_of


def prose(name):
    pages = pages_of(find_lesson(name.replace("_", "-")))
    return "".join(page.markdown for page in pages).replace("**", "")


def row(*cells):
    return "| " + " | ".join(cell if isinstance(cell, str) else f"{cell:g}" for cell in cells) + " |"


def test_the_table_of_neighbours():
    for k in (1, 2, 4):
        f = np.arange(1.0, k + 1) ** 2
        terms = neighbours_terms(1, f, 12**0.5)
        assert row(k, f.mean(), terms.bias2, terms.variance, terms.error) in prose("bias_variance")


def test_leave_one_out_and_the_criteria_by_hand():
    assert f"LOO error is {leave_one_out(np.ones((3, 1)), np.array([1.0, 2, 6])):g}," in prose("validation")
    for d, rss in ((2, 206), (3, 200), (4, 197)):
        cp, _, bic, r2 = criteria(rss, 1000, 100, d, 2)
        assert row(d, rss, f"{cp:.2f}", f"{bic:.2f}", f"{r2:.3f}") in prose("validation")


def test_greed_and_the_curse_by_hand():
    errors = dict(zip(["", "0", "1", "2", "01", "02", "12", "012"], [20, 10, 14, 15, 9, 8, 4, 5]))
    assert row("Error", *errors.values()) in prose("feature_selection")
    for search, path in ((forward, [10, 8, 5]), (backward, [4, 14, 20])):
        assert [move.error for move in search(3, lambda s: errors["".join(map(str, sorted(s)))])] == path
    assert row(*(f"{edge(0.1, M):.2f}" for M in (1, 2, 10, 100))) in prose("feature_selection")


def test_four_points_by_hand():
    X = np.array([[1.0, 1], [2, 4], [4, 2], [5, 5]])
    one, both = pca(X)
    assert both.variances == pytest.approx([16 / 3, 4 / 3])
    assert f"= {project(X, one.mean, one.W)[3, 0]:.2f}$" in prose("pca")
    assert reconstruct(project(X, one.mean, one.W), one.mean, one.W) == pytest.approx(
        np.array([[1, 1], [3, 3], [3, 3], [5, 5]])
    )


def test_a_boosting_round_by_hand():
    step = next(adaboost(np.arange(1.0, 6)[:, None], np.array([1.0, 1, -1, -1, 1])))
    assert row("Weight after", *step.weights) in prose("ensembles")
    assert f"= {step.committee[0][0]:.2f}$" in prose("ensembles")


def test_the_figures_show_what_their_captions_say():
    assert play("bias-variance", degree=3).result["error"] < min(
        play("bias-variance", degree=degree).result["error"] for degree in (2, 4)
    )
    assert play("feature-selection").result["features"] == ["x₂", "x₅"]
    assert sorted(play("feature-selection", dataset="sparse").end.now[3].kept) == [1, 4, 6]
    assert play("curse-of-dimensionality").result["ratio"] == pytest.approx(0.7, abs=0.05)
    assert play("pca", dataset="wine", scaling="standard").result["share"][0] == pytest.approx(
        0.36, abs=0.005
    )
    assert play("adaboost").result["training_mistakes"] == 0
    bagged = play("bagging").result
    assert bagged["vote_error"] < bagged["tree_error"]


def test_the_published_leave_one_out_errors_of_the_cars(cases):
    errors = play("cross-validation", dataset="cars", k=392).result["errors"]
    assert errors == pytest.approx(cases["islr-auto-loocv"]["expected"]["loo_mse"], abs=1e-5)


def test_the_degree_that_is_drawn_does_not_change_the_choice():
    usual, flexible = play("cross-validation").result, play("cross-validation", degree=8).result
    assert usual["degree"] == flexible["degree"] == 3
    assert usual["errors"] == pytest.approx(flexible["errors"])


def test_the_drawn_folds_have_the_errors_of_numpy_s_own_fits():
    x = np.arange(10.0)
    t = np.round(np.sin(x), 2)
    run = play("cross-validation", points=";".join(f"{a},{b}" for a, b in zip(x, t)), degree=2)
    folds = [x % 5 == i for i in range(5)]
    misses = [t[held] - np.polyval(np.polyfit(x[~held], t[~held], 2), x[held]) for held in folds]
    assert run.end.values("E") == pytest.approx(np.mean(np.square(misses), axis=1))


def test_an_exact_line_is_given_degree_one(tmp_path):
    line = write(tmp_path, "hours,mark\n" + "".join(f"{x},{10 + 2.5 * x}\n" for x in range(1, 16)))
    assert play("cross-validation", data=line).result["degree"] == 1
    assert set(play("information-criteria", data=line).result["best"].values()) == {1}


def long_file(folder, N, M):
    """A file of two classes, which the first feature tells apart, and its columns."""
    X = np.random.default_rng(0).integers(100, size=(N, M))
    t = (X[:, 0] > 30).astype(int)
    lines = [[*(f"x{j}" for j in range(M)), "t"], *np.column_stack([X, t]).tolist()]
    return write(folder, "".join(",".join(map(str, line)) + "\n" for line in lines)), X, t


@pytest.mark.parametrize(
    ("lab", "N", "M", "settings", "limit"),
    [
        ("bagging", 626, 30, {}, "at most 625 rows"),
        ("bagging", 10, 31, {}, "at most 30 features"),
        ("adaboost", 200_001, 1, {}, "at most 200,000 rows"),
        ("cross-validation", 200_001, 1, {}, "at most 200,000 rows"),
        ("cross-validation", 10_000, 1, {"k": 5000}, "k can be at most 2,500"),
        ("feature-selection", 800, 12, {"method": "exhaustive"}, "at most 773 rows"),
    ],
)
def test_too_much_work_is_refused_with_the_limit(lab, N, M, settings, limit, tmp_path):
    with pytest.raises(InputError, match=limit):
        play(lab, data=long_file(tmp_path, N, M)[0], **settings)


def test_a_long_file_is_used_in_full(tmp_path):
    data, X, t = long_file(tmp_path, 20_000, 3)
    theirs = OLS(t, with_intercept(X)).fit()
    assert play("information-criteria", data=data).result["aic"][-1] == pytest.approx(theirs.aic - 2)
    assert play("adaboost", data=data).result["stumps"][0]["threshold"] == 30.5
    assert play("feature-selection", data=data).result["error_by_size"]["3"] == pytest.approx(
        np.mean(theirs.get_influence().resid_press ** 2)
    )


def test_standardised_components_are_those_of_the_correlation_matrix(tmp_path):
    data, X, t = long_file(tmp_path, 8, 3)
    variances = np.linalg.eigvalsh(np.corrcoef(X.T, t))[::-1]
    assert play("pca", data=data, scaling="standard").result["variance"] == pytest.approx(variances)


def numbers(text):
    return np.array(re.findall(r"-?\d+(?:\.\d+)?", text.replace("−", "-")), dtype=float)


def after(question, marker, end):
    return numbers(question.prompt.split(marker)[1].split(end)[0])


def answers(question):
    return [
        part.answer
        if hasattr(part, "answer")
        else next(option.text for option in part.options if option.right)
        for part in question.parts
    ]


@pytest.mark.parametrize("seed", range(5))
class TestDrills:
    def test_bias_variance_terms(self, seed):
        question = drill("bias-variance-terms", seed)
        x, (at,) = after(question, "fixed at $", "$"), after(question, "at $x =", "$")
        (k,), (noise,) = after(question, "Regression by", "nearest"), after(question, "sigma^2 =", "$")
        near = np.array([at, *sorted(x, key=lambda value: abs(value - at))[: int(k)]])
        f = near**2 if "x^2" in question.prompt else after(question, "f(x) =", "x") * near
        bias2 = (f[0] - f[1:].mean()) ** 2
        assert answers(question) == pytest.approx([bias2, noise / k, noise + bias2 + noise / k])

    def test_diagnose_the_fit(self, seed):
        question = drill("diagnose-the-fit", seed)
        noise, training, validation = numbers(question.prompt)
        word = "bias" if training > 2 * noise else "variance" if validation > 2 * noise else "good"
        assert word in answers(question)[0]

    def test_fold_errors(self, seed):
        question = drill("fold-errors", seed)
        t = after(question, "$t$", "\n").reshape(3, 2)
        errors = [np.mean((pair - (t.sum() - pair.sum()) / 4) ** 2) for pair in t]
        assert np.hstack(answers(question)) == pytest.approx([*errors, np.mean(errors)])

    def test_compare_criteria(self, seed):
        question = drill("compare-criteria", seed)
        d, rss = after(question, "| $d$", "\n"), after(question, "| RSS", "\n")
        (N,), (noise,) = after(question, "$N =", "$"), after(question, "sigma^2 =", "$")
        cp, bic = (rss + 2 * d * noise) / N, rss + round(np.log(N), 1) * d * noise
        assert answers(question)[0] == pytest.approx(cp)
        assert answers(question)[1:] == [f"Model {'ABC'[each.argmin()]}" for each in (cp, bic)]

    def test_greedy_selection(self, seed):
        question = drill("greedy-selection", seed)
        cells = " ".join(line for line in question.prompt.split("\n") if line.startswith("|"))
        errors = dict(zip(re.findall("[A-D]+", cells), numbers(cells)))
        singles, pairs, triples = (
            sorted((s for s in errors if len(s) == n), key=errors.get) for n in (1, 2, 3)
        )
        up = next(pair for pair in pairs if singles[0] in pair)
        down = next(pair for pair in pairs if set(pair) < set(triples[0]))
        assert answers(question) == [up, down, errors[pairs[0]]]

    def test_explained_variance(self, seed):
        question = drill("explained-variance", seed)
        values, (percent,) = sorted(numbers(question.prompt), reverse=True), numbers(question.parts[1].prompt)
        k = next(k for k in range(6) if 100 * sum(values[:k]) >= percent * sum(values))
        assert answers(question) == pytest.approx([sum(values[:2]) / sum(values), k])

    def test_pca_projection(self, seed):
        question = drill("pca-projection", seed)
        mean, w, x = numbers(question.prompt).reshape(3, 2)
        z = w @ (x - mean)
        assert np.hstack(answers(question)) == pytest.approx([z, *(mean + z * w)])

    def test_boosting_round(self, seed):
        question = drill("boosting-round", seed)
        x, t = after(question, "| $x$", "\n"), after(question, "| $t$", "\n")
        sign, threshold = after(question, "stump says", ", and")
        wrong = np.where(x > threshold, sign, -sign) != t
        wanted = [wrong.mean(), np.log(1 / wrong.mean() - 1) / 2, 0.5 / wrong.sum(), 0.5 / (~wrong).sum()]
        assert np.hstack(answers(question)) == pytest.approx(wanted)
