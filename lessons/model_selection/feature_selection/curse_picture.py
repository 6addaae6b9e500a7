"""The pictures of the curse: a box in a line, a square and a cube; its side; and the distances."""

from collections.abc import Mapping, Sequence
from itertools import product

import numpy as np

from algorithms.arrays import Matrix, Vector
from lessons.kit import Axis, Bars, Colour, Label, Mark, Plot, Row, Rows, Shade, Span, Stems

SHAPES = ("a line", "a square", "a cube")
LANDMARKS = (1, 2, 3, 10, 30)  # the dimensions that keep their row once they are past
DEPTH = np.array([0.4, 0.3])  # where the third axis points on the page
ON_PAGE = np.array([[1, 0], [0, 1], DEPTH])
THIN = 0.06  # half the thickness with which a line is filled
BINS = 20


def kept_rows(M: int) -> list[int]:
    return [*(m for m in LANDMARKS if m < M), M]


def _edges(M: int, side: float, colour: Colour) -> Stems:
    corners = np.array(list(product((0, 1), repeat=M)))
    pairs = [(corner, corner + np.eye(M)[j]) for corner in corners for j in range(M) if not corner[j]]
    starts, ends = (side * np.array(points) @ ON_PAGE[:M] for points in zip(*pairs))
    return Stems(starts[:, 0], starts[:, 1], ends[:, 0], ends[:, 1], colour=colour)


def shape(M: int, side: float | None, share: float, colour: Colour) -> Plot:
    """The unit cube of one to three dimensions and, once its side is known, the box in its corner."""
    marks: list[Mark] = [_edges(M, 1, "muted")]
    if side is not None:

        def inside(plane: Matrix) -> Vector:
            if M == 1:
                return np.where(
                    (plane[:, 0] >= 0) & (plane[:, 0] <= side) & (abs(plane[:, 1]) <= THIN), 1.0, 0.0
                )
            # The point is covered if some depth puts it within the front face.
            nearest = np.maximum(((plane - side) / DEPTH).max(axis=1), 0)
            farthest = np.minimum((plane / DEPTH).min(axis=1), side if M == 3 else 0)
            return np.where(nearest <= farthest, 1.0, 0.0)

        volume = f"{' × '.join([f'{side:.2f}'] * M)} {'=' if M == 1 else '≈'} {100 * share:g}%"
        marks += [Shade(inside, colour, label="the box"), _edges(M, side, colour)]
        marks.append(Label(0.7, -0.25, volume, colour))
    return Plot(f"M = {M}: {SHAPES[M - 1]}", Axis("", -0.1, 1.5), Axis("", -0.33, 1.33), marks, True, True)


def side_row(name: str, side: float, colour: Colour) -> Row:
    marks = [Span(0, 1, colour="faint", light=True), Span(0, side, colour=colour)]
    return Row(name, marks, notes=[f"{side:.2f}"], colour=colour)


def unknown_row(M: int, colour: Colour = "muted") -> Row:
    return Row(f"M = {M}", [Span(0, 1, colour="faint", light=True)], notes=["?"], colour=colour)


def side_rows(rows: Sequence[Row], title: str = "The box's side, on each axis") -> Rows:
    return Rows(title, Axis("", 0, 1), rows)


def distance_rows(title: str, distances: Mapping[int, Vector], ratios: Vector) -> Rows:
    """A histogram for each dimension, the last of them lit. `ratios` are by dimension, from 0."""
    rows = []
    for M, each in distances.items():
        colour: Colour = "now" if max(distances) == M else 0
        counts, _ = np.histogram(each / each.max(), BINS, (0, 1))
        bars = Bars((np.arange(BINS) + 0.5) / BINS, counts / counts.max(), colour=colour, width=1 / BINS)
        rows.append(Row(f"M = {M}", [bars], (0, 1.2), notes=[f"{ratios[M]:.0%}"], colour=colour))
    rows = rows or [Row(f"M = {M}", [], notes=["?"], colour="muted") for M in LANDMARKS]
    axis = Axis("", 0, 1, names=("0", "100%"))
    return Rows(title, axis, rows, heading="nearest", caption="% of the farthest; nearest is a mean")
