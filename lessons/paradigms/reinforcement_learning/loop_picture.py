"""The parts of the agent-loop picture: the world, the loop, and the transitions that it makes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from algorithms.arrays import Vector
from algorithms.problems.experience import Transition
from algorithms.reinforcement.agent_loop import Turn
from lessons.kit import Axis, Cell, Colour, Curve, Grid, Label, Mark, Plot, Tape, num
from lessons.views.board import signed
from lessons.views.worlds import World

STATE, ACTION, REWARD = 5, "now", 7
NAMES = ["state x", "action u", "next state x′", "reward r", "× power of γ", "return v"]


def state_names(world: World) -> list[str]:
    """In brackets, so that the comma between row and column is not read as a decimal point."""
    return [f"({name})" for name in world.mdp.states]


def reached(move: Transition) -> int:
    """The cell that a move leads to, even if the episode ends there."""
    return move.end.state if move.end else move.s_next


def paid(grid: Grid, world: World, recent: Sequence[Transition]) -> Grid:
    """The grid with the agent's trail, and the reward of each move in the cell that it led to."""
    assert world.grid and grid.tags is not None
    columns = grid.tags.shape[1]
    ends = {"G": f"G {signed(world.grid.goal)}", "X": f"X {signed(world.grid.pit)}"}
    notes = {divmod(s, columns): ends[tag] for s, tag in enumerate(grid.tags.flat) if tag in ends}
    cells = [divmod(reached(move), columns) for move in recent]
    rewards = {cell: signed(move.r) for cell, move in zip(cells, recent)}
    trail = [divmod(recent[0].s, columns), *cells] if recent else []
    blank = np.full(grid.values.shape, np.nan)
    return replace(grid, values=blank, notes=rewards | notes if columns <= 6 else {}, trail=trail)


def loop(x: str, u: str = "?", x_next: str = "?", r: str = "?") -> Plot:
    """The action goes down to the environment, and the next state and the reward come back up."""
    marks: list[Mark] = [
        Label(15, 8.5, "AGENT ◉"),
        Label(15, 7.5, f"saw x = {x}" if u != "?" else f"sees x = {x}", STATE),
        Label(15, 0.5, "ENVIRONMENT"),
        Curve([20, 25.5, 25.5, 22], [8.5, 8.5, 0.5, 0.5], colour=ACTION),
        Label(25.5, 2.5, "▼", ACTION),
        Label(25.5, 5.5, "action", ACTION),
        Label(25.5, 4.5, f"u = {u}", ACTION),
        Curve([8, 4.5, 4.5, 10], [0.5, 0.5, 8.5, 8.5], colour=STATE),
        Label(4.5, 6.5, "▲", STATE),
        Label(4.5, 4.5, f"next x′ = {x_next}", STATE),
        Label(4.5, 3.5, f"reward r = {r}", REWARD),
    ]
    return Plot("", Axis("", 0, 30), Axis("", 0, 9), marks, bare=True)


def transitions(world: World, turn: Turn | None, returns: Vector, gamma: float) -> Tape:
    """A column for each recent move. `returns` ends with the return after each of them."""
    if turn is None:
        return Tape("", NAMES, [[Cell("·", "muted")] for _ in NAMES], label="move")
    states, actions, first = state_names(world), world.mdp.actions, turn.t + 1 - len(turn.recent)
    columns = []
    for t, (move, v) in enumerate(zip(turn.recent, returns[-len(turn.recent) :]), first):
        texts = [
            states[move.s],
            actions[move.a],
            states[reached(move)],
            signed(move.r),
            num(gamma**t) if gamma**t >= 0.001 else "≈ 0",
            num(v),
        ]
        colours: list[Colour] = [STATE, ACTION, STATE, REWARD, "text", "text"]
        fill = "muted" if t == turn.t else None
        columns.append([Cell(text.center(5), colour, fill, 0.2) for text, colour in zip(texts, colours)])
    return Tape("", NAMES, list(zip(*columns)), len(columns) - 1, first=first + 1, label="move")
