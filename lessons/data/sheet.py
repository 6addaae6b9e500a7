"""The one reader: a file becomes named columns of cells, whatever its format and the kind of data it holds."""

import stat
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import dropwhile
from pathlib import Path

from algorithms.arrays import Indices
from lessons.data.formats import arff_rows, as_utf8, is_arff, is_workbook, workbook_rows
from lessons.data.grid import Column, Grid, Row, gather, split
from lessons.data.header import find_header
from lessons.data.layout import SAMPLE_ROWS, Layout, find_layout
from lessons.data.naming import name_columns
from lessons.data.numerals import decimal_marks, is_word
from lessons.data.words import key, listed, plain, quoted
from lessons.errors import InputError, unknown

SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".dat", ".data", ".arff", ".xlsx", ".xlsm", ".xls", ".ods")

MAX_BYTES = 150_000_000
MAX_LINES = 500_000
MAX_COLUMNS = 2_000
MAX_CELLS = 10_000_000
# Below this size, importing Arrow takes longer than the `csv` module takes to split the file.
ARROW_BYTES = 1_000_000

_MARK_CELLS = 1_000
_SAMPLE_CELLS = 200


@dataclass(frozen=True, eq=False)
class Sheet:
    name: str
    header: tuple[str, ...]
    stored: Sequence[Column]
    lines: Indices
    """The line of the file on which each row starts."""
    separator: str
    """Empty for a workbook or ARFF."""
    has_header: bool
    notes: tuple[str, ...] = ()

    @property
    def rows(self) -> int:
        return len(self.lines)

    def cells(self, column: int) -> list[str]:
        """The cells without their padding. They may hold control characters: show them through `plain`."""
        return list(self.stored[column].cells.tolist())

    def row(self, row: int) -> list[str]:
        return [column.pick(range(row, row + 1))[0] for column in self.stored]

    def sample(self, column: int) -> list[str]:
        """Up to 200 cells that are not empty, from all through the column."""
        picked = self.stored[column].pick(range(0, self.rows, 1 + self.rows // _SAMPLE_CELLS))
        filled = [cell for cell in picked if cell]
        if 2 * len(filled) < len(picked):
            filled = [cell for cell in self.cells(column) if cell]
        return filled[:: 1 + (len(filled) - 1) // _SAMPLE_CELLS] if filled else []

    def preview(self, n: int) -> list[list[str]]:
        """The first n rows below the header, safe to show."""
        return [[plain(cell) for cell in self.row(row)] for row in range(min(n, self.rows))]

    def find(self, name: str) -> int:
        """The place of a column, by its name as written or, failing that, loosely."""
        if plain(name) in self.header:
            return self.header.index(plain(name))
        matches = [place for place, title in enumerate(self.header) if key(title) == key(name)]
        if len(matches) > 1:
            candidates = listed("column", [quoted(self.header[place]) for place in matches])
            raise InputError(f"{quoted(name)} could mean any of the {candidates} of {self.name}.")
        if not matches:
            raise unknown("column", plain(name), self.header)
        return matches[0]

    def error(self, row: int, column: int, fault: str) -> InputError:
        place = f"Line {self.lines[row]}, column {quoted(self.header[column])}"
        return InputError(f"{place} of {self.name}: {fault}.")

    @cached_property
    def decimal_marks(self) -> set[str]:
        """The decimal marks that rows from all through the file are seen to use."""
        rows = range(0, self.rows, 1 + self.rows * len(self.header) // _MARK_CELLS)
        return decimal_marks({cell for column in self.stored for cell in column.pick(rows)})


def read_sheet(path: Path, expected: Sequence[str] = ()) -> Sheet:
    """Reads a file, once until it changes. Names that are `expected` in the header help to find it."""
    name = plain(path.name or str(path))
    try:
        path = path.expanduser().absolute()
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            raise InputError(f"{name} is a folder; choose a file inside it.")
        if not stat.S_ISREG(status.st_mode):
            raise InputError(f"{name} is not an ordinary file; save the data as a CSV file first.")
        if status.st_size > MAX_BYTES:
            raise InputError(f"{name} is larger than the limit of {MAX_BYTES // 10**6} MB.")
        return _read(path, name, tuple(expected), (status.st_mtime_ns, status.st_size))
    except (FileNotFoundError, RuntimeError):
        raise InputError(f"There is no file '{plain(str(path))}'.") from None
    except (OSError, ValueError) as error:
        raise InputError(f"{name} cannot be read: {getattr(error, 'strerror', None) or error}.") from None


@lru_cache(maxsize=2)
def _read(path: Path, name: str, expected: tuple[str, ...], version: tuple[int, int]) -> Sheet:
    content = path.read_bytes()
    if is_workbook(content):
        rows, notes = workbook_rows(content, name)
        return _from_rows(rows, *find_header(rows[:SAMPLE_ROWS], name, expected), name, notes)
    return _from_text(as_utf8(content, name), name, expected)


def parse_sheet(text: str, name: str, expected: Sequence[str] = ()) -> Sheet:
    return _from_text(text.encode(), name, expected)


def _from_text(content: bytes, name: str, expected: Sequence[str]) -> Sheet:
    ending = b"\n" if b"\n" in content else b"\r"
    lines = content.count(ending) + (not content.endswith(ending))
    _require_within_limits(name, lines)
    if is_arff(content):
        _require_within_limits(name, lines, cells=content.count(b","))
        return _from_rows(arff_rows(content, name), 0, True, name)
    layout = find_layout(content, name, expected)
    width = len(layout.first.cells)
    cells = lines * width
    if cells > MAX_CELLS:  # empty lines and titles hold fewer
        cells = min(cells, content.count(layout.separator.encode()) + lines)
    _require_within_limits(name, lines, width, cells)

    grid = None
    if len(content) >= ARROW_BYTES:
        from lessons.data.arrow import split_at_once

        grid = split_at_once(content, layout, lines)
    if grid is None:
        rows = dropwhile(
            lambda row: row.line < layout.start, split(content, layout.separator, name, layout.quotes)
        )
        grid = gather(rows, layout.first, layout.separator, name)
    return _sheet(grid, layout, name)


def _from_rows(rows: list[Row], start: int, has_header: bool, name: str, notes: Sequence[str] = ()) -> Sheet:
    first = rows[start]
    _require_within_limits(name, len(rows), len(first.cells), len(rows) * len(first.cells))
    grid = gather(iter(rows[start + has_header :]), first, "", name)
    return _sheet(grid, Layout("", [row.line for row in rows[:start]], first, has_header), name, notes)


def _require_within_limits(name: str, lines: int, width: int = 0, cells: int = 0) -> None:
    if lines > MAX_LINES:
        raise InputError(f"{name} is longer than the limit of {MAX_LINES:,} lines; keep a part of its rows.")
    if width > MAX_COLUMNS:
        raise InputError(f"{name} is wider than the limit of {MAX_COLUMNS:,} columns; keep a part of them.")
    if cells > MAX_CELLS:
        raise InputError(f"{name} holds more than the limit of {MAX_CELLS:,} cells; keep a part of its rows.")


def _sheet(grid: Grid, layout: Layout, name: str, notes: Sequence[str] = ()) -> Sheet:
    columns, more = name_columns(grid, layout, name)
    header, stored = tuple(columns), tuple(columns.values())
    sheet = Sheet(name, header, stored, grid.lines, layout.separator, layout.has_header, (*notes, *more))
    _refuse_rows_that_are_not_data(sheet)
    return sheet


def _refuse_rows_that_are_not_data(sheet: Sheet) -> None:
    if is_word(sheet.header[0]) and sheet.stored[0].floats(".") is not None:
        return  # both kinds of row start with a word
    cells = sheet.cells(0)
    for row, cell in enumerate(cells):
        if cell == sheet.header[0] and sheet.row(row) == list(sheet.header):
            raise InputError(f"Line {sheet.lines[row]} of {sheet.name} repeats the header; remove it.")
    last = cells[-1]
    if last.lower().rstrip(":") in ("total", "totals", "grand total") and cells.count(last) == 1:
        raise sheet.error(-1, 0, f"{quoted(last)} marks a summary rather than a row of data, so remove it")
