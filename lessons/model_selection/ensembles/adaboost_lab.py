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
    Chart,
    InputError,
    Integer,
    Knob,
    Lab,
    Moment,
    Number,
    Panels,
    Preset,
    Questions,
    Result,
    Rival,
    Setup,
    Working,
    count,
    num,
)
from lessons.model_selection.ensembles.boosting_picture import BoostingPicture
from lessons.model_selection.ensembles.boosting_sums import (
    SAY_RULE,
    UPDATE_RULE,
    error_sum,
    questions,
    say_sum,
)
from lessons.model_selection.ensembles.members import side_by_side
from lessons.model_selection.limits import require_small
from lessons.views.boundary import DATASET, SAMPLES, BoundaryView, labelled_table

ROUNDS = Integer("rounds", 40, "The most stumps to add", 1, 300)
FLIP = Number("flip", 0, "The share of the labels to flip, as noise", 0, 0.4)
MOST_CELLS, MOST_FEATURES = 5_000_000, 200
WHY = "every round tries every cut"
SMALL_SET, SMALL_ROUNDS = "five-cuts", 5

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
    params = [replace(DATASET, default=SMALL_SET), SAMPLES, ROUNDS, FLIP, LABELLED_POINTS]
    rules, loops = [reweight, say, weighted_vote], [adaboost, best_stump]
    knob = Knob(FLIP, values=[0, 0.1, 0.2, 0.3])
    formulas = [SAY_RULE, UPDATE_RULE]
    colours = {"ε": "now", "flipped": "bad"}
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
        self.round_picture = BoostingPicture(self.view, self.t, self.flipped)
        if table.name == SMALL_SET:
            setup = setup.with_defaults({"rounds": SMALL_ROUNDS})
            self.adjusted = {"rounds": setup[ROUNDS]}
        self.limit, self.subject, self.notes = setup[ROUNDS], table.name, table.notes
        self.editable = None if self.flipped.any() else self.view.editable

    def steps(self, rng: Generator) -> Iterator[Round]:
        return adaboost(self.X, self.t)

    def _mistakes(self, step: Round | None) -> int:
        """With no stump, every row is one."""
        return len(self.round_picture.wrong(step)) if step else self.N

    def _weights(self, step: Round | None) -> Vector:
        return step.weights if step else np.full(self.N, 1 / self.N)

    def picture(self, moment: Moment[Round]) -> list[Chart]:
        before = self._weights(moment.before)
        if moment.now is None:
            return [self.round_picture.opening(before)]
        return [self.round_picture.played(moment.now, before, last=bool(moment.stopped))]

    def opening(self) -> str:
        return (
            "A stump makes one cut, so it is weak. Watch its mistakes gain weight D, "
            "so that the next stump attends to them."
        )

    def narration(self, moment: Moment[Round]) -> str:
        step = moment.step
        _, h = step.committee[-1]
        answer, feature = self.table.classes[h.sign > 0][:20], self.table.features[h.feature][:20]
        text = f"The stump says {answer} when {feature} > {num(h.threshold)}."
        if step.error == 0:
            return f"{text} It makes no mistake, so it decides alone and boosting stops."
        if self.flipped.any():
            share = step.weights[self.flipped].sum()
            return (
                f"{text} The flipped labels are {self.flipped.mean():.0%} of the points, "
                f"and hold {share:.0%} of the weight."
            )
        if moment.stopped:
            return f"{text} Each stump makes mistakes, but in the vote, weighted by α, the others can correct it."
        return (
            f"{text} Half of the weight now lies on its "
            f"{count(len(self.round_picture.missed(step)), 'mistake')}, so the next stump must differ."
        )

    def working(self, moment: Moment[Round]) -> Working:
        if moment.step.error == 0:
            return [SAY_RULE]
        return [
            error_sum(self.round_picture, moment.step, self._weights(moment.before)),
            say_sum(moment.step),
        ]

    def question(self, moment: Moment[Round]) -> Questions:
        return (
            questions(self.round_picture, moment.step, self._weights(moment.before))
            if moment.step.error > 0
            else []
        )

    def joint_picture(self, moment: Moment[Round], rival: Rival) -> Chart | None:
        if not isinstance(rival.lab, AdaBoost):
            return None
        if moment.now is None or rival.moment.now is None:
            return side_by_side([self.view, rival.lab.view], rival.names)
        mine = self.round_picture.vote(moment.now, rival.names[0], sized=True)
        theirs = rival.lab.round_picture.vote(rival.moment.now, rival.names[1], sized=True)
        return Panels(
            [mine, theirs], title="The two votes, with ✗ at their mistakes. A larger point has more weight"
        )

    def difference(self, moment: Moment[Round], rival: Rival) -> str:
        if not isinstance(rival.lab, AdaBoost) or moment.n == 0:
            return ""
        mine, theirs = self._mistakes(moment.now), rival.lab._mistakes(rival.moment.now)
        return (
            f"The vote gets {count(mine, 'point')} wrong with {rival.names[0]}, "
            f"and {theirs:,} with {rival.names[1]}."
        )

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
