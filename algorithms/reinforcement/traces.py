"""Eligibility traces: the rules of TD(λ) and, with a pair (s, a) in place of a state, of SARSA(λ)."""

from collections.abc import Callable

from algorithms.arrays import Array

Place = int | tuple[int, int]  # a state, or a state and an action
Trace = Callable[[Array, Place, float, float], Array]


def td_error(v: float, r: float, v_next: float, gamma: float) -> float:
    """δ: how much better the step was than the value v expected."""
    return r + gamma * v_next - v


def accumulating_trace(e: Array, at: Place, gamma: float, lam: float) -> Array:
    """Every trace fades by γλ, and a visit adds 1."""
    e = gamma * lam * e
    e[at] += 1
    return e


def replacing_trace(e: Array, at: Place, gamma: float, lam: float) -> Array:
    """Every trace fades by γλ, and a visit resets it to 1."""
    e = gamma * lam * e
    e[at] = 1
    return e


def share_error(V: Array, delta: float, e: Array, alpha: Array) -> Array:
    """Every value moves in proportion to its trace."""
    return V + alpha * delta * e
