"""Turns a row of items into boxes, on one row or stacked."""

from itertools import zip_longest
from typing import NamedTuple

from tutor.render.maths.boxes import Box, blank, join, pad, paragraphs, pile, tall_bracket, text_box
from tutor.render.maths.linear import linear
from tutor.render.maths.roles import needs_space
from tutor.render.maths.symbols import MARKS, SUBSCRIPTS, SUPERSCRIPTS
from tutor.render.maths.tree import (
    STARTS_VALUE,
    Accent,
    Brace,
    Fraction,
    Item,
    Kind,
    Root,
    Row,
    Table,
    partners,
)


class Piece(NamedTuple):
    item: Item
    box: Box
    gap: int  # columns before it, unless it starts a line


def row_box(row: Row, stacked: bool, compact: bool = False) -> Box:
    return joined(pieces(row, stacked, compact))


def joined(parts: list[Piece]) -> Box:
    boxes: list[Box] = []
    for part in parts:
        boxes += [blank(part.gap), part.box] if part.gap and boxes else [part.box]
    return join(boxes)


def pieces(row: Row, stacked: bool, compact: bool = False) -> list[Piece]:
    row = linear(row, stacked)
    opening = {end: start for start, end in partners(row).items()} if stacked else {}
    parts: list[Piece] = []
    trailing = False
    for index, item in enumerate(row):
        box = _nucleus(item)
        if index in opening:
            start = opening[index]
            inside = parts[start + 1 :]
            above = max((part.box.above for part in inside), default=0)
            below = max((part.box.below for part in inside), default=0)
            # A limit below, or a power above, is not worth a tall bracket by itself.
            if (above and below) or (below and any(isinstance(part.item.nucleus, Table) for part in inside)):
                parts[start] = parts[start]._replace(box=tall_bracket(str(row[start].nucleus), above, below))
                box = tall_bracket(str(item.nucleus), above, below)
        gap = max(item.gap, _space(row[index - 1], item, trailing, compact)) if index else 0
        box, trailing = _with_scripts(box, item, stacked)
        parts.append(Piece(item, box, gap))
    return parts


def _space(left: Item, right: Item, trailing: bool, compact: bool) -> bool:
    if trailing and right.kind in STARTS_VALUE and right.nucleus not in ("(", "[", "."):
        return True
    if isinstance(left.nucleus, Table) or isinstance(right.nucleus, Table):
        table = left.nucleus if isinstance(left.nucleus, Table) else right.nucleus
        return not (left.kind is Kind.OPEN or right.kind is Kind.CLOSE) or (
            isinstance(table, Table) and table.form == "cases" and table is right.nucleus
        )
    if not (isinstance(left.nucleus, str) and isinstance(right.nucleus, str)):
        # Without the space, a minus sign or another rule would run into a fraction's rule.
        return left.kind is not Kind.OPEN and right.kind is not Kind.CLOSE
    return needs_space(left, right, compact)


def _nucleus(item: Item) -> Box:
    match item.nucleus:
        case Fraction(top, bottom, _, ruled):
            over, under = row_box(top, stacked=True), row_box(bottom, stacked=True)
            # The main rule overhangs any rule inside it, so that it is plain which divides which.
            nested = any(isinstance(part.nucleus, Fraction) for part in linear(top + bottom, stacked=True))
            rule = text_box(("─" if ruled else " ") * (max(over.width, under.width) + (2 if nested else 0)))
            return pile([over, rule, under], len(over.rows))
        case Root(body, degree):
            inside = row_box(body, stacked=True)
            side = pile([text_box(" │ ")] * (len(inside.rows) - 1) + [text_box("╲│ ")], inside.above)
            roof = text_box(" ┌" + "─" * (inside.width + 1))
            root = pile([roof, join([side, inside])], inside.above + 1)
            return join([_script(degree, SUPERSCRIPTS) or _small(degree), root]) if degree else root
        case Accent(body):
            inside = row_box(body, stacked=True)
            return pile([text_box("_" * inside.width), inside], inside.above + 1)
        case Brace(body, under, label):
            inside, name = row_box(body, stacked=True), row_box(label, stacked=False)
            left, tip, right = "╰┬╯" if under else "╭┴╮"
            span = max(inside.width - 3, 0)
            brace = text_box(left + "─" * (span // 2) + tip + "─" * (span - span // 2) + right)
            return (
                pile([inside, brace, name], inside.above)
                if under
                else pile([name, brace, inside], inside.above + 2)
            )
        case Table() as table:
            return table_box(table)
    return text_box(str(item.nucleus), item.bold)


def table_box(table: Table) -> Box:
    cells = [[row_box(cell, stacked=True) for cell in row] for row in table.rows]
    widths = [max(box.width for box in column) for column in zip_longest(*cells, fillvalue=blank(0))]
    numbers = all(
        item.kind in (Kind.NUMBER, Kind.SIGN) for row in table.rows for cell in row for item in cell
    )
    lines = []
    for row in cells:
        boxes: list[Box] = []
        for index, (box, width, align) in enumerate(zip(row, widths, table.columns)):
            gap = {"matrix": 2, "cases": 3}.get(table.form, 0 if index % 2 else 3) if index else 0
            boxes += [blank(gap), pad(box, width, "right" if numbers and align == "center" else align)]
        lines.append(join(boxes))
    # A brace needs a middle row for its point.
    return paragraphs(lines, airy=table.form == "cases" and len(lines) == 2)


def _small(row: Row) -> Box:
    return row_box(row, stacked=False, compact=True)


def _script(row: Row, glyphs: dict[str, str]) -> Box | None:
    """The row in Unicode's raised or lowered characters, if it has them all."""
    boxes: list[Box] = []
    for item in row:
        text = item.nucleus
        if not isinstance(text, str) or item.sub or item.sup or not set(text) <= glyphs.keys():
            return None
        if (item.gap and boxes) or (item.kind is Kind.FUNCTION and len(row) > 1):
            return None  # there is no raised space
        if item.kind is Kind.WORD and len(text) > 1 and glyphs is SUBSCRIPTS:
            return None  # few words can be lowered, and N_yes must look like N_no
        boxes.append(text_box("".join(glyphs[character] for character in text), item.bold))
    return join(boxes)


def _is_mark(row: Row) -> bool:
    return all(item.nucleus in MARKS and not item.sub and not item.sup for item in row)


def _spelled(sign: str, row: Row) -> tuple[Box, bool]:
    """A script after _ or ^, and whether it is bare, so that the next symbol could pass for more of it."""
    row = linear(row)
    name = all(item.kind in (Kind.SYMBOL, Kind.NUMBER, Kind.WORD) and not item.gap for item in row)
    single = len(row) == 1 and row[0].kind is not Kind.OPEN
    bare = (single or (name and sign == "_")) and all(not item.sub and _is_mark(item.sup) for item in row)
    enclosed = (
        partners(row).get(0) == len(row) - 1 and row[0].nucleus == "(" and not row[-1].sub + row[-1].sup
    )
    if bare or enclosed:
        return join([text_box(sign), _small(row)]), bare
    return join([text_box(sign + "("), _small(row), text_box(")")]), False


def _with_scripts(base: Box, item: Item, stacked: bool) -> tuple[Box, bool]:
    """The nucleus with its scripts, and whether they must be kept apart from a symbol that follows."""
    if not item.sub and not item.sup:
        return base, False
    if stacked and item.limits:
        over = [_small(item.sup)] if item.sup else []
        under = [_small(item.sub)] if item.sub else []
        return pile([*over, base, *under], base.above + len(over)), False
    low, high = _script(item.sub, SUBSCRIPTS), _script(item.sup, SUPERSCRIPTS)
    if len(base.rows) > 1:
        between = [blank(0)] * (len(base.rows) - 2)
        corners = [high or _small(item.sup), *between, low or _small(item.sub)]
        return join([base, pile(corners, base.above, "left")]), False
    trailing = False
    if low is None:
        low, trailing = _spelled("_", item.sub)
    if high is not None and _is_mark(item.sup):
        return join([base, high, low]), trailing or (not item.sub and item.sup[-1].nucleus == "*")
    if high is not None:
        return join([base, low, high]), False
    if stacked and len(item.sup) > 1 and item.sup[0].nucleus != "(":
        return join([base, pile([_small(item.sup), low], 1, "left")]), False
    high, trailing = _spelled("^", item.sup)
    return join([base, low, high]), trailing
