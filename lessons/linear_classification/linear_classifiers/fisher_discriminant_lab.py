"""Fisher's discriminant: the projection turns until the classes overlap least."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Vector
from algorithms.classification.discriminants import Projection, fisher_direction, project, turn_to_fisher
from lessons.kit import (
    LABELLED_POINTS,
    Axis,
    Calc,
    Choice,
    Curve,
    Mark,
    Moment,
    Plot,
    Predict,
    Preset,
    Rule,
    Setup,
    count,
    num,
)
from lessons.kit.legacy import Run, View, old_lab
from lessons.views import boundary
from lessons.views.boundary import SAMPLES, BoundaryView, labelled_table

DATASET = replace(boundary.DATASET, default="slanted", options=("slanted", *boundary.DATASET.options))
START = Choice("start", "means", "Start along the line between the means, or an axis", ("means", "last-axis"))
STEPS = 15
CRITERION = r"J(w) = (m_1 - m_0)^2 / (s_0^2 + s_1^2)"


def _weights(step: Projection) -> Vector:
    """With the threshold half way between the projected means."""
    return np.append(-step.means.mean(), step.w)


def start(setup: Setup) -> Run[Projection]:
    data = labelled_table(setup)
    X, t, view = data.X, data.t, BoundaryView(data)
    best = project(X, t, fisher_direction(X, t))
    gap, centre = X[t == 1].mean(axis=0) - X[t == 0].mean(axis=0), X.mean(axis=0)
    w = gap / np.linalg.norm(gap)
    varying = np.flatnonzero(np.ptp(X, axis=0))[-1]
    if setup[START] == "last-axis":
        w = np.eye(len(gap))[varying] * (1 if best.w[varying] >= 0 else -1)
    first = project(X, t, w)
    reach = float(np.linalg.norm(X - centre, axis=1).max())

    def wrong(step: Projection) -> int:
        return int(((X @ step.w > step.means.mean()) != t).sum())

    def narrate(moment: Moment[Projection]) -> str:
        errors = f"A threshold half way between the means misclassifies {count(wrong(moment.now), 'point')}."
        if moment.stopped:
            return f"This is Fisher's direction, where J is largest. {errors}"
        if moment.n:
            return f"w turned, and J went from {num(moment.before.J)} to {num(moment.now.J)}. {errors}"
        where = "from one class mean to the other" if setup[START] == "means" else "along one axis"
        return f"w starts by pointing {where}. {errors}"

    def show(moment: Moment[Projection]) -> View:
        now = moment.now
        line = centre[:2] + np.outer([-reach, reach], now.w[:2])
        arrow = [Curve(line[:, 0], line[:, 1], "along w", "good")] if len(centre) > 1 else []
        y = X @ now.w
        axis = Axis.around("wᵀx", y, margin=0.1)
        edges = axis.across(15)
        heights = [np.histogram(y[t == k], edges)[0] for k in (0, 1)]
        marks: list[Mark] = [Rule(x=float(now.means.mean()), label="threshold")]
        marks += [Curve(edges.repeat(2), np.pad(heights[k].repeat(2), 1), "", k) for k in (0, 1)]
        top = max(len(t) * 0.3, float(np.max(heights)) * 1.05)
        charts = [
            view.plot(*arrow, score=lambda rows: rows @ now.w - now.means.mean()),
            Plot("The projected classes", axis, Axis("points", 0, top, whole=True), marks),
            Plot(
                "Fisher's criterion",
                Axis.steps(moment.n, STEPS),
                Axis("J", 0, 1.1 * best.J),
                [Rule(y=best.J, label="maximum"), moment.curve("J", "J")],
            ),
        ]
        values = {"a": now.means[0], "b": now.means[1], "p": now.scatters[0], "q": now.scatters[1]}
        J = Calc(CRITERION, "(b - a)^2/(p + q)", now.J, values)
        ask = "The projected means become @a and @b, and the scatters s² become @p and @q. What is J?"
        return View(charts, [J], narrate(moment), Predict(ask, J))

    return Run(
        first=first,
        steps=lambda rng: turn_to_fisher(X, t, w, STEPS),
        limit=STEPS,
        show=show,
        result=lambda end: {"w": _weights(end.now), "J": end.now.J, "error": wrong(end.now) / len(t)},
        track=lambda step: {"J": step.J, "error": wrong(step) / len(t)},
        subject=data.name,
        notes=data.notes,
        editable=view.editable,
    )


LAB = old_lab(
    "fisher-discriminant",
    "Fisher's discriminant",
    [DATASET, START, SAMPLES, LABELLED_POINTS],
    start,
    [turn_to_fisher, project, fisher_direction],
    [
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
    ],
    file="table",
)
