"""The pictures of the labs on penalties, Bayesian regression and regression summaries."""

import numpy as np
import pytest
from scipy.stats import linregress
from scipy.stats import t as student

from lessons.kit import Curve, Shade, Span
from tutor.course.modules import find_lab
from tutor.playback.player import Player
from tutor.playback.recipe import Recipe


def charts(lab, step, **settings):
    return Player(Recipe(find_lab(lab)).set(settings)).view(step).charts


def only(kind, marks):
    (mark,) = (mark for mark in marks if isinstance(mark, kind))
    return mark


@pytest.mark.parametrize(("lab", "norm"), [("lasso", 1), ("ridge", 2)])
@pytest.mark.parametrize("step", [1, 3, 5])
def test_the_ellipse_touches_the_budget_without_entering_it(lab, norm, step):
    plane = charts(lab, step, problem="pair")[0].charts[0]
    budget, ellipse = (
        np.linalg.norm([mark.x, mark.y], norm, axis=0) for mark in plane.marks if isinstance(mark, Curve)
    )
    # The ellipse is drawn through 80 points, and the point of contact may fall between two of them.
    assert ellipse.min() == pytest.approx(budget.max(), rel=0.08) and ellipse.min() > budget.max() - 1e-9


def test_the_posterior_is_drawn_as_the_product_of_the_two_panels_before_it():
    w = np.random.default_rng(0).uniform(-1, 1, (20, 2))
    panels = charts("bayesian-regression", 2)[0].charts[0].charts
    prior, likelihood, posterior = (only(Shade, panel.marks).field(w) for panel in panels)
    ratio = prior * likelihood / posterior
    assert ratio == pytest.approx(np.full(20, ratio[0]))


def test_an_interval_is_that_of_the_slope_times_the_spread_of_its_feature():
    x, t = np.arange(5), [1, 3, 2, 5, 4]
    line = linregress(x, t)
    (row,) = charts("regression-summary", 1, points="0,1;1,3;2,2;3,5;4,4")[0].charts[0].rows
    span = only(Span, row.marks)
    assert [span.low, span.high] == pytest.approx(
        np.multiply(student.interval(0.95, 3, line.slope, line.stderr), x.std())
    )
