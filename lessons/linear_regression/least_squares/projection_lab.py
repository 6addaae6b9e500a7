"""The projection lab."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Matrix, Vector
from algorithms.regression.least_squares import (
    compress,
    factorise,
    least_squares,
    normal_equations,
    well_conditioned,
)
from algorithms.regression.powers import Powers
from algorithms.regression.projection import (
    Projection,
    independent_columns,
    new_direction,
    project,
    projections,
)
from lessons.data.table import Table
from lessons.kit import (
    POINTS,
    Calc,
    Chart,
    Choice,
    Curve,
    Grid,
    Integer,
    Knob,
    Lab,
    Moment,
    Plot,
    Predict,
    Preset,
    Questions,
    Result,
    Setup,
    Tracked,
    Working,
    count,
    num,
    segments,
)
from lessons.linear_regression.design import power_names, require_few_columns
from lessons.linear_regression.least_squares.shadow import shadow
from lessons.views.fit import FitView, own_table
from lessons.views.linear import INTERCEPT, Linear

DEGREE = Integer("degree", 3, "The highest power of each feature among the columns", 1, 12, with_file="1")
TWIN = Choice("twin", "no", "Add a feature that is twice the first", ("no", "yes"))
FIVE = Table("five points", np.arange(5.0)[:, None], np.array([1.0, 3, 0, 1, 6]), ("x",), "t")
MOST_IN_HAT, MOST_RESIDUALS = 12, 40
DROP = r"\text{RSS} \leftarrow \text{RSS} - (q^\top t)^2"
PRESETS = [
    Preset(
        "A twin column",
        "The third column is twice the second. The span does not grow, and the two share one slope.",
        {"degree": 1, "twin": "yes"},
        lambda run: run.result["rank"] == 2 and np.allclose(run.result["w"], [0.6, 0.16, 0.32]),
    ),
    Preset(
        "Too many columns",
        "Five columns span all five dimensions, so any targets fit exactly. Later ones add nothing.",
        {"degree": 6},
        lambda run: run.result["rank"] == 5 and run.result["rss"] == 0,
    ),
]


def with_twin(X: Matrix) -> Matrix:
    return np.column_stack([X, 2 * X[:, 0]])


class ProjectionLab(Lab[Projection]):
    title = "Least squares as a projection"
    params = [DEGREE, TWIN, INTERCEPT, POINTS]
    rules, loops = [project, normal_equations], [projections, new_direction]
    formulas = [r"\Phi^\top (t - \Phi w) = 0"]
    knob = Knob(DEGREE, "degree", range(1, 7))
    colours = {"Φw": 1, "residual": 3, "direction q": "now"}
    file = "table"
    presets = PRESETS

    def __init__(self, setup: Setup) -> None:
        data = own_table(setup) or FIVE
        self.view, self.twinned, self.N = FitView(data), setup[TWIN] == "yes", len(data.t)
        if self.twinned:
            data = replace(data, X=with_twin(data.X), features=(*data.features, "twin"))
        require_few_columns(data, setup[DEGREE])
        self.intercept = Linear(setup, data.X).intercept
        self.powers = Powers(data.X, setup[DEGREE], self.intercept)
        self.names = power_names(data, setup[DEGREE], self.intercept)
        self.Phi, self.t = compress(self.powers(data.X), data.t)
        self.independent = independent_columns(self.Phi)
        self.empty_span = Projection(0, float(self.t @ self.t), 0)
        self.limit, self.subject, self.notes = len(self.names), data.name, data.notes
        self.editable = self.view.editable
        redundant = [name for j, name in enumerate(self.names) if j not in self.independent]
        if redundant and setup.data:
            some = ", ".join(redundant[:4])
            note = f"Some columns depend on earlier ones ({some}), so w is the shortest best fit."
            self.notes = (*data.notes, note)

    def steps(self, rng: Generator) -> Iterator[Projection]:
        return projections(self.Phi, self.t)

    def _tidy(self, step: Projection | None) -> Projection:
        """Rounding error, shown as the zero that it is."""
        gain, rss, rank = step or self.empty_span
        floor = 1e-26 * self.empty_span.rss
        return Projection(gain if gain**2 > floor else 0.0, rss if rss > floor else 0.0, rank)

    def _kept(self, m: int) -> list[int]:
        return [j for j in self.independent if j < m]

    def _solve(self, m: int) -> Vector:
        """Weights on the first m columns of Phi, with 0 on each that depends on earlier ones."""
        v, kept = np.zeros(m), self._kept(m)
        if m:
            solve = normal_equations if well_conditioned(self.Phi[:, kept]) else least_squares
            v[kept] = solve(self.Phi[:, kept], self.t)
        return v

    def _shortest(self, m: int) -> Vector:
        """The shortest raw weights on the first m columns that give the best fit."""
        kept, to_raw = self._kept(m), self.powers.to_raw[:m, :m]
        w, spare = to_raw @ self._solve(m), [j for j in range(m) if j not in kept]
        if not spare:
            return w
        idle = np.eye(m)[:, spare]  # changes of the weights that change no prediction
        idle[kept] = -least_squares(self.Phi[:, kept], self.Phi[:, spare])
        idle = to_raw @ idle
        return w - idle @ least_squares(idle, w)

    def picture(self, moment: Moment[Projection]) -> list[Chart]:
        now, m = self._tidy(moment.now), moment.n
        charts: list[Chart] = [
            shadow(self._tidy(moment.before).rss, now, self.names[:m], self.names[m:]),
            self._fit(m),
        ]
        if m and self.N <= MOST_IN_HAT:
            U = factorise(self.Phi[:, self._kept(m)])[0]
            charts.append(Grid(f"Hat matrix, trace {now.rank}", np.round(U @ U.T, 12) + 0.0, -1, 1, 2))
        return charts

    def _fit(self, m: int) -> Plot:
        predict, view = partial(self._predict, self._solve(m)), self.view
        if self.N > MOST_RESIDUALS:
            return view.plot(predict)
        x = view.X[:, 0]
        return view.plot(predict, Curve(*segments(x, view.t, x, predict(view.X)), colour=3))

    def _predict(self, v: Vector, X: Matrix) -> Vector:
        return self.powers(with_twin(X) if self.twinned else X)[:, : len(v)] @ v

    def opening(self) -> str:
        return f"The targets are one vector t in {count(self.N, 'dimension')}. With no column, all of it is residual."

    def narration(self, moment: Moment[Projection]) -> str:
        now, m = self._tidy(moment.step), moment.n
        column = "The column of ones" if m == 1 and self.intercept else f"Column {self.names[m - 1]}"
        w = num(self._shortest(m))
        if now.rank == self._tidy(moment.before).rank:
            return (
                f"{column} lies in the span already, so the fit stays and ΦᵀΦ has no inverse (rank {now.rank}, "
                f"{m} columns). Many w fit equally well; the shortest is {w}."
            )
        if now.rss == 0:
            return f"{column} joins, and t now lies in the span: the fit is exact, with w = {w}."
        return (
            f"{column} adds a direction q. The fit Φw moves along it until the residual is at right angles to "
            f"every column: w = {w}."
        )

    def _drop(self, moment: Moment[Projection]) -> Calc:
        now, before = self._tidy(moment.step), self._tidy(moment.before)
        return Calc(DROP, "old - gain^2", now.rss, {"old": before.rss, "gain": now.gain}, "RSS")

    def working(self, moment: Moment[Projection]) -> Working:
        return [self._drop(moment)]

    def question(self, moment: Moment[Projection]) -> Questions:
        if not self._tidy(moment.step).gain:
            return []
        ask = "RSS is @old. The next column adds a unit direction q, with qᵀt = @gain. What is the new RSS?"
        return [Predict(ask, self._drop(moment), self._tidy(moment.before).rss)]

    def track(self, step: Projection | None) -> Tracked:
        return {"rss": (step or self.empty_span).rss}

    def result(self, end: Moment[Projection]) -> Result:
        last = self._tidy(end.now)
        return {"w": self._shortest(end.n), "rss": last.rss, "rank": last.rank}
