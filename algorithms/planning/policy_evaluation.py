"""The values of a policy, by sweeps and by solving the Bellman system."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
from scipy.sparse import csc_array, diags_array, eye_array, tril, triu
from scipy.sparse.linalg import SuperLU, splu

from algorithms.arrays import Matrix, Vector
from algorithms.errors import Unsolvable
from algorithms.planning.bellman import action_values
from algorithms.planning.endings import finished
from algorithms.problems.mdp import MDP


class Sweep(NamedTuple):
    policy: Matrix  # S×A: the chance of each action
    Q: Matrix  # looked ahead from the values before the sweep
    V: Vector  # after it
    change: float
    exact: bool = False  # the system was solved instead, and Q looks ahead from its solution


def bellman_system(mdp: MDP, policy: Matrix, gamma: float) -> tuple[SuperLU, Vector]:
    """I − γP, factorised, and R. Nothing follows a finished state, so it is invertible even at γ = 1."""
    P, R = mdp.under(policy)
    discount = diags_array(gamma * ~finished(mdp, policy, gamma), dtype=float)
    try:
        return splu(csc_array(eye_array(len(R)) - discount @ P)), R
    except RuntimeError as error:
        raise Unsolvable("The chance of ending is too small to compute with; use a lower γ.") from error


def exact_values(mdp: MDP, policy: Matrix, gamma: float) -> Vector:
    """V = (I − γP)⁻¹R."""
    system, R = bellman_system(mdp, policy, gamma)
    return np.asarray(system.solve(R))


def two_array_sweeps(mdp: MDP, policy: Matrix, V: Vector, gamma: float) -> Iterator[Sweep]:
    """Every state reads the values of the sweep before."""
    while True:
        Q = action_values(mdp, V, gamma)
        V_new = (policy * Q).sum(axis=1)
        change, V = np.abs(V_new - V).max(), V_new
        yield Sweep(policy, Q, V, change)


def in_place_sweeps(mdp: MDP, policy: Matrix, V: Vector, gamma: float) -> Iterator[Sweep]:
    """Each state reads the new values of the states before it."""
    P, R = mdp.under(policy)
    earlier, later = tril(P, -1), triu(P, format="csr")
    # V_new = R + γ(earlier V_new + later V) is triangular, so
    # solving it fills in the states one by one, in order.
    in_order = splu(csc_array(eye_array(len(V)) - gamma * earlier), "NATURAL")
    while True:
        Q = action_values(mdp, V, gamma)
        V_new = in_order.solve(R + gamma * (later @ V))
        change, V = np.abs(V_new - V).max(), V_new
        yield Sweep(policy, Q, V, change)


def policy_evaluation(
    mdp: MDP, policy: Matrix, V: Vector, gamma: float, theta: float, most: int, in_place: bool = False
) -> Iterator[Sweep]:
    """Sweeps until no value moves by more than θ, then solves exactly."""
    finished(mdp, policy, gamma)  # refuses a policy that has no values
    sweeps = in_place_sweeps if in_place else two_array_sweeps
    for sweep in islice(sweeps(mdp, policy, V, gamma), most):
        V = sweep.V
        yield sweep
        if sweep.change <= theta:
            break
    exact = exact_values(mdp, policy, gamma)
    Q = action_values(mdp, exact, gamma)
    yield Sweep(policy, Q, exact, np.abs(exact - V).max(), exact=True)
