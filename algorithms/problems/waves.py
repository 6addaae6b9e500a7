"""A known curve, and noisy samples of it."""

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Vector


def wave(x: Vector) -> Vector:
    """The true function, sin 2πx."""
    return np.asarray(np.sin(2 * np.pi * x))


def noisy_wave(N: int, noise: float, rng: Generator, even: bool = False) -> tuple[Vector, Vector]:
    """N inputs in [0, 1], uniform or evenly spaced, and their targets. `noise` is a standard deviation."""
    x = np.linspace(0, 1, N) if even else rng.uniform(0, 1, N)
    return x, wave(x) + rng.normal(0, noise, N)
