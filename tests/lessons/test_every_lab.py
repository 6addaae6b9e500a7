"""Every lab keeps every rule of `mltutor check`. Select some labs or rules with -k."""

import pytest

from lessons.errors import InputError
from tests.course import write
from tutor.check.labs import RULES, lab_faults
from tutor.course.contents import lab_lessons
from tutor.course.modules import find_lab
from tutor.playback.player import Player
from tutor.playback.recipe import Recipe


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.__name__)
@pytest.mark.parametrize("name", lab_lessons())
def test_lab(name, rule):
    assert [str(fault) for fault in lab_faults(name, [rule])] == []


def test_a_lab_that_makes_its_own_problem_refuses_a_file(tmp_path):
    with pytest.raises(InputError, match="takes no file"):
        Player(Recipe(find_lab("no-free-lunch"), data=write(tmp_path, "x,t\n1,2")))
