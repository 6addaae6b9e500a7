"""The picture of a version space: the cells on which its rectangles agree, and those on which they differ."""

from typing import NamedTuple

import numpy as np

from algorithms.arrays import Indices, Mask, Matrix
from lessons.kit import Axis, Colour, Curve, Label, Mark, Plot, Points, Regions, Rings, ghost, segments

POSITIVE, NEGATIVE, DISPUTED = 0, 1, 7


class Extent(NamedTuple):
    """The cells that every rectangle left covers, and those that at least one covers."""

    tightest: Mask
    loosest: Mask

    @classmethod
    def of(cls, rectangles: Mask) -> "Extent":
        loosest = np.asarray(rectangles.any(axis=0))
        return cls(loosest & rectangles.all(axis=0), loosest)


class Board:
    def __init__(self, side: int, target: Mask) -> None:
        self.side, self.target = side, target
        self.rows, self.columns = np.add(np.divmod(np.arange(side * side), side), 1)

    def plot(self, title: str, marks: list[Mark]) -> Plot:
        x, y = Axis("x₁", 0.3, self.side + 0.7), Axis("x₂", -0.3, self.side + 0.7)
        return Plot(title, x, y, marks, bare=True)

    def outline(self, cells: Mask, label: str, colour: Colour) -> Curve:
        """The edges between these cells and the others."""
        padded = np.pad(cells.reshape(self.side, self.side), 1)
        row, column = np.nonzero(padded[1:] != padded[:-1])
        level = segments(column - 0.5, row + 0.5, column + 0.5, row + 0.5)
        row, column = np.nonzero(padded[:, 1:] != padded[:, :-1])
        upright = segments(column + 0.5, row - 0.5, column + 0.5, row + 0.5)
        x, y = np.hstack([level, upright])
        return Curve(x, y, label, colour)

    def space(self, now: Extent, before: Extent) -> list[Mark]:
        """The two outlines, the tint between them, and a ghost of each outline that has moved."""
        tints = np.select([now.tightest, now.loosest], [POSITIVE, DISPUTED], -1)
        padded = np.pad(tints.reshape(self.side, self.side), 1, constant_values=-1)

        def tint(plane: Matrix) -> Indices:
            column, row = plane.round().astype(int).clip(0, self.side + 1).T
            return np.asarray(padded[row, column])

        marks: list[Mark] = [Regions(tint)]
        for new, old in zip(now, before):
            if old.any() and (new != old).any():
                label = "before" if np.count_nonzero(new != old) > 1 else ""  # one cell hides its ghost
                marks.append(ghost(self.outline(old, "", "ghost"), label))
        if (now.loosest != now.tightest).any():
            marks.append(self.outline(now.loosest, "loosest", DISPUTED))
        if now.tightest.any():
            marks.append(self.outline(now.tightest, "tightest", POSITIVE))
        return marks

    def samples(self, cells: Mask) -> list[Mark]:
        positive, negative = cells & self.target, cells & ~self.target
        return [
            Points(self.columns[positive], self.rows[positive], "", POSITIVE, "+"),
            Points(self.columns[negative], self.rows[negative], "", NEGATIVE, "−"),
        ]

    def caption(self, text: str) -> Label:
        return Label((self.side + 1) / 2, -0.2, text)

    def ring(self, cell: int) -> Rings:
        return Rings(self.columns[cell], self.rows[cell], "new")
