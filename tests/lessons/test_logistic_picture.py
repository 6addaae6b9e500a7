"""The picture of the logistic regression lab, against the formulas worked separately."""

import numpy as np
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from lessons.kit import Shade, Stems
from lessons.kit.setup import Setup
from lessons.linear_classification.logistic_regression.pull_questions import pull_questions
from lessons.linear_classification.logistic_regression.pulls import PullView
from lessons.views.boundary import labelled_table
from lessons.views.linear import Linear
from tests.course import play

OLD, NEW = np.array([-1, -0.5, -1.5]), np.array([0, 1, 0.5])


def view_of(**values):
    setup = Setup({"intercept": "yes", **values})
    table = labelled_table(setup)
    return PullView(table, Linear(setup, table.X))


def mark_of(kind, plot):
    return next(mark for mark in plot.marks if isinstance(mark, kind))


def test_the_default_run_ends_at_the_maximum_likelihood_weights():
    table = view_of(dataset="twelve-points").table
    theirs = LogisticRegression(C=1e12, solver="newton-cholesky", tol=1e-12).fit(table.X, table.t)
    assert play("logistic-regression").result["w"] == pytest.approx([*theirs.intercept_, *theirs.coef_[0]])


def test_the_shading_is_the_probability_that_the_pulls_come_from():
    view = view_of(dataset="twelve-points")
    shade = mark_of(Shade, view.step("", OLD, NEW))
    assert shade.field(view.plane) == pytest.approx(expit(OLD[0] + view.plane @ OLD[1:]))


def test_a_rope_joins_each_wrong_point_to_the_old_line():
    view = view_of(dataset="twelve-points")
    ropes = mark_of(Stems, view.step("", OLD, NEW))
    wrong = (OLD[0] + view.plane @ OLD[1:] > 0) != view.t
    assert np.column_stack([ropes.x, ropes.y]) == pytest.approx(view.plane[wrong])
    assert OLD[0] + OLD[1] * ropes.to_x + OLD[2] * ropes.to_y == pytest.approx(0, abs=1e-12)


def test_every_point_that_ties_for_the_hardest_pull_is_a_right_answer():
    view = view_of(points="2,0,0; -2,1,1; 1,1,1")
    which, how_hard = pull_questions(view, np.array([0, 1, 0]), np.array([0, 0.5, 0]), print)
    assert (which.right, how_hard.calc.result) == ([0, 1], pytest.approx(expit(2)))
