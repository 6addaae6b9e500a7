"""Fits a formula to a width by breaking it where a mathematician would."""

from itertools import accumulate

from tutor.render.maths.boxes import Box, blank, join, pad, paragraphs, pile
from tutor.render.maths.layout import Piece, joined, pieces, row_box, table_box
from tutor.render.maths.linear import joined_cells
from tutor.render.maths.tree import ENDS_VALUE, STARTS_VALUE, Kind, Row, Table

_INDENT = 4
_LINE_COST = 6
_DEPTH_COST = 8  # for each bracket that a break falls inside
_OVERFLOW_COST = 1000  # for each column


def break_formula(row: Row, width: int, stacked: bool) -> Box:
    """The formula on as many lines as it needs. The box is wider than `width` if no breaks can fit it."""
    table = row[0].nucleus if row else None
    ending = row[1:]
    if not (isinstance(table, Table) and table.form == "aligned" and not row[0].sub + row[0].sup):
        return _flowed(row, width, stacked)
    # Whatever follows the rows, usually a full stop, belongs to the last of them.
    *earlier, last = table.rows
    table = table._replace(rows=(*earlier, (*last[:-1], (*last[-1], *ending))))
    if stacked and len(table.columns) > 1:
        if (box := table_box(table)).width <= width:
            return box
        if len(table.columns) == 2 and (box := _hanging(table, width)).width <= width:
            return box
    lines = []
    for cells in table.rows:
        indent = _INDENT // 2 if stacked and not cells[0] else 0
        lines.append(join([blank(indent), _flowed(joined_cells(cells), width - indent, stacked)]))
    return paragraphs(lines) if stacked else pile(lines, 0, "left")


def _hanging(table: Table, width: int) -> Box:
    """Aligned rows whose right-hand sides are broken, and stay beside the left-hand column."""
    lefts = [row_box(cells[0], stacked=True) for cells in table.rows]
    size = max(left.width for left in lefts)
    if size > width // 3:
        return table_box(table)
    rights = [_flowed(cells[1] if len(cells) > 1 else (), width - size, True) for cells in table.rows]
    return paragraphs([join([pad(left, size, "right"), right]) for left, right in zip(lefts, rights)])


def _flowed(row: Row, width: int, stacked: bool) -> Box:
    indent = min(_INDENT, width // 10)
    first, *rest = break_row(pieces(row, stacked), width, indent)
    return paragraphs([first, *(join([blank(indent), line]) for line in rest)])._replace(above=first.above)


def break_row(parts: list[Piece], width: int, indent: int) -> list[Box]:
    """The cheapest way to break a row, when every line after the first loses `indent` columns."""
    edges = [0, *accumulate(part.gap + part.box.width for part in parts)]
    if edges[-1] <= width or not parts:
        return [joined(parts)]
    best: dict[int, tuple[float, int]] = {0: (0, 0)}  # by where a line ends: the cost so far, and its start
    for end, cost in [*_breaks(parts), (len(parts), 0)]:
        options: list[tuple[float, int]] = []
        for start in reversed(best):
            spare = width - (indent if start else 0) - (edges[end] - edges[start] - parts[start].gap)
            if spare < 0 and options:
                break
            misfit = -spare * _OVERFLOW_COST if spare < 0 else 2 * (spare / max(width, 1)) ** 2
            options.append((best[start][0] + _LINE_COST + cost + misfit, start))
        best[end] = min(options)
    lines, end = [], len(parts)
    while end:
        start = best[end][1]
        lines.append(joined(parts[start:end]))
        end = start
    return lines[::-1]


def _breaks(parts: list[Piece]) -> list[tuple[int, int]]:
    """Each piece that may start a line, with the cost of breaking there."""
    found = []
    depth = 0
    for index in range(1, len(parts)):
        left, right = parts[index - 1].item, parts[index].item
        depth = max(depth + (left.kind is Kind.OPEN) - (left.kind is Kind.CLOSE), 0)
        if left.nucleus == "" and left.kind is Kind.SYMBOL:
            continue
        if right.gap > 1 and left.kind is not Kind.RELATION:
            cost = 6 if left.kind is Kind.WORD and parts[index - 1].gap > 1 else 0  # "s.t." leads its line
        elif left.kind is Kind.PUNCTUATION and not depth:
            cost = 0
        elif right.kind is Kind.RELATION and left.kind is not Kind.RELATION:
            cost = 2
        elif right.kind is Kind.BINARY or left.kind is Kind.PUNCTUATION:
            cost = 4
        elif left.kind is Kind.PHRASE or right.kind is Kind.PHRASE:
            cost = 8
        elif left.kind is Kind.RELATION and right.kind is not Kind.RELATION:
            cost = 24
        elif (
            left.kind in ENDS_VALUE
            and right.kind in STARTS_VALUE
            and (parts[index].gap or left.kind is Kind.CLOSE)
        ):
            cost = 24  # between two factors
        else:
            continue
        found.append((index, cost + depth * _DEPTH_COST))
    return found
