"""The questions about a new tree of the bag."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Vector
from algorithms.selection.bagging import out_of_bag_chance
from lessons.kit import Calc, Panels, Pick, Predict, num
from lessons.model_selection.ensembles.bagging_picture import BaggingPicture, Tallied
from lessons.model_selection.ensembles.members import MOST_NAMED

CLEAR = 0.03, 0.08  # of the width and of the height: about a column and a line of a small window


def questions(picture: BaggingPicture, step: Tallied) -> list[Pick | Predict]:
    bag, table, places = step.bag, picture.view.table, picture.view.plane
    readable = picture.N <= MOST_NAMED and table.X.shape[1] <= 2 and picture.classes == 2
    if not readable or not len(bag.left_out) or len(np.unique(places, axis=0)) < picture.N:
        return [_ask_voters(len(bag.trees), picture.N)]
    title = f"Tree {len(bag.trees)} predicts a circle in the blue area, and a triangle in the orange"
    shown = replace(picture.resample(bag, title), bare=False)
    most_drawn = np.argsort(-np.bincount(bag.rows), kind="stable")[: min(3, len(set(bag.rows)))]
    rows = sorted([bag.left_out[0], *most_drawn], key=lambda row: tuple(places[row]))
    pick = Pick(
        "Here is the next tree. Which of these points gives a fair test of it?",
        [f"at {num(places[row])}" for row in rows],
        [rows.index(bag.left_out[0])],
        [tuple(places[row]) for row in rows],
        why="It was left out of the sample, so the tree never saw it.",
        picture=shown,
    )
    # A cut may pass through a point that was left out, and then its side is hard to see.
    cuts = [node.test for node in bag.trees[-1] if node.test]
    X = table.X[bag.left_out]
    for cut in cuts:
        if np.any(
            np.abs(X[:, cut.feature] - cut.threshold) < CLEAR[cut.feature] * np.ptp(table.X[:, cut.feature])
        ):
            return [pick, _ask_voters(len(bag.trees), picture.N)]
    wrong, unseen = len(picture.missed(bag)), len(bag.left_out)

    def with_guess(guess: Vector) -> Panels:
        title = (
            f"This tree's error on the points left out is {num(wrong / unseen)}, and you said {num(guess[0])}"
        )
        return replace(picture.grown(step, last=False), title=title)

    error = Calc("", "wrong/unseen", wrong / unseen, {"wrong": wrong, "unseen": unseen})
    ask = "The points ○ and △ were left out. What share of them does the tree get wrong?"
    return [pick, Predict(ask, error, picture=shown, with_guess=with_guess)]


def _ask_voters(B: int, N: int) -> Predict:
    voters = Calc("", "B*(1 - 1/N)^N", B * out_of_bag_chance(N), {"B": B, "N": N})
    ask = "With N = @N and B = @B, how many of the B trees miss a given point, on average? Do not use 1/e."
    return Predict(ask, voters)
