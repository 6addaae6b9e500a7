"""The neural-network lab."""

from dataclasses import replace

import numpy as np

from algorithms.classification.neural_network import (
    Epoch,
    backpropagate,
    cross_entropy,
    forward,
    random_network,
    train,
)
from algorithms.problems.scaling import Scaling
from lessons.data.table import RowLimit
from lessons.kit import (
    LABELLED_POINTS,
    Axis,
    Calc,
    Choice,
    Integer,
    Moment,
    Number,
    Plot,
    Predict,
    Preset,
    Setup,
    Tally,
    count,
    num,
    subscript,
)
from lessons.kit.legacy import Run, View, old_lab
from lessons.views.boundary import DATASET, SAMPLES, BoundaryView, labelled_table

HIDDEN = Integer("hidden", 6, "Units in the hidden layer", 1, 16)
ALPHA = Number("alpha", 0.5, "The step size α", 0.001, 10)
START = Choice("start", "random", "The starting weights", ("random", "zero"))
EPOCHS = Integer("epochs", 200, "Passes over the data, with one update each", 1, 5000, with_file="1000")
RULE = r"v_j \leftarrow v_j - \alpha \, \partial L / \partial v_j"
ROW_LIMIT = RowLimit(5000, "every epoch visits them all")


def start(setup: Setup) -> Run[Epoch]:
    data = labelled_table(setup, limit=ROW_LIMIT)
    view, scaling, alpha = BoundaryView(data), Scaling.standard(data.X), setup[ALPHA]
    X, t, hidden = scaling.apply(data.X), data.t, setup[HIDDEN]
    initial = random_network(X.shape[1], hidden, float(setup[START] == "random"), setup.rng(1))
    units = [f"unit {j}" for j in range(1, hidden + 1)]

    def track(step: Epoch) -> dict[str, float]:
        _, a = forward(step.net, X)
        return {"loss": cross_entropy(a, t), "training_error": float(np.mean((a > 0) != t))}

    def narrate(moment: Moment[Epoch]) -> str:
        losses, wrong = moment.values("loss"), round(moment.values("training_error")[-1] * len(t))
        score = f"{len(t) - wrong:,} of {len(t):,} points are right"
        if moment.n == 0:
            return (
                f"The network knows nothing yet: {score}, by luck. It has {count(hidden, 'hidden unit')}, "
                "each a soft straight cut. Play, and watch it learn to combine them."
            )
        if setup[START] == "zero":
            return f"With zero weights no error gets back to the hidden units, so they never move: {score}."
        if losses[-1] > losses[-2] + 1e-9:
            return (
                f"The step overshot, and the loss rose to {num(losses[-1])}; a smaller α would help. {score}."
            )
        done = "" if wrong else " More epochs only make it surer."
        return f"Every weight moved a little against its slope. The loss is {num(losses[-1])}, and {score}.{done}"

    def show(moment: Moment[Epoch]) -> View:
        net, losses = moment.now.net, moment.curve("loss", "loss")
        charts = (
            view.plot(
                score=lambda rows: forward(net, scaling.apply(rows))[1], title="What the network answers"
            ),
            Plot(
                "Loss by epoch",
                Axis.steps(moment.n, setup[EPOCHS], "epoch"),
                Axis("loss", 0, max(np.ceil(np.max(losses.y)), 1)),
                [losses],
            ),
            Tally("Each unit's vote, v", units, net.v[1:], max(4, np.abs(net.v).max()), signed=True),
        )
        if moment.n == 0:
            return View(charts, [r"y = \sigma(v_0 + \sum_j v_j \tanh(w_j^\top x))"], narrate(moment))
        j = 1 + int(np.abs(moment.now.gradient.v[1:]).argmax())
        name, old = f"v{subscript(j)}", moment.before.net.v[j]
        values = {"v": old, "alpha": alpha, "g": moment.now.gradient.v[j]}
        calc = Calc(RULE, "v - alpha*g", net.v[j], values, name)
        ask = f"{name} = @v, α = @alpha, and backpropagation gives ∂L/∂{name} = @g. What is the new {name}?"
        return View(charts, [calc], narrate(moment), Predict(ask, calc, old))

    def result(end: Moment[Epoch]) -> dict[str, object]:
        weights = [scaling.raw_weights(unit) for unit in end.now.net.W.T]
        return {**track(end.now), "hidden_weights": np.array(weights), "output_weights": end.now.net.v}

    return Run(
        first=Epoch(initial, initial),
        steps=lambda rng: train(X, t, initial, alpha),
        limit=setup[EPOCHS],
        show=show,
        result=result,
        track=track,
        subject=data.name,
        notes=data.notes,
        editable=view.editable,
    )


LAB = old_lab(
    "neural-network",
    "Neural network",
    [
        replace(DATASET, default="rings"),
        HIDDEN,
        ALPHA,
        START,
        EPOCHS,
        replace(SAMPLES, default=80),
        LABELLED_POINTS,
    ],
    start,
    [train, backpropagate, forward],
    [
        Preset(
            "XOR",
            "No straight line parts these classes. A few hidden units together do.",
            {"dataset": "xor"},
            lambda run: run.result["training_error"] < 0.03,
        ),
        Preset(
            "One unit",
            "A single hidden unit can only draw a straight line, however long it trains.",
            {"dataset": "xor", "hidden": 1},
            lambda run: run.result["training_error"] > 0.2,
        ),
        Preset(
            "Starting at zero",
            "From zero weights every slope is zero, and nothing is learnt. That is why networks start at random.",
            {"start": "zero"},
            lambda run: np.ptp(run.end.values("loss")) < 1e-9,
        ),
    ],
    file="table",
)
