"""The perceptron lab."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from algorithms.arrays import Vector
from algorithms.classification.mistake_bound import mistake_bound
from algorithms.classification.perceptron import Visit, perceptron, update
from lessons.data.table import Table
from lessons.kit import (
    LABELLED_POINTS,
    Calc,
    Chart,
    Gauge,
    Integer,
    Knob,
    Lab,
    Mark,
    Moment,
    Notes,
    Number,
    Numbers,
    Pick,
    Plot,
    Predict,
    Questions,
    Result,
    Setup,
    Tracked,
    Working,
    count,
    num,
    numbered,
)
from lessons.linear_classification.perceptron.plane import Plane
from lessons.linear_classification.perceptron.presets import PRESETS
from lessons.views import boundary
from lessons.views.boundary import MOST_FEATURES, SAMPLES, BoundaryView, labelled_table
from lessons.views.fit import MOST_DRAWN
from lessons.views.linear import INTERCEPT, Linear

DATASET = replace(boundary.LINEAR_DATASET, default="ten-points")
ALPHA = Number("alpha", 1, "The step size α", 0.001, 100)
W0 = Numbers("w0", (), "Starting weights, the intercept first", "1,-2,1")
PASSES = Integer("passes", 20, "The most passes over the rows", 1, 10_000, with_file="1000")
USUAL_VISITS = 100_000  # unless more passes are asked for
MOST_BY_HAND = 50  # rows
STANDARDISED = "The steps use standardised features (set alpha for raw ones); w is in the file's units."
RULE = r"w \leftarrow w + \alpha t \phi"
CHECK = r"t\, w^\top \phi \le 0 \quad \Rightarrow \quad " + RULE
FROM_THE_ORIGIN = {"intercept": "no", "w0": (-2.0, 1.0), "alpha": 0.5}  # for the ten points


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
    knob = Knob(ALPHA, "α", (0.05, 0.1, 0.2, 0.3, 0.5, 1, 2))
    formulas = [CHECK]
    colours = {"αtφ": "now", "old w": "ghost", "new w": "target", "✗": "bad"}
    spoken = {"n": lambda n: f"row {n + 1}"}
    file = "table"
    rivals = ["logistic-regression", "gaussian-discriminant", "svm", "soft-margin"]
    presets = PRESETS

    def __init__(self, setup: Setup) -> None:
        self.data = data = labelled_table(setup, 2, MOST_FEATURES, one_class=True)
        defaults: dict[str, object] = {}
        if (
            data.name == "ten-points"
            and len(setup[W0]) != 3
            and not (setup[INTERCEPT] == "yes" and "intercept" in setup.given)
        ):
            setup, defaults = setup.with_defaults(FROM_THE_ORIGIN), FROM_THE_ORIGIN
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
        self.adjusted = {**defaults, "passes": self.passes}
        self.plane = Plane(self.view, self.model, self.t)

    def steps(self, rng: Generator) -> Iterator[Visit]:
        return perceptron(self.Phi, self.t, self.w0, self.alpha)

    def weights(self, step: Visit | None) -> Vector:
        return step.w if step else self.w0

    def changes(self, step: Visit) -> bool:
        return step.mistake

    def picture(self, moment: Moment[Visit]) -> list[Chart]:
        updates = moment.now.updates if moment.now else 0
        sampled = len(self.watched) < len(self.t)
        return [
            self.boundary(moment),
            moment.gauge("error", "share wrong, sampled" if sampled else "share wrong"),
            Gauge("updates", updates),
            Notes("weights", [[(f"w = {num(self.weights(moment.now))}", "target")]]),
        ]

    def boundary(self, moment: Moment[Visit], *extra: Mark) -> Plot:
        now, w = moment.now, self.weights(moment.now)
        if now and now.mistake:
            return self.plane.plot(w, *self.plane.update(self.weights(moment.before), w, now.row), *extra)
        checked = [self.plane.ring(now.row, "right", "good")] if now and moment.stopped != "finished" else []
        return self.plane.plot(w, *checked, *self.plane.weights(w, "w", "target"), *extra)

    def promise(self) -> str:
        """What the convergence theorem says about this problem."""
        if not self.separable:
            shape = "straight boundary" if self.model.intercept else "boundary through the origin"
            return f"No {shape} separates these classes, so the updates will never stop."
        text = "The classes are separable, so the updates will stop"
        if math.isfinite(self.bound):
            return f"{text} after at most {num(self.bound)} of them."
        return f"{text}, though it may take very long."

    def opening(self) -> str:
        if self.plane.arrows and self.w0.any():
            arrow = "The arrow w points to the side that it calls +1, so each ✗ is wrong."
            return f"{arrow} Here φ is the point itself. {self.promise()}"
        negative, positive = self.data.classes
        return f"Here t = +1 for {positive[:20]} and −1 for {negative[:20]}. {self.promise()}"

    def narration(self, moment: Moment[Visit]) -> str:
        now, updates = moment.step, count(moment.step.updates, "update")
        if moment.stopped == "finished":
            allowed = f", and the bound was {num(self.bound)}" if math.isfinite(self.bound) else ""
            return f"Every point is right, so it stops. It made {updates}{allowed}."
        if moment.stopped == "limit":
            return f"Cut off after {count(self.passes, 'pass', 'passes')} and {updates}. {self.promise()}"
        row, target = now.row + 1, "+1" if self.t[now.row] > 0 else "−1"
        if not now.mistake:
            return f"Point {row} has t = {target}, and its score has the same sign, so w does not change."
        fault = "a score of 0, which counts as wrong" if now.score == 0 else "a score of the wrong sign"
        way = "towards it" if self.t[now.row] > 0 else "away from it"
        right = self.t[now.row] * (self.Phi[now.row] @ now.w) > 0
        outcome = "Now it is right." if right else "It is still wrong, but less so."
        return f"Point {row} has t = {target} and {fault}. Adding αtφ to the old w turns the new w {way}. {outcome}"

    def working(self, moment: Moment[Visit]) -> Working:
        now, phi = moment.step, self.Phi[moment.step.row]
        if moment.stopped == "finished":
            return [r"t\, w^\top \phi > 0"]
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
        }
        colours = {"w": "ghost", "alpha": "now", "t": "now", "phi": "now", "result": "target"}
        return Calc(RULE, "w + alpha*t*phi", now.w, values, colours=colours)

    def question(self, moment: Moment[Visit]) -> Questions:
        now, old, plane = moment.step, self.weights(moment.before), self.plane
        if not now.mistake:
            return []
        arrow = plane.weights(old, f"w = {num(old)}", "target")
        ringed = plane.ring(now.row, f"φ = {num(self.Phi[now.row])}")
        calc = self.new_weights(moment)
        new_w = Predict(
            "With α = @alpha, what is w after this mistake?"
            if plane.arrows
            else "w = @w, α = @alpha and the ringed point has φ = @phi. What is w after it?",
            calc,
            old,
            {"w": np.array([float(f"{x:.3g}") for x in old])} if plane.arrows else {},
            plane.plot(old, ringed, *arrow, wrong=False),
            lambda guess: self.boundary(moment, *plane.guess(guess)),
        )
        if not plane.small:
            return [new_w]
        # The rows since the last mistake were right, so the search began straight after it.
        first = int(np.flatnonzero(np.diff(moment.values("updates")[:-1], prepend=-1))[-1]) % len(self.t) + 1
        which = Pick(
            f"The points are checked in order, starting now at {first}. Which is the next mistake?",
            [f"point {row + 1}" for row in range(len(self.t))],
            [now.row],
            self.view.plane.tolist(),
            why="It is the first on the wrong side of the line.",
            picture=plane.plot(old, *arrow, wrong=False),
        )
        return [which, new_w]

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
