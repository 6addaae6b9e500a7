"""The bagging lab."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from algorithms.arrays import Indices, Matrix
from algorithms.classification.decision_tree import predict
from algorithms.selection.bagging import Bag, bagging, out_of_bag_errors
from lessons.data.table import RowLimit
from lessons.kit import (
    LABELLED_POINTS,
    Axis,
    Calc,
    Integer,
    Moment,
    Plot,
    Predict,
    Preset,
    Regions,
    Setup,
    count,
)
from lessons.kit.legacy import Run, View, old_lab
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


def start(setup: Setup) -> Run[Tallied]:
    table = labelled_table(setup, most_classes=8, limit=RowLimit(MOST_CELLS // 3, WHY), encoding="one-hot")
    require_small(table, MOST_CELLS // (len(table.features) + 2), MOST_FEATURES, WHY)
    view, N = BoundaryView(table), len(table.t)
    raster = np.stack(np.meshgrid(view.x.across(CELLS), view.y.across(CELLS), indexing="ij"), -1).reshape(
        -1, 2
    )
    probes = np.asarray(view.field(lambda X: X)(raster))
    low, high = raster[0], raster[-1]
    first = Tallied(Bag(np.arange(0), (), np.nan, np.nan), np.zeros((CELLS**2, len(table.classes)), np.int16))

    def steps(rng: np.random.Generator) -> Iterator[Tallied]:
        votes = first.votes
        for bag in bagging(table.X, table.t, setup[DEPTH], rng):
            votes = votes.copy()
            votes[np.arange(len(probes)), predict(bag.trees[-1], probes)] += 1
            yield Tallied(bag, votes)

    def cells(plane: Matrix) -> Indices:
        # A tree's answer never changes beyond the data, so the edge cells serve for all that lies outside.
        i, j = np.rint(np.clip((plane - low) / (high - low), 0, 1) * (CELLS - 1)).astype(np.intp).T
        return np.asarray(i * CELLS + j)

    def show(moment: Moment[Tallied]) -> View:
        (bag, votes), n = moment.now, moment.n
        curves = [moment.curve("alone", "one tree", 3), moment.curve("together", "the vote", 2)]
        worst = np.nan_to_num([*moment.values("alone"), *moment.values("together")]).max(initial=0)
        y = Axis("error", 0, max(np.ceil(worst * 5) / 5, 0.2))
        errors = Plot("Out-of-bag error", Axis.steps(n, setup[TREES], "trees"), y, curves)
        if n == 0:
            text = f"Each step draws {N} times from the {N} rows, with replacement, and grows a tree."
            return View([view.plot(title="The data"), errors], [RULE], text)
        winners = votes.argmax(axis=1)
        charts = [
            view.plot(Regions(lambda plane: winners[cells(plane)]), title=f"The vote of {count(n, 'tree')}"),
            errors,
            view.plot(classify=lambda X: predict(bag.trees[-1], X), title=f"Tree {n} alone"),
        ]
        calc = Calc(RULE, "N*(1 - 1/N)^N", N * (1 - 1 / N) ** N, {"N": N})
        out = len(bag.left_out)
        text = f"Tree {n} never saw {count(out, 'row')}."
        if np.isfinite(bag.alone):
            text += f" On rows unseen, one tree errs {bag.alone:.0%} of the time, and the vote {bag.together:.0%}."
        voters = Calc("", "B*(1 - 1/N)^N", n * (1 - 1 / N) ** N, {"B": n, "N": N})
        ask = "With N = @N and B = @B, how many of the B trees miss a given row, on average? Do not use 1/e."
        return View(charts, [calc], text, Predict(ask, voters))

    def result(end: Moment[Tallied]) -> dict[str, object]:
        bag = end.now.bag
        return {"trees": end.n, "tree_error": bag.alone, "vote_error": bag.together}

    return Run(
        first=first,
        steps=steps,
        limit=setup[TREES],
        show=show,
        result=result,
        track=lambda step: {"alone": step.bag.alone, "together": step.bag.together},
        subject=table.name,
        notes=table.notes,
        editable=view.editable,
    )


LAB = old_lab(
    "bagging",
    "Bagging",
    [replace(ANY_DATASET, default="rings"), replace(SAMPLES, default=60), DEPTH, TREES, LABELLED_POINTS],
    start,
    [bagging, out_of_bag_errors],
    [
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
    ],
    file="table",
)
