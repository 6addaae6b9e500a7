"""The perceptron lab."""

import math

import numpy as np
from numpy.typing import ArrayLike

from algorithms.classification.discriminants import degrees_between
from algorithms.classification.mistake_bound import mistake_bound
from algorithms.classification.perceptron import Visit, perceptron
from lessons.data.table import Table
from lessons.kit import (
    LABELLED_POINTS,
    Axis,
    Calc,
    Contour,
    Integer,
    Mark,
    Moment,
    Number,
    Numbers,
    Plot,
    Predict,
    Preset,
    Rule,
    Setup,
    Versus,
    count,
    num,
    numbered,
)
from lessons.kit.legacy import Run, View, old_lab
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


def _wants_scaling(setup: Setup, data: Table) -> bool:
    """Whether a file is real data, not an exercise, whose raw features promise no end within the usual visits."""
    if not setup.data or setup.given & {"alpha", "w0", "passes"} or len(data.t) <= MOST_BY_HAND:
        return False
    Phi = Linear(setup, data.X).design(data.X)
    return mistake_bound(Phi, 2 * data.t - 1, np.zeros(Phi.shape[1])) > USUAL_VISITS


def start(setup: Setup) -> Run[Visit]:
    data = labelled_table(setup, 2, MOST_FEATURES, one_class=True)
    scaled = _wants_scaling(setup, data)
    model = Linear(setup, data.X, scaled)
    Phi, t, view = model.design(data.X), 2 * data.t - 1, BoundaryView(data)
    N, alpha, w0 = len(t), setup[ALPHA], model.starting(setup[W0])
    passes = setup[PASSES] if "passes" in setup.given else min(setup[PASSES], math.ceil(USUAL_VISITS / N))
    bound = float(np.floor(mistake_bound(Phi, t, w0, alpha) * (1 + 1e-9)))
    # On badly scaled features the margin can be too thin to measure, and yet be there.
    even = Linear(setup, data.X, scaled=True).design(data.X)
    separable = math.isfinite(bound) or math.isfinite(mistake_bound(even, t, 0 * w0))
    signed = t[:, None] * Phi
    stride = N // MOST_DRAWN + 1
    watched = signed[np.sort(setup.rng(1).permutation(N)[::stride])]
    shape = "straight boundary" if model.intercept else "boundary through the origin"
    promise = f"No {shape} separates these classes, so the updates will never stop."
    if separable:
        promise = "The classes are separable, so the updates will stop"
        promise += (
            f" after at most {num(bound)}." if math.isfinite(bound) else ", though it may take very long."
        )

    def narrate(moment: Moment[Visit]) -> str:
        now = moment.now
        if moment.n == 0:
            return f"Here t = +1 for {data.classes[1][:20]} and −1 for {data.classes[0][:20]}. {promise}"
        updates = count(now.updates, "update")
        if moment.stopped == "finished":
            allowed = f"; the mistake bound allowed {num(bound)}" * math.isfinite(bound)
            return f"Every row is right, so it stops. It made {updates}{allowed}."
        if moment.stopped == "limit":
            return f"Cut off after {count(passes, 'pass', 'passes')} and {updates}. {promise}"
        text = (
            f"Pass {(moment.n - 1) // N + 1}, row {now.row + 1}: t = {'+1' if t[now.row] > 0 else '−1'} and "
        )
        if not now.mistake:
            return f"{text}the score {num(now.score)} has the same sign, so w does not change."
        fault = (
            "a score of 0 counts as a mistake"
            if now.score == 0
            else f"the score {num(now.score)} has the wrong sign"
        )
        return f"{text}{fault}. Update {now.updates:,} moves this row's score to {num(Phi[now.row] @ now.w)}."

    def show(moment: Moment[Visit]) -> View:
        now, old = moment.now, moment.before.w
        extra: list[Mark] = []
        if moment.n and moment.stopped != "finished":
            extra.append(
                view.picked(
                    now.row, "wrong" if now.mistake else "right", colour="bad" if now.mistake else "good"
                )
            )
            if now.mistake:
                extra.append(
                    Contour(view.field(lambda X: model.design(X) @ old), 0, "", "muted", dotted=True)
                )
        top = bound if 0 < bound <= 200 else Axis.steps(now.updates, 10**12).high
        rules = [Rule(y=bound, label=f"bound {num(bound)}", colour="warning")] * math.isfinite(bound)
        charts = [
            view.plot(*extra, score=lambda X: model.design(X) @ now.w),
            error_plot(moment, passes * N, "Share misclassified" + " (of a sample)" * (stride > 1)),
            Plot(
                "Updates so far",
                Axis.steps(moment.n, passes * N),
                Axis("updates", 0, 1.1 * top, whole=True),
                [*rules, moment.curve("updates", "made")],
            ),
        ]
        if moment.n == 0:
            return View(charts, [CHECK], narrate(moment))
        phi, target = Phi[now.row], t[now.row]
        working: list[Calc | str] = [CHECK]
        if len(phi) <= 4:
            terms = " + ".join("w0" if model.intercept and j == 0 else f"w{j}*x{j}" for j in range(len(phi)))
            working = [Calc(r"w^\top \phi", terms, now.score, numbered("w", old) | numbered("x", phi))]
        values: dict[str, ArrayLike] = {"w": old, "alpha": alpha, "t": target, "phi": phi, "score": now.score}
        update = Calc(RULE, "w + alpha*t*phi" if now.mistake else "w", now.w, values)
        ask = "w = @w and α = @alpha. The next row has φ = @phi, t = @t and score @score. What is w after it?"
        return View(charts, working + [update] * now.mistake, narrate(moment), Predict(ask, update))

    return Run(
        first=Visit(0, 0, False, 0, w0),
        steps=lambda rng: perceptron(Phi, t, w0, alpha),
        limit=passes * N,
        show=show,
        result=lambda end: {
            "w": model.raw(end.now.w),
            "updates": end.now.updates,
            "error": np.mean(signed @ end.now.w <= 0),
            "separable": separable,
            "mistake_bound": bound,
        },
        track=lambda step: {
            "error": np.count_nonzero(watched @ step.w <= 0) / len(watched),
            "updates": step.updates,
        },
        subject=data.name,
        notes=(*data.notes, STANDARDISED) if scaled else data.notes,
        adjusted={"passes": passes},
        editable=view.editable,
    )


LAB = old_lab(
    "perceptron",
    "The perceptron",
    [DATASET, ALPHA, W0, PASSES, SAMPLES, INTERCEPT, LABELLED_POINTS],
    start,
    [perceptron],
    [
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
    ],
    file="table",
    rivals=["logistic-regression", "svm", "soft-margin"],
)
