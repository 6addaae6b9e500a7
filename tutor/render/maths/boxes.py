"""Rectangles of text that line up on a baseline."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rich.cells import cell_len

from tutor.render.maths.symbols import TALL

Runs = tuple[tuple[str, bool], ...]  # text, and whether it is bold

_SHARE_BEFORE = {"left": 0.0, "center": 0.5, "right": 1.0}


class Box(NamedTuple):
    rows: tuple[Runs, ...]
    width: int
    above: int = 0  # rows above the baseline

    @property
    def below(self) -> int:
        return len(self.rows) - self.above - 1


def text_box(text: str, bold: bool = False) -> Box:
    return Box((((text, bold),),), cell_len(text))


def blank(width: int) -> Box:
    return text_box(" " * width)


def join(boxes: Iterable[Box]) -> Box:
    """Boxes from left to right."""
    boxes = list(boxes)
    above = max((box.above for box in boxes), default=0)
    below = max((box.below for box in boxes), default=0)
    rows: list[list[tuple[str, bool]]] = [[] for _ in range(above + 1 + below)]
    for box in boxes:
        for index, row in enumerate(rows, box.above - above):
            row += box.rows[index] if 0 <= index < len(box.rows) else [(" " * box.width, False)]
    return Box(tuple(map(tuple, rows)), sum(box.width for box in boxes), above)


def pad(box: Box, width: int, align: str = "center") -> Box:
    before = int((width - box.width) * _SHARE_BEFORE.get(align, 0.5))
    return box if box.width >= width else join([blank(before), box, blank(width - box.width - before)])


def pile(boxes: Sequence[Box], above: int, align: str = "center") -> Box:
    """Boxes from top to bottom, with this many rows above the baseline."""
    width = max(box.width for box in boxes)
    return Box(tuple(row for box in boxes for row in pad(box, width, align).rows), width, above)


def paragraphs(boxes: Sequence[Box], airy: bool = False) -> Box:
    """Rows of a formula, flush left, with a blank row between them if any is tall."""
    if airy or any(len(box.rows) > 1 for box in boxes):
        boxes = [part for box in boxes for part in (blank(0), box)][1:]
    return pile(boxes, (sum(len(box.rows) for box in boxes) - 1) // 2, "left")


def tall_bracket(bracket: str, above: int, below: int) -> Box:
    if bracket not in TALL:
        return text_box(bracket)
    top, side, middle, bottom = tuple(TALL[bracket])
    glyphs = [top, *(middle if row == above else side for row in range(1, above + below)), bottom]
    return pile([text_box(glyph) for glyph in glyphs], above)
