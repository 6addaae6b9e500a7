"""The soft-margin lab: its sweep of C, its whiskers, and its two kinds of step."""

from math import inf

import numpy as np
import pytest
from sklearn.svm import SVC

from algorithms.kernels.dual_problem import Dual
from algorithms.kernels.functions import linear
from algorithms.kernels.soft_margin import sweep
from lessons.kit import Stems, read_points
from lessons.support_vector_machines.soft_margin.soft_margin_lab import SoftMargin
from lessons.views.small_sets import SMALL
from tests.course import play, write
from tutor.playback.player import END, Player
from tutor.playback.recipe import Recipe

POINTS = read_points(SMALL["one-stray"], 3)
X, t = POINTS[:, :2], 2 * POINTS[:, 2] - 1


def test_each_price_agrees_with_scikit_learn():
    for ours in sweep(linear, X, t, [0.01, 0.03, 0.1, 0.3, 1, 10]):
        theirs = SVC(kernel="linear", C=ours.C, tol=1e-9).fit(X, t)
        xi, norm = np.maximum(1 - t * theirs.decision_function(X), 0), np.linalg.norm(theirs.coef_)
        assert ours.xi == pytest.approx(xi, abs=1e-3)
        assert [ours.width, ours.cost] == pytest.approx([2 / norm, norm**2 / 2 + ours.C * xi.sum()], rel=1e-3)


def test_there_is_no_street_when_no_line_helps():
    corners = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]])
    (best,) = sweep(linear, corners, np.array([-1.0, 1, 1, -1]), [1])
    assert best.width == inf and best.cost == pytest.approx(4)


@pytest.mark.parametrize("scaling", ["none", "standard"])
def test_each_whisker_ends_on_the_edge_of_its_class(scaling):
    player = Player(Recipe(SoftMargin).set({"C": 0.03, "scaling": scaling}))
    b, *w = player.outcome().result["w"]
    (whiskers,) = (mark for mark in player.view(END).charts[0].marks if isinstance(mark, Stems))
    ends = np.column_stack([whiskers.to_x, whiskers.to_y])
    assert ends @ w + b == pytest.approx(t[t * (X @ w + b) < 0.999], abs=1e-3)


def test_a_file_takes_the_solvers_steps_to_the_same_result(tmp_path):
    file = write(tmp_path, "a,b,t\n" + "\n".join(f"{a},{b},{label:g}" for a, b, label in POINTS))
    solved, swept = play("soft-margin", data=file), play("soft-margin")
    assert isinstance(solved.end.now, Dual) and swept.end.now.C == 1
    assert list(solved.result) == list(swept.result)
    for name, value in solved.result.items():
        assert swept.result[name] == pytest.approx(value)
