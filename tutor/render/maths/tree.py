"""A formula as TeX sees it: a row of items, each a nucleus with its scripts."""

from enum import Enum, auto
from typing import NamedTuple


class MathsError(ValueError):
    """LaTeX that cannot be typeset. The message is a sentence for the lesson's author."""


class Kind(Enum):
    """The part that an item plays, which decides the space around it."""

    SYMBOL = auto()
    NUMBER = auto()
    WORD = auto()  # a name of several letters, such as RSS
    PHRASE = auto()  # text that ends in a space, such as "if ", after which a minus is a sign
    FUNCTION = auto()
    LARGE = auto()  # sums, products and integrals
    BINARY = auto()
    SIGN = auto()  # a binary operator with nothing on its left
    RELATION = auto()
    TIGHT = auto()  # a slash, or the bar of p(x|y)
    PUNCTUATION = auto()
    OPEN = auto()
    CLOSE = auto()
    BAR = auto()  # a bar that is not yet known to open, close or separate


STARTS_VALUE = frozenset({Kind.SYMBOL, Kind.NUMBER, Kind.WORD, Kind.FUNCTION, Kind.LARGE, Kind.OPEN})
ENDS_VALUE = frozenset({Kind.SYMBOL, Kind.NUMBER, Kind.WORD, Kind.CLOSE})


class Item(NamedTuple):
    nucleus: "str | Fraction | Root | Accent | Brace | Table"
    kind: Kind = Kind.SYMBOL
    bold: bool = False
    sub: "Row" = ()
    sup: "Row" = ()
    limits: bool = False  # stacked, the scripts go under and over
    gap: int = 0  # columns of space that the author asked for before it


Row = tuple[Item, ...]


class Fraction(NamedTuple):
    top: Row
    bottom: Row
    small: bool = False
    ruled: bool = True  # a binomial coefficient has no rule


class Root(NamedTuple):
    body: Row
    degree: Row = ()


class Accent(NamedTuple):
    """An accent over more than one symbol, which no combining character can show."""

    body: Row
    name: str


class Brace(NamedTuple):
    body: Row
    under: bool
    label: Row = ()


class Table(NamedTuple):
    rows: tuple[tuple[Row, ...], ...]
    columns: tuple[str, ...]  # "left", "center" or "right"
    form: str  # "matrix", "cases" or "aligned"


def partners(row: Row) -> dict[int, int]:
    """The position of each closing bracket, by the position of the one that opens it."""
    found, waiting = {}, []
    for index, item in enumerate(row):
        if item.kind is Kind.OPEN:
            waiting.append(index)
        elif item.kind is Kind.CLOSE and waiting:
            found[waiting.pop()] = index
    return found


def spaced(row: Row, gap: int) -> Row:
    """The row with at least this much space before it."""
    return (row[0]._replace(gap=max(gap, row[0].gap)), *row[1:]) if row and gap else row


def bracketed(row: Row, pair: str = "()") -> Row:
    return (Item(pair[0], Kind.OPEN), *row, Item(pair[1], Kind.CLOSE))
