"""What the Thompson sampling lab shows and asks."""

import re

import numpy as np
import pytest
from scipy import stats

from tests.course import write
from tutor.course.modules import find_lab
from tutor.playback.player import Player
from tutor.playback.recipe import Recipe, read_versus
from tutor.render.charts.chart import draw_chart
from tutor.render.lab.prediction import asked_about
from tutor.render.lines import text_of
from tutor.render.palette import DARK

LAB = find_lab("thompson-sampling")


def reached(n, recipe=None):
    player = Player(recipe or Recipe(LAB))
    player.outcome(n)
    return player


def screen(chart):
    return text_of(draw_chart(chart, 78, 17, DARK).lines)


def betas(text):
    return [(int(alpha), int(beta)) for alpha, beta in re.findall(r"Beta\((\d+), (\d+)\)", text)]


def test_every_hill_is_the_beta_written_beside_it():
    rows = reached(30).view(30).charts[0]
    for arm, row in enumerate(rows.rows):
        hill = row.marks[-2]
        assert hill.y == pytest.approx(stats.beta.pdf(hill.x, *betas(row.notes[0])[0]))
        if arm == rows.marked:
            old = row.marks[0]
            assert old.y == pytest.approx(stats.beta.pdf(old.x, *betas(row.notes[1][0][0])[0]))


@pytest.mark.parametrize("n", range(1, 13))
def test_both_questions_can_be_answered_from_their_pictures(n):
    which, *rest = asked_about(reached(n), n)
    first = screen(which.picture)
    draws = [
        float(re.search(r"\d\.\d\d", line)[0]) for line in first.split("\n") if "▲" in line and "─" in line
    ]
    arm = int(np.argmax(draws))
    assert which.part.options[arm].right and "highest" not in first
    for new_beta in rest:  # it is not asked when another arm already shows the answer
        second = screen(new_beta.picture)
        (alpha, beta), r = betas(second)[arm], int(re.search(r"paid (\d)", second)[1])
        assert new_beta.part.accepts((alpha + r, beta + 1 - r))
        assert not new_beta.part.accepts((alpha + 1 - r, beta + r))


def test_round_4_explores_as_the_lesson_says():
    assert reached(4).view(4).narration.startswith("Arm 1 looked better, but arm 2 drew higher")


def test_the_knob_turns_a_pair_of_numbers():
    assert [LAB.knob.turned((2, 2), way) for way in (-1, 1)] == [(1, 1), (5, 5)]


def test_a_rival_is_not_told_the_default_means_of_a_file(tmp_path):
    recipe = Recipe(LAB, data=write(tmp_path, "arm,reward\na,1\nb,0"), versus=read_versus(["ucb1"]))
    assert "means" not in recipe.rival().settings


def test_each_side_of_a_comparison_shows_its_own_arms():
    recipe = Recipe(LAB, versus=read_versus(["means=0.9,0.1"]))
    mine, theirs = reached(60, recipe).view(60).charts[0].charts[1].charts
    assert mine.names == ["arm 1", "arm 2", "arm 3 (best)"] and theirs.names == ["arm 1 (best)", "arm 2"]
    assert sum(mine.values) == sum(theirs.values) == 60
