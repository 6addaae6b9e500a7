"""The regression-summary lab."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np
from numpy.random import Generator

from algorithms.regression.least_squares import compress, least_squares
from algorithms.regression.powers import Powers
from algorithms.regression.projection import independent_columns
from algorithms.regression.summary import (
    Scores,
    Summary,
    adjusted_r_squared,
    f_statistic,
    r_squared,
    score,
    summaries,
    two_sided,
)
from lessons.data.bundled import bundled
from lessons.data.table import Table
from lessons.kit import (
    POINTS,
    Axis,
    Calc,
    Chart,
    Choice,
    Integer,
    Lab,
    Listing,
    Moment,
    Plot,
    Predict,
    Preset,
    Questions,
    Result,
    Setup,
    Tracked,
    Working,
    num,
)
from lessons.linear_regression.design import power_names, require_few_columns
from lessons.views.fit import FitView, own_table
from lessons.views.linear import INTERCEPT, Linear

CARS = {
    "all": ("horsepower", "weight", "year", "acceleration", "cylinders"),
    "horsepower": ("horsepower",),
    "engine": ("cylinders", "displacement"),
}
COLUMNS = Choice("cars", "all", "Which features of the cars to use", tuple(CARS))
DEGREE = Integer("degree", 1, "The highest power of each feature", 1, 15)
JUNK = Integer("junk", 0, "Extra features of pure noise", 0, 30)
SAMPLES = Integer("samples", 392, "How many of the cars to use, chosen at random", 3, 392)
RULE = r"R^2 = 1 - \text{RSS}/\text{TSS}"
PRESETS = [
    Preset(
        "Junk features",
        "Thirty cars, and twenty columns of noise. R² climbs with each; adjusted R² is not fooled for long.",
        {"cars": "horsepower", "junk": 20, "samples": 30},
        lambda run: (
            run.result["r2"] > run.end.values("r2")[1] + 0.15
            and run.result["adjusted_r2"] < run.end.values("adjusted_r2")[1] + 0.05
        ),
    ),
    Preset(
        "Two that overlap",
        "Cylinders and displacement say nearly the same. Together, neither passes its t test, though F does.",
        {"cars": "engine", "samples": 20},
        lambda run: run.result["p"][1:].min() > 0.05 and run.result["F_p"] < 0.001,
        seed=3,
    ),
    Preset(
        "A curve",
        "The square of horsepower earns its place. The cube does not.",
        {"cars": "horsepower", "degree": 3},
        lambda run: np.diff(run.end.values("r2"))[1] > 0.05 and run.result["p"][3] > 0.05,
    ),
]


def problem(setup: Setup) -> Table:
    data = own_table(setup)
    if data is None:
        cars = bundled("auto_mpg", "regression", "mpg", CARS[setup[COLUMNS]])
        rows = np.sort(setup.rng().permutation(len(cars.t))[: setup[SAMPLES]])
        data = replace(cars, name="Auto MPG", X=cars.X[rows], t=cars.t[rows])
    if not setup[JUNK]:
        return data
    junk = setup.rng(1).normal(size=(len(data.t), setup[JUNK]))
    names = tuple(f"junk {k + 1}" for k in range(setup[JUNK]))
    return replace(data, X=np.hstack([data.X, junk]), features=data.features + names)


def figure(value: float, digits: int = 3) -> str:
    return num(value, digits) if np.isfinite(value) else "–"


def p_value(p: float) -> str:
    return "<.001" if p < 0.001 else f"{p:.3f}" if np.isfinite(p) else "–"


class RegressionSummary(Lab[Summary]):
    title = "A regression summary"
    params = [COLUMNS, DEGREE, JUNK, SAMPLES, INTERCEPT, POINTS]
    rules, loops = [r_squared, adjusted_r_squared, f_statistic], [summaries, score, two_sided]
    formulas = [RULE]
    file = "table"
    presets = PRESETS

    def __init__(self, setup: Setup) -> None:
        data, degree = problem(setup), setup[DEGREE]
        require_few_columns(data, degree)
        self.intercept, self.view, self.N = Linear(setup, data.X).intercept, FitView(data), len(data.t)
        self.powers, self.names = (
            Powers(data.X, degree, self.intercept),
            power_names(data, degree, self.intercept),
        )
        self.Phi, self.t = compress(self.powers(data.X), data.t)
        self.baseline = next(self._summaries())  # before any feature joins
        self.tss = self.baseline.scores.rss
        self.limit, self.subject, self.notes = len(self.names) - self.intercept, data.name, data.notes
        self.editable = self.view.editable
        independent = independent_columns(self.Phi)
        if redundant := [name for j, name in enumerate(self.names) if j not in independent]:
            note = f"Columns that depend on earlier ones are left out, at w = 0: {', '.join(redundant)}."
            self.notes = (*data.notes, note)

    def _summaries(self) -> Iterator[Summary]:
        return summaries(self.Phi, self.t, self.N, self.powers.to_raw, self.intercept)

    def steps(self, rng: Generator) -> Iterator[Summary]:
        return islice(self._summaries(), 1, None)

    def picture(self, moment: Moment[Summary]) -> list[Chart]:
        now = moment.now or self.baseline
        rows = [
            [name, figure(w), figure(error, 2), figure(statistic), p_value(p)]
            for name, w, error, statistic, p in zip(self.names, now.w, now.std_err, now.t, now.p)
        ]
        curves = [moment.curve("r2", "R²"), replace(moment.curve("adjusted_r2", "adjusted", 1), dotted=True)]
        v = least_squares(self.Phi[:, now.kept], self.t)
        return [
            Listing("The weights", ["", "w", "std err", "t", "p"], rows, [len(rows) - 1] if rows else []),
            Plot("Variance explained", Axis("features", 0, self.limit, whole=True), Axis("R²", 0, 1), curves),
            self._indices(now.scores),
            self.view.plot(lambda X: self.powers(X)[:, now.kept] @ v),
        ]

    def _indices(self, scores: Scores) -> Listing:
        indices = {
            "RSS": figure(scores.rss, 4),
            "RMSE": figure(np.sqrt(scores.rss / self.N)),
            "dfe": f"{scores.dfe:,}",
            "noise sd": figure(np.sqrt(scores.variance)),
            "R²": figure(scores.r2, 4),
            "adjusted R²": figure(scores.adjusted_r2, 4),
            "F": figure(scores.F),
            "p of F": p_value(scores.p),
        }
        return Listing("The whole model", [], list(indices.items()))

    def opening(self) -> str:
        tss = num(self.tss, 4)
        if not self.intercept:
            return f"With no intercept the first prediction is 0, so the TSS is Σt² = {tss}."
        return f"The intercept alone predicts the mean, {num(self.baseline.w[0])}. Its RSS is the TSS, {tss}."

    def narration(self, moment: Moment[Summary]) -> str:
        now = moment.step
        scores, j = now.scores, len(now.w) - 1
        name = self.names[j]
        if j not in now.kept:
            return (
                f"{name} is a combination of earlier columns, so ΦᵀΦ would have no inverse. "
                "It is left out, at w = 0."
            )
        if not scores.dfe or not scores.rss:
            return f"With {name} the fit is exact. No residual is left to estimate the noise, so nothing can be tested."
        verdict = "significant" if now.p[j] < 0.05 else "not significant"
        p = "< 0.001" if now.p[j] < 0.001 else f"= {now.p[j]:.3f}"
        change = "rises, since |t| > 1" if abs(now.t[j]) > 1 else "does not rise, since |t| ≤ 1"
        return (
            f"Given the others, {name} is {verdict} at 5% (t = {num(now.t[j])}, p {p}). "
            f"Adjusted R² {change}. The whole model has F = {num(scores.F)}."
        )

    def _r2(self, scores: Scores) -> Calc:
        return Calc(RULE, "1 - rss/tss", scores.r2, {"rss": scores.rss, "tss": self.tss}, "R²")

    def working(self, moment: Moment[Summary]) -> Working:
        scores = moment.step.scores
        if not self.tss:
            return self.formulas
        if not scores.dfe:
            return [self._r2(scores)]
        values = {"r2": scores.r2, "N": self.N, "dfe": scores.dfe}
        formula = "1 - (1 - r2)*(N - 1)/dfe" if self.intercept else "1 - (1 - r2)*N/dfe"
        return [self._r2(scores), Calc("", formula, scores.adjusted_r2, values, "adjusted R²")]

    def question(self, moment: Moment[Summary]) -> Questions:
        ask = "With the next feature RSS becomes @rss, and TSS is @tss. What is R²?"
        return [Predict(ask, self._r2(moment.step.scores))] if self.tss else []

    def track(self, step: Summary | None) -> Tracked:
        scores = (step or self.baseline).scores
        return {"r2": scores.r2, "adjusted_r2": scores.adjusted_r2}

    def result(self, end: Moment[Summary]) -> Result:
        now = end.now or self.baseline
        scores = now.scores
        return {
            "terms": self.names[: len(now.w)],
            "w": now.w,
            "std_err": now.std_err,
            "t": now.t,
            "p": now.p,
            "r2": scores.r2,
            "adjusted_r2": scores.adjusted_r2,
            "rss": scores.rss,
            "rmse": np.sqrt(scores.rss / self.N),
            "residual_sd": np.sqrt(scores.variance),
            "dfe": scores.dfe,
            "F": scores.F,
            "F_p": scores.p,
        }
