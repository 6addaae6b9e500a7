"""The lab that tries every labelling of a few points."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Mask, Matrix, Vector
from algorithms.theory.shattering import Family, Labelling, intervals, labellings, line, rectangle
from lessons.kit import (
    POINTS,
    Axis,
    Calc,
    Choice,
    Contour,
    Curve,
    EditPoints,
    InputError,
    Label,
    Listing,
    Mark,
    Moment,
    Pick,
    Plot,
    Points,
    Preset,
    Regions,
    Setup,
    count,
    num,
    read_points,
    segments,
)
from lessons.kit.legacy import Run, View, old_lab

FAMILIES: dict[str, Family] = {
    "line": line,
    "interval": intervals,
    "two-intervals": partial(intervals, most=2),
    "rectangle": rectangle,
}
LAYOUTS = {
    "triangle": "1,1;3,4;5,2",
    "row": "1,1;3,2.5;5,4",
    "diamond": "1,2;2.5,4;3.5,1;5,3",
    "five": "1,2;2.5,4;3,2.5;3.5,1;5,3",
}
FAMILY = Choice("family", "line", "The hypotheses; intervals look at x₁ alone", tuple(FAMILIES))
LAYOUT = Choice("layout", "triangle", "Where the points are", tuple(LAYOUTS))
OWN = replace(POINTS, help="Up to 10 points of your own, in place of the layout")
MOST_POINTS = 10
NAMES = "ABCDEFGHIJ"
OBSTACLES = {
    "line": "the convex hulls of the two classes meet, so no line can part them",
    "interval": "an interval around the positive points takes in a negative one",
    "two-intervals": "any two intervals around the positive points take in a negative one",
    "rectangle": "even the tightest rectangle around the positive points holds a negative one",
}


def signs(positive: Mask) -> str:
    return " ".join("+" if label else "−" for label in positive)


def clearance(X: Matrix) -> Vector:
    """How far a box can be grown along each axis without reaching another point."""
    spaces = [np.diff(np.unique(column)) for column in X.T]
    return np.array([space.min() / 2.2 if len(space) else 0.2 for space in spaces])


def boxes(corners: Matrix, colour: str | int) -> list[Mark]:
    """Each row is a box: left, bottom, right, top."""

    def inside(plane: Matrix) -> Vector:
        within = (corners[:, None, :2] <= plane) & (plane <= corners[:, None, 2:])
        return np.where(within.all(axis=2).any(axis=0), 0.0, -1.0)

    edges: list[Mark] = [Curve(box[[0, 2, 2, 0, 0]], box[[1, 1, 3, 3, 1]], "", colour) for box in corners]
    return edges if colour == "bad" else [Regions(inside), *edges]


def evidence(family: str, X: Matrix, step: Labelling, y: Axis) -> list[Mark]:
    """The hypothesis that realises a labelling or, in red, the reason that none does."""
    found, positive, room = step.hypothesis, step.positive, clearance(X)
    if family == "line" and found is None:
        a, b = np.nonzero(np.triu(positive[:, None] == positive, 1))
        return [Curve(*segments(X[a, 0], X[a, 1], X[b, 0], X[b, 1]), "", "bad")]
    if family == "line" and found is not None:
        w0, w = found[0], found[1:]
        return [Regions(lambda plane: (plane @ w + w0 > 0) - 1), Contour(lambda plane: plane @ w + w0)]
    if not positive.any():
        return []
    colour, low, high = "bad" if found is None else 0, X[positive].min(axis=0), X[positive].max(axis=0)
    if family == "rectangle":
        return boxes(np.append(low - room, high + room)[None], colour)
    spans = [(low[0], high[0])] if found is None else found
    return boxes(np.array([(a - room[0], y.low, b + room[0], y.high) for a, b in spans]), colour)


def start(setup: Setup) -> Run[Labelling]:
    X, family = read_points(setup[OWN] or LAYOUTS[setup[LAYOUT]], 2), setup[FAMILY]
    n, total = len(X), 2 ** len(X)
    if n > MOST_POINTS:
        raise InputError(
            f"This lab takes at most {MOST_POINTS} points, since each one doubles the labellings."
        )
    tried = list(labellings(X, FAMILIES[family]))
    failed = [step for step in tried if step.hypothesis is None]
    rows = [(signs(step.positive), "no" if step.hypothesis is None else "yes") for step in tried]
    x, y = Axis.around("x₁", X[:, 0], margin=0.25), Axis.around("x₂", X[:, 1], margin=0.25)
    kind, nudge = family.replace("two-intervals", "pair of intervals"), (x.high - x.low) / 20
    names = [Label(a + nudge, b, name, "muted") for name, (a, b) in zip(NAMES, X)]

    def steps(rng: Generator) -> Iterator[Labelling]:
        """Every labelling, and then the verdict: one that fails, if there is any."""
        yield from labellings(X, FAMILIES[family])
        yield (failed[0] if failed else tried[total // 3])._replace(realised=total - len(failed))

    def show(moment: Moment[Labelling]) -> View:
        now, done = moment.now, min(moment.n, total)
        marks: list[Mark] = [Points(X[:, 0], X[:, 1], "", "text", "●")]
        if moment.n:
            marks = [
                *evidence(family, X, now, y),
                Points(X[now.positive, 0], X[now.positive, 1], "positive", 0, "✚"),
                Points(X[~now.positive, 0], X[~now.positive, 1], "negative", 1, "●"),
            ]
        place = int(now.positive @ 2 ** np.arange(n)[::-1])
        listing = Listing(
            f"{now.realised} of {done} realised" if done else "Labellings tried",
            [" ".join(NAMES[:n]), "possible?"],
            rows[:done],
            [place] * bool(done),
        )
        title = (
            "The verdict" if moment.n > total else f"Labelling {done} of {total}" if done else "The points"
        )
        charts = (Plot(title, x, y, [*marks, *names]), listing)
        working = [Calc(r"\text{labellings} = 2^n", "2^n", len(tried), {"n": n})]
        if not moment.n:
            return View(
                charts, working, f"The points are shattered if every labelling is given by some {kind}."
            )
        if moment.n > total and failed:
            text = (
                f"Not shattered: {len(failed)} of the {total} labellings cannot be had, "
                f"such as this one. That rules out this set, but not every set of {count(n, 'point')}."
            )
            return View(charts, working, text)
        if moment.n > total:
            return View(
                charts,
                working,
                f"Shattered: all {total} labellings can be had, so the VC dimension is at least {n}.",
            )
        text = (
            f"Impossible: {OBSTACLES[family]}."
            if now.hypothesis is None
            else f"Some {kind} gives exactly these labels."
        )
        listed = ", ".join(
            f"{sign} to {name} ({num(a, 9)}, {num(b, 9)})"
            for name, (a, b), sign in zip(NAMES, X, signs(now.positive).split())
        )
        ask = Pick(f"Can some {kind} give {listed}?", ["yes", "no"], [int(now.hypothesis is None)])
        return View(charts, working, text, ask)

    def result(end: Moment[Labelling]) -> dict[str, object]:
        counts = {"points": n, "labellings": total, "realised": end.now.realised}
        return {**counts, "shattered": not failed} if end.n >= total else counts

    first = Labelling(np.zeros(n, dtype=bool), None, 0)
    subject = f"{family}, {count(n, 'point')}"
    return Run(first, steps, total + 1, show, result, subject=subject, editable=EditPoints(X, x, y))


LAB = old_lab(
    "shattering",
    "Shattering",
    [FAMILY, LAYOUT, OWN],
    start,
    [labellings, line, rectangle, intervals],
    [
        Preset(
            "Four beat a line",
            "A line gives 14 of the 16 labellings. It cannot part one diagonal from the other.",
            {"layout": "diamond"},
            lambda run: run.result["realised"] == 14,
        ),
        Preset(
            "Three in a row",
            "These three are not shattered. The VC dimension of lines is still 3, since one good set is enough.",
            {"layout": "row"},
            lambda run: run.result["realised"] == 6,
        ),
        Preset(
            "Rectangles take four",
            "Each point is the furthest in one direction, so a rectangle can leave out any of them.",
            {"layout": "diamond", "family": "rectangle"},
            lambda run: run.result["shattered"],
        ),
        Preset(
            "But never five",
            "A rectangle around the four outer points must hold the fifth.",
            {"layout": "five", "family": "rectangle"},
            lambda run: not run.result["shattered"],
        ),
    ],
)
