"""Rules that make one kernel from another, some sound and some not, applied to a Gram matrix."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.errors import Unsolvable


class Rule(NamedTuple):
    apply: Callable[[Matrix, Vector], Matrix]  # to K, on the inputs x
    sound: bool  # it always turns a kernel into a kernel


RULES = {
    "double": Rule(lambda K, x: 2 * K, True),
    "plus-one": Rule(lambda K, x: K + 1, True),
    "plus-linear": Rule(lambda K, x: K + np.outer(x, x), True),
    "square": Rule(lambda K, x: K * K, True),
    "exp": Rule(lambda K, x: np.exp(K), True),
    "weight": Rule(lambda K, x: K * np.outer(np.exp(-(x**2) / 2), np.exp(-(x**2) / 2)), True),
    "negate": Rule(lambda K, x: -K, False),
    "minus-one": Rule(lambda K, x: K - 1, False),
    "minus-linear": Rule(lambda K, x: K - np.outer(x, x), False),
    "tanh": Rule(lambda K, x: np.tanh(K), False),
    "distance": Rule(lambda K, x: np.diag(K)[:, None] + np.diag(K) - 2 * K, False),
}


class Built(NamedTuple):
    rule: str
    K: Matrix
    eigenvalues: Vector
    proved: bool  # every rule so far was sound


def build(x: Vector, rules: Iterable[str]) -> Iterator[Built]:
    """Start from the linear kernel, and apply each rule to every entry."""
    K: Matrix = np.outer(x, x)
    proved = True
    for name in rules:
        K = RULES[name].apply(K, x)
        if not np.abs(K).max() < 1e12:
            raise Unsolvable(f"'{name}' makes the entries too large to test.")
        proved = proved and RULES[name].sound
        yield Built(name, K, spectrum(K), proved)


def spectrum(K: Matrix) -> Vector:
    """The eigenvalues, largest first, with rounding errors set to 0."""
    values = np.linalg.eigvalsh(K)[::-1]
    return np.where(np.abs(values) > 1e-11 * np.abs(values).max(), values, 0)


def is_gram(K: Matrix) -> bool:
    """Whether a matrix is symmetric and positive semi-definite."""
    return bool(np.allclose(K, K.T) and spectrum(K)[-1] >= 0)
