"""The bagging lab."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from algorithms.selection.bagging import (
    bagging,
    bootstrap,
    majority,
    out_of_bag_chance,
    out_of_bag_errors,
)
from lessons.data.table import RowLimit
from lessons.kit import (
    LABELLED_POINTS,
    Calc,
    Chart,
    Integer,
    Knob,
    Lab,
    Moment,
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
from lessons.model_selection.ensembles.bagging_picture import BaggingPicture, Tallied
from lessons.model_selection.ensembles.bagging_questions import questions
from lessons.model_selection.ensembles.members import side_by_side
from lessons.model_selection.limits import require_small
from lessons.views.boundary import ANY_DATASET, SAMPLES, BoundaryView, labelled_table

DEPTH = Integer("depth", 10, "The most questions that a tree may ask in a row", 1, 20)
TREES = Integer("trees", 25, "How many trees are grown", 1, 200, with_file="60")
MOST_CELLS, MOST_FEATURES = 20_000, 30
WHY = "every step grows a whole tree"
RULE = r"\text{left out, on average} = N (1 - 1/N)^N"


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
        {"dataset": "xor", "depth": 1, "trees": 60},
        lambda run: run.result["vote_error"] > 0.4,
    ),
]


class Bagging(Lab[Tallied]):
    title = "Bagging"
    params = [
        replace(ANY_DATASET, default="diagonal"),
        replace(SAMPLES, default=60),
        DEPTH,
        TREES,
        LABELLED_POINTS,
    ]
    rules, loops = [bootstrap, majority, out_of_bag_chance], [bagging, out_of_bag_errors]
    knob = Knob(DEPTH, values=[1, 2, 10])
    formulas = [RULE]
    spoken = {"rows": lambda rows: f"rows {num(rows + 1)}", "left_out": lambda rows: f"rows {num(rows + 1)}"}
    file = "table"
    presets = PRESETS

    def __init__(self, setup: Setup) -> None:
        table = labelled_table(
            setup, most_classes=8, limit=RowLimit(MOST_CELLS // 3, WHY), encoding="one-hot"
        )
        require_small(table, MOST_CELLS // (len(table.features) + 2), MOST_FEATURES, WHY)
        self.table, self.N, self.depth = table, len(table.t), setup[DEPTH]
        view = BoundaryView(table)
        self.tree_picture = BaggingPicture(view)
        self.limit, self.subject, self.notes = setup[TREES], table.name, table.notes
        self.editable = view.editable

    def steps(self, rng: Generator) -> Iterator[Tallied]:
        return self.tree_picture.tallied(bagging(self.table.X, self.table.t, self.depth, rng))

    def picture(self, moment: Moment[Tallied]) -> list[Chart]:
        if moment.now is None:
            return [self.tree_picture.opening()]
        return [self.tree_picture.grown(moment.now, last=bool(moment.stopped))]

    def opening(self) -> str:
        return (
            f"Each step draws {self.N:,} times from the {self.N:,} points, with replacement, "
            "and grows a tree on that bootstrap sample."
        )

    def narration(self, moment: Moment[Tallied]) -> str:
        bag = moment.step.bag
        if moment.stopped and np.isfinite(bag.alone):
            verdict = "The trees make different mistakes, so the vote cancels some of them."
            if bag.together >= 0.9 * bag.alone:
                verdict = (
                    "The vote gains little or nothing: it cannot cancel a mistake that most trees share."
                )
            return f"{verdict} Its shading is dark where the trees disagree."
        if not len(bag.left_out):
            return f"Tree {moment.n} happened to draw every point once, so no point is left to test it."
        unseen, wrong = count(len(bag.left_out), "point"), len(self.tree_picture.missed(bag))
        return (
            f"Tree {moment.n} never saw {unseen}. Tested on what it never saw, it gets {wrong:,} wrong. "
            "The vote is dark where the trees disagree."
        )

    def working(self, moment: Moment[Tallied]) -> Working:
        expected = self.N * out_of_bag_chance(self.N)
        return [Calc(RULE, "N*(1 - 1/N)^N", expected, {"N": self.N})]

    def question(self, moment: Moment[Tallied]) -> Questions:
        return questions(self.tree_picture, moment.step)

    def joint_picture(self, moment: Moment[Tallied], rival: Rival) -> Chart | None:
        if not isinstance(rival.lab, Bagging):
            return None
        if moment.now is None or rival.moment.now is None:
            return side_by_side([self.tree_picture.view, rival.lab.tree_picture.view], rival.names)
        mine = self.tree_picture.vote(moment.now, rival.names[0])
        theirs = rival.lab.tree_picture.vote(rival.moment.now, rival.names[1])
        return Panels([mine, theirs], title="The two votes, dark where their trees disagree")

    def difference(self, moment: Moment[Tallied], rival: Rival) -> str:
        if moment.n == 0 or not isinstance(rival.lab, Bagging):
            return ""
        mine, theirs = (num(each.step.bag.together, 2) for each in (moment, rival.moment))
        return f"The vote's out-of-bag error is {mine} with {rival.names[0]}, and {theirs} with {rival.names[1]}."

    def result(self, end: Moment[Tallied]) -> Result:
        alone, together = (end.now.bag.alone, end.now.bag.together) if end.now else (np.nan, np.nan)
        return {"trees": end.n, "tree_error": alone, "vote_error": together}
