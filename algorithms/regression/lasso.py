"""The lasso, ½RSS + (λ/2)‖w‖₁, by coordinate descent."""

from collections.abc import Iterator

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.errors import Unsolvable
from algorithms.regression.ridge import Shrunk

MOST_SWEEPS = 200
TANGLED = "The features are too nearly dependent for so small a penalty; raise lambda, or drop some."


def lasso_path(X: Matrix, t: Vector, lambdas: Vector) -> Iterator[Shrunk]:
    """Solve for each λ from the solution before. X and t are centred."""
    w: Vector = np.zeros(X.shape[1])
    length = np.linalg.norm(X, axis=0)
    for lam in lambdas:
        for _ in range(MOST_SWEEPS):
            old = leap(X, t, w, lam)
            w = sweep(X, t, old, lam)
            rounding = 1e-10 * np.linalg.norm(t) + 1e-14 * length @ abs(w)
            if length @ abs(w - old) <= rounding:
                break
        else:
            raise Unsolvable(TANGLED)
        yield Shrunk(lam, w)


def sweep(X: Matrix, t: Vector, w: Vector, lam: float) -> Vector:
    """Give each weight in turn its best value, with the others held."""
    w, residual = w.copy(), t - X @ w
    for j, x in enumerate(X.T):
        residual += w[j] * x  # what the other features leave unexplained
        rho, z = x @ residual, x @ x
        w[j] = soft_threshold(rho, lam / 2) / z if z else 0
        residual -= w[j] * x
    return w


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
