"""`mltutor check`, on a copy of the project to which a lesson is added as the manual says."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from lessons.questions import Choose, Option, Question
from tutor.check.course import guessing

ROOT = Path(__file__).parents[2]
QUESTION = (
    "[[question]]\nid = 'new-{}'\nkind = 'number'\nprompt = '$1+1$?'\nanswer = 2\nexplanation = 'Count.'\n"
)
LINE = '  { id = "new-topic", title = "New", sections = ["12.5"], labs = [], drills = [] },\n]\n'


@pytest.fixture
def project(tmp_path):
    shutil.copytree(ROOT / "lessons", tmp_path / "lessons")
    contents = tmp_path / "lessons/course.toml"
    contents.write_text(contents.read_text("utf-8").removesuffix("]\n") + LINE, "utf-8")

    def run(command, prose="## One\n\nText.\n", questions=None):
        folder = tmp_path / "lessons/multi_armed_bandits/new_topic"
        folder.mkdir(exist_ok=True)
        (folder / "lesson.md").write_text(prose, "utf-8")
        (folder / "questions.toml").write_text(questions or "".join(map(QUESTION.format, range(8))), "utf-8")
        words = [sys.executable, "-c", "from tutor.cli import main; main()", *command.split()]
        return subprocess.run(words, cwd=tmp_path, capture_output=True, encoding="utf-8", input="2\n" * 5)

    return run


def test_a_lesson_takes_a_folder_and_a_line(project):
    assert project("check new-topic").returncode == 0
    assert "Score: 5 of 5" in project("quiz new-topic").stdout


def test_faults_are_reported_with_file_and_line(project):
    prose = "## One\n\n$\\nonsense$\n\n[a](lab:ucb)\n\n$$\\frac{" + "abc" * 40 + "}{2}$$\n"
    questions = "".join(map(QUESTION.format, [0, 1, 2, 3, 4, 5, 6, 0])).replace(
        "explanation = 'Count.'", "", 1
    )
    done = project("check new-topic", prose, questions)
    assert done.returncode == 1
    for fault in (
        "lesson.md:3: the maths",
        "lesson.md:5: the link",
        "lesson.md:7: this formula",
        "questions.toml:1: new-0: the expl",
        "questions.toml:43: new-0: this id",
    ):
        assert f"lessons/multi_armed_bandits/new_topic/{fault}" in done.stderr


def test_a_longest_right_option_is_noticed():
    part = Choose("", [Option("short"), Option("much the longest", True)])
    assert guessing([Question("", [part], "")])[:2] == (1, 0.5)
