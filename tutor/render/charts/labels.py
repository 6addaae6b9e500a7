"""Writes names beside the marks that they belong to, where they hide least."""

import numpy as np
from rich.cells import cell_len

from algorithms.arrays import Indices
from tutor.render.charts.canvas import Canvas
from tutor.render.charts.tints import TEXTURES
from tutor.render.lines import shorten

LINE, GLYPH, TEXT = 1.5, 12.0, 30.0  # the cost of hiding one cell of each, in columns of distance
TOUCH = 3.0  # and of leaving no blank next to a glyph
MOST_ANCHORS = 10


class Labeller:
    def __init__(self, canvas: Canvas) -> None:
        self.canvas = canvas
        codes = canvas.glyphs.astype("U1").view(np.uint32)
        free = np.isin(codes, [ord(letter) for letter in " " + TEXTURES])
        lines = ((codes >= 0x2800) & (codes <= 0x28FF)) | ((codes >= 0x2500) & (codes <= 0x2588))
        self._cost = np.where(free, 0, np.where(lines, LINE, GLYPH))

    def write(self, text: str, rows: Indices, columns: Indices, ink: int) -> None:
        """Writes next to one of these cells, and rather one of the first."""
        canvas = self.canvas
        text = shorten(text, canvas.width)
        size = cell_len(text)
        if not (len(rows) and size and canvas.height):
            return
        stride = -(-len(rows) // MOST_ANCHORS)
        rows, columns = rows[::stride, None, None], columns[::stride, None, None]
        sums = np.pad(self._cost, ((0, 0), (1, 0))).cumsum(axis=1)
        solid = np.pad(self._cost >= GLYPH, ((0, 0), (1, 1)))
        hidden = sums[:, size:] - sums[:, :-size] + TOUCH * (solid[:, : -size - 1] | solid[:, size + 1 :])
        row, left = np.arange(canvas.height)[:, None], np.arange(hidden.shape[1])
        # Level with its mark, a label leaves one blank; above or below, it is best centred.
        gap = np.maximum(left - columns, columns - (left + size - 1))
        level = np.where(gap < 1, 3 * GLYPH, np.abs(gap - 2) * 1.2) + 0.1 * (left < columns)
        apart = (
            2.4 * np.abs(row - rows)
            - 0.9
            + 1.2 * np.maximum(gap, 0)
            + 0.05 * np.abs(left + size // 2 - columns)
        )
        distance = np.where(row == rows, level, apart) + 0.35 * np.arange(len(rows))[:, None, None]
        best_row, best_left = divmod(int((hidden + distance.min(axis=0)).argmin()), hidden.shape[1])
        around = np.s_[best_row, max(best_left - 1, 0) : best_left + size + 1]
        canvas.glyphs[around][self._cost[around] == 0] = " "  # or a dash of hatching would read as a minus
        canvas.write(best_left, best_row, text, ink)
        self._cost[around] = TEXT
