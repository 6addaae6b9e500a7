"""The softmax-regression lab."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Matrix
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
    Calc,
    Chart,
    Knob,
    Lab,
    Moment,
    Pick,
    Predict,
    Preset,
    Questions,
    Result,
    Setup,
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
from lessons.linear_classification.logistic_regression.shares import ShareView
from lessons.views.boundary import (
    ANY_DATASET,
    MOST_FEATURES,
    SAMPLES,
    labelled_table,
)
from lessons.views.linear import INTERCEPT

NINE_POINTS = "three-threes"
DATASET = replace(ANY_DATASET, default=NINE_POINTS, options=(NINE_POINTS, *ANY_DATASET.options, "in-a-row"))
PENALTY = replace(LAMBDA, default=1)
POOR_START = np.array([[0, 0, 0], [0.3, 0.4, -0.7], [-0.7, 0.7, 0]])  # for the nine points
SETTLED = 0.005  # A gradient below this is 0 to two decimals.
RULE = r"w_k \leftarrow w_k - \alpha (\sum_n (y_{nk} - t_{nk}) \phi_n + \lambda w_k)"
NEWTON = r"W \leftarrow W - H^{-1} \nabla L, \quad H = \nabla^2 L"
SOFTMAX = r"y_k = e^{a_k} / \sum_j e^{a_j}"
SCORES = r"a_k = w_k^\top \phi, \quad " + SOFTMAX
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
        PENALTY,
        SCALING,
        STEPS,
        SAMPLES,
        INTERCEPT,
        LABELLED_POINTS,
    ]
    knob = Knob(PENALTY, "λ", (0, 0.1, 0.3, 1, 3, 10))
    colours = {"ringed": "now"}
    file = "table"
    presets = PRESETS

    def __init__(self, setup: Setup) -> None:
        self.data = data = labelled_table(setup, 10, MOST_FEATURES, one_class=True)
        small = data.name == NINE_POINTS and setup[INTERCEPT] == "yes"
        setup = setup.with_defaults({"scaling": "none", "alpha": 0.05, "steps": 2000} if small else {})
        self.design = design = Design(setup, data, 1 / 2)
        self.K, self.penalised = len(data.classes), setup[LAMBDA] > 0
        self.Phi, self.T, self.penalty = design.Phi, one_hot(data.t, self.K), design.penalty[:, None]
        self.W0: Matrix = POOR_START if small else np.zeros((self.Phi.shape[1], self.K))
        # From W = 0 every row is fitted equally badly, so the first gradient decides which one is ringed.
        early = self.W0 if small else -design.safe / 2 * gradient(self.W0, self.Phi, self.T, self.penalty)
        self.view = ShareView(data, design.model, self.worst_row(early))
        if design.newton:
            self.rules, self.loops = [gradient, softmax], [softmax_newton, newton_direction]
            self.formulas = [NEWTON, SCORES]
        else:
            self.rules, self.loops = [gradient, update, softmax], [softmax_descent]
            self.formulas = [RULE, SCORES]
        self.limit, self.subject, self.editable = design.limit, data.name, self.view.editable
        self.notes, self.unused, self.adjusted = (
            design.notes,
            design.unused,
            {**design.adjusted, "steps": setup[STEPS]},
        )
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

    def changes(self, step: Update) -> bool:
        return bool(np.abs(step.gradient).max() >= SETTLED)

    def weights(self, step: Update | None) -> Matrix:
        return step.W if step else self.W0

    def loss(self, W: Matrix) -> float:
        return loss(W, self.Phi, self.T, self.penalty)

    def wrong(self, W: Matrix) -> int:
        return int(np.count_nonzero((self.Phi @ W).argmax(axis=1) != self.data.t))

    def worst_row(self, W: Matrix) -> int:
        """The row whose own class gets the least probability."""
        return int((self.T * log_softmax(self.Phi @ W)).sum(axis=1).argmin())

    def picture(self, moment: Moment[Update]) -> list[Chart]:
        return [self.drawing(moment), moment.gauge("loss", "loss L", optional=True)]

    def drawing(self, moment: Moment[Update], title: str = "") -> Chart:
        W = self.weights(moment.now)
        if moment.now is None:
            return self.view.draw("A big mark has a big error", W)
        if moment.stopped or not self.changes(moment.now):
            return self.view.draw(title or "The largest probability y wins", W)
        return self.view.draw(title or "Big errors pull the borders round", W, self.weights(moment.before))

    def opening(self) -> str:
        first = next(self.updates(), None)
        if first is None:
            return self.at_minimum(self.W0)
        if self.diverged(first):
            return self.overshoot(self.loss(self.W0))
        if self.W0.any():
            return "The weights start badly. A point is drawn larger the less probability its own class gets."
        return f"Every score is 0, so each of the {self.K} classes has probability 1/{self.K} everywhere."

    def at_minimum(self, W: Matrix) -> str:
        return f"At a loss of {num(self.loss(W))}, the gradient has vanished. {misclassified(self.wrong(W))}"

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
            return f"At a loss of {num(after, 5)}, the step limit came before the gradient vanished. {errors}"
        row = self.view.row
        old, new = (
            self.view.shares(self.weights(step))[self.view.t[row]] for step in (moment.before, moment.now)
        )
        return (
            "Each point raises its own class's score and lowers the others, by its error. "
            f"The ringed point's probability for its own class goes from {old:.2f} to {new:.2f}."
        )

    def worked_share(self, W: Matrix) -> Calc:
        """The ringed point's probability for its own class."""
        k, total = self.view.t[self.view.row], " + ".join(f"e{j}" for j in range(self.K))
        colours: dict[str, int | str] = {f"e{j}": j for j in range(self.K)}
        values = numbered("e", np.exp(self.view.scores(W)))
        return Calc(SOFTMAX, f"e{k}/({total})", self.view.shares(W)[k], values, colours=colours)

    def working(self, moment: Moment[Update]) -> Working:
        W = moment.step.W
        return [self.formulas[0], self.worked_share(W)] if self.view.by_hand(W) else self.formulas

    def question(self, moment: Moment[Update]) -> Questions:
        old, W, view = self.weights(moment.before), moment.step.W, self.view
        gains = view.shares(W) - view.shares(old)
        if gains.max() < 0.02 or not view.by_hand(W):
            return []
        verb, change = ("lose", -gains) if moment.n % 2 else ("gain", gains)
        return [
            Pick(
                f"At the ringed point, which class will {verb} most probability in this step?",
                view.names,
                np.flatnonzero(change > change.max() - 0.01).tolist(),
                why="Each point raises its own class's score, and lowers the others by their probability.",
                picture=view.draw("Before the step", old),
            ),
            Predict(
                f"These are the new scores. What probability does {view.names[view.t[view.row]]} get?",
                self.worked_share(W),
                seen=numbered("e", [float(f"{e:.3g}") for e in np.exp(view.scores(W))]),
                picture=view.draw("After the step", W, hidden=True),
                with_guess=lambda guess: self.drawing(moment, f"Your answer was {guess[0]:g}"),
            ),
        ]

    def track(self, step: Update | None) -> Tracked:
        W = self.weights(step)
        return {"loss": self.loss(W), "error": self.wrong(W) / len(self.T)}

    def result(self, end: Moment[Update]) -> Result:
        raw = np.array([self.design.model.raw(w) for w in self.weights(end.now).T])
        return {"w": raw, "classes": self.data.classes, **self.track(end.now)}
