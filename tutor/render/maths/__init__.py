"""LaTeX typeset for the terminal, on one row or stacked. docs/maths.md lists what it reads."""

from functools import lru_cache

from rich.segment import Segment
from rich.style import Style

from tutor.render.lines import Line
from tutor.render.maths.boxes import Box, Runs
from tutor.render.maths.breaking import break_formula, break_row
from tutor.render.maths.layout import pieces, row_box
from tutor.render.maths.reader import read
from tutor.render.wrap import chop

_BOLD = Style(bold=True)


def inline(latex: str, style: Style) -> Line:
    """A formula on one row, with the brackets that it needs to keep its meaning."""
    return _styled(_one_row(latex).rows[0], style)


def plain(latex: str) -> str:
    return "".join(text for text, _ in _one_row(latex).rows[0])


def inline_lines(latex: str, width: int, style: Style) -> list[Line]:
    """The one-row form, broken at its operators if it is wider than `width`. A part may stay too wide."""
    if _one_row(latex).width <= width:
        return [inline(latex, style)]
    return [_styled(part.rows[0], style) for part in break_row(pieces(read(latex), stacked=False), width, 0)]


def display(latex: str, width: int, style: Style, *, flat: bool = False) -> list[Line]:
    """A formula stacked, or if `flat` with one row for each equation, and never wider than `width`."""
    box = _fitted(latex, width, stacked=not flat and not overflows(latex, width))
    return [part for runs in box.rows for part in chop(_styled(runs, style), width)]


def overflows(latex: str, width: int) -> bool:
    """Whether the stacked form cannot be broken to fit, so that `display` gives the flat one."""
    return _fitted(latex, width, stacked=True).width > width


@lru_cache(maxsize=4096)
def _one_row(latex: str) -> Box:
    return row_box(read(latex), stacked=False)


@lru_cache(maxsize=1024)
def _fitted(latex: str, width: int, *, stacked: bool) -> Box:
    return break_formula(read(latex), width, stacked)


def _styled(runs: Runs, style: Style) -> Line:
    line = list(
        Segment.simplify(Segment(text, style + _BOLD if bold else style) for text, bold in runs if text)
    )
    if line:
        line[-1] = Segment(line[-1].text.rstrip(), line[-1].style)
    return line
