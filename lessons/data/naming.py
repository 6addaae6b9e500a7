"""The names of a grid's columns, and what becomes of the columns that have none."""

import re

import numpy as np
from numpy.dtypes import StringDType

from lessons.data.grid import Cells, Column, Grid, TextColumn
from lessons.data.layout import Layout
from lessons.data.words import is_prose, listed, plain, quoted
from lessons.errors import InputError

# What pandas calls a nameless column once it has been read and saved again.
_NAMELESS = re.compile(r"Unnamed: \d+(\.\d+)?")


def name_columns(grid: Grid, layout: Layout, name: str) -> tuple[dict[str, Column], list[str]]:
    """The columns that hold the table, by name, and notes on what was left out."""
    columns = list(grid.columns)
    titles = [plain(cell) if layout.has_header else "" for cell in layout.first.cells]
    titles[0] = titles[0].removeprefix("# ")  # as numpy.savetxt writes a header
    notes = [f"Skipped {listed('line', layout.titles)} above the table."] if layout.titles else []
    if not layout.has_header:
        notes.append("The file has no header, so its columns are numbered.")

    named = [place for place, title in enumerate(titles) if title and not _NAMELESS.fullmatch(title)]
    kept = [place for place, column in enumerate(columns) if place in named or _holds_anything(column)]
    if not kept:
        raise InputError(f"{name} is empty.")
    while layout.has_header and len(kept) > 1 and _is_index(titles[kept[0]], columns[kept[0]]):
        notes.append(f"Ignored column {kept.pop(0) + 1}, an unnamed index of the rows.")
    text = named[-1] if layout.has_header and len(named) == 2 else kept[-1]
    if text < kept[-1] and is_prose(columns[text].cells.tolist()):
        columns[text] = TextColumn(_rejoined(columns[text:]))
        kept = [place for place in kept if place <= text]
        notes.append(f"Joined the text in unnamed columns to that of column {quoted(titles[text])}.")
    if layout.has_header and not titles[kept[-1]]:
        cells = columns[kept[-1]].cells
        row = int(np.argmax(cells != ""))
        raise InputError(
            f"Line {grid.lines[row]} of {name} has {quoted(cells[row])} in column {kept[-1] + 1}, "
            "which has no name in the header; name the column or clear it."
        )
    header = [titles[place] or f"column {number}" for number, place in enumerate(kept, 1)]
    if len(set(header)) < len(header):
        twice = next(title for title in header if header.count(title) > 1)
        raise InputError(f"Line {layout.first.line} of {name} names two columns {quoted(twice)}; rename one.")
    return {title: columns[place] for title, place in zip(header, kept)}, notes


def _holds_anything(column: Column) -> bool:
    return any(column.pick(range(1))) or bool((column.cells != "").any())


def _is_index(title: str, column: Column) -> bool:
    return title.startswith("Unnamed: 0") or (
        not title and len(set(column.cells.tolist())) == len(column.cells)
    )


def _rejoined(columns: list[Column]) -> Cells:
    """Messages that their own commas have spilled over several columns."""
    rows = zip(*(column.cells.tolist() for column in columns))
    return np.array([", ".join(filter(None, row)) for row in rows], dtype=StringDType())
