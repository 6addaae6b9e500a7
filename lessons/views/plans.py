"""What the planners show: greedy actions, charts of progress, and the working of a backup."""

from typing import Any

import numpy as np

from algorithms.arrays import Mask, Matrix, Vector
from algorithms.planning.bellman import action_values, best_actions
from algorithms.planning.endings import without_stalling
from algorithms.problems.mdp import MDP
from lessons.kit import (
    Axis,
    Calc,
    Moment,
    Plot,
    Tally,
    numbered,
)
from lessons.views.worlds import World

LOOK_AHEAD = r"Q(s,a) = R(s,a) + \gamma \sum P(s' \mid s,a)\, V(s')"
EVALUATE = rf"V(s) \leftarrow \sum \pi(a \mid s)\, Q(s,a), \quad {LOOK_AHEAD}"
FOLLOW = r"V(s) = R(s,\pi(s)) + \gamma \sum P(s' \mid s,\pi(s))\, V(s')"
MDP_COLUMNS = ["state", "action", "next_state", "probability", "reward"]
TIE = 2e-11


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


def progress(moment: Moment[Any], limit: int) -> Plot:
    """The tracked mean value."""
    curve = moment.curve("value")
    return Plot("Progress", Axis.steps(moment.n, limit), Axis.around("mean of V", 0, curve.y), [curve])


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
