"""The lab on information criteria."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Matrix, Vector
from algorithms.problems.scaling import Scaling, with_intercept
from algorithms.regression.basis import polynomial
from algorithms.selection.criteria import Scored, Scores, adjusted_r2, aic, bic, cp, nested_models
from algorithms.selection.subsets import forward_order
from lessons.kit import (
    POINTS,
    Calc,
    Chart,
    Choice,
    Colour,
    Curve,
    InputError,
    Integer,
    Knob,
    Lab,
    Listing,
    Mark,
    Moment,
    Number,
    Panels,
    Pick,
    Plot,
    Points,
    Predict,
    Preset,
    Questions,
    Result,
    Rival,
    Setup,
    Tracked,
    Working,
    ghost,
    num,
)
from lessons.linear_regression.design import wave_table
from lessons.model_selection.validation.criteria_picture import CHARGE, ERROR, CriteriaBars
from lessons.views.fit import FitView, own_table

SAMPLES = Integer("samples", 20, "How many points are drawn", 12, 1000)
NOISE = Number("noise", 0.4, "The standard deviation of their noise", 0.01, 2)
ORDER = Choice("order", "forward", "The order in which a file's features are added", ("forward", "file"))
ORDER_NOTES = {
    "forward": "Each step adds the feature that cuts the RSS most; best is how many of them to keep.",
    "file": "Features are added in the file's order; best is how many of them to keep.",
}
MOST_FEATURES = 100
RULE = r"C_p = (\mathrm{RSS} + 2 d \tilde\sigma^2)/N"
SHARES = (3, 7)  # of the width, for the fit and for the bars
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
    knob = Knob(SAMPLES, "N", (12, 20, 40, 100, 300, 1000))
    formulas = [RULE]
    colours = {"training error": ERROR, "RSS": ERROR, "charge": CHARGE}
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
        self.noun = "degree" if self.view.simple else "feature"
        self.bars = CriteriaBars(self.models, self.N, self.noun)
        self.subject, self.editable = table.name, self.view.editable

    def _design(self, X: Matrix) -> Matrix:
        Z = self.scaling.apply(X)
        return polynomial(Z[:, 0], self.limit) if self.view.simple else with_intercept(Z[:, self.order])

    def steps(self, rng: Generator) -> Iterator[Scored]:
        return islice(nested_models(self.Phi, self.t), 1, None)

    def _predictions(self, d: int, X: Matrix) -> Vector:
        return self._design(X)[:, : d + 1] @ self.models[d].w

    def _fit(self, d: int, before: bool = False, colour: Colour = "now") -> Plot:
        """With `before`, the fit of one degree less is drawn faintly."""
        if not self.view.simple:
            return replace(self.view.plot(partial(self._predictions, d)), title=f"The fit at d = {d}")
        across = self.view.x.across()
        marks: list[Mark] = [
            Curve(across, self._predictions(d, across[:, None]), colour=colour),
            Points(self.view.X[:, 0], self.view.t, colour="text", glyph="•" if self.N <= 80 else "·"),
        ]
        if before:
            marks.insert(0, ghost(Curve(across, self._predictions(d - 1, across[:, None]))))
        return Plot(f"The fit of degree {d}", self.view.x, self.view.y, marks, bare=True)

    def _saving(self, d: int) -> float:
        return float(max(self.bars.errors[d - 1] - self.bars.errors[d], 0))

    def _saving_in_words(self, d: int) -> str:
        return num(self._saving(d), 2) if self._saving(d) > self.bars.charge / 30 else "almost 0"

    def _offer(self, d: int) -> str:
        saving, charge = self._saving_in_words(d), num(self.bars.charge, 2)
        return f"{self.noun.capitalize()} {d} saves {saving} of error and adds {charge} of charge"

    def picture(self, moment: Moment[Scored]) -> list[Chart]:
        d, picks = moment.n, _choices(self.scores[: moment.n + 1])
        if d == 0:
            fit, title = (
                self._fit(0),
                f"Each {self.noun} lowers the error but adds a charge. Which are worth it?",
            )
        elif moment.stopped:
            others = f"BIC picks {picks[2]}, AIC {picks[1]} and adjusted R² {picks[3]}"
            chosen = f"degree {picks[0]}" if self.view.simple else f"d = {picks[0]}"
            fit, title = self._fit(picks[0], colour="good"), f"Cp picks the shortest bar, {chosen}. {others}"
        else:
            trend = "falls" if self.bars.cp[d] < self.bars.cp[d - 1] else "rises"
            fit, title = self._fit(d, before=True), f"{self._offer(d)}: Cp {trend}"
        rows = [[name, num(value), str(pick)] for name, value, pick in zip(NAMES, self.scores[d], picks)]
        return [
            Panels([fit, self.bars.chart(d)], SHARES, title=title),
            moment.gauge("Cp", optional=True),
            Listing(f"At d = {d}", ["", "value", "best d"], rows),
        ]

    def opening(self) -> str:
        return (
            f"The training error is RSS/N. The largest model puts the noise variance at {num(self.models[0].noise)}, "
            f"so Cp's penalty, or charge, is {num(self.bars.charge, 2)} for each {self.noun}."
        )

    def narration(self, moment: Moment[Scored]) -> str:
        d, model = moment.n, moment.step
        new = f"{self.noun.capitalize()} {d}"
        if self.greedy:
            new = f"The best feature left, {self.names[d - 1][:20]},"
        text = (
            f"{new} cuts the training error by {self._saving_in_words(d)}. To be worth it, it must beat a charge "
            f"of {num(self.bars.charge, 2)} under Cp, and {num(np.log(self.N) * model.noise / self.N, 2)} under BIC."
        )
        return (
            f"{text} The training error alone would always pick the largest model."
            if moment.stopped
            else text
        )

    def _cp(self, d: int) -> Calc:
        model = self.models[d]
        values = {"RSS": model.rss, "d": d, "s": model.noise, "N": self.N}
        colours = {"RSS": ERROR, "d": CHARGE, "s": CHARGE}
        return Calc(RULE, "(RSS + 2*d*s)/N", model.scores.cp, values, colours=colours)

    def working(self, moment: Moment[Scored]) -> Working:
        return [self._cp(moment.n)]

    def question(self, moment: Moment[Scored]) -> Questions:
        d, bars = moment.n, self.bars
        panels: list[Chart] = [self._fit(d, before=True), bars.asking(d)]
        value = Predict(
            "RSS = @RSS, the noise variance is @s and N = @N. What is Cp for the lit row?",
            self._cp(d),
            seen={"d": d},
            picture=Panels(
                panels, SHARES, title=f"The model with d = {d} has its training error, but no charge yet"
            ),
            with_guess=lambda guess: Panels([self._fit(d), bars.guessed(d, guess[0])], SHARES),
        )
        if num(self._saving(d), 2) == num(bars.charge, 2):
            return [value]
        trend = Pick(
            f"Compared with the row above, what does {self.noun} {d} do to Cp?",
            ["Cp falls", "Cp rises"],
            [int(self._saving(d) < bars.charge)],
            why="Cp falls only when the saving is larger than the charge.",
            picture=Panels(panels, SHARES, title=self._offer(d)),
        )
        return [trend, value]

    def joint_picture(self, moment: Moment[Scored], rival: Rival) -> Chart | None:
        if not isinstance(rival.lab, InformationCriteria):
            return None
        charts = self.bars.chart(moment.n), rival.lab.bars.chart(rival.moment.n)
        return Panels([replace(chart, title=name) for chart, name in zip(charts, rival.names)])

    def difference(self, moment: Moment[Scored], rival: Rival) -> str:
        mine, theirs = (each.values("Cp").argmin() for each in (moment, rival.moment))
        return f"So far Cp is lowest at d = {mine} with {rival.names[0]}, and at d = {theirs} with {rival.names[1]}."

    def track(self, step: Scored | None) -> Tracked:
        return {"Cp": (step or self.models[0]).scores.cp}

    def result(self, end: Moment[Scored]) -> Result:
        seen = self.scores[: end.n + 1]
        found = {"best": dict(zip(Scores._fields, _choices(seen))), **dict(zip(Scores._fields, seen.T))}
        return found if self.view.simple else {**found, "order": self.names[: end.n]}
