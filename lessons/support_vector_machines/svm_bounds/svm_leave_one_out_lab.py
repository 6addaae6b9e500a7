"""The lab that leaves out each point of an SVM."""

from dataclasses import replace

import numpy as np

from algorithms.kernels.svm import LeftOut, leave_one_out, train
from lessons.data.table import RowLimit
from lessons.kit import (
    LABELLED_POINTS,
    Axis,
    Calc,
    Curve,
    InputError,
    Moment,
    Pick,
    Plot,
    Preset,
    Rule,
    Setup,
    count,
    num,
)
from lessons.kit.legacy import Run, View, old_lab
from lessons.support_vector_machines.problem import COST, SCALING, Problem
from lessons.views.boundary import DATASET, SAMPLES
from lessons.views.kernels import DEGREE, KERNEL, SIGMA

MOST_ROWS = 600


def start(setup: Setup) -> Run[LeftOut]:
    problem = Problem(setup, setup[COST], RowLimit(MOST_ROWS, "it trains one SVM for each"))
    kernel, X, t, C, N = problem.kernel, problem.X, problem.t, problem.C, len(problem.t)
    if min((t > 0).sum(), (t < 0).sum()) < 2:
        raise InputError("Leaving a point out needs at least two points in each class.")
    full = train(kernel, X, t, C)
    support = full.alpha > 0
    tried, total = np.append(0, np.cumsum(support)), int(support.sum())
    bound = Calc(r"\text{bound} = \text{support vectors}/N", "S/N", total / N, {"S": total, "N": N})

    def counts(moment: Moment[LeftOut]) -> Plot:
        marks = (
            Rule(y=total, label="bound"),
            Curve(np.arange(moment.n + 1), tried[: moment.n + 1], "support vectors", 2),
            moment.curve("errors", "errors", "bad"),
        )
        return Plot(
            "So far", Axis("left out", 0, N, whole=True), Axis("count", 0, 1.1 * total, whole=True), marks
        )

    def narrate(moment: Moment[LeftOut]) -> str:
        now = moment.now
        if moment.stopped:
            return f"Leave-one-out made {count(now.errors, 'error')}; the {total} support vectors were the bound."
        verdict = f"t·f(x) = {num(now.margin)}: {'right' if now.margin > 0 else 'an error'}"
        if support[now.n]:
            return f"Point {now.n + 1} is a support vector, so the boundary may move. Without it, {verdict}."
        return f"Point {now.n + 1} has α = 0, so leaving it out does not change w. It has {verdict}."

    def show(moment: Moment[LeftOut]) -> View:
        now = moment.now
        if moment.n == 0:
            text = f"Trained on all {N} points, the SVM has {total} support vectors. Now leave out each point in turn."
            return View([problem.plot(full, title="Trained on every point"), counts(moment)], [bound], text)
        machine = now.machine._replace(beta=np.insert(now.machine.beta, now.n, 0))
        out = problem.view.picked(now.n, "left out", *(("◆", "warning") if now.margin > 0 else ("✖", "bad")))
        rate = Calc(r"L_{LOO} = \text{errors}/N", "E/N", now.errors / N, {"E": now.errors, "N": N}, "so far")
        ask = Pick(
            f"Point {now.n + 1} has α = {num(full.alpha[now.n])}. Does the bound count it as a possible error?",
            ["Yes: the boundary depends on it", "No: the same α are optimal without it"],
            [0 if support[now.n] else 1],
        )
        charts = [problem.plot(machine, out, title=f"Trained without point {now.n + 1}"), counts(moment)]
        return View(charts, [bound, rate], narrate(moment), ask)

    return Run(
        first=LeftOut(0, full, 0, 0),
        steps=lambda rng: leave_one_out(kernel, X, t, C),
        limit=N,
        show=show,
        result=lambda end: {
            "errors": end.now.errors,
            "error": end.now.errors / max(end.n, 1),
            "support_vectors": total,
            "bound": total / N,
        },
        track=lambda step: {"errors": step.errors},
        subject=problem.table.name,
        notes=problem.notes,
        adjusted=problem.adjusted,
        editable=problem.view.editable,
    )


LAB = old_lab(
    "svm-leave-one-out",
    "Leave-one-out for an SVM",
    [
        COST,
        replace(DATASET, default="overlap"),
        replace(SAMPLES, high=200),
        *(KERNEL, DEGREE, SIGMA, SCALING, LABELLED_POINTS),
    ],
    start,
    [leave_one_out, train],
    [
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
    ],
    file="table",
)
