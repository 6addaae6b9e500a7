"""The gradient-descent lab."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import repeat

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Matrix, Vector
from algorithms.regression.gradient_descent import (
    EVERY_ROW,
    Update,
    decaying,
    epochs,
    gradient,
    gradient_descent,
    update,
)
from algorithms.regression.whitening import too_narrow, whitening
from lessons.kit import (
    POINTS,
    RUNS,
    Axis,
    Calc,
    Chart,
    Choice,
    Integer,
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
    numbered,
)
from lessons.linear_regression.gradient_descent.bowl import Bowl
from lessons.views.fit import FitView, auto_mpg, own_table
from lessons.views.linear import INTERCEPT, Linear

ALPHA = Number("alpha", 0.3, "The step size α", 1e-9, 3)
BATCH = Choice("batch", "all", "The rows behind each gradient", ("all", "mini", "one"))
SIZE = Integer("size", 16, "Rows in a mini-batch", 1, 256, when={"batch": "mini"})
RATE = Choice("rate", "constant", "Keep α, or let it fall as 10α/(9 + k)", ("constant", "decaying"))
LAMBDA = Number("lambda", 0, "The ridge penalty λ; the intercept is exempt", 0, 100)
SCALING = Choice("scaling", "standard", "Standardise the features first, or not", ("standard", "none"))
W0 = Numbers("w0", (), "Starting weights in the data's units, the intercept first", "10,2")
STEPS = Integer("steps", 200, "The most updates to make", 1, 100_000, with_file="20000")
NOISY_RUNS = replace(RUNS, when={"batch": "one"})
RULE = r"w \leftarrow w - \alpha \nabla L(w)"
STANDARDISED = "The steps use standardised features (scaling=none gives raw ones); w is in the file's units."
WHITENED = "The features are strongly correlated, so the steps use whitened ones; w is in the file's units."
PRESETS = [
    Preset(
        "Too bold",
        "With α = 3 every step lands twice as far from the minimum as it started, on the other side.",
        {"alpha": 3},
        lambda run: run.end.stopped == "diverged" and (np.diff(run.end.values("loss")) > 0).all(),
    ),
    Preset(
        "One sample",
        "One car a step. A constant rate keeps jittering about the minimum; a decaying one settles.",
        {"batch": "one", "alpha": 0.2, "steps": 500},
        lambda run: run.end.values("loss")[-100:].std() > 5 * run.other.end.values("loss")[-100:].std(),
        Versus({"rate": "decaying"}),
    ),
    Preset(
        "No scaling",
        "On raw weights the bowl is a narrow valley: w zigzags across it and has not arrived by step 200.",
        {"scaling": "none", "alpha": 0.18},
        lambda run: run.end.stopped == "limit" and run.result["loss"] > 9.6,
    ),
]


class GradientDescent(Lab[Update]):
    title = "Gradient descent"
    params = [ALPHA, BATCH, SIZE, RATE, LAMBDA, SCALING, W0, STEPS, NOISY_RUNS, INTERCEPT, POINTS]
    rules, loops = [update, gradient], [gradient_descent]
    formulas = [RULE]
    file = "table"
    presets = PRESETS

    def __init__(self, setup: Setup) -> None:
        data = own_table(setup) or auto_mpg()
        self.setup, self.fit, self.t = setup, FitView(data), data.t
        self.subject, self.notes, self.editable = data.name, data.notes, self.fit.editable
        self._choose_coordinates(data.X)
        self.bowl = Bowl(self.Phi, self.t, self.penalty, self.w0)
        N = len(self.t)
        self.size = setup[SIZE] if setup[BATCH] == "mini" else 1 if setup[BATCH] == "one" else N
        self.whole = self.size >= N
        self.alpha, self.limit = setup[ALPHA], setup[STEPS]
        if "alpha" not in setup.given and self.alpha * self.bowl.curvature > 1.5:
            self.alpha = float(f"{1 / self.bowl.curvature:.1g}")
        # A learner who is checking a step by hand wants to see it, however bad it is.
        self.ceiling = (1e9 if setup.data else 1e3) * (self.bowl.loss(self.w0) + self.t @ self.t / N + 1e-9)
        self.unused = {"runs": "nothing in this run is random"} if self.whole or setup.data else {}
        self.adjusted = {"alpha": self.alpha, "scaling": "standard" if self.scaled else "none"}

    def _choose_coordinates(self, X: Matrix) -> None:
        """The steps act on raw, standardised or whitened features."""
        setup = self.setup
        # With a file, α, λ and w0 mean what they would on paper, unless the learner asks for scaling.
        on_paper = setup.data is not None and "scaling" not in setup.given
        self.scaled = setup[SCALING] == "standard" and not (on_paper and setup.given & {"alpha", "w0"})
        self.model = Linear(setup, X, self.scaled)
        self.Phi, spread = self.model.design(X), self.model.scaling.spread
        self.penalty = self.model.penalties(setup[LAMBDA] / (spread**2 if on_paper else np.ones_like(spread)))
        self.w0 = self.model.starting(setup[W0])
        self.axes: Matrix = np.eye(len(self.w0))
        if on_paper and self.scaled and setup[BATCH] == "all" and too_narrow(self.Phi, self.penalty):
            self.axes, self.penalty = whitening(self.Phi, self.penalty)
            self.Phi = self.Phi @ self.axes
            self.notes = (*self.notes, WHITENED)
        elif setup.data and self.scaled:
            self.notes = (*self.notes, STANDARDISED)

    def steps(self, rng: Generator) -> Iterator[Update]:
        t, shuffler = self.t, None if self.setup.data else rng
        flat = 1e-10 * np.ptp(t) + 1e-13 * np.abs(t).max() or 1e-10  # a gradient that counts as zero
        return gradient_descent(
            self.Phi,
            t,
            self.w0,
            rates=repeat(self.alpha) if self.setup[RATE] == "constant" else decaying(self.alpha, 10),
            batches=repeat(EVERY_ROW) if self.whole else epochs(len(t), self.size, shuffler),
            penalty=self.penalty,
            tolerance=flat if self.whole else 0,
        )

    def _weights(self, step: Update | None) -> Vector:
        return step.w if step else self.w0

    def _raw(self, w: Vector) -> Vector:
        return self.model.raw(self.axes @ w)

    def picture(self, moment: Moment[Update]) -> list[Chart]:
        now, bowl, model = moment.now, self.bowl, self.model
        w = self.axes @ self._weights(now)
        picked = () if now is None or isinstance(now.rows, slice) else now.rows
        if len(w) > 1:
            path = bowl.plot(moment.values("w0"), moment.values("w1"), (model.name(0), model.name(1)))
        else:
            path = bowl.plot_one(moment.values("w0"), model.name(0))
        return [self.fit.plot(lambda X: model.design(X) @ w, picked=picked), path, self._losses(moment)]

    def _losses(self, moment: Moment[Update]) -> Plot:
        losses, least = moment.curve("loss", "loss"), self.bowl.least
        top = max(self.bowl.loss(self.w0), least * 2, 1e-12)
        top *= 1.5 * 10 ** np.ceil(np.log10(max(np.max(losses.y) / top / 1.5, 1)))
        return Plot(
            "Loss by step",
            Axis.steps(moment.n, self.limit),
            Axis("loss", max(least * 0.7, top * 1e-8), top, log=True),
            [Rule(y=least, label="minimum"), losses],
        )

    def opening(self) -> str:
        units = "standardised features" if self.scaled else "the features as they are"
        start, least = num(self.bowl.loss(self.w0)), num(self.bowl.least)
        return f"The loss starts at {start}; its minimum is {least}. The weights act on {units}."

    def narration(self, moment: Moment[Update]) -> str:
        return self._ending(moment) or self._progress(moment)

    def _stability(self) -> str:
        return f"steps are stable only while α < 2/(largest curvature) = {num(2 / self.bowl.curvature)}"

    def _ending(self, moment: Moment[Update]) -> str:
        w = moment.step.w
        if moment.stopped == "diverged":
            why = self._stability() if self.whole else "small batches need a smaller α than full ones"
            why += "" if self.scaled else "; scaling=standard evens out the curvatures"
            return f"It diverged: each step overshoots the minimum by more than the last. Here {why}."
        if moment.stopped == "finished":
            return f"The gradient has vanished: this is the minimum, with loss {num(self.bowl.loss(w))}."
        if moment.stopped == "limit":
            found, best = num(self._raw(w)), num(self._raw(self.bowl.best))
            if found != best:
                return f"The steps ran out at w = {found}, in the data's units; the minimum is at {best}."
        return ""

    def _progress(self, moment: Moment[Update]) -> str:
        before, after = self.bowl.loss(self._weights(moment.before)), self.bowl.loss(moment.step.w)
        digits = 3 if num(before) != num(after) else 6
        old, new = num(before, digits), num(after, digits)
        if old == new:
            return f"The loss stays at {new}; its minimum is {num(self.bowl.least, 6)}."
        if after > before:
            why = (
                f"The step overshot: {self._stability()}."
                if self.whole
                else "This batch disagreed with the rest."
            )
            return f"The loss rose from {old} to {new}. {why}"
        most = self.model.name(int(np.abs(moment.step.gradient).argmax()))
        return f"The loss fell from {old} to {new}. {most} moved most, because its part of the gradient is the largest."

    def working(self, moment: Moment[Update]) -> Working:
        step, old = moment.step, self._weights(moment.before)
        return [Calc(RULE, "w - alpha*g", step.w, {"w": old, "alpha": step.rate, "g": step.gradient})]

    def question(self, moment: Moment[Update]) -> Questions:
        step = moment.step
        j = int(np.abs(step.gradient).argmax())
        name, old = self.model.name(j), self._weights(moment.before)[j]
        new = Calc("", "w - alpha*g", step.w[j], {"w": old, "alpha": step.rate, "g": step.gradient[j]})
        return [Predict(f"{name} = @w, α = @alpha and ∂L/∂{name} = @g. What is the new {name}?", new, old)]

    def track(self, step: Update | None) -> Tracked:
        w = self._weights(step)
        return {"loss": self.bowl.loss(w), **numbered("w", w[:2])}

    def diverged(self, step: Update) -> bool:
        return not self.bowl.loss(step.w) < self.ceiling

    def result(self, end: Moment[Update]) -> Result:
        w = self._weights(end.now)
        return {"w": self._raw(w), "loss": self.bowl.loss(w), "w_minimum": self._raw(self.bowl.best)}
