"""The lasso on correlated features, where coordinate descent crawls unless Newton steps help it."""

from collections.abc import Iterator

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.errors import Unsolvable
from algorithms.regression.lasso import SETTLED, Sweep, size, sweep

PLAIN_SWEEPS, MOST_SWEEPS = 3, 200
TANGLED = "The features are too nearly dependent for so small a penalty; raise lambda, or drop some."


def sweeps_crawl(X: Matrix) -> bool:
    """Whether the features are so correlated that each λ would take more than about twenty sweeps."""
    length = np.linalg.norm(X, axis=0)
    if len(X) < X.shape[1] or not length.all():
        return True
    return bool(np.linalg.cond(X / length) > 2)


def newton_lasso_path(X: Matrix, t: Vector, lambdas: Vector) -> Iterator[Sweep]:
    """As `lasso_path`, but after a few sweeps at one λ, a leap goes before each."""
    w: Vector = np.zeros(X.shape[1])
    for lam in lambdas:
        for number in range(1, MOST_SWEEPS + 1):
            leapt = number > PLAIN_SWEEPS
            old = leap(X, t, w, lam) if leapt else w
            w, rho = sweep(X, t, old, lam)
            slack = SETTLED * float(np.linalg.norm(t)) if leapt else 0
            settled = size(X, w - old) <= slack + 1e-14 * size(X, old)
            yield Sweep(lam, number, rho, w, settled, leapt)
            if settled:
                break
        else:
            raise Unsolvable(TANGLED)


def leap(X: Matrix, t: Vector, w: Vector, lam: float) -> Vector:
    """Newton's step on the weights that are not zero.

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
