"""The lab “Bias and variance”."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from algorithms.selection.bias_variance import (
    Refit,
    Terms,
    bias_variance,
    data_sets,
    decompose,
    neighbours_learner,
    polynomial_learner,
    squared_bias,
    trade_off,
    variance,
)
from lessons.kit import (
    Axis,
    Chart,
    Choice,
    Curve,
    Integer,
    Lab,
    Mark,
    Moment,
    Plot,
    Points,
    Predict,
    Preset,
    Questions,
    Result,
    Rule,
    Setup,
    Tally,
    Tracked,
    Working,
    count,
)
from lessons.model_selection.bias_variance.decomposition import ASK, DEGREE, NOISE, RULE, added_up, cloud

MODEL = Choice("model", "polynomial", "What is fitted", ("polynomial", "k-NN"))
K = Integer("k", 3, "How many neighbours are averaged", 1, 12, when={"model": "k-NN"})
SAMPLES = Integer("samples", 15, "Points in each data set", 12, 100)
INPUTS = Choice("inputs", "fixed", "Redraw only the noise, or the inputs too", ("fixed", "random"))
SETS = 200


def verdict(terms: Terms) -> str:
    if terms.bias2 > 2 * terms.variance:
        return "Bias outweighs variance: the fits agree, but their mean misses the truth."
    if terms.variance > 2 * terms.bias2:
        return "Variance outweighs bias: the mean is near the truth, but single fits stray."
    return "Bias² and variance are of similar size."


PRESETS = [
    Preset(
        "Too rigid",
        "Straight lines hardly move from one data set to the next, and all miss the curve in the same way.",
        {"degree": 1},
        lambda run: run.result["bias2"] > 5 * run.result["variance"],
    ),
    Preset(
        "Too flexible",
        "At degree 9 the mean of the fits is almost the truth, but each fit chases its own noise.",
        {"degree": 9},
        lambda run: run.result["variance"] > 50 * run.result["bias2"],
    ),
    Preset(
        "Four neighbours",
        "The variance of k-NN settles at σ²/k = 0.16/4 = 0.04. Raise k, and the bias takes over.",
        {"model": "k-NN", "k": 4},
        lambda run: abs(run.result["variance"] - 0.04) < 0.005,
    ),
]


class BiasVariance(Lab[Refit]):
    title = "Bias and variance"
    params = [MODEL, DEGREE, K, SAMPLES, NOISE, INPUTS]
    rules, loops = [squared_bias, variance], [bias_variance, decompose]
    formulas = [RULE]
    presets = PRESETS
    limit = SETS

    def __init__(self, setup: Setup) -> None:
        self.noise, self.N = setup[NOISE], setup[SAMPLES]
        self.dial, family = (
            (DEGREE, polynomial_learner) if setup[MODEL] == "polynomial" else (K, neighbours_learner)
        )
        self.setting = setup[self.dial]
        self.learner = family(self.setting)
        self.x, self.t = data_sets(SETS, self.N, self.noise, setup.rng(), setup[INPUTS] == "fixed")
        self.settings = range(self.dial.low, self.dial.high + 1)
        self.sweep = trade_off(map(family, self.settings), self.x, self.t, self.noise)
        self.final_error = self.sweep[self.setting - self.dial.low].error
        self.subject = f"{self.dial.name} {self.setting}"

    def steps(self, rng: Generator) -> Iterator[Refit]:
        return bias_variance(self.learner, self.x, self.t, self.noise, rng)

    def _errors(self, step: Refit | None) -> tuple[Terms, float]:
        """The three terms, and the measured error. Before any fit there is only the noise."""
        return (step.terms, step.measured) if step else (Terms(self.noise**2, 0, 0), 0)

    def picture(self, moment: Moment[Refit]) -> list[Chart]:
        terms, measured = self._errors(moment.now)
        newest = max(moment.n - 1, 0)
        names = ["noise σ²", "bias²", "variance", "their sum", "measured"]
        values = np.round([*terms, terms.error, measured], 3)
        return [
            cloud(
                moment.now.fits if moment.now else None, Points(self.x[newest], self.t[newest], "", 0, "•")
            ),
            Tally("Squared error", names, values, 1.5 * self.final_error, colours=["muted", 1, 0, 3, 5]),
            self._trade_off(),
        ]

    def _trade_off(self) -> Plot:
        errors = [terms.error for terms in self.sweep]
        marks: list[Mark] = [
            Rule(x=self.setting),
            Curve(self.settings, [terms.bias2 for terms in self.sweep], "bias²", 1),
            Curve(self.settings, [terms.variance for terms in self.sweep], "variance", 0),
            Curve(self.settings, errors, "error", 3),
        ]
        top = 1.05 * max(min(max(errors), 1 + 2 * self.noise**2), self.final_error)
        x = Axis(self.dial.name, self.dial.low, self.dial.high, whole=True)
        return Plot("The trade-off", x, Axis("MSE", 0, top), marks)

    def opening(self) -> str:
        return f"Each step draws {self.N} new noisy points, and fits the model again."

    def narration(self, moment: Moment[Refit]) -> str:
        sets = count(moment.n, "data set")
        if moment.n < 5:
            return f"{sets}. With so few, the mean fit is still rough, and the bias overstated."
        return f"{sets}. {verdict(moment.step.terms)}"

    def working(self, moment: Moment[Refit]) -> Working:
        return [added_up(moment.step.terms)]

    def question(self, moment: Moment[Refit]) -> Questions:
        return [Predict(ASK, added_up(moment.step.terms))]

    def track(self, step: Refit | None) -> Tracked:
        terms, _ = self._errors(step)
        return {"error": terms.error}

    def result(self, end: Moment[Refit]) -> Result:
        terms, measured = self._errors(end.now)
        return {**terms._asdict(), "error": terms.error, "measured": measured}
