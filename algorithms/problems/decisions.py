"""MDPs that are not grids: a battery, a machine, a gambler and a car rental."""

import math

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.problems.mdp import MDP, Outcome, from_outcomes

BATTERY: list[Outcome] = [
    ("low", "wait", "low", 1, 0),
    ("low", "work", "low", 1, 1),
    ("low", "charge", "high", 1, 0),
    ("high", "wait", "high", 1, 0),
    ("high", "work", "high", 0.5, 4),
    ("high", "work", "low", 0.5, 4),
]
MACHINE: list[Outcome] = [
    ("good", "run", "good", 0.8, 4),
    ("good", "run", "worn", 0.2, 4),
    ("good", "fix", "good", 1, -1),
    ("worn", "run", "worn", 0.5, 2),
    ("worn", "run", "broken", 0.5, 2),
    ("worn", "fix", "good", 1, -1),
    ("broken", "run", "broken", 1, 0),
    ("broken", "fix", "good", 1, -6),
]


def gambler(heads: float = 0.4, goal: int = 100) -> MDP:
    """Stake part of your capital on a coin until you have nothing, or reach the goal and earn 1."""
    outcomes: list[Outcome] = []
    for capital in range(1, goal):
        for stake in range(1, min(capital, goal - capital) + 1):
            s, a = str(capital), f"stake {stake}"
            outcomes.append((s, a, str(capital + stake), heads, float(capital + stake == goal)))
            outcomes.append((s, a, str(capital - stake), 1 - heads, 0))
    return from_outcomes(outcomes, [str(capital) for capital in range(goal + 1)])


def _capped_poisson(mean: float, cap: int) -> Vector:
    """The distribution of min(X, cap)."""
    below = [math.exp(-mean) * mean**k / math.factorial(k) for k in range(cap)]
    return np.array([*below, 1 - sum(below)])


def _one_site(requests: float, returns: float, cars: int) -> tuple[Matrix, Vector]:
    """For each number of cars in the morning: the number by evening, and the mean number rented."""
    after_rentals, after_returns = np.zeros((2, cars + 1, cars + 1))
    for n in range(cars + 1):
        after_rentals[n, : n + 1] = _capped_poisson(requests, n)[::-1]
        after_returns[n, n:] = _capped_poisson(returns, cars - n)
    counts = np.arange(cars + 1)
    return after_rentals @ after_returns, counts - after_rentals @ counts


def car_rental(cars: int = 20, most_moved: int = 5) -> MDP:
    """Two sites earn 10 a rental, and pay 2 a car moved overnight. A positive move is from site 1 to 2."""
    (P1, rented1), (P2, rented2) = _one_site(3, 3, cars), _one_site(4, 2, cars)
    size, moves = (cars + 1) ** 2, np.arange(-most_moved, most_moved + 1)
    first, second = np.divmod(np.arange(size)[:, None], cars + 1)
    possible = (moves <= first) & (-moves <= second)
    n1, n2 = np.clip(first - moves, 0, cars), np.clip(second + moves, 0, cars)
    joint = (P1[n1] * possible[..., None])[..., :, None] * P2[n2][..., None, :]
    probability = joint.reshape(size, len(moves), size)
    reward = 10 * (rented1[n1] + rented2[n2]) - 2 * np.abs(moves)
    return MDP(
        [f"{a},{b}" for a, b in zip(first.ravel(), second.ravel())],
        [f"move {move}" for move in moves],
        np.broadcast_to(np.arange(size), probability.shape),
        probability,
        np.broadcast_to(reward[..., None], probability.shape),
    )
