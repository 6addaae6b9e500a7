"""No Free Lunch, bias and variance, validation, criteria and subset searches, against independent answers."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.feature_selection import SelectKBest, SequentialFeatureSelector, f_regression
from sklearn.linear_model import LinearRegression, Ridge, RidgeCV
from sklearn.model_selection import cross_validate as their_cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from statsmodels.regression.linear_model import OLS

from algorithms.classification.nearest_neighbours import knn_regress
from algorithms.problems.scaling import with_intercept
from algorithms.problems.waves import wave
from algorithms.selection import bias_variance as bv
from algorithms.selection.candidates import best_features, polynomials, ridges
from algorithms.selection.criteria import nested_models
from algorithms.selection.dimensions import add_dimensions, edge
from algorithms.selection.no_free_lunch import contrary, every_target, nearest, off_sample_trials
from algorithms.selection.subsets import backward, exhaustive, forward, forward_order
from algorithms.selection.validation import cross_validate, deal, leave_one_out, ridge_leave_one_out

seeds = st.integers(0, 10_000)


def problem(seed, N=24, M=4):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(N, M)) @ rng.normal(size=(M, M)) + 3
    return X, X @ rng.normal(size=M) + rng.normal(5, 1, N)


@pytest.mark.parametrize("seen", [1, 4, 7])
def test_any_learner_averages_one_half_off_the_sample(seen):
    def arbitrary(X, t, unseen):
        return np.random.default_rng(t.astype(int)).integers(2, size=len(unseen))

    *_, last = off_sample_trials([nearest, contrary, arbitrary], every_target(), seen)
    assert len(np.unique(every_target(), axis=0)) == 256
    assert last.average == pytest.approx(0.5)


@given(seeds, st.integers(0, 9), st.integers(1, 12))
def test_the_batched_learners_match_one_fit_at_a_time(seed, degree, k):
    x, t = bv.data_sets(3, 12, 0.4, np.random.default_rng(seed))
    curves, means = bv.polynomial_learner(degree)(x, t, bv.GRID), bv.neighbours_learner(k)(x, t, bv.GRID)
    for run in range(3):
        assert curves[run] == pytest.approx(
            np.polynomial.Polynomial.fit(x[run], t[run], degree)(bv.GRID), abs=1e-6
        )
        assert means[run] == pytest.approx(knn_regress(x[run, :, None], t[run], bv.GRID[:, None], k))


@given(seeds, st.integers(0, 9))
def test_noise_bias_and_variance_add_up_to_the_measured_error(seed, degree):
    rng = np.random.default_rng(seed)
    *_, last = bv.bias_variance(bv.polynomial_learner(degree), *bv.data_sets(100, 20, 0.4, rng), 0.4, rng)
    assert last.terms.error == pytest.approx(0.16 + np.mean((last.fits - wave(bv.GRID)) ** 2))
    assert last.terms.error == pytest.approx(last.measured, rel=0.08)


def test_the_formula_for_neighbours_matches_a_simulation():
    x, t = bv.data_sets(20_000, 10, 0.5, np.random.default_rng(0), fixed=True)
    y = bv.neighbours_learner(3)(x, t, np.array([0.25]))
    terms = bv.neighbours_terms(1, wave(np.array([0.15, 0.25, 0.35])), 0.5)
    assert [(1 - y.mean()) ** 2, y.var()] == pytest.approx([terms.bias2, terms.variance], abs=0.003)


def test_training_error_is_optimistic_by_the_known_amount():
    (step,) = bv.learning_curve(bv.polynomial_learner(7), [40], 0.5, np.random.default_rng(0))
    assert step.training == pytest.approx(0.25 * (1 - 8 / 40), rel=0.05)
    assert step.test.error == pytest.approx(0.25 * (1 + 8 / 40), rel=0.05)


@pytest.mark.parametrize(
    ("train", "steps", "M"),
    [
        (polynomials([3]), [PolynomialFeatures(3), LinearRegression()], 1),
        (ridges(np.array([2.0])), [StandardScaler(), Ridge(2)], 4),
        (best_features([2]), [SelectKBest(f_regression, k=2), LinearRegression()], 9),
    ],
)
def test_cross_validation_matches_a_scikit_learn_pipeline(train, steps, M):
    (X, t), folds = problem(1, 23, M), deal(23, 5)
    splits = [(np.setdiff1d(np.arange(23), held), held) for held in folds]
    theirs = their_cross_validate(
        make_pipeline(*steps), X, t, cv=splits, scoring="neg_mean_squared_error", return_train_score=True
    )
    scores = theirs["test_score"]
    done = list(cross_validate(train, X, t, folds))
    assert [fold.errors[0] for fold in done] == pytest.approx(-scores)
    assert done[-1].estimate == pytest.approx([-scores.mean()])
    assert done[-1].training == pytest.approx([-theirs["train_score"].mean()])


@given(seeds, st.floats(0.01, 100))
def test_the_leave_one_out_shortcuts_equal_refitting(seed, lam):
    X, t = problem(seed, 12, 3)
    Phi = with_intercept(X)

    def refitted(lam):
        rests = [(np.delete(Phi, n, 0), np.delete(t, n)) for n in range(12)]
        fits = [np.linalg.solve(A.T @ A + np.diag([0, lam, lam, lam]), A.T @ b) for A, b in rests]
        return np.mean(((Phi * fits).sum(axis=1) - t) ** 2)

    assert leave_one_out(Phi, t) == pytest.approx(refitted(0), rel=1e-5)
    assert ridge_leave_one_out(X, t, np.array([lam])) == pytest.approx([refitted(lam)])


@pytest.mark.parametrize("shape", [(40, 5), (10, 30)])
def test_ridge_leave_one_out_matches_scikit_learn(shape):
    (X, t), lambdas = problem(2, *shape), np.geomspace(0.01, 100, 20)
    theirs = RidgeCV(lambdas, store_cv_results=True).fit(X, t).cv_results_.mean(axis=0)
    assert ridge_leave_one_out(X, t, lambdas) == pytest.approx(theirs, rel=1e-5)


def test_a_row_that_alone_settles_a_weight_cannot_be_left_out():
    assert leave_one_out(with_intercept(np.array([[0.0], [0], [1]])), np.array([1.0, 2, 3])) == np.inf


def test_the_criteria_match_statsmodels():
    X, t = problem(3)
    Phi = with_intercept(X)
    noise = OLS(t, Phi).fit().scale
    for d, model in enumerate(nested_models(Phi, t)):
        theirs = OLS(t, Phi[:, : d + 1]).fit()
        # Their AIC also counts the intercept, which adds 2 to every model.
        wanted = [
            (theirs.ssr + 2 * d * noise) / 24,
            theirs.aic - 2,
            (theirs.ssr + np.log(24) * d * noise) / 24,
        ]
        assert model.scores == pytest.approx([*wanted, theirs.rsquared_adj])


@pytest.mark.parametrize("search", [forward, backward])
def test_greedy_searches_match_scikit_learn(search):
    X, t = problem(4, 8, 4)
    theirs = SequentialFeatureSelector(
        LinearRegression(),
        n_features_to_select=2,
        direction=search.__name__,
        cv=8,
        scoring="neg_mean_squared_error",
    )
    moves = list(search(4, lambda subset: leave_one_out(with_intercept(X[:, list(subset)]), t)))
    assert sorted(moves[1].kept) == theirs.fit(X, t).get_support(indices=True).tolist()
    assert sum(len(move.tried) for move in moves) == 4 * 5 / 2


@given(seeds)
def test_greedy_searches_never_beat_the_exhaustive_one(seed):
    rng = np.random.default_rng(seed)
    errors = {subset: rng.random() for size in range(6) for subset in combinations(range(5), size)}
    least = [min(error for subset, error in errors.items() if len(subset) == size) for size in range(6)]
    assert [move.error for move in exhaustive(5, errors.get)] == least[1:]
    for search in (forward, backward):
        assert all(
            move.error >= least[len(move.kept)] for move in search(5, lambda s: errors[tuple(sorted(s))])
        )


@pytest.mark.parametrize("N", [24, 300])
def test_the_order_without_refitting_is_that_of_forward_selection(N):
    X, t = problem(5, N, 7)
    *_, last = forward(7, lambda subset: OLS(t, with_intercept(X[:, list(subset)])).fit().ssr)
    assert forward_order(X, t) == list(last.kept)
    with_copy = forward_order(np.column_stack([X, 3 * X[:, last.kept[0]], np.ones(N)]), t)
    assert with_copy[:7] == list(last.kept)


def test_neighbourhoods_and_distances_in_many_dimensions():
    X = np.random.default_rng(0).random((20_000, 6))
    assert (edge(0.1, 6) > X).all(axis=1).mean() == pytest.approx(0.1, abs=0.01)
    *_, last = add_dimensions(X[1:], X[:1], 0.1)
    distances = np.linalg.norm(X[1:] - X[0], axis=1)
    assert last.ratio == pytest.approx(distances.min() / distances.max())


def test_the_distance_ratio_is_averaged_over_the_queries():
    X = np.random.default_rng(0).random((30, 4))
    *_, last = add_dimensions(X[5:], X[:5], 0.1)
    assert last.ratio == pytest.approx(np.mean([min(row) / max(row) for row in cdist(X[:5], X[5:])]))


@pytest.mark.parametrize(("labels", "vote"), [([1, 1, 0], 1), ([1, 0, 1], 0), ([0, 0, 1], 0)])
def test_only_the_closest_inputs_vote_and_a_tie_gives_zero(labels, vote):
    X = np.array([[1.0, 0, 0], [0, 1, 0], [1, 1, 1]])
    assert nearest(X, np.array(labels), np.zeros((1, 3))).tolist() == [vote]
