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
    Integer,
    Knob,
    Lab,
    Listing,
    Mark,
    Moment,
    Panels,
    Pick,
    Plot,
    Predict,
    Questions,
    Result,
    Setup,
    Tally,
    Tracked,
    count,
    num,
)
from lessons.paradigms.supervised_learning.tree_plane import TreePlane, across, choices, cut
from lessons.paradigms.supervised_learning.tree_presets import PRESETS
from lessons.paradigms.supervised_learning.tree_views import asked, outline
from lessons.views.boundary import ANY_DATASET, MADE_UP, SAMPLES, BoundaryView, labelled_table

DATASET = replace(ANY_DATASET, default="staircase")
DEPTH = Integer("depth", 3, "The most questions on the way to an answer", 1, 20)
ROW_LIMIT = RowLimit(50_000, "every split sorts them")
MOST_SPLITS = 500
RULE = r"\text{gain} = H - (N_1 H_1 + N_2 H_2) / N"


def _chosen(setup: Setup) -> Table:
    data = labelled_table(setup, most_classes=10, limit=ROW_LIMIT, encoding="one-hot")
    if setup.data is None and data.name == "penguins":
        return replace(data, features=("bill", "flipper"))
    if setup.data is None and data.name == "staircase":
        return replace(data, classes=("circle", "triangle"))
    return data


def _wrong(tree: Tree) -> int:
    return round(sum(node.counts.sum() - node.counts.max() for node in tree if not node.test))


class DecisionTree(Lab[Split]):
    title = "Decision tree"
    params = [DATASET, DEPTH, SAMPLES, LABELLED_POINTS]
    rules, loops = [information_gain, entropy], [grow, best_test]
    formulas = [RULE]
    knob = Knob(DEPTH, "depth", (1, 2, 3))
    colours = {"✗": "bad"}
    file = "table"
    presets = PRESETS
    limit = MOST_SPLITS

    def __init__(self, setup: Setup) -> None:
        self.data = data = _chosen(setup)
        self.view, self.depth = BoundaryView(data), setup[DEPTH]
        self.plane = TreePlane(self.view)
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
        step, tree = moment.now, self.tree(moment.now)
        beside = self.errors(moment) if self.unseen else self.gains(step) if step else None
        plane = self.plane.plot(tree, newest=step.node if step else None)
        return [
            self.layout(
                self.headline(moment), plane, self.listing(tree, step.node if step else None), beside
            ),
            moment.gauge("training_error", "share wrong", "questions", optional=True),
        ]

    def headline(self, moment: Moment[Split]) -> str:
        if moment.now is None:
            return f"No questions yet, so every point gets the same answer: {self.score(self.root)}"
        place, tree = moment.now
        test, end = tree[place].test, "Finished. " if moment.stopped == "finished" else ""
        assert test
        return f"{end}{asked(test, self.data)} separates the classes best: {self.score(tree)}"

    def layout(self, title: str, plane: Plot, listing: Listing, beside: Chart | None = None) -> Panels:
        rows = len(beside.names) + 2 if isinstance(beside, Tally) else 9
        column: Chart = Panels([beside, listing], (rows, 17 - rows), down=True) if beside else listing
        if isinstance(beside, Plot) and len(listing.rows) > 7:  # the error curves need the room
            column = beside
        if self.data.indicators.keys() & {0, 1}:  # categories have no order, so their plane shows nothing
            return Panels([listing, beside] if beside else [listing], title=title)
        return Panels([plane, column], (4, 3), title=title)

    def listing(self, tree: Tree, newest: int | None) -> Listing:
        lines = list(outline(tree, self.data))
        rows = [[text if tree[node].test else f"{text} right"] for node, text in lines]
        marked = [row for row, (node, _) in enumerate(lines) if node == newest]
        return Listing(f"The tree, depth at most {self.depth}", (), rows, marked)

    def gains(self, step: Split) -> Tally:
        node, tests = step.tree[step.node], choices(step.tree, self.data, step.node)
        return Tally(
            "Gain of each cut in the leaf"
            if len(tests) > len(self.data.features)
            else "Gains of the best cuts",
            [asked(test, self.data) for test in tests],
            [round(test.gain, 3) for test in tests],
            max(test.gain for test in tests) or 1,
            [row for row, test in enumerate(tests) if test == node.test],
            ["now" if test == node.test else "muted" for test in tests],
        )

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
        wrong = ", so each ✗ is wrong" if self.plane.few else ""
        hope = (
            "Each question cuts a region, or leaf, in two. "
            "A leaf's entropy H is 0 for one class, and 1 for an even mix of two."
            if can_split
            else "No question can part these rows."
        )
        return f"With no questions, the best guess is always {guess}{wrong}. {hope}"

    def narration(self, moment: Moment[Split]) -> str:
        place, tree = moment.step
        node = tree[place]
        assert node.test
        text = (
            f"This leaf of {count(int(node.counts.sum()), 'point')} had entropy H = {num(entropy(node.counts))}. "
            f"Asking “{asked(node.test, self.data)}?” lowers the entropy most."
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
        return [Calc(RULE, "H - (a*Ha + b*Hb)/N", node.test.gain, values, "gain", {"result": "now"})]

    def question(self, moment: Moment[Split]) -> Questions:
        place, tree = moment.step
        old, chosen = self.tree(moment.before), tree[place].test
        assert chosen
        prompt = (
            "A leaf of @N points has entropy @H. A question sends @a to a side of entropy @Ha, "
            "and @b to a side of entropy @Hb. What is the gain?"
        )
        gain = Predict(prompt, self.working(moment)[0])
        if not self.plane.few or self.data.indicators:
            return [gain]
        tests, box = choices(old, self.data, place), self.plane.boxes(old)[place]

        def asking(title: str, *marks: Mark) -> Panels:
            return self.layout(title, self.plane.plot(old, *marks, leaf=place), self.listing(old, place))

        gain = replace(gain, picture=asking("The best question", cut(box, chosen, "now", "new cut")))
        best = [row for row, test in enumerate(tests) if test.gain > chosen.gain - 0.005]
        if len(best) == len(tests):
            return [gain]
        which = Pick(
            "Which yellow cut of the coloured leaf has the largest gain?",
            [asked(test, self.data) for test in tests],
            best,
            [np.average(np.reshape(across(box, test), (2, 2)), 0, (3, 1)).tolist() for test in tests],
            why="Its two sides are the least mixed.",
            picture=asking(
                "The coloured leaf is split next", *(cut(box, test, "now", dotted=True) for test in tests)
            ),
        )
        return [which, gain]

    def result(self, end: Moment[Split]) -> Result:
        tree = self.tree(end.now)
        lines = [text for _, text in outline(tree, self.data)]
        return {**self.track(end.now), "leaves": (len(tree) + 1) // 2, "tree": lines}
