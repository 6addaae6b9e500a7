"""Turns a lab's id, or a question's link to a lab, into a recipe."""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from lessons.questions import LabLink
from tutor.course.modules import find_lab
from tutor.playback.recipe import Recipe


@cache
def _folder() -> TemporaryDirectory[str]:
    """Removed when the program ends."""
    return TemporaryDirectory(prefix="mltutor-")


def recipe_for(link: str | Recipe | LabLink) -> Recipe:
    if isinstance(link, Recipe):
        return link
    if isinstance(link, str):
        return Recipe(find_lab(link))
    data = None
    if link.csv:
        data = Path(mkdtemp(dir=_folder().name)) / "question.csv"
        data.write_text(link.csv, "utf-8")
    return Recipe(find_lab(link.lab), data=data).set(link.settings)
