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
    Knob,
    Lab,
    Mark,
    Moment,
    Panels,
    Pick,
    Plot,
    Points,
    Predict,
    Questions,
    Result,
    Setup,
    Tracked,
    Working,
    num,
)
from lessons.linear_regression.design import power_names, require_few_columns
from lessons.linear_regression.regression_indices.picture import (
    LEVEL,
    Intervals,
    index_table,
    p_is,
    split,
    weight_table,
)
from lessons.linear_regression.regression_indices.presets import PRESETS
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
SAMPLES = Integer("samples", 40, "How many of the cars to use, chosen at random", 3, 392)
RULE = r"R^2 = 1 - \text{RSS}/\text{TSS}"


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


class RegressionSummary(Lab[Summary]):
    title = "A regression summary"
    params = [COLUMNS, DEGREE, JUNK, SAMPLES, INTERCEPT, POINTS]
    rules, loops = [r_squared, adjusted_r_squared, f_statistic], [summaries, score, two_sided]
    knob = Knob(SAMPLES, "cars", (10, 15, 20, 30, 40, 60, 100, 200, 392))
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
        self.editable, self.intervals = (
            self.view.editable,
            Intervals(data, degree, self.names, self.intercept),
        )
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
        curves = [moment.curve("r2", "R²"), replace(moment.curve("adjusted_r2", "adjusted", 1), dotted=True)]
        v = least_squares(self.Phi[:, now.kept], self.t)
        return [
            self._panels(moment),
            moment.gauge("adjusted_r2", "adjusted R²", "feature", optional=True),
            weight_table(self.names, now),
            index_table(now.scores, self.N),
            Plot("Variance explained", Axis("features", 0, self.limit, whole=True), Axis("R²", 0, 1), curves),
            self.view.plot(lambda X: self.powers(X)[:, now.kept] @ v),
        ]

    def _panels(self, moment: Moment[Summary], *extra: Mark, hidden: bool = False) -> Panels:
        now, before = moment.now or self.baseline, moment.before or self.baseline
        bar = split(self.tss, now.scores, before.scores, *extra, hidden=hidden)
        title = (
            f"{self.names[len(now.w) - 1]} joins the model"
            if moment.now
            else "No feature is in the model yet"
        )
        if moment.now and not hidden:
            title += self._news(now, before, last=bool(moment.stopped))
        return Panels([self.intervals.rows(now, before, hidden), bar], (3, 1), down=True, title=title)

    def _lost(self, now: Summary, before: Summary) -> list[str]:
        """The features that were significant until this step."""
        features = range(self.intercept, len(before.w))
        return [self.names[j] for j in features if before.p[j] < LEVEL <= now.p[j]]

    def _news(self, now: Summary, before: Summary, last: bool) -> str:
        if lost := self._lost(now, before):
            return f", and {lost[0]} is no longer significant"
        if last:
            return f". Significant in the end: {np.sum(now.p[self.intercept :] < LEVEL)} of {self.limit} features"
        if not np.isfinite(now.p[-1]):
            return ", and cannot be tested"
        return ": its interval does not contain 0" if now.p[-1] < LEVEL else ": its interval contains 0"

    def opening(self) -> str:
        tss = num(self.tss, 4)
        if not self.intercept:
            return f"With no intercept the first prediction is 0, so the TSS is Σt² = {tss}."
        return (
            f"The intercept alone predicts the mean {self.view.table.target}, {num(self.baseline.w[0])}. "
            f"Its RSS is the total sum of squares, TSS = {tss}."
        )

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
        interval = (
            "does not contain 0: it is significant"
            if now.p[j] < LEVEL
            else "contains 0: it is not significant"
        )
        words = f"The interval of {name} {interval} (t = {num(now.t[j])}). "
        if lost := self._lost(now, moment.before or self.baseline):
            return f"{words}With it in the model, the weight of {lost[0]} could be 0."
        if abs(now.t[j]) < 1:
            return f"{words}It explains too little for its cost, so adjusted R² falls."
        return f"{words}The whole model has F = {num(scores.F)}, with {p_is(scores.p)}."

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
        if not self.tss:
            return []
        now, picture = moment.step, self._panels(moment, hidden=True)
        name = self.names[len(now.w) - 1]
        number = Predict(
            f"What is R², now that {name} has joined?",
            self._r2(now.scores),
            seen={"rss": float(f"{now.scores.rss:.4g}"), "tss": float(f"{self.tss:.4g}")},
            picture=picture,
            with_guess=lambda guess: self._panels(moment, Points(guess[0], 0, "", "guess", "◆")),
        )
        if not np.isfinite(now.p[-1]):
            return [number]
        decision = Pick(
            f"Given the other features, is {name} significant at 5%?",
            ["yes", "no"],
            [0 if now.p[-1] < LEVEL else 1],
            why="A weight is significant at 5% exactly when its 95% interval leaves out 0.",
            picture=picture,
        )
        return [decision, number]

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
