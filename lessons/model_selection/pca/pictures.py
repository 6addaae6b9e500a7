"""The charts of the PCA lab."""

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.selection.pca import Components, project, reconstruct
from lessons.data.table import Table
from lessons.kit import (
    Axis,
    Chart,
    Colour,
    Mark,
    Panels,
    Plot,
    Points,
    Shade,
    Tally,
    count,
    subscript,
)

MOST_BARS = 6
SIDE = 8  # of a digit, in pixels


def _image(title: str, pixels: Vector, signed: bool = False) -> Plot:
    """Pixels run from 0 to 1. Those of a signed image are blank at ½."""
    blank = 0.5 if signed else 0
    framed = np.pad(pixels.reshape(SIDE, SIDE)[::-1], 1, constant_values=blank)

    def ink(plane: Matrix) -> Vector:
        column, row = np.clip(plane, 0, SIDE + 1).astype(np.intp).T
        return np.asarray(framed[row, column])

    shade = Shade(ink, 0, opposite=1) if signed else Shade(ink, "text")
    return Plot(title, Axis("", 1, SIDE + 1), Axis("", 1, SIDE + 1), [shade], equal=True, bare=True)


class Pictures:
    """Some of the rows, against their reconstruction or along the first two components. k components are kept."""

    def __init__(self, table: Table, X: Matrix, every: Components) -> None:
        stride = len(X) // 200 + 1
        self.table, self.X, self.every = table, X[::stride], every
        self.groups = [(name, table.t[::stride] == number) for number, name in enumerate(table.classes)]
        self.groups = self.groups or [("", np.ones(len(self.X), dtype=bool))]
        self.flat = X.shape[1] == 2
        self.plane = self.X if self.flat else project(self.X, every.mean, every.W)[:, :2]
        labels = table.features if self.flat else (self._score_name(0), self._score_name(1))
        self.x, self.y = (Axis.around(label, column) for label, column in zip(labels, self.plane.T))

    def _score_name(self, i: int) -> str:
        w = np.abs(self.every.W[:, i])
        mostly = f", nearly all {self.table.features[int(w.argmax())][:16]}" if w.max() > 0.95 else ""
        return f"score {i + 1}{mostly}"

    def points(self, plane: Matrix) -> list[Mark]:
        return [Points(plane[rows, 0], plane[rows, 1], name, n) for n, (name, rows) in enumerate(self.groups)]

    def main(self, k: int) -> Chart:
        """The picture of more than two features."""
        mean, W = self.every.mean, self.every.W[:, :k]
        if self.table.name == "digits" and self.table.classes:
            digit = self.X[3]
            w = W[:, -1] / np.abs(W[:, -1]).max() if k else np.zeros(len(mean))
            images = [
                _image("The digit: 64 pixels", digit / digit.max()),
                _image(f"Component {k}" if k else "No component yet", (1 + w) / 2, signed=True),
                _image(
                    f"Rebuilt from {count(k, 'score')}",
                    reconstruct(project(digit, mean, W), mean, W) / digit.max(),
                ),
            ]
            return Panels(images)
        scores = np.where(np.arange(2) < k, self.plane, 0)
        plot = Plot("The scores", self.x, self.y, self.points(scores), equal=True)
        return Panels([plot, self.shares(k)], (3, 2))

    def shares(self, k: int) -> Tally:
        """The latest components have a bar each."""
        shares, first = 100 * self.every.variances / self.every.total, max(k - MOST_BARS, 0)
        bars: list[tuple[str, float, Colour]] = [
            (f"λ{subscript(i + 1)}", shares[i], "now" if i == k - 1 else 0) for i in range(first, k)
        ]
        if first:
            bars.insert(0, (f"first {first}", shares[:first].sum(), 0))
        names, values, colours = zip(*bars, ("left", shares[k:].sum(), "muted"))
        return Tally("Share of the variance, %", names, values, 100, colours=colours)

    def loadings(self, k: int) -> Tally:
        w = self.every.W[:, k - 1] if k else np.zeros(len(self.every.mean))
        top = np.argsort(-np.abs(w), kind="stable")[:8]
        return Tally("The newest direction", [self.table.features[j] for j in top], w[top], 1, signed=True)
