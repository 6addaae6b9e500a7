"""The decision-tree lab."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from algorithms.arrays import Matrix
from algorithms.classification.decision_tree import (
    Split,
    Test,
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
    Curve,
    Integer,
    Listing,
    Moment,
    Plot,
    Predict,
    Preset,
    Setup,
    count,
    num,
    segments,
)
from lessons.kit.legacy import Run, View, old_lab
from lessons.views.boundary import ANY_DATASET, MADE_UP, SAMPLES, BoundaryView, labelled_table

DATASET = replace(ANY_DATASET, default="penguins")
DEPTH = Integer("depth", 3, "The most questions on the way to an answer", 1, 20)
ROW_LIMIT = RowLimit(50_000, "every split sorts them")
MOST_SPLITS = 500
RULE = r"\text{gain} = H - (N_1 H_1 + N_2 H_2) / N"


def _chosen(setup: Setup) -> Table:
    data = labelled_table(setup, most_classes=10, limit=ROW_LIMIT, encoding="one-hot")
    if setup.data is None and data.name == "penguins":
        return replace(data, features=("bill", "flipper"))
    return data


def _wrong(tree: Tree) -> int:
    return round(sum(node.counts.sum() - node.counts.max() for node in tree if not node.test))


def _asked(test: Test, data: Table) -> str:
    if test.feature in data.indicators:
        return " = ".join(data.indicators[test.feature])
    return f"{data.features[test.feature]} ≤ {num(test.threshold, 12)}"


def _outline(tree: Tree, data: Table, place: int = 0, lead: str = "") -> Iterator[tuple[int, str]]:
    """The tree as indented lines, each with its node."""
    node = tree[place]
    if not node.test:
        tally = f"{node.counts.max():.0f}/{node.counts.sum():.0f}"
        yield place, f"{lead}{data.classes[int(node.counts.argmax())]} {tally}"
        return
    yield place, f"{lead}{_asked(node.test, data)}?"
    margin = lead.replace("├ yes: ", "│ ").replace("└ no: ", "  ")
    yes, no = node.yes, node.yes + 1
    if node.test.feature in data.indicators:  # the rows of the category have a 1, above the threshold
        yes, no = no, yes
    yield from _outline(tree, data, yes, margin + "├ yes: ")
    yield from _outline(tree, data, no, margin + "└ no: ")


def _cuts(tree: Tree, view: BoundaryView, means: Matrix) -> dict[int, list[float]]:
    """Where each question cuts the plane that is drawn, as x, y, x, y."""
    boxes, cuts = {0: [view.x.low, view.y.low, view.x.high, view.y.high]}, {}
    for place, node in enumerate(tree):
        if not node.test or place not in boxes:
            continue
        box, j, threshold = boxes[place], node.test.feature, node.test.threshold
        if j > 1:
            boxes[node.yes + int(means[j] > threshold)] = box
            continue
        yes, no, cut = list(box), list(box), list(box)
        yes[j + 2] = no[j] = cut[j] = cut[j + 2] = threshold
        boxes[node.yes], boxes[node.yes + 1], cuts[place] = yes, no, cut
    return cuts


def start(setup: Setup) -> Run[Split]:
    data = _chosen(setup)
    view, N, means = BoundaryView(data), len(data.t), data.X.mean(axis=0)
    first = Split(0, fit_tree(data.X, data.t, 0))
    made_up = not setup.data and data.name in MADE_UP
    unseen = MADE_UP[data.name](1000, setup.rng(1)) if made_up else None

    def track(step: Split) -> dict[str, float]:
        errors = {"training_error": _wrong(step.tree) / N}
        if unseen:
            errors["test_error"] = float(np.mean(predict(step.tree, unseen[0]) != unseen[1]))
        return errors

    def charts(moment: Moment[Split]) -> list[Plot | Listing]:
        place, tree = moment.now
        cuts, lines = _cuts(tree, view, means), list(_outline(tree, data))
        newest = [cuts.pop(place)] if place in cuts else []
        marks = [
            Curve(*segments(*np.array(ends).T), colour=colour)
            for ends, colour in ((list(cuts.values()), "muted"), (newest, "warning"))
            if ends
        ]
        curves = [moment.curve("training_error", "training")]
        curves += [moment.curve("test_error", "new points", 1)] if unseen else []
        marked = [row for row, (node, _) in enumerate(lines) if node == place and moment.n]
        time = Axis.steps(moment.n, min(2 ** setup[DEPTH] - 1, MOST_SPLITS), "questions")
        plane = view.plot(*marks, classify=lambda X: predict(tree, X), title="What the tree answers")
        pictures: list[Plot | Listing] = [
            replace(plane, equal=False),
            Listing("The tree", (), [[text] for _, text in lines], marked),
        ]
        if data.indicators.keys() & {0, 1}:  # categories have no order, so their plane shows nothing
            del pictures[0]
        return [
            *pictures,
            Plot("Share of wrong answers", time, Axis("error", 0, _wrong(first.tree) / N + 0.05), curves),
        ]

    def show(moment: Moment[Split]) -> View:
        place, tree = moment.now
        node, score = tree[place], f"{N - _wrong(tree):,} of {N:,} right"
        if not node.test:
            guess = data.classes[int(node.counts.argmax())]
            text = f"With no questions, the best guess is always {guess}: {score}."
            hope = (
                "No question can part these rows." if moment.stopped else "Press → to let the tree ask one."
            )
            return View(charts(moment), [RULE], f"{text} {hope}")
        yes, no = tree[node.yes].counts, tree[node.yes + 1].counts
        values = {"H": entropy(node.counts), "a": yes.sum(), "Ha": entropy(yes), "b": no.sum()}
        values |= {"Hb": entropy(no), "N": node.counts.sum()}
        calc = Calc(RULE, "H - (a*Ha + b*Hb)/N", node.test.gain, values, "gain")
        group = count(int(node.counts.sum()), "sample")
        text = f"Of all questions about the {group}{' in the marked branch' * (place > 0)}, "
        text += f"“{_asked(node.test, data)}?” tells most. The tree now gets {score}."
        if moment.stopped == "finished":
            deep = any(leaf.depth == setup[DEPTH] and entropy(leaf.counts) > 0 for leaf in tree)
            text += " The depth limit stops it here." if deep else " No leaf is left to split."
        ask = (
            "A leaf of @N samples has entropy @H. A question sends @a to a side of entropy @Ha, "
            "and @b to a side of entropy @Hb. What is the gain?"
        )
        return View(charts(moment), [calc], text, Predict(ask, calc))

    def result(end: Moment[Split]) -> dict[str, object]:
        tree = end.now.tree
        lines = [text for _, text in _outline(tree, data)]
        return {**track(end.now), "leaves": (len(tree) + 1) // 2, "tree": lines}

    return Run(
        first=first,
        steps=lambda rng: grow(data.X, data.t, setup[DEPTH]),
        limit=MOST_SPLITS,
        show=show,
        result=result,
        track=track,
        subject=data.name,
        notes=data.notes,
        editable=view.editable,
    )


LAB = old_lab(
    "decision-tree",
    "Decision tree",
    [DATASET, DEPTH, SAMPLES, LABELLED_POINTS],
    start,
    [grow, best_test, information_gain, entropy],
    [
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
    ],
    file="table",
)
