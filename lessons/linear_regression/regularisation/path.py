"""What the ridge and lasso labs share: a problem, and the path of its weights as λ falls."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from typing import Protocol, TypeVar

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Matrix, Vector
from algorithms.regression.basis import polynomial
from algorithms.regression.least_squares import compress, fit
from lessons.data.bundled import bundled
from lessons.data.table import Table
from lessons.kit import (
    POINTS,
    Axis,
    Chart,
    Choice,
    Curve,
    Lab,
    Mark,
    Moment,
    Number,
    Plot,
    Result,
    Rule,
    Setup,
    Tally,
    Tracked,
)
from lessons.linear_regression.design import require_few_columns, wave_table
from lessons.linear_regression.regularisation.geometry import touching_contours
from lessons.views.fit import FitView, own_table
from lessons.views.linear import INTERCEPT, Linear

LAMBDA = Number("lambda", 2, "The penalty λ at which the path ends; the intercept is exempt", 0, 1e12)
PROBLEM = Choice(
    "problem", "pair", "Two features, six of cars, or nine powers", ("pair", "cars", "wave"), role="problem"
)
SCALING = Choice(
    "scaling", "none", "Penalise the features as they are, or standardised", ("none", "standard")
)
CAR_FEATURES = ("weight", "year", "horsepower", "displacement", "cylinders", "acceleration")
PATH_STEPS, MOST_PATHS = 24, 8
OPENING = "An infinite λ allows no weight but the intercept."
TERMS = "ρ is the feature times what the others leave unexplained; z is its sum of squares."


class OnPath(Protocol):
    @property
    def lam(self) -> float: ...

    @property
    def w(self) -> Vector: ...


Step = TypeVar("Step", bound=OnPath)


def _made_up(setup: Setup) -> Table:
    if setup[PROBLEM] == "cars":
        return replace(bundled("auto_mpg", "regression", "mpg", CAR_FEATURES), name="Auto MPG")
    if setup[PROBLEM] == "wave":
        return wave_table(10, 0.3, setup.rng(), even=True)
    X = np.array([[-2.0, -1], [-1, 1], [0, 0], [1, -1], [2, 1]])
    return Table("two features", X, np.array([-1.5, 1.5, 3, 3.5, 8.5]), ("x₁", "x₂"), "t")


def _falling(top: float, lam: float) -> Vector:
    """Round values that fall from `top`, and then the chosen λ."""
    top = max(top, 4 * lam) or 1
    rungs = np.geomspace(top, max(lam, top * 1e-12) if lam else top * 1e-7, PATH_STEPS)
    rounded = np.unique([float(f"{rung:.2g}") for rung in rungs[:-1]])[::-1]
    return np.append(rounded[rounded > lam], lam)


class PathLab(Lab[Step]):
    """X and t are centred if the model has an intercept, which takes that out of the penalty's reach."""

    params = [LAMBDA, PROBLEM, SCALING, INTERCEPT, POINTS]
    file = "table"
    milestone = ("λ", "lambda")
    norm: int  # of the weights, in the penalty

    def __init__(self, setup: Setup) -> None:
        own = own_table(setup)
        table = own or _made_up(setup)
        require_few_columns(table)
        self.curved = own is None and setup[PROBLEM] == "wave"
        self.names = [f"degree {d}" for d in range(1, 10)] if self.curved else list(table.features)
        features = self._features(table.X)
        self.model = Linear(setup, features, scaled=True)
        if setup[SCALING] == "none":
            self.model.scaling = self.model.scaling._replace(spread=np.ones(len(self.names)))
        self.level = table.t.mean() if self.model.intercept else 0.0
        self.X, self.t = compress(self.model.scaling.apply(features), table.t - self.level)
        self.free, self.least = fit(self.X, self.t)
        self.view = FitView(table)
        self.lambdas = _falling(self.largest_lambda(), setup[LAMBDA])
        self.axis = Axis("λ", self.lambdas[-1] or self.lambdas[-2] / 2, self.lambdas[0] * 1.1, log=True)
        self.all_steps = list(self.path())  # the axes must hold the whole path from the start
        self.solutions = np.array([step.w for step in self.all_steps if self.settled(step)])
        self.limit, self.subject, self.notes = len(self.all_steps), table.name, table.notes
        self.editable = None if self.curved else self.view.editable

    @abstractmethod
    def largest_lambda(self) -> float:
        """A λ that leaves the weights at or near 0."""

    @abstractmethod
    def path(self) -> Iterator[Step]:
        """The algorithm's steps through `lambdas`."""

    def settled(self, step: Step) -> bool:
        """Whether the step holds the solution at its λ. Only such steps join the curves."""
        return True

    def steps(self, rng: Generator) -> Iterator[Step]:
        return self.path()

    def _features(self, X: Matrix) -> Matrix:
        return polynomial(2 * X[:, 0] - 1, 9)[:, 1:] if self.curved else X

    def weights(self, step: Step | None) -> Vector:
        return step.w if step else np.zeros(len(self.names))

    def rss(self, w: Vector) -> float:
        return float(((self.t - self.X @ w) ** 2).sum())

    def picture(self, moment: Moment[Step]) -> list[Chart]:
        w = self.weights(moment.now)
        charts = [*self._weight_charts(w, moment.values("lambda")), *self._curves(moment)]
        fitted = self.view.plot(lambda X: self.level + self.model.scaling.apply(self._features(X)) @ w)
        if len(w) == 2:
            return [
                touching_contours(self.X, self.free, w, self.rss(w) - self.least, self.norm),
                *charts,
                fitted,
            ]
        return [fitted, *charts] if self.view.simple else [*charts, fitted]

    def _weight_charts(self, w: Vector, solved: Vector) -> list[Chart]:
        M, sizes = len(w), np.abs(self.solutions).max(axis=0)
        largest = sorted(np.argsort(-sizes)[:MOST_PATHS])
        paths: list[Mark] = [Rule(y=0, colour="faint")]
        for colour, j in enumerate(largest):
            paths.append(
                Curve(solved, self.solutions[: len(solved), j], self.names[j] if M <= 3 else "", colour)
            )
        colours = [largest.index(j) if j in largest else "muted" for j in range(M)]
        return [
            Plot("Weights as λ falls", self.axis, Axis.around("w", self.solutions), paths),
            Tally("Weights now", self.names, w, sizes.max(), colours=list(colours), signed=True),
        ]

    def _curves(self, moment: Moment[Step]) -> list[Chart]:
        counts = Axis("count", -0.2, len(self.names) + 0.2, whole=True)
        errors = Axis.around("RSS", 0, self.rss(self.weights(None)))
        return [
            Plot("Weights in use", self.axis, counts, [moment.curve("nonzero", against="lambda")]),
            Plot("Training RSS", self.axis, errors, [moment.curve("rss", against="lambda")]),
        ]

    def track(self, step: Step | None) -> Tracked:
        if step is None or not self.settled(step):
            return {}
        lam = max(step.lam, self.axis.low)  # a log axis has no 0
        return {"lambda": lam, "rss": self.rss(step.w), "nonzero": int(np.count_nonzero(step.w))}

    def result(self, end: Moment[Step]) -> Result:
        w = self.weights(end.now)
        return {
            "w": self.model.raw(np.append(self.level, w) if self.model.intercept else w),
            "lambda": end.now.lam if end.now else np.inf,
            "rss": self.rss(w),
            "nonzero": int(np.count_nonzero(w)),
        }
