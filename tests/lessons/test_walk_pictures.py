"""The four prediction labs on the short walk, whose first episode is C, B, C, D, E, D, E and the right exit."""

import pytest

from lessons.kit import Pick
from tests.course import play
from tutor.course.modules import find_lab
from tutor.playback.player import Player
from tutor.playback.recipe import Recipe

LABS = ["mc-prediction", "td-prediction", "n-step-td", "td-lambda"]


def asked(lab, step, **settings):
    timeline = Player(Recipe(find_lab(lab)).set(settings)).timelines[0]
    timeline.reach(step)
    return timeline.run.question(timeline.moment(step))


@pytest.mark.parametrize(
    ("lab", "by_hand"),
    [
        ("mc-prediction", [0, 1 / 3, 1 / 3, 0.5, 0.5]),
        ("td-prediction", [0.5, 0.65, 0.7, 0.9, 0.3]),
        ("n-step-td", [0.5, 0.55, 0.725, 0.9, 0.3]),
        ("td-lambda", [0.5, 0.76875, 0.721875, 0.9, 0.3]),
    ],
)
def test_three_steps_give_the_values_worked_by_hand(lab, by_hand):
    assert list(play(lab, 3).result["v"].values()) == pytest.approx(by_hand)


@pytest.mark.parametrize(
    ("lab", "answer"),
    [("mc-prediction", "up"), ("td-prediction", "down"), ("n-step-td", "D at time 3"), ("td-lambda", "D")],
)
def test_the_decision_asked_about_the_fourth_step(lab, answer):
    pick = asked(lab, 4)[0]
    assert isinstance(pick, Pick)
    assert [pick.options[index] for index in pick.right] == [answer]


@pytest.mark.parametrize("lab", LABS[1:])
def test_nothing_is_asked_about_a_step_that_moves_no_value(lab):
    assert not asked(lab, 1, problem="walk")


@pytest.mark.parametrize("lab", LABS)
def test_a_given_first_value_replaces_the_rough_guesses(lab):
    assert set(play(lab, 0, initial=0.5).result["v"].values()) == {0.5}
