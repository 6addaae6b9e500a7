"""The nearest-neighbours lab, for classes and for values."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Indices, Vector
from algorithms.classification.nearest_neighbours import Neighbour, average, neighbours, vote
from algorithms.distances import POWERS, distances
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
    Knob,
    Lab,
    Listing,
    Mark,
    Moment,
    Numbers,
    Panels,
    Pick,
    Plot,
    Points,
    Predict,
    Preset,
    Questions,
    Result,
    Rule,
    Setup,
    Stems,
    Tally,
    Tracked,
    Versus,
    Working,
    num,
    numbered,
)
from lessons.linear_classification.nearest_neighbours.lookup import Lookup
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
MOST_SPOKES = 9
MOST_WORKED = 3  # features in a distance that is written out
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


PRESETS = [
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
]


def _query(setup: Setup, data: Table) -> Vector:
    given, M = setup[QUERY], len(data.features)
    if given and len(given) != M:
        raise InputError(
            f"query needs one number a feature, which is {M} here, not {len(given)}: "
            f"give the {listed('feature', data.features)}."
        )
    return np.array(given or [_middle(column) for column in data.X.T])


def _rows(step: Neighbour | None) -> Indices:
    return step.rows if step else np.empty(0, dtype=np.intp)


class NearestNeighbours(Lab[Neighbour]):
    title = "K nearest neighbours"
    params = [DATASET, K, QUERY, METRIC, SCALING, TASK, SAMPLES, LABELLED_POINTS]
    rules, loops = [vote], [neighbours]
    spoken = {"rows": lambda rows: "rows " + ", ".join(str(row + 1) for row in rows)}
    knob = Knob(METRIC)
    file = "table"
    presets = PRESETS

    def __init__(self, setup: Setup) -> None:
        task = _task(setup)
        self.data = data = _problem(setup, task)
        self.query, self.metric = _query(setup, data), setup[METRIC]
        self.store = Lookup(data, setup[K], self.metric, setup[SCALING] == "standard")
        self.x = self.store.scaling.apply(self.query)
        self.distance = distances(self.x[None], self.store.X, self.metric)[0]
        self.view = BoundaryView(data) if data.classes else FitView(data)
        if isinstance(self.view, BoundaryView):
            self.editable = self.view.editable
        else:
            self.rules = [average]
        self.limit, self.formulas = self.store.most, [FORMULAS[self.metric]]
        self.subject, self.notes, self.adjusted = data.name, data.notes, {"task": task}

    def steps(self, rng: Generator) -> Iterator[Neighbour]:
        every = neighbours(self.store.X, self.data.t, self.x, self.metric, classes=self.store.classes)
        return islice(every, self.limit)

    def name(self, target: float) -> str:
        return self.data.classes[int(target)][:16] if self.data.classes else num(target)

    def picture(self, moment: Moment[Neighbour]) -> list[Chart]:
        main = (
            self.fit(self.view, moment) if isinstance(self.view, FitView) else self.regions(self.view, moment)
        )
        rows = [[str(n + 1), num(self.distance[n]), self.name(self.data.t[n])] for n in _rows(moment.now)]
        newest = [moment.n - 1] if moment.n else []
        listing = Listing("The neighbours", ["row", "distance", self.data.target], rows, newest)
        side = (
            Panels([self.tally(moment.now), listing], (1, 3), down=True)
            if 0 < len(self.data.classes) <= 3
            else listing
        )
        return [main, side, self.errors_by_k(moment)]

    def votes(self, step: Neighbour | None) -> Indices:
        return np.bincount(self.data.t[_rows(step)].astype(int), minlength=len(self.data.classes))

    def tally(self, step: Neighbour | None) -> Tally:
        votes = self.votes(step)
        verdict = "Tied; nearest is" if np.sum(votes == votes.max()) > 1 else "The vote goes to"
        title = f"{verdict} {self.name(step.prediction)}" if step else "The vote"
        return Tally(title, self.data.classes, votes, max(5, votes.max()), colours=range(len(votes)))

    def fit(self, view: FitView, moment: Moment[Neighbour]) -> Plot:
        k = moment.n
        plot = view.plot(
            lambda X: self.store.predict(X, k) if k else np.full(len(X), np.nan),
            Rule(x=self.query[0]),
            picked=_rows(moment.now),
        )
        marks = [
            replace(mark, label="neighbours") if isinstance(mark, Points) and mark.glyph == "◆" else mark
            for mark in plot.marks
        ]
        return replace(plot, title=f"The fit at k = {k}" if k else "The data", marks=marks)

    def regions(self, view: BoundaryView, moment: Moment[Neighbour]) -> Plot:
        k, query = moment.n, self.query
        extra: list[Mark] = [Points(query[0], query[1] if len(query) > 1 else 0.5, "query", "warning", "✚")]
        if moment.now is None:
            return view.plot(*extra, title="The stored rows")
        if len(query) == 2:
            extra += [self.ring(moment.now.distance), *self.spokes(moment.now)]
        return view.plot(*extra, classify=lambda X: self.store.predict(X, k), title=f"The regions at k = {k}")

    def spokes(self, now: Neighbour) -> list[Mark]:
        """A line from the query to each voter, in the colour of its class."""
        if len(now.rows) > MOST_SPOKES:
            return []
        (x, y), X = self.query, self.data.X
        return [Stems(x, y, X[[n], 0], X[[n], 1], colour=int(self.data.t[n])) for n in now.rows]

    def ring(self, distance: float) -> Curve:
        """The points at this distance from the query."""
        angle = np.linspace(0, 2 * np.pi, 41)
        ring = np.column_stack([np.cos(angle), np.sin(angle)])
        lengths = np.linalg.norm(ring, POWERS[self.metric], axis=1)
        ring *= distance * self.store.scaling.spread / lengths[:, None]
        return Curve(self.query[0] + ring[:, 0], self.query[1] + ring[:, 1], "", "warning")

    def errors_by_k(self, moment: Moment[Neighbour]) -> Plot:
        curves = [moment.curve("error", "training", 0, "k")] if moment.n else []
        if moment.n and len(left_out := moment.values("leave_one_out")):
            curves.append(
                Curve(np.arange(1, len(left_out) + 1), left_out, "left out", 1, trace="leave_one_out")
            )
        worst = 0.6 if self.data.classes else 1.2 * float(self.data.t.var()) or 1
        top = max([worst, *(1.05 * np.max(curve.y) for curve in curves)])
        error = Axis("error" if self.data.classes else "MSE", 0, top)
        return Plot("Error by k", Axis("k", 0, self.limit, whole=True), error, curves)

    def opening(self) -> str:
        return f"Training only stores the rows. Each step adds the next neighbour of the query, {num(self.query)}."

    def narration(self, moment: Moment[Neighbour]) -> str:
        k, targets = moment.n, self.data.t[moment.step.rows]
        newest, prediction = self.name(targets[-1]), self.name(moment.step.prediction)
        if not self.data.classes:
            return f"k = {k}: the new neighbour has t = {newest}, and the mean is now {prediction}."
        votes = self.votes(moment.step)
        text = f"k = {k}: the new neighbour is {newest}."
        if (votes == votes.max()).sum() > 1:
            return f"{text} The vote is tied, so the nearest of the tied classes wins: {prediction}."
        return f"{text} The query is called {prediction}, with {votes.max()} of the {k} votes."

    def worked_distance(self, now: Neighbour) -> Calc:
        gaps = [f"(a{j} - b{j})" for j in range(len(self.x))]
        if self.metric == "euclidean":
            arithmetic = "sqrt(" + " + ".join(f"{gap}^2" for gap in gaps) + ")"
        else:
            arithmetic = " + ".join(f"abs{gap}" for gap in gaps)
        values = numbered("a", self.x) | numbered("b", self.store.X[now.rows[-1]])
        return Calc(FORMULAS[self.metric], arithmetic, now.distance, values)

    def working(self, moment: Moment[Neighbour]) -> Working:
        return self.formulas if len(self.x) > MOST_WORKED else [self.worked_distance(moment.step)]

    def question(self, moment: Moment[Neighbour]) -> Questions:
        if len(self.x) > MOST_WORKED:
            return []
        here, there = (", ".join(f"@{letter}{j}" for j in range(len(self.x))) for letter in "ab")
        ask = f"The query is ({here}) and its next neighbour ({there}). What is their {self.metric.title()} distance?"
        return [Predict(ask, self.worked_distance(moment.step)), *self.vote_question(moment)]

    def vote_question(self, moment: Moment[Neighbour]) -> list[Pick]:
        if not self.data.classes or moment.n == 1:
            return []
        votes, newest = self.votes(moment.step), self.name(self.data.t[moment.step.rows[-1]])
        right = np.flatnonzero(votes == votes.max()).tolist()
        ask = f"That neighbour is {newest}. Which class has the most votes now?"
        return [Pick(ask, self.data.classes, right, why=f"The votes are {num(votes)}.")]

    def track(self, step: Neighbour | None) -> Tracked:
        return {"k": len(step.rows), **self.store.errors(len(step.rows))} if step else {}

    def result(self, end: Moment[Neighbour]) -> Result:
        prediction: float | str = np.nan
        if end.now:
            prediction = (
                self.data.classes[int(end.now.prediction)] if self.data.classes else end.now.prediction
            )
        return {
            "k": end.n,
            "query": self.query,
            "prediction": prediction,
            "rows": _rows(end.now) + 1,
            **self.store.errors(end.n),
        }
