"""Kohonen's self-organising map: units on a fixed lattice, each with a position among the data."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Matrix, Vector

NARROWEST = 1e-5  # stands for a width of 0, at which only the winner moves


class Pull(NamedTuple):
    x: Vector
    winner: int
    alpha: float
    h: Vector  # how strongly each unit was pulled, from 0 to 1
    W: Matrix  # a row a unit, after the update


def update(W: Matrix, x: Vector, h: Vector, alpha: float) -> Matrix:
    """Each unit, a row of W, moves a share α h of the way to x."""
    return W + alpha * h[:, None] * (x - W)


def neighbourhood(d: Vector, sigma: float) -> Vector:
    """The pull h on units at the lattice distances d from the winner."""
    h: Vector = np.exp(-(d**2) / (2 * sigma**2))
    return h


def self_organise(
    samples: Iterable[Vector],
    W: Matrix,
    places: Matrix,
    alphas: Iterable[float],
    widths: Iterable[float],
) -> Iterator[Pull]:
    """Each sample pulls its nearest unit, and that unit's neighbours."""
    for x, alpha, sigma in zip(samples, alphas, widths):
        winner = int(np.linalg.norm(x - W, axis=1).argmin())
        d = np.linalg.norm(places - places[winner], axis=1)
        h = neighbourhood(d, max(sigma, NARROWEST))
        W = update(W, x, h, alpha)
        yield Pull(x, winner, alpha, h, W)


def lattice(rows: int, columns: int) -> Matrix:
    """The row and column of each unit."""
    return np.indices((rows, columns), dtype=float).reshape(2, -1).T
