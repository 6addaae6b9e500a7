"""`mltutor check` finds a wrong number in the prose and a wrong key, and no reader sees how."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tutor.check.ties import numbers_in
from tutor.check.worked import key_faults, wrong_numbers
from tutor.course.contents import all_lessons
from tutor.course.pages import pages_of
from tutor.course.written import WrittenPart

UCB = "lessons/multi_armed_bandits/ucb"


def mltutor(*words, folder):
    command = [sys.executable, "-c", "from tutor.cli import main; main()", *words]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")


def test_faults_planted_in_a_lesson_are_found_on_their_lines(tmp_path):
    shutil.copytree(Path(__file__).parents[2] / "lessons", tmp_path / "lessons")
    planted = [
        ("lesson.md", "| 1.24 |", "| 1.25 |", "not 1.25"),
        ("lesson.md", "= 228.4$", "= 229.4$", "not 229.4"),
        ("questions.toml", "answer = 48", "answer = 36", "is 48, but the answer says 36"),
        ("questions.toml", "the pulls: 48.", r"the pulls: $4 \cdot 12 = 46$.", "4*12 is 48, not 46"),
        ("questions.toml", "gives the bonus.", r"gives $\sqrt{2 \ln 12 / 7} = 0.48$.", "not 0.48"),
    ]
    wanted = []
    for name, right, wrong, message in planted:
        path = tmp_path / UCB / name
        before, _, after = path.read_text("utf-8").partition(right)
        path.write_text(before + wrong + after, "utf-8")
        line = before.count("\n") + 1
        wanted.append((f"{UCB}/{name}:{line}: ", message))
    done = mltutor("check", "ucb", folder=tmp_path)
    assert done.returncode == 1
    for place, message in wanted:
        assert any(place in line and message in line for line in done.stderr.splitlines()), place


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        (r"$0.5 + \sqrt{2 \ln 12 / 7} = @$", "1.34", "1.35"),
        (r"$x = 2 + 0.9(0.5 \cdot 2) = y = @$", "2.9", "2.8"),
        (r"$$\frac{10 \ln 3 + \ln 20}{0.1} = \frac{@ + 3.00}{0.1}$$", "10.99", "10.89"),
        (r"$-\tfrac34 \log_2 \tfrac34 - \tfrac14 \log_2 \tfrac14 = @$", "0.811", "0.562"),
        (r"$(0, 1) - 0.1 \cdot (-3, -7) = (0.3, @)$", "1.7", "0.3"),
        (r"$\max(5 - 3, 0)/2 + |-2| + \lceil 0.2 \rceil = @$", "4", "3"),
        (r"$16e^{-4}/(4e^{-2}) = @$", "0.54", "0.45"),
        (r"$2^{10} = @$", "1{,}024", "1{,}042"),
        (r"$200/3 \approx @$", "67", "66"),
        (r"$200/3 = @$", "66.7", "67"),
        (r"$a = 1, \quad 1 + 1 = @ < 3$", "2", "3"),
        (r"$$\begin{aligned} a &= 2 \cdot 3 \\ &= @ \end{aligned}$$", "6", "5"),
        ("| A | (6 + 3 + 1)/3 = @ |", "3.33", "3.34"),
        ("The target is −2 + max(1, 0) = @.", "−1", "1"),
        ("It is @<!-- sqrt(2*ln(10)/5) -->.", "0.96", "0.97"),
        ("Of @ rows, 95% are right<!-- N=?, 100*1900/N -->.", "2,000", "2,100"),
        (r"So $w_1 = @$<!-- d = 3; -1/d -->.", r"-\tfrac13", r"\tfrac13"),
        ("| x | y | z <!-- rows: x=?, _, x^2 --> |\n|---|---|---|\n| 2 | 0 | 4 |\n| 3 | 7 | @ |", "9", "6"),
    ],
)
def test_a_right_number_passes_and_a_wrong_one_does_not(text, right, wrong):
    text = f"## Page\n\n{text}"
    assert wrong_numbers(text.replace("@", right)) == []
    assert [line for line, _ in wrong_numbers(text.replace("@", wrong))] == [text.count("\n") + 1]


@pytest.mark.parametrize(
    "text",
    [
        r"$2 \ln t = 4.61$",
        r"$x + 1 = 3$, and x + 1 = 3, and ln 2 = 0.69.",
        r"$(1, 2) \cdot (3, 4) = 11$",
        r"$\log 8 = 3$",
        r"$1 + 1 \ne 3$",
        r"$a = 1, 2 = b$",
        "`1 + 1 = 3`",
    ],
)
def test_what_is_not_plain_arithmetic_is_left_alone(text):
    assert wrong_numbers(text) == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("2<!-- 1, 2 -->", "has 2 entries"),
        ("2<!-- typo -->", "'typo' is not a number"),
        ("2<!-- 1 +\n1 -->", "must end on the line"),
        ("<!-- rows: 2 -->", "header of a table"),
    ],
)
def test_a_comment_that_checks_nothing_is_a_fault(text, message):
    ((line, found),) = wrong_numbers(text)
    assert line == 1 and message in found


def test_scripts_and_names_hold_no_numbers():
    text = r"UCB1 has $x_1^{2} - 3 = -0.5$ in [1,200 of 3/4](lab:td-0), and $\tfrac{1}{30}$"
    assert [number.text for number in numbers_in(text)] == ["3", "-0.5", "1200", "3/4", "1/30"]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"answer": 2}, "needs a `working`"),
        ({"answer": 2, "working": "2"}, "not state it"),
        ({"answer": 2, "working": "1/0"}, "divides by zero"),
        ({"answer": [1, 2], "working": "3 - 2"}, "has 2 numbers"),
        ({"answer": [[1, 2], [3, 5]], "working": "a = 1; a, 2*a, 3*a, 4*a"}, "4*a is 4"),
        ({"answer": 0.3, "working": "1/3"}, "says 0.3"),
        ({"answer": 0.3334, "working": "1/3"}, "says 0.3334"),
        ({"answer": 3, "working": "3.001*1", "whole": True}, "says 3"),
    ],
)
def test_a_key_must_follow_from_its_working(fields, message):
    (fault,) = key_faults(WrittenPart(prompt="", **fields))
    assert message in fault


def test_every_lesson_ties_numbers_and_no_page_shows_it():
    for lesson in all_lessons().values():
        assert "<!--" in (lesson.folder / "lesson.md").read_text("utf-8"), lesson.id
        assert not any("<!--" in page.title + page.markdown for page in pages_of(lesson)), lesson.id
