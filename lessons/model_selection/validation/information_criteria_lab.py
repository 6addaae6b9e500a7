"""The lab on information criteria."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Matrix
from algorithms.problems.scaling import Scaling, with_intercept
from algorithms.regression.basis import polynomial
from algorithms.selection.criteria import Scored, Scores, adjusted_r2, aic, bic, cp, nested_models
from algorithms.selection.subsets import forward_order
from lessons.kit import (
    POINTS,
    Axis,
    Calc,
    Chart,
    Choice,
    Curve,
    InputError,
    Integer,
    Lab,
    Listing,
    Mark,
    Moment,
    Number,
    Plot,
    Points,
    Predict,
    Preset,
    Questions,
    Result,
    Setup,
    Working,
    num,
)
from lessons.linear_regression.design import wave_table
from lessons.views.fit import FitView, own_table

SAMPLES = Integer("samples", 40, "How many points are drawn", 12, 1000)
NOISE = Number("noise", 0.4, "The standard deviation of their noise", 0.01, 2)
ORDER = Choice("order", "forward", "The order in which a file's features are added", ("forward", "file"))
ORDER_NOTES = {
    "forward": "Each step adds the feature that cuts the RSS most; best is how many of them to keep.",
    "file": "Features are added in the file's order; best is how many of them to keep.",
}
MOST_FEATURES = 100
RULE = r"C_p = (\mathrm{RSS} + 2 d \tilde\sigma^2)/N"
NAMES = ("Cp", "AIC", "BIC", "adj. R²")


def _choices(scores: Matrix) -> list[int]:
    """The d that each criterion picks. Only adjusted R² is maximised."""
    return [int(d) for d in (scores * [1, 1, 1, -1]).argmin(axis=0)]


PRESETS = [
    Preset(
        "BIC is harsher",
        "With 100 points BIC charges ln 100 = 4.6 a feature where Cp charges 2, and it picks a smaller model.",
        {"samples": 100},
        lambda run: run.result["best"]["bic"] < run.result["best"]["cp"],
    ),
    Preset(
        "Too few points",
        "With 12 points the largest models fit almost exactly, and AIC's charge is too small to stop them.",
        {"samples": 12},
        lambda run: run.result["best"]["aic"] >= 9,
    ),
]


class InformationCriteria(Lab[Scored]):
    """Step d scores the model of d features. At step 0 that is the mean alone."""

    title = "Information criteria"
    params = [SAMPLES, NOISE, ORDER, POINTS]
    rules, loops = [cp, bic, aic, adjusted_r2], [nested_models]
    formulas = [RULE]
    file = "table"
    presets = PRESETS

    def __init__(self, setup: Setup) -> None:
        table = own_table(setup) or wave_table(setup[SAMPLES], setup[NOISE], setup.rng(), even=True)
        self.t, (self.N, M), self.view = table.t, table.X.shape, FitView(table)
        self.limit = min(10, len(np.unique(table.X)) - 1, self.N - 2) if self.view.simple else M
        if not 1 <= self.limit <= min(self.N - 2, MOST_FEATURES):
            raise InputError(
                f"This lab takes 1 to {MOST_FEATURES} features that vary, and at least two more rows than features."
            )
        self.order, self.notes = list(range(M)), table.notes
        self.greedy = not self.view.simple and setup[ORDER] == "forward"
        if self.greedy:
            self.order = forward_order(table.X, table.t)
        if not self.view.simple:
            self.notes = (*table.notes, ORDER_NOTES[setup[ORDER]])
        self.names = [table.features[j] for j in self.order]
        self.scaling = Scaling.standard(table.X)
        self.Phi = self._design(table.X)
        self.models = list(nested_models(self.Phi, self.t))
        self.scores = np.array([model.scores for model in self.models])
        self.subject, self.editable = table.name, self.view.editable

    def _design(self, X: Matrix) -> Matrix:
        Z = self.scaling.apply(X)
        return polynomial(Z[:, 0], self.limit) if self.view.simple else with_intercept(Z[:, self.order])

    def steps(self, rng: Generator) -> Iterator[Scored]:
        return islice(nested_models(self.Phi, self.t), 1, None)

    def picture(self, moment: Moment[Scored]) -> list[Chart]:
        d, model = moment.n, self.models[moment.n]
        picks = _choices(self.scores[: d + 1])
        rows = [[name, num(value), str(pick)] for name, value, pick in zip(NAMES, model.scores, picks)]
        fit = self.view.plot(lambda X: self._design(X)[:, : d + 1] @ model.w)
        return [
            self._curves(d, picks),
            Listing(f"At d = {d}", ["", "value", "best d"], rows),
            replace(fit, title=f"The fit at d = {d}"),
        ]

    def _curves(self, d: int, picks: list[int]) -> Plot:
        sizes, scores = np.arange(d + 1), self.scores
        training = [model.rss / self.N for model in self.models]
        marks: list[Mark] = [Curve(sizes, training[: d + 1], "RSS/N", 0)]
        for column, colour in ((0, 1), (2, 2)):
            marks.append(Curve(sizes, scores[: d + 1, column], NAMES[column], colour))
            marks.append(Points(picks[column], scores[picks[column], column], "", colour, "◆"))
        top = max(min(1.05 * scores[:, [0, 2]].max(), 3 * scores[:, 2].min()), 1e-9 * self.t.var())
        across = Axis("degree d" if self.view.simple else "features d", 0, self.limit, whole=True)
        return Plot(
            "Training error, and its price", across, Axis("squared error", 0.8 * training[-1], top), marks
        )

    def opening(self) -> str:
        return f"Start with the mean alone. The largest model puts the noise variance at {num(self.models[0].noise)}."

    def narration(self, moment: Moment[Scored]) -> str:
        d, model = moment.n, moment.step
        new = f"Degree {d}" if self.view.simple else f"Feature {d}"
        if self.greedy:
            new = f"The best feature left, {self.names[d - 1][:20]},"
        gain = max(self.models[d - 1].rss - model.rss, 0)
        return (
            f"{new} cuts the RSS by {num(gain)}. To be worth it, it had to cut {num(2 * model.noise)} "
            f"for Cp, and {num(np.log(self.N) * model.noise)} for BIC."
        )

    def _cp(self, d: int) -> Calc:
        model = self.models[d]
        values = {"RSS": model.rss, "d": d, "s": model.noise, "N": self.N}
        return Calc(RULE, "(RSS + 2*d*s)/N", model.scores.cp, values)

    def working(self, moment: Moment[Scored]) -> Working:
        return [self._cp(moment.n)]

    def question(self, moment: Moment[Scored]) -> Questions:
        ask = "RSS = @RSS, d = @d, the noise variance is @s and N = @N. What is Cp?"
        return [Predict(ask, self._cp(moment.n))]

    def result(self, end: Moment[Scored]) -> Result:
        seen = self.scores[: end.n + 1]
        found = {"best": dict(zip(Scores._fields, _choices(seen))), **dict(zip(Scores._fields, seen.T))}
        return found if self.view.simple else {**found, "order": self.names[: end.n]}
