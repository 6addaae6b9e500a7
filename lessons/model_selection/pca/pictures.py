"""The charts of the PCA lab."""

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.selection.pca import Components, project, reconstruct
from lessons.data.table import Table
from lessons.kit import (
    Axis,
    Bars,
    Chart,
    Curve,
    Label,
    Mark,
    Plot,
    Points,
    Shade,
    Tally,
    count,
    segments,
    subscript,
)


def _digits(original: Vector, rebuilt: Vector, k: int) -> Plot:
    """Two 8×8 images side by side, a pixel to a unit square, in a blank frame."""
    images = [np.pad(image.reshape(8, 8)[::-1] / original.max(), 1) for image in (original, rebuilt)]
    pair = np.hstack(images)

    def ink(plane: Matrix) -> Vector:
        column, row = np.clip(plane, 0, [19, 9]).astype(np.intp).T
        return np.asarray(pair[row, column])

    marks: list[Mark] = [
        Shade(ink, "text"),
        Label(5, 0, "64 pixels"),
        Label(15, 0, f"from {count(k, 'score')}"),
    ]
    return Plot("A digit, rebuilt", Axis("", 1, 19), Axis("", -0.5, 9), marks, equal=True, bare=True)


class Pictures:
    """Some of the rows, against their reconstruction or along the first two components. k components are kept."""

    def __init__(self, table: Table, X: Matrix, every: Components) -> None:
        stride = len(X) // 200 + 1
        self.table, self.X, self.every = table, X[::stride], every
        self.groups = [(name, table.t[::stride] == number) for number, name in enumerate(table.classes)]
        self.groups = self.groups or [("data", np.ones(len(self.X), dtype=bool))]
        self.flat = X.shape[1] == 2
        self.plane = self.X if self.flat else project(self.X, every.mean, every.W)[:, :2]
        labels = table.features if self.flat else ("component 1", "component 2")
        self.x, self.y = (Axis.around(label, column) for label, column in zip(labels, self.plane.T))

    def _points(self, plane: Matrix) -> list[Mark]:
        return [
            Points(plane[rows, 0], plane[rows, 1], name, 2 * n) for n, (name, rows) in enumerate(self.groups)
        ]

    def main(self, k: int) -> Chart:
        mean, W = self.every.mean, self.every.W[:, :k]
        rebuilt = reconstruct(project(self.X, mean, W), mean, W)
        if self.table.name == "digits" and self.table.classes:
            return _digits(self.X[3], rebuilt[3], k)
        if not self.flat:
            scores = np.where(np.arange(2) < k, self.plane, 0)
            return Plot("The scores", self.x, self.y, self._points(scores), equal=True)
        marks = self._points(self.X)
        if k == 1:
            marks.append(Curve(*segments(*self.X[:40].T, *rebuilt[:40].T), colour="muted"))
        for i, (w, variance) in enumerate(zip(W.T, self.every.variances)):
            ends = mean + np.outer([-2.5, 2.5], w * np.sqrt(variance))
            marks.append(Curve(ends[:, 0], ends[:, 1], f"w{subscript(i + 1)}", 1 + 2 * i))
        if k == 0:
            marks.append(Points(mean[0], mean[1], "mean", 1, "✚"))
        return Plot("The components", self.x, self.y, marks, equal=True)

    def shares(self, k: int) -> Chart:
        shares = 100 * self.every.variances / self.every.total
        if len(shares) <= 8:
            names = [f"λ{subscript(i + 1)}" for i in range(len(shares))]
            return Tally(
                "Share of the variance, %",
                [*names[:k], "left"],
                [*shares[:k], shares[k:].sum()],
                100,
                colours=[1] * k + ["muted"],
            )
        places = np.arange(1, k + 1)
        marks: list[Mark] = [
            Bars(places, shares[:k], "each", 0),
            Curve(places, shares[:k].cumsum(), "together", 1),
        ]
        return Plot(
            "Share of the variance", Axis("components", 0, len(shares), whole=True), Axis("%", 0, 100), marks
        )

    def loadings(self, k: int) -> Tally:
        w = self.every.W[:, k - 1] if k else np.zeros(len(self.every.mean))
        top = np.argsort(-np.abs(w), kind="stable")[:8]
        return Tally("The newest direction", [self.table.features[j] for j in top], w[top], 1, signed=True)
