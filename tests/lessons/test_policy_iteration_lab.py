"""The policy-iteration lab's picture and questions, against its room worked by hand."""

from dataclasses import replace

import pytest
from pytest import approx

from lessons.dynamic_programming.policy_iteration.policy_iteration_lab import PolicyIteration
from lessons.kit import Grid, Tally
from lessons.kit.charts import leaves
from tests.course import play
from tutor.playback.player import Player
from tutor.playback.recipe import Recipe
from tutor.render.charts.canvas import BOLD, Canvas
from tutor.render.charts.grid import paint_grid
from tutor.render.palette import DARK


def panels(n, kind, **settings):
    player = Player(Recipe(PolicyIteration).set(settings))
    player.reach(n)
    return [chart for chart in leaves(player.view(n).charts[0]) if isinstance(chart, kind)]


def test_the_strip_shows_that_the_top_left_arrow_turns_twice():
    _, *strip = panels(8, Grid)
    assert [frame.arrows[0, 0] for frame in strip] == ["→", "↓", "↓", "→"]
    assert [frame.marked.sum() for frame in strip] == [0, 5, 2, 1]


def test_the_bars_are_the_discounted_rewards_of_the_way_to_the_pit():
    (bars,) = panels(1, Tally)
    assert bars.values == approx([-1, -0.8, -6.4, -8.2])


def test_the_questions_on_the_first_improvement():
    player = Player(Recipe(PolicyIteration))
    player.reach(2)
    arrow, way, worth = player.questions(2)
    assert [arrow.options[index] for index in arrow.right] == ["0,0", "0,1", "0,2", "2,2", "2,3"]
    assert [way.options[index] for index in way.right] == ["down"]
    assert worth.calc.result == approx(-1 + 0.8 * 10)


@pytest.mark.parametrize("evaluation", ["solve", "exact", "rough"])
def test_every_way_to_evaluate_ends_at_the_values_of_the_shortest_ways(evaluation):
    values = play("policy-iteration", evaluation=evaluation).result["v"]
    assert [values[cell] for cell in ("1,2", "0,2", "0,1", "0,0", "1,0")] == approx([10, 7, 4.6, 2.68, 1.144])


@pytest.mark.parametrize(("n", "lit"), [(2, "↓←◉↓↑↑"), (5, "−0.14.6◉1.1")])
def test_only_what_a_step_changed_is_lit(n, lit):
    world = replace(panels(n, Grid)[0], trail=())
    canvas = Canvas(48, 12, DARK)
    paint_grid(world, canvas)
    assert sorted(canvas.glyphs[canvas.ink == DARK.now | BOLD]) == sorted(lit)
