"""The projection lab."""

from dataclasses import replace
from functools import cache

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.regression.least_squares import compress, factorise, least_squares
from algorithms.regression.powers import Powers
from algorithms.regression.projection import Projection, independent_columns, projections
from lessons.data.table import Table
from lessons.kit import (
    POINTS,
    Axis,
    Calc,
    Chart,
    Choice,
    Curve,
    Grid,
    Integer,
    Label,
    Mark,
    Moment,
    Plot,
    Points,
    Predict,
    Preset,
    Setup,
    Shade,
    count,
    num,
    segments,
)
from lessons.kit.legacy import Run, View, old_lab
from lessons.linear_regression.design import power_names, require_few_columns
from lessons.views.fit import FitView, own_table
from lessons.views.linear import INTERCEPT, Linear

DEGREE = Integer("degree", 3, "The highest power of each feature among the columns", 1, 12, with_file="1")
TWIN = Choice("twin", "no", "Add a feature that is twice the first", ("no", "yes"))
FIVE = Table("five points", np.arange(5.0)[:, None], np.array([1.0, 3, 0, 1, 6]), ("x",), "t")
MOST_IN_HAT = 12
SLANT = np.array([0.9, 0.55])  # how the direction into the page is drawn


def on_floor(points: Matrix) -> Vector:
    depth = points[:, 1] / SLANT[1]
    along = points[:, 0] - depth * SLANT[0]
    return np.asarray(0.45 * ((depth > -0.45) & (depth < 1.2) & (along > -0.2) & (along < 2.5)))


FLOOR = Shade(on_floor)


def shadow(before: Projection, now: Projection) -> Plot:
    """Three directions at right angles: the old span, what the new column adds, and all the rest."""
    old = np.array([1.9, 0.0])
    hypotenuse = np.sqrt(before.rss) or 1
    flat = now.rank < 2
    hat = old + SLANT * (0 if flat else abs(now.gain) / hypotenuse)
    t = hat + np.array([0, 1.7 * np.sqrt(now.rss) / hypotenuse])

    def line(a: Vector, b: Vector, label: str, colour: int | str, dotted: bool = False) -> Curve:
        return Curve([a[0], b[0]], [a[1], b[1]], label, colour, dotted)

    origin = np.zeros(2)
    marks: list[Mark] = [
        line(origin, t, "", 0),
        Points(t[0], t[1], "", 0, "●"),
        Label(t[0] + 0.2, t[1], "t", 0),
    ]
    if now.rank:
        marks = [
            line(np.array([-0.4, 0]), np.array([3.2, 0]), "span", "muted") if flat else FLOOR,
            line(old, hat, "", 2),
            line(origin, hat, "", 1),
            line(hat, t, f"residual {num(np.sqrt(now.rss))}", 3),
            *marks,
            Points(hat[0], hat[1], "", 1, "●"),
            Label(hat[0] + 0.35, hat[1], "Φw", 1),
        ]
    if not flat and now.gain:
        marks.append(Points(old[0], old[1], "last Φw", 2, "○"))
    title = f"t over a span of dimension {now.rank}"
    return Plot(title, Axis("", -0.6, 3.7), Axis("", -0.35, 1.95), [*marks, Label(0, 0, "0")], bare=True)


def start(setup: Setup) -> Run[Projection]:
    given = own_table(setup) or FIVE
    twinned = setup[TWIN] == "yes"

    def widen(X: Matrix) -> Matrix:
        return np.column_stack([X, 2 * X[:, 0]]) if twinned else X

    data = replace(given, X=widen(given.X), features=given.features + ("twin",) * twinned)
    require_few_columns(data, setup[DEGREE])
    intercept, view = Linear(setup, data.X).intercept, FitView(given)
    powers, names = Powers(data.X, setup[DEGREE], intercept), power_names(data, setup[DEGREE], intercept)
    Phi, t = compress(powers(data.X), data.t)
    independent, N = independent_columns(Phi), len(data.t)

    def tidy(step: Projection) -> Projection:
        """Rounding error, shown as the zero that it is."""
        floor = 1e-26 * float(t @ t)
        return step._replace(gain=step.gain * (step.gain**2 > floor), rss=step.rss * (step.rss > floor))

    @cache
    def solve(m: int) -> tuple[Vector, Vector]:
        """Weights on the first m columns of Phi, and the shortest raw weights that predict the same."""
        kept = [j for j in independent if j < m]
        spare = [j for j in range(m) if j not in kept]
        v, idle = np.zeros(m), np.eye(m)[:, spare]
        if m:
            v[kept] = least_squares(Phi[:, kept], t)
            idle[kept] = -least_squares(Phi[:, kept], Phi[:, spare])
        w, idle = powers.to_raw[:m, :m] @ v, powers.to_raw[:m, :m] @ idle
        return v, w - idle @ least_squares(idle, w) if spare else w

    def narrate(moment: Moment[Projection]) -> str:
        now, m = moment.now, moment.n
        if m == 0:
            return f"The targets are one vector t in {count(N, 'dimension')}. With no column, all of it is residual."
        column, w = (
            "The column of ones" if m == 1 and intercept else f"Column {names[m - 1]}",
            num(solve(m)[1]),
        )
        if now.rank == moment.before.rank:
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

    def show(moment: Moment[Projection]) -> View:
        now, before, m = tidy(moment.now), tidy(moment.before), moment.n

        def predict(X: Matrix) -> Vector:
            return powers(widen(X))[:, :m] @ solve(m)[0]

        x = view.X[:40, 0]
        gaps = Curve(*segments(x, view.t[:40], x, predict(view.X[:40])), colour=3)
        charts: list[Chart] = [shadow(before, now), view.plot(predict, *[gaps] * (N <= 40))]
        words = narrate(replace(moment, now=now))
        if m == 0:
            return View(charts, [r"\Phi^\top (t - \Phi w) = 0"], words)
        if N <= MOST_IN_HAT:
            U = factorise(Phi[:, [j for j in independent if j < m]])[0]
            charts.append(Grid(f"Hat matrix, trace {now.rank}", np.round(U @ U.T, 12) + 0.0, -1, 1, 2))
        values = {"old": before.rss, "gain": now.gain}
        drop = Calc(
            r"\text{RSS} \leftarrow \text{RSS} - (q^\top t)^2", "old - gain^2", now.rss, values, "RSS"
        )
        ask = "RSS is @old. The next column adds a unit direction q, with qᵀt = @gain. What is the new RSS?"
        return View(charts, [drop], words, Predict(ask, drop, before.rss) if now.gain else None)

    redundant = [name for j, name in enumerate(names) if j not in independent]
    note = f"Some columns depend on earlier ones ({', '.join(redundant[:4])}), so w is the shortest best fit."
    return Run(
        first=Projection(0, float(t @ t), 0),
        steps=lambda rng: projections(Phi, t),
        limit=len(names),
        show=show,
        result=lambda end: {"w": solve(end.n)[1], "rss": tidy(end.now).rss, "rank": end.now.rank},
        track=lambda step: {"rss": step.rss},
        subject=data.name,
        notes=(*data.notes, note) if redundant and setup.data else data.notes,
        editable=view.editable,
    )


LAB = old_lab(
    "projection",
    "Least squares as a projection",
    [DEGREE, TWIN, INTERCEPT, POINTS],
    start,
    [projections],
    [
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
    ],
    file="table",
)
