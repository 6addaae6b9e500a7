"""Grid worlds. States are the cells, row by row from the top left."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from algorithms.problems.mdp import MDP

Cell = tuple[int, int]
ACTIONS = ("left", "up", "down", "right")
MOVES = np.array([(0, -1), (-1, 0), (1, 0), (0, 1)])
SIDEWAYS = np.array([(1, 2), (0, 3), (0, 3), (1, 2)])


@dataclass(frozen=True)
class GridWorld:
    """`rows` holds '.' floor, '#' wall, 'S' start, 'G' goal and 'X' pit. Walls and edges block a move."""

    rows: Sequence[str]
    step: float = 0  # the reward of an ordinary move
    goal: float = 1  # of entering a goal, which ends the episode
    pit: float = -1  # of entering a pit, which ends it too
    bump: float | None = None  # of a blocked move, if it differs from `step`
    slip: float = 0  # the chance of moving sideways instead, half to each side
    cliff: bool = False  # a pit sends the agent back to the start, and the episode goes on
    wind: Sequence[int] = ()  # how far up a move from each column is blown
    jumps: Mapping[Cell, tuple[Cell, float]] = field(default_factory=dict)  # any action: target, reward

    @property
    def cells(self) -> NDArray[np.str_]:
        return np.array([list(row) for row in self.rows])

    @property
    def start(self) -> int:
        """The cell marked S, or else the first floor cell."""
        flat = "".join(self.rows)
        return flat.index("S") if "S" in flat else max(flat.find("."), 0)

    def mdp(self) -> MDP:
        cells = self.cells
        (height, width), kind = cells.shape, cells.ravel()
        here = np.arange(kind.size)[:, None]
        wind = np.array([*self.wind, *[0] * width])[here % width]
        row = np.clip(here // width + MOVES[:, 0] - wind, 0, height - 1)
        target = row * width + np.clip(here % width + MOVES[:, 1], 0, width - 1)
        target = np.where(kind[target] == "#", here, target)
        reward = np.select(
            [kind[target] == "G", kind[target] == "X", target == here],
            [self.goal, self.pit, self.step if self.bump is None else self.bump],
            self.step,
        ).astype(float)
        if self.cliff:
            target = np.where(kind[target] == "X", self.start, target)
        for (r, c), ((to_r, to_c), pay) in self.jumps.items():
            target[r * width + c], reward[r * width + c] = to_r * width + to_c, pay
        made = np.column_stack([np.arange(4), SIDEWAYS])[:, : 3 if self.slip else 1]
        chances = np.array([1 - self.slip, self.slip / 2, self.slip / 2])[: made.shape[1]]
        probability = np.isin(kind, ["#", "G", "X"], invert=True)[:, None, None] * np.tile(chances, (4, 1))
        names = [f"{r},{c}" for r in range(height) for c in range(width)]
        return MDP(names, ACTIONS, target[:, made], probability, reward[:, made])


WORLDS = {
    "maze": GridWorld(("...#.G", ".#...X", "S..#.."), step=-1, goal=10, pit=-10),
    "small-maze": GridWorld(("..G", "S.X"), step=-1, goal=10, pit=-10),
    "slippery": GridWorld(("...G", ".#.X", "S..."), step=-0.04, slip=0.2),
    "corners": GridWorld(("G...", "....", "....", "...G"), step=-1, goal=-1, pit=-10),
    "jumps": GridWorld((".....",) * 5, bump=-1, jumps={(0, 1): ((4, 1), 10), (0, 3): ((2, 3), 5)}),
    "frozen-lake": GridWorld(("S...", ".X.X", "...X", "X..G"), pit=0, slip=2 / 3),
    "cliff": GridWorld((*["." * 12] * 3, "S" + "X" * 10 + "G"), step=-1, goal=-1, pit=-100, cliff=True),
    "small-cliff": GridWorld(("....", "....", "SXXG"), step=-1, goal=-1, pit=-100, cliff=True),
    "windy": GridWorld(
        (*["." * 10] * 3, "S......G..", *["." * 10] * 3),
        step=-1,
        goal=-1,
        pit=-100,
        wind=(0, 0, 0, 1, 1, 1, 2, 2, 1, 0),
    ),
}
