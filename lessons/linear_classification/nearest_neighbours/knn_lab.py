"""The nearest-neighbours lab, for classes and for values."""

from dataclasses import replace
from functools import lru_cache
from itertools import islice

import numpy as np

from algorithms.arrays import Indices, Matrix, Vector
from algorithms.classification.nearest_neighbours import (
    POWERS,
    Neighbour,
    distances,
    nearest,
    neighbours,
    vote,
)
from algorithms.problems.scaling import Scaling
from lessons.data.numerals import is_number
from lessons.data.table import RowLimit, Table, chosen_table
from lessons.data.words import listed, quoted
from lessons.kit import (
    LABELLED_POINTS,
    Axis,
    Calc,
    Chart,
    Choice,
    Curve,
    InputError,
    Integer,
    Listing,
    Mark,
    Moment,
    Numbers,
    Plot,
    Points,
    Predict,
    Preset,
    Rule,
    Setup,
    Versus,
    num,
    numbered,
)
from lessons.kit.legacy import Run, View, old_lab
from lessons.views.boundary import ANY_DATASET, SAMPLES, BoundaryView, labelled_table
from lessons.views.fit import FitView, auto_mpg

DATASET = replace(ANY_DATASET, default="moons")
K = Integer("k", 15, "The last k; each step adds one neighbour", 1, 200, with_file="5")
QUERY = Numbers(
    "query",
    (),
    "The point to predict; by default the mean of the rows",
    "1,0.5",
    -1e12,
    1e12,
    role="particular",
)
METRIC = Choice("metric", "euclidean", "How distance is measured", tuple(POWERS))
SCALING = Choice("scaling", "none", "Use the features as they are, or standardise them", ("none", "standard"))
TASK = Choice(
    "task", "classes", "Vote on a class, or average a value (of cars, or your file)", ("classes", "values")
)
ROW_LIMIT = RowLimit(2000, "it measures the distance between every pair")
MOST_CLASSES = 10
FORMULAS = {"euclidean": r"d = \sqrt{\sum_j (x_j - x_{nj})^2}", "manhattan": r"d = \sum_j |x_j - x_{nj}|"}


def _task(setup: Setup) -> str:
    """Unless the learner says otherwise, a target of many different numbers holds values."""
    if setup.data and "task" not in setup.given and not setup[LABELLED_POINTS]:
        table = chosen_table(setup, "classification", ROW_LIMIT, "one-hot")
        if len(table.classes) > MOST_CLASSES and all(map(is_number, table.classes)):
            if table.levels and not setup.target:
                raise InputError(
                    f"{quoted(table.target)} holds values, and {quoted(next(iter(table.levels)))} could hold classes; "
                    "name the one to predict with --target."
                )
            return "values"
    return setup[TASK]


def _problem(setup: Setup, task: str) -> Table:
    if task == "classes":
        return labelled_table(setup, MOST_CLASSES, limit=ROW_LIMIT, encoding="one-hot")
    if setup[LABELLED_POINTS]:
        raise InputError("Your points have classes, so set task=classes, or give values as a file.")
    if setup.data:
        return chosen_table(setup, "regression", ROW_LIMIT, "one-hot")
    cars = auto_mpg()
    return replace(cars, X=cars.X[::8], t=cars.t[::8])


def _middle(column: Vector) -> float:
    """The mean, rounded to about a hundredth of the spread."""
    if not np.ptp(column):
        return float(column[0])
    return round(float(column.mean()), 2 - int(np.rint(np.log10(column.std()))))


class Lookup:
    """The stored rows, searched once for the largest k and then read for any smaller one."""

    def __init__(self, setup: Setup, data: Table) -> None:
        self.scaling = Scaling.standard(data.X) if setup[SCALING] == "standard" else Scaling.none(data.X)
        self.X, self.t, self.classes = self.scaling.apply(data.X), data.t, bool(data.classes)
        self.metric, self.most = setup[METRIC], min(setup[K], len(data.t))
        self._own = nearest(self.X, self.X, self.most + 1, self.metric)
        itself = self._own == np.arange(len(self.t))[:, None]
        self._others = np.take_along_axis(self._own, np.argsort(itself, kind="stable"), 1)[:, :-1]
        self._search = lru_cache(4)(self._rows_near)

    def _rows_near(self, queries: bytes) -> Indices:
        points = np.frombuffer(queries).reshape(-1, self.X.shape[1])
        return nearest(self.X, self.scaling.apply(points), self.most, self.metric)

    def _combine(self, rows: Indices) -> Vector:
        return vote(self.t[rows]) if self.classes else self.t[rows].mean(axis=1)

    def predict(self, queries: Matrix, k: int) -> Vector:
        return self._combine(self._search(queries.astype(float).tobytes())[:, :k])

    def errors(self, k: int) -> dict[str, float]:
        """The share misclassified, or the mean squared error: on the rows, and with each row left out."""
        found = {}
        for name, rows in (("error", self._own), ("leave_one_out", self._others)):
            if 0 < k <= rows.shape[1]:
                miss = self._combine(rows[:, :k]) - self.t
                found[name] = float(np.mean(miss != 0 if self.classes else miss**2))
        return found


def start(setup: Setup) -> Run[Neighbour]:
    task = _task(setup)
    data = _problem(setup, task)
    M, t = data.X.shape[1], data.t
    if setup[QUERY] and len(setup[QUERY]) != M:
        raise InputError(
            f"query needs one number a feature, which is {M} here, not {len(setup[QUERY])}: "
            f"give the {listed('feature', data.features)}."
        )
    query = np.array(setup[QUERY] or [_middle(column) for column in data.X.T])
    store = Lookup(setup, data)
    x = store.scaling.apply(query)
    view = BoundaryView(data) if data.classes else FitView(data)
    distance = distances(store.X, x[None], store.metric)[0]
    worst = 0.6 if data.classes else 1.2 * float(t.var()) or 1

    def name(value: float) -> str:
        return data.classes[int(value)][:16] if data.classes else num(value)

    def narrate(moment: Moment[Neighbour]) -> str:
        now, k = moment.now, moment.n
        if k == 0:
            return f"Training only stores the rows. Each step adds the next neighbour of the query, {num(query)}."
        if not data.classes:
            return (
                f"k = {k}: the new neighbour has t = {num(t[now.rows[-1]])}, "
                f"and the mean is now {num(now.prediction)}."
            )
        votes = np.bincount(t[now.rows].astype(int))
        text = f"k = {k}: the new neighbour is {name(t[now.rows[-1]])}. "
        if (votes == votes.max()).sum() > 1:
            return f"{text}The vote is tied, so the nearest of the tied classes wins: {name(now.prediction)}."
        return f"{text}The query is called {name(now.prediction)}, with {votes.max()} of the {k} votes."

    def picture(now: Neighbour, k: int) -> Plot:
        if isinstance(view, FitView):
            plot = view.plot(
                lambda X: store.predict(X, k) if k else np.full(len(X), np.nan),
                Rule(x=query[0]),
                picked=now.rows,
            )
            marks = [
                replace(m, label="neighbours") if isinstance(m, Points) and m.glyph == "◆" else m
                for m in plot.marks
            ]
            return replace(plot, title=f"The fit at k = {k}" if k else "The data", marks=marks)
        extra: list[Mark] = [Points(query[0], query[1] if M > 1 else 0.5, "query", "warning", "✚")]
        if k and M == 2:
            angle = np.linspace(0, 2 * np.pi, 41)
            ring = np.column_stack([np.cos(angle), np.sin(angle)])
            ring *= (
                now.distance
                * store.scaling.spread
                / np.linalg.norm(ring, POWERS[store.metric], axis=1)[:, None]
            )
            extra.append(Curve(query[0] + ring[:, 0], query[1] + ring[:, 1], "", "warning"))
        if not k:
            return view.plot(*extra, title="The stored rows")
        return view.plot(*extra, classify=lambda X: store.predict(X, k), title=f"The regions at k = {k}")

    def show(moment: Moment[Neighbour]) -> View:
        now, k = moment.now, moment.n
        rows = [[str(row + 1), num(distance[row]), name(t[row])] for row in now.rows]
        curves = [moment.curve("error", "training", 0, "k")] if k else []
        if k and len(left_out := moment.values("leave_one_out")):
            curves.append(
                Curve(np.arange(1, len(left_out) + 1), left_out, "left out", 1, trace="leave_one_out")
            )
        top = max([worst, *(1.05 * np.max(curve.y) for curve in curves)])
        charts: list[Chart] = [
            picture(now, k),
            Listing("The neighbours", ["row", "distance", data.target], rows, [k - 1] * bool(k)),
            Plot(
                "Error by k",
                Axis("k", 0, store.most, whole=True),
                Axis("error" if data.classes else "MSE", 0, top),
                curves,
            ),
        ]
        formula = FORMULAS[store.metric]
        if k == 0 or M > 3:
            return View(charts, [formula], narrate(moment))
        gaps = [f"(a{j} - b{j})" for j in range(M)]
        arithmetic = (
            f"sqrt({'^2 + '.join(gaps)}^2)" if store.metric == "euclidean" else "abs" + " + abs".join(gaps)
        )
        far = Calc(formula, arithmetic, now.distance, numbered("a", x) | numbered("b", store.X[now.rows[-1]]))
        here, there = (", ".join(f"@{letter}{j}" for j in range(M)) for letter in "ab")
        ask = f"The query is ({here}) and its next neighbour ({there}). What is their {store.metric.title()} distance?"
        return View(charts, [far], narrate(moment), Predict(ask, far))

    def result(end: Moment[Neighbour]) -> dict[str, object]:
        answer = end.now.prediction
        label = data.classes[int(answer)] if data.classes and end.n else answer
        return {
            "k": end.n,
            "query": query,
            "prediction": label,
            "rows": end.now.rows + 1,
            **store.errors(end.n),
        }

    return Run(
        first=Neighbour(np.empty(0, dtype=np.intp), 0, np.nan),
        steps=lambda rng: islice(neighbours(store.X, t, x, store.metric, classes=store.classes), store.most),
        limit=store.most,
        show=show,
        result=result,
        track=lambda step: {"k": len(step.rows), **store.errors(len(step.rows))} if len(step.rows) else {},
        subject=data.name,
        notes=data.notes,
        adjusted={"task": task},
        editable=view.editable if data.classes else None,
    )


LAB = old_lab(
    "knn",
    "K nearest neighbours",
    [DATASET, K, QUERY, METRIC, SCALING, TASK, SAMPLES, LABELLED_POINTS],
    start,
    [neighbours, vote],
    [
        Preset(
            "From 1 to everyone",
            "k = 1 is never wrong on its own rows, but is on left-out ones. "
            "At k = N, every point gets the commonest class.",
            {"dataset": "overlap", "samples": 61, "k": 61},
            lambda run: (
                run.end.values("error")[0] == 0 < run.end.values("leave_one_out")[0]
                and run.result["error"] == 30 / 61
            ),
        ),
        Preset(
            "Unequal units",
            "Flippers vary over more millimetres than bills, "
            "so they dominate the distance until both are standardised.",
            {"dataset": "penguins", "k": 60},
            lambda run: run.result["leave_one_out"] > run.other.result["leave_one_out"],
            Versus({"scaling": "standard"}),
        ),
        Preset(
            "Values",
            "For regression, average the neighbours. The fit is a staircase that smooths out as k grows.",
            {"task": "values"},
            lambda run: run.result["leave_one_out"] < run.end.values("leave_one_out")[0],
        ),
    ],
    file="table",
)
