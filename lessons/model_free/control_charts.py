"""The pictures of learnt action values, and of the rewards earned while learning."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.arrays import Matrix
from algorithms.reinforcement.tables import Table
from lessons.kit import Axis, Chart, Grid, Listing, Moment, Plot, Tally, num
from lessons.model_free.charts import card_table, episode_axis, nearby, widened
from lessons.model_free.control import WORLD, Control

SCALES = {  # the rewards per episode on which policies differ, and the values that the colours span
    "maze": ((-30, 10), (-10, 10)),
    "small-maze": ((-20, 10), (-10, 10)),
    "slippery": ((-2, 1), (-1, 1)),
    "corners": ((-20, 0), (-4, 0)),
    "jumps": ((-200, 2200), (-25, 25)),
    "frozen-lake": ((0, 1), (0, 1)),
    "cliff": ((-120, 0), (-25, 0)),
    "small-cliff": ((-120, 0), (-25, 0)),
    "windy": ((-120, 0), (-20, 0)),
    "blackjack": ((-0.6, 0.2), (-0.3, 0.3)),
}
WIDE = 8  # columns; a wider grid shows whole numbers, so that its curve fits beside it


def _entry(q: float, untried: bool) -> str:
    if q == -np.inf:
        return "–"
    return f"{num(q, 4)}*" if untried else num(q, 4)


def value_charts(
    task: Control, values: Table | Matrix, updated: Collection[int] = (), agent: int | None = None
) -> list[Chart]:
    """The main chart and, for blackjack, its other half. A state whose actions all tie has no arrow."""
    Q = np.asarray(values)
    if task.world is None:
        rows = nearby(len(Q), min(updated, default=0))
        cells = [[task.states[s], *map(_entry, Q[s], task.untried[s])] for s in rows]
        marks = [s - rows[0] for s in rows if s in updated]
        title = "Action values Q (* untried)" if task.untried.any() else "Action values Q"
        return [Listing(title, ["state", *task.actions], cells, marks)]
    marked, span = np.zeros(len(Q), dtype=bool), SCALES[task.setting(WORLD)][1]
    if task.world.grid is None:
        marked[list(updated)] = True
        gain = Q[:, 0] - Q[:, 1]
        return [card_table("Q(stick) − Q(hit)", gain, soft, marked, span[1]) for soft in (False, True)]
    best = task.best(Q)
    best &= ~best.all(axis=1, keepdims=True)
    marked[task.greedy_path(Q)] = True
    title = "Greedy path and max Q" if marked.any() else "Best actions and max Q"
    grid = task.world.chart(title, Q.max(axis=1), best, marked, agent, span)
    assert isinstance(grid, Grid)
    return [replace(grid, decimals=0) if len(grid.columns) > WIDE and span[0] <= -20 else grid]


def action_tally(task: Control, values: Table | Matrix, s: int, marked: Collection[int]) -> Tally:
    actions = task.actions_of(s)
    row, places = np.asarray(values[s])[list(actions)], [i for i, a in enumerate(actions) if a in marked]
    reach = max(np.abs(row).max(), 1e-9)
    return Tally(f"Q at {task.states[s]}", list(actions.values()), row, reach, places, signed=True)


def reward_curve(task: Control, moment: Moment[Any]) -> list[Plot]:
    """Rewards per episode, smoothed. The first ones may lie far below the axis."""
    if task.record:
        return []
    curve, window = moment.curve("return"), max(task.length // 20, 1)
    sums = np.cumsum(np.append(0, curve.y))
    k = np.unique(np.linspace(1, len(sums) - 1, min(len(sums) - 1, 150)).astype(int))
    means = (sums[k] - sums[np.maximum(k - window, 0)]) / np.minimum(k, window)
    y = Axis(f"mean of last {window}", *SCALES[task.setting(WORLD)][0])
    y = widened(y, means[len(means) // 2 :].max()) if len(means) else y
    smooth = replace(curve, x=k, y=means, low=None, high=None)
    return [Plot("Episode reward", episode_axis(len(sums) - 1, task.length), y, [smooth])]
