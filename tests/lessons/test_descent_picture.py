"""The gradient-descent lab draws, writes and asks in one set of units."""

import numpy as np
import pytest

from lessons.kit import Curve, Points
from tutor.course.modules import find_lab
from tutor.playback.player import Player
from tutor.playback.recipe import Recipe


def player(**settings):
    return Player(Recipe(find_lab("gradient-descent")).set(settings))


@pytest.mark.parametrize(
    "settings",
    [{}, {"dataset": "auto-mpg"}, {"dataset": "auto-mpg", "scaling": "none"}, {"points": "10,1;20,2;40,6"}],
)
def test_the_line_has_the_weights_of_the_formula_and_of_the_point_in_the_bowl(settings):
    view = player(**settings).view(3)
    fit, bowl = view.charts[0].charts
    line = [mark for mark in fit.marks if isinstance(mark, Curve)][-1]
    point = next(mark for mark in bowl.marks if isinstance(mark, Points) and "w" in mark.names)
    w = view.working[0].result
    assert np.polyfit(line.x, line.y, 1)[::-1] == pytest.approx(w)
    assert [point.x, point.y] == pytest.approx(w)


@pytest.mark.parametrize("alpha", [0.1, 0.3, 1.3])
def test_the_right_way_is_the_way_that_the_step_goes(alpha):
    run = player(alpha=alpha)
    for n in (1, 2, 3):
        calc, pick = run.view(n).working[0], run.questions(n)[0]
        move = calc.result - calc.values["w"]
        way = np.array(pick.spots[pick.right[0]]) - calc.values["w"]
        assert way / np.linalg.norm(way) == pytest.approx(move / np.linalg.norm(move))
