"""Classroom experiments, with the algorithms that the labs step, against the usual library for each."""

import csv
import subprocess
import sys
from collections import deque
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from unittest.mock import patch

import gymnasium
import numpy as np
from scipy.sparse import csr_matrix
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LinearRegression, RidgeCV
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures
from sklearn.svm import SVC

from algorithms.classification.naive_bayes import classify, fit
from algorithms.kernels.accelerated_smo import accelerated_smo
from algorithms.kernels.functions import linear
from algorithms.planning.value_iteration import value_iteration
from algorithms.problems.grid_world import WORLDS
from algorithms.problems.messages import tokenise
from algorithms.selection.bias_variance import GRID, data_sets, polynomial_learner, trade_off
from algorithms.selection.validation import ridge_leave_one_out
from benchmarks.screens import HERE, MLTUTOR
from tutor.course.modules import find_lab
from tutor.playback.recipe import Recipe
from tutor.playback.timeline import steps_of

SMS = HERE.parents[1] / "shared/data/sms_spam.csv"
SVM_SCRIPT = """
import sys, numpy as np
from sklearn.svm import SVC
table = np.loadtxt(sys.argv[1], delimiter=",", skiprows=1)
model = SVC(kernel="linear", C=1).fit(table[:, :-1], table[:, -1])
print(model.intercept_, model.coef_)
"""


def best(work, repeats=3):
    """The shortest of a few timings, and the last result."""
    times = []
    for _ in range(repeats):
        begun = perf_counter()
        result = work()
        times.append(perf_counter() - begun)
    return min(times), result


def last(steps):
    return deque(steps, 1)[0]


def started(lab, **settings):
    recipe = Recipe(find_lab(lab), seed=11).set(settings)
    return recipe.lab(recipe.setup())


def testbed():
    from mabwiser.mab import MAB, LearningPolicy

    def one_run(policy, binary):
        rng, arms = np.random.default_rng(1), list(range(10))
        means = rng.random(10) if binary else rng.normal(size=10)

        def pay(arm):
            return int(rng.random() < means[arm]) if binary else rng.normal(means[arm])

        bandit = MAB(arms, policy)
        bandit.fit(arms, [pay(arm) for arm in arms])
        for _ in range(990):
            arm = bandit.predict()
            bandit.partial_fit([arm], [pay(arm)])

    bernoulli = {"means": np.random.default_rng(1).random(10).round(3).tolist()}
    for lab, policy, problem in (
        ("epsilon-greedy", LearningPolicy.EpsilonGreedy(0.1), {"bandit": "testbed", "epsilon": 0.1}),
        ("ucb1", LearningPolicy.UCB1(), {"bandit": "testbed"}),
        ("thompson-sampling", LearningPolicy.ThompsonSampling(), bernoulli),
    ):
        run = started(lab, runs=2000, pulls=1000, **problem)
        ours, _ = best(lambda run=run: last(zip(range(1000), steps_of(run, 11))))
        theirs, _ = best(lambda policy=policy, problem=problem: one_run(policy, problem is bernoulli), 5)
        yield f"Ten arms, 2,000 runs × 1,000 pulls: {lab}", ours, "mabwiser, one run × 2,000", 2000 * theirs


def cliff():
    def with_gymnasium():
        world = gymnasium.make("CliffWalking-v1")
        for seed in range(50):
            rng, Q = np.random.default_rng(seed), np.zeros((48, 4))
            for _ in range(500):
                state, done = world.reset()[0], False
                while not done:
                    action = int(rng.integers(4) if rng.random() < 0.1 else Q[state].argmax())
                    after, reward, done, _, _ = world.step(action)
                    Q[state, action] += 0.5 * (reward + (0 if done else Q[after].max()) - Q[state, action])
                    state = after

    run = started("q-learning", world="cliff", episodes=500, alpha=0.5, epsilon=0.1, gamma=1)
    ours, returns = best(lambda: [[u.end.total for u in steps_of(run, 11, n) if u.end] for n in range(50)], 2)
    assert np.shape(returns) == (50, 500)
    yield (
        "Q-learning on the cliff, 50 runs × 500 episodes",
        ours,
        "a loop over gymnasium",
        best(with_gymnasium, 2)[0],
    )


def planning():
    from mdptoolbox.mdp import ValueIteration

    mdp, S = replace(WORLDS["slippery"], rows=["." * 50] * 49 + ["." * 49 + "G"]).mdp(), 2500
    absorbing = csr_matrix(np.diag(mdp.terminal.astype(float)))
    P = [csr_matrix(mdp.P[action * S : (action + 1) * S]) + absorbing for action in range(4)]
    # Its input check and its bound on the sweeps are set-up, not part of the solve.
    with patch.object(ValueIteration, "_boundIter"), patch("mdptoolbox.util.check"):
        peers = [ValueIteration(P, np.ascontiguousarray(mdp.R), 0.99, 1e-6, 100_000) for _ in range(9)]
    waiting = iter(peers)
    theirs, _ = best(lambda: next(waiting).run(), 9)
    ours, sweep = best(lambda: last(value_iteration(mdp, 0.99, 1e-6)), 9)
    np.testing.assert_allclose(sweep.V, peers[0].V, atol=1e-6)
    yield "Value iteration, 50×50 slippery grid", ours, "pymdptoolbox, sparse, solve only", theirs


def selection():
    rng = np.random.default_rng(11)
    x, t = data_sets(200, 25, 0.4, rng)

    def with_pipelines():
        models = [make_pipeline(PolynomialFeatures(degree), LinearRegression()) for degree in range(10)]
        fits = [[model.fit(a[:, None], b).predict(GRID[:, None]) for a, b in zip(x, t)] for model in models]
        return np.var(fits, axis=1).mean(axis=1)

    ours, terms = best(lambda: trade_off(map(polynomial_learner, range(10)), x, t, 0.4), 9)
    theirs, variances = best(with_pipelines, 1)
    np.testing.assert_allclose([each.variance for each in terms][:6], variances[:6], rtol=1e-4)
    yield "Bias–variance, 200 data sets × 10 degrees", ours, "a scikit-learn pipeline in a loop", theirs

    X, lambdas = rng.normal(size=(1000, 20)), np.geomspace(0.01, 100, 20)
    y = X @ rng.normal(size=20) + rng.normal(size=1000)
    ours, errors = best(lambda: ridge_leave_one_out(X, y, lambdas), 20)
    theirs, model = best(lambda: RidgeCV(lambdas).fit(X, y), 20)
    np.testing.assert_allclose(errors.min(), -model.best_score_)
    yield "Ridge leave-one-out, 1,000 × 20, 20 values of λ", ours, "RidgeCV", theirs


def naive_bayes():
    if not SMS.exists():
        print(f"Naive Bayes is skipped: it needs the SMS Spam Collection as {SMS}.", file=sys.stderr)
        return
    with SMS.open(encoding="utf-8", newline="") as file:
        labels, texts = zip(*list(csv.reader(file))[1:])
    t = (np.array(labels) == "spam").astype(int)

    def ours():
        messages = tokenise(texts)
        return classify(fit(messages, t, bernoulli=False), messages)

    def theirs():
        counts = CountVectorizer(token_pattern=r"[^\W_]+").fit_transform(texts)
        return MultinomialNB().fit(counts, t).predict(counts)

    (our_time, our_classes), (their_time, their_classes) = best(ours, 9), best(theirs, 9)
    np.testing.assert_array_equal(our_classes, their_classes)
    yield "Naive Bayes on 5,574 messages, with tokenising", our_time, "scikit-learn", their_time


def svm():
    rng = np.random.default_rng(11)
    t = np.resize([-1.0, 1.0], 2000)
    X = (rng.normal(size=(2000, 5)) + 0.6 * t[:, None]).round(4)
    with TemporaryDirectory() as folder:
        path = Path(folder) / "rows.csv"
        np.savetxt(path, np.column_stack([X, t]), "%g", ",", header="a,b,c,d,e,t", comments="")
        commands = (
            [MLTUTOR, "run", "soft-margin", "--data", path, "--set", "C=1"],
            [sys.executable, "-c", SVM_SCRIPT, path],
        )
        ours, theirs = (
            best(lambda c=c: subprocess.run(c, check=True, capture_output=True), 5)[0] for c in commands
        )
    yield "`mltutor run soft-margin` on 2,000 rows, whole process", ours, "a scikit-learn script", theirs
    for C in (1, 100):
        ours, _ = best(lambda C=C: last(accelerated_smo(linear, X, t, C, 1e-3)))
        yield (
            f"SMO alone on those rows, C = {C}",
            ours,
            "libsvm",
            best(lambda C=C: SVC(kernel="linear", C=C).fit(X, t))[0],
        )
