"""Markdown tables, as columns under a ruled heading."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich.segment import Segment

from tutor.render.lines import Line, fit, text_of, width_of
from tutor.render.palette import Palette
from tutor.render.prose.spans import paragraph
from tutor.render.wrap import wrap

if TYPE_CHECKING:
    from markdown_it.token import Token

    Cell = Sequence[Token]

_GAP = 2
_NARROWEST = 8  # a column squeezed below this is unreadable, and the table becomes a list
_UNLIMITED = 10_000
_SHARE_BEFORE = {"text-align:right": 1.0, "text-align:center": 0.5}


def table(tokens: Sequence[Token], width: int, palette: Palette, flat: bool) -> list[Line]:
    """The tokens between `table_open` and `table_close`, laid out."""
    rows: list[list[Cell]] = []
    for token in tokens:
        if token.type == "tr_open":
            rows.append([])
        elif token.type == "inline":
            rows[-1].append(token.children or [])
    shares = [_SHARE_BEFORE.get(str(t.attrs.get("style")), 0.0) for t in tokens if t.type == "th_open"]

    def cell(row: int, column: int, room: int) -> list[Line]:
        return paragraph(rows[row][column], room, palette, palette.ink(bold=row == 0))

    whole = [[cell(row, column, _UNLIMITED)[0] for column in range(len(shares))] for row in range(len(rows))]
    natural = [max(1, *map(width_of, column)) for column in zip(*whole)]
    widths = _squeeze(natural, width - _GAP * (len(natural) - 1))
    if widths is None or (flat and widths != natural):
        return _records(whole, width, palette)
    cells = [
        [[line] if width_of(line) <= widths[column] else cell(row, column, widths[column])
         for column, line in enumerate(lines)]
        for row, lines in enumerate(whole)
    ]  # fmt: skip
    wrapped = any(len(lines) > 1 for row in cells[1:] for lines in row)
    drawn: list[Line] = []
    for index, row in enumerate(cells):
        if index == 1 and not flat:
            drawn.append([Segment((" " * _GAP).join("─" * size for size in widths), palette.ink("faint"))])
        elif index > 1 and wrapped:
            drawn.append([])
        drawn += _row(row, widths, shares, palette)
    return drawn


def _squeeze(natural: list[int], room: int) -> list[int] | None:
    """Column widths that fit the room, taken from the widest columns first."""
    widths = [min(size, max(room, _NARROWEST)) for size in natural]
    while sum(widths) > room:
        if max(widths) <= _NARROWEST:
            return None
        widths[widths.index(max(widths))] -= 1
    return widths


def _row(cells: list[list[Line]], widths: list[int], shares: list[float], palette: Palette) -> list[Line]:
    lines: list[Line] = [[] for _ in range(max(map(len, cells)))]
    for column, (cell, size, share) in enumerate(zip(cells, widths, shares)):
        gap = _GAP if column else 0
        for index, line in enumerate(lines):
            part = cell[index] if index < len(cell) else []
            before = Segment(" " * (gap + int((size - width_of(part)) * share)), palette.ink())
            line += fit([before, *part], gap + size, palette)
    return lines


def _records(rows: list[list[Line]], width: int, palette: Palette) -> list[Line]:
    """Each row as lines of "heading: value"."""
    headings, *body = rows
    if not body:
        return [line for heading in headings for line in wrap(heading, width)]
    lines: list[Line] = []
    for row in body:
        lines.append([])
        for heading, value in zip(headings, row):
            label = [*heading, Segment(": ", palette.ink())] if text_of([heading]) else []
            lines += wrap(label + value, width)
    return lines[1:]
