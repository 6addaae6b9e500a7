"""A rectangle of character cells that charts are painted on."""

import unicodedata
from collections.abc import Sequence
from copy import copy
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rich.cells import cell_len
from rich.segment import Segment

from lessons.kit.charts import Words
from lessons.kit.marks import Colour
from tutor.render.lines import Line, printable, shorten
from tutor.render.palette import Palette, blend, style

BOLD = 1 << 24  # a flag in a foreground colour
UNSPLIT = -1


class Canvas:
    def __init__(self, width: int, height: int, palette: Palette) -> None:
        self.width, self.height, self.palette = max(width, 0), max(height, 0), palette
        shape = self.height, self.width
        self.glyphs: NDArray[np.str_] = np.full(shape, " ", dtype="U3")  # a letter and its accents
        self.ink = np.full(shape, palette.text, dtype=np.int64)
        self.paper = np.full(shape, palette.background, dtype=np.int64)
        self.upper = np.full(shape, UNSPLIT, dtype=np.int64)  # a blank cell's top half, where that differs
        self.left = self.top = 0  # where this part lies in the whole
        self._wide: set[str] = set()  # the letters written so far that take two cells

    def part(self, left: int, top: int, width: int, height: int) -> "Canvas":
        """A rectangle of this canvas. Painting on it paints here."""
        part = copy(self)
        part.left, part.top = self.left + left, self.top + top
        area = np.s_[top : top + max(height, 0), left : left + max(width, 0)]
        part.glyphs, part.ink, part.paper = self.glyphs[area], self.ink[area], self.paper[area]
        part.upper = self.upper[area]
        part.height, part.width = part.glyphs.shape
        return part

    def write(self, column: int, row: int, text: str, colour: int) -> None:
        if not 0 <= row < self.height:
            return
        cells = _cells(printable(text))
        if "" in cells:
            self._wide.update(letter for letter, after in pairwise(cells) if not after)
        cells = cells[max(-column, 0) : max(self.width - column, 0)]
        area = np.s_[row, max(column, 0) : max(column, 0) + len(cells)]
        self.glyphs[area], self.ink[area], self.upper[area] = cells, colour, UNSPLIT

    def write_words(self, column: int, row: int, words: Words, colour: Colour = "text") -> None:
        for text, own in pieces(words, colour):
            self.write(column, row, shorten(text, self.width - column), self.palette.colour(own))
            column += cell_len(text)

    def tint(self, where: Any, colour: int, share: float) -> None:
        """Moves the background of some cells towards a colour."""
        if self.palette.shows_tints:
            self.paper[where], self.upper[where] = blend(self.paper[where], colour, share), UNSPLIT

    def lines(self) -> list[Line]:
        if not self.width:
            return [[] for _ in range(self.height)]
        if self._wide:  # a wide letter that has lost either of its cells is dropped
            wide, empty = np.isin(self.glyphs, list(self._wide)), self.glyphs == ""
            whole = wide[:, :-1] & empty[:, 1:]
            wide[:, :-1] &= ~whole
            empty[:, 1:] &= ~whole
            self.glyphs[wide | empty] = " "
        split = (self.upper != UNSPLIT) & (self.upper != self.paper) & (self.glyphs == " ")
        self.glyphs[split], self.ink[split] = "▀", self.upper[split]
        # A blank takes the ink of the glyph before it, which makes for far fewer segments.
        source = np.maximum.accumulate(np.where(self.glyphs != " ", np.arange(self.width), 0), axis=1)
        keys = np.take_along_axis(self.ink, source, axis=1) << 24 | self.paper
        starts = np.ones(keys.shape, dtype=bool)
        starts[:, 1:] = keys[:, 1:] != keys[:, :-1]
        positions = np.flatnonzero(starts).tolist()
        glyphs = self.glyphs.ravel().tolist()
        lines: list[Line] = [[] for _ in range(self.height)]
        for start, end, key in zip(positions, [*positions[1:], len(glyphs)], keys[starts].tolist()):
            ink = style(key >> 24 & 0xFFFFFF, key & 0xFFFFFF, key >= BOLD << 24, self.palette.depth == "256")
            lines[start // self.width].append(Segment("".join(glyphs[start:end]), ink))
        return lines


def pieces(words: Words, colour: Colour = "text") -> Sequence[tuple[str, Colour]]:
    return [(words, colour)] if isinstance(words, str) else words


def plain_words(words: Words) -> str:
    return "".join(text for text, _ in pieces(words))


def _cells(text: str) -> list[str]:
    """The text, one entry a cell: an accent joins its letter, and a wide letter is followed by ''."""
    if text.isascii():
        return list(text)
    cells: list[str] = []
    for character in text:
        size = cell_len(character)
        if size:
            cells += [character, ""][:size]
        elif cells and cells[-1] and unicodedata.combining(character):
            cells[-1] += character
    return cells
