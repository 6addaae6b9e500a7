"""Every drill, written question and lesson keeps the rules of `mltutor check`. Select some with -k."""

import pytest

from tutor.check.contents import repeated_ids, unreadable
from tutor.check.course import guessing, guessing_faults, writing_faults
from tutor.check.questions import drill_faults
from tutor.course.contents import all_lessons, drill_lessons, lab_lessons
from tutor.course.written import bank_of


@pytest.mark.parametrize("name", drill_lessons())
def test_drill(name):
    assert [str(fault) for fault in drill_faults(name)] == []


@pytest.mark.parametrize("name", all_lessons())
def test_lesson(name):
    taken = {*lab_lessons(), *drill_lessons()}
    assert [str(fault) for fault in writing_faults(all_lessons()[name], taken)] == []


def test_the_course_has_distinct_ids_and_cannot_be_guessed():
    banks = [bank_of(lesson) for lesson in all_lessons().values()]
    ids = [item.id for bank in banks for item in (*bank.questions, *bank.essays)]
    odds = guessing([question for bank in banks for question in bank.questions])
    assert [*unreadable(), *repeated_ids(), *guessing_faults(odds)] == [] and len(set(ids)) == len(ids)
