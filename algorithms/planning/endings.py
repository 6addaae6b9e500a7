"""What γ = 1 asks of a problem: returns are finite only if the rewards are sure to stop."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from algorithms.arrays import Mask, Matrix
from algorithms.errors import Unsolvable
from algorithms.problems.mdp import MDP


def can_reach(P: csr_array, targets: Mask) -> Mask:
    """The states from which a chain has some chance of getting to a target."""
    backwards = csr_array(P.T > 0)
    backwards.indices, backwards.indptr = (
        backwards.indices.astype(np.int32),
        backwards.indptr.astype(np.int32),
    )
    return np.isfinite(dijkstra(backwards, indices=np.flatnonzero(targets), min_only=True))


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
