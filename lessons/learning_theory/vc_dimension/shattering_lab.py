"""The lab that tries every labelling of a few points."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Mask
from algorithms.theory.shattering import Family, Labelling, intervals, labellings, line, rectangle
from lessons.kit import (
    POINTS,
    Axis,
    Calc,
    Chart,
    Choice,
    EditPoints,
    InputError,
    Knob,
    Lab,
    Label,
    Listing,
    Mark,
    Moment,
    Pick,
    Plot,
    Points,
    Preset,
    Questions,
    Result,
    Setup,
    count,
    read_points,
)
from lessons.learning_theory.vc_dimension.evidence import evidence, labelled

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
PRESETS = [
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
]


def signs(positive: Mask) -> str:
    return " ".join("+" if label else "−" for label in positive)


class Shattering(Lab[Labelling]):
    title = "Shattering"
    params = [FAMILY, LAYOUT, OWN]
    loops = [labellings]
    presets = PRESETS
    knob = Knob(LAYOUT, "points")

    def __init__(self, setup: Setup) -> None:
        self.X = X = read_points(setup[OWN] or LAYOUTS[setup[LAYOUT]], 2)
        if len(X) > MOST_POINTS:
            raise InputError(
                f"This lab takes at most {MOST_POINTS} points, since each one doubles the labellings."
            )
        self.family = setup[FAMILY]
        self.unused = {"layout": "your own points replace it"} if setup[OWN] else {}
        self.kind = self.family.replace("two-intervals", "pair of intervals")
        self.tried = list(labellings(X, FAMILIES[self.family]))
        self.failed = [step for step in self.tried if step.hypothesis is None]
        self.rows = [
            (signs(step.positive), "no" if step.hypothesis is None else "yes") for step in self.tried
        ]
        self.total = len(self.tried)
        self.x, self.y = Axis.around("x₁", X[:, 0], margin=0.25), Axis.around("x₂", X[:, 1], margin=0.25)
        self.rules = [intervals if self.family == "two-intervals" else FAMILIES[self.family]]
        self.formulas = [Calc(r"\text{labellings} = 2^n", "2^n", self.total, {"n": len(X)})]
        self.limit, self.subject = self.total + 1, f"{self.family}, {count(len(X), 'point')}"
        self.editable = EditPoints(X, self.x, self.y)

    def steps(self, rng: Generator) -> Iterator[Labelling]:
        """Every labelling, and then the verdict: one that fails, if there is any."""
        yield from labellings(self.X, FAMILIES[self.family])
        example = self.failed[0] if self.failed else self.tried[self.total // 3]
        yield example._replace(realised=self.total - len(self.failed))

    def plot(self, title: str, *marks: Mark) -> Plot:
        nudge = (self.x.high - self.x.low) / 20
        names = [Label(a + nudge, b, name, "muted") for name, (a, b) in zip(NAMES, self.X)]
        return Plot(title, self.x, self.y, [*marks, *names])

    def picture(self, moment: Moment[Labelling]) -> list[Chart]:
        X, step, done = self.X, moment.now, min(moment.n, self.total)
        heading = [" ".join(NAMES[: len(X)]), "possible?"]
        if step is None:
            points = Points(X[:, 0], X[:, 1], "", "text", "●")
            return [self.plot("The points", points), Listing("Labellings tried", heading, [], [])]
        title = "The verdict" if moment.n > self.total else f"Labelling {done} of {self.total}"
        plot = self.plot(title, *evidence(self.family, X, step, self.y), *labelled(X, step.positive))
        place = int(step.positive @ 2 ** np.arange(len(X))[::-1])
        return [plot, Listing(f"{step.realised} of {done} realised", heading, self.rows[:done], [place])]

    def opening(self) -> str:
        return f"The points are shattered if every labelling is given by some {self.kind}."

    def narration(self, moment: Moment[Labelling]) -> str:
        if moment.n > self.total:
            return self.verdict()
        if moment.step.hypothesis is None:
            return f"Impossible: {OBSTACLES[self.family]}."
        return f"Some {self.kind} gives exactly these labels."

    def verdict(self) -> str:
        n = len(self.X)
        if not self.failed:
            return f"Shattered: all {self.total} labellings can be had, so the VC dimension is at least {n}."
        return (
            f"Not shattered: {len(self.failed)} of the {self.total} labellings cannot be had, "
            f"such as this one. That rules out this set, but not every set of {count(n, 'point')}."
        )

    def question(self, moment: Moment[Labelling]) -> Questions:
        if moment.n > self.total:
            return []
        if not self.failed and moment.n != self.total // 3 + 1:
            return []  # every answer is yes, so only the alternating labelling is asked
        asked = self.plot(f"Labelling {moment.n} of {self.total}", *labelled(self.X, moment.step.positive))
        answer = 1 if moment.step.hypothesis is None else 0
        return [
            Pick(
                f"Can some {self.kind} give the points these labels?", ["yes", "no"], [answer], picture=asked
            )
        ]

    def result(self, end: Moment[Labelling]) -> Result:
        counts = {
            "points": len(self.X),
            "labellings": self.total,
            "realised": end.now.realised if end.now else 0,
        }
        return {**counts, "shattered": not self.failed} if end.n >= self.total else counts
