"""SARSA and Q-learning on the small cliff: the numbers worked by hand, and what the picture says of them."""

import pytest

from tests.course import play
from tutor.course.modules import find_lab
from tutor.playback.player import Player
from tutor.playback.recipe import Recipe

DOWN, RIGHT = 2, 3


def picture(lab, step):
    player = Player(Recipe(find_lab(lab)))
    player.outcome(step)
    return player.view(step).charts[0]


@pytest.mark.parametrize(("lab", "used", "ahead"), [("q-learning", RIGHT, -5), ("sarsa", DOWN, -50)])
def test_the_methods_part_at_the_first_random_move(lab, used, ahead):
    grid = picture(lab, 2)
    assert grid.actions[1, 0, RIGHT] == -2 + 0.5 * (-1 + ahead + 2)
    assert grid.action_notes == {(1, 0, RIGHT): "was −2", (1, 1, RIGHT): "best", (1, 1, DOWN): "next"}
    assert [spot for spot, colour in grid.lit.items() if colour == "target"] == [(1, 1, used)]


def test_a_fall_is_drawn_into_the_cliff_with_the_agent_back_at_the_start():
    grid = picture("q-learning", 3)
    assert grid.routes[0].cells == [(1, 1), (2, 1)] and grid.agent == (2, 0)


def test_q_learning_ends_on_the_edge_and_sarsa_keeps_away():
    assert play("q-learning").result["v"]["2,0"] == pytest.approx(-5, abs=0.05)
    assert [play(lab).result["greedy_steps"] for lab in ("q-learning", "sarsa")] == [5, 7]


@pytest.mark.parametrize("settings", [{"q0": "zeros"}, {"map": "..../..../SXXG"}, {"world": "cliff"}])
def test_the_guesses_are_only_for_the_small_cliff(settings):
    assert set(play("sarsa", 0, **settings).result["q"]["1,1"].values()) == {0}
