"""The right method passes when its steps are rounded, and the room left for that lets no wrong one in."""

from random import Random

import pytest

from lessons.kit.drill import Redraw
from lessons.kit.rounding import carried
from lessons.questions import Compute
from tests.lessons.students import SOLVERS, Student
from tutor.course.contents import all_lessons, drill_lessons
from tutor.course.modules import find_drill
from tutor.course.written import bank_of
from tutor.quiz.marking import instruction, mark
from tutor.quiz.picking import quiz_for


@pytest.mark.parametrize("name", list(SOLVERS))
def test_a_student_who_rounds_every_step_or_only_some_is_marked_right(name):
    for seed in range(200):
        question = find_drill(name).draw(seed)
        for chance in (1, 0.5, 0):
            student = Student(question, Random(f"{seed} {chance}"), chance)
            SOLVERS[name](student)
            assert not student.refused, seed


def test_every_drill_with_leeway_has_a_solver():
    parts = {name: find_drill(name).draw(0).parts for name in drill_lessons()}
    assert {name for name in parts if any(getattr(part, "leeway", ()) for part in parts[name])} <= set(
        SOLVERS
    )


def test_upper_bounds_worked_to_three_decimals_pass():
    parts = [question.parts[0] for question in quiz_for("next-arm", 3, {})[1]]
    assert any(mark(part, "1.9, 1.73, 1.18").right for part in parts)
    assert all("Carry at least 3 decimals" in instruction(part) for part in parts)


@pytest.mark.parametrize(
    ("name", "working"),
    [
        ("svm-kernel-score", "0.667*9 - 0.667 - 1"),
        ("ls-through-origin", "0.071*14"),
        ("mle-likelihood-ratio", "0.082/0.030"),
        ("challenges-accept", "0.018/0.050"),
    ],
)
def test_written_questions_allow_for_rounded_working(name, working):
    [part] = [q.parts[0] for each in all_lessons().values() for q in bank_of(each).questions if q.id == name]
    assert mark(part, working).right
    assert not mark(part, f"{working} + 0.03").right


def test_leeway_is_only_what_rounding_can_cause():
    thirds = carried(Compute("", [10, 15]), lambda carry: 30 * carry([1 / 3, 1 / 2]))
    assert thirds.leeway == pytest.approx((0.01, 0))
    assert [mark(thirds, text).right for text in ("9.99, 15", "9.98, 15", "10, 14.99")] == [
        True,
        False,
        False,
    ]


def test_numbers_that_rounding_would_ruin_are_drawn_again():
    with pytest.raises(Redraw):
        carried(Compute("", 1), lambda carry: 700 * carry(1 / 700))


def test_a_method_must_give_the_answer():
    with pytest.raises(ValueError, match="by hand"):
        carried(Compute("", 1), lambda carry: 2 * carry(1 / 3))
