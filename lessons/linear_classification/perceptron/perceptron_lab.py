"""The perceptron lab."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from algorithms.arrays import Vector
from algorithms.classification.discriminants import degrees_between
from algorithms.classification.mistake_bound import mistake_bound
from algorithms.classification.perceptron import Visit, perceptron, update
from lessons.data.table import Table
from lessons.kit import (
    LABELLED_POINTS,
    Axis,
    Calc,
    Chart,
    Contour,
    Integer,
    Lab,
    Mark,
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
    count,
    num,
    numbered,
)
from lessons.views.boundary import DATASET, MOST_FEATURES, SAMPLES, BoundaryView, error_plot, labelled_table
from lessons.views.fit import MOST_DRAWN
from lessons.views.linear import INTERCEPT, Linear

ALPHA = Number("alpha", 1, "The step size α", 0.001, 100)
W0 = Numbers("w0", (), "Starting weights, the intercept first", "1,-2,1")
PASSES = Integer("passes", 20, "The most passes over the rows", 1, 10_000, with_file="1000")
USUAL_VISITS = 100_000  # unless more passes are asked for
MOST_BY_HAND = 50  # rows
STANDARDISED = "The steps use standardised features (set alpha for raw ones); w is in the file's units."
RULE = r"w \leftarrow w + \alpha t \phi"
CHECK = r"t\, w^\top \phi \le 0 \quad \Rightarrow \quad " + RULE
PRESETS = [
    Preset(
        "Another start",
        "Two starting points, two different boundaries. "
        "Both make no mistakes, and the perceptron prefers neither.",
        {"w0": "4,-3,5"},
        lambda run: (
            run.result["error"] == run.other.result["error"] == 0
            and degrees_between(run.result["w"], run.other.result["w"]) > 3
        ),
        Versus({"w0": ""}),
    ),
    Preset(
        "XOR cycles",
        "No line separates the corners of XOR. After one pass the weights are back where they began.",
        {"points": "0,0,0;0,1,1;1,0,1;1,1,0"},
        lambda run: run.end.stopped == "diverged" and not run.result["w"].any(),
    ),
    Preset(
        "Overlap",
        "When the classes overlap it never settles, and its last boundary is worse than its best.",
        {"dataset": "overlap"},
        lambda run: run.end.stopped == "limit" and run.result["error"] > run.end.values("error").min(),
    ),
    Preset(
        "Against an SVM",
        "Both get every point right. The perceptron stops at the first such line; "
        "the SVM finds the one with the widest margin.",
        {"samples": 20},
        lambda run: (
            run.result["error"] == run.other.result["error"] == 0
            and degrees_between(run.result["w"], run.other.result["w"]) > 15
        ),
        Versus(lab="svm"),
        seed=5,
    ),
]


def _wants_scaling(setup: Setup, data: Table) -> bool:
    """Whether a file is real data, not an exercise, whose raw features promise no end within the usual visits."""
    if not setup.data or setup.given & {"alpha", "w0", "passes"} or len(data.t) <= MOST_BY_HAND:
        return False
    Phi = Linear(setup, data.X).design(data.X)
    return mistake_bound(Phi, 2 * data.t - 1, np.zeros(Phi.shape[1])) > USUAL_VISITS


class Perceptron(Lab[Visit]):
    title = "The perceptron"
    params = [DATASET, ALPHA, W0, PASSES, SAMPLES, INTERCEPT, LABELLED_POINTS]
    rules, loops = [update], [perceptron]
    formulas = [CHECK]
    spoken = {"n": lambda n: f"row {n + 1}"}
    file = "table"
    rivals = ["logistic-regression", "svm", "soft-margin"]
    presets = PRESETS

    def __init__(self, setup: Setup) -> None:
        self.data = data = labelled_table(setup, 2, MOST_FEATURES, one_class=True)
        scaled, N = _wants_scaling(setup, data), len(data.t)
        self.model, self.view = Linear(setup, data.X, scaled), BoundaryView(data)
        self.Phi, self.t = self.model.design(data.X), 2 * data.t - 1
        self.alpha, self.w0 = setup[ALPHA], self.model.starting(setup[W0])
        self.passes = setup[PASSES]
        if "passes" not in setup.given:
            self.passes = min(self.passes, math.ceil(USUAL_VISITS / N))
        self.bound = float(np.floor(mistake_bound(self.Phi, self.t, self.w0, self.alpha) * (1 + 1e-9)))
        # On badly scaled features the margin can be too thin to measure, and yet be there.
        even = Linear(setup, data.X, scaled=True).design(data.X)
        self.separable = math.isfinite(self.bound) or math.isfinite(mistake_bound(even, self.t, 0 * self.w0))
        self.signed = self.t[:, None] * self.Phi
        self.watched = self.signed[np.sort(setup.rng(1).permutation(N)[:: N // MOST_DRAWN + 1])]
        self.limit, self.subject, self.editable = self.passes * N, data.name, self.view.editable
        self.notes = (*data.notes, STANDARDISED) if scaled else data.notes
        self.adjusted = {"passes": self.passes}

    def steps(self, rng: Generator) -> Iterator[Visit]:
        return perceptron(self.Phi, self.t, self.w0, self.alpha)

    def weights(self, step: Visit | None) -> Vector:
        return step.w if step else self.w0

    def picture(self, moment: Moment[Visit]) -> list[Chart]:
        sampled = len(self.watched) < len(self.t)
        title = "Share misclassified (of a sample)" if sampled else "Share misclassified"
        return [self.boundary(moment), error_plot(moment, self.limit, title), self.updates_plot(moment)]

    def boundary(self, moment: Moment[Visit]) -> Plot:
        now, w, old = moment.now, self.weights(moment.now), self.weights(moment.before)
        extra: list[Mark] = []
        if now and moment.stopped != "finished":
            if now.mistake:
                old_score = self.view.field(lambda X: self.model.design(X) @ old)
                extra.append(self.view.picked(now.row, "wrong", colour="bad"))
                extra.append(Contour(old_score, 0, "", "muted", dotted=True))
            else:
                extra.append(self.view.picked(now.row, "right", colour="good"))
        return self.view.plot(*extra, score=lambda X: self.model.design(X) @ w)

    def updates_plot(self, moment: Moment[Visit]) -> Plot:
        updates = moment.now.updates if moment.now else 0
        top = self.bound if 0 < self.bound <= 200 else Axis.steps(updates, 10**12).high
        marks: list[Mark] = []
        if math.isfinite(self.bound):
            marks.append(Rule(y=self.bound, label=f"bound {num(self.bound)}", colour="warning"))
        marks.append(moment.curve("updates", "made"))
        made = Axis("updates", 0, 1.1 * top, whole=True)
        return Plot("Updates so far", Axis.steps(moment.n, self.limit), made, marks)

    def promise(self) -> str:
        """What the convergence theorem says about this problem."""
        if not self.separable:
            shape = "straight boundary" if self.model.intercept else "boundary through the origin"
            return f"No {shape} separates these classes, so the updates will never stop."
        text = "The classes are separable, so the updates will stop"
        if math.isfinite(self.bound):
            return f"{text} after at most {num(self.bound)}."
        return f"{text}, though it may take very long."

    def opening(self) -> str:
        negative, positive = self.data.classes
        return f"Here t = +1 for {positive[:20]} and −1 for {negative[:20]}. {self.promise()}"

    def narration(self, moment: Moment[Visit]) -> str:
        now, updates = moment.step, count(moment.step.updates, "update")
        if moment.stopped == "finished":
            allowed = f"; the mistake bound allowed {num(self.bound)}" if math.isfinite(self.bound) else ""
            return f"Every row is right, so it stops. It made {updates}{allowed}."
        if moment.stopped == "limit":
            return f"Cut off after {count(self.passes, 'pass', 'passes')} and {updates}. {self.promise()}"
        target = "+1" if self.t[now.row] > 0 else "−1"
        text = f"Pass {(moment.n - 1) // len(self.t) + 1}, row {now.row + 1}: t = {target} and"
        if not now.mistake:
            return f"{text} the score {num(now.score)} has the same sign, so w does not change."
        if now.score == 0:
            fault = "a score of 0 counts as a mistake"
        else:
            fault = f"the score {num(now.score)} has the wrong sign"
        new_score = self.Phi[now.row] @ now.w
        return f"{text} {fault}. Update {now.updates:,} moves this row's score to {num(new_score)}."

    def working(self, moment: Moment[Visit]) -> Working:
        now, phi = moment.step, self.Phi[moment.step.row]
        check: Calc | str = CHECK
        if len(phi) <= 4:
            terms = ["w0" if self.model.intercept and j == 0 else f"w{j}*x{j}" for j in range(len(phi))]
            values = numbered("w", self.weights(moment.before)) | numbered("x", phi)
            check = Calc(r"w^\top \phi", " + ".join(terms), now.score, values)
        return [check, self.new_weights(moment)] if now.mistake else [check]

    def new_weights(self, moment: Moment[Visit]) -> Calc:
        now = moment.step
        values: dict[str, ArrayLike] = {
            "w": self.weights(moment.before),
            "alpha": self.alpha,
            "t": self.t[now.row],
            "phi": self.Phi[now.row],
            "score": now.score,
        }
        return Calc(RULE, "w + alpha*t*phi" if now.mistake else "w", now.w, values)

    def question(self, moment: Moment[Visit]) -> Questions:
        ask = "w = @w and α = @alpha. The next row has φ = @phi, t = @t and score @score. What is w after it?"
        return [Predict(ask, self.new_weights(moment))]

    def track(self, step: Visit | None) -> Tracked:
        wrong = np.count_nonzero(self.watched @ self.weights(step) <= 0)
        return {"error": wrong / len(self.watched), "updates": step.updates if step else 0}

    def result(self, end: Moment[Visit]) -> Result:
        w = self.weights(end.now)
        return {
            "w": self.model.raw(w),
            "updates": end.now.updates if end.now else 0,
            "error": np.mean(self.signed @ w <= 0),
            "separable": self.separable,
            "mistake_bound": self.bound,
        }
