"""The decisions that the SVM and kernel ridge labs ask for, checked against scikit-learn and by hand."""

import numpy as np
import pytest
from sklearn.kernel_ridge import KernelRidge
from sklearn.svm import SVC

from tutor.course.modules import find_lab
from tutor.playback.player import END, Player
from tutor.playback.recipe import Recipe


def run(name, **settings):
    """The lab, and the moment after each of its steps."""
    player = Player(Recipe(find_lab(name)).set(settings))
    moments = [player.outcome(n).end for n in range(1, player.outcome(END).end.n + 1)]
    return player.run, moments


def answer(pick):
    (right,) = pick.right
    return pick.options[right]


def test_the_first_pair_gives_way_to_the_support_vectors():
    lab, moments = run("svm")
    assert [answer(lab.question(moment)[0]) for moment in moments[1:]] == ["It rises", "It falls", "It rises"]
    theirs = SVC(kernel="linear", C=1e6).fit(lab.problem.X, lab.t)
    assert list(np.flatnonzero(moments[-1].step.alpha)) == sorted(theirs.support_)


def test_a_rescaling_changes_only_the_functional_margin():
    lab, moments = run("margins")
    answers = [answer(lab.question(moment)[0]) for moment in moments]
    assert answers == ["Only functional", "Both", "Both", "Only functional"]
    assert moments[-1].values("geometric")[[0, 1, -1]] == pytest.approx([1, 1, 3])


def test_the_boundary_moves_when_it_does_for_scikit_learn():
    lab, moments = run("svm-leave-one-out")
    X, t = lab.problem.X, lab.problem.t
    full = SVC(kernel="linear", tol=1e-8).fit(X, t).decision_function(X)
    for n, moment in enumerate(moments):
        f = SVC(kernel="linear", tol=1e-8).fit(np.delete(X, n, 0), np.delete(t, n)).decision_function(X)
        moves, *judged = lab.question(moment)
        assert (answer(moves) == "It stays") == np.allclose(f, full, atol=1e-3)
        assert [answer(pick) == "correct" for pick in judged] in ([], [t[n] * f[n] > 0])


@pytest.mark.parametrize("settings", [{}, {"sigma": 3}, {"dataset": "sine", "sigma": 0.6}])
def test_a_new_bump_points_from_the_old_fit_to_its_sample(settings):
    lab, moments = run("kernel-ridge", **settings)
    for n, moment in enumerate(moments[1:], 1):
        old = KernelRidge(alpha=lab.lam, kernel="rbf", gamma=0.5 / lab.sigma**2).fit(lab.X[:n], lab.t[:n])
        below = lab.t[n] < old.predict(lab.X[[n]])[0]
        assert int(below) in lab.question(moment)[0].right
