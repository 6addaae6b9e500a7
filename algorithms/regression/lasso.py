"""The lasso, ½RSS + (λ/2)‖w‖₁, by coordinate descent."""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Matrix, Vector

SETTLED = 1e-10  # a change in the predictions this small, next to ‖t‖, counts as none


class Sweep(NamedTuple):
    lam: float
    number: int  # from 1, at each λ
    rho: Vector  # of each weight, when its turn came
    w: Vector
    settled: bool  # no weight moved, so w is the solution at this λ
    leapt: bool = False  # a Newton step went first


def soft_threshold(rho: float, z: float, lam: float) -> float:
    """The best value of one weight, with the others held."""
    return float(np.sign(rho) * max(abs(rho) - lam / 2, 0) / z)


def sweep(X: Matrix, t: Vector, w: Vector, lam: float) -> tuple[Vector, Vector]:
    """Give each weight in turn its best value. Returns w, and each ρ."""
    w, rho, residual = w.copy(), np.zeros(len(w)), t - X @ w
    for j, x in enumerate(X.T):
        residual += w[j] * x  # what the other features leave unexplained
        rho[j], z = x @ residual, x @ x
        w[j] = soft_threshold(rho[j], z, lam) if z else 0
        residual -= w[j] * x
    return w + 0.0, rho  # adding 0 turns −0 into 0


def lasso_path(X: Matrix, t: Vector, lambdas: Vector) -> Iterator[Sweep]:
    """At each λ, sweep on from the last solution. X and t are centred."""
    w: Vector = np.zeros(X.shape[1])
    for lam in lambdas:
        for number in count(1):
            old = w
            w, rho = sweep(X, t, old, lam)
            settled = size(X, w - old) <= SETTLED * float(np.linalg.norm(t))
            yield Sweep(lam, number, rho, w, settled)
            if settled:
                break


def size(X: Matrix, w: Vector) -> float:
    """A bound on ‖Xw‖, in which no two weights can cancel."""
    return float(np.linalg.norm(X, axis=0) @ abs(w))
