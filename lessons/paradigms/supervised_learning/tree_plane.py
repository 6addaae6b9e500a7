"""A decision tree as cuts in the plane, and the questions that a leaf chooses from."""

import numpy as np

from algorithms.arrays import Mask, Vector
from algorithms.classification.decision_tree import Test, Tree, gains_of, predict, votes_of
from algorithms.classification.thresholds import cuts
from lessons.data.table import Table
from lessons.kit import Curve, Label, Mark, Plot, Regions
from lessons.views.boundary import BoundaryView

Box = list[float]  # left, bottom, right and top
MOST_LISTED = 6  # questions
MOST_MARKED = 30  # points


def reaching(tree: Tree, data: Table, place: int) -> Mask:
    """The rows that reach this node."""
    for above, node in enumerate(tree):
        if node.test and place in (node.yes, node.yes + 1):
            yes = data.X[:, node.test.feature] <= node.test.threshold
            return reaching(tree, data, above) & (yes if place == node.yes else ~yes)
    return np.ones(len(data.t), dtype=bool)


def choices(tree: Tree, data: Table, place: int) -> list[Test]:
    """Every question that this node could ask or, if they are many, the best on each feature."""
    rows = reaching(tree, data, place)
    votes, tests = votes_of(data.t)[rows], []
    every = [cuts(x) for x in data.X[rows].T]
    few = sum(len(cut.thresholds) for cut in every) <= MOST_LISTED
    for j, cut in enumerate(every):
        if len(cut.thresholds):
            gains = gains_of(cut.below(votes), votes.sum(axis=0))
            kept = range(len(gains)) if few else [int(gains.argmax())]
            tests += [Test(float(gains[i]), j, float(cut.thresholds[i])) for i in kept]
    return tests if few else sorted(tests, key=lambda test: -test.gain)[:MOST_LISTED]


def across(box: Box, test: Test) -> Box:
    """The ends of the cut that a question makes in a box."""
    ends = list(box)
    ends[test.feature] = ends[test.feature + 2] = test.threshold
    return ends


def cut(box: Box, test: Test, colour: str, label: str = "", dotted: bool = False) -> Curve:
    ends = across(box, test)
    return Curve(ends[0::2], ends[1::2], label, colour, dotted)


class TreePlane:
    def __init__(self, view: BoundaryView) -> None:
        self.view, self.data = view, view.table
        self.means: Vector = self.data.X.mean(axis=0)
        self.few = len(self.data.t) <= MOST_MARKED and len(self.means) == 2

    def boxes(self, tree: Tree) -> dict[int, Box]:
        """The part of the plane that each node holds, with any other features at their means."""
        x, y = self.view.x, self.view.y
        boxes = {0: [x.low, y.low, x.high, y.high]}
        for place, node in enumerate(tree):
            if not node.test or place not in boxes:
                continue
            box, j, threshold = boxes[place], node.test.feature, node.test.threshold
            if j > 1:
                boxes[node.yes + int(self.means[j] > threshold)] = box
                continue
            yes, no = list(box), list(box)
            yes[j + 2] = no[j] = threshold
            boxes[node.yes], boxes[node.yes + 1] = yes, no
        return boxes

    def plot(self, tree: Tree, *extra: Mark, leaf: int | None = None, newest: int | None = None) -> Plot:
        """The tree's answers and its cuts. With `leaf`, only that leaf is coloured."""
        view, boxes = self.view, self.boxes(tree)
        tests = {place: test for place in boxes if (test := tree[place].test) and test.feature < 2}
        lines = [cut(boxes[place], test, "text") for place, test in tests.items() if place != newest]
        if newest in tests:
            lines.append(cut(boxes[newest], tests[newest], "now", "new cut" if self.few else ""))
        if leaf is None:
            marks: list[Mark] = [Regions(view.field(lambda X: predict(tree, X))), *view.points]
            if self.few:
                wrong = view.plane[predict(tree, self.data.X) != self.data.t]
                marks += [Label(x, y, "✗", "bad", beside=True) for x, y in wrong]
        else:
            low, high, answer = boxes[leaf][:2], boxes[leaf][2:], tree[leaf].counts.argmax()
            inside = Regions(lambda at: np.where(((at >= low) & (at <= high)).all(axis=1), answer, -1))
            marks = [inside, *view.points]
        title = view.frame("").title.strip()
        return Plot(title, view.x, view.y, [*lines, *marks, *extra])
