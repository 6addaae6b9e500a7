"""The decision-tree lab."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from algorithms.classification.decision_tree import (
    Split,
    Tree,
    best_test,
    entropy,
    fit_tree,
    grow,
    information_gain,
    predict,
)
from lessons.data.table import RowLimit, Table
from lessons.kit import (
    LABELLED_POINTS,
    Axis,
    Calc,
    Chart,
    Curve,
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
    count,
    segments,
)
from lessons.paradigms.supervised_learning.tree_views import asked, cut_lines, outline
from lessons.views.boundary import ANY_DATASET, MADE_UP, SAMPLES, BoundaryView, labelled_table

DATASET = replace(ANY_DATASET, default="penguins")
DEPTH = Integer("depth", 3, "The most questions on the way to an answer", 1, 20)
ROW_LIMIT = RowLimit(50_000, "every split sorts them")
MOST_SPLITS = 500
RULE = r"\text{gain} = H - (N_1 H_1 + N_2 H_2) / N"
PRESETS = [
    Preset(
        "Memorising",
        "On overlapping classes a deep tree fences off every stray point. Its error on new points goes back up.",
        {"dataset": "overlap", "samples": 200, "depth": 20},
        lambda run: (
            run.result["training_error"] == 0
            and run.result["test_error"] > run.end.values("test_error").min() + 0.02
        ),
    ),
    Preset(
        "Boxing a ring",
        "Each cut is level or upright, yet a handful of them fence in the inner class.",
        {"dataset": "rings", "samples": 120, "depth": 6},
        lambda run: run.end.n <= 6 and run.result["training_error"] == 0,
    ),
    Preset(
        "Short-sighted",
        "Three cuts could solve XOR, but the first gains almost nothing, so a greedy tree goes astray.",
        {"dataset": "xor", "samples": 120, "depth": 2},
        lambda run: run.result["training_error"] > 0.25,
    ),
]


def _chosen(setup: Setup) -> Table:
    data = labelled_table(setup, most_classes=10, limit=ROW_LIMIT, encoding="one-hot")
    if setup.data is None and data.name == "penguins":
        return replace(data, features=("bill", "flipper"))
    return data


def _wrong(tree: Tree) -> int:
    return round(sum(node.counts.sum() - node.counts.max() for node in tree if not node.test))


class DecisionTree(Lab[Split]):
    title = "Decision tree"
    params = [DATASET, DEPTH, SAMPLES, LABELLED_POINTS]
    rules, loops = [information_gain, entropy], [grow, best_test]
    formulas = [RULE]
    file = "table"
    presets = PRESETS
    limit = MOST_SPLITS

    def __init__(self, setup: Setup) -> None:
        self.data = data = _chosen(setup)
        self.view, self.means, self.depth = BoundaryView(data), data.X.mean(axis=0), setup[DEPTH]
        self.root = fit_tree(data.X, data.t, 0)
        made_up = not setup.data and data.name in MADE_UP
        self.unseen = MADE_UP[data.name](1000, setup.rng(1)) if made_up else None
        self.subject, self.notes, self.editable = data.name, data.notes, self.view.editable

    def steps(self, rng: Generator) -> Iterator[Split]:
        return grow(self.data.X, self.data.t, self.depth)

    def tree(self, step: Split | None) -> Tree:
        return step.tree if step else self.root

    def track(self, step: Split | None) -> Tracked:
        errors = {"training_error": _wrong(self.tree(step)) / len(self.data.t)}
        if self.unseen:
            X, t = self.unseen
            errors["test_error"] = float(np.mean(predict(self.tree(step), X) != t))
        return errors

    def picture(self, moment: Moment[Split]) -> list[Chart]:
        tree, newest = self.tree(moment.now), moment.now.node if moment.now else None
        lines = list(outline(tree, self.data))
        marked = [row for row, (node, _) in enumerate(lines) if node == newest]
        charts: list[Chart] = [
            Listing("The tree", (), [[text] for _, text in lines], marked),
            self.errors(moment),
        ]
        if self.data.indicators.keys() & {0, 1}:  # categories have no order, so their plane shows nothing
            return charts
        return [self.plane(tree, newest), *charts]

    def plane(self, tree: Tree, newest: int | None) -> Plot:
        cuts = cut_lines(tree, self.view, self.means)
        old = [ends for node, ends in cuts.items() if node != newest]
        new = [ends for node, ends in cuts.items() if node == newest]
        marks = [
            Curve(*segments(*np.array(ends).T), colour=colour)
            for ends, colour in ((old, "muted"), (new, "warning"))
            if ends
        ]
        plane = self.view.plot(*marks, classify=lambda X: predict(tree, X), title="What the tree answers")
        return replace(plane, equal=False)

    def errors(self, moment: Moment[Split]) -> Plot:
        curves = [moment.curve("training_error", "training")]
        if self.unseen:
            curves.append(moment.curve("test_error", "new points", 1))
        x = Axis.steps(moment.n, min(2**self.depth - 1, MOST_SPLITS), "questions")
        y = Axis("error", 0, _wrong(self.root) / len(self.data.t) + 0.05)
        return Plot("Share of wrong answers", x, y, curves)

    def score(self, tree: Tree) -> str:
        N = len(self.data.t)
        return f"{N - _wrong(tree):,} of {N:,} right"

    def opening(self) -> str:
        counts = self.root[0].counts
        guess = self.data.classes[int(counts.argmax())]
        can_split = entropy(counts) > 0 and np.ptp(self.data.X, axis=0).any()
        hope = "Press → to let the tree ask one." if can_split else "No question can part these rows."
        return f"With no questions, the best guess is always {guess}: {self.score(self.root)}. {hope}"

    def narration(self, moment: Moment[Split]) -> str:
        place, tree = moment.step
        node, where = tree[place], " in the marked branch" if place > 0 else ""
        assert node.test
        text = (
            f"Of all questions about the {count(int(node.counts.sum()), 'sample')}{where}, "
            f"“{asked(node.test, self.data)}?” tells most. The tree now gets {self.score(tree)}."
        )
        if moment.stopped != "finished":
            return text
        deep = any(leaf.depth == self.depth and entropy(leaf.counts) > 0 for leaf in tree)
        return text + (" The depth limit stops it here." if deep else " No leaf is left to split.")

    def working(self, moment: Moment[Split]) -> list[Calc]:
        place, tree = moment.step
        node = tree[place]
        assert node.test
        yes, no = tree[node.yes].counts, tree[node.yes + 1].counts
        values = {"H": entropy(node.counts), "a": yes.sum(), "Ha": entropy(yes), "b": no.sum()}
        values |= {"Hb": entropy(no), "N": node.counts.sum()}
        return [Calc(RULE, "H - (a*Ha + b*Hb)/N", node.test.gain, values, "gain")]

    def question(self, moment: Moment[Split]) -> Questions:
        prompt = (
            "A leaf of @N samples has entropy @H. A question sends @a to a side of entropy @Ha, "
            "and @b to a side of entropy @Hb. What is the gain?"
        )
        return [Predict(prompt, self.working(moment)[0])]

    def result(self, end: Moment[Split]) -> Result:
        tree = self.tree(end.now)
        lines = [text for _, text in outline(tree, self.data)]
        return {**self.track(end.now), "leaves": (len(tree) + 1) // 2, "tree": lines}
