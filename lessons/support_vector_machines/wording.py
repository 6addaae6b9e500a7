"""Pieces that the chapter's drills share."""

from random import Random

import numpy as np

from algorithms.arrays import Matrix, Vector
from lessons.kit import Choose, Option, factor, tex

GRID = np.array([(x, y) for x in range(-4, 6) for y in range(-4, 6)], dtype=float)


def signed(random: Random, sizes: tuple[float, float]) -> Vector:
    """Two weights of these sizes, in either order and with any signs."""
    return np.array([size * random.choice([-1.0, 1.0]) for size in random.sample(sizes, 2)])


def score_sum(w: Vector, b: float, x: Vector) -> str:
    """wᵀx + b written out in LaTeX."""
    return rf"{tex(w[0])} \cdot {factor(x[0])} + {factor(w[1])} \cdot {factor(x[1])} + {factor(b)}"


def labelled(x: Vector, t: float) -> str:
    return f"${tex(x)}$ with $t = {t:+g}$"


def which_class(x: Vector, score: float) -> Choose:
    why = f"The class is the sign of $f(x) = {tex(score)}$."
    options = [Option(f"${t:+d}$", t * score > 0, why) for t in (1, -1)]
    return Choose(f"Which class is given to ${tex(x)}$?", options, shuffle=False)


def as_points(X: Matrix, t: Vector) -> str:
    """The setting `points` for these rows and targets of ±1."""
    return ";".join(f"{x:g},{y:g},{int(label > 0)}" for (x, y), label in zip(X, t))
