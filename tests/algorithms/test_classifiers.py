"""The classifiers of chapter 4, against scikit-learn, SciPy and published examples."""

from collections import deque
from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate, stats
from scipy.optimize import approx_fprime, nnls
from sklearn import discriminant_analysis, linear_model, metrics, naive_bayes, neighbors

from algorithms.classification import discriminants, fisher, softmax_regression
from algorithms.classification import gaussian_discriminant as gda
from algorithms.classification import logistic_regression as logistic
from algorithms.classification.mistake_bound import mistake_bound
from algorithms.classification.nearest_neighbours import knn_classify, knn_regress, neighbours
from algorithms.classification.perceptron import perceptron
from algorithms.classification.performance import threshold_sweep
from algorithms.distances import nearest
from algorithms.errors import Unsolvable
from algorithms.probabilities import one_hot, sigmoid
from algorithms.problems import clouds
from algorithms.problems.scaling import with_intercept
from algorithms.regression.joint_gaussian import condition, fit_joint, generate, marginal
from lessons.data.bundled import bundled

seeds = given(st.integers(0, 10_000))


def last(steps):
    return deque(steps, 1)[0]


def overlapping(seed, K=2):
    X, t = clouds.blobs(61, [[0, 0], [1, 0.5], [0, 1]][:K], 1, np.random.default_rng(seed))
    return X @ [[1, 0.6], [0, 1]], t


def test_the_perceptron_matches_the_published_run(cases):
    case = cases["perceptron-three-points"]
    Phi, t = with_intercept(np.array(case["inputs"]["X"])), np.array(case["inputs"]["y"])
    visits, expected = list(perceptron(Phi, t, np.zeros(3))), case["expected"]
    assert visits[-1].w.tolist() == [expected["b"], *expected["w"]]
    assert np.bincount([v.row for v in visits if v.mistake]).tolist() == expected["updates_per_point"]


@seeds
def test_the_perceptron_matches_scikit_learn(seed):
    X, t = overlapping(seed)
    theirs = linear_model.Perceptron(eta0=0.5, shuffle=False, max_iter=3, tol=None).fit(X, t)
    ours = last(islice(perceptron(with_intercept(X), 2 * t - 1, np.zeros(3), 0.5), 3 * len(t)))
    assert ours.w == pytest.approx([*theirs.intercept_, *theirs.coef_[0]])


@seeds
def test_the_perceptron_separates_within_its_bound_from_any_start(seed):
    rng = np.random.default_rng(seed)
    X, t = clouds.separable(20, rng)
    Phi, t, w = with_intercept(X), 2 * t - 1, rng.normal(0, 10, 3) * (seed % 2)
    end = last(perceptron(Phi, t, w, 0.5))
    assert (t * (Phi @ end.w) > 0).all()
    assert end.updates <= mistake_bound(Phi, t, w, 0.5) < np.inf


@seeds
def test_the_bound_uses_the_largest_margin(seed):
    rng = np.random.default_rng(seed)
    Phi = rng.normal(size=(30, 5))
    t = np.sign(Phi @ rng.normal(size=5))
    points = t[:, None] * Phi
    shares = nnls(np.vstack([points.T, np.ones(30)]), np.eye(6)[-1])[0]
    gamma = np.linalg.norm(shares @ points / shares.sum())
    R = np.linalg.norm(Phi, axis=1).max()
    assert mistake_bound(Phi, t, np.zeros(5)) == pytest.approx((R / gamma) ** 2, rel=1e-6)


def test_xor_has_no_bound_and_cycles():
    Phi, t = with_intercept(np.array([[0, 0], [0, 1], [1, 0], [1, 1]])), np.array([-1, 1, 1, -1])
    assert mistake_bound(Phi, t, np.zeros(3)) == np.inf
    with pytest.raises(Unsolvable, match="cycles"):
        list(perceptron(Phi, t, np.zeros(3), 0.1))


def test_a_score_that_is_zero_on_paper_is_a_mistake():
    assert next(perceptron(np.ones((1, 3)), np.ones(1), np.array([0.1, 0.2, -0.3]))).mistake


def test_logistic_regression_matches_the_study_hours(cases):
    case = cases["logistic-study-hours"]
    Phi, t = with_intercept(np.array(case["inputs"]["x"])), np.array(case["inputs"]["y"])
    w = logistic.fit_logistic(Phi, t)
    errors = np.sqrt(np.diag(np.linalg.inv(logistic.hessian(Phi, sigmoid(Phi @ w)))))
    assert w == pytest.approx(case["expected"]["coef"], abs=1e-4)
    assert errors == pytest.approx(case["expected"]["std_err"], abs=1e-4)


@seeds
def test_both_logistic_solvers_match_scikit_learn(seed):
    X, t = overlapping(seed)
    Phi, penalty, far = with_intercept(X), np.array([0, 2, 2]), np.array([30.0, -40, 5])
    theirs = linear_model.LogisticRegression(C=0.5, solver="newton-cholesky", tol=1e-10).fit(X, t)
    for steps in (
        logistic.logistic_newton(Phi, t, far, penalty),
        logistic.logistic_descent(Phi, t, np.zeros(3), 0.03, penalty),
    ):
        assert last(islice(steps, 3000)).w == pytest.approx([*theirs.intercept_, *theirs.coef_[0]], abs=1e-6)


@seeds
def test_the_logistic_gradient_is_that_of_its_loss(seed):
    X, t = overlapping(seed)
    Phi, w = with_intercept(X), np.random.default_rng(seed).normal(size=3)
    slope = approx_fprime(w, lambda w: logistic.loss(w, Phi, t, 0.7))
    assert next(logistic.logistic_descent(Phi, t, w, 1, 0.7)).gradient == pytest.approx(slope, abs=1e-4)


@pytest.mark.parametrize(
    ("x", "endless"), [([0, 1, 2, 3], True), ([0, 1, 1, 3], True), ([0, 1.001, 1, 3], False)]
)
def test_only_separable_data_send_the_weights_away(x, endless):
    Phi, t = with_intercept(np.array(x)), np.array([0, 0, 1, 1])
    assert logistic.runs_away(Phi, t, logistic.fit_logistic(Phi, t)) == endless


def test_softmax_regression_matches_scikit_learn():
    X, t = overlapping(0, 3)
    steps = softmax_regression.softmax_descent(
        with_intercept(X), one_hot(t, 3), np.zeros((3, 3)), 0.02, np.array([[0], [1], [1]])
    )
    theirs = linear_model.LogisticRegression(C=1, tol=1e-10).fit(X, t)
    assert pytest.approx(np.vstack([theirs.intercept_, theirs.coef_.T]), abs=1e-5) == last(steps).W


def gaussians(X, t, K, kind):
    means = gda.class_means(X, t, K)
    return gda.Gaussians(gda.class_priors(t, K), means, gda.covariances(X, t, means, kind))


@seeds
def test_least_squares_fisher_and_lda_share_a_direction(seed):
    X, t = overlapping(seed)
    theirs = discriminant_analysis.LinearDiscriminantAnalysis(solver="lsqr").fit(X, t)
    w = gda.linear_weights(gaussians(X, t, 2, "shared"))
    assert w == pytest.approx([*theirs.intercept_, *theirs.coef_[0]])
    turns = list(fisher.turn_to_fisher(X, t, np.array([0.0, 1]), 5))
    W = discriminants.least_squares_classifier(with_intercept(X), one_hot(t, 2))
    for direction in (w[1:], W[1:, 1] - W[1:, 0]):
        assert turns[-1].w == pytest.approx(direction / np.linalg.norm(direction))
    others = np.random.default_rng(seed).normal(size=(20, 2))
    assert all(fisher.project(X, t, other).J <= turns[-1].J for other in others)


def test_separate_and_diagonal_gaussians_match_independent_fits():
    X, t = overlapping(1, 3)
    model = gaussians(X, t, 3, "diagonal")
    theirs = naive_bayes.GaussianNB(var_smoothing=0).fit(X, t).predict_proba(X)
    assert gda.posteriors(X, model) == pytest.approx(theirs)
    own = np.array([np.cov(X[t == k].T, bias=True) for k in range(3)])
    assert gaussians(X, t, 3, "separate").Sigmas == pytest.approx(own)
    offset = X[0] - model.means[1]
    density = np.exp(-offset @ np.linalg.solve(own[1], offset) / 2) / (
        2 * np.pi * np.linalg.det(own[1]) ** 0.5
    )
    assert np.exp(gda.log_density(X, model.means[1], own[1])[0]) == pytest.approx(density)


def test_lda_matches_fishers_irises(cases):
    iris, expected = bundled("iris", "classification"), cases["iris-lda"]["expected"]
    model = gaussians(iris.X, iris.t, 3, "shared")
    guesses = last(gda.fit_and_classify(iris.X, iris.t, 3, "shared", model.means)).found.argmax(axis=1)
    assert metrics.confusion_matrix(iris.t, guesses).tolist() == expected["confusion"]
    values = np.sort(np.linalg.eigvals(np.linalg.solve(model.Sigmas[0], np.cov(model.means.T))).real)[::-1]
    assert values[:2] / values.sum() == pytest.approx(expected["eigenvalue_share"], abs=1e-4)


@given(st.integers(0, 10_000), st.sampled_from([1, 3, 9]), st.sampled_from(["euclidean", "manhattan"]))
def test_nearest_neighbours_match_scikit_learn(seed, k, metric):
    (X, t), queries = overlapping(seed), overlapping(seed + 1)[0]
    classes = neighbors.KNeighborsClassifier(k, metric=metric).fit(X, t).predict(queries)
    values = neighbors.KNeighborsRegressor(k, metric=metric).fit(X, X[:, 0]).predict(queries)
    assert (knn_classify(X, t, queries, k, metric) == classes).all()
    assert knn_regress(X, X[:, 0], queries, k, metric) == pytest.approx(values)
    assert last(islice(neighbours(X, t, queries[0], metric, classes=True), k)).prediction == classes[0]


def test_ties_go_to_the_earlier_row_and_the_nearer_class():
    X, query = np.array([[0.1], [0.3], [0.9]]), np.array([[0.2]])
    assert nearest(X, query, 1).tolist() == [[0]]
    assert knn_classify(X, np.array([2.0, 1, 0]), query + 0.05, 3).tolist() == [1]


def test_the_sweep_matches_the_published_roc_curve(cases):
    case = cases["roc-fawcett"]
    cuts = list(threshold_sweep(np.array(case["inputs"]["score"]), np.array(case["inputs"]["label"])))
    best, expected = max(cuts, key=lambda cut: cut.matrix.accuracy), case["expected"]
    assert (best.threshold, best.matrix.accuracy) == (expected["best_threshold"], expected["best_accuracy"])
    assert [best.matrix.false_positive_rate, best.matrix.recall] == expected["fpr_tpr_there"]
    assert cuts[-1].area == pytest.approx(expected["auc"])


@seeds
def test_the_sweep_matches_scikit_learn_with_tied_scores(seed):
    X, t = overlapping(seed)
    scores = X[:, 0].round()
    cuts = list(threshold_sweep(scores, t))
    assert cuts[-1].area == pytest.approx(metrics.roc_auc_score(t, scores))
    threshold, matrix, precision, recall, _ = cuts[len(cuts) // 2]
    theirs = metrics.precision_recall_fscore_support(t, scores >= threshold, average="binary")
    assert (matrix.precision, matrix.recall, matrix.f1) == pytest.approx(theirs[:3])
    assert (precision, recall) == pytest.approx(theirs[:2])


@seeds
def test_conditioning_a_joint_gaussian_gives_least_squares(seed):
    x, t = overlapping(seed)[0].T
    joint = fit_joint(x, t)
    density = stats.multivariate_normal(joint.mean, joint.Sigma).pdf
    assert marginal(joint, 1) == pytest.approx(integrate.quad(lambda t: density([1, t]), -30, 30)[0])
    w, variance = condition(joint)
    assert w == pytest.approx(np.polyfit(x, t, 1)[::-1])
    assert variance == pytest.approx(np.mean((t - w[0] - w[1] * x) ** 2))
    invented = generate(joint, 20_000, np.random.default_rng(seed))
    assert np.cov(invented.T) == pytest.approx(joint.Sigma, abs=0.1)
