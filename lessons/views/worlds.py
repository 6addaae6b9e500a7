"""Grid worlds and the learner's own MDPs, and the picture of their values and policies."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from algorithms.arrays import Mask, Matrix, Vector
from algorithms.problems.grid_world import WORLDS, GridWorld
from algorithms.problems.mdp import MDP, from_outcomes
from lessons.data.mdp import END, read_mdp
from lessons.kit import (
    Calc,
    Chart,
    Choice,
    EditGrid,
    Grid,
    InputError,
    Listing,
    Number,
    Setup,
    Text,
    Usage,
    num,
)

LARGEST_SIDE = 100
MOST_CELLS = 5_000_000  # states × actions × outcomes of the busiest pair
ARROWS = np.array(["".join(a for bit, a in enumerate("←↑↓→") if bits >> bit & 1) for bits in range(16)])


def read_map(text: str) -> tuple[str, ...]:
    rows = tuple(text.upper().strip("/ ").split("/"))
    if set("".join(rows)) - set(".#SGX") or len(set(map(len, rows))) > 1:
        raise InputError("Write a map as rows of equal length made of . # S G X, with '/' between them.")
    if max(len(rows), len(rows[0])) > LARGEST_SIDE:
        raise InputError(f"A map may be at most {LARGEST_SIDE} cells on a side.")
    if not set("".join(rows)) & set(".S"):
        raise InputError("A map needs at least one floor cell.")
    return rows


WORLD = Choice("world", "maze", "The grid world, with its own rewards", tuple(WORLDS), role="problem")
MAP = Text(
    "map", "", "Your own map: . floor, # wall, S start, G goal, X pit", "S..G/.#.X", read_map, role="drawn"
)
SLIP = Number("slip", 0, "The chance of moving sideways instead, half to each side", 0, 0.9)
GAMMA = Number("gamma", 0.9, "The discount γ", 0, 1)


@dataclass(frozen=True, eq=False)
class World:
    """An MDP, with its grid if it has one."""

    name: str
    mdp: MDP
    grid: GridWorld | None = None
    notes: tuple[str, ...] = ()
    unused: Mapping[str, str] = field(default_factory=dict)  # as in a Lab

    @property
    def editable(self) -> EditGrid | None:
        return EditGrid(self.grid.rows) if self.grid else None

    @property
    def adjusted(self) -> dict[str, Any]:
        return {"slip": round(self.grid.slip, 3)} if self.grid else {}

    @cached_property
    def tags(self) -> Any:
        assert self.grid
        tags = self.grid.cells
        for letter, (source, (target, _)) in zip("AB", self.grid.jumps.items()):
            tags[source], tags[target] = letter, letter.lower()
        return tags

    def place(self, state: int) -> str:
        """A state's name in a sentence."""
        if self.grid is None:
            return self.mdp.states[state]
        row, column = divmod(int(state), len(self.grid.rows[0]))
        return f"row {row}, column {column}"

    def chart(
        self,
        title: str,
        V: Vector,
        actions: Mask | None = None,
        marked: Mask | None = None,
        agent: int | None = None,
        span: tuple[float, float] | None = None,
    ) -> Chart:
        """Values, with arrows for `actions`. The colours cover `span`, or else the values."""
        if self.grid is None:
            return self._listing(title, V, actions, marked)
        shape = self.tags.shape
        low, high = span or (min(V.min(), 0), max(V.max(), 0))
        return Grid(
            title,
            np.where(self.mdp.terminal, np.nan, V).reshape(shape),
            low,
            high,
            2 if max(-low, high) < 10 and shape[1] <= 6 else 1,
            None if actions is None else ARROWS[actions @ [1, 2, 4, 8]].reshape(shape),
            self.tags,
            None if marked is None else marked.reshape(shape),
            None if agent is None else divmod(int(agent), shape[1]),
            [str(row) for row in range(shape[0])],
            [str(column) for column in range(shape[1])],
        )

    def _listing(self, title: str, V: Vector, actions: Mask | None, marked: Mask | None) -> Listing:
        rows = []
        for state, name in enumerate(self.mdp.states[:200]):
            used = [] if actions is None else self.action_names(actions[state])
            rows.append(
                [name, num(V[state], 4), "(terminal)" if self.mdp.terminal[state] else ", ".join(used)]
            )
        changed = () if marked is None else np.flatnonzero(marked[:200]).tolist()
        return Listing(title, ["state", "V", "" if actions is None else "policy"], rows, changed)

    def action_names(self, chosen: Mask) -> list[str]:
        return [self.mdp.actions[action] for action in np.flatnonzero(chosen).tolist()]

    def look_ahead(
        self, state: int, action: int, V: Vector, gamma: float, Q: Matrix, symbols: str = ""
    ) -> Calc:
        """The working of one action's value. Beyond four outcomes, their sum is shown as one number."""
        mdp = self.mdp
        chance: dict[int, float] = {}
        for successor, p in zip(
            mdp.successor[state, action].tolist(), mdp.probability[state, action].tolist()
        ):
            if p > 0:
                chance[successor] = chance.get(successor, 0) + p
        values = {"R": mdp.R[state, action], "gamma": gamma}
        if 1 < len(chance) <= 4:
            for index, (successor, p) in enumerate(chance.items()):
                values |= {f"p{index}": p, f"v{index}": V[successor]}
            ahead = "(" + " + ".join(f"p{index}*v{index}" for index in range(len(chance))) + ")"
        else:
            values["ahead"], ahead = sum(p * V[successor] for successor, p in chance.items()), "ahead"
        label = f"Q({mdp.states[state]}; {mdp.actions[action]})"
        return Calc(symbols, f"R + gamma*{ahead}", Q[state, action], values, label)

    def result(self, V: Vector, Q: Matrix, best: Mask) -> dict[str, Any]:
        """Values and best actions by name, as `mltutor run` prints them."""
        mdp = self.mdp
        hidden = self.tags.ravel() == "#" if self.grid else np.array(mdp.states) == END
        live = np.flatnonzero(~mdp.terminal).tolist()
        return {
            "v": {mdp.states[s]: V[s] for s in np.flatnonzero(~hidden).tolist()},
            "q": {
                mdp.states[s]: dict(zip(self.action_names(mdp.allowed[s]), Q[s, mdp.allowed[s]]))
                for s in live
            },
            "policy": {mdp.states[s]: self.action_names(best[s]) for s in live},
        }


def grid_world(setup: Setup, name: str) -> World:
    """The named world, with the learner's map and slip if they set them."""
    grid = WORLDS[name]
    if setup.values.get("map"):
        rows = read_map(setup[MAP])
        same_size = (len(rows), len(rows[0])) == grid.cells.shape
        grid, name = replace(grid, rows=rows, jumps=grid.jumps if same_size else {}), "your map"
    if "slip" in setup.given:
        grid = replace(grid, slip=setup[SLIP])
    return World(name, grid.mdp(), grid)


def own_world(setup: Setup) -> World:
    """The MDP in the learner's file."""
    assert setup.data
    model = read_mdp(setup.data)
    busiest: dict[tuple[str, str], int] = {}
    for state, action, *_ in model.outcomes:
        busiest[state, action] = busiest.get((state, action), 0) + 1
    states, actions = (len(set(names)) for names in zip(*busiest))
    if states * actions * max(busiest.values()) > MOST_CELLS:
        raise InputError(f"States × actions × outcomes may be at most {MOST_CELLS:,}; {model.name} has more.")
    setup.report(Usage(model.name, model.rows, model.rows))
    return World(model.name, from_outcomes(model.outcomes, model.states), notes=model.notes)
