"""The values of a policy, by sweeps and by solving the Bellman system."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
from scipy.sparse import csc_array, csr_array, diags_array, eye_array, tril, triu
from scipy.sparse.linalg import splu

from algorithms.arrays import Matrix, Vector
from algorithms.planning.bellman import action_values
from algorithms.planning.endings import finished
from algorithms.planning.sparse_system import SparseSystem
from algorithms.problems.mdp import MDP


class Sweep(NamedTuple):
    policy: Matrix  # S×A: the chance of each action
    Q: Matrix  # looked ahead from the values before the sweep
    V: Vector  # after it
    change: float
    exact: bool = False  # the system was solved instead, and Q looks ahead from its solution


def bellman_system(mdp: MDP, policy: Matrix, gamma: float) -> tuple[SparseSystem, Vector]:
    """I − γP, and R. Nothing follows a finished state, so it is invertible even at γ = 1."""
    P, R = mdp.under(policy)
    discount = diags_array(gamma * ~finished(mdp, policy, gamma), dtype=float)
    return SparseSystem(csr_array(eye_array(len(R)) - discount @ P)), R


def exact_values(mdp: MDP, policy: Matrix, gamma: float) -> Vector:
    """V = (I − γP)⁻¹R."""
    system, R = bellman_system(mdp, policy, gamma)
    return system.solve(R)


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
    mdp: MDP,
    policy: Matrix,
    V: Vector,
    gamma: float,
    theta: float,
    most: int,
    in_place: bool = False,
    rough: bool = False,
) -> Iterator[Sweep]:
    """Sweeps until no value moves by more than θ; then, unless rough, solves."""
    finished(mdp, policy, gamma)  # refuses a policy that has no values
    sweeps = in_place_sweeps if in_place else two_array_sweeps
    for sweep in islice(sweeps(mdp, policy, V, gamma), most):
        V = sweep.V
        yield sweep
        if sweep.change <= theta:
            break
    if rough:
        return
    exact = exact_values(mdp, policy, gamma)
    Q = action_values(mdp, exact, gamma)
    yield Sweep(policy, Q, exact, np.abs(exact - V).max(), exact=True)
