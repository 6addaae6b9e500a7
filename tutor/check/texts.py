"""Finds broken maths, links and figures."""

import re
from collections.abc import Iterator

from tutor.course.contents import all_lessons, lab_lessons
from tutor.render.figure import figure_lines
from tutor.render.maths import overflows, plain
from tutor.render.maths.tree import MathsError
from tutor.render.palette import DARK
from tutor.render.prose.parser import maths_in

TEXT_WIDTH = 76  # of a page in an 80-column window


def text_faults(text: str) -> Iterator[tuple[int, str]]:
    """Broken maths, links and figures in some Markdown, by line."""
    for line, latex, is_display in maths_in(text):
        try:
            plain(latex)
            if is_display and overflows(latex, TEXT_WIDTH - 4):
                yield line, "this formula does not fit in 80 columns"
        except MathsError as error:
            yield line, f"the maths does not render: {error}"
    for match in re.finditer(r"\]\((lab|lesson):([^)]*)\)", text):
        if match[2] not in (lab_lessons() if match[1] == "lab" else all_lessons()):
            yield text.count("\n", 0, match.start()) + 1, f"the link to the {match[1]} '{match[2]}' is broken"
    for match in re.finditer(r"```figure\n(.*?)```", text, re.DOTALL):
        try:
            figure_lines(match[1], TEXT_WIDTH, DARK)
        except Exception as error:  # a lab can fail in any way, and each is a fault in the figure
            yield text.count("\n", 0, match.start()) + 1, f"the figure does not draw: {error!r}"
