"""The lasso, ½RSS + (λ/2)‖w‖₁, by coordinate descent."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.errors import Unsolvable

PLAIN_SWEEPS, MOST_SWEEPS = 3, 200
TANGLED = "The features are too nearly dependent for so small a penalty; raise lambda, or drop some."


class Sweep(NamedTuple):
    lam: float
    number: int  # from 1, at each λ
    rho: Vector  # of each weight, when its turn came
    w: Vector
    settled: bool  # no weight moved, so w is the solution at this λ


def lasso_path(X: Matrix, t: Vector, lambdas: Vector) -> Iterator[Sweep]:
    """At each λ, sweep on from the last solution. X and t are centred."""
    w: Vector = np.zeros(X.shape[1])
    length = np.linalg.norm(X, axis=0)
    for lam in lambdas:
        for number in range(1, MOST_SWEEPS + 1):
            old, rounding = w, 1e-14 * length @ abs(w)
            if number > PLAIN_SWEEPS:
                old = leap(X, t, w, lam)
                rounding = 1e-14 * length @ abs(old)
                rounding += 1e-10 * np.linalg.norm(t)
            w, rho = sweep(X, t, old, lam)
            settled = bool(length @ abs(w - old) <= rounding)
            yield Sweep(lam, number, rho, w, settled)
            if settled:
                break
        else:
            raise Unsolvable(TANGLED)


def sweep(X: Matrix, t: Vector, w: Vector, lam: float) -> tuple[Vector, Vector]:
    """Give each weight in turn its best value, with the others held."""
    w, rho, residual = w.copy(), np.zeros(len(w)), t - X @ w
    for j, x in enumerate(X.T):
        residual += w[j] * x  # what the other features leave unexplained
        rho[j], z = x @ residual, x @ x
        w[j] = soft_threshold(rho[j], lam / 2) / z if z else 0
        residual -= w[j] * x
    return w, rho


def soft_threshold(rho: float, cut: float) -> float:
    """Move ρ towards zero by `cut`, and stop there."""
    if abs(rho) <= cut:
        return 0.0
    return rho - cut if rho > 0 else rho + cut


def leap(X: Matrix, t: Vector, w: Vector, lam: float) -> Vector:
    """A short cut, since sweeps crawl on correlated features.

    While no weight changes sign the loss is quadratic, so Newton's step goes to its minimum. A weight
    that reaches zero on the way stays there, and the others step again.
    """
    w = w.copy()
    while len(active := np.flatnonzero(w)):
        A = X[:, active]
        downhill = A.T @ (t - X @ w) - lam / 2 * np.sign(w[active])
        # RᵀR is the Hessian AᵀA, nudged in case it is singular.
        nudge = np.diag(1e-11 * np.linalg.norm(A, axis=0))
        R = np.linalg.qr(np.vstack([A, nudge])).R
        step = np.linalg.solve(R, np.linalg.solve(R.T, downhill))
        overshoot = -step / w[active]
        first = overshoot.argmax()
        w[active] += step / max(overshoot[first], 1)
        if overshoot[first] < 1:
            break
        w[active[first]] = 0
    return w
