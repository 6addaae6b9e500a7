"""The problems that a learner can change by hand. Each is written into a setting, as text."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from algorithms.arrays import Matrix
from lessons.errors import InputError
from lessons.kit.marks import Axis
from lessons.kit.params import Text

MOST_POINTS = 1000


def read_points(text: str, columns: int) -> Matrix:
    """Points written x,y;x,y or, with a class number from 0, x,y,class;x,y,class."""
    shape = "x,y" if columns == 2 else "x,y,class"
    rows = []
    for entry in text.replace("−", "-").strip("; ").split(";"):
        try:
            row = [float(word) for word in entry.split(",")]
        except ValueError:
            row = []
        if len(row) != columns or not all(math.isfinite(value) and abs(value) <= 1e9 for value in row):
            raise InputError(f"Write each point as {shape}, with ';' between them, not '{entry[:30]}'.")
        if columns == 3 and row[2] not in range(8):
            raise InputError(f"A point's class is a whole number from 0 to 7, not {row[2]:g}.")
        rows.append(row)
    if len(rows) > MOST_POINTS:
        raise InputError(f"points may hold at most {MOST_POINTS:,} points; give more as a file.")
    return np.array(rows)


def write_points(points: Matrix) -> str:
    return ";".join(",".join(f"{value:.6g}" for value in row) for row in points)


POINTS = Text(
    "points",
    "",
    "Your own points, in place of the data set",
    "0,1;1,3;2,4;3,8",
    lambda text: read_points(text, 2),
    role="drawn",
)
LABELLED_POINTS = Text(
    "points",
    "",
    "Your own points and their classes, in place of the data set",
    "0,0,0;1,0,0;0,1,0;2,2,1;3,2,1;2,3,1",
    lambda text: read_points(text, 3),
    role="drawn",
)


@dataclass(frozen=True, eq=False)
class EditPoints:
    """Points in a plane, written to the setting `points`. With classes, a third column holds each one's."""

    setting: ClassVar[str] = "points"
    points: Matrix
    x: Axis
    y: Axis
    classes: int = 0


@dataclass(frozen=True)
class EditGrid:
    """A map, written to the setting `map`: '.' floor, '#' wall, 'S' start, 'G' goal, 'X' pit."""

    setting: ClassVar[str] = "map"
    rows: Sequence[str]


@dataclass(frozen=True)
class EditArms:
    """The arms' means, written to the setting `means`."""

    setting: ClassVar[str] = "means"
    means: Sequence[float]
    low: float = 0
    high: float = 1


Editable = EditPoints | EditGrid | EditArms
