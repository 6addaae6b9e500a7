"""The part of a canvas that lies inside a pair of axes."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike

from algorithms.arrays import Array, Indices, Mask
from tutor.render.charts.canvas import Canvas
from tutor.render.charts.scales import Scale


class Extent(NamedTuple):
    """Some cells of one row, measured on the whole canvas."""

    row: int
    left: int
    width: int = 1


class Place(Protocol):
    """Where a chart's parts went, so that one can be pointed at."""

    def locate(self, spot: Sequence[float]) -> Extent | None: ...


class Area(NamedTuple):
    canvas: Canvas
    x: Scale
    y: Scale

    def cells(self, x: ArrayLike, y: ArrayLike) -> tuple[Indices, Indices, Mask]:
        """The rows and columns of those points that are in view, and which points they are."""
        across, up = np.broadcast_arrays(self.x.share(x), self.y.share(y))
        inside = (np.abs(across - 0.5) <= 0.5 + 1e-9) & (np.abs(up - 0.5) <= 0.5 + 1e-9)
        height, width = self.canvas.height, self.canvas.width
        return height - 1 - cell_of(up[inside], height), cell_of(across[inside], width), inside

    def dots(self, x: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
        """Positions in braille dots, from the bottom left corner."""
        return self.x.share(x) * 2 * self.canvas.width, self.y.share(y) * 4 * self.canvas.height

    def locate(self, spot: Sequence[float]) -> Extent | None:
        rows, columns, _ = self.cells(spot[0], spot[1])
        return (
            Extent(self.canvas.top + int(rows[0]), self.canvas.left + int(columns[0])) if len(rows) else None
        )

    def point_at(self, column: int, row: int) -> tuple[float, float] | None:
        """The point in the middle of a cell of the whole canvas, if that cell is in this area."""
        across = (column - self.canvas.left + 0.5) / self.canvas.width
        up = 1 - (row - self.canvas.top + 0.5) / self.canvas.height
        if not (0 <= across <= 1 and 0 <= up <= 1):
            return None
        return float(self.x.value(np.array(across))), float(self.y.value(np.array(up)))


def cell_of(shares: Array, size: int) -> Indices:
    return np.minimum((shares * size).astype(np.intp), size - 1)
