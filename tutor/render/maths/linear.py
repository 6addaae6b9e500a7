"""Rewrites fractions, roots and tables as plain symbols, with the brackets that keep their meaning."""

from tutor.render.maths.symbols import SMALL_FRACTIONS
from tutor.render.maths.tree import (
    ENDS_VALUE,
    STARTS_VALUE,
    Accent,
    Brace,
    Fraction,
    Item,
    Kind,
    Root,
    Row,
    Table,
    bracketed,
    partners,
    spaced,
)

_SLASH = Item("/", Kind.TIGHT)
_FACTORS = frozenset({Kind.SYMBOL, Kind.NUMBER, Kind.WORD, Kind.OPEN})
_WIDE_GAP = 2  # from here on, a space separates two formulas and not two factors


def linear(row: Row, stacked: bool = False) -> Row:
    """The row with every nucleus a string, except, if `stacked`, those that are drawn on several rows."""
    result: list[Item] = []
    for index, item in enumerate(row):
        if isinstance(item.nucleus, str) or (stacked and _stacks(item)):
            result.append(item)
            continue
        before = result[-1] if result and item.gap < _WIDE_GAP else None
        after = row[index + 1] if index + 1 < len(row) and row[index + 1].gap < _WIDE_GAP else None
        written = _written(item, before, after)
        if item.sub or item.sup:
            written = (
                written
                if _is_group(written) and not written[-1].sup + written[-1].sub
                else bracketed(written)
            )
            written = (*written[:-1], written[-1]._replace(sub=item.sub, sup=item.sup))
        result += spaced(written, item.gap)
    return tuple(result)


def _stacks(item: Item) -> bool:
    match item.nucleus:
        case Fraction() as fraction:
            return not fraction.ruled or not (fraction.small or _glyph(fraction))
        case Root(body):
            return any(_stacks(part) or (part.limits and part.sub) for part in body)
        case Accent(_, name):
            return name == "bar"
    return not isinstance(item.nucleus, str)


def _written(item: Item, before: Item | None, after: Item | None) -> Row:
    followed = after is not None and (
        (after.kind in STARTS_VALUE and after.nucleus != ".") or after.nucleus in ("/", "÷", "·", "×", "")
    )
    match item.nucleus:
        case Fraction(top, bottom, ruled=False):
            return (*linear(top), Item("choose", Kind.PHRASE, gap=1), *spaced(linear(bottom), 1))
        case Fraction(top, bottom) as fraction:
            if glyph := _glyph(fraction):
                return (Item(glyph, Kind.NUMBER),)
            derivative = top[0].nucleus == bottom[0].nucleus == "d" and len(bottom) == 2
            written = (*_numerator(top), _SLASH, *(linear(bottom) if derivative else _denominator(bottom)))
            preceded = before is not None and (
                before.kind in ENDS_VALUE
                or (before.kind is Kind.FUNCTION and not (before.limits and before.sub))
                or before.nucleus in ("/", "÷")
            )
            return bracketed(written) if followed or (preceded and before and before.nucleus) else written
        case Root(body, degree):
            sign = (Item("", sup=degree), Item("√")) if degree else (Item("√"),)
            if _is_symbol(body) and not body[0].sup:
                written = (*sign, body[0]._replace(kind=Kind.SYMBOL))
                enclose = followed
            else:
                written, enclose = (*sign, *_enclosed(linear(body))), False
            # In x³√y the 3 would read as a power.
            enclose = enclose or bool(degree and before and before.kind in ENDS_VALUE)
            return bracketed(written) if enclose else written
        case Accent(body, name):
            return (Item(name, Kind.FUNCTION), *bracketed(linear(body)))
        case Brace(body, _, label):
            named = (*linear(label), Item(":", Kind.PUNCTUATION)) if label else ()
            return bracketed((*named, *linear(body)), "[]")
        case Table() as table:
            closing = (
                (Item("}", Kind.CLOSE),) if table.form == "cases" and after and after.nucleus == "" else ()
            )
            return (*_table(table), *closing)
    return (item,)


def _glyph(fraction: Fraction) -> str | None:
    if not (_is_symbol(fraction.top) and _is_symbol(fraction.bottom)):
        return None
    top, bottom = fraction.top[0], fraction.bottom[0]
    if top.sub or top.sup or bottom.sub or bottom.sup:
        return None
    return SMALL_FRACTIONS.get((str(top.nucleus), str(bottom.nucleus)))


def _is_symbol(row: Row) -> bool:
    return len(row) == 1 and isinstance(row[0].nucleus, str)


def _is_group(row: Row) -> bool:
    return partners(row).get(0) == len(row) - 1 and bool(row[0].nucleus and row[-1].nucleus)


def _enclosed(row: Row) -> Row:
    return (
        row if _is_group(row) and row[0].nucleus == "(" and not row[-1].sup + row[-1].sub else bracketed(row)
    )


def _outermost(row: Row) -> list[Item]:
    """The row with each bracketed group reduced to its opening bracket."""
    closing, items, index = partners(row), [], 0
    while index < len(row):
        items.append(row[index])
        end = closing.get(index, index)
        index = 1 + (end if row[index].nucleus and row[end].nucleus else index)  # \left. encloses nothing
    return items


def _numerator(top: Row) -> Row:
    """A product needs no brackets, since ab/c is the same however it is read."""
    row = linear(top)
    items = _outermost(row)
    for item, after in zip(items, [*items[1:], None]):
        binds = item.kind is Kind.FUNCTION or item.nucleus == "√"
        applied = after is not None and after.nucleus in ("(", "[") and not item.limits
        if not (applied if binds else item.kind in _FACTORS):
            return bracketed(row)
    return row


def _denominator(bottom: Row) -> Row:
    """Only a single thing goes without brackets: 1/σ², 1/‖w‖, 1/√N, ∂L/∂w, 1/p(x), but 1/(p(1 − p))."""
    row = linear(bottom)
    items = _outermost(row)
    head = items[0] if items else _SLASH
    if len(items) == 1 and head.kind in _FACTORS:
        return row
    if len(items) == 2 and items[1].kind in _FACTORS:
        called = items[1].nucleus in ("(", "[") and not head.limits
        product = head.kind is not Kind.FUNCTION and not _are_arguments(row[2:-1])
        named = head.kind in (Kind.FUNCTION, Kind.WORD, Kind.SYMBOL)
        if head.nucleus in ("∂", "√") or (called and named and not product):
            return row
    return bracketed(row)


def _are_arguments(row: Row) -> bool:
    """Whether this is a list of single symbols, as in p(x|y) or N(s, a), and so no factor of a product."""
    symbols = all(item.kind is Kind.SYMBOL for item in row[::2])
    return symbols and all(item.nucleus in (",", ";", "|") for item in row[1::2])


def joined_cells(cells: tuple[Row, ...]) -> Row:
    """A row of aligned equations, read straight across."""
    row: Row = ()
    for index, cell in enumerate(cells):
        cell = tuple(
            item
            for item in cell
            if item.nucleus != "" or item.sub or item.sup or item.kind is not Kind.SYMBOL
        )
        row += spaced(cell, 0 if not row else 1 if index % 2 else 3)
    return row


def _table(table: Table) -> Row:
    rows = [[linear(cell) for cell in cells] for cells in table.rows]
    # Spaces alone separate the entries of [1 2; 3 4], but could not separate those of [a + b, c].
    simple = all(len(cell) == 1 + (cell[0].kind is Kind.SIGN) for cells in rows for cell in cells if cell)
    written: list[Item] = []
    for cells in rows:
        if written:
            if written[-1].kind is Kind.PUNCTUATION:
                written.pop()
            written.append(Item(";", Kind.PUNCTUATION))
        if table.form == "aligned":
            written += joined_cells(tuple(cells))
            continue
        for index, cell in enumerate(cells):
            if index and cell and written:
                worded = table.form == "cases" and cell[0].kind in (Kind.PHRASE, Kind.WORD)
                bare = worded or (simple and table.form == "matrix")
                if not bare and written[-1].kind is not Kind.PUNCTUATION:
                    written.append(Item(",", Kind.PUNCTUATION))
            blank = (Item("·"),) if table.form == "matrix" else ()
            written += spaced(cell or blank, 1 if index else 0)
    return tuple(written)
