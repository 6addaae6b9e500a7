"""The softmax-regression lab."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Array, Matrix
from algorithms.classification.softmax_regression import (
    Update,
    gradient,
    loss,
    newton_direction,
    runs_away,
    softmax_descent,
    softmax_newton,
    update,
)
from algorithms.errors import Unsolvable
from algorithms.probabilities import log_softmax, one_hot, softmax
from lessons.kit import (
    LABELLED_POINTS,
    Axis,
    Calc,
    Chart,
    Lab,
    Moment,
    Plot,
    Predict,
    Preset,
    Questions,
    Result,
    Setup,
    Tally,
    Tracked,
    Working,
    num,
    numbered,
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
from lessons.views.boundary import (
    ANY_DATASET,
    MOST_FEATURES,
    SAMPLES,
    BoundaryView,
    error_plot,
    labelled_table,
)
from lessons.views.linear import INTERCEPT

DATASET = replace(ANY_DATASET, default="three", options=(*ANY_DATASET.options, "in-a-row"))
RULE = r"w_k \leftarrow w_k - \alpha (\sum_n (y_{nk} - t_{nk}) \phi_n + \lambda w_k)"
NEWTON = r"W \leftarrow W - H^{-1} \nabla L, \quad H = \nabla^2 L"
SOFTMAX = r"y_k = e^{a_k} / \sum_j e^{a_j}"
PRESETS = [
    Preset(
        "Three in a row",
        "Least squares masks the middle class here. Softmax gives it a strip of its own.",
        {"dataset": "in-a-row", "samples": 90},
        lambda run: run.result["error"] < 0.02,
    ),
    Preset(
        "Penguins",
        "Three species, from the lengths of bill and flipper. Straight boundaries get over 90% right.",
        {"dataset": "penguins", "solver": "newton"},
        lambda run: run.result["error"] < 0.1 and run.end.stopped == "finished",
    ),
    Preset(
        "Rings",
        "Every region is convex, so no class can surround another.",
        {"dataset": "rings"},
        lambda run: run.result["error"] > 0.25,
    ),
]


class SoftmaxRegression(Lab[Update]):
    title = "Softmax regression"
    params = [
        DATASET,
        SOLVER,
        ALPHA,
        replace(LAMBDA, default=1),
        SCALING,
        STEPS,
        SAMPLES,
        INTERCEPT,
        LABELLED_POINTS,
    ]
    file = "table"
    presets = PRESETS

    def __init__(self, setup: Setup) -> None:
        self.data = data = labelled_table(setup, 10, MOST_FEATURES, one_class=True)
        self.design = design = Design(setup, data, 1 / 2)
        self.view, self.K, self.penalised = BoundaryView(data), len(data.classes), setup[LAMBDA] > 0
        self.Phi, self.T, self.penalty = design.Phi, one_hot(data.t, self.K), design.penalty[:, None]
        self.W0: Matrix = np.zeros((self.Phi.shape[1], self.K))
        if design.newton:
            self.rules, self.loops = [gradient, softmax], [softmax_newton, newton_direction]
            self.formulas = [NEWTON, SOFTMAX]
        else:
            self.rules, self.loops = [gradient, update, softmax], [softmax_descent]
            self.formulas = [RULE, SOFTMAX]
        self.limit, self.subject, self.editable = design.limit, data.name, self.view.editable
        self.notes, self.unused, self.adjusted = design.notes, design.unused, design.adjusted
        if setup.data and self.penalised:
            note = f"The loss includes a penalty with λ = {num(setup[LAMBDA])}; set lambda=0 for maximum likelihood."
            self.notes = (*design.notes, note)

    def updates(self) -> Iterator[Update]:
        if self.design.newton:
            return softmax_newton(self.Phi, self.T, self.W0, self.penalty)
        return softmax_descent(self.Phi, self.T, self.W0, self.design.alpha, self.penalty)

    def steps(self, rng: Generator) -> Iterator[Update]:
        W = self.W0
        for step in self.updates():
            W = step.W
            yield step
        if not self.penalised and runs_away(self.Phi, self.T, W):
            raise Unsolvable(NO_MAXIMUM)

    def diverged(self, step: Update) -> bool:
        return not np.abs(step.W).max() < 1e9

    def weights(self, step: Update | None) -> Matrix:
        return step.W if step else self.W0

    def loss(self, W: Matrix) -> float:
        return loss(W, self.Phi, self.T, self.penalty)

    def wrong(self, W: Matrix) -> int:
        return int(np.count_nonzero((self.Phi @ W).argmax(axis=1) != self.data.t))

    def worst_row(self, W: Matrix) -> int:
        """The row whose own class gets the least probability."""
        return int((self.T * log_softmax(self.Phi @ W)).sum(axis=1).argmin())

    def classify(self, X: Matrix, W: Matrix) -> Array:
        """While every score is 0 no class wins, which is shown as −1."""
        return np.asarray((self.design.model.design(X) @ W).argmax(axis=1) if W.any() else -np.ones(len(X)))

    def picture(self, moment: Moment[Update]) -> list[Chart]:
        W, losses = self.weights(moment.now), moment.curve("loss", "loss")
        row, time = self.worst_row(W), Axis.steps(moment.n, self.limit)
        y, k = softmax(self.Phi[row] @ W), int(self.data.t[row])
        return [
            self.view.plot(
                self.view.picked(row, ""), classify=lambda X: self.classify(X, W), title="The regions"
            ),
            Tally(f"p(class | row {row + 1})", self.data.classes, y, 1, [k], range(self.K)),
            Plot("Cross-entropy", time, Axis("L", 0, 1.05 * np.max(losses.y)), [losses]),
            error_plot(moment, self.limit),
        ]

    def opening(self) -> str:
        first = next(self.updates(), None)
        if first is None:
            return self.at_minimum(self.W0)
        if self.diverged(first):
            return self.overshoot(self.loss(self.W0))
        return f"Every score is 0, so each of the {self.K} classes has probability 1/{self.K} everywhere."

    def at_minimum(self, W: Matrix) -> str:
        return f"The gradient has vanished, at a loss of {num(self.loss(W))}. {misclassified(self.wrong(W))}"

    def overshoot(self, reached: float) -> str:
        return f"The step overshot, and the loss is {num(reached)}. It always falls while α < {num(self.design.safe)}."

    def narration(self, moment: Moment[Update]) -> str:
        before, after = moment.values("loss")[-2:]
        if moment.stopped == "finished":
            return self.at_minimum(moment.step.W)
        if moment.stopped == "diverged" or after > before * (1 + 1e-9):
            return self.overshoot(after)
        wrong = self.wrong(moment.step.W)
        if not wrong and not self.penalised:
            return f"Every point is right, so with no penalty the weights grow without bound. The loss is {num(after)}."
        errors = misclassified(wrong)
        if moment.stopped:
            return f"The step limit came before the gradient vanished, at a loss of {num(after, 5)}. {errors}"
        return (
            f"The loss is down to {num(after, 5)}. "
            f"{errors} The bars are the probabilities of ◉, the worst-fitted point."
        )

    def worked_share(self, W: Matrix) -> Predict | None:
        """The worst-fitted point's probability for its own class, if that is easy to work by hand."""
        row = self.worst_row(W)
        a, k = self.Phi[row] @ W, int(self.data.t[row])
        if self.K > 4 or np.abs(a).max() > 30:
            return None
        total = " + ".join(f"exp(a{j})" for j in range(self.K))
        listed = ", ".join(f"@a{j}" for j in range(self.K))
        ask = f"A point's scores become {listed}. What probability goes to the class that scores @a{k}?"
        return Predict(ask, Calc(SOFTMAX, f"exp(a{k})/({total})", softmax(a)[k], numbered("a", a)))

    def working(self, moment: Moment[Update]) -> Working:
        share = self.worked_share(moment.step.W)
        return [self.formulas[0], share.calc] if share else self.formulas

    def question(self, moment: Moment[Update]) -> Questions:
        share = self.worked_share(moment.step.W)
        return [share] if share else []

    def track(self, step: Update | None) -> Tracked:
        W = self.weights(step)
        return {"loss": self.loss(W), "error": self.wrong(W) / len(self.T)}

    def result(self, end: Moment[Update]) -> Result:
        raw = np.array([self.design.model.raw(w) for w in self.weights(end.now).T])
        return {"w": raw, "classes": self.data.classes, **self.track(end.now)}
