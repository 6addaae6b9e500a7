"""What γ = 1 asks of a problem: returns are finite only if the rewards are sure to stop."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, dijkstra

from algorithms.arrays import Mask, Matrix, Vector
from algorithms.errors import Unsolvable
from algorithms.problems.mdp import MDP


def distances(P: csr_array, targets: Mask) -> Vector:
    """The fewest steps in which a chain can get from each state to a target; ∞ if it cannot."""
    backwards = csr_array(P.T > 0)
    backwards.indices, backwards.indptr = (
        backwards.indices.astype(np.int32),
        backwards.indptr.astype(np.int32),
    )
    return np.asarray(dijkstra(backwards, indices=np.flatnonzero(targets), min_only=True))


def can_reach(P: csr_array, targets: Mask) -> Mask:
    """The states from which a chain has some chance of getting to a target."""
    return np.isfinite(distances(P, targets))


def finished(mdp: MDP, policy: Matrix, gamma: float) -> Mask:
    """The states whose value is fixed at 0: the terminal ones and, with γ = 1, all with no reward ahead."""
    if gamma < 1:
        return mdp.terminal
    P, R = mdp.under(policy)
    quiet = ~can_reach(P, R != 0)
    endless = np.flatnonzero(~can_reach(P, quiet))
    if len(endless):
        raise Unsolvable(
            f"From state {mdp.states[endless[0]]} a policy never ends, so with γ = 1 its rewards "
            "add up for ever and it has no value; use γ below 1."
        )
    return quiet


def idle_actions(mdp: MDP) -> Mask:
    """S×A: the actions with which the agent can go on for ever, or to the end, earning exactly 0."""
    idle: Mask = mdp.allowed & (mdp.R == 0)
    while True:
        busy = ~idle.any(axis=1) & ~mdp.terminal
        kept = idle & (mdp.expected(busy.astype(float)) == 0)
        if (kept == idle).all():
            return idle
        idle = kept


def looping_actions(mdp: MDP, actions: Mask) -> Mask:
    """S×A: those of the actions with which the agent can be sure to come back, again and again."""
    while True:
        P, _ = mdp.under(actions.astype(float))
        _, component = connected_components(P, connection="strong")
        leaves = (mdp.probability > 0) & (component[mdp.successor] != component[:, None, None])
        kept = actions & ~leaves.any(axis=2)
        if (kept == actions).all():
            return actions
        actions = kept


def without_stalling(mdp: MDP, best: Mask, V: Vector) -> Mask:
    """With γ = 1 a free loop ties with the way out, yet taking it for ever earns 0 and not V.

    Of the tied actions that can loop, this keeps those that may bring the end a step nearer.
    """
    settled = np.abs(V) < 1e-12  # here nothing is lost by going on for ever
    looping = looping_actions(mdp, best & ~settled[:, None])
    steps = distances(mdp.under(best.astype(float))[0], settled)
    nearer = ((mdp.probability > 0) & (steps[mdp.successor] < steps[:, None, None])).any(axis=2)
    stalling = looping & ~nearer & np.isfinite(steps)[:, None]
    return np.asarray(best & ~stalling)
