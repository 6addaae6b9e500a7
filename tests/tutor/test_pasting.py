"""Pasted text, as the marker and the essay receive it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tutor.pasting import as_entries, as_prose
from tutor.quiz.arithmetic import Unreadable
from tutor.quiz.reading import read_numbers
from tutor.render.lines import printable


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("0.5\r\n", (0.5,)),
        ("1.5\t-2", (1.5, -2)),
        ("1,5\t-2", (1.5, -2)),
        ("1.5,\t-2", (1.5, -2)),
        ("1.5\n-2\n", (1.5, -2)),
        ("1 + 2\tln 1", (3, 0)),
        ("1\t2\r\n3\t4\r\n", (1, 2, 3, 4)),
        ("1,5\t2\n3\t4,5", (1.5, 2, 3, 4.5)),
        ("1, 2;\n3, 4", (1, 2, 3, 4)),
        ("[[ 1. -2.]\n [ 3.  4.]]", (1, -2, 3, 4)),
        ("[\n\t[1, 2],\n\t[3, 4],\n]", (1, 2, 3, 4)),
    ],
)
def test_a_pasted_table_is_read_cell_by_cell(text, numbers):
    assert read_numbers(as_entries(text), len(numbers)) == numbers


def test_two_cells_are_not_taken_for_a_subtraction():
    with pytest.raises(Unreadable):
        read_numbers(as_entries("1.5\t-2"), 1)


def test_prose_keeps_its_blank_lines_and_its_ending():
    assert as_prose("a\tb\r\n\r\nc\x1b\r") == "a b\n\nc�\n"
    assert as_prose("") == ""


@given(st.text("a1, \t\r\n\x0b\x1b\x85\u2028\u202e"))
def test_no_control_character_is_left(text):
    for line in (as_entries(text), *as_prose(text).split("\n")):
        assert printable(line) == line
