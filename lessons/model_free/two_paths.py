"""Two learners on one grid world: their greedy paths in one picture, and how they differ in words."""

from typing import NamedTuple

import numpy as np

from algorithms.arrays import Matrix
from lessons.kit import Grid, count, num
from lessons.model_free.action_board import ActionBoard


class Progress(NamedTuple):
    """How far one run has come."""

    name: str
    Q: Matrix
    earned: float | None  # the mean reward of its latest episodes; None before the first one ends


def both_paths(board: ActionBoard, first: Progress, second: Progress) -> Grid:
    routes = [board.greedy_route(first.Q, "target"), board.greedy_route(second.Q, "rival", dashed=True)]
    keys = [
        (
            f"{line} {run.name}"
            + ("" if run.earned is None else f" earns {num(np.round(run.earned, 1))}")
            + "    ",
            route.colour,
        )
        for line, run, route in zip(("━━", "╌╌"), (first, second), routes)
    ]
    return board.routes_alone(
        "The greedy path of each run, and the mean reward of its episodes", routes, keys
    )


def path_sentence(board: ActionBoard, run: Progress) -> str:
    path = board.task.greedy_path(run.Q)
    way = f"takes {count(len(path), 'move')}" if path else "does not reach a goal yet"
    return f"With {run.name}, the greedy path {way}."
