"""Tables of values. Their rows are tuples, so a snapshot of a whole table is one shallow copy."""

from collections.abc import Sequence

Row = tuple[float, ...]
Table = Sequence[Row]


def changed(row: Row, index: int, value: float) -> Row:
    entries = [*row]
    entries[index] = value
    return tuple(entries)
