"""The softmax-regression lab."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from algorithms.arrays import Matrix
from algorithms.classification.discriminants import one_of_k
from algorithms.classification.softmax_regression import (
    Update,
    cross_entropy,
    log_softmax,
    runs_away,
    softmax_descent,
    softmax_newton,
)
from algorithms.errors import Unsolvable
from lessons.kit import (
    LABELLED_POINTS,
    Axis,
    Calc,
    Chart,
    Moment,
    Plot,
    Predict,
    Preset,
    Setup,
    Tally,
    count,
    num,
    numbered,
)
from lessons.kit.legacy import Run, View, old_lab
from lessons.linear_classification.design import ALPHA, LAMBDA, NO_MAXIMUM, SCALING, SOLVER, STEPS, Design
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


def start(setup: Setup) -> Run[Update]:
    data = labelled_table(setup, 10, MOST_FEATURES, one_class=True)
    design, view, K = Design(setup, data, 1 / 2), BoundaryView(data), len(data.classes)
    Phi, T, penalty = design.Phi, one_of_k(data.t, K), design.penalty[:, None]
    W0 = np.zeros((Phi.shape[1], K))
    rule = NEWTON if design.newton else RULE
    penalised = (
        f"The loss includes a penalty with λ = {num(setup[LAMBDA])}; set lambda=0 for maximum likelihood."
    )

    def steps(rng: np.random.Generator) -> Iterator[Update]:
        W: Matrix = W0
        for step in (
            softmax_newton(Phi, T, W, penalty)
            if design.newton
            else softmax_descent(Phi, T, W, design.alpha, penalty)
        ):
            W = step.W
            yield step
        if not setup[LAMBDA] and runs_away(Phi, T, W):
            raise Unsolvable(NO_MAXIMUM)

    def raw(W: Matrix) -> Matrix:
        """One row a class, in the data's units."""
        return np.array([design.model.raw(w) for w in W.T])

    def measures(step: Update) -> dict[str, float]:
        wrong = (Phi @ step.W).argmax(axis=1) != data.t
        return {"loss": cross_entropy(Phi, T, step.W, penalty), "error": float(wrong.mean())}

    def narrate(moment: Moment[Update]) -> str:
        if moment.n == 0 and not moment.stopped:
            return f"Every score is 0, so each of the {K} classes has probability 1/{K} everywhere."
        before, after = (moment.values("loss")[max(n, 0)] for n in (moment.n - 1, moment.n))
        wrong = round(moment.values("error")[-1] * len(T))
        errors = f"{count(wrong, 'point is', 'points are')} misclassified."
        if moment.stopped == "finished":
            return f"The gradient has vanished, at a loss of {num(after)}. {errors}"
        if moment.stopped == "diverged" or after > before * (1 + 1e-9):
            return f"The step overshot, and the loss is {num(after)}. It always falls while α < {num(design.safe)}."
        if moment.stopped and (wrong or setup[LAMBDA]):
            return f"The step limit came before the gradient vanished, at a loss of {num(after, 5)}. {errors}"
        if not wrong and not setup[LAMBDA]:
            return f"Every point is right, so with no penalty the weights grow without bound. The loss is {num(after)}."
        return (
            f"The loss is down to {num(after, 5)}. "
            f"{errors} The bars are the probabilities of ◉, the worst-fitted point."
        )

    def show(moment: Moment[Update]) -> View:
        W, scores = moment.now.W, Phi @ moment.now.W
        logs = log_softmax(scores)
        row = int((T * logs).sum(axis=1).argmin())
        y, a, k = np.exp(logs[row]), scores[row], int(data.t[row])
        losses = moment.curve("loss", "loss")
        charts: list[Chart] = [
            view.plot(
                view.picked(row, ""),
                classify=lambda X: (
                    (design.model.design(X) @ W).argmax(axis=1) if W.any() else -np.ones(len(X))
                ),
                title="The regions",
            ),
            Tally(f"p(class | row {row + 1})", data.classes, y, 1, [k], range(K)),
            Plot(
                "Cross-entropy",
                Axis.steps(moment.n, design.limit),
                Axis("L", 0, 1.05 * np.max(losses.y)),
                [losses],
            ),
            error_plot(moment, design.limit),
        ]
        if K > 4 or np.abs(a).max() > 30:
            return View(charts, [rule, SOFTMAX], narrate(moment))
        total = " + ".join(f"exp(a{j})" for j in range(K))
        share = Calc(SOFTMAX, f"exp(a{k})/({total})", y[k], numbered("a", a))
        listed = ", ".join(f"@a{j}" for j in range(K))
        ask = f"A point's scores become {listed}. What probability goes to the class that scores @a{k}?"
        return View(charts, [rule, share], narrate(moment), Predict(ask, share))

    return Run(
        first=Update(W0, W0),
        steps=steps,
        limit=design.limit,
        show=show,
        result=lambda end: {"w": raw(end.now.W), "classes": data.classes, **measures(end.now)},
        track=measures,
        diverged=lambda step: not np.abs(step.W).max() < 1e9,
        subject=data.name,
        notes=(*design.notes, *[penalised] * bool(setup.data and setup[LAMBDA])),
        unused=design.unused,
        adjusted=design.adjusted,
        editable=view.editable,
    )


LAB = old_lab(
    "softmax-regression",
    "Softmax regression",
    [
        DATASET,
        SOLVER,
        ALPHA,
        replace(LAMBDA, default=1),
        SCALING,
        STEPS,
        SAMPLES,
        INTERCEPT,
        LABELLED_POINTS,
    ],
    start,
    [softmax_descent, softmax_newton, log_softmax],
    [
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
    ],
    file="table",
)
