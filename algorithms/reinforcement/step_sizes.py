"""The step size that shrinks with experience, and so meets the Robbins–Monro conditions."""

from collections import Counter
from collections.abc import Callable, Hashable


def one_over_n() -> Callable[[Hashable], float]:
    """Gives 1, 1/2, 1/3, … for each state or pair, as it comes up."""
    N: Counter[Hashable] = Counter()

    def step_size(key: Hashable) -> float:
        N[key] += 1
        return 1 / N[key]

    return step_size
