"""A grid world with the value of each action written in its cell, and one update or a greedy path drawn on it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from algorithms.arrays import Matrix
from algorithms.problems.grid_world import MOVES, Cell, GridWorld
from algorithms.reinforcement.action_update import Update
from algorithms.reinforcement.tables import Table
from lessons.kit import Colour, Grid, Route, Words, num
from lessons.model_free.control import Control
from lessons.model_free.control_charts import value_charts

Labels = Mapping[tuple[int, int], tuple[str, Colour]]  # the words and the colour of a state's action
MOST_ROWS, MOST_COLUMNS = 3, 6  # with more, a small window has no room for four values a cell


class ActionBoard:
    def __init__(self, task: Control, grid: GridWorld) -> None:
        self.task, self.grid = task, grid
        self.tags = tags = grid.cells
        self.small = len(tags) <= MOST_ROWS and tags.shape[1] <= MOST_COLUMNS
        self.floor = np.isin(tags, [".", "S"])
        self.decimals = 1 if task.largest_reward >= 10 else 2
        self.pit = "cliff" if grid.cliff else "pit"
        names = {"S": "start", "G": "goal", "X": f"{self.pit} {num(grid.pit)}"}
        self.names = {cell: names[tag] for cell, tag in np.ndenumerate(tags) if self.small and tag in names}

    def cell(self, s: int) -> Cell:
        return divmod(s, len(self.grid.rows[0]))

    def chart(
        self,
        title: str,
        Q: Table | Matrix,
        labels: Labels,
        agent: int | None = None,
        routes: Sequence[Route] = (),
    ) -> Grid:
        (grid,) = value_charts(self.task, Q, agent=agent)
        assert isinstance(grid, Grid)
        actions = np.where(self.floor[..., None], np.reshape(Q, (*self.tags.shape, -1)), np.nan)
        grid = replace(
            grid,
            title=title,
            actions=actions,
            notes=self.names,
            action_notes={(*self.cell(s), a): words for (s, a), (words, _) in labels.items() if words},
            lit={(*self.cell(s), a): colour for (s, a), (_, colour) in labels.items()},
        )
        if not self.small:
            return grid
        return replace(grid, decimals=self.decimals, marked=None, routes=routes, rows=(), columns=())

    def fell(self, update: Update) -> bool:
        """Whether the agent stepped over the cliff, and so is back at the start."""
        return self.grid.cliff and update.r == self.grid.pit

    def move(self, update: Update) -> Route:
        """From the cell that the agent left to the one that it entered."""
        left, entered = self.cell(update.s), self.cell(landed(update))
        if self.fell(update):
            row, column = np.add(left, MOVES[update.a]).tolist()
            entered = left if self.grid.slip else (row, column)
        return Route([left, entered], "now")

    def greedy_route(self, Q: Table | Matrix, colour: Colour, dashed: bool = False) -> Route:
        return Route([self.cell(s) for s in self.task.greedy_walk(np.asarray(Q))], colour, dashed)

    def routes_alone(self, title: str, routes: Sequence[Route], caption: Words) -> Grid:
        empty = np.full(self.tags.shape, np.nan)
        return Grid(title, empty, 0, 0, tags=self.tags, notes=self.names, routes=routes, caption=caption)


def landed(update: Update) -> int:
    """The state after the move, even if it is terminal."""
    return update.end.state if update.end else update.s_next
