"""`mltutor check`, on a copy of the project in which a fault is planted."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from lessons.questions import Choose, Option, Question
from tutor.check.course import guessing

ROOT = Path(__file__).parents[2]
FOLDER = "lessons/model_selection/no_free_lunch"
LAB = f"{FOLDER}/no_free_lunch_lab.py"


@pytest.fixture
def planted(tmp_path):
    """Replaces some text in a file, checks a lesson, and gives the place of the text and the complaints."""
    shutil.copytree(ROOT / "lessons", tmp_path / "lessons")

    def check(file, old, new, lesson="no-free-lunch"):
        text = (tmp_path / file).read_text("utf-8")
        line = text[: text.index(old)].count("\n") + 1
        (tmp_path / file).write_text(text.replace(old, new, 1), "utf-8")
        words = [sys.executable, "-B", "-c", "from tutor.cli import main; main()", "check", lesson]
        done = subprocess.run(words, cwd=tmp_path, capture_output=True, encoding="utf-8")
        assert done.returncode == 1, done.stdout
        return f"{file}:{line}: ", done.stderr

    return check


def test_faults_in_the_prose_get_their_line(planted):
    wide = "$$\\frac{" + "abc" * 40 + "}{2}$$"
    _, said = planted(
        f"{FOLDER}/lesson.md", "## ", f"## One\n\n$\\nonsense$\n\n[a](lab:ucb)\n\n{wide}\n\n## "
    )
    for fault in ("3: the maths", "5: the link", "7: this formula"):
        assert f"{FOLDER}/lesson.md:{fault}" in said


def test_faults_in_a_question_get_their_line(planted):
    twin = "[[question]]\nid = 'ucb1'\nkind = 'order'\nprompt = 'Sort.'\nsteps = ['a', 'b']\n\n[[question]]"
    place, said = planted(f"{FOLDER}/questions.toml", "[[question]]", twin)
    assert f"{place}ucb1: this id is used twice" in said and f"{place}ucb1: the explanation" in said


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('title = "No Free Lunch"', 'title = "No Free Lunch', "Unclosed"),
        ('title = "No Free Lunch"', 'titel = "No Free Lunch"', "Object contains unknown field `titel`"),
        ('labs = ["no-free-lunch"]', "labs = []", "this does not list the lab"),
    ],
)
def test_a_slip_in_the_contents_gets_its_line(planted, old, new, message):
    place, said = planted("lessons/course.toml", old, new)
    assert place + message in said


@pytest.mark.parametrize(("slip", "message"), [("1 +\n", "SyntaxError"), ("misspelt\n", "NameError")])
def test_a_slip_in_a_labs_python_gets_its_line(planted, slip, message):
    place, said = planted(LAB, "from lessons.kit", slip + "from lessons.kit")
    assert place + message in said and "Traceback" not in said


def test_a_false_preset_is_found(planted):
    _, said = planted(LAB, "lambda run: ", "lambda run: run.end.n < 0 and ")
    assert f"{LAB}:" in said and "is false" in said


def test_a_formula_with_the_wrong_sign_is_found(planted):
    lab = "lessons/linear_classification/perceptron/perceptron_lab.py"
    place, said = planted(lab, '"w + alpha*t*phi"', '"w - alpha*t*phi"', "perceptron")
    assert f"{place}at step " in said and "not the algorithm's" in said


def test_a_longest_right_option_is_noticed():
    part = Choose("", [Option("short"), Option("much the longest", True)])
    assert guessing([Question("", [part], "")])[:2] == (1, 0.5)


def test_the_manuals_lab_and_drill_pass(tmp_path):
    for package in ("lessons", "algorithms"):
        shutil.copytree(ROOT / package, tmp_path / package)
    manual = (ROOT / "docs/writing-lessons.md").read_text("utf-8")
    for name, code in re.findall(r"```python (\S+)\n(.*?)```", manual, re.DOTALL):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(code, "utf-8")
    contents, line = tmp_path / "lessons/course.toml", re.search(r'{ id = "running-mean".*', manual)[0]
    contents.write_text(contents.read_text("utf-8").removesuffix("]\n") + line + "\n]\n", "utf-8")
    script = "from tutor.check.labs import lab_faults; from tutor.check.questions import drill_faults; "
    script += "print(*lab_faults('running-mean'), *drill_faults('mean-step'), sep='\\n', end='')"
    done = subprocess.run([sys.executable, "-B", "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("", "")
