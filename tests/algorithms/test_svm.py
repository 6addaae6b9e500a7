from itertools import islice, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog
from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import LeaveOneOut, cross_val_score
from sklearn.svm import SVC

from algorithms.errors import Unsolvable
from algorithms.kernels.accelerated_smo import accelerated_smo
from algorithms.kernels.dual_problem import DualProblem, origin
from algorithms.kernels.functions import gaussian, linear, polynomial
from algorithms.kernels.margins import functional, geometric, widen
from algorithms.kernels.smo import smo
from algorithms.kernels.svm import leave_one_out, leave_one_out_bound, scores, slacks, standing, train
from algorithms.problems import clouds

seeds = st.integers(0, 10**6)
kernels = st.sampled_from([linear, polynomial(2), gaussian(1)])


def overlapping(seed, N=40):
    X, t = clouds.blobs(N, [[-1, 0], [1, 0.5]], 1, np.random.default_rng(seed))
    return X, 2 * t - 1


@given(seeds, kernels, st.sampled_from([0.01, 1, 100]))
def test_smo_meets_the_kkt_conditions_and_matches_libsvm(seed, kernel, C):
    X, t = overlapping(seed)
    end, K = train(kernel, X, t, C), kernel(X, X)
    margins = t * scores(kernel, X, end, X)
    assert abs(end.beta.sum()) < 1e-9 and (end.beta * t >= 0).all() and (end.alpha <= C).all()
    assert (margins[end.alpha < C] > 1 - 1e-4).all() and (margins[end.alpha > 0] < 1 + 1e-4).all()
    theirs = SVC(C=C, kernel="precomputed", tol=1e-6).fit(K, t)
    beta, rows = theirs.dual_coef_[0], theirs.support_
    objective = np.abs(beta).sum() - beta @ K[np.ix_(rows, rows)] @ beta / 2
    state = standing(end, t, C)
    assert (state.dual, state.primal) == pytest.approx((objective, objective), rel=1e-3)


@given(seeds, kernels)
def test_every_step_raises_the_dual_and_keeps_it_below_the_primal(seed, kernel):
    X, t = overlapping(seed)
    states = [standing(step, t, 10) for step in accelerated_smo(kernel, X, t, 10)]
    assert all(after.dual >= before.dual - 1e-9 for before, after in pairwise(states))
    assert all(state.dual <= state.primal + 1e-9 for state in states)


@pytest.mark.parametrize("kernel", [polynomial(2), gaussian(1)])
def test_the_shortcut_reaches_the_machine_that_pairs_alone_reach(kernel):
    X, t = overlapping(1)
    plain = list(smo(DualProblem(kernel, X, t, 10), origin(t), 1e-7))
    quick = list(accelerated_smo(kernel, X, t, 10, 1e-7))
    assert all(step.pair for step in plain) and not all(step.pair for step in quick)
    assert scores(kernel, X, quick[-1], X) == pytest.approx(scores(kernel, X, plain[-1], X), abs=1e-5)


def test_each_pair_is_the_one_that_the_lesson_picks():
    (X, t), C = overlapping(2), 1
    K, before = X @ X.T, origin(t)
    for step in islice(smo(DualProblem(linear, X, t, C), before, 1e-5), 20):
        r, alpha, (i, j, *_) = t - K @ before.beta, before.alpha, step.pair
        rises, falls = np.where(t > 0, alpha < C, alpha > 0), np.where(t > 0, alpha > 0, alpha < C)
        gains = {
            n: (r[i] - r[n]) ** 2 / (2 * np.sum((X[i] - X[n]) ** 2))
            for n in np.flatnonzero(falls & (r < r[i]))
        }
        assert r[i] == pytest.approx(r[rises].max()) and gains[j] == pytest.approx(max(gains.values()))
        before = step


def test_the_leave_one_out_bound_is_libsvms_share_of_support_vectors():
    X, t = overlapping(3)
    theirs = SVC(kernel="linear", tol=1e-6).fit(X, t)
    assert leave_one_out_bound(train(linear, X, t, 1).alpha) == len(theirs.support_) / len(t)


def test_a_hard_margin_is_found_exactly_when_a_linear_programme_finds_a_separator():
    """Whole coordinates give repeated points, collinear points and singular Gram matrices."""
    rng, t = np.random.default_rng(0), np.array([1.0, 1, -1, -1])
    for X in [np.array([[3.0, 0], [3, 2], [3, -1], [2, 3]]), *rng.integers(-1, 4, (150, 4, 2)).astype(float)]:
        rows = -t[:, None] * np.column_stack([X, np.ones(4)])
        if linprog(np.zeros(3), rows, -np.ones(4), bounds=(None, None)).success:
            assert (t * scores(linear, X, train(linear, X, t), X)).min() == pytest.approx(1, abs=1e-4)
        else:
            with pytest.raises(Unsolvable, match="No hard margin"):
                train(linear, X, t)


def test_features_of_very_different_scales_converge_in_few_steps():
    X, t = load_breast_cancer(return_X_y=True)
    X, t = X - X.mean(axis=0), 2.0 * t - 1
    *_, end = islice(accelerated_smo(linear, X, t, 1), 3000)
    w = end.beta @ X
    primal = w @ w / 2 + slacks(t * (X @ w + end.b)).sum()
    assert primal == pytest.approx(end.alpha.sum() - w @ w / 2, rel=1e-5)


def test_the_published_linear_example(cases):
    case = cases["svm-manning"]
    X, t = (np.array(case["inputs"][name], dtype=float) for name in "Xy")
    end = train(linear, X, t)
    w = end.beta @ X
    found = {"w": w, "b": end.b, "margin_width": 2 / np.linalg.norm(w)}
    for name, value in case["expected"].items():
        assert found[name] == pytest.approx(value, abs=1e-3)


def test_the_published_xor_example(cases):
    case, kernel = cases["svm-xor-kernel"], polynomial(2)
    X, t, Z = (np.array(case["inputs"][name], dtype=float) for name in ("X", "y", "query"))
    end = train(kernel, X, t)
    found = {"gram": kernel(X, X), "alpha": end.alpha, "b": end.b, "decision": scores(kernel, X, end, Z)}
    found["dual_objective"] = standing(end, t, np.inf).dual
    for name, value in case["expected"].items():
        assert found[name] == pytest.approx(np.array(value), abs=1e-3)


@given(seeds, kernels, st.sampled_from([0.1, 1, 30]))
def test_leave_one_out_errors_never_outnumber_the_support_vectors(seed, kernel, C):
    X, t = overlapping(seed, 12)
    *_, end = leave_one_out(kernel, X, t, C)
    assert end.errors <= np.count_nonzero(train(kernel, X, t, C).alpha)


def test_a_point_left_out_on_the_boundary_is_an_error():
    """The first four points are symmetric about the fifth."""
    X, t = np.array([[1.0], [-1], [2], [-2], [0]]), np.array([1.0, -1, 1, -1, 1])
    *_, before, last = leave_one_out(linear, X, t, 10)
    assert last.margin == 0 and last.errors == before.errors + 1


def test_leave_one_out_matches_scikit_learn():
    X, t = overlapping(1, 30)
    right = cross_val_score(SVC(kernel="linear", tol=1e-6), X, t, cv=LeaveOneOut())
    assert [step.margin > 0 for step in leave_one_out(linear, X, t, 1)] == list(right == 1)


@given(seeds, st.floats(0.01, 100))
def test_rescaling_changes_only_the_functional_margin(seed, c):
    (X, t), w = overlapping(seed), np.array([1.0, -2])
    assert functional(c * w, c * 3, X, t) == pytest.approx(c * functional(w, 3, X, t))
    assert geometric(c * w, c * 3, X, t) == pytest.approx(geometric(w, 3, X, t))


@given(seeds)
def test_turning_and_shifting_ends_at_the_svm(seed):
    X, t = clouds.separable(20, np.random.default_rng(seed))
    *_, line = widen(X, 2 * t - 1, np.array([-1.0, 0]), 0, 2)
    theirs = SVC(kernel="linear", C=1e6, tol=1e-8).fit(X, t)
    assert [*line.w, line.b] == pytest.approx([*theirs.coef_[0], *theirs.intercept_], abs=1e-3)
