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
    Calc,
    Chart,
    Choice,
    Integer,
    Knob,
    Lab,
    Moment,
    Number,
    Pick,
    Predict,
    Preset,
    Questions,
    Result,
    Setup,
    count,
    num,
    subscript,
)
from lessons.paradigms.supervised_learning.network_views import NetworkView
from lessons.views.boundary import DATASET, SAMPLES, BoundaryView, labelled_table

HIDDEN = Integer("hidden", 6, "Units in the hidden layer", 1, 16)
ALPHA = Number("alpha", 0.5, "The step size α", 0.001, 10)
START = Choice("start", "random", "The starting weights", ("random", "zero"))
EPOCHS = Integer("epochs", 200, "Passes over the data, with one update each", 1, 5000, with_file="1000")
RULE = r"v_j \leftarrow v_j - \alpha \, \partial L / \partial v_j"
ROW_LIMIT = RowLimit(5000, "every epoch visits them all")
ON_THE_BAND = {"hidden": 2, "alpha": 2.0, "epochs": 30}
BAND_START = 209  # the random stream whose weights put some points right in each of the first epochs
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
        {"dataset": "rings", "start": "zero"},
        lambda run: np.ptp(run.end.values("loss")) < 1e-9,
    ),
    Preset(
        "A ring",
        "Each of six units makes a straight cut, and their votes add up to a closed curve.",
        {"dataset": "rings"},
        lambda run: run.result["training_error"] == 0,
    ),
]


def steepest(step: Epoch) -> int:
    """The hidden unit whose vote has the steepest slope."""
    return 1 + int(np.abs(step.gradient.v[1:]).argmax())


class NeuralNetwork(Lab[Epoch]):
    title = "Neural network"
    params = [
        replace(DATASET, default="band"),
        HIDDEN,
        ALPHA,
        START,
        EPOCHS,
        replace(SAMPLES, default=80),
        LABELLED_POINTS,
    ]
    rules, loops = [update, backpropagate, forward], [train]
    formulas = [r"y = \sigma(v_0 + \sum_j v_j \tanh(b_j + w_j^\top x))"]
    knob = Knob(HIDDEN, "hidden", (1, 2, 3, 4, 6))
    colours = {"✗": "bad"}
    file = "table"
    presets = PRESETS

    def __init__(self, setup: Setup) -> None:
        data = labelled_table(setup, limit=ROW_LIMIT)
        band = data.name == "band" and not setup.data
        self.adjusted = ON_THE_BAND if band else {}
        setup = setup.with_defaults(self.adjusted)
        self.view, self.scaling = BoundaryView(data), Scaling.standard(data.X)
        self.X, self.t = self.scaling.apply(data.X), data.t
        self.alpha, self.hidden, self.from_zero = setup[ALPHA], setup[HIDDEN], setup[START] == "zero"
        self.plane = NetworkView(self.view, self.scaling)
        rng = setup.rng(BAND_START if band and self.hidden == 2 else 1)
        self.initial = random_network(self.X.shape[1], self.hidden, 0 if self.from_zero else 1, rng)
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
        old = self.net(moment.before) if moment.now and not moment.stopped else None
        return [
            self.plane.whole(self.headline(moment), self.net(moment.now), old),
            moment.gauge("loss", "loss L", "epoch", optional=True),
        ]

    def headline(self, moment: Moment[Epoch]) -> str:
        losses, score = moment.values("loss"), self.score(moment.values("training_error")[-1])
        if moment.now is None:
            return f"Each hidden unit makes one soft cut, and votes with weight v: {score}"
        if moment.stopped:
            return (
                f"After {count(moment.n, 'epoch')}, with {count(self.hidden, 'straight cut')} voting: {score}"
            )
        return f"A gradient step on all weights: loss {num(losses[-2], 2)} → {num(losses[-1], 2)}, {score}"

    def score(self, error: float) -> str:
        N = len(self.t)
        return f"{N - round(error * N):,} of {N:,} right"

    def opening(self) -> str:
        return (
            f"The weights start at {'zero' if self.from_zero else 'random'}. Each unit votes for one class "
            "on each side of its cut. The network adds the votes. A stronger colour is surer."
        )

    def narration(self, moment: Moment[Epoch]) -> str:
        before, loss = moment.values("loss")[-2:]
        error = moment.values("training_error")[-1]
        if self.from_zero:
            return "With zero weights no error gets back to the hidden units, so they never move."
        if loss > before + 1e-9:
            return f"The step overshot, and the loss rose to {num(loss)}; a smaller α would help."
        if error == 0:
            return "Together the votes put every point on its right side. More epochs only make the network surer."
        return (
            "Backpropagation finds the slope of the loss L for every weight. "
            f"A step of α = {num(self.alpha)} against the slopes moves each unit's cut and changes its vote v."
        )

    def working(self, moment: Moment[Epoch]) -> list[Calc]:
        step, j = moment.step, steepest(moment.step)
        values = {"v": self.net(moment.before).v[j], "alpha": self.alpha, "g": step.gradient.v[j]}
        return [Calc(RULE, "v - alpha*g", step.net.v[j], values, f"v{subscript(j)}")]

    def question(self, moment: Moment[Epoch]) -> Questions:
        j = steepest(moment.step)
        name = f"v{subscript(j)}"
        old, slope = self.net(moment.before), moment.step.gradient.v[j]
        asking = self.plane.whole("Before the next gradient step", old, None, j)
        prompt = f"{name} = @v, α = @alpha and ∂L/∂{name} = @g. What is the new {name}?"
        new_vote = Predict(prompt, self.working(moment)[0], old.v[j], picture=asking)
        if self.hidden > 3 or abs(slope) < 1e-6:
            return [new_vote]
        which_way = Pick(
            f"Backpropagation gives ∂L/∂{name} = {num(slope)}. Which way does the weight {name} move?",
            ["up", "down"],
            [int(slope > 0)],
            why="A weight moves against its slope.",
            picture=asking,
        )
        return [which_way, new_vote]

    def result(self, end: Moment[Epoch]) -> Result:
        net = self.net(end.now)
        weights = [self.scaling.raw_weights(unit) for unit in net.W.T]
        return {**self.track(end.now), "hidden_weights": np.array(weights), "output_weights": net.v}
