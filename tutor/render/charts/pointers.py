"""Points at parts of a picture: the option under the cursor, the learner's pick, and the right one."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tutor.render.charts.area import Extent
from tutor.render.charts.canvas import BOLD, Canvas
from tutor.render.charts.labels import Labeller


class Pointer(NamedTuple):
    option: int
    colour: str
    label: str = ""


def paint_pointers(canvas: Canvas, extents: Sequence[Extent | None], pointers: Sequence[Pointer]) -> None:
    """`extents` has the place of each option, measured on the canvas that this one is part of."""
    placed = [(extent, pointer) for pointer in pointers if (extent := extents[pointer.option])]
    for extent, pointer in placed:
        row, left, colour = (
            extent.row - canvas.top,
            extent.left - canvas.left,
            canvas.palette.colour(pointer.colour),
        )
        canvas.write(left - 1, row, "[", colour | BOLD)
        canvas.write(left + extent.width, row, "]", colour | BOLD)
        if 0 <= row < canvas.height:
            canvas.tint(np.s_[row, max(left - 1, 0) : left + extent.width + 1], colour, 0.3)
    labeller = Labeller(canvas)
    for extent, pointer in placed:
        ends = np.array([extent.width, -1, extent.width // 2]) + extent.left - canvas.left
        labeller.write(
            pointer.label,
            np.full(3, extent.row - canvas.top),
            ends,
            canvas.palette.colour(pointer.colour) | BOLD,
        )


def _offset(extent: Extent, column: float, row: float) -> tuple[float, float]:
    """In columns, of which a row is two."""
    return extent.left + (extent.width - 1) / 2 - column, 2 * (extent.row - row)


def nearest(extents: Sequence[Extent | None], column: int, row: int) -> int | None:
    """The option nearest to a click."""
    distances = {
        index: np.hypot(*_offset(extent, column, row)) for index, extent in enumerate(extents) if extent
    }
    return min(distances, key=distances.__getitem__, default=None)


def neighbour(extents: Sequence[Extent | None], current: int, across: int, down: int) -> int | None:
    """The option that an arrow key leads to: the nearest in that direction, and rather one straight ahead."""
    if (here := extents[current]) is None:
        return None
    costs = {}
    for index, extent in enumerate(extents):
        if extent:
            right, below = _offset(extent, here.left + (here.width - 1) / 2, here.row)
            if (ahead := right * across + below * down) > 0:
                costs[index] = ahead + 2 * abs(right * down + below * across)
    return min(costs, key=costs.__getitem__, default=None)
