"""The logistic-regression lab."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from algorithms.arrays import Vector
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
from lessons.kit import (
    LABELLED_POINTS,
    Calc,
    Chart,
    Gauge,
    Knob,
    Lab,
    Mark,
    Moment,
    Numbers,
    Panels,
    Plot,
    Questions,
    Result,
    Rival,
    Setup,
    Tracked,
    Working,
    count,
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
)
from lessons.linear_classification.logistic_regression.logistic_presets import PRESETS
from lessons.linear_classification.logistic_regression.pull_questions import pull_questions
from lessons.linear_classification.logistic_regression.pulls import KEY, PullView
from lessons.views.boundary import LINEAR_DATASET, MOST_FEATURES, SAMPLES, labelled_table
from lessons.views.linear import INTERCEPT

W0 = Numbers("w0", (), "Starting weights in the data's units, the intercept first", "1,-2,1")
POOR_START = {"w0": (-1.0, -0.5, -1.5), "alpha": 0.1, "scaling": "none"}  # for the twelve points
BALANCED = 0.005  # A gradient below this is 0 to two decimals.


def _progress(name: str, moment: Moment[Update]) -> str:
    """How far one run of a comparison has come."""
    loss_now, norm = num(moment.values("loss")[-1], 4), num(moment.values("norm")[-1])
    if moment.stopped == "finished":
        return f"With {name}, it settled in {count(moment.n, 'step')} at L = {loss_now} and ‖w‖ = {norm}."
    return f"With {name}, L = {loss_now} and ‖w‖ = {norm}."


class LogisticRegression(Lab[Update]):
    title = "Logistic regression"
    params = [
        replace(LINEAR_DATASET, default="twelve-points"),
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
    knob = Knob(ALPHA, "α", (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2))
    colours = {"old line": "ghost", "new line": "target", "ringed": "now", "rope": "now", "●": 0, "▲": 1}
    file = "table"
    rivals = ["perceptron", "gaussian-discriminant", "svm", "soft-margin"]
    presets = PRESETS

    def __init__(self, setup: Setup) -> None:
        data = labelled_table(setup, 2, MOST_FEATURES, one_class=True)
        start = POOR_START if data.name == "twelve-points" and setup[INTERCEPT] == "yes" else {}
        setup = setup.with_defaults(start)
        self.design = design = Design(setup, data, 1 / 4)
        self.Phi, self.t, self.model = design.Phi, data.t, design.model
        self.view = PullView(data, self.model)
        self.w0, self.penalised = self.model.starting(setup[W0]), setup[LAMBDA] > 0
        self.slope = r"\nabla L = \sum_n (y_n - t_n) \phi_n" + (r" + \lambda w" if self.penalised else "")
        if design.newton:
            self.rules, self.loops = [newton_update, gradient, hessian], [logistic_newton]
            self.rule = r"w \leftarrow w - \alpha H^{-1} \nabla L"
        else:
            self.rules, self.loops = [gradient, update], [logistic_descent]
            self.rule = r"w \leftarrow w - \alpha \nabla L"
        features = r", \quad \phi = (1, x_1, x_2)" if self.model.intercept and data.X.shape[1] == 2 else ""
        self.formulas, self.from_file = [self.slope + features, self.rule], setup.data is not None
        self.limit, self.subject, self.editable = design.limit, data.name, self.view.editable
        self.notes, self.unused, self.adjusted = design.notes, design.unused, {**start, **design.adjusted}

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

    def changes(self, step: Update) -> bool:
        return bool(np.abs(step.gradient).max() >= BALANCED)

    def weights(self, step: Update | None) -> Vector:
        return step.w if step else self.w0

    def loss(self, w: Vector) -> float:
        return loss(w, self.Phi, self.t, self.design.penalty)

    def norm(self, w: Vector) -> float:
        """In the data's units, without the intercept."""
        return float(np.linalg.norm(self.model.raw(w)[int(self.model.intercept) :]))

    def wrong(self, w: Vector) -> int:
        return int(np.count_nonzero((self.Phi @ w > 0) != self.t))

    def separates(self, w: Vector) -> bool:
        """Whether w gets every point right with no penalty to stop its growth."""
        return not self.penalised and not self.wrong(w)

    def picture(self, moment: Moment[Update]) -> list[Chart]:
        old, w = self.weights(moment.before), self.weights(moment.now)
        return [
            self.boundary(moment),
            KEY,
            moment.gauge("loss", "loss L"),
            Gauge("points wrong", self.wrong(w), self.wrong(old) if moment.now else None),
            moment.gauge("norm", "steepness ‖w‖", optional=True),
            self.view.sigmoid_plot(w),
        ]

    def boundary(self, moment: Moment[Update], *extra: Mark) -> Plot:
        old, w = self.weights(moment.before), self.weights(moment.now)
        if not moment.now:
            return self.view.state("Each point pulls on the line by its error", w, *extra)
        if self.separates(old) and self.separates(w):
            return self.view.state("Every point is right, and y keeps growing steeper", w, *extra)
        if not self.changes(moment.now):
            return self.view.state("The pulls balance, so the line rests", w, *extra)
        if not old.any():
            return self.view.state("Equal pulls gave this first line", w, *extra)
        outcome = "too far" if self.overshot(moment) else "to the new line"
        return self.view.step(f"The errors pull the old line {outcome}", old, w, *extra)

    def overshot(self, moment: Moment[Update]) -> bool:
        before, after = moment.values("loss")[-2:]
        return bool(after > before * (1 + 1e-9))

    def opening(self) -> str:
        first = next(self.updates(), None)
        if first is None:
            return self.at_minimum()
        if self.diverged(first):
            return f"It diverged. {self.safe_steps()}"
        if self.view.has_ropes and self.w0.any() and self.wrong(self.w0):
            return (
                "Every point pulls on the line by its error |y − t|. "
                "Those on the wrong side, drawn with a rope, pull hardest."
            )
        return f"Every point pulls by its error |y − t|. The weights act on {self.design.units}."

    def at_minimum(self) -> str:
        balance = "balance the penalty" if self.penalised else "cancel each other"
        return f"The pulls {balance}, so the gradient is zero. This is the minimum of the loss."

    def safe_steps(self) -> str:
        return f"The loss always falls while α < {num(self.design.safe)}."

    def narration(self, moment: Moment[Update]) -> str:
        old, w = self.weights(moment.before), moment.step.w
        if moment.stopped == "diverged":
            return f"It diverged. {self.safe_steps()}"
        if moment.stopped == "finished":
            return self.at_minimum()
        if self.overshot(moment):
            return f"The step overshot, so the loss rose. {self.safe_steps()}"
        if self.separates(w):
            return (
                "Every point is right, yet each still pulls a little. "
                f"So ‖w‖ = {num(self.norm(w))} grows without bound. A penalty λ would stop it."
            )
        if moment.stopped:
            return "The step limit came before the gradient reached zero."
        if not self.changes(moment.step):
            return "The gradient is almost 0, so the line hardly moves."
        return self.hardest_pull(old, w)

    def hardest_pull(self, old: Vector, new: Vector) -> str:
        if not old.any():
            return "With w = 0, every point had y = ½, so they all pulled equally. Their sum gave the first line."
        row = self.view.strongest(old)
        before, after = self.view.pulls(old)[row], self.view.pulls(new)[row]
        place = "is farthest on the wrong side of" if before > 0.5 else "is nearest to"
        outcome = (
            "With the new line, its error falls to"
            if after <= before
            else "The others outweigh it, and its error rises to"
        )
        return f"The ringed {'●▲'[int(self.t[row])]} {place} the old line, so it pulls most. {outcome} {after:.2f}."

    def working(self, moment: Moment[Update]) -> Working:
        now, old = moment.step, self.weights(moment.before)
        if moment.stopped == "finished" and not self.changes(now):
            w = self.model.raw(now.w)
            return [f"{self.slope} = 0", Calc("", "w", w, {"w": w}, "In the data's units, w")]
        # One weight's update fits on a line. A file may be an exercise, so it gets them all.
        most = int(np.abs(now.direction).argmax())
        shown, name = (slice(None), "w") if self.from_file else (most, self.model.name(most))
        label = "" if self.from_file else f"most changed: {name}"
        if self.design.scaled:
            label = f"standardised {name}"
        values: dict[str, ArrayLike] = {"w": old[shown], "alpha": now.rate, "g": now.direction[shown]}
        colours = {"w": "ghost", "result": "target", "g": "text" if self.design.newton else "now"}
        return [
            Calc(self.slope, "g", now.gradient, {"g": now.gradient}, colours={"result": "now"}),
            Calc(self.rule, "w - alpha*g", now.w[shown], values, label, colours),
        ]

    def question(self, moment: Moment[Update]) -> Questions:
        old, new = self.weights(moment.before), moment.step.w
        return pull_questions(self.view, old, new, partial(self.boundary, moment))

    def joint_picture(self, moment: Moment[Update], rival: Rival) -> Chart | None:
        """Two shadings cannot be overlaid, so each run has a panel."""
        if not isinstance(rival.lab, LogisticRegression):
            return None
        runs = zip((self, rival.lab), (moment, rival.moment), rival.names)
        return Panels([lab.view.state(name, lab.weights(at.now)) for lab, at, name in runs])

    def difference(self, moment: Moment[Update], rival: Rival) -> str:
        if not isinstance(rival.lab, LogisticRegression):
            return _progress(rival.names[0], moment)
        return " ".join(map(_progress, rival.names, (moment, rival.moment)))

    def track(self, step: Update | None) -> Tracked:
        w = self.weights(step)
        return {"loss": self.loss(w), "norm": self.norm(w), "error": self.wrong(w) / len(self.t)}

    def result(self, end: Moment[Update]) -> Result:
        w = self.weights(end.now)
        return {"w": self.model.raw(w), "loss": self.loss(w), "error": self.wrong(w) / len(self.t)}
