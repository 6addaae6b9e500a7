"""A lesson's prose, as pages."""

import re
from functools import cache
from typing import NamedTuple

from tutor.course.contents import Lesson, find_lesson

# A comment ties worked numbers to expressions. It is for `mltutor check`, and no reader sees it.
TIE = re.compile(r" *<!--(.*?)-->")


class Page(NamedTuple):
    title: str
    markdown: str  # without its heading
    line: int  # of the heading, in the file


@cache
def _pages(name: str) -> list[Page]:
    text = TIE.sub("", (find_lesson(name).folder / "lesson.md").read_text("utf-8"))
    return [
        Page(match[1].strip(), match[2], text.count("\n", 0, match.start()) + 1)
        for match in re.finditer(r"^## (.*?)\n(.*?)(?=^## |\Z)", text, re.MULTILINE | re.DOTALL)
    ]


def pages_of(lesson: Lesson) -> list[Page]:
    """Each second-level heading starts a page."""
    return _pages(lesson.id)
