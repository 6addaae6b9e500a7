"""Rules that make one kernel from another, some sound and some not, applied to a Gram matrix."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.errors import Unsolvable


class Rule(NamedTuple):
    apply: Callable[[Matrix, Vector], Matrix]  # to K, on the inputs x
    sound: bool  # it always turns a kernel into a kernel


def double(K: Matrix, x: Vector) -> Matrix:
    """A positive multiple of a kernel."""
    return 2 * K


def plus_one(K: Matrix, x: Vector) -> Matrix:
    """The sum with the constant kernel."""
    return K + 1


def plus_linear(K: Matrix, x: Vector) -> Matrix:
    """The sum with the linear kernel xx′."""
    return K + np.outer(x, x)


def square(K: Matrix, x: Vector) -> Matrix:
    """The product of a kernel with itself, entry by entry."""
    return K * K


def exponential(K: Matrix, x: Vector) -> Matrix:
    """exp(k), entry by entry."""
    return np.exp(K)


def weight(K: Matrix, x: Vector) -> Matrix:
    """f(x) k f(x′), with f(x) = exp(−x²/2)."""
    f: Vector = np.exp(-(x**2) / 2)
    return K * np.outer(f, f)


def negate(K: Matrix, x: Vector) -> Matrix:
    """−k"""
    return -K


def minus_one(K: Matrix, x: Vector) -> Matrix:
    """k − 1."""
    return K - 1


def minus_linear(K: Matrix, x: Vector) -> Matrix:
    """k − xx′."""
    return K - np.outer(x, x)


def tanh(K: Matrix, x: Vector) -> Matrix:
    """tanh(k)."""
    return np.tanh(K)


def distance(K: Matrix, x: Vector) -> Matrix:
    """k(x, x) + k(x′, x′) − 2k."""
    return np.diag(K)[:, None] + np.diag(K) - 2 * K


RULES = {
    "double": Rule(double, sound=True),
    "plus-one": Rule(plus_one, sound=True),
    "plus-linear": Rule(plus_linear, sound=True),
    "square": Rule(square, sound=True),
    "exp": Rule(exponential, sound=True),
    "weight": Rule(weight, sound=True),
    "negate": Rule(negate, sound=False),
    "minus-one": Rule(minus_one, sound=False),
    "minus-linear": Rule(minus_linear, sound=False),
    "tanh": Rule(tanh, sound=False),
    "distance": Rule(distance, sound=False),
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
