"""The logistic-regression lab."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Vector
from algorithms.classification.discriminants import degrees_between
from algorithms.classification.logistic_regression import (
    Update,
    gradient,
    hessian,
    logistic_descent,
    logistic_newton,
    loss,
    newton_update,
    runs_away,
    update,
)
from algorithms.errors import Unsolvable
from algorithms.probabilities import sigmoid
from lessons.kit import (
    LABELLED_POINTS,
    Axis,
    Calc,
    Chart,
    Contour,
    Curve,
    Lab,
    Mark,
    Moment,
    Numbers,
    Plot,
    Points,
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
)
from lessons.linear_classification.logistic_regression.descent import (
    ALPHA,
    LAMBDA,
    NO_MAXIMUM,
    SCALING,
    SOLVER,
    STEPS,
    Design,
    misclassified,
)
from lessons.views.boundary import DATASET, MOST_FEATURES, SAMPLES, BoundaryView, error_plot, labelled_table
from lessons.views.fit import MOST_DRAWN
from lessons.views.linear import INTERCEPT

W0 = Numbers("w0", (), "Starting weights in the data's units, the intercept first", "1,-2,1")
PRESETS = [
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
]


class LogisticRegression(Lab[Update]):
    title = "Logistic regression"
    params = [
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
    ]
    file = "table"
    rivals = ["perceptron", "svm", "soft-margin"]
    presets = PRESETS

    def __init__(self, setup: Setup) -> None:
        data = labelled_table(setup, 2, MOST_FEATURES, one_class=True)
        self.design = design = Design(setup, data, 1 / 4)
        self.Phi, self.t, self.model, self.view = design.Phi, data.t, design.model, BoundaryView(data)
        self.w0, self.penalised = self.model.starting(setup[W0]), setup[LAMBDA] > 0
        stride = len(data.t) // MOST_DRAWN + 1
        self.drawn = np.concatenate([np.flatnonzero(data.t == k)[::stride] for k in (0, 1)])
        slope = r"\nabla L = \sum_n (y_n - t_n) \phi_n" + (r" + \lambda w" if self.penalised else "")
        if design.newton:
            self.rules, self.loops = [newton_update, gradient, hessian], [logistic_newton]
            self.formulas = [slope + r", \quad H = \nabla^2 L", r"w \leftarrow w - \alpha H^{-1} \nabla L"]
        else:
            self.rules, self.loops = [gradient, update], [logistic_descent]
            self.formulas = [
                slope + r", \quad y_n = \sigma(w^\top \phi_n)",
                r"w \leftarrow w - \alpha \nabla L",
            ]
        self.limit, self.subject, self.editable = design.limit, data.name, self.view.editable
        self.notes, self.unused, self.adjusted = design.notes, design.unused, design.adjusted

    def updates(self) -> Iterator[Update]:
        if self.design.newton:
            return logistic_newton(self.Phi, self.t, self.w0, self.design.penalty)
        return logistic_descent(self.Phi, self.t, self.w0, self.design.alpha, self.design.penalty)

    def steps(self, rng: Generator) -> Iterator[Update]:
        w = self.w0
        for step in self.updates():
            w = step.w
            yield step
        if not self.penalised and runs_away(self.Phi, self.t, w):
            raise Unsolvable(NO_MAXIMUM)

    def diverged(self, step: Update) -> bool:
        return not np.abs(step.w).max() < 1e9 * (1 + np.abs(self.w0).max())

    def weights(self, step: Update | None) -> Vector:
        return step.w if step else self.w0

    def loss(self, w: Vector) -> float:
        return loss(w, self.Phi, self.t, self.design.penalty)

    def norm(self, w: Vector) -> float:
        """In the data's units, without the intercept."""
        return float(np.linalg.norm(self.model.raw(w)[int(self.model.intercept) :]))

    def wrong(self, w: Vector) -> int:
        return int(np.count_nonzero((self.Phi @ w > 0) != self.t))

    def picture(self, moment: Moment[Update]) -> list[Chart]:
        w = self.weights(moment.now)
        charts: list[Chart] = [self.boundary(w), self.scores_plot(w)]
        for name, title, label in (("loss", "Cross-entropy", "L"), ("norm", "Size of the weights", "‖w‖")):
            line = moment.curve(name, name)
            top = 2 ** np.ceil(np.log2(max(1.05 * np.max(line.y), 1)))
            charts.append(Plot(title, Axis.steps(moment.n, self.limit), Axis(label, 0, top), [line]))
        return [*charts, error_plot(moment, self.limit)]

    def boundary(self, w: Vector) -> Plot:
        score = self.view.field(lambda X: self.model.design(X) @ w)
        extra: list[Mark] = [Contour(score, side * np.log(9), "0.1, 0.9", "muted", True) for side in (-1, 1)]
        if len(self.view.table.features) == 1:
            across = self.view.x.across(60)
            extra = [Curve(across, sigmoid(self.model.design(across[:, None]) @ w), "y", 2)]
        return self.view.plot(*extra, score=lambda X: self.model.design(X) @ w)

    def scores_plot(self, w: Vector) -> Plot:
        scores, t = self.Phi[self.drawn] @ w, self.t[self.drawn]
        reach = 6 * 2 ** np.ceil(np.log2(max(np.abs(scores).max() / 6, 1)))
        axis = Axis("wᵀφ", -reach, reach)
        marks: list[Mark] = [Rule(x=0), Curve(axis.across(61), sigmoid(axis.across(61)), "y = σ(wᵀφ)", 2)]
        marks += [Points(scores[t == k], k, "", k) for k in (0, 1)]
        return Plot("Targets against scores", axis, Axis("t", -0.05, 1.05), marks)

    def opening(self) -> str:
        first = next(self.updates(), None)
        if first is None:
            return self.at_minimum(self.w0)
        if self.diverged(first):
            return self.divergence()
        return (
            f"The cross-entropy starts at {num(self.loss(self.w0))}. The weights act on {self.design.units}."
        )

    def at_minimum(self, w: Vector) -> str:
        errors = misclassified(self.wrong(w))
        return f"The gradient has vanished: this is the minimum, with loss {num(self.loss(w))}. {errors}"

    def divergence(self) -> str:
        return f"It diverged: the steps overshoot. The loss always falls while α < {num(self.design.safe)}."

    def narration(self, moment: Moment[Update]) -> str:
        w, (before, after) = moment.step.w, moment.values("loss")[-2:]
        if moment.stopped == "diverged":
            return self.divergence()
        if moment.stopped == "finished":
            return self.at_minimum(w)
        if after > before * (1 + 1e-9):
            return (
                f"The loss rose from {num(before, 4)} to {num(after, 4)}: "
                f"the step overshot. It always falls while α < {num(self.design.safe)}."
            )
        wrong = self.wrong(w)
        if not wrong and not self.penalised:
            return (
                f"Every point is right, yet a steeper σ always lowers the loss ({num(after)}), "
                f"so ‖w‖ = {num(self.norm(w))} grows without bound. A penalty λ would stop it."
            )
        old, new = num(before, 5), num(after, 5)
        change = f"The loss is steady at {new}." if old == new else f"The loss fell from {old} to {new}."
        cut_off = " The step limit came before the gradient vanished." if moment.stopped else ""
        return f"{change} {misclassified(wrong)}{cut_off}"

    def working(self, moment: Moment[Update]) -> Working:
        now, old, (slope, rule) = moment.step, self.weights(moment.before), self.formulas
        return [
            Calc(
                rf"{rule}, \quad {slope}",
                "w - alpha*g",
                now.w,
                {"w": old, "alpha": now.rate, "g": now.direction},
            )
        ]

    def question(self, moment: Moment[Update]) -> Questions:
        now, old = moment.step, self.weights(moment.before)
        j = int(np.abs(now.direction).argmax())
        one = Calc("", "w - alpha*g", now.w[j], {"w": old[j], "alpha": now.rate, "g": now.direction[j]})
        name = self.model.name(j)
        part = "its entry of H⁻¹∇L is" if self.design.newton else f"∂L/∂{name} ="
        return [Predict(f"{name} = @w, α = @alpha and {part} @g. What is the new {name}?", one, old[j])]

    def track(self, step: Update | None) -> Tracked:
        w = self.weights(step)
        return {"loss": self.loss(w), "norm": self.norm(w), "error": self.wrong(w) / len(self.t)}

    def result(self, end: Moment[Update]) -> Result:
        w = self.weights(end.now)
        return {"w": self.model.raw(w), "loss": self.loss(w), "error": self.wrong(w) / len(self.t)}
