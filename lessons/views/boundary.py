"""Classification problems, and the picture of a decision boundary."""

from collections.abc import Callable
from dataclasses import replace
from math import inf

import numpy as np
from numpy.typing import ArrayLike

from algorithms.arrays import Matrix, Vector
from algorithms.problems import clouds
from lessons.data.bundled import bundled
from lessons.data.classes import too_many_classes, with_absent_class
from lessons.data.features import Encoding
from lessons.data.sheet import read_sheet
from lessons.data.table import RowLimit, Table, chosen_table
from lessons.kit import (
    MOST_POINTS,
    Axis,
    Choice,
    Contour,
    EditPoints,
    Field,
    InputError,
    Integer,
    Mark,
    Plot,
    Points,
    Regions,
    Setup,
    read_points,
)
from lessons.views.fit import MOST_DRAWN
from lessons.views.line_sets import IN_A_PLANE, ON_A_LINE
from lessons.views.small_sets import SMALL


def _slanted(N: int, rng: np.random.Generator) -> tuple[Matrix, Vector]:
    """Two long, thin clouds side by side, whose features are strongly correlated."""
    X, t = clouds.blobs(N, [[0, 0], [0, 0]], 1, rng)
    return X @ [[1.1, 0.9], [-0.15, 0.18]] + np.outer(2 * t - 1, [0.9, 0]), t


MADE_UP: dict[str, Callable[[int, np.random.Generator], tuple[Matrix, Vector]]] = {
    "separable": clouds.separable,
    "overlap": lambda N, rng: clouds.blobs(N, [[-0.8, -0.6], [1.0, 0.8]], 0.95, rng),
    "xor": clouds.xor,
    "rings": clouds.rings,
    "moons": clouds.moons,
    "three": lambda N, rng: clouds.blobs(N, [[-1.8, -1], [1.8, -0.8], [0, 1.6]], 0.7, rng),
    "in-a-row": lambda N, rng: clouds.blobs(N, np.outer([-1, 0, 1], [2.4, 1.2]), 0.4, rng),
    "slanted": _slanted,
}
TWO_CLASSES = ("separable", "overlap", "xor", "rings", "moons", "two-irises", "tumours", *SMALL)
DATASET = Choice("dataset", "separable", "The points to classify", TWO_CLASSES, role="problem")
ANY_DATASET = replace(DATASET, options=(*TWO_CLASSES, "three", "iris", "penguins"))
LINEAR_DATASET = replace(DATASET, options=(*TWO_CLASSES, "rare-and-common", "slanted"))
MOST_FEATURES = 200  # where a step solves a system with one unknown a feature
SAMPLES = Integer(
    "samples", 40, "How many points a made-up data set has", 6, 1000, when={"dataset": "overlap"}
)


def _real(name: str) -> Table:
    if name == "penguins":
        return bundled(name, "classification", "species", ["bill_length_mm", "flipper_length_mm"])
    if name == "tumours":
        return replace(
            bundled("breast_cancer", "classification", None, ["mean_radius", "mean_texture"]), name=name
        )
    iris = bundled("iris", "classification", None, ["petal_length", "petal_width"])
    if name == "iris":
        return iris
    return replace(iris, name=name, X=iris.X[iris.t > 0], t=iris.t[iris.t > 0] - 1, classes=iris.classes[1:])


def _written_out(name: str, text: str) -> Table:
    points = read_points(text, 3)
    present, t = np.unique(points[:, 2], return_inverse=True)
    classes = tuple(f"class {number:g}" for number in present)
    return Table(name, points[:, :2], t.astype(float), ("x₁", "x₂"), "class", classes)


def _chosen(setup: Setup, limit: RowLimit | None, encoding: Encoding) -> Table:
    if setup.values.get("points"):
        return _written_out("your points", setup.values["points"])
    if setup.data:
        return chosen_table(setup, "classification", limit, encoding)
    name = setup[DATASET]
    if name in SMALL:
        return _written_out(name, SMALL[name])
    if name in IN_A_PLANE:
        return _written_out(name, IN_A_PLANE[name])
    if name in ON_A_LINE:
        x0, x1 = ON_A_LINE[name]
        X, t = np.array([x0 + x1], dtype=float).T, np.repeat([0.0, 1.0], [len(x0), len(x1)])
        return Table(name, X, t, ("x",), "class", ("class 0", "class 1"))
    if name not in MADE_UP:
        return _real(name)
    X, labels = MADE_UP[name](setup.values.get("samples", SAMPLES.default), setup.rng())
    classes = tuple(f"class {number}" for number in range(int(labels.max()) + 1))
    return Table(name, X.round(2), labels, ("x₁", "x₂"), "class", classes)


def labelled_table(
    setup: Setup,
    most_classes: int = 2,
    most_features: float = inf,
    limit: RowLimit | None = None,
    encoding: Encoding = "indicators",
    one_class: bool = False,
) -> Table:
    """The learner's points or file, or else the chosen data set. Of two classes, 1 is the positive one.

    With `one_class`, a file may show only one of the two.
    """
    table = _chosen(setup, limit, encoding)
    if one_class and table.usage and len(table.classes) == 1:
        classes = with_absent_class(table.classes[0], setup.positive)
        setup.report(replace(table.usage, positive=classes[1]))
        table = replace(table, classes=classes, t=table.t + classes.index(table.classes[0]))
    found = len(table.classes)
    if found < 2:
        remedy = "add rows of another class" + (
            ", or choose another column with --target" if setup.data else ""
        )
        raise InputError(
            f"Every row of {table.name} has the same class, and a classifier needs two; {remedy}."
        )
    if found > most_classes and setup.data:
        raise too_many_classes(read_sheet(setup.data), table.target, table.classes, most_classes)
    if found > most_classes:
        wanted = "two" if most_classes == 2 else f"at most {most_classes}"
        raise InputError(
            f"This lab takes {wanted} classes, and '{table.target}' in {table.name} has {found}."
        )
    if len(table.features) > most_features:
        raise InputError(
            f"This lab takes at most {most_features} features, and {table.name} gives {len(table.features):,}"
            f"{' with its indicators' if table.levels else ''}; choose some with --features or --without."
        )
    return table


class BoundaryView:
    """The points in the plane of their first two features. Any others are held at their means."""

    def __init__(self, table: Table) -> None:
        self.table, features = table, len(table.features)
        self.plane = table.X[:, :2] if features > 1 else np.column_stack([table.X[:, 0], table.t])
        self.x = Axis.around(table.features[0], self.plane[:, 0], margin=0.1)
        self.y = Axis.around([*table.features, table.target][1], self.plane[:, 1], margin=0.1)
        self._means = table.X.mean(axis=0)
        self._similar = 1 / 2 < (self.x.high - self.x.low) / (self.y.high - self.y.low) < 3
        x, y = self.plane.T
        stride = len(table.t) // MOST_DRAWN + 1
        self.drawn = [np.flatnonzero(table.t == number)[::stride] for number in range(len(table.classes))]
        self.points = [
            Points(x[rows], y[rows], name, number)
            for number, (name, rows) in enumerate(zip(table.classes, self.drawn))
        ]

    @property
    def editable(self) -> EditPoints | None:
        if len(self.table.features) != 2 or len(self.table.t) > MOST_POINTS or len(self.points) > 8:
            return None
        return EditPoints(np.column_stack([self.plane, self.table.t]), self.x, self.y, len(self.points))

    def field(self, function: Field) -> Field:
        """A function of whole rows, as a field over the plane."""
        rest, used = self._means[2:], len(self._means)
        return lambda plane: function(np.column_stack([plane, np.tile(rest, (len(plane), 1))])[:, :used])

    def plot(
        self,
        *extra: Mark,
        score: Field | None = None,
        classify: Field | None = None,
        title: str = "The boundary",
    ) -> Plot:
        """Give `score` (positive for class 1) for a boundary line, or `classify` for regions alone."""
        marks: list[Mark] = []
        if score:
            field = self.field(score)
            marks += [Regions(lambda plane: _side(field(plane))), Contour(field)]
        if classify:
            marks.append(Regions(self.field(classify)))
        return self.frame(title, *marks, *self.points, *extra)

    def frame(self, title: str, *marks: Mark) -> Plot:
        """Only these marks, on the axes of the plane."""
        if len(self._means) > 2:
            title += f" (2 of {len(self._means)} features)"
        return Plot(title, self.x, self.y, marks, equal=self._similar)


def advantage(scores: Field, k: int) -> Field:
    """How far class k is ahead of the best of the others. `scores` gives a column a class."""

    def over_the_rest(plane: Matrix) -> Vector:
        a = np.asarray(scores(plane))
        return np.asarray(a[:, k] - np.delete(a, k, axis=1).max(axis=1))

    return over_the_rest


def borders(scores: Field, K: int, label: str, colour: str) -> list[Mark]:
    """The lines on which the largest of K scores changes."""
    dotted = colour == "ghost"
    return [Contour(advantage(scores, k), 0, "" if k else label, colour, dotted) for k in range(K - 1)]


def _side(score: ArrayLike) -> ArrayLike:
    return np.where(np.equal(score, 0), -1, np.greater(score, 0))
