"""The problems that planners are offered, each with its own picture, and the policies to start from."""

from dataclasses import replace
from functools import cache

import numpy as np

from algorithms.arrays import Mask, Matrix, Vector
from algorithms.planning.bellman import action_values, evenly
from algorithms.planning.value_iteration import optimal_values
from algorithms.problems.decisions import BATTERY, MACHINE, car_rental, gambler
from algorithms.problems.grid_world import WORLDS, GridWorld
from algorithms.problems.mdp import MDP, from_outcomes
from lessons.kit import (
    Axis,
    Chart,
    Choice,
    Curve,
    Grid,
    InputError,
    Mark,
    Plot,
    Setup,
    Text,
    num,
    unknown,
)
from lessons.views.plans import greedy
from lessons.views.state_graph import state_graph
from lessons.views.worlds import GAMMA, SLIP, World, grid_world, own_world

Span = tuple[float, float] | None


class GraphWorld(World):
    def chart(
        self,
        title: str,
        V: Vector,
        actions: Mask | None = None,
        marked: Mask | None = None,
        agent: int | None = None,
        span: Span = None,
    ) -> Chart:
        used = self.mdp.allowed if actions is None else actions
        P, _ = self.mdp.under(evenly(used))
        names = [f"{name}: {num(value)}" for name, value in zip(self.mdp.states, V)]
        notes = [self.action_names(row) for row in used]
        return state_graph(title, names, P.toarray(), ["/".join(n) if len(n) < 3 else "any" for n in notes])


class GamblerWorld(World):
    def place(self, state: int) -> str:
        return f"capital {state}"

    def chart(
        self,
        title: str,
        V: Vector,
        actions: Mask | None = None,
        marked: Mask | None = None,
        agent: int | None = None,
        span: Span = None,
    ) -> Chart:
        capital = np.flatnonzero(~self.mdp.terminal)
        marks: list[Mark] = [Curve(capital, V[capital], "value")]
        if actions is not None and (actions != self.mdp.allowed).any():
            marks.insert(0, Curve(capital, (actions.argmax(axis=1)[capital] + 1) / 100, "stake/100", 1))
        return Plot(title, Axis("capital", 0, 100), Axis("value", 0, 1), marks)


class RentalWorld(World):
    def place(self, state: int) -> str:
        return f"state {self.mdp.states[state]}"

    def chart(
        self,
        title: str,
        V: Vector,
        actions: Mask | None = None,
        marked: Mask | None = None,
        agent: int | None = None,
        span: Span = None,
    ) -> Chart:
        caption = f"V: {num(V.min())} to {num(V.max())}"
        shown, low, high = V, float(V.min()), float(V.max())
        if actions is not None and (actions != self.mdp.allowed).any():
            caption = "cars moved: blue 1→2, orange 2→1"
            shown, low, high = evenly(actions) @ np.arange(-5.0, 6), -5, 5
        return Grid(
            f"{title} (↑ site 1, → site 2)", shown.reshape(21, 21)[::-1], low, high, 0, caption=caption
        )


SMALL_GRIDS = {
    "ledge": GridWorld(("S.G", "..X"), step=-1, goal=10, pit=-10, slip=0.2),
    "room": GridWorld(("...X", ".#.G", "...."), step=-1, goal=10, pit=-10),
}
OTHERS = ("two-states", "three-states", *SMALL_GRIDS, "gambler", "car-rental")
OWN_DISCOUNT = {"room": 0.8, "two-states": 0.5, "gambler": 1.0}
PROBLEM = Choice("world", "maze", "The problem, with its own rewards", (*WORLDS, *OTHERS), role="problem")
POLICY = Text(
    "policy", "", "uniform, optimal, one action, or an action for each state: run,run,fix", "optimal"
)


@cache
def _gridless(name: str) -> World:
    match name:
        case "two-states":
            return GraphWorld("a battery", from_outcomes(BATTERY))
        case "three-states":
            return GraphWorld("a machine", from_outcomes(MACHINE))
        case "gambler":
            return GamblerWorld("the gambler", gambler())
    return RentalWorld("car rental", car_rental())


def problem(setup: Setup) -> tuple[World, float]:
    """The learner's file, else their map, else the chosen problem; and the discount to use on it."""
    gamma = setup.values.get(GAMMA.name, GAMMA.default)
    if setup.data:
        return own_world(setup), gamma
    name = setup[PROBLEM]
    if name in WORLDS:
        return grid_world(setup, name), gamma
    if setup.values.get("map"):
        unused = {"world": f"a map cannot take the rewards of {name}, and takes the maze's"}
        return replace(grid_world(setup, "maze"), unused=unused), gamma
    if "gamma" not in setup.given:
        gamma = OWN_DISCOUNT.get(name, gamma)
    if grid := SMALL_GRIDS.get(name):
        grid = replace(grid, slip=setup[SLIP]) if "slip" in setup.given else grid
        return World(name, grid.mdp(), grid), gamma
    return _gridless(name), gamma


def read_policy(text: str, mdp: MDP, gamma: float) -> Matrix:
    if text.lower() in ("", "uniform"):
        return mdp.uniform_policy()
    if text.lower() == "optimal":
        return evenly(greedy(mdp, action_values(mdp, optimal_values(mdp, gamma), gamma), gamma))
    live = np.flatnonzero(~mdp.terminal).tolist()
    words = [word.strip() for word in text.split(",")]
    if len(words) not in (1, len(live)):
        raise InputError(f"policy needs one action, or {len(live)}: one for each state that is not terminal.")
    policy = np.zeros(mdp.allowed.shape)
    for s, word in zip(live, words * len(live)):
        offered = {mdp.actions[a]: a for a in np.flatnonzero(mdp.allowed[s]).tolist()}
        if word not in offered:
            raise unknown(f"action in state {mdp.states[s]} called", word[:40], offered)
        policy[s, offered[word]] = 1
    return policy
