"""Which of a table's first rows are titles, and whether the next is a header."""

import re
from collections.abc import Sequence

from lessons.data.grid import Row
from lessons.data.numerals import is_number, is_quantity, is_word
from lessons.data.words import key, quoted
from lessons.errors import InputError

_TITLE_ROWS = 20


def row_naming(rows: list[Row], expected: Sequence[str]) -> int | None:
    """The place of the first row that holds all the `expected` names."""
    wanted = {key(name) for name in expected}
    return next(
        (place for place, row in enumerate(rows) if wanted and wanted <= set(map(key, row.cells))), None
    )


def find_header(rows: list[Row], name: str, expected: Sequence[str] = ()) -> tuple[int, bool]:
    """The place of the table's first row, and whether that row is a header."""
    if not rows:
        raise InputError(f"{name} is empty.")
    if (start := row_naming(rows, expected)) is not None:
        return start, True
    start = max(place for place in range(min(len(rows), _TITLE_ROWS)) if _starts_table(rows, place))
    return start, _is_header(rows[start], rows[start + 1 :], name)


def _starts_table(rows: list[Row], place: int) -> bool:
    """Whether everything above this row is a title."""
    if place == 0:
        return True
    row, above = rows[place], rows[:place]
    if len(row.filled) > 1 and all(
        len(title.filled) == 1 and title.cells[0] and is_word(title.cells[0]) for title in above
    ):
        return True
    # A title of several cells could be the header, so the row must be a better one: words over
    # numbers, and either wider than all that is above it or set apart from it.
    below = rows[place + 1 : place + 4]
    if any(map(is_quantity, row.filled)) or not any(
        cell and is_word(cell) and is_number(under)
        for other in below
        for cell, under in zip(row.cells, other.cells)
    ):
        return False
    if any(_is_data(title, row) for title in above[1:]):
        return False
    set_apart = row.line > above[-1].line + 1 and below[0].line == row.line + 1
    return set_apart or all(len(title.filled) < len(row.filled) or is_remark(title) for title in above)


def is_remark(row: Row) -> bool:
    return row.filled[0].startswith("#") or row.filled[0].endswith(":")


def _is_data(row: Row, header: Row) -> bool:
    return len(row.filled) >= len(header.filled) and any(map(is_number, row.filled)) and not is_remark(row)


def _is_header(first: Row, below: list[Row], name: str) -> bool:
    numbers = [cell for cell in first.cells if is_number(cell)]
    columns = [
        [row.cells[place] for row in below if place < len(row.cells)] for place in range(len(first.cells))
    ]
    over_numbers = [
        cell
        for cell, column in zip(first.cells, columns)
        if is_word(cell) and 2 * sum(map(is_number, column)) > len(column)
    ]
    if not numbers:
        return any(map(is_word, first.cells)) and (bool(over_numbers) or not _recurs(first, below))
    # pandas names columns 0, 1, 2 when they have no names.
    counting = numbers == [str(place) for place in range(len(numbers))]
    years = all(re.fullmatch(r"(19|20)\d\d", cell) for cell in numbers)
    if counting and not first.cells[0] and columns[0][:1] == ["0"]:
        return True
    if over_numbers:
        if years or len(over_numbers) > len(numbers) or (counting and len(numbers) > 1):
            return True
        raise InputError(
            f"Line {first.line} of {name} mixes numbers with {quoted(over_numbers[0])}, so it could be a "
            "header or a row; give every column a name that is not a number."
        )
    unlike_rows = below and all(
        not any(map(re.compile(r"(19|20)\d\d" if years else r"\d+").fullmatch, column))
        for cell, column in zip(first.cells, columns)
        if cell in numbers
    )
    if unlike_rows and ((counting and len(numbers) > 2) or (years and len(numbers) > 1)):
        raise InputError(
            f"Line {first.line} of {name} could be a header or a row; give every column a name that is "
            "not a number."
        )
    return False


def _recurs(first: Row, below: list[Row]) -> bool:
    """Whether half the row's cells turn up again in their own columns, as categories do and names do not."""
    others = [row for row in below if row.cells != first.cells]
    again = {
        place for row in others for place, (a, b) in enumerate(zip(first.cells, row.cells)) if a and a == b
    }
    return 2 * len(again) >= len(first.filled)
