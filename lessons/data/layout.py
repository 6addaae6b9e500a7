"""Where the table lies in a file's text: its separator, its title lines and its header."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from lessons.data.numerals import is_number, is_quantity, is_word
from lessons.data.words import key, quoted
from lessons.kit.errors import InputError

# Commas come last because they also turn up inside the numbers and sentences of the other formats.
_SEPARATORS = "\t;|,"
_HINT = re.compile(r'\s*"?sep=([^\w\r\n"])"?[,;\t ]*(?=[\r\n]|$)', re.IGNORECASE)
_SAMPLE_ROWS = 60
_SAMPLE_CHARACTERS = 1_000_000
_TITLE_ROWS = 20


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


class Layout(NamedTuple):
    separator: str
    titles: list[int]
    first: Row
    has_header: bool


def split(text: str, separator: str, name: str, strict: bool = True) -> Iterator[tuple[int, list[str]]]:
    """Each row that holds something, with the line on which it starts."""
    # StringIO would hold four bytes a character.
    stream = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", newline=None)
    reader = csv.reader(stream, delimiter=separator, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for cells in reader:
            # A table copied from a Markdown page brings its fences along.
            if any(map(str.strip, cells)) and not (len(cells) == 1 and cells[0].startswith("```")):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        fault = (
            f"a quotation mark that is not closed, or a cell of over {csv.field_size_limit():,} characters"
            if "limit" in str(error)
            else "a quotation mark that is not closed at the end of its cell"
        )
        raise InputError(f"Line {line} of {name} has {fault}.") from None


def find_layout(text: str, name: str, expected: Sequence[str]) -> Layout:
    """Reads the top of the file. A row that holds all the `expected` names is the header."""
    top, separators = text[:_SAMPLE_CHARACTERS], _SEPARATORS
    if hint := _HINT.match(top):
        top, separators = re.sub(r"[^\r\n]", "", hint[0]) + top[hint.end() :], hint[1]
    samples = {separator: _sample(top, separator, name) for separator in separators}
    wanted = {key(column) for column in expected}
    for separator, rows in samples.items():
        for place, row in enumerate(rows if wanted else ()):
            if wanted <= {key(cell) for cell in row.cells}:
                return Layout(separator, [title.line for title in rows[:place]], row, True)

    separator = max(samples, key=lambda separator: _fit(samples[separator]))
    if not _fit(samples[separator]):
        separator = separators[-1]
    rows = samples[separator]
    if not rows:
        raise InputError(f"{name} is empty.")
    start = max(place for place in range(min(len(rows), _TITLE_ROWS)) if _starts_table(rows, place))
    has_header = _is_header(rows[start], rows[start + 1 :], name)
    if start and not has_header and separator == ",":
        _refuse_split_decimals(rows[start:], name)
    return Layout(separator, [title.line for title in rows[:start]], rows[start], has_header)


def _sample(top: str, separator: str, name: str) -> list[Row]:
    # Not strict, since the wrong separator puts quotation marks in the wrong places.
    rows = islice(split(top, separator, name, strict=False), _SAMPLE_ROWS)
    return [Row(line, [cell.strip() for cell in cells]) for line, cells in rows]


def _fit(rows: list[Row]) -> float:
    """The share of rows that a separator cuts into the same number of cells, two or more."""
    widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
    # A separator seen only at the top belongs to a title.
    if not widths or all(len(row.cells) == 1 for row in rows[len(rows) // 2 :]):
        return 0
    return max(widths.values()) / len(rows)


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
    return set_apart or all(len(title.filled) < len(row.filled) or _is_remark(title) for title in above)


def _is_remark(row: Row) -> bool:
    return row.filled[0].startswith("#") or row.filled[0].endswith(":")


def _is_data(row: Row, header: Row) -> bool:
    return len(row.filled) >= len(header.filled) and any(map(is_number, row.filled)) and not _is_remark(row)


def _is_header(first: Row, below: list[Row], name: str) -> bool:
    numbers = [cell for cell in first.cells if is_number(cell)]
    if not numbers:
        return any(map(is_word, first.cells))
    columns = [
        [row.cells[place] for row in below if place < len(row.cells)] for place in range(len(first.cells))
    ]
    over_numbers = [
        cell
        for cell, column in zip(first.cells, columns)
        if is_word(cell) and 2 * sum(map(is_number, column)) > len(column)
    ]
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


def _refuse_split_decimals(rows: list[Row], name: str) -> None:
    """One named column of decimal commas looks just like a title above two unnamed columns."""
    if all(re.fullmatch(r"[-+−]?\d+(,\d+)?", ",".join(row.cells)) for row in rows):
        raise InputError(
            f"Line {rows[0].line} of {name}, {quoted(','.join(rows[0].cells))}, could be one number or two; "
            "write decimals with a point, or name both columns."
        )
