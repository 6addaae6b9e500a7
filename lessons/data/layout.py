"""Where the table lies in a file's text: its separator, its title lines and its first row."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from lessons.data.grid import SPACES, Row, split
from lessons.data.header import find_header, is_remark, row_naming
from lessons.data.numerals import is_number, is_word
from lessons.data.words import quoted
from lessons.errors import InputError

SAMPLE_ROWS = 60

# Commas come last because they also turn up inside the numbers and sentences of the other formats.
_SEPARATORS = "\t;|,"
_HINT = re.compile(rb'\s*"?sep=([^\w\r\n"\x80-\xff])"?[,;\t ]*(?=[\r\n]|$)', re.IGNORECASE)
_STRAY_QUOTE = re.compile(rb'(?<![^\t\r\n])"(?!(?:[^"\t\r\n]|"")*+"(?![^\t\r\n]))')
_SAMPLE_BYTES = 1_000_000


class Layout(NamedTuple):
    separator: str
    titles: list[int]
    first: Row
    has_header: bool
    quotes: bool = True
    """False where a quotation mark is a character like any other."""

    @property
    def start(self) -> int:
        """The line on which the rows of data may start."""
        return self.first.line + self.has_header


def find_layout(content: bytes, name: str, expected: Sequence[str]) -> Layout:
    """Reads the top of the file. A row that holds all the `expected` names is the header."""
    top, separators = content[:_SAMPLE_BYTES], _SEPARATORS + SPACES
    if hint := _HINT.match(top):
        top, separators = re.sub(rb"[^\r\n]", b"", hint[0]) + top[hint.end() :], hint[1].decode()
    quotes = not ("\t" in separators and _has_stray_quotes(content))
    samples = {each: _sample(top, each, name, quotes) for each in (separators if quotes else "\t")}
    named = [separator for separator, rows in samples.items() if row_naming(rows, expected) is not None]
    separator = named[0] if named else _best_separator(samples)
    rows = samples[separator]
    if separator == SPACES and not named:
        rows = _with_titles_whole(rows)
    start, has_header = find_header(rows, name, expected)
    data = rows[start + has_header :]
    if (start and not has_header and separator in ", ") or (separator == SPACES and _has_padded_group(data)):
        _refuse_split_numbers(data, separator, name)
    first = rows[start]
    if has_header and first.line == 1 and top.startswith(b'"') and _lacks_first_name(rows, separator):
        first = Row(first.line, ["", *first.cells])
    return Layout(separator, [title.line for title in rows[:start]], first, has_header, quotes)


def _sample(top: bytes, separator: str, name: str, quotes: bool) -> list[Row]:
    # Not strict, since the wrong separator puts quotation marks in the wrong places.
    rows = islice(split(top, separator, name, quotes, strict=False), SAMPLE_ROWS)
    try:
        return [Row(line, [cell.strip() for cell in cells]) for line, cells in rows]
    except InputError:
        if separator == SPACES:  # a quotation inside a sentence need not close
            return []
        raise


def _has_stray_quotes(content: bytes) -> bool:
    """Whether tabs make a regular table of the lines, in which a quotation mark does not enclose its cell."""
    if b"\t" not in content or b'"' not in content or not _STRAY_QUOTE.search(content):
        return False
    tabs = [line.count(b"\t") for line in content.splitlines() if line.strip()]
    return len(set(tabs)) == 1 and tabs[0] > 0


def _best_separator(samples: dict[str, list[Row]]) -> str:
    if len(samples) == 1:
        return next(iter(samples))
    best, spaced = max(_SEPARATORS, key=lambda each: _fit(samples[each])), samples[SPACES]
    if not _fit(samples[best]):
        return SPACES if _fit(spaced) and not _is_one_column(spaced) else ","
    # Between spaces, a comma may be a decimal mark and a tab one more space.
    if (
        _fit(spaced) >= _fit(samples[best])
        and any(map(_is_several_numbers, samples[best][-1].cells))
        and all(is_number(cell) or not re.search("[,;|]", cell) for cell in spaced[-1].cells)
    ):
        return SPACES
    return best


def _fit(rows: list[Row]) -> float:
    """The share of rows that a separator cuts into the same number of cells, two or more."""
    widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
    # A separator seen only at the top belongs to a title.
    if not widths or all(len(row.cells) == 1 for row in rows[len(rows) // 2 :]):
        return 0
    return max(widths.values()) / len(rows)


def _is_several_numbers(cell: str) -> bool:
    return " " in cell and not is_number(cell) and all(map(is_number, cell.split()))


def _is_one_column(rows: list[Row]) -> bool:
    """Whether one name stands over numbers such as `950` and `12 000`, which would make poor columns."""
    header, *below = rows
    return (
        len(header.cells) == 1
        and is_word(header.cells[0])
        and all(is_number(" ".join(row.cells)) for row in below)
        and (len({len(row.cells) for row in below}) > 1 or _has_padded_group(below))
    )


def _has_padded_group(rows: list[Row]) -> bool:
    return any(re.fullmatch(r"0\d\d", cell) for row in rows for cell in row.cells[1:])


def _with_titles_whole(rows: list[Row]) -> list[Row]:
    """Joins up again the words of each title that splitting at spaces has cut."""
    rows = [
        Row(line, cells[1:] if cells[0] == "#" and len(cells) == len(rows[-1].cells) + 1 else cells)
        for line, cells in rows
    ]
    for place, (row, below) in enumerate(pairwise(rows)):
        if not (is_remark(row) or (all(map(is_word, below.cells)) and any(map(is_number, rows[-1].cells)))):
            break
        rows[place] = Row(row.line, [" ".join(row.cells)])
    return rows


def _lacks_first_name(rows: list[Row], separator: str) -> bool:
    """Whether the header leaves out the column of row names, as R's `write.table` does."""
    header, *below = rows
    return (
        separator in "\t " and bool(below) and all(len(row.filled) == len(header.cells) + 1 for row in below)
    )


def _refuse_split_numbers(rows: list[Row], separator: str, name: str) -> None:
    """One named column of `1,5` or `1 500` looks just like a title above two unnamed columns."""
    form, advice = (
        (r"[-+−]?\d+(,\d+)?", "write decimals with a point, or name both columns")
        if separator == ","
        else (r"[-+−]?\d{1,3}( \d{3})+", "write thousands with no space, or put commas between columns")
    )
    if all(re.fullmatch(form, separator.join(row.cells)) for row in rows):
        raise InputError(
            f"Line {rows[0].line} of {name}, {quoted(separator.join(rows[0].cells))}, could be one number or two; "
            f"{advice}."
        )
