"""The ε-greedy policy over the action values of one state, or the arms of a bandit."""

from collections.abc import Callable, Sequence
from random import Random

Behaviour = Callable[[Sequence[float], int], int]  # from Q(s,·) and the episode's number to an action


def epsilon_greedy(q: Sequence[float], epsilon: float, rng: Random) -> int:
    """With chance ε take any action; otherwise take a best one."""
    if rng.random() < epsilon:
        return int(rng.random() * len(q))  # the best may come up too
    best = max(q)
    if q.count(best) == 1:
        return q.index(best)
    return rng.choice([a for a in range(len(q)) if q[a] == best])


def action_chances(q: Sequence[float], epsilon: float) -> list[float]:
    """π(a|s): all actions share ε, and the best ones share 1 − ε."""
    best = max(q)
    explore, exploit = epsilon / len(q), (1 - epsilon) / q.count(best)
    return [explore + exploit if each == best else explore for each in q]


def exploring(epsilon: float, decay: float, rng: Random) -> Behaviour:
    """In episode k, explores with chance ε/k^decay."""
    return lambda q, k: epsilon_greedy(q, epsilon / k**decay if decay else epsilon, rng)
