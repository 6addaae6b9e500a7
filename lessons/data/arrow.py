"""Long files, split and converted by Arrow at ten times the speed of the `csv` module.

No Python value is handed to Arrow and `to_numpy` is not used, since either makes it import pandas.
"""

import re
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.dtypes import StringDType
from pyarrow import csv

from algorithms.arrays import Mask, Vector
from lessons.data.grid import SPACES, Cells, Grid, TextColumn
from lessons.data.layout import Layout
from lessons.data.numerals import NO_NUMBER

_GAP = f"(?i)^({'|'.join(map(re.escape, sorted(NO_NUMBER)))})$"
_PADDED_QUOTE = re.compile(rb' "(?<=[\s,;|] ")')
_BLOCK_BYTES = 4_000_000


@dataclass(frozen=True, eq=False)
class ArrowColumn:
    strings: pa.ChunkedArray
    """An empty cell is null."""

    @cached_property
    def cells(self) -> Cells:
        cells = np.array([(cell or "").strip() for cell in self.strings.to_pylist()], dtype=StringDType())
        cells.flags.writeable = False
        return cells

    def pick(self, rows: range) -> list[str]:
        return [(self.strings[row].as_py() or "").strip() for row in rows]

    def floats(self, mark: str | None) -> Vector | None:
        strings = self.strings
        if mark != ".":
            # Editing the characters of all the cells as one run of bytes is far quicker than cell by cell.
            strings = strings.combine_chunks()
            valid, offsets, characters = strings.buffers()
            text = characters.to_pybytes()
            if b"." in text or (mark is None and b"," in text):
                return None
            pointed = pa.py_buffer(text.replace(b",", b"."))
            strings = pa.chunked_array(
                [pa.Array.from_buffers(pa.string(), len(strings), [valid, offsets, pointed])]
            )
        values = _cast(strings)
        if values is None:
            values = _cast(pc.replace_substring_regex(pc.ascii_trim_whitespace(strings), _GAP, "nan"))
        return TextColumn(self.cells).floats(mark) if values is None else values


def split_at_once(content: bytes, layout: Layout, last_line: int) -> Grid | None:
    """The grid, provided that each row is one line with the right number of cells."""
    has_quotes = layout.quotes and b'"' in content
    if has_quotes and layout.separator != SPACES and _PADDED_QUOTE.search(content):
        return None  # Arrow does not see a quotation mark that follows padding
    if layout.separator == SPACES and b"\t" in content:
        return None
    titles = [str(place) for place in range(len(layout.first.cells))]
    try:
        table = csv.read_csv(
            pa.BufferReader(content),
            csv.ReadOptions(column_names=titles, skip_rows=layout.start - 1, block_size=_BLOCK_BYTES),
            csv.ParseOptions(
                delimiter=layout.separator,
                quote_char='"' if has_quotes else False,
                newlines_in_values=has_quotes,
                ignore_empty_lines=False,
            ),
            csv.ConvertOptions(
                column_types=dict.fromkeys(titles, pa.string()),
                null_values=[""],
                strings_can_be_null=True,
                check_utf8=False,
            ),
        )
    except ValueError:
        return None
    lines = np.arange(layout.start, last_line + 1)
    if len(lines) != table.num_rows:
        return None
    if all(column.null_count for column in table.columns):
        filled = reduce(pc.or_, map(pc.is_valid, table.columns))
        if not pc.all(filled).as_py():
            table, lines = table.filter(filled), lines[_mask(filled)]
    if not len(lines) or (layout.separator == SPACES and any(column.null_count for column in table.columns)):
        return None
    return Grid([ArrowColumn(column) for column in table.columns], lines)


def _cast(strings: pa.ChunkedArray) -> Vector | None:
    try:
        floats = strings.cast(pa.float64()).combine_chunks()
    except pa.ArrowInvalid:
        return None
    values = np.frombuffer(floats.buffers()[1], np.float64, len(floats))
    return np.where(_mask(strings.is_null()), np.nan, values) if strings.null_count else values


def _mask(flags: pa.ChunkedArray) -> Mask:
    return np.from_dlpack(flags.cast(pa.uint8()).combine_chunks()).astype(bool)
