"""The AdaBoost lab."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Vector
from algorithms.selection.adaboost import Round, adaboost, best_stump, reweight, say, weighted_vote
from lessons.data.table import RowLimit
from lessons.kit import (
    LABELLED_POINTS,
    Axis,
    Bars,
    Calc,
    Chart,
    InputError,
    Integer,
    Lab,
    Mark,
    Moment,
    Number,
    Plot,
    Predict,
    Preset,
    Questions,
    Result,
    Rule,
    Setup,
    Tracked,
    Working,
    count,
    num,
)
from lessons.model_selection.limits import require_small
from lessons.views.boundary import DATASET, SAMPLES, BoundaryView, labelled_table

ROUNDS = Integer("rounds", 40, "The most stumps to add", 1, 300)
FLIP = Number("flip", 0, "The share of the labels to flip, as noise", 0, 0.4)
MOST_CELLS, MOST_FEATURES = 5_000_000, 200
WHY = "every round tries every cut"
RULE = r"\alpha = \tfrac{1}{2} \ln \tfrac{1 - \epsilon}{\epsilon}"


PRESETS = [
    Preset(
        "Round a ring",
        "No stump can enclose anything, but their weighted vote gets every point of both rings right.",
        {"dataset": "rings"},
        lambda run: run.result["training_mistakes"] == 0,
    ),
    Preset(
        "Noisy labels",
        "One label in ten is flipped. These draw more than their share of weight, and bend the boundary.",
        {"dataset": "separable", "flip": 0.1},
        lambda run: run.result["weight_on_flipped"] > 0.2,
    ),
]


class AdaBoost(Lab[Round]):
    title = "AdaBoost"
    params = [replace(DATASET, default="moons"), SAMPLES, ROUNDS, FLIP, LABELLED_POINTS]
    rules, loops = [reweight, say, weighted_vote], [adaboost, best_stump]
    formulas = [RULE]
    file = "table"
    presets = PRESETS

    def __init__(self, setup: Setup) -> None:
        table = labelled_table(setup, limit=RowLimit(MOST_CELLS // 25, WHY), encoding="one-hot")
        self.N, M = table.X.shape
        require_small(table, MOST_CELLS // max(M, 25), MOST_FEATURES, WHY)
        self.flipped = setup.rng(1).permutation(self.N) < round(setup[FLIP] * self.N)
        self.table = replace(table, t=np.where(self.flipped, 1 - table.t, table.t))
        self.view, self.X, self.t = BoundaryView(self.table), table.X, 2 * self.table.t - 1
        if next(adaboost(self.X, self.t), None) is None:
            raise InputError("No stump does better than chance on these points, so boosting cannot start.")
        self.limit, self.subject, self.notes = setup[ROUNDS], table.name, table.notes
        self.editable = None if self.flipped.any() else self.view.editable

    def steps(self, rng: Generator) -> Iterator[Round]:
        return adaboost(self.X, self.t)

    def _mistakes(self, step: Round | None) -> int:
        """A score of 0 is a mistake, so with no stump every row is one."""
        return int(np.sum(self.t * step.score <= 0)) if step else self.N

    def _weights(self, step: Round | None) -> Vector:
        return step.weights if step else np.full(self.N, 1 / self.N)

    def picture(self, moment: Moment[Round]) -> list[Chart]:
        curves = [moment.curve("stump", "stump's ε", 3), moment.curve("training", "the vote", 2)]
        return [
            self._boundary(moment.now) if moment.now else self.view.plot(title="The data"),
            Plot("Training error", Axis.steps(moment.n, self.limit, "round"), Axis("error", 0, 0.5), curves),
            self._bars(self._weights(moment.now)),
        ]

    def _boundary(self, step: Round) -> Plot:
        _, h = step.committee[-1]
        cuts: list[Mark] = [Rule(x=h.threshold), Rule(y=h.threshold)]
        heaviest = np.argsort(-step.weights, kind="stable")[:5]
        heavy = heaviest[step.weights[heaviest] > 1.2 / self.N]
        return self.view.plot(
            *cuts[h.feature : h.feature + 1],
            self.view.picked(heavy[self.t[heavy] < 0], "heaviest", "●", "text"),
            self.view.picked(heavy[self.t[heavy] > 0], "", "▲", "text"),
            classify=lambda rows: weighted_vote(step.committee, rows) > 0,
            title=f"The vote of {count(len(step.committee), 'stump')}",
        )

    def _bars(self, weights: Vector) -> Plot:
        N, rows = self.N, np.sort(np.argsort(-weights, kind="stable")[:100])
        groups = [(rows[~self.flipped[rows]], "", 0), (rows[self.flipped[rows]], "flipped", 6)]
        bars = [Bars(each + 1, N * weights[each], name, colour) for each, name, colour in groups if len(each)]
        top = 5 * np.ceil(N * weights.max() / 5)
        return Plot("The weights", Axis("row", 0, N + 1, whole=True), Axis("weight × N", 0, top), bars)

    def opening(self) -> str:
        return f"All {self.N} rows start with the same weight. Each round adds one stump."

    def narration(self, moment: Moment[Round]) -> str:
        _, h = moment.step.committee[-1]
        answer, feature = self.table.classes[h.sign > 0][:20], self.table.features[h.feature][:20]
        text = f"The stump says {answer} when {feature} > {num(h.threshold)}."
        if moment.step.error == 0:
            return f"{text} It makes no mistake, so it decides alone and boosting stops."
        missed = int(np.sum(h(self.X) != self.t))
        return (
            f"{text} Half of the weight now lies on its {count(missed, 'mistake')}. "
            f"The vote gets {count(self._mistakes(moment.step), 'row')} wrong."
        )

    def _say(self, step: Round) -> Calc:
        alpha, _ = step.committee[-1]
        return Calc(RULE, "0.5*ln((1 - e)/e)", alpha, {"e": step.error})

    def working(self, moment: Moment[Round]) -> Working:
        return [self._say(moment.step) if moment.step.error > 0 else RULE]

    def question(self, moment: Moment[Round]) -> Questions:
        ask = "The next stump's weighted error is @e. What is its say α?"
        return [Predict(ask, self._say(moment.step))] if moment.step.error > 0 else []

    def track(self, step: Round | None) -> Tracked:
        if step is None:
            return {"stump": np.nan, "training": np.nan}
        return {"stump": step.error, "training": self._mistakes(step) / self.N}

    def result(self, end: Moment[Round]) -> Result:
        stumps = [
            {
                "feature": self.table.features[h.feature],
                "threshold": h.threshold,
                "above": self.table.classes[h.sign > 0],
                "alpha": alpha,
            }
            for alpha, h in (end.now.committee if end.now else ())
        ]
        noisy = (
            {"weight_on_flipped": self._weights(end.now)[self.flipped].sum()} if self.flipped.any() else {}
        )
        return {"training_mistakes": self._mistakes(end.now), **noisy, "stumps": stumps}
