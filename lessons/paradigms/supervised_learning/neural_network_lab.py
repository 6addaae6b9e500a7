"""The neural-network lab."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from algorithms.classification.neural_network import (
    Epoch,
    Network,
    backpropagate,
    forward,
    random_network,
    train,
    update,
)
from algorithms.probabilities import cross_entropy
from algorithms.problems.scaling import Scaling
from lessons.data.table import RowLimit
from lessons.kit import (
    LABELLED_POINTS,
    Axis,
    Calc,
    Chart,
    Choice,
    Integer,
    Lab,
    Moment,
    Number,
    Plot,
    Predict,
    Preset,
    Questions,
    Result,
    Setup,
    Tally,
    count,
    num,
    subscript,
)
from lessons.views.boundary import DATASET, SAMPLES, BoundaryView, labelled_table

HIDDEN = Integer("hidden", 6, "Units in the hidden layer", 1, 16)
ALPHA = Number("alpha", 0.5, "The step size α", 0.001, 10)
START = Choice("start", "random", "The starting weights", ("random", "zero"))
EPOCHS = Integer("epochs", 200, "Passes over the data, with one update each", 1, 5000, with_file="1000")
RULE = r"v_j \leftarrow v_j - \alpha \, \partial L / \partial v_j"
ROW_LIMIT = RowLimit(5000, "every epoch visits them all")
PRESETS = [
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
]


def steepest(step: Epoch) -> int:
    """The hidden unit whose vote has the steepest slope."""
    return 1 + int(np.abs(step.gradient.v[1:]).argmax())


class NeuralNetwork(Lab[Epoch]):
    title = "Neural network"
    params = [
        replace(DATASET, default="rings"),
        HIDDEN,
        ALPHA,
        START,
        EPOCHS,
        replace(SAMPLES, default=80),
        LABELLED_POINTS,
    ]
    rules, loops = [update, backpropagate, forward], [train]
    formulas = [r"y = \sigma(v_0 + \sum_j v_j \tanh(w_j^\top x))"]
    file = "table"
    presets = PRESETS

    def __init__(self, setup: Setup) -> None:
        data = labelled_table(setup, limit=ROW_LIMIT)
        self.view, self.scaling = BoundaryView(data), Scaling.standard(data.X)
        self.X, self.t = self.scaling.apply(data.X), data.t
        self.alpha, self.hidden, self.from_zero = setup[ALPHA], setup[HIDDEN], setup[START] == "zero"
        self.initial = random_network(self.X.shape[1], self.hidden, 0 if self.from_zero else 1, setup.rng(1))
        self.limit, self.subject = setup[EPOCHS], data.name
        self.notes, self.editable = data.notes, self.view.editable

    def steps(self, rng: Generator) -> Iterator[Epoch]:
        return train(self.X, self.t, self.initial, self.alpha)

    def net(self, step: Epoch | None) -> Network:
        return step.net if step else self.initial

    def track(self, step: Epoch | None) -> dict[str, float]:
        _, a = forward(self.net(step), self.X)
        return {
            "loss": cross_entropy(a, self.t) / len(a),
            "training_error": float(np.mean((a > 0) != self.t)),
        }

    def picture(self, moment: Moment[Epoch]) -> list[Chart]:
        net, losses = self.net(moment.now), moment.curve("loss", "loss")
        units = [f"unit {j}" for j in range(1, self.hidden + 1)]
        x, y = Axis.steps(moment.n, self.limit, "epoch"), Axis("loss", 0, max(np.ceil(np.max(losses.y)), 1))
        return [
            self.view.plot(
                score=lambda X: forward(net, self.scaling.apply(X))[1], title="What the network answers"
            ),
            Plot("Loss by epoch", x, y, [losses]),
            Tally("Each unit's vote, v", units, net.v[1:], max(4, np.abs(net.v).max()), signed=True),
        ]

    def score(self, error: float) -> str:
        N = len(self.t)
        return f"{N - round(error * N):,} of {N:,} points are right"

    def opening(self) -> str:
        score = self.score(self.track(None)["training_error"])
        return (
            f"The network knows nothing yet: {score}, by luck. It has {count(self.hidden, 'hidden unit')}, "
            "each a soft straight cut. Play, and watch it learn to combine them."
        )

    def narration(self, moment: Moment[Epoch]) -> str:
        before, loss = moment.values("loss")[-2:]
        error = moment.values("training_error")[-1]
        score = self.score(error)
        if self.from_zero:
            return f"With zero weights no error gets back to the hidden units, so they never move: {score}."
        if loss > before + 1e-9:
            return f"The step overshot, and the loss rose to {num(loss)}; a smaller α would help. {score}."
        done = "" if error else " More epochs only make it surer."
        return f"Every weight moved a little against its slope. The loss is {num(loss)}, and {score}.{done}"

    def working(self, moment: Moment[Epoch]) -> list[Calc]:
        step, j = moment.step, steepest(moment.step)
        values = {"v": self.net(moment.before).v[j], "alpha": self.alpha, "g": step.gradient.v[j]}
        return [Calc(RULE, "v - alpha*g", step.net.v[j], values, f"v{subscript(j)}")]

    def question(self, moment: Moment[Epoch]) -> Questions:
        j = steepest(moment.step)
        name = f"v{subscript(j)}"
        prompt = (
            f"{name} = @v, α = @alpha, and backpropagation gives ∂L/∂{name} = @g. What is the new {name}?"
        )
        return [Predict(prompt, self.working(moment)[0], self.net(moment.before).v[j])]

    def result(self, end: Moment[Epoch]) -> Result:
        net = self.net(end.now)
        weights = [self.scaling.raw_weights(unit) for unit in net.W.T]
        return {**self.track(end.now), "hidden_weights": np.array(weights), "output_weights": net.v}
