"""The `mltutor` command, as real processes."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.course import write

COMMAND = [sys.executable, "-c", "from tutor.cli import main; main()"]


def mltutor(*words, stdin="", status=0, **environment):
    done = subprocess.run(
        [*COMMAND, *map(str, words)], input=stdin.encode(), capture_output=True, env=os.environ | environment
    )
    assert done.returncode == status, done.stderr
    return (done.stderr if status else done.stdout).decode(errors="replace")


def data(*words):
    return json.loads(mltutor(*words, "--json"), parse_constant=pytest.fail)


def test_run_prints_the_working_and_strict_json(tmp_path, home):
    path = write(tmp_path, "[/]hours\x1b[2J;mark\n1;12,5\n2;15\n;3\n4;20\n", "a\x1b[31m.csv")
    report = data("run", "gradient-descent", "--data", path)
    assert (report["lab"], report["stopped"]) == ("gradient-descent", "finished")
    assert report["result"]["w"] == pytest.approx([10, 2.5]) and "Left out 1 row" in report["notes"][0]
    text = mltutor("run", "gradient-descent", "--data", path, "--steps", 2)
    assert "step 2" in text and "step 3" not in text and "[/]hours" in text and "\x1b" not in text
    assert not home.exists()


def test_output_survives_a_legacy_encoding():
    assert "step 1" in mltutor("run", "ucb1", "--steps", 1, "--plain", PYTHONIOENCODING="cp1252")


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("run ucb", "did you mean 'ucb1'"),
        ("qiz ucb", "did you mean 'quiz'"),
        ("run ucb1 --set c=lots", "c must be a number from 0 to 20"),
        ("run ucb1 --set c", "NAME=VALUE"),
        ("run ucb1 --seed -1", "--seed"),
        ("run ucb1 --data nowhere.csv", "nowhere.csv"),
        ("lab ucb1", "needs a terminal"),
    ],
)
def test_a_mistake_gets_one_sentence(words, said):
    done = subprocess.run([*COMMAND, *words.split()], capture_output=True, text=True, input="")
    assert done.returncode and said in done.stderr and done.stderr.count("\n") == 1


def test_a_worksheets_key_passes_the_plain_quiz_and_progress_moves(tmp_path):
    sheet = data("quiz", "ucb", "--seed", 4)
    typed = "[/]\n?\n" + "".join(question["answer"] + "\n" for question in sheet)
    assert "Score: 5 of 5" in mltutor("quiz", "ucb", "--seed", 4, "--plain", stdin=typed)
    progress = data("progress")
    assert progress["attempts"] == progress["correct"] == progress["lessons"]["ucb"]["attempts"] >= 5
    mltutor("progress", "export", tmp_path / "out.json")
    mltutor("progress", "reset", stdin="n\n", status=130)
    mltutor("progress", "reset", stdin="y\n")
    assert data("progress")["attempts"] == 0
    mltutor("progress", "import", tmp_path / "out.json")
    assert data("progress") == progress


def test_a_kill_in_mid_quiz_loses_no_answer_whose_feedback_was_shown():
    first = data("quiz", "next-arm", "--seed", 1)[0]["answer"].split("\n")[0]
    words = [*COMMAND, "quiz", "next-arm", "--seed", "1", "--plain"]
    with subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as quiz:
        print(first, file=quiz.stdin, flush=True)
        assert any("Right" in line for line in quiz.stdout)
        quiz.kill()
    assert data("progress")["correct"] == 1


def test_list_lesson_and_exam():
    ucb = next(lesson for lesson in data("list") if lesson["id"] == "ucb")
    assert ucb["labs"] == ["ucb1"] and ucb["sections"] == ["12.3"] and ucb["questions"] >= 8
    text = mltutor("lesson", "ucb", "--plain")
    assert "Chart: Arm 1 won by its" in text and not set("\\│╭") & set(text)
    assert [exercise["marks"] for exercise in data("exam", "--seed", 3)] == [7, 7, 2, 2, 2, 2, 4, 4]


def test_the_home_screen_needs_neither_numpy_nor_plotext():
    code = "import sys, tutor.cli, tutor.ui.app; print({'numpy', 'plotext', 'fsrs', 'msgspec'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


def test_no_module_passes_on_a_name_that_it_imports():
    """mypy refuses such an import, unless the module lists the name in `__all__` or imports it as itself."""
    for path in (Path(__file__).parents[2] / "tutor").rglob("*.py"):
        assert not re.search(r"__all__|\b(\w+) as \1\b", path.read_text("utf-8")), path
