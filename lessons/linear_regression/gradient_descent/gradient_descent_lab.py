"""The gradient-descent lab."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import repeat

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.regression.gradient_descent import EVERY_ROW, Update, decaying, epochs, gradient_descent
from algorithms.regression.whitening import too_narrow, whitening
from lessons.kit import (
    POINTS,
    RUNS,
    Axis,
    Calc,
    Choice,
    Integer,
    Moment,
    Number,
    Numbers,
    Plot,
    Predict,
    Preset,
    Rule,
    Setup,
    Versus,
    num,
    numbered,
)
from lessons.kit.legacy import Run, View, old_lab
from lessons.linear_regression.bowl import Bowl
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
RULE = r"w \leftarrow w - \alpha \nabla L(w)"


def start(setup: Setup) -> Run[Update]:
    data = own_table(setup) or auto_mpg()
    # With a file, α, λ and w0 mean what they would on paper, unless the learner asks for scaling.
    on_paper = setup.data is not None and "scaling" not in setup.given
    scaled = setup[SCALING] == "standard" and not (on_paper and setup.given & {"alpha", "w0"})
    model = Linear(setup, data.X, scaled)
    Phi, t, spread = model.design(data.X), data.t, model.scaling.spread
    penalty = model.penalties(setup[LAMBDA] / (spread**2 if on_paper else np.ones_like(spread)))
    w0 = model.starting(setup[W0])
    axes: Matrix = np.eye(len(w0))
    whitened = on_paper and scaled and setup[BATCH] == "all" and too_narrow(Phi, penalty)
    if whitened:
        axes, penalty = whitening(Phi, penalty)
        Phi = Phi @ axes

    def raw(w: Vector) -> Vector:
        return model.raw(axes @ w)

    bowl, fit = Bowl(Phi, t, penalty, w0), FitView(data)
    size = setup[SIZE] if setup[BATCH] == "mini" else 1 if setup[BATCH] == "one" else len(t)
    whole = size >= len(t)
    alpha = setup[ALPHA]
    if "alpha" not in setup.given and alpha * bowl.curvature > 1.5:
        alpha = float(f"{1 / bowl.curvature:.1g}")
    # A learner who is checking a step by hand wants to see it, however bad it is.
    ceiling = (1e9 if setup.data else 1e3) * (bowl.loss(w0) + t @ t / len(t) + 1e-9)
    flat = 1e-10 * np.ptp(t) + 1e-13 * np.abs(t).max() or 1e-10  # a gradient that counts as zero

    def steps(rng: np.random.Generator) -> Iterator[Update]:
        return gradient_descent(
            Phi,
            t,
            w0,
            rates=repeat(alpha) if setup[RATE] == "constant" else decaying(alpha, 10),
            batches=repeat(EVERY_ROW) if whole else epochs(len(t), size, None if setup.data else rng),
            penalty=penalty,
            tolerance=flat if whole else 0,
        )

    def narrate(moment: Moment[Update]) -> str:
        before, after = bowl.loss(moment.before.w), bowl.loss(moment.now.w)
        limit = f"steps are stable only while α < 2/(largest curvature) = {num(2 / bowl.curvature)}"
        if moment.stopped == "diverged":
            why = limit if whole else "small batches need a smaller α than full ones"
            why += "" if scaled else "; scaling=standard evens out the curvatures"
            return f"It diverged: each step overshoots the minimum by more than the last. Here {why}."
        if moment.stopped == "finished":
            return f"The gradient has vanished: this is the minimum, with loss {num(after)}."
        if moment.stopped == "limit":
            found, best = (num(raw(w)) for w in (moment.now.w, bowl.best))
            if found != best:
                return f"The steps ran out at w = {found}, in the data's units; the minimum is at {best}."
        if moment.n == 0:
            units = "standardised features" if scaled else "the features as they are"
            return f"The loss starts at {num(after)}; its minimum is {num(bowl.least)}. The weights act on {units}."
        digits = 3 if num(before) != num(after) else 6
        if num(before, digits) == num(after, digits):
            return f"The loss stays at {num(after, 6)}; its minimum is {num(bowl.least, 6)}."
        text = f"The loss {'fell' if after < before else 'rose'} from {num(before, digits)} to {num(after, digits)}."
        if after > before:
            return f"{text} " + (
                f"The step overshot: {limit}." if whole else "This batch disagreed with the rest."
            )
        most = model.name(int(np.abs(moment.now.gradient).argmax()))
        return f"{text} {most} moved most, because its part of the gradient is the largest."

    def show(moment: Moment[Update]) -> View:
        now = moment.now
        picked = () if isinstance(now.rows, slice) else now.rows
        losses = moment.curve("loss", "loss")
        top = max(bowl.loss(w0), bowl.least * 2, 1e-12)
        top *= 1.5 * 10 ** np.ceil(np.log10(max(np.max(losses.y) / top / 1.5, 1)))
        charts = [
            fit.plot(lambda X: model.design(X) @ (axes @ now.w), picked=picked),
            bowl.plot(moment.values("w0"), moment.values("w1"), (model.name(0), model.name(1)))
            if len(w0) > 1
            else bowl.plot_one(moment.values("w0"), model.name(0)),
            Plot(
                "Loss by step",
                Axis.steps(moment.n, setup[STEPS]),
                Axis("loss", max(bowl.least * 0.7, top * 1e-8), top, log=True),
                [Rule(y=bowl.least, label="minimum"), losses],
            ),
        ]
        if moment.n == 0:
            return View(charts, [RULE], narrate(moment))
        update = Calc(
            RULE, "w - alpha*g", now.w, {"w": moment.before.w, "alpha": now.rate, "g": now.gradient}
        )
        j = int(np.abs(now.gradient).argmax())
        one = Calc(
            "", "w - alpha*g", now.w[j], {"w": moment.before.w[j], "alpha": now.rate, "g": now.gradient[j]}
        )
        ask = (
            f"{model.name(j)} = @w, α = @alpha and ∂L/∂{model.name(j)} = @g. What is the new {model.name(j)}?"
        )
        return View(charts, [update], narrate(moment), Predict(ask, one, moment.before.w[j]))

    note = "The steps use standardised features (scaling=none gives raw ones); w is in the file's units."
    if whitened:
        note = (
            "The features are strongly correlated, so the steps use whitened ones; w is in the file's units."
        )
    return Run(
        first=Update(EVERY_ROW, np.zeros_like(w0), alpha, w0),
        steps=steps,
        limit=setup[STEPS],
        show=show,
        result=lambda end: {
            "w": raw(end.now.w),
            "loss": bowl.loss(end.now.w),
            "w_minimum": raw(bowl.best),
        },
        track=lambda step: {"loss": bowl.loss(step.w), **numbered("w", step.w[:2])},
        diverged=lambda step: not bowl.loss(step.w) < ceiling,
        subject=data.name,
        notes=(*data.notes, note) if setup.data and scaled else data.notes,
        unused={"runs": "nothing in this run is random"} if whole or setup.data else {},
        adjusted={"alpha": alpha, "scaling": "standard" if scaled else "none"},
        editable=fit.editable,
    )


LAB = old_lab(
    "gradient-descent",
    "Gradient descent",
    [
        ALPHA,
        BATCH,
        SIZE,
        RATE,
        LAMBDA,
        SCALING,
        W0,
        STEPS,
        replace(RUNS, when={"batch": "one"}),
        INTERCEPT,
        POINTS,
    ],
    start,
    [gradient_descent],
    [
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
    ],
    file="table",
)
