"""The gradient-descent lab."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import repeat

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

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
from lessons.kit import (
    POINTS,
    RUNS,
    Axis,
    Calc,
    Chart,
    Choice,
    Colour,
    Integer,
    Knob,
    Lab,
    Mark,
    Moment,
    Number,
    Panels,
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
    numbered,
)
from lessons.linear_regression.gradient_descent.asking import which_way
from lessons.linear_regression.gradient_descent.narration import (
    arrival,
    divergence,
    loss_change,
    overshot,
    progress,
)
from lessons.linear_regression.gradient_descent.picture import Fit, Landscape
from lessons.linear_regression.gradient_descent.presets import PRESETS
from lessons.linear_regression.gradient_descent.problem import (
    DATASET,
    FIVE_POINTS,
    LAMBDA,
    SCALING,
    W0,
    Problem,
)
from lessons.views.fit import FitView
from lessons.views.linear import INTERCEPT

ALPHA = Number("alpha", 0.3, "The step size α", 1e-9, 3)
BATCH = Choice("batch", "all", "The rows behind each gradient", ("all", "mini", "one"))
SIZE = Integer("size", 16, "Rows in a mini-batch", 1, 256, when={"batch": "mini"})
RATE = Choice("rate", "constant", "Keep α, or let it fall as 10α/(9 + k)", ("constant", "decaying"))
STEPS = Integer("steps", 200, "The most updates to make", 1, 100_000, with_file="20000")
NOISY_RUNS = replace(RUNS, when={"batch": "one"})
RULE = r"w \leftarrow w - \alpha \nabla L(w)"


class GradientDescent(Lab[Update]):
    title = "Gradient descent"
    params = [ALPHA, DATASET, BATCH, SIZE, RATE, LAMBDA, SCALING, W0, STEPS, NOISY_RUNS, INTERCEPT, POINTS]
    rules, loops = [update, gradient], [gradient_descent]
    knob = Knob(ALPHA, "α", (0.01, 0.03, 0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.3, 1.6, 2, 3))
    formulas = [RULE]
    colours = {"−∇L": "now", "−α∇L": "now", "α∇L(w)": "now", "errors": "bad", "least loss": "target"}
    file = "table"
    presets = PRESETS

    def __init__(self, setup: Setup) -> None:
        self.setup, self.problem = setup, Problem(setup, full_batches=setup[BATCH] == "all")
        problem, data = self.problem, self.problem.data
        self.bowl, self.fit, self.landscape = problem.bowl, Fit(problem), Landscape(problem)
        self.subject, self.notes, self.editable = data.name, problem.notes, FitView(data).editable
        N = len(data.t)
        self.size = N if setup[BATCH] == "all" else 1
        if setup[BATCH] == "mini":
            self.size = setup.with_defaults(problem.defaults)[SIZE]
        self.full_batches = self.size >= N
        self.alpha, self.limit = setup[ALPHA], setup[STEPS]
        if "alpha" not in setup.given and self.alpha * self.bowl.curvature > 1.5:
            self.alpha = float(f"{1 / self.bowl.curvature:.1g}")
        # A learner who is checking a step by hand wants to see it, however bad it is.
        allowed_growth = 1e9 if setup.data else 10 if data is FIVE_POINTS else 1e3
        self.ceiling = allowed_growth * (self.bowl.loss(problem.start) + data.t @ data.t / N + 1e-9)
        # A gradient below the tolerance counts as zero. The five points stop once nothing is seen to move.
        exact = 1e-10 * np.ptp(data.t) + 1e-13 * np.abs(data.t).max() or 1e-10
        self.tolerance = 1e-3 if data is FIVE_POINTS else exact
        certain = {"runs": "nothing in this run is random"} if self.full_batches or setup.data else {}
        self.unused = problem.unused | certain
        self.adjusted = {**problem.defaults, "alpha": self.alpha}

    def steps(self, rng: Generator) -> Iterator[Update]:
        problem, shuffler = self.problem, None if self.setup.data else rng
        return gradient_descent(
            problem.Phi,
            problem.data.t,
            problem.start,
            rates=repeat(self.alpha) if self.setup[RATE] == "constant" else decaying(self.alpha, 10),
            batches=repeat(EVERY_ROW) if self.full_batches else epochs(len(problem.Phi), self.size, shuffler),
            penalty=problem.penalty,
            tolerance=self.tolerance if self.full_batches else 0,
        )

    def weights(self, step: Update | None) -> Vector:
        return step.w if step else self.problem.start

    def path(self, moment: Moment[Update]) -> Matrix:
        """The first two weights, a row for each step so far."""
        return np.column_stack([moment.values(name) for name in numbered("w", self.problem.start[:2])])

    def picture(self, moment: Moment[Update]) -> list[Chart]:
        return [self.fit_and_bowl(moment), moment.gauge("loss", optional=True), self.losses(moment)]

    def fit_and_bowl(self, moment: Moment[Update], *extra: Mark) -> Panels:
        landscape, path = self.landscape, self.path(moment)
        w, old = self.weights(moment.now), self.weights(moment.before)
        marks = landscape.trail(path)
        if moment.now and moment.stopped != "finished":
            too_far = self.full_batches and overshot(self.bowl, old, w)
            title = f"Loss {loss_change(self.bowl, old, w)}" + (", overshot" if too_far else "")
            fit = self.fit.plot(w, old, moment.now.rows)
            marks += landscape.step(old, moment.now)
        else:
            title = f"Loss {num(self.bowl.loss(w))}: " + ("the bottom" if moment.n else "the start")
            fit = self.fit.plot(w)
        return Panels([fit, landscape.plot(title, path, *marks, landscape.point(w, "w", 1), *extra)])

    def losses(self, moment: Moment[Update]) -> Plot:
        losses, least = moment.curve("loss", "loss"), self.bowl.least
        top = max(self.bowl.loss(self.problem.start), least * 2, 1e-12)
        top *= 1.5 * 10 ** np.ceil(np.log10(max(np.max(losses.y) / top / 1.5, 1)))
        return Plot(
            "Loss by step",
            Axis.steps(moment.n, self.limit),
            Axis("loss", max(least * 0.7, top * 1e-8), top, log=True),
            [Rule(y=least, label="least loss", colour="target"), losses],
        )

    def joint_picture(self, moment: Moment[Update], rival: Rival) -> Chart | None:
        """Two paths share a bowl only if they descend the same loss."""
        other, landscape = rival.lab, self.landscape
        if not (isinstance(other, GradientDescent) and self.bowl.same_as(other.bowl)):
            return None
        mine, theirs = self.weights(moment.now), other.weights(rival.moment.now)
        paths = self.path(moment), other.path(rival.moment)
        marks = [*landscape.trail(paths[0], 1), *landscape.trail(paths[1], "rival")]
        marks += [
            landscape.point(mine, rival.names[0], 1),
            landscape.point(theirs, rival.names[1], "rival", "◆"),
        ]
        bowl = landscape.plot("Both paths down the loss", np.vstack(paths), *marks)
        return Panels([self.losses_of_both(moment, rival), bowl])

    def losses_of_both(self, moment: Moment[Update], rival: Rival) -> Plot:
        plot = self.losses(moment)
        theirs = replace(rival.moment.curve("loss", rival.names[1], "rival"), dotted=True)
        x = Axis.steps(max(moment.n, rival.moment.n), self.limit)
        return replace(plot, x=x, marks=[plot.marks[0], moment.curve("loss", rival.names[0], 1), theirs])

    def difference(self, moment: Moment[Update], rival: Rival) -> str:
        if not moment.n or "diverged" in (moment.stopped, rival.moment.stopped):
            return ""
        mine, theirs = (num(each.values("loss")[-1]) for each in (moment, rival.moment))
        return f"The loss is {mine} with {rival.names[0]}, and {theirs} with {rival.names[1]}."

    def opening(self) -> str:
        units = " The weights act on standardised features." if self.problem.scaled else ""
        if len(self.problem.start) == 1:
            return f"Each value of w on the right is one fit on the left. The curve is its loss.{units}"
        if len(self.problem.start) > 2:
            return (
                f"The bowl shows the loss over the first two weights, with the others at their best.{units}"
            )
        return f"Each point w on the right is one line on the left. The brighter the bowl, the lower the loss.{units}"

    def narration(self, moment: Moment[Update]) -> str:
        w = moment.step.w
        if moment.stopped == "diverged":
            return divergence(self.problem, self.full_batches)
        if moment.stopped == "finished":
            return arrival(self.problem, w)
        if moment.stopped == "limit" and num(w) != num(self.bowl.best):
            return f"The steps ran out at w = {num(w)}; the least loss is at {num(self.bowl.best)}."
        return progress(self.bowl, self.weights(moment.before), moment.step, self.full_batches)

    def working(self, moment: Moment[Update]) -> Working:
        return [self.new_weights(moment, slice(None))]

    def new_weights(self, moment: Moment[Update], which: int | slice) -> Calc:
        step, old = moment.step, self.weights(moment.before)
        values: dict[str, ArrayLike] = {"w": old[which], "alpha": step.rate, "g": step.gradient[which]}
        colours: dict[str, Colour] = {"w": "ghost", "alpha": "now", "g": "now", "result": 1}
        return Calc(RULE, "w - alpha*g", step.w[which], values, colours=colours)

    def question(self, moment: Moment[Update]) -> Questions:
        step, old = moment.step, self.weights(moment.before)
        j = int(np.abs(step.gradient[:2]).argmax())
        name = self.problem.model.name(j)

        def with_guess(guess: Vector) -> Chart:
            guessed = np.where(np.arange(len(old)) == j, guess[0], step.w)
            return self.fit_and_bowl(moment, self.landscape.point(guessed, "yours", "guess", "◆"))

        prompt = f"{name} = @w, α = @alpha and ∂L/∂{name} = @g. What is the new {name}?"
        number = Predict(prompt, self.new_weights(moment, j), old[j], with_guess=with_guess)
        # The bowl shows the way only for a full gradient of two weights, and not too near the bottom.
        if (
            self.full_batches
            and len(old) == 2
            and np.abs(old - self.bowl.best).max() > self.landscape.reach / 4
        ):
            return [which_way(self.fit, self.landscape, old, step.gradient), number]
        return [number]

    def track(self, step: Update | None) -> Tracked:
        w = self.weights(step)
        return {"loss": self.bowl.loss(w), **numbered("w", w[:2])}

    def diverged(self, step: Update) -> bool:
        return not self.bowl.loss(step.w) < self.ceiling

    def result(self, end: Moment[Update]) -> Result:
        w, raw = self.weights(end.now), self.problem.raw
        return {"w": raw(w), "loss": self.bowl.loss(w), "w_minimum": raw(self.bowl.best)}
