"""The pictures of a policy's estimated values, and of their error."""

from collections.abc import Collection
from typing import Any

import numpy as np

from algorithms.arrays import Vector
from algorithms.problems.grid_world import WORLDS
from algorithms.reinforcement.tables import Row
from lessons.kit import Axis, Chart, Listing, Moment, Plot, Tally, num
from lessons.model_free.charts import card_table, episode_axis, nearby, widened
from lessons.model_free.prediction import Evaluation, Simulated
from lessons.model_free.walk_picture import WalkPicture
from lessons.views.worlds import World

FEW_STATES = 10


def value_chart(task: Evaluation, values: Row | Vector, updated: Collection[int] = ()) -> Chart:
    V, marked = np.asarray(values), np.zeros(len(values), dtype=bool)
    marked[list(updated)] = True
    if task.truth is None:
        return by_state(task, "Estimated values", "V", V, updated)
    if task.name == "blackjack":
        return card_table("V", V, False, marked)
    if task.name == "grid":
        assert isinstance(task.source, Simulated)
        world = World(task.name, task.source.mdp, WORLDS["corners"])
        return world.chart("Estimated values", V, marked=marked, span=(task.truth.min(), 0))
    return WalkPicture(task).against_truth("Estimated values", V, updated)


def by_state(task: Evaluation, title: str, heading: str, values: Vector, marked: Collection[int]) -> Chart:
    if task.live.sum() <= FEW_STATES:
        shown = values[: task.live.sum()]
        return Tally(title, task.states[: len(shown)], shown, max(np.abs(shown).max(), 1), marked)
    rows = nearby(len(values), min(marked, default=0))
    cells = [[task.states[s], num(values[s], 4)] for s in rows]
    return Listing(title, ["state", heading], cells, [s - rows[0] for s in rows if s in marked])


def error_charts(task: Evaluation, moment: Moment[Any], V: Row | Vector) -> list[Chart]:
    """The error by episode, where it is known, and blackjack's other half."""
    if task.truth is None:
        return []
    curve = moment.curve("error")
    y = widened(error_axis(task), np.asarray(curve.y).max())
    errors = Plot("Error", episode_axis(np.size(curve.x) - 1, task.length), y, [curve])
    if task.name != "blackjack":
        return [errors]
    return [errors, card_table("V", np.asarray(V), True, np.zeros(len(V), dtype=bool))]


def error_axis(task: Evaluation) -> Axis:
    return Axis("RMS error", 0, 1.1 * max(task.error(task.V), 0.2))
