"""The logistic-regression lab."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from algorithms.arrays import Vector
from algorithms.classification.discriminants import degrees_between
from algorithms.classification.logistic_regression import (
    Update,
    cross_entropy,
    logistic_descent,
    logistic_newton,
    runs_away,
    sigmoid,
)
from algorithms.errors import Unsolvable
from lessons.kit import (
    LABELLED_POINTS,
    Axis,
    Calc,
    Contour,
    Curve,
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
    count,
    num,
)
from lessons.kit.legacy import Run, View, old_lab
from lessons.linear_classification.design import ALPHA, LAMBDA, NO_MAXIMUM, SCALING, SOLVER, STEPS, Design
from lessons.views.boundary import DATASET, MOST_FEATURES, SAMPLES, BoundaryView, error_plot, labelled_table
from lessons.views.fit import MOST_DRAWN
from lessons.views.linear import INTERCEPT

W0 = Numbers("w0", (), "Starting weights in the data's units, the intercept first", "1,-2,1")


def start(setup: Setup) -> Run[Update]:
    data = labelled_table(setup, 2, MOST_FEATURES, one_class=True)
    design, view = Design(setup, data, 1 / 4), BoundaryView(data)
    Phi, t, penalty, model = design.Phi, data.t, design.penalty, design.model
    w0 = model.starting(setup[W0])
    newton, limit = design.newton, design.limit
    rule = r"w \leftarrow w - " + (r"\alpha H^{-1} \nabla L" if newton else r"\alpha \nabla L")
    slope = r"\nabla L = \sum_n (y_n - t_n) \phi_n" + r" + \lambda w" * bool(setup[LAMBDA])
    slope += r", \quad H = \nabla^2 L" if newton else r", \quad y_n = \sigma(w^\top \phi_n)"
    drawn = np.concatenate([np.flatnonzero(t == k)[:: len(t) // MOST_DRAWN + 1] for k in (0, 1)])

    def loss(w: Vector) -> float:
        return cross_entropy(Phi, t, w, penalty)

    def size(w: Vector) -> float:
        return float(np.linalg.norm(model.raw(w)[int(model.intercept) :]))

    def wrong(w: Vector) -> int:
        return int(np.count_nonzero((Phi @ w > 0) != t))

    def steps(rng: np.random.Generator) -> Iterator[Update]:
        w = w0
        for step in (
            logistic_newton(Phi, t, w, penalty)
            if newton
            else logistic_descent(Phi, t, w, design.alpha, penalty)
        ):
            w = step.w
            yield step
        if not setup[LAMBDA] and runs_away(Phi, t, w):
            raise Unsolvable(NO_MAXIMUM)

    def narrate(moment: Moment[Update]) -> str:
        before, after = (moment.values("loss")[max(n, 0)] for n in (moment.n - 1, moment.n))
        mistakes = wrong(moment.now.w)
        errors = f"{count(mistakes, 'point is', 'points are')} misclassified."
        if moment.stopped == "diverged":
            return f"It diverged: the steps overshoot. The loss always falls while α < {num(design.safe)}."
        if moment.stopped == "finished":
            return f"The gradient has vanished: this is the minimum, with loss {num(after)}. {errors}"
        if moment.n == 0:
            return f"The cross-entropy starts at {num(after)}. The weights act on {design.units}."
        if after > before * (1 + 1e-9):
            return (
                f"The loss rose from {num(before, 4)} to {num(after, 4)}: "
                f"the step overshot. It always falls while α < {num(design.safe)}."
            )
        if not mistakes and not setup[LAMBDA]:
            return (
                f"Every point is right, yet a steeper σ always lowers the loss ({num(after)}), "
                f"so ‖w‖ = {num(size(moment.now.w))} grows without bound. A penalty λ would stop it."
            )
        same = num(before, 5) == num(after, 5)
        text = (
            f"The loss is steady at {num(after, 5)}."
            if same
            else f"The loss fell from {num(before, 5)} to {num(after, 5)}."
        )
        return f"{text} {errors}" + " The step limit came before the gradient vanished." * bool(
            moment.stopped
        )

    def boundary(w: Vector) -> Plot:
        score = view.field(lambda X: model.design(X) @ w)
        extra: list[Mark] = [Contour(score, side * np.log(9), "0.1, 0.9", "muted", True) for side in (-1, 1)]
        if len(data.features) == 1:
            across = view.x.across(60)
            extra = [Curve(across, sigmoid(model.design(across[:, None]) @ w), "y", 2)]
        return view.plot(*extra, score=lambda X: model.design(X) @ w)

    def curve(w: Vector) -> Plot:
        scores = Phi[drawn] @ w
        reach = 6 * 2 ** np.ceil(np.log2(max(np.abs(scores).max() / 6, 1)))
        axis = Axis("wᵀφ", -reach, reach)
        marks: list[Mark] = [Rule(x=0), Curve(axis.across(61), sigmoid(axis.across(61)), "y = σ(wᵀφ)", 2)]
        marks += [Points(scores[t[drawn] == k], k, "", k) for k in (0, 1)]
        return Plot("Targets against scores", axis, Axis("t", -0.05, 1.05), marks)

    def show(moment: Moment[Update]) -> View:
        now, time = moment.now, Axis.steps(moment.n, limit)
        charts = [boundary(now.w), curve(now.w)]
        for name, title, label in (("loss", "Cross-entropy", "L"), ("norm", "Size of the weights", "‖w‖")):
            line = moment.curve(name, name)
            top = 2 ** np.ceil(np.log2(max(1.05 * np.max(line.y), 1)))
            charts.append(Plot(title, time, Axis(label, 0, top), [line]))
        charts.append(error_plot(moment, limit))
        if moment.n == 0:
            return View(charts, [slope, rule], narrate(moment))
        old, j = moment.before.w, int(np.abs(now.direction).argmax())
        update = Calc(
            rf"{rule}, \quad {slope}", "w - alpha*g", now.w, {"w": old, "alpha": now.rate, "g": now.direction}
        )
        one = Calc("", "w - alpha*g", now.w[j], {"w": old[j], "alpha": now.rate, "g": now.direction[j]})
        name = model.name(j)
        part = "its entry of H⁻¹∇L is" if newton else f"∂L/∂{name} ="
        ask = f"{name} = @w, α = @alpha and {part} @g. What is the new {name}?"
        return View(charts, [update], narrate(moment), Predict(ask, one, old[j]))

    return Run(
        first=Update(0 * w0, 0 * w0, 0, w0),
        steps=steps,
        limit=limit,
        show=show,
        result=lambda end: {
            "w": model.raw(end.now.w),
            "loss": loss(end.now.w),
            "error": wrong(end.now.w) / len(t),
        },
        track=lambda step: {
            "loss": loss(step.w),
            "norm": size(step.w),
            "error": wrong(step.w) / len(t),
        },
        diverged=lambda step: not np.abs(step.w).max() < 1e9 * (1 + np.abs(w0).max()),
        subject=data.name,
        notes=design.notes,
        unused=design.unused,
        adjusted=design.adjusted,
        editable=view.editable,
    )


LAB = old_lab(
    "logistic-regression",
    "Logistic regression",
    [
        replace(DATASET, default="overlap"),
        SOLVER,
        ALPHA,
        LAMBDA,
        SCALING,
        W0,
        STEPS,
        SAMPLES,
        INTERCEPT,
        LABELLED_POINTS,
    ],
    start,
    [logistic_descent, logistic_newton],
    [
        Preset(
            "Separable",
            "With no penalty the weights grow for ever and the dotted band closes. With λ = 1 they settle.",
            {"dataset": "separable", "steps": 500},
            lambda run: (np.diff(run.end.values("norm")) > 0).all() and run.other.end.stopped == "finished",
            Versus({"lambda": 1}),
        ),
        Preset(
            "Newton",
            "Newton's method uses the curvature too, and reaches the minimum in under ten steps.",
            {"solver": "newton"},
            lambda run: run.end.stopped == "finished" and run.other.end.n > 100,
            Versus({"solver": "gradient"}),
        ),
        Preset(
            "XOR",
            "The sigmoid bends the output, not the boundary. On XOR the best fit says about ½ everywhere.",
            {"dataset": "xor"},
            lambda run: run.result["loss"] > 0.95 * 40 * np.log(2),
        ),
        Preset(
            "Against an SVM",
            "Every point pulls on the logistic boundary, and only the nearest few on the SVM's, so the two differ.",
            {"dataset": "separable", "samples": 20, "lambda": 1, "solver": "newton"},
            lambda run: (
                run.result["error"] == run.other.result["error"] == 0
                and degrees_between(run.result["w"], run.other.result["w"]) > 15
            ),
            Versus({"scaling": "none"}, "svm"),
            seed=2,
        ),
    ],
    file="table",
    rivals=["perceptron", "svm", "soft-margin"],
)
