"""What the planners' labs say and ask, against answers worked by hand from their pictures."""

import pytest

from tutor.course.modules import find_lab
from tutor.playback.player import END, Player
from tutor.playback.recipe import Recipe
from tutor.render.lab.prediction import asked_about


def player(lab, **settings):
    started = Player(Recipe(find_lab(lab)).set(settings))
    started.reach(END)
    return started


@pytest.mark.parametrize(
    ("lab", "step", "picked", "number"),
    [
        ("value-iteration", 2, ["row 0, column 2", "row 2, column 2"], -1 + 0.8 * 10),
        ("value-iteration", 4, ["row 0, column 0", "row 2, column 0"], -1 + 0.8 * 4.6),
        ("policy-evaluation", 3, ["the move right"], -1 + 0.8 * (-1.8 - 2.25 - 2.25 - 3.75) / 4),
        ("policy-evaluation", 4, ["the move right"], -1 + 0.8 * (-2.53 - 2.53 - 2.44 - 3.01) / 4),
        ("linear-program", 1, ["low: work", "high: work"], 4),
        ("linear-program", 3, ["low: work", "low: charge"], 0.5 * 5.33),
        ("policy-search", 4, ["yes"], -6 + 0.9 * 32.37),
    ],
)
def test_an_answer_worked_from_the_picture_is_right(lab, step, picked, number):
    pick, value = (asked.part for asked in asked_about(player(lab), step))
    assert [option.text for option in pick.options if option.right] == picked
    assert value.accepts((round(number, 2),))


def test_a_pivot_moves_to_where_the_new_line_meets_the_other_tight_one():
    (pick,) = asked_about(player("linear-program"), 4)
    assert [option.text for option in pick.part.options if option.right] == ["(3.2, 6.4)"]


def test_the_last_check_shows_the_objective_and_no_violation():
    end = player("linear-program").view(END)
    assert "Nothing is violated" in end.narration
    assert [(calc.label, calc.result) for calc in end.working] == [("Σ μV", pytest.approx(4.8))]


def test_a_loose_tolerance_does_not_claim_the_optimal_values():
    end = player("value-iteration", world="three-states", epsilon=10).view(END)
    assert "within ε of V*" in end.charts[0].title
