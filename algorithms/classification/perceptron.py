"""Rosenblatt's perceptron. Targets are −1 or +1, and a score of exactly 0 counts as a mistake."""

from collections.abc import Iterator
from itertools import cycle
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.errors import Unsolvable

ROUNDING = 1e-12  # a sum this small, next to its terms, is zero


class Visit(NamedTuple):
    row: int
    score: float  # wᵀφ before the update
    mistake: bool
    updates: int
    w: Vector  # after the update


def update(w: Vector, phi: Vector, t: float, alpha: float) -> Vector:
    """The weights after one sample. A score of 0 is a mistake."""
    if t * (w @ phi) <= 0:
        return w + alpha * t * phi
    return w


def perceptron(
    Phi: Matrix,
    t: Vector,
    w: Vector,
    alpha: float = 1,
) -> Iterator[Visit]:
    """Visit the rows in turn, until all of them are right in a row."""
    updates, streak, seen = 0, 0, set[bytes]()
    for n in cycle(range(len(t))):
        if n == 0:
            refuse_a_repeat(w, seen)
        score = score_of(w, Phi[n])
        mistake = bool(t[n] * score <= 0)
        w = update_as_on_paper(w, Phi[n], t[n], alpha, score)
        updates += mistake
        streak = 0 if mistake else streak + 1
        yield Visit(n, score, mistake, updates, w)
        if streak == len(t):
            return


def score_of(w: Vector, phi: Vector) -> float:
    """wᵀφ. As on paper, 0.1 + 0.2 − 0.3 is exactly 0."""
    score = float(w @ phi)
    return score if abs(score) > ROUNDING * (np.abs(w) @ np.abs(phi)) else 0


def update_as_on_paper(w: Vector, phi: Vector, t: float, alpha: float, score: float) -> Vector:
    """The update, with no rounding error left where terms cancel."""
    new = update(w, phi, t, alpha)
    if t * score > 0:
        return new
    if new is w:  # rounding hid a score of 0 from the rule, but zero weights score exactly 0
        new = w + update(np.zeros(len(w)), phi, t, alpha)
    return np.where(np.abs(new) > ROUNDING * np.abs(w), new, 0.0)


def refuse_a_repeat(w: Vector, seen: set[bytes]) -> None:
    """Two passes that start from the same weights will go the same way for ever."""
    digits, exponent = np.frexp(w)
    key = np.ldexp(np.rint(digits * 2**40), exponent).tobytes()
    if key in seen:
        raise Unsolvable(
            "It cycles: the next pass would start from the same weights as an earlier one, "
            "so it never stops. No choice of weights separates these classes."
        )
    seen.add(key)
