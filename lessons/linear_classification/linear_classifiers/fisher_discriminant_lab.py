"""Fisher's discriminant: the projection turns until the classes overlap least."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Vector
from algorithms.classification.fisher import (
    Projection,
    best_direction,
    criterion,
    fisher_direction,
    project,
    turn_to_fisher,
)
from lessons.kit import (
    LABELLED_POINTS,
    Axis,
    Calc,
    Chart,
    Choice,
    Curve,
    Lab,
    Mark,
    Moment,
    Plot,
    Predict,
    Preset,
    Questions,
    Result,
    Rule,
    Setup,
    Tracked,
    Working,
    count,
    num,
)
from lessons.views import boundary
from lessons.views.boundary import SAMPLES, BoundaryView, labelled_table

DATASET = replace(boundary.DATASET, default="slanted", options=("slanted", *boundary.DATASET.options))
START = Choice("start", "means", "Start along the line between the means, or an axis", ("means", "last-axis"))
STEPS = 15
CRITERION = r"J(w) = (m_1 - m_0)^2 / (s_0^2 + s_1^2)"


def _worked_criterion(step: Projection) -> Calc:
    values = {"a": step.means[0], "b": step.means[1], "p": step.scatters[0], "q": step.scatters[1]}
    return Calc(CRITERION, "(b - a)^2/(p + q)", step.J, values)


def _weights(step: Projection) -> Vector:
    """With the threshold half way between the projected means."""
    return np.append(-step.means.mean(), step.w)


PRESETS = [
    Preset(
        "Long clouds",
        "The projected means get closer as w turns, but each class narrows much faster, so J rises.",
        {"samples": 100},
        lambda run: run.result["J"] > 5 * run.end.values("J")[0] and run.result["error"] < 0.03,
    ),
    Preset(
        "Rings",
        "One class surrounds the other. Their means nearly coincide, and even the best direction is poor.",
        {"dataset": "rings", "samples": 100},
        lambda run: run.result["error"] > 0.3,
    ),
]


class FisherDiscriminant(Lab[Projection]):
    title = "Fisher's discriminant"
    params = [DATASET, START, SAMPLES, LABELLED_POINTS]
    rules, loops = [criterion, best_direction], [turn_to_fisher, project]
    formulas = [CRITERION]
    limit = STEPS
    file = "table"
    presets = PRESETS

    def __init__(self, setup: Setup) -> None:
        data = labelled_table(setup)
        X, t = data.X, data.t
        self.X, self.t, self.view = X, t, BoundaryView(data)
        self.best = project(X, t, fisher_direction(X, t))
        self.from_means = setup[START] == "means"
        if self.from_means:
            gap = X[t == 1].mean(axis=0) - X[t == 0].mean(axis=0)
            w = gap / np.linalg.norm(gap)
        else:
            varying = np.flatnonzero(np.ptp(X, axis=0))[-1]
            w = np.eye(X.shape[1])[varying] * (1 if self.best.w[varying] >= 0 else -1)
        self.start = project(X, t, w)
        self.centre = X.mean(axis=0)
        self.reach = float(np.linalg.norm(X - self.centre, axis=1).max())
        self.subject, self.notes, self.editable = data.name, data.notes, self.view.editable

    def steps(self, rng: Generator) -> Iterator[Projection]:
        return turn_to_fisher(self.X, self.t, self.start.w, STEPS)

    def wrong(self, step: Projection) -> int:
        return int(((self.X @ step.w > step.means.mean()) != self.t).sum())

    def picture(self, moment: Moment[Projection]) -> list[Chart]:
        now = moment.now or self.start
        line = self.centre[:2] + np.outer([-self.reach, self.reach], now.w[:2])
        arrow = [Curve(line[:, 0], line[:, 1], "along w", "good")] if len(self.centre) > 1 else []
        progress: list[Mark] = [Rule(y=self.best.J, label="maximum"), moment.curve("J", "J")]
        return [
            self.view.plot(*arrow, score=lambda rows: rows @ now.w - now.means.mean()),
            self.histograms(now),
            Plot(
                "Fisher's criterion", Axis.steps(moment.n, STEPS), Axis("J", 0, 1.1 * self.best.J), progress
            ),
        ]

    def histograms(self, now: Projection) -> Plot:
        y = self.X @ now.w
        axis = Axis.around("wᵀx", y, margin=0.1)
        edges = axis.across(15)
        heights = [np.histogram(y[self.t == k], edges)[0] for k in (0, 1)]
        marks: list[Mark] = [Rule(x=float(now.means.mean()), label="threshold")]
        marks += [Curve(edges.repeat(2), np.pad(heights[k].repeat(2), 1), "", k) for k in (0, 1)]
        top = max(len(y) * 0.3, float(np.max(heights)) * 1.05)
        return Plot("The projected classes", axis, Axis("points", 0, top, whole=True), marks)

    def errors(self, step: Projection) -> str:
        return f"A threshold half way between the means misclassifies {count(self.wrong(step), 'point')}."

    def opening(self) -> str:
        where = "from one class mean to the other" if self.from_means else "along one axis"
        return f"w starts by pointing {where}. {self.errors(self.start)}"

    def narration(self, moment: Moment[Projection]) -> str:
        now, before = moment.step, moment.before or self.start
        if moment.stopped:
            return f"This is Fisher's direction, where J is largest. {self.errors(now)}"
        return f"w turned, and J went from {num(before.J)} to {num(now.J)}. {self.errors(now)}"

    def working(self, moment: Moment[Projection]) -> Working:
        return [_worked_criterion(moment.step)]

    def question(self, moment: Moment[Projection]) -> Questions:
        ask = "The projected means become @a and @b, and the scatters s² become @p and @q. What is J?"
        return [Predict(ask, _worked_criterion(moment.step))]

    def track(self, step: Projection | None) -> Tracked:
        now = step or self.start
        return {"J": now.J, "error": self.wrong(now) / len(self.t)}

    def result(self, end: Moment[Projection]) -> Result:
        return {"w": _weights(end.now or self.start), **self.track(end.now)}
