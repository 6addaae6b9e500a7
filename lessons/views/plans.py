"""The problems that planners are offered, each with its own picture, and the pieces that their labs share."""

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from algorithms.arrays import Mask, Matrix, Vector
from algorithms.planning.bellman import action_values, best_actions, evenly
from algorithms.planning.endings import without_stalling
from algorithms.planning.value_iteration import optimal_values
from algorithms.problems.decisions import BATTERY, MACHINE, car_rental, gambler
from algorithms.problems.grid_world import WORLDS, GridWorld
from algorithms.problems.mdp import MDP, from_outcomes
from lessons.kit import (
    Axis,
    Calc,
    Chart,
    Choice,
    Curve,
    Grid,
    InputError,
    Mark,
    Moment,
    Plot,
    Points,
    Setup,
    Tally,
    Text,
    num,
    numbered,
    unknown,
)
from lessons.views.state_graph import state_graph
from lessons.views.worlds import GAMMA, SLIP, World, grid_world, own_world

LOOK_AHEAD = r"Q(s,a) = R(s,a) + \gamma \sum_{s'} P(s' \mid s,a)\, V(s')"
EVALUATE = rf"V(s) \leftarrow \sum_a \pi(a \mid s)\, Q(s,a), \quad {LOOK_AHEAD}"
MDP_COLUMNS = ["state", "action", "next_state", "probability", "reward"]
TIE = 2e-11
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


LEDGE = GridWorld(("S.G", "..X"), step=-1, goal=10, pit=-10, slip=0.2)
OTHERS = ("two-states", "three-states", "ledge", "gambler", "car-rental")
OWN_DISCOUNT = {"two-states": 0.5, "gambler": 1.0}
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
    if name == "ledge":
        grid = replace(LEDGE, slip=setup[SLIP]) if "slip" in setup.given else LEDGE
        return World(name, grid.mdp(), grid), gamma
    return _gridless(name), gamma if "gamma" in setup.given else OWN_DISCOUNT.get(name, gamma)


def about(world: World, gamma: float | None = None) -> dict[str, Any]:
    """The fields of a Run that describe its problem."""
    adjusted = world.adjusted | ({} if gamma is None else {"gamma": gamma})
    return {
        "subject": world.name,
        "notes": world.notes,
        "adjusted": adjusted,
        "editable": world.editable,
        "unused": world.unused,
    }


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


def greedy(mdp: MDP, Q: Matrix, gamma: float) -> Mask:
    """The best actions of a task with no deadline."""
    best = best_actions(Q, mdp.allowed, TIE)
    return without_stalling(mdp, best, (Q + mdp.barred).max(axis=1)) if gamma == 1 else best


def solution(world: World, V: Vector, gamma: float) -> dict[str, Any]:
    Q = action_values(world.mdp, V, gamma)
    return world.result(V, Q, greedy(world.mdp, Q, gamma))


def mean_value(mdp: MDP, V: Vector) -> float:
    """Over the live states; the others hold 0."""
    return float(V.sum() / max(len(V) - np.count_nonzero(mdp.terminal), 1))


def progress(moment: Moment[Any], limit: int, *others: Points) -> Plot:
    """The tracked mean value, which every planner draws so that any two can be overlaid."""
    curve = moment.curve("value", "best" if others else "")
    y = Axis.around("mean of V", 0, curve.y, *(other.y for other in others))
    return Plot("Progress", Axis.steps(moment.n, limit), y, [*others, curve])


def busiest(mdp: MDP, moved: Vector) -> int:
    """The live state with the largest entry."""
    return int(np.where(mdp.terminal, -np.inf, moved).argmax())


def q_tally(world: World, Q: Matrix, state: int, used: Mask) -> Tally:
    """A state's action values; the eight best, if it has more."""
    allowed = np.flatnonzero(world.mdp.allowed[state])
    shown = np.sort(allowed[np.argsort(-Q[state, allowed], kind="stable")[:8]])
    names, values = [world.mdp.actions[a] for a in shown.tolist()], Q[state, shown]
    marked = np.flatnonzero(used[shown]).tolist()
    return Tally(
        f"Q at {world.place(state)}", names, values, float(np.abs(values).max()), marked, signed=True
    )


def one_action(
    world: World, s: int, a: int, V: Vector, gamma: float, result: float, symbols: str
) -> tuple[Calc, str]:
    """The working of a value that comes from one action, and a sentence with its numbers for a prediction."""
    sums = world.look_ahead(s, a, V, gamma, world.mdp.R)
    ahead = ", ".join(f"@v{i} with chance @p{i}" for i in range(4) if f"v{i}" in sums.values)
    given = (
        f"In {world.place(s)}, {world.mdp.actions[a]} has R = @R and leads to "
        f"{'value ' + ahead if ahead else 'an expected value of @ahead'}; γ = @gamma."
    )
    return Calc(symbols, sums.expression, result, sums.values, f"V({world.mdp.states[s]})"), given


def policy_backup(
    world: World, s: int, policy: Matrix, V: Vector, gamma: float, result: float
) -> tuple[Calc, str]:
    """The same for a policy that picks evenly among some actions."""
    mdp, used = world.mdp, np.flatnonzero(policy[s])
    if len(used) == 1:
        return one_action(world, s, int(used[0]), V, gamma, result, EVALUATE)
    Q = mdp.R[s, used] + gamma * (mdp.probability[s, used] * V[mdp.successor[s, used]]).sum(axis=1)
    terms = numbered("q", Q) if len(Q) <= 4 else {"total": float(Q.sum())}
    calc = Calc(EVALUATE, f"({' + '.join(terms)})/{len(Q)}", result, terms, f"V({mdp.states[s]})")
    values = f"with Q = @{', @'.join(terms)}" if len(Q) <= 4 else "whose Q add up to @total"
    return calc, f"In {world.place(s)} the policy picks evenly among {len(Q)} actions {values}."
