"""The values of a policy, by sweeps and by solving the Bellman system."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
from scipy.sparse import csc_array, csr_array, diags_array, eye_array, tril, triu
from scipy.sparse.linalg import splu

from algorithms.arrays import Array, Matrix, Vector
from algorithms.planning.bellman import action_values, look_ahead, policy_value
from algorithms.planning.endings import finished
from algorithms.planning.sparse_system import SparseSystem
from algorithms.problems.mdp import MDP

MOST_DENSE = 64  # states; beyond that, sparse methods are quicker


class Sweep(NamedTuple):
    policy: Matrix  # S×A: the chance of each action
    Q: Matrix  # looked ahead from the values before the sweep
    V: Vector  # after it
    change: float
    exact: bool = False  # the system was solved instead, and Q looks ahead from its solution


def closed_form(P: Matrix, R: Vector, gamma: float) -> Vector:
    """V = (I − γP)⁻¹R, for the chain P and the rewards R of a policy."""
    return np.asarray(np.linalg.solve(np.eye(len(R)) - gamma * P, R))


def bellman_system(mdp: MDP, policy: Matrix, gamma: float) -> tuple[SparseSystem, Vector]:
    """I − γP, and R. Nothing follows a finished state, so it is invertible even at γ = 1."""
    P, R = mdp.under(policy)
    discount = diags_array(gamma * ~finished(mdp, policy, gamma), dtype=float)
    return SparseSystem(csr_array(eye_array(len(R)) - discount @ P)), R


def exact_values(mdp: MDP, policy: Matrix, gamma: float) -> Vector:
    """By the closed form; or, if the problem is large or I − γP may be singular, by a sparse solve."""
    if len(mdp.states) <= MOST_DENSE and gamma < 1 - 1e-9:
        P, R = mdp.under(policy)
        return closed_form(P.toarray(), R, gamma)
    system, R = bellman_system(mdp, policy, gamma)
    return system.solve(R)


def two_array_sweeps(mdp: MDP, policy: Matrix, V: Vector, gamma: float) -> Iterator[Sweep]:
    """Every state reads the values of the sweep before."""
    while True:
        Q = action_values(mdp, V, gamma)
        V_new = policy_value(policy, Q)
        change, V = np.abs(V_new - V).max(), V_new
        yield Sweep(policy, Q, V, change)


def in_place_sweeps(mdp: MDP, policy: Matrix, V: Vector, gamma: float) -> Iterator[Sweep]:
    """Each state reads the new values of the states before it."""
    P, R = dense_transitions(mdp), mdp.R
    while True:
        old, V = V, V.copy()
        for s in range(len(V)):
            V[s] = policy_value(policy[s], look_ahead(R[s], P[s], V, gamma))
        Q = action_values(mdp, old, gamma)
        yield Sweep(policy, Q, V, np.abs(V - old).max())


def dense_transitions(mdp: MDP) -> Array:
    """S×A×S: P(s′|s,a)."""
    S = len(mdp.states)
    return np.asarray(mdp.P.toarray()).reshape(-1, S, S).swapaxes(0, 1)


def triangular_sweeps(mdp: MDP, policy: Matrix, V: Vector, gamma: float) -> Iterator[Sweep]:
    """In-place sweeps for a large problem, each done as one sparse solve."""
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
    sweeps = two_array_sweeps
    if in_place:
        sweeps = in_place_sweeps if len(V) <= MOST_DENSE else triangular_sweeps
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
