"""The simplex method on an MDP's dual linear program, whose corners are the deterministic policies."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Indices, Mask, Matrix, Vector
from algorithms.planning.bellman import action_values
from algorithms.planning.endings import finished
from algorithms.planning.improvement import improve
from algorithms.planning.policy_evaluation import bellman_system, exact_values
from algorithms.problems.mdp import MDP


class Corner(NamedTuple):
    basis: Indices  # the action of each state whose λ(s,a) is in the basis
    occupancy: Vector  # those λ; all others are 0
    V: Vector  # the primal point at which the basis's constraints are tight
    Q: Matrix
    entered: Mask  # the states whose action this pivot changed


class Check(NamedTuple):
    V: Vector  # the point at which the constraints were checked
    basis: Indices  # of the next corner
    entering: Mask  # the states whose action the pivot will change; none at the optimum


def violations(Q: Matrix, V: Vector) -> Matrix:
    """By how much each constraint V(s) ≥ Q(s,a) fails; ≤ 0 if it holds."""
    return Q - V[:, None]


def simplex(mdp: MDP, mu: Vector, gamma: float, now: Corner, block: bool) -> Iterator[Check | Corner]:
    """Checks the constraints, then pivots on the most violated one, or on one for each state."""
    while True:
        gaps = violations(now.Q + mdp.barred, now.V)
        better = improve(mdp, mdp.always(now.basis), now.V, gamma)
        entering = better.beaten
        if entering.any() and not block and not better.idled:
            worst = np.where(entering, gaps.max(axis=1), -np.inf).argmax()
            entering = np.arange(len(mu)) == worst
        basis = np.where(entering, better.policy.argmax(axis=1), now.basis)
        yield Check(now.V, basis, entering)
        if not entering.any():
            return  # V is feasible, so both programs are solved
        now = corner(mdp, mu, gamma, basis, entering)
        yield now


def corner(mdp: MDP, mu: Vector, gamma: float, basis: Indices, entered: Mask) -> Corner:
    """Solves (I − γP)V = R, and its transpose (I − γP)ᵀλ = μ."""
    system, R = bellman_system(mdp, mdp.always(basis), gamma)
    V = system.solve(R)
    occupancy = system.solve(mu, transposed=True) * ~mdp.terminal
    return Corner(basis, occupancy, V, action_values(mdp, V, gamma), entered)


def first_corner(mdp: MDP, mu: Vector, gamma: float) -> Corner:
    """Each state's first action; or, with γ = 1, one that heads for the end."""
    basis = mdp.allowed.argmax(axis=1)
    if gamma == 1:
        uniform = mdp.uniform_policy()
        running = ~finished(mdp, uniform, 1)
        clock = replace(mdp, reward=-np.ones_like(mdp.reward) * running[:, None, None])
        time_left = action_values(clock, exact_values(clock, uniform, 1), 1)
        basis = (time_left + mdp.barred).argmax(axis=1)
    return corner(mdp, mu, gamma, basis, np.zeros(len(mu), dtype=bool))


def program_size(mdp: MDP) -> tuple[int, int]:
    """The primal's variables and constraints; the dual has them the other way round."""
    return int((~mdp.terminal).sum()), int(mdp.allowed.sum())
