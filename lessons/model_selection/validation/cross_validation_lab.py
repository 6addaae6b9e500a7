"""The cross-validation lab."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Vector
from algorithms.problems.waves import noisy_wave
from algorithms.selection.validation import (
    Fold,
    cross_validate,
    cv_error,
    deal,
    fold_error,
    leave_one_out,
    loo_error,
    ridge_leave_one_out,
)
from lessons.data.bundled import bundled
from lessons.data.table import Table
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
    Plot,
    Points,
    Predict,
    Preset,
    Questions,
    Result,
    Rule,
    Setup,
    Versus,
    Working,
    count,
    num,
)
from lessons.model_selection.validation.candidates import ROWS, degrees_or_penalties, feature_counts
from lessons.views.fit import FitView, own_table

DATASET = Choice(
    "dataset",
    "wave",
    "The data, and with it what is chosen",
    ("wave", "cars", "ridge", "noise"),
    role="problem",
)
K = Integer("k", 5, "Folds; as many as there are rows, or more, is leave-one-out", 2, 5000)
SELECT = Choice(
    "select",
    "inside",
    "Pick features inside each fold, or before",
    ("inside", "before"),
    when={"dataset": "noise"},
)
RULE = r"\mathrm{CV} = \tfrac{1}{k} \sum_i E_i"


def _table(setup: Setup) -> Table:
    name, rng = setup[DATASET], setup.rng()
    if name == "cars":
        return bundled("auto_mpg", "regression", "mpg", ["horsepower"])
    if name == "ridge":
        return bundled("wine", "regression", "alcohol")
    if name == "noise":
        features = tuple(f"x{j}" for j in range(1000))
        return Table("pure noise", rng.normal(size=(50, 1000)), rng.normal(size=50), features, "t")
    x, t = noisy_wave(20, 0.3, rng, even=True)
    return Table("a noisy sine", x[:, None].round(3), t.round(3), ("x",), "t")


PRESETS = [
    Preset(
        "Leave one out",
        "392 cars, each held out alone. The 392 refits end exactly on the errors that the shortcut got from one.",
        {"dataset": "cars", "k": 392},
        lambda run: np.allclose(run.result["errors"], run.result["leave_one_out_shortcut"]),
    ),
    Preset(
        "A leak",
        "The target is pure noise. Picking the best of 1,000 features before the split seems to halve the error.",
        {"dataset": "noise", "select": "before"},
        lambda run: run.result["error"] < 0.5 * run.other.result["error"],
        Versus({"select": "inside"}),
    ),
    Preset(
        "Choosing λ",
        "Ridge predicts a wine's alcohol. Training error always prefers the smallest λ; validation does not.",
        {"dataset": "ridge", "k": 10},
        lambda run: run.end.step.training.argmin() == 0 and run.result["lambda"] > 1,
    ),
]


class CrossValidation(Lab[Fold]):
    title = "Cross-validation"
    params = [DATASET, K, SELECT, POINTS]
    rules, loops = (
        [cv_error, fold_error, loo_error],
        [cross_validate, deal, leave_one_out, ridge_leave_one_out],
    )
    formulas = [RULE]
    file = "table"
    presets = PRESETS

    def __init__(self, setup: Setup) -> None:
        own = own_table(setup, ROWS)
        table = own or _table(setup)
        self.X, self.t, N = table.X, table.t, len(table.t)
        if N < 3:
            raise InputError(f"Cross-validation needs at least 3 rows, and {table.name} has {N}.")
        self.k = k = min(setup[K], N)
        self.noise = own is None and setup[DATASET] == "noise"
        self.leaks = self.noise and setup[SELECT] == "before"
        self.candidates = feature_counts(table, self.leaks) if self.noise else degrees_or_penalties(table, k)
        self.penalties = self.candidates.name == "lambda"
        self.word = "λ" if self.penalties else self.candidates.name
        self.folds, self.view = deal(N, k), FitView(table)
        notes = list(table.notes)
        if setup.data and k < N:
            notes.append(f"Rows are dealt to the {k} folds in turn: rows 1, {k + 1}, … are the first.")
        if self.penalties and (own or k == N):
            notes.append(
                "Ridge standardises the features in each fold; the shortcut does so once, on all the rows."
            )
        self.limit, self.subject, self.notes = k, table.name, notes
        self.adjusted, self.editable = {"k": k}, self.view.editable

    def steps(self, rng: Generator) -> Iterator[Fold]:
        return cross_validate(self.candidates.train, self.X, self.t, self.folds)

    def _best(self, estimate: Vector) -> int:
        """The first of the candidates that tie, within rounding, for the least error."""
        return int(np.argmax(estimate <= estimate.min() + 1e-14 * self.t.var()))

    def _chosen(self, fold: Fold) -> str:
        return f"{self.word} = {num(self.candidates.values[self._best(fold.estimate)])}"

    def picture(self, moment: Moment[Fold]) -> list[Chart]:
        charts: list[Chart] = [self._errors(moment), self._layout(moment.n)]
        return [self._fit(moment.now), *charts] if self.view.simple else charts

    def _fit(self, fold: Fold | None) -> Plot:
        if fold:
            best, held = self._best(fold.estimate), fold.held[:200]
            plot = self.view.plot(
                lambda X: fold.predict(X)[:, best], label=f"degree {self.candidates.values[best]}"
            )
        else:
            plot, held = self.view.plot(lambda X: np.full(len(X), np.nan), label=""), np.arange(0)
        return replace(
            plot, marks=[*plot.marks, Points(self.X[held, 0], self.t[held], "held out", "warning", "◆")]
        )

    def _errors(self, moment: Moment[Fold]) -> Plot:
        values, shortcut, variance = self.candidates.values, self.candidates.shortcut, self.t.var()
        high = (
            2 * variance if shortcut is None else min(3 * shortcut.min(), 1.3 * shortcut.max(), 3 * variance)
        )
        top = max(high, 1e-6 * variance) or 1
        marks: list[Mark] = [Rule(y=variance, label="guess the mean")] if self.noise else []
        if shortcut is not None and self.k == len(self.t):
            marks.append(Points(values, shortcut, "shortcut", 2, "○"))
        if fold := moment.now:
            best = self._best(fold.estimate)
            marks += [
                Curve(values, fold.training, "training", 0),
                Curve(values, fold.estimate, "validation", 1),
                Points(values[best], fold.estimate[best], "", "warning", "◆"),
            ]
            if moment.stopped:
                top = max(top, 1.3 * fold.estimate[best])
        x = Axis(self.word, values[0], max(values[-1], 2), log=self.penalties, whole=not self.penalties)
        return Plot("Each candidate's error", x, Axis("MSE", 0, top), marks)

    def _layout(self, n: int) -> Listing:
        first = min(max(n - 4, 0), max(self.k - 8, 0))
        rows = [
            [str(i + 1), ", ".join(map(str, held[:5] + 1)) + (", …" if len(held) > 5 else "")]
            for i, held in enumerate(self.folds[first : first + 8], first)
        ]
        return Listing("The folds", ["fold", "rows held out"], rows, [n - 1 - first] if n else [], "left")

    def opening(self) -> str:
        return f"Each step holds out one of {self.k} folds of the {len(self.t)} rows."

    def narration(self, moment: Moment[Fold]) -> str:
        chosen = self._chosen(moment.step)
        if not moment.stopped:
            rows = count(len(moment.step.held), "row")
            return f"Fold {moment.n} of {self.k} holds out {rows}. So far the best is {chosen}."
        if self.leaks:
            return "The target is pure noise, so this skill is false: the held-out rows helped to pick the features."
        if self.noise:
            return "The target is pure noise. With features picked inside each fold, there is no false skill."
        return f"Every row has been held out once. Choose {chosen}, and refit it on all {len(self.t)} rows."

    def _mean(self, moment: Moment[Fold]) -> Calc:
        fold, n = moment.step, moment.n
        best = self._best(fold.estimate)
        total = moment.before.estimate[best] * (n - 1) if moment.before else 0.0
        terms = {"total": total, "new": fold.errors[best], "n": n}
        label = f"CV({num(self.candidates.values[best])})"
        return Calc(RULE, "(total + new)/n", fold.estimate[best], terms, label)

    def working(self, moment: Moment[Fold]) -> Working:
        return [self._mean(moment)]

    def question(self, moment: Moment[Fold]) -> Questions:
        ask = "the earlier folds' errors add up to @total, and fold @n has @new. What is their mean?"
        return [Predict(f"For {self._chosen(moment.step)}, {ask}", self._mean(moment))]

    def result(self, end: Moment[Fold]) -> Result:
        name, values, _, shortcut = self.candidates
        estimate = end.now.estimate if end.now else np.zeros(len(values))
        best = self._best(estimate)
        found = {name: values[best], "error": estimate[best], "candidates": values, "errors": estimate}
        return found if shortcut is None else {**found, "leave_one_out_shortcut": shortcut}
