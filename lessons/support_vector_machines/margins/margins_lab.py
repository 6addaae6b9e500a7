"""The margins lab."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Matrix, Vector
from algorithms.kernels.margins import Line, best_angle, direction, functional, geometric, widen
from lessons.data.table import RowLimit
from lessons.kit import (
    LABELLED_POINTS,
    Axis,
    Calc,
    Chart,
    Curve,
    InputError,
    Lab,
    Moment,
    Number,
    Numbers,
    Plot,
    Predict,
    Preset,
    Questions,
    Result,
    Rule,
    Setup,
    Tracked,
    Versus,
    Working,
    num,
    segments,
)
from lessons.support_vector_machines.problem import signed_table
from lessons.support_vector_machines.street import street
from lessons.views.boundary import DATASET, SAMPLES, BoundaryView

W0 = Numbers("w0", (), "The starting line, as b,w₁,w₂", "-1,1,2")
FACTOR = Number("factor", 2, "The first step multiplies w and b by this", 0.01, 100)
STORIES = {
    "rescale": "w and b were multiplied by {by}. The line has not moved: only the functional margin changed.",
    "shift": "b changed by {by}, which slides the line to midway between the two classes.",
    "turn": "w turned by {by}° towards the best direction. Its length is unchanged.",
}
PRESETS = [
    Preset(
        "Free confidence?",
        "One run multiplies w and b by 10. Its functional margin is ten times the other's, on the same lines.",
        {"factor": 10},
        lambda run: (
            np.allclose(run.end.values("geometric"), run.other.end.values("geometric"))
            and np.allclose(run.end.values("functional")[1:-1], 10 * run.other.end.values("functional")[1:-1])
        ),
        Versus({"factor": 1}),
    ),
    Preset(
        "Three points",
        "The lesson's example. The line x₁ = 2 has margin 1; the widest line reaches √2.",
        {"points": "1,1,0;3,3,1;4,4,1", "w0": "-2,1,0"},
        lambda run: np.allclose(run.end.values("geometric")[[0, -1]], [1, np.sqrt(2)]),
    ),
    Preset(
        "No gap",
        "The classes overlap, so every line has a point on the wrong side, and a negative margin.",
        {"dataset": "overlap"},
        lambda run: run.end.values("geometric").max() < 0,
    ),
]


def _first_line(setup: Setup, X: Matrix, t: Vector) -> Line:
    if setup[W0]:
        given = np.array(setup[W0])
        if len(given) != 3:
            raise InputError(f"w0 needs 3 numbers here, the intercept first, not {len(given)}.")
        if not np.linalg.norm(given[1:]) > 1e-9:
            raise InputError("w0 needs w₁ or w₂ to be non-zero, or there is no line.")
        return Line(given[1:], given[0])
    w = direction(best_angle(X, t) - 30)
    return Line(w, -float(w @ X.mean(axis=0)))


class Margins(Lab[Line]):
    title = "Functional and geometric margins"
    params = [DATASET, SAMPLES, W0, FACTOR, LABELLED_POINTS]
    rules, loops = [functional, geometric], [widen, best_angle]
    file = "table"
    presets = PRESETS
    limit = 100

    def __init__(self, setup: Setup) -> None:
        table = signed_table(setup, RowLimit(5000, "it tries every direction on every point"))
        if len(table.features) != 2:
            raise InputError(
                f"This lab turns a line in a plane, so choose two features, not {len(table.features)}."
            )
        self.X, self.t, self.view = table.X, 2 * table.t - 1, BoundaryView(table)
        self.first, self.factor = _first_line(setup, self.X, self.t), setup[FACTOR]
        lines = [self.first, *self._lines()]
        self.step_axis = Axis("step", 0, len(lines) - 1, whole=True)
        self.margin_axis = Axis.around("margin", 0, [self._margins(line) for line in lines], margin=0.1)
        self.formulas = [self._functional(self.first), self._geometric(self.first)]
        self.subject, self.notes, self.editable = table.name, table.notes, self.view.editable

    def steps(self, rng: Generator) -> Iterator[Line]:
        return self._lines()

    def picture(self, moment: Moment[Line]) -> list[Chart]:
        curves = [moment.curve("functional", "functional", 3), moment.curve("geometric", "geometric", 2)]
        margins = Plot("The two margins", self.step_axis, self.margin_axis, [Rule(y=0), *curves])
        return [self._plane(moment.now or self.first), margins]

    def opening(self) -> str:
        return "A line's margin is that of its worst point. It is negative if a point is on the wrong side."

    def narration(self, moment: Moment[Line]) -> str:
        line = moment.step
        if not moment.stopped:
            return STORIES[line.move].format(by=num(line.by))
        if line.move == "rescale":
            _, gamma = self._margins(line)
            return (
                f"The widest margin is {num(gamma)}. Rescaled to a functional margin of 1, it equals 1/‖w‖."
            )
        return "No direction gives a positive margin, so no rescaling can make the functional margin 1."

    def working(self, moment: Moment[Line]) -> Working:
        return [self._functional(moment.step), self._geometric(moment.step)]

    def question(self, moment: Moment[Line]) -> Questions:
        ask = "Next, w = (@w1, @w2) and the functional margin is @g. What is the geometric margin?"
        return [Predict(ask, self._geometric(moment.step))]

    def track(self, step: Line | None) -> Tracked:
        gamma_hat, gamma = self._margins(step or self.first)
        return {"functional": gamma_hat, "geometric": gamma}

    def result(self, end: Moment[Line]) -> Result:
        line = end.now or self.first
        return {"w": np.append(line.b, line.w), **self.track(line)}

    def _lines(self) -> Iterator[Line]:
        return widen(self.X, self.t, self.first.w, self.first.b, self.factor)

    def _margins(self, line: Line) -> tuple[float, float]:
        """The functional and the geometric margin of the whole set."""
        return functional(line.w, line.b, self.X, self.t).min(), geometric(
            line.w, line.b, self.X, self.t
        ).min()

    def _worst(self, line: Line) -> int:
        return int(functional(line.w, line.b, self.X, self.t).argmin())

    def _functional(self, line: Line) -> Calc:
        n, (gamma_hat, _) = self._worst(line), self._margins(line)
        (w1, w2), (x1, x2) = line.w, self.X[n]
        values = {"t": self.t[n], "w1": w1, "w2": w2, "x1": x1, "x2": x2, "b": line.b}
        return Calc(r"\hat\gamma = t(w^\top x + b)", "t*(w1*x1 + w2*x2 + b)", gamma_hat, values)

    def _geometric(self, line: Line) -> Calc:
        gamma_hat, gamma = self._margins(line)
        values = {"g": gamma_hat, "w1": line.w[0], "w2": line.w[1]}
        return Calc(r"\gamma = \hat\gamma / \|w\|", "g/sqrt(w1^2 + w2^2)", gamma, values)

    def _plane(self, line: Line) -> Plot:
        worst, (gamma_hat, gamma), length = self._worst(line), self._margins(line), np.linalg.norm(line.w)

        def distance(plane: Matrix) -> Vector:
            return np.asarray((plane @ line.w + line.b) / length)

        x = self.X[worst]
        foot = x - self.t[worst] * gamma * line.w / length
        return self.view.plot(
            *(street(lambda plane: distance(plane) / gamma) if gamma > 0 else []),
            Curve(*segments(x[0], x[1], foot[0], foot[1]), colour="warning"),
            self.view.picked(worst, f"worst: t·f = {num(gamma_hat)}", "◆"),
            score=None if gamma > 0 else distance,
            title=f"w = {num(line.w)}, b = {num(line.b)}",
        )
