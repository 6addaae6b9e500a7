"""The lab that leaves out each point of an SVM."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from algorithms.kernels.svm import LeftOut, is_error, leave_one_out, leave_one_out_bound, train
from lessons.data.table import RowLimit
from lessons.kit import (
    LABELLED_POINTS,
    Axis,
    Calc,
    Chart,
    Curve,
    InputError,
    Lab,
    Moment,
    Pick,
    Plot,
    Preset,
    Questions,
    Result,
    Rule,
    Setup,
    Tracked,
    Working,
    count,
    num,
)
from lessons.support_vector_machines.problem import COST, Problem
from lessons.support_vector_machines.street import Street
from lessons.views.boundary import DATASET, SAMPLES
from lessons.views.kernels import DEGREE, KERNEL, SCALING, SIGMA

ROWS = RowLimit(600, "it trains one SVM for each")
BOUND = r"\text{bound} = \text{support vectors}/N"
RATE = r"L_{LOO} = \text{errors}/N"
PRESETS = [
    Preset(
        "A tight bound",
        "With a clear gap and a large C, at most three points hold the boundary. The rest cannot be errors.",
        {"dataset": "separable", "C": 100},
        lambda run: run.result["errors"] <= run.result["support_vectors"] <= 3,
    ),
    Preset(
        "An empty bound",
        "A narrow kernel makes nearly every point a support vector. The bound is huge, yet errors are few.",
        {"dataset": "separable", "kernel": "gaussian", "sigma": 0.3},
        lambda run: run.result["bound"] >= 0.85 and run.result["error"] < 0.2,
    ),
]


class SvmLeaveOneOut(Lab[LeftOut]):
    title = "Leave-one-out for an SVM"
    params = [
        COST,
        replace(DATASET, default="overlap"),
        replace(SAMPLES, high=200),
        *(KERNEL, DEGREE, SIGMA, SCALING, LABELLED_POINTS),
    ]
    rules, loops = [is_error, leave_one_out_bound], [leave_one_out, train]
    spoken = {"n": lambda n: f"point {n + 1}"}
    file = "table"
    presets = PRESETS

    def __init__(self, setup: Setup) -> None:
        self.problem = problem = Problem(setup, setup[COST], ROWS)
        if min((problem.t > 0).sum(), (problem.t < 0).sum()) < 2:
            raise InputError("Leaving a point out needs at least two points in each class.")
        self.full = train(problem.kernel, problem.X, problem.t, problem.C)
        self.support = self.full.alpha > 0
        self.N, self.total = len(problem.t), int(self.support.sum())
        self.bound = Calc(BOUND, "S/N", leave_one_out_bound(self.full.alpha), {"S": self.total, "N": self.N})
        self.limit, self.formulas = self.N, [self.bound]
        self.subject, self.notes = problem.table.name, problem.notes
        self.adjusted, self.editable = problem.adjusted, problem.view.editable

    def steps(self, rng: Generator) -> Iterator[LeftOut]:
        problem = self.problem
        return leave_one_out(problem.kernel, problem.X, problem.t, problem.C)

    def picture(self, moment: Moment[LeftOut]) -> list[Chart]:
        street = Street(self.problem)
        problem, now = self.problem, moment.now
        if now is None:
            support = street.support_vectors(self.full, problem.C)
            return [street.plot(self.full, *support, title="Trained on every point"), self._counts(moment)]
        machine = now.machine._replace(beta=np.insert(now.machine.beta, now.n, 0))
        glyph, colour = ("◆", "warning") if now.margin > 0 else ("✖", "bad")
        out = problem.view.picked(now.n, "left out", glyph, colour)
        support = street.support_vectors(machine, problem.C)
        return [
            street.plot(machine, *support, out, title=f"Trained without point {now.n + 1}"),
            self._counts(moment),
        ]

    def opening(self) -> str:
        return (
            f"Trained on all {self.N} points, the SVM has {self.total} support vectors. "
            "Now leave out each point in turn."
        )

    def narration(self, moment: Moment[LeftOut]) -> str:
        now = moment.step
        if moment.stopped:
            errors = count(now.errors, "error")
            return f"Leave-one-out made {errors}; the {self.total} support vectors were the bound."
        verdict = f"t·f(x) = {num(now.margin)}: {'right' if now.margin > 0 else 'an error'}"
        if self.support[now.n]:
            return f"Point {now.n + 1} is a support vector, so the boundary may move. Without it, {verdict}."
        return f"Point {now.n + 1} has α = 0, so leaving it out does not change w. It has {verdict}."

    def working(self, moment: Moment[LeftOut]) -> Working:
        errors = moment.step.errors
        return [self.bound, Calc(RATE, "E/N", errors / self.N, {"E": errors, "N": self.N}, "so far")]

    def question(self, moment: Moment[LeftOut]) -> Questions:
        n = moment.step.n
        ask = f"Point {n + 1} has α = {num(self.full.alpha[n])}. Does the bound count it as a possible error?"
        options = ["Yes: the boundary depends on it", "No: the same α are optimal without it"]
        return [Pick(ask, options, [0 if self.support[n] else 1])]

    def track(self, step: LeftOut | None) -> Tracked:
        return {"errors": step.errors if step else 0}

    def result(self, end: Moment[LeftOut]) -> Result:
        errors = end.now.errors if end.now else 0
        return {
            "errors": errors,
            "error": errors / max(end.n, 1),
            "support_vectors": self.total,
            "bound": self.bound.result,
        }

    def _counts(self, moment: Moment[LeftOut]) -> Plot:
        tried = np.append(0, np.cumsum(self.support[: moment.n]))
        marks = (
            Rule(y=self.total, label="bound"),
            Curve(np.arange(moment.n + 1), tried, "support vectors", 2),
            moment.curve("errors", "errors", "bad"),
        )
        x, y = Axis("left out", 0, self.N, whole=True), Axis("count", 0, 1.1 * self.total, whole=True)
        return Plot("So far", x, y, marks)
