"""The margins lab."""

from collections.abc import Iterator
from dataclasses import replace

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
    Contour,
    InputError,
    Knob,
    Lab,
    Moment,
    Number,
    Numbers,
    Pick,
    Plot,
    Predict,
    Questions,
    Result,
    Rival,
    Rule,
    Setup,
    Tracked,
    Working,
    num,
)
from lessons.support_vector_machines.margins.picture import (
    FUNCTIONAL,
    GEOMETRIC,
    LENGTH,
    MarginsPicture,
    score,
)
from lessons.support_vector_machines.margins.presets import PRESETS
from lessons.support_vector_machines.problem import signed_table
from lessons.support_vector_machines.street import side_by_side
from lessons.views.boundary import DATASET, SAMPLES, BoundaryView

W0 = Numbers("w0", (), "The starting line, as b,w₁,w₂", "-1,1,2")
FACTOR = Number("factor", 2, "The first step multiplies w and b by this", 0.01, 100)
WIDE_GAP_LINE = Line(np.array([0.24, 0.07]), -0.26)  # it separates the default points, with a margin of 1
TITLES = {
    "start": "How good is this line?",
    "rescale": "Scale × {by}: t·f changes, γ does not",
    "shift": "Line slides: {effect}",
    "turn": "Line turns {size}°: {effect}",
}
STORIES = {
    "rescale": "w and b were multiplied by {by}, so the lines f = ±1 moved and the functional margin "
    "changed. The boundary and the geometric margin did not.",
    "shift": "b changed by {by}, which slides the line to midway between the two classes. "
    "‖w‖ is the same, so both margins change in proportion.",
    "turn": "The line turned by {size}° towards the best direction, and b kept it midway. "
    "‖w‖ is the same, so both margins change in proportion.",
}


def _first_line(setup: Setup, X: Matrix, t: Vector) -> Line:
    if setup[W0]:
        given = np.array(setup[W0])
        if len(given) != 3:
            raise InputError(f"w0 needs 3 numbers here, the intercept first, not {len(given)}.")
        if not np.linalg.norm(given[1:]) > 1e-9:
            raise InputError("w0 needs w₁ or w₂ to be non-zero, or there is no line.")
        return Line(given[1:], given[0])
    if not (setup[LABELLED_POINTS] or setup.data) and setup[DATASET] == "wide-gap":
        return WIDE_GAP_LINE
    w = direction(best_angle(X, t) - 30)
    return Line(w, -float(w @ X.mean(axis=0)))


class Margins(Lab[Line]):
    title = "Functional and geometric margins"
    params = [replace(DATASET, default="wide-gap"), SAMPLES, W0, FACTOR, LABELLED_POINTS]
    knob = Knob(FACTOR, "factor", (0.5, 1, 2, 3, 4, 10))
    colours = {
        "functional margin": FUNCTIONAL,
        "f = ±1": FUNCTIONAL,
        "γ̂": FUNCTIONAL,
        "geometric margin": GEOMETRIC,
        "‖w‖": LENGTH,
    }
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
        self.plane = MarginsPicture(self.view, self.t)
        self.step_axis = Axis("step", 0, len(lines) - 1, whole=True)
        self.margin_axis = Axis.around("margin", 0, [self.plane.margins(line) for line in lines], margin=0.1)
        self.formulas = [self._functional(self.first), self._geometric(self.first)]
        self.subject, self.notes, self.editable = table.name, table.notes, self.view.editable

    def steps(self, rng: Generator) -> Iterator[Line]:
        return self._lines()

    def picture(self, moment: Moment[Line]) -> list[Chart]:
        curves = [
            moment.curve("functional", "functional", FUNCTIONAL),
            moment.curve("geometric", "geometric", GEOMETRIC),
        ]
        margins = Plot("The two margins", self.step_axis, self.margin_axis, [Rule(y=0), *curves])
        line, before = moment.now or self.first, (moment.before or self.first) if moment.now else None
        plot = self.plane.plot(line, before, self._title(moment))
        return [
            plot,
            *self.plane.notes(line, before),
            moment.gauge("geometric", "γ so far", optional=True),
            margins,
        ]

    def _title(self, moment: Moment[Line]) -> str:
        line = moment.now or self.first
        if not moment.stopped:
            old, new = (num(self.plane.margins(each)[1]) for each in (moment.before or self.first, line))
            effect = f"γ {old} → {new}"
            return TITLES[line.move].format(by=num(line.by), size=num(abs(line.by)), effect=effect)
        return "Widest street, rescaled to t·f = 1" if line.move == "rescale" else "No line leaves a street"

    def opening(self) -> str:
        return (
            "A line is as good as its worst point. The functional margin is that point's score t·f, "
            "and the geometric margin γ is its distance from the line."
        )

    def narration(self, moment: Moment[Line]) -> str:
        line = moment.step
        if not moment.stopped:
            return STORIES[line.move].format(by=num(line.by), size=num(abs(line.by)))
        if line.move == "rescale":
            _, gamma = self.plane.margins(line)
            return (
                f"No street is wider. Multiplying w and b by {num(line.by)} makes the functional margin 1, "
                f"so the lines f = ±1 are the street's edges, and γ = 1/‖w‖ = {num(gamma)}."
            )
        return "No direction gives a positive margin, so no rescaling can make the functional margin 1."

    def working(self, moment: Moment[Line]) -> Working:
        return [self._functional(moment.step), self._geometric(moment.step)]

    def question(self, moment: Moment[Line]) -> Questions:
        return [self._ask_which(moment.step, moment.before or self.first), self._ask_for_gamma(moment)]

    def _ask_which(self, line: Line, before: Line) -> Pick:
        move = {
            "rescale": f"w and b are multiplied by {num(line.by)}",
            "shift": "b slides the line to midway",
            "turn": "w turns and keeps its length",
        }[line.move]
        functional_same, geometric_same = np.isclose(
            self.plane.margins(line), self.plane.margins(before), atol=0
        )
        return Pick(
            f"Next, {move}. Which margin changes?",
            ["Both", "Only functional", "Only geometric", "Neither"],
            [2 * int(functional_same) + int(geometric_same)],
            why="The geometric margin is a distance, so it changes only when the line moves.",
        )

    def _ask_for_gamma(self, moment: Moment[Line]) -> Predict:
        line, plane = moment.step, self.plane
        gamma_hat, _ = self.plane.margins(line)
        marks = [*plane.lines(line), plane.ring(line, f"t·f = {num(gamma_hat)}")]

        def with_guess(guess: Vector) -> Plot:
            level = guess[0] * np.linalg.norm(line.w) * self.t[plane.worst(line)]
            yours = Contour(score(line), level, f"yours {num(guess[0])}", "guess", dotted=True)
            return plane.plot(line, None, self._title(moment), yours)

        return Predict(
            "What is the geometric margin γ of the ringed point?",
            self._geometric(line),
            seen={"g": float(f"{gamma_hat:.3g}"), "norm": float(f"{np.linalg.norm(line.w):.3g}")},
            picture=self.view.plot(*marks, title=f"Now ‖w‖ = {num(np.linalg.norm(line.w))}"),
            with_guess=with_guess,
        )

    def joint_picture(self, moment: Moment[Line], rival: Rival) -> Chart | None:
        return side_by_side(self.picture(moment)[0], rival)

    def difference(self, moment: Moment[Line], rival: Rival) -> str:
        functionals, geometrics = (
            " and ".join(num(run.values(name)[-1]) for run in (moment, rival.moment))
            for name in ("functional", "geometric")
        )
        return f"The functional margins are {functionals}. The geometric margins are {geometrics}."

    def track(self, step: Line | None) -> Tracked:
        gamma_hat, gamma = self.plane.margins(step or self.first)
        return {"functional": gamma_hat, "geometric": gamma}

    def result(self, end: Moment[Line]) -> Result:
        line = end.now or self.first
        return {"w": np.append(line.b, line.w), **self.track(line)}

    def _lines(self) -> Iterator[Line]:
        return widen(self.X, self.t, self.first.w, self.first.b, self.factor)

    def _functional(self, line: Line) -> Calc:
        n, (gamma_hat, _) = self.plane.worst(line), self.plane.margins(line)
        (w1, w2), (x1, x2) = line.w, self.X[n]
        values = {"t": self.t[n], "w1": w1, "w2": w2, "x1": x1, "x2": x2, "b": line.b}
        return Calc(
            r"\hat\gamma = t \cdot f = t(w^\top x + b)",
            "t*(w1*x1 + w2*x2 + b)",
            gamma_hat,
            values,
            colours={"result": FUNCTIONAL},
        )

    def _geometric(self, line: Line) -> Calc:
        gamma_hat, gamma = self.plane.margins(line)
        values = {"g": gamma_hat, "norm": float(np.linalg.norm(line.w))}
        colours = {"g": FUNCTIONAL, "norm": LENGTH, "result": GEOMETRIC}
        return Calc(r"\gamma = \hat\gamma / \|w\|", "g/norm", gamma, values, colours=colours)
