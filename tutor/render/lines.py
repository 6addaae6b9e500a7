"""Styled lines, which everything is rendered to, and the ways of putting them together."""

import re
from collections.abc import Iterable, Sequence

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style

from tutor.render.palette import Palette

Line = list[Segment]
SEAM = Segment("", Style())  # takes no room, and keeps a selection from running into the next block

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """The text with every character that a terminal would obey replaced by a visible one."""
    return _CONTROLS.sub("�", text)


def span(text: str, style: Style) -> Segment:
    """A run of literal text. It is safe for anything that came from a file or the keyboard."""
    return Segment(printable(text), style)


def width_of(line: Line) -> int:
    return sum(cell_len(segment.text) for segment in line)


def text_of(lines: Iterable[Line]) -> str:
    return "\n".join("".join(segment.text for segment in line).rstrip() for line in lines)


def shorten(text: str, width: int) -> str:
    if cell_len(text) <= width:
        return text
    return set_cell_size(text, width - 1) + "…" if width > 0 else ""


def fit(line: Line, width: int, palette: Palette) -> Line:
    """The line, cropped or padded to exactly this width."""
    return Segment.adjust_line_length(line, max(width, 0), palette.ink())


def block(lines: Sequence[Line], width: int, height: int, palette: Palette) -> list[Line]:
    """The lines, cropped or padded to exactly this size."""
    return [fit(lines[row] if row < len(lines) else [], width, palette) for row in range(height)]


def beside(*blocks: Sequence[Line]) -> list[Line]:
    """Blocks of equal height, joined left to right with a seam after each."""
    return [[segment for part in parts for segment in (*part, SEAM)] for parts in zip(*blocks)]


def indent(lines: Iterable[Line], first: Line, rest: Line | None = None) -> list[Line]:
    """The lines behind a prefix, which may differ on the first line."""
    return [[*(first if row == 0 or rest is None else rest), *line] for row, line in enumerate(lines)]


def spread(left: Line, right: Line, width: int, palette: Palette) -> Line:
    """One line with something at each end. The left gives way when both do not fit."""
    return fit([*fit(left, width - width_of(right), palette), *right], width, palette)


def meter(share: float, width: int, palette: Palette, colour: int | str = "accent") -> Line:
    filled = round(min(max(share, 0), 1) * width)
    return [Segment("━" * filled, palette.ink(colour)), Segment("─" * (width - filled), palette.ink("faint"))]
