"""The one CSV reader: a file becomes a header and a grid of cells, whatever kind of data it holds."""

import stat
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import dropwhile, islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.dtypes import StringDType

from algorithms.arrays import Indices
from lessons.data.layout import Layout, find_layout, split
from lessons.data.numerals import decimal_marks
from lessons.data.words import counted, key, listed, plain, quoted
from lessons.kit.errors import InputError, unknown

MAX_BYTES = 150_000_000
MAX_LINES = 500_000
MAX_COLUMNS = 2_000
MAX_CELLS = 10_000_000

Cells = np.ndarray[tuple[Any, ...], Any]

_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_32", "cp1252"]
_BATCH_ROWS = 500
_MARK_CELLS = 1_000


@dataclass(frozen=True, eq=False)
class Sheet:
    name: str
    header: tuple[str, ...]
    columns: tuple[Cells, ...]
    """The cells without their padding. They may hold control characters: show them through `plain`."""
    lines: Indices
    """The line of the file on which each row starts."""
    separator: str
    notes: tuple[str, ...] = ()

    @property
    def rows(self) -> int:
        return len(self.lines)

    def sample(self, column: int) -> list[str]:
        """Up to 200 cells that are not empty, from all through the column."""
        cells = self.columns[column]
        cells = cells[cells != ""]
        return list(cells[:: 1 + len(cells) // 200].tolist())

    def preview(self, n: int) -> list[list[str]]:
        """The first n rows below the header, safe to show."""
        return [[plain(cell) for cell in row] for row in zip(*(column[:n] for column in self.columns))]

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
        stride = 1 + len(self.lines) * len(self.columns) // _MARK_CELLS
        return decimal_marks({cell for column in self.columns for cell in column[::stride].tolist()})


def read_sheet(path: Path, expected: Sequence[str] = ()) -> Sheet:
    """Reads a file, once until it changes. Names that are `expected` in the header help to find it."""
    name = plain(path.name or str(path))
    try:
        path = path.expanduser().absolute()
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            raise InputError(f"{name} is a folder; choose a CSV file inside it.")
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
    return parse_sheet(_decode(path.read_bytes(), name), name, expected)


def _decode(content: bytes, name: str) -> str:
    # Imported here so that labs on bundled data do not pay for it.
    from charset_normalizer import from_bytes

    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise InputError(f"{name} is a spreadsheet or an archive, not text; save the table as CSV.")
    # Tables look like noise to a judge of prose, so any encoding that fits is let through and the
    # strictest wins.
    matches = from_bytes(content, cp_isolation=_ENCODINGS, threshold=float("inf"), preemptive_behaviour=False)
    match = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    if match is not None and "\0" in str(match):
        raise InputError(f"{name} holds NUL characters, so it is not plain text; save it as CSV in UTF-8.")
    if match is None:
        raise InputError(f"{name} is not text in UTF-8, UTF-16 or Windows-1252; save it as CSV in UTF-8.")
    return str(match).lstrip("\ufeff").rstrip("\x1a")


def parse_sheet(text: str, name: str, expected: Sequence[str] = ()) -> Sheet:
    if max(text.count("\n"), text.count("\r")) > MAX_LINES:
        raise InputError(f"{name} is longer than the limit of {MAX_LINES:,} lines.")
    layout = find_layout(text, name, expected)
    if len(layout.first.cells) > MAX_COLUMNS:
        raise InputError(f"{name} is wider than the limit of {MAX_COLUMNS:,} columns.")
    if text.count(layout.separator) + text.count("\n") > MAX_CELLS:
        raise InputError(f"{name} holds more than the limit of {MAX_CELLS:,} cells.")

    start = layout.first.line + layout.has_header
    rows = dropwhile(lambda row: row[0] < start, split(text, layout.separator, name))
    grid, lines = _gather(rows, layout, name)
    titles = [plain(cell) if layout.has_header else "" for cell in layout.first.cells]
    if titles[0].startswith("# "):  # as numpy.savetxt writes a header
        titles[0] = titles[0][2:]
    notes = [f"Skipped {listed('line', layout.titles)} above the table."] if layout.titles else []
    if not layout.has_header:
        notes.append("The file has no header, so its columns are numbered.")

    kept = [place for place, title in enumerate(titles) if title or (grid[:, place] != "").any()]
    if not kept:
        raise InputError(f"{name} is empty.")
    while layout.has_header and len(kept) > 1 and _is_index(titles[kept[0]], grid[:, kept[0]]):
        notes.append(f"Ignored column {kept.pop(0) + 1}, an unnamed index of the rows.")
    if layout.has_header and not titles[kept[-1]]:
        row = int(np.argmax(grid[:, kept[-1]] != ""))
        raise InputError(
            f"Line {lines[row]} of {name} has {quoted(grid[row, kept[-1]])} in column {kept[-1] + 1}, "
            "which has no name in the header."
        )
    header = tuple(titles[place] or f"column {number}" for number, place in enumerate(kept, 1))
    if len(set(header)) < len(header):
        twice = next(title for title in header if header.count(title) > 1)
        raise InputError(f"Line {layout.first.line} of {name} names two columns {quoted(twice)}; rename one.")
    sheet = Sheet(
        name, header, tuple(grid[:, place] for place in kept), lines, layout.separator, tuple(notes)
    )
    _refuse_rows_that_are_not_data(sheet)
    return sheet


def _gather(rows: Iterator[tuple[int, list[str]]], layout: Layout, name: str) -> tuple[Cells, Indices]:
    """Packs the rows a batch at a time, since millions of Python strings would take five times the room."""
    width = len(layout.first.cells)
    needed = max(place for place, cell in enumerate(layout.first.cells, 1) if cell)
    batches: list[Cells] = []
    lines: list[int] = []
    while batch := list(islice(rows, _BATCH_ROWS)):
        for line, cells in batch:
            lines.append(line)
            if len(cells) == width:
                continue
            if len(cells) < needed or any(map(str.strip, cells[width:])):
                advice = (
                    f"a cell that holds {quoted(layout.separator)} needs quotation marks around it"
                    if len(cells) > width and layout.separator != "\t"
                    else "complete the row or remove it"
                )
                raise InputError(
                    f"Line {line} of {name} has {counted(len(cells), 'cell')} where line "
                    f"{layout.first.line} has {needed}; {advice}."
                )
            cells[:] = (cells + [""] * width)[:width]
        batches.append(np.strings.strip(np.array([cells for _, cells in batch], dtype=StringDType())))
    if not batches:
        raise InputError(f"{name} has a header but no rows.")
    grid = np.concatenate(batches)
    grid.flags.writeable = False
    return grid, np.array(lines, dtype=np.intp)


def _is_index(title: str, cells: Cells) -> bool:
    # pandas calls its nameless index `Unnamed: 0` once it has been read and saved again.
    return title.startswith("Unnamed: 0") or (not title and len(set(cells.tolist())) == len(cells))


def _refuse_rows_that_are_not_data(sheet: Sheet) -> None:
    for row in np.flatnonzero(sheet.columns[0] == sheet.header[0]):
        if tuple(column[row] for column in sheet.columns) == sheet.header:
            raise InputError(f"Line {sheet.lines[row]} of {sheet.name} repeats the header; remove it.")
    last = sheet.columns[0][-1]
    if (
        last.lower().rstrip(":") in ("total", "totals", "grand total")
        and (sheet.columns[0] == last).sum() == 1
    ):
        raise sheet.error(-1, 0, f"{quoted(last)} marks a summary rather than a row of data, so remove it")
