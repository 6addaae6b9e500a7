"""The ε-greedy policy over a row of action values."""

from collections.abc import Callable
from random import Random

from algorithms.reinforcement.tables import Row

Behaviour = Callable[[Row, int], int]  # from Q(s,·) and the episode's number to an action


def epsilon_greedy(epsilon: float, decay: float, random: Random) -> Behaviour:
    """In episode k, explores with chance ε/k^decay. Ties break at random."""
    uniform = random.random

    def behave(values: Row, k: int) -> int:
        if uniform() < (epsilon / k**decay if decay else epsilon):
            return int(uniform() * len(values))  # the best may come up too
        best = max(values)
        if values.count(best) == 1:
            return values.index(best)
        return random.choice([a for a, q in enumerate(values) if q == best])

    return behave


def action_chances(values: Row, epsilon: float) -> list[float]:
    best = max(values)
    greedy = (1 - epsilon) / values.count(best)
    return [epsilon / len(values) + greedy * (q == best) for q in values]
