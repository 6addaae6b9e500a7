"""Minimax value iteration, for a zero-sum stochastic game in which each player has two actions."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Array, Matrix, Vector


class Round(NamedTuple):
    Q: Array  # S×2×2: state, our action, theirs
    mix: Vector  # our chance of the first action
    V: Vector
    change: float


def minimax_iteration(P: Array, R: Array, gamma: float, mixed: bool = True) -> Iterator[Round]:
    """Value iteration, with a matrix game solved in place of each max."""
    V: Vector = np.zeros(len(R))
    change = np.inf
    while change > 1e-9:
        Q, mix, V_new = minimax_backup(P, R, V, gamma, mixed)
        change, V = np.abs(V_new - V).max(), V_new
        yield Round(Q, mix, V, change)


def minimax_backup(P: Array, R: Array, V: Vector, gamma: float, mixed: bool) -> tuple[Array, Vector, Vector]:
    """Each state's game, our best mix in it, and its value."""
    Q = R + gamma * P @ V
    mix, V_new = np.array([maximin(game, mixed) for game in Q]).T
    return Q, mix, V_new


def maximin(game: Matrix, mixed: bool = True) -> tuple[float, float]:
    """The chance p of row 0 whose worst column is best, and that payoff."""
    (a, b), (c, d) = game.tolist()
    candidates = [1.0, 0.0]
    if mixed and (a - b) * (d - c) > 0:  # the columns' lines cross
        candidates.append((d - c) / (a - b + d - c))

    def worst(p: float) -> float:
        return float(min(p * a + (1 - p) * c, p * b + (1 - p) * d))

    p = max(candidates, key=worst)
    return p, worst(p)


def penalty_duel(scores: Matrix, lead: int) -> tuple[Array, Array]:
    """P and R. A goal raises our lead and a miss lowers it; at ±lead the game ends and pays ±1."""
    S = 2 * lead - 1
    up, down = np.eye(S, k=1)[:, None, None], np.eye(S, k=-1)[:, None, None]
    P = scores[..., None] * up + (1 - scores[..., None]) * down
    R = np.zeros((S, 2, 2))
    R[-1] += scores
    R[0] -= 1 - scores
    return P, R
