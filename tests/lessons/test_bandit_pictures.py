"""What the bandit labs draw agrees with the pulls that they made."""

import re

import numpy as np
import pytest

from lessons.kit import Tape
from lessons.kit.charts import leaves
from tutor.course.modules import find_lab
from tutor.playback.player import Player
from tutor.playback.recipe import Recipe
from tutor.render.charts.chart import draw_chart
from tutor.render.charts.summary import describe
from tutor.render.lines import text_of
from tutor.render.palette import DARK


def picture(lab, n, **settings):
    player = Player(Recipe(find_lab(lab)).set(settings))
    result = player.outcome(n).result
    return player.view(n).charts[0], result


def screen(chart):
    return text_of(draw_chart(chart, 78, 17, DARK).lines)


def pulls_of(chart):
    """For each arm, the filled cells of its row in the raster."""
    tape = next(panel for panel in leaves(chart) if isinstance(panel, Tape))
    return [[cell for cell in row if cell.fill is not None] for row in tape.cells]


@pytest.mark.parametrize("lab", ["epsilon-greedy", "softmax-exploration", "exp3", "ucb1"])
def test_the_raster_holds_every_pull_and_reward(lab):
    chart, result = picture(lab, 36, pulls=36)
    rows = pulls_of(chart)
    assert [len(row) for row in rows] == list(result["pulls"].values())
    assert sum(int(cell.text) for row in rows for cell in row) == result["reward"]


@pytest.mark.parametrize(("epsilon", "fill"), [(0, 0), (1, 1)])
def test_random_pulls_have_their_own_colour(epsilon, fill):
    chart, _ = picture("epsilon-greedy", 20, epsilon=epsilon)
    assert {cell.fill for row in pulls_of(chart) for cell in row} == {fill}


def test_ucb1_pulls_the_highest_of_the_bounds_that_it_writes():
    chart, _ = picture("ucb1", 20)
    text = screen(chart)
    mean, bonus, bound = np.array(re.findall(r"([\d.]+) \+ ([\d.]+) = ([\d.]+)", text), dtype=float).T
    N = np.array(re.findall(r"pulls: (\d+)", text), dtype=float)
    assert bonus == pytest.approx(np.sqrt(2 * np.log(20) / N), abs=0.005)
    assert bound == pytest.approx(mean + bonus, abs=0.011) and bound[chart.charts[0].marked] == bound.max()


def test_softmax_shows_the_chances_of_the_estimates_beside_them():
    chart, result = picture("softmax-exploration", 10)
    weights = np.exp(np.array(list(result["estimates"].values())) / 0.5)
    shown = re.findall(r"(\d\.\d\d) *$", screen(chart), re.MULTILINE)
    assert np.array(shown, dtype=float) == pytest.approx(weights / weights.sum(), abs=0.005)


def test_the_costs_of_the_arms_add_up_to_the_regret_of_the_game():
    chart, result = picture("play-the-bandit", 40, moves="1234" * 10)
    costs = re.findall(r"10 pulls × [\d.]+ = ([\d.]+)", screen(chart))
    assert sum(map(float, costs)) == pytest.approx(result["regret"]["you"])


def test_a_round_number_that_would_be_cut_short_is_left_out():
    chart, _ = picture("exp3", 1000, pulls=1000)
    header = next(line for line in screen(chart).splitlines() if line.startswith("round"))
    assert header.split()[-1] == "995"


def test_plain_mode_reads_the_headline_and_the_pulls_so_far():
    lines = describe(picture("ucb1", 5)[0])
    assert "Arm 3 won by its larger bonus" in lines[0]
    assert lines[-1].startswith("arm 3: ·, ·, 1, ·, 0, ·")
