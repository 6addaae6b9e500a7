"""Points without targets, and the plane in which they are drawn."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Matrix, Vector
from algorithms.problems import clouds
from lessons.data.bundled import bundled
from lessons.data.table import Table, chosen_table
from lessons.kit import MOST_POINTS, Axis, Choice, EditPoints, Mark, Plot, Points, Setup, read_points
from lessons.views.fit import MOST_DRAWN

FEW = 30  # so many points can be drawn and followed one by one


def _wave(rng: Generator) -> Matrix:
    x = rng.uniform(-4, 4, 150)
    return np.column_stack([x, 1.8 * np.sin(1.1 * x)]) + rng.normal(0, 0.15, (150, 2))


TWELVE = "1,2; 2,5; 3,1; 4,4; 7,8; 8,6; 10,9; 11,7; 12,1; 13,4; 15,1; 16,4"
ARCH = "-8,0; 8,2; -7,4; -8,2; -4,7; -2,8; 0,8; 2,8; -6,6; 4,7; 7,4; 6,6; 8,0"
MADE_UP: dict[str, Callable[[Generator], Matrix]] = {
    "twelve-points": lambda rng: read_points(TWELVE, 2),
    "arch": lambda rng: read_points(ARCH, 2),
    "blobs": lambda rng: clouds.blobs(75, [[-3, -0.9], [0, 1.2], [3, -0.7]], 0.6, rng)[0],
    "rings": lambda rng: clouds.rings(120, rng)[0],
    "wave": _wave,
    "sheet": lambda rng: rng.uniform([-4, -2], [4, 2], (200, 2)),
}
DATASET = Choice(
    "dataset", "twelve-points", "The points, which have no targets", (*MADE_UP, "iris"), role="problem"
)


def unlabelled_table(setup: Setup) -> Table:
    """The learner's points or file, or else the chosen data set."""
    if setup.values.get("points"):
        return Table("your points", read_points(setup.values["points"], 2), np.empty(0), ("x₁", "x₂"), "")
    if setup.data:
        return chosen_table(setup, "unsupervised", encoding="one-hot")
    name = setup[DATASET]
    if name == "iris":
        return bundled(name, "unsupervised", None, ["petal_length", "petal_width"])
    return Table(name, MADE_UP[name](setup.rng()).round(2), np.empty(0), ("x₁", "x₂"), "")


def flat(X: Matrix) -> tuple[Vector, Vector]:
    """The first two features. A single one lies along a line."""
    return X[:, 0], X[:, 1] if X.shape[1] > 1 else np.zeros(len(X))


class Plane:
    """Axes that hold the points and `others`, such as the starting centres."""

    def __init__(self, table: Table, others: Matrix) -> None:
        self.table, self.drawn = table, slice(None, None, len(table.X) // MOST_DRAWN + 1)
        self.few, self.whole = len(table.X) <= FEW, len(table.features) <= 2
        x, y = flat(np.vstack([table.X, others]))
        self.x, self.y = (
            Axis.around(table.features[0], x),
            Axis.around([*table.features, "no second feature"][1], y),
        )

    @property
    def editable(self) -> EditPoints | None:
        X = self.table.X
        return EditPoints(X, self.x, self.y) if X.shape[1] == 2 and len(X) <= MOST_POINTS else None

    def spots(self, X: Matrix) -> Matrix:
        """Where these rows are drawn."""
        return np.column_stack(flat(X))

    def guess(self, x: Vector) -> Points:
        return Points(*flat(np.reshape(x, (1, -1))), "", "guess", "◆", names=["your answer"])

    def plot(self, title: str, *marks: Mark) -> Plot:
        features = len(self.table.features)
        similar = 1 / 3 < (self.x.high - self.x.low) / (self.y.high - self.y.low) < 3
        shown = f" (2 of {features} features)" if features > 2 else ""
        return Plot(title + shown, self.x, self.y, marks, similar)
