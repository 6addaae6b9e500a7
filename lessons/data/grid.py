"""The cells of a table, held column by column, and the `csv` module's way of filling them."""

import csv
import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.dtypes import StringDType

from algorithms.arrays import Indices, Vector
from lessons.data.numerals import NO_NUMBER
from lessons.data.words import counted, quoted
from lessons.errors import InputError

Cells = np.ndarray[tuple[Any, ...], Any]

SPACES = " "
"""The separator that stands for any run of spaces and tabs."""

_BATCH_ROWS = 500


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


class Column(Protocol):
    @property
    def cells(self) -> Cells:
        """The cells without their padding."""

    def pick(self, rows: range) -> list[str]:
        """A few of the cells, without the cost of them all."""

    def floats(self, mark: str | None) -> Vector | None:
        """The values, provided that every cell is blank or a plain number with no mark but this one."""


@dataclass(frozen=True, eq=False)
class TextColumn:
    cells: Cells

    def pick(self, rows: range) -> list[str]:
        return list(self.cells[rows.start : rows.stop : rows.step].tolist())

    def floats(self, mark: str | None) -> Vector | None:
        joined = "\0".join(self.cells.tolist())
        if any(sign in joined for sign in "_.," if sign != mark):
            return None
        cells = joined.replace(",", ".").replace("−", "-").lower().split("\0")
        if not NO_NUMBER.isdisjoint(cells):
            cells = ["nan" if cell in NO_NUMBER else cell for cell in cells]
        try:
            return np.array(cells, dtype=np.float64)
        except ValueError:
            return None


class Grid(NamedTuple):
    columns: Sequence[Column]
    lines: Indices


def split(
    content: bytes, separator: str, name: str, quotes: bool = True, strict: bool = True
) -> Iterator[Row]:
    """Each row of UTF-8 text that holds something, with the line on which it starts."""
    stream = io.TextIOWrapper(io.BytesIO(content), "utf-8", "replace", newline=None)
    reader = csv.reader(
        (line.replace("\t", " ").strip() for line in stream) if separator == SPACES else stream,
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quotes else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=strict,
    )
    line = 1
    try:
        for cells in reader:
            # A table copied from a Markdown page brings its fences along.
            if any(map(str.strip, cells)) and not (len(cells) == 1 and cells[0].startswith("```")):
                yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        fault = (
            f"a quotation mark that is not closed, or a cell of over {csv.field_size_limit():,} characters"
            if "limit" in str(error)
            else "a quotation mark that is not closed at the end of its cell"
        )
        raise InputError(f"Line {line} of {name} has {fault}; close it or remove it.") from None


def gather(rows: Iterator[Row], first: Row, separator: str, name: str) -> Grid:
    """Packs the rows a batch at a time, since millions of Python strings would take five times the room."""
    batches: list[Cells] = []
    lines: list[int] = []
    while batch := list(islice(rows, _BATCH_ROWS)):
        lines += [row.line for row in batch]
        cells = [_as_wide_as(first, row, separator, name) for row in batch]
        batches.append(np.strings.strip(np.array(cells, dtype=StringDType())))
    if not batches:
        raise InputError(f"{name} has a header but no rows.")
    grid = np.concatenate(batches)
    grid.flags.writeable = False
    return Grid([TextColumn(column) for column in grid.T], np.array(lines, dtype=np.intp))


def _as_wide_as(first: Row, row: Row, separator: str, name: str) -> list[str]:
    width, cells = len(first.cells), row.cells
    if len(cells) == width:
        return cells
    needed = max(place for place, cell in enumerate(first.cells, 1) if cell)
    if len(cells) >= needed and not any(map(str.strip, cells[width:])):
        return (cells + [""] * width)[:width]
    if separator == "\t" and len(row.filled) == width:  # a second tab that only lines the columns up
        return row.filled
    if separator == SPACES:
        advice = (
            "between spaces, write NA for a blank cell and put quotation marks around a cell of several words"
        )
    elif len(cells) > width and separator == "\t":
        advice = f"remove the extra cells, or name their columns in line {first.line}"
    elif len(cells) > width:
        advice = f"a cell that holds {quoted(separator)} needs quotation marks around it"
    else:
        advice = "complete the row or remove it"
    raise InputError(
        f"Line {row.line} of {name} has {counted(len(cells), 'cell')} where line {first.line} has {needed}; {advice}."
    )
