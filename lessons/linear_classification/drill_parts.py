"""Parts that the drills on linear boundaries share."""

import numpy as np

from algorithms.arrays import Vector
from lessons.kit import Band, Choose, Option, Satisfy, factor, tex


def score_sum(w: Vector, x: Vector) -> str:
    """w₀ + w₁x₁ + … in numbers, as LaTeX."""
    return " + ".join([tex(w[0]), *(rf"{factor(a)} \cdot {factor(b)}" for a, b in zip(w[1:], x))])


def which_class(prompt: str, score: float) -> Choose:
    why = f"Its score is ${tex(score)}$, and the sign decides."
    options = [Option("Positive", bool(score > 0), why), Option("Negative", bool(score < 0), why)]
    return Choose(prompt, options, shuffle=False)


def boundary_point(w: Vector) -> Satisfy:
    """Any point of the line w₀ + w₁x₁ + w₂x₂ = 0. The example lies on the first axis, so w₁ must not be 0."""
    reach = 0.01 * float(np.linalg.norm(w[1:]))
    prompt = "Give any point $(x_1, x_2)$ on the decision boundary, to within a distance of 0.01."
    return Satisfy(prompt, [float(-w[0] / w[1]) + 0.0, 0], Band(w[1:].tolist(), w[0], -reach, reach))
