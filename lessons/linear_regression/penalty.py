"""The problems of the ridge and lasso labs, and their pictures."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Protocol, TypeVar

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.regression.basis import polynomial
from algorithms.regression.least_squares import compress, fit
from lessons.data.bundled import bundled
from lessons.data.table import Table
from lessons.kit import Axis, Chart, Choice, Curve, Mark, Moment, Number, Plot, Points, Rule, Setup, Tally
from lessons.kit.legacy import Run, View
from lessons.linear_regression.design import require_few_columns, wave_table
from lessons.views.fit import FitView, own_table
from lessons.views.linear import Linear

LAMBDA = Number("lambda", 2, "The penalty λ at which the path ends; the intercept is exempt", 0, 1e12)
PROBLEM = Choice(
    "problem", "pair", "Two features, six of cars, or nine powers", ("pair", "cars", "wave"), role="problem"
)
SCALING = Choice(
    "scaling", "none", "Penalise the features as they are, or standardised", ("none", "standard")
)
CAR_FEATURES = ("weight", "year", "horsepower", "displacement", "cylinders", "acceleration")
PATH_STEPS, MOST_PATHS = 24, 8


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


class Penalised:
    """A regression whose X and t are centred if it has an intercept, which takes that out of the penalty's reach."""

    def __init__(self, setup: Setup, norm: int) -> None:
        own = own_table(setup)
        self.table, self.norm, self.lam = own or _made_up(setup), norm, setup[LAMBDA]
        require_few_columns(self.table)
        self.curved = own is None and setup[PROBLEM] == "wave"
        self.names = [f"degree {d}" for d in range(1, 10)] if self.curved else list(self.table.features)
        features = self.features(self.table.X)
        self.model = Linear(setup, features, scaled=True)
        if setup[SCALING] == "none":
            self.model.scaling = self.model.scaling._replace(spread=np.ones(len(self.names)))
        self.level = self.table.t.mean() if self.model.intercept else 0.0
        self.X, self.t = compress(self.model.scaling.apply(features), self.table.t - self.level)
        self.free, self.least = fit(self.X, self.t)
        self.fit = FitView(self.table)

    def features(self, X: Matrix) -> Matrix:
        return polynomial(2 * X[:, 0] - 1, 9)[:, 1:] if self.curved else X

    def raw(self, w: Vector) -> Vector:
        return self.model.raw(np.append(self.level, w) if self.model.intercept else w)

    def rss(self, w: Vector) -> float:
        return float(((self.t - self.X @ w) ** 2).sum())

    def pull(self, w: Vector, j: int) -> dict[str, float]:
        """ρ, the feature times what the others leave unexplained, and z, its squared length."""
        x = self.X[:, j]
        return {"rho": float(x @ (self.t - self.X @ w + w[j] * x)), "z": float(x @ x)}

    def lambdas(self, top: float) -> Vector:
        """Round values that fall from `top`, and then the chosen λ."""
        top = max(top, 4 * self.lam) or 1
        rungs = np.geomspace(top, max(self.lam, top * 1e-12) if self.lam else top * 1e-7, PATH_STEPS)
        rounded = np.unique([float(f"{rung:.2g}") for rung in rungs[:-1]])[::-1]
        return np.append(rounded[rounded > self.lam], self.lam)

    def run(
        self,
        first: Step,
        path: Callable[[Matrix, Vector, Vector], Iterator[Step]],
        top: float,
        explain: Callable[[Moment[Step]], View],
        settled: Callable[[Step], bool] = lambda step: True,
    ) -> Run[Step]:
        """`explain` gives the words and the working of a step. Only `settled` steps join the curves."""
        lambdas = self.lambdas(top)
        axis = Axis("λ", lambdas[-1] or lambdas[-2] / 2, lambdas[0] * 1.1, log=True)
        steps = list(path(self.X, self.t, lambdas))
        solutions = np.array([step.w for step in steps if settled(step)])

        def track(step: Step) -> dict[str, float]:
            if step.lam == np.inf or not settled(step):
                return {}
            lam = max(step.lam, axis.low)  # a log axis has no 0
            return {"lambda": lam, "rss": self.rss(step.w), "nonzero": int(np.count_nonzero(step.w))}

        def show(moment: Moment[Step]) -> View:
            return replace(explain(moment), charts=self._charts(moment, axis, solutions))

        return Run(
            first=first,
            steps=lambda rng: path(self.X, self.t, lambdas),
            limit=len(steps),
            show=show,
            result=lambda end: {
                "w": self.raw(end.now.w),
                "lambda": end.now.lam,
                "rss": self.rss(end.now.w),
                "nonzero": int(np.count_nonzero(end.now.w)),
            },
            track=track,
            milestone=("λ", "lambda"),
            subject=self.table.name,
            notes=self.table.notes,
            editable=None if self.curved else self.fit.editable,
        )

    def _charts(self, moment: Moment[Step], axis: Axis, weights: Matrix) -> list[Chart]:
        w, at = moment.now.w, moment.values("lambda")
        M = len(w)
        largest = sorted(np.argsort(-np.abs(weights).max(axis=0))[:MOST_PATHS])
        paths: list[Mark] = [Rule(y=0, colour="faint")]
        for colour, j in enumerate(largest):
            paths.append(Curve(at, weights[: len(at), j], self.names[j] if M <= 3 else "", colour))
        colours = [largest.index(j) if j in largest else "muted" for j in range(M)]
        charts: list[Chart] = [
            Plot("Weights as λ falls", axis, Axis.around("w", weights), paths),
            Tally("Weights now", self.names, w, np.abs(weights).max(), colours=list(colours), signed=True),
            Plot(
                "Weights in use",
                axis,
                Axis("count", -0.2, M + 0.2, whole=True),
                [moment.curve("nonzero", against="lambda")],
            ),
            Plot(
                "Training RSS",
                axis,
                Axis.around("RSS", 0, self.rss(0 * w)),
                [moment.curve("rss", against="lambda")],
            ),
        ]
        picture = self.fit.plot(lambda X: self.level + self.model.scaling.apply(self.features(X)) @ w)
        if M == 2:
            return [self._geometry(w), *charts, picture]
        return [picture, *charts] if self.fit.simple else [*charts, picture]

    def _geometry(self, w: Vector) -> Plot:
        """The weights with the same penalty as w, and those with the same RSS. They touch at w."""
        angle = np.linspace(0, 2 * np.pi, 81)
        circle = np.array([np.cos(angle), np.sin(angle)])
        budget = circle / np.linalg.norm(circle, self.norm, axis=0) * np.linalg.norm(w, self.norm)
        curvature, directions = np.linalg.eigh(self.X.T @ self.X)
        radii = np.sqrt(max(self.rss(w) - self.least, 0) / np.maximum(curvature, 1e-4 * curvature[-1]))
        ellipse = self.free[:, None] + directions * radii @ circle
        size = float(np.abs(self.free).max()) or 1
        x, y = (
            Axis(name, best / 3 - 0.95 * size, best / 3 + 0.95 * size)
            for name, best in zip(("w₁", "w₂"), self.free)
        )
        marks: list[Mark] = [
            Rule(x=0, colour="faint"),
            Rule(y=0, colour="faint"),
            Curve(ellipse[0], ellipse[1], "RSS", 0),
            Curve(budget[0], budget[1], "penalty", 1),
            Points(self.free[0], self.free[1], "λ = 0", "text", "✚"),
            Points(w[0], w[1], "", "warning", "●"),
        ]
        return Plot("The diamond" if self.norm == 1 else "The disc", x, y, marks, equal=True)
