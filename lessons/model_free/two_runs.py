"""Two learners in one grid world: one picture of both, and how they differ in words."""

from dataclasses import replace
from typing import Any, NamedTuple

from lessons.kit import Chart, Curve, Grid, Moment, Plot, count, num
from lessons.model_free.action_board import ActionBoard
from lessons.model_free.control_base import ControlLab
from lessons.model_free.control_charts import reward_curve


class Run(NamedTuple):
    name: str
    lab: ControlLab[Any]
    moment: Moment[Any]


def picture_of_both(board: ActionBoard, first: Run, second: Run) -> Chart:
    """Their greedy paths or, where moves slip or are blown aside, their rewards."""
    return (
        rewards_of_both(first, second) if board.grid.slip or board.grid.wind else _paths(board, first, second)
    )


def _paths(board: ActionBoard, first: Run, second: Run) -> Grid:
    routes = [
        board.greedy_route(first.lab.table(first.moment), "target"),
        board.greedy_route(second.lab.table(second.moment), "rival", dashed=True),
    ]
    key = [(f"━━ {first.name}    ", "target"), (f"╌╌ {second.name}", "rival")]
    return board.routes_alone("The greedy path of each run", routes, key)


def rewards_of_both(first: Run, second: Run) -> Plot:
    mine, theirs = (reward_curve(run.lab.task, run.moment)[0] for run in (first, second))
    assert isinstance(mine.marks[0], Curve) and isinstance(theirs.marks[0], Curve)
    curves = [
        replace(mine.marks[0], label=first.name, colour="target"),
        replace(theirs.marks[0], label=second.name, colour="rival", dotted=True),
    ]
    return replace(mine, x=max(mine.x, theirs.x, key=lambda axis: axis.high), marks=curves)


def progress_in_words(run: Run) -> str:
    path, earned = run.lab.task.greedy_path(run.lab.table(run.moment)), run.lab.recent_reward(run.moment)
    way = f"takes {count(len(path), 'move')}" if path else "reaches no goal yet"
    rewards = "" if earned is None else f", and episodes earn {num(earned)}"
    return f"With {run.name}, the greedy path {way}{rewards}."
