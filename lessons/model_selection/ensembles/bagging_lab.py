"""The bagging lab."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from algorithms.arrays import Indices, Matrix
from algorithms.classification.decision_tree import predict
from algorithms.selection.bagging import (
    Bag,
    bagging,
    bootstrap,
    majority,
    out_of_bag_chance,
    out_of_bag_errors,
)
from lessons.data.table import RowLimit
from lessons.kit import (
    LABELLED_POINTS,
    Axis,
    Calc,
    Chart,
    Integer,
    Lab,
    Moment,
    Plot,
    Predict,
    Preset,
    Questions,
    Regions,
    Result,
    Setup,
    Tracked,
    Working,
    count,
)
from lessons.model_selection.limits import require_small
from lessons.views.boundary import ANY_DATASET, SAMPLES, BoundaryView, labelled_table

DEPTH = Integer("depth", 10, "The most questions that a tree may ask in a row", 1, 20)
TREES = Integer("trees", 60, "How many trees are grown", 1, 200)
MOST_CELLS, MOST_FEATURES = 20_000, 30
CELLS = 72
WHY = "every step grows a whole tree"
RULE = r"\text{left out} \approx N (1 - 1/N)^N"


class Tallied(NamedTuple):
    """A step with its votes over the picture, so that drawing need not ask every tree again."""

    bag: Bag
    votes: NDArray[np.int16]


PRESETS = [
    Preset(
        "Real tumours",
        "Deep trees disagree where the classes mix, and their vote makes fewer mistakes than one of them.",
        {"dataset": "tumours", "trees": 30},
        lambda run: run.result["vote_error"] < run.result["tree_error"] - 0.015,
    ),
    Preset(
        "Bias stays",
        "One question cannot describe XOR. The stumps share that bias, so their vote is no better than chance.",
        {"dataset": "xor", "depth": 1},
        lambda run: run.result["vote_error"] > 0.4,
    ),
]


class Bagging(Lab[Tallied]):
    title = "Bagging"
    params = [
        replace(ANY_DATASET, default="rings"),
        replace(SAMPLES, default=60),
        DEPTH,
        TREES,
        LABELLED_POINTS,
    ]
    rules, loops = [bootstrap, majority, out_of_bag_chance], [bagging, out_of_bag_errors]
    formulas = [RULE]
    file = "table"
    presets = PRESETS

    def __init__(self, setup: Setup) -> None:
        table = labelled_table(
            setup, most_classes=8, limit=RowLimit(MOST_CELLS // 3, WHY), encoding="one-hot"
        )
        require_small(table, MOST_CELLS // (len(table.features) + 2), MOST_FEATURES, WHY)
        self.table, self.N, self.depth = table, len(table.t), setup[DEPTH]
        self.view = view = BoundaryView(table)
        grid = np.meshgrid(view.x.across(CELLS), view.y.across(CELLS), indexing="ij")
        self.raster = np.stack(grid, -1).reshape(-1, 2)
        self.probes = np.asarray(view.field(lambda X: X)(self.raster))
        self.limit, self.subject, self.notes = setup[TREES], table.name, table.notes
        self.editable = view.editable

    def steps(self, rng: Generator) -> Iterator[Tallied]:
        votes = np.zeros((len(self.probes), len(self.table.classes)), np.int16)
        for bag in bagging(self.table.X, self.table.t, self.depth, rng):
            votes = votes.copy()
            votes[np.arange(len(votes)), predict(bag.trees[-1], self.probes)] += 1
            yield Tallied(bag, votes)

    def _cells(self, plane: Matrix) -> Indices:
        # A tree's answer never changes beyond the data, so the edge cells serve for all that lies outside.
        low, high = self.raster[0], self.raster[-1]
        i, j = np.rint(np.clip((plane - low) / (high - low), 0, 1) * (CELLS - 1)).astype(np.intp).T
        return np.asarray(i * CELLS + j)

    def picture(self, moment: Moment[Tallied]) -> list[Chart]:
        curves = [moment.curve("alone", "one tree", 3), moment.curve("together", "the vote", 2)]
        worst = np.nan_to_num([*moment.values("alone"), *moment.values("together")]).max(initial=0)
        n, y = moment.n, Axis("error", 0, max(np.ceil(worst * 5) / 5, 0.2))
        errors = Plot("Out-of-bag error", Axis.steps(n, self.limit, "trees"), y, curves)
        if moment.now is None:
            return [self.view.plot(title="The data"), errors]
        winners, tree = majority(moment.now.votes.astype(float)), moment.now.bag.trees[-1]
        vote = Regions(lambda plane: winners[self._cells(plane)])
        return [
            self.view.plot(vote, title=f"The vote of {count(n, 'tree')}"),
            errors,
            self.view.plot(classify=lambda X: predict(tree, X), title=f"Tree {n} alone"),
        ]

    def opening(self) -> str:
        return f"Each step draws {self.N} times from the {self.N} rows, with replacement, and grows a tree."

    def narration(self, moment: Moment[Tallied]) -> str:
        bag = moment.step.bag
        text = f"Tree {moment.n} never saw {count(len(bag.left_out), 'row')}."
        if np.isfinite(bag.alone):
            text += f" On rows unseen, one tree errs {bag.alone:.0%} of the time, and the vote {bag.together:.0%}."
        return text

    def working(self, moment: Moment[Tallied]) -> Working:
        return [Calc(RULE, "N*(1 - 1/N)^N", self.N * out_of_bag_chance(self.N), {"N": self.N})]

    def question(self, moment: Moment[Tallied]) -> Questions:
        voters = Calc("", "B*(1 - 1/N)^N", moment.n * out_of_bag_chance(self.N), {"B": moment.n, "N": self.N})
        ask = "With N = @N and B = @B, how many of the B trees miss a given row, on average? Do not use 1/e."
        return [Predict(ask, voters)]

    def track(self, step: Tallied | None) -> Tracked:
        if step is None:
            return {"alone": np.nan, "together": np.nan}
        return {"alone": step.bag.alone, "together": step.bag.together}

    def result(self, end: Moment[Tallied]) -> Result:
        errors = self.track(end.now)
        return {"trees": end.n, "tree_error": errors["alone"], "vote_error": errors["together"]}
