"""The margins lab."""

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.kernels.margins import Line, best_angle, direction, functional, geometric, widen
from lessons.data.table import RowLimit
from lessons.kit import (
    LABELLED_POINTS,
    Axis,
    Calc,
    Curve,
    InputError,
    Moment,
    Number,
    Numbers,
    Plot,
    Predict,
    Preset,
    Rule,
    Setup,
    Versus,
    num,
    segments,
)
from lessons.kit.legacy import Run, View, old_lab
from lessons.support_vector_machines.problem import signed_table, street
from lessons.views.boundary import DATASET, SAMPLES, BoundaryView

W0 = Numbers("w0", (), "The starting line, as b,w₁,w₂", "-1,1,2")
FACTOR = Number("factor", 2, "The first step multiplies w and b by this", 0.01, 100)
STORIES = {
    "rescale": "w and b were multiplied by {by}. The line has not moved: only the functional margin changed.",
    "shift": "b changed by {by}, which slides the line to midway between the two classes.",
    "turn": "w turned by {by}° towards the best direction. Its length is unchanged.",
}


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


def start(setup: Setup) -> Run[Line]:
    data = signed_table(setup, RowLimit(5000, "it tries every direction on every point"))
    if len(data.features) != 2:
        raise InputError(
            f"This lab turns a line in a plane, so choose two features, not {len(data.features)}."
        )
    X, t, view = data.X, 2 * data.t - 1, BoundaryView(data)
    first = _first_line(setup, X, t)

    def track(line: Line) -> dict[str, float]:
        return {
            "functional": functional(line.w, line.b, X, t).min(),
            "geometric": geometric(line.w, line.b, X, t).min(),
        }

    lines = [first, *widen(X, t, first.w, first.b, setup[FACTOR])]
    heights = Axis.around("margin", 0, [list(track(line).values()) for line in lines], margin=0.1)

    def picture(line: Line, worst: int, gamma: float) -> Plot:
        length = np.linalg.norm(line.w)

        def distance(plane: Matrix) -> Vector:
            return np.asarray((plane @ line.w + line.b) / length)

        foot = X[worst] - t[worst] * gamma * line.w / length
        return view.plot(
            *(street(lambda plane: distance(plane) / gamma) if gamma > 0 else []),
            Curve(*segments(X[worst, 0], X[worst, 1], foot[0], foot[1]), colour="warning"),
            view.picked(worst, "worst", "◆"),
            score=None if gamma > 0 else distance,
            title=f"w = {num(line.w)}, b = {num(line.b)}",
        )

    def narrate(moment: Moment[Line], gamma: float) -> str:
        if moment.n == 0:
            return (
                "A line's margin is that of its worst point. It is negative if a point is on the wrong side."
            )
        if not moment.stopped:
            return STORIES[moment.now.move].format(by=num(moment.now.by))
        if moment.now.move == "rescale":
            return (
                f"The widest margin is {num(gamma)}. Rescaled to a functional margin of 1, it equals 1/‖w‖."
            )
        return "No direction gives a positive margin, so no rescaling can make the functional margin 1."

    def show(moment: Moment[Line]) -> View:
        line, margins = moment.now, track(moment.now)
        worst, gamma = int(functional(line.w, line.b, X, t).argmin()), margins["geometric"]
        curves = [moment.curve("functional", "functional", 3), moment.curve("geometric", "geometric", 2)]
        steps = Axis("step", 0, len(lines) - 1, whole=True)
        charts = [picture(line, worst, gamma), Plot("The two margins", steps, heights, [Rule(y=0), *curves])]
        values = {
            "t": t[worst],
            "w1": line.w[0],
            "w2": line.w[1],
            "x1": X[worst, 0],
            "x2": X[worst, 1],
            "b": line.b,
        }
        raw = Calc(r"\hat\gamma = t(w^\top x + b)", "t*(w1*x1 + w2*x2 + b)", margins["functional"], values)
        scaled = Calc(
            r"\gamma = \hat\gamma / \|w\|",
            "g/sqrt(w1^2 + w2^2)",
            gamma,
            {"g": margins["functional"], "w1": line.w[0], "w2": line.w[1]},
        )
        ask = "Next, w = (@w1, @w2) and the functional margin is @g. What is the geometric margin?"
        return View(charts, [raw, scaled], narrate(moment, gamma), Predict(ask, scaled))

    return Run(
        first=first,
        steps=lambda rng: widen(X, t, first.w, first.b, setup[FACTOR]),
        limit=100,
        show=show,
        result=lambda end: {"w": np.append(end.now.b, end.now.w), **track(end.now)},
        track=track,
        subject=data.name,
        notes=data.notes,
        editable=view.editable,
    )


LAB = old_lab(
    "margins",
    "Functional and geometric margins",
    [DATASET, SAMPLES, W0, FACTOR, LABELLED_POINTS],
    start,
    [widen, functional, geometric, best_angle],
    [
        Preset(
            "Free confidence?",
            "One run multiplies w and b by 10. Its functional margin is ten times the other's, on the same lines.",
            {"factor": 10},
            lambda run: (
                np.allclose(run.end.values("geometric"), run.other.end.values("geometric"))
                and np.allclose(
                    run.end.values("functional")[1:-1], 10 * run.other.end.values("functional")[1:-1]
                )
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
    ],
    file="table",
)
