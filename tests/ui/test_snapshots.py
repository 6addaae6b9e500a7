"""The text of each screen and each kind of view at 80×24. SNAPSHOTS=write renews them; read the diff."""

import os
from datetime import datetime
from pathlib import Path

import pytest

from tutor.course.contents import find_lesson
from tutor.ui.common.requests import OpenLab, OpenLesson, OpenPaper, OpenQuiz

NOON = datetime(2027, 1, 4, 12).astimezone()


def lab(name):
    return lambda tutor: tutor.open(OpenLab(name))


def paper(tutor):
    tutor.open(OpenPaper(1))


def home(tutor):
    pass


SCREENS = {
    "home": (home, ""),
    "help": (home, "?"),
    "progress": (home, "p"),
    "practice": (home, "x"),
    "essays": (home, "x down enter"),
    "rubric": (home, "x down enter enter tab 2"),
    "search": (home, "/ k e r n"),
    "formulas": (home, "/ enter"),
    "glossary": (home, "/ down enter"),
    "lesson": (lambda tutor: tutor.open(OpenLesson(find_lesson("ucb"), 1)), ""),
    "quiz": (lambda tutor: tutor.open(OpenQuiz("gradient-step", 1)), "1 comma 2 enter"),
    "paper": (paper, ""),
    "essay": (paper, "1 a"),
    "exercise": (paper, "3"),
    "report": (paper, "h enter"),
    "presets": (lab("ucb1"), "t"),
    "predict": (lab("gradient-descent"), "right p"),
    "source": (lab("gradient-descent"), "right s"),
    "settings": (lab("gradient-descent"), "right e"),
    "compare": (lab("gradient-descent"), "c"),
    "files": (lab("gradient-descent"), "o"),
    "edit-points": (lab("perceptron"), "m"),
    "edit-grid": (lab("policy-iteration"), "m"),
    "edit-arms": (lab("ucb1"), "m"),
    "view-fit": (lab("gradient-descent"), "right right"),
    "view-comparison": (lab("gradient-descent"), "2 g 5 0 enter"),
    "view-boundary": (lab("logistic-regression"), "right right"),
    "view-grid": (lab("policy-iteration"), "right right"),
    "view-arms": (lab("ucb1"), "g 4 0 enter"),
    "view-tally": (lab("naive-bayes"), "right right"),
    "view-listing": (lab("regression-summary"), "right right tab"),
    "view-graph": (lab("markov-chain"), "right right"),
}


@pytest.mark.parametrize("name", SCREENS)
async def test_screen(launch, name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    first, keys = SCREENS[name]
    async with launch(first, clock=lambda: NOON) as user:
        await user.press(*keys.split())
        lines = user.screen.split("\n")
    # Whether a run's length is known at once depends on the speed of the machine.
    lines[0] = lines[0].partition(" step ")[0].rstrip()[:30] if "step" in lines[0] else lines[0]
    path, text = Path(__file__).parent / "snapshots" / f"{name}.txt", "\n".join(lines) + "\n"
    if os.environ.get("SNAPSHOTS") == "write":
        path.write_text(text, "utf-8")
    assert text == path.read_text("utf-8")
