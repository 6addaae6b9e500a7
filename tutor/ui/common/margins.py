"""Keeps running text to a readable width, in the middle of the window."""

from tutor.render.lines import Line, indent, span
from tutor.render.palette import Palette

WIDEST = 96


def centred(lines: list[Line], width: int, palette: Palette) -> list[Line]:
    return indent(lines, [span(" " * ((width - text_width(width)) // 2), palette.ink())])


def text_width(width: int) -> int:
    return max(min(width - 4, WIDEST), 1)
