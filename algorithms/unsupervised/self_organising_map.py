"""Kohonen's self-organising map: units on a fixed lattice, each with a position among the data."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Matrix, Vector


class Pull(NamedTuple):
    x: Vector
    winner: int
    alpha: float
    h: Vector  # how strongly each unit was pulled, from 0 to 1
    W: Matrix  # a row a unit, after the update


def self_organise(
    samples: Iterable[Vector],
    W: Matrix,
    places: Matrix,
    alphas: Iterable[float],
    widths: Iterable[float],
) -> Iterator[Pull]:
    """Each sample pulls its nearest unit, and that unit's neighbours."""
    for x, alpha, sigma in zip(samples, alphas, widths):
        winner = int(((W - x) ** 2).sum(axis=1).argmin())
        h = neighbourhood(places, winner, sigma)
        W = W + alpha * h[:, None] * (x - W)
        yield Pull(x, winner, alpha, h, W)


def neighbourhood(places: Matrix, winner: int, sigma: float) -> Vector:
    """A bell of width σ round the winner: on the lattice, not in the data."""
    apart = ((places - places[winner]) ** 2).sum(axis=1)
    return np.asarray(np.exp(-apart / max(2 * sigma**2, 1e-9)))


def lattice(rows: int, columns: int) -> Matrix:
    """The row and column of each unit."""
    return np.indices((rows, columns), dtype=float).reshape(2, -1).T
