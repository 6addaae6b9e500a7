"""What an ambiguous symbol does in its row, and the space that this earns it."""

from collections.abc import Sequence

from tutor.render.maths.symbols import SMALL_FRACTIONS
from tutor.render.maths.tree import ENDS_VALUE, STARTS_VALUE, Item, Kind, Row

_NAMES = frozenset({Kind.WORD, Kind.PHRASE, Kind.FUNCTION, Kind.LARGE})
_OPERATORS = frozenset({Kind.BINARY, Kind.RELATION})


def with_roles(items: Sequence[Item]) -> Row:
    """Tells a sign from a subtraction, and the bars of |x| from the bar of p(x|y)."""
    row: list[Item] = []
    opened: list[object] = []
    for index, item in enumerate(items):
        after_value = bool(row) and row[-1].kind in ENDS_VALUE
        if item.kind is Kind.BINARY and not after_value:
            # A dot that stands for an argument, as in ‖·‖, is a value.
            item = item._replace(kind=Kind.SYMBOL if item.nucleus == "·" else Kind.SIGN)
        elif item.kind is Kind.BAR:
            if after_value and opened and opened[-1] == item.nucleus:
                item = item._replace(kind=Kind.CLOSE)
            else:
                later = _bars_left(items[index + 1 :], item)
                opens = later % 2 == 1 or (later > 0 and not after_value)
                item = item._replace(kind=Kind.OPEN if opens else Kind.TIGHT)
        if item.kind is Kind.OPEN:
            opened.append(item.nucleus)
        elif item.kind is Kind.CLOSE and opened:
            opened.pop()
        row.append(item)
    return tuple(row)


def _bars_left(items: Sequence[Item], bar: Item) -> int:
    """How many more of this bar stand inside the same brackets."""
    count = depth = 0
    for item in items:
        depth += (item.kind is Kind.OPEN) - (item.kind is Kind.CLOSE)
        if depth < 0:
            break
        count += depth == 0 and item.kind is Kind.BAR and item.nucleus == bar.nucleus
    return count


def needs_space(left: Item, right: Item, compact: bool) -> bool:
    """Whether a space goes between neighbours. In a script, which is `compact`, operators get none."""
    if left.kind in (Kind.OPEN, Kind.SIGN, Kind.TIGHT) or right.kind in (Kind.CLOSE, Kind.PUNCTUATION):
        return False
    if left.kind is Kind.PUNCTUATION or left.kind in _OPERATORS or right.kind in _OPERATORS:
        return not compact and not (left.kind is right.kind is Kind.RELATION)
    if right.kind is Kind.TIGHT or right.nucleus in (".", "!") or left.nucleus == "":
        return False
    if left.kind in _NAMES and right.kind is Kind.OPEN:
        return left.kind is Kind.LARGE or (left.limits and bool(left.sub))
    if left.kind in _NAMES or right.kind in _NAMES:
        return right.kind in STARTS_VALUE or right.kind in (Kind.SIGN, Kind.PHRASE)
    if right.nucleus in ("∀", "∃"):
        return left.kind in ENDS_VALUE
    # x₁2 and ½2 would read as one number.
    return right.kind is Kind.NUMBER and bool(
        left.sub or left.sup or left.nucleus in SMALL_FRACTIONS.values()
    )
