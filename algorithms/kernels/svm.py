"""A trained support vector machine: its scores, its two objectives, and its leave-one-out test."""

from collections.abc import Iterator
from math import inf, isfinite
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.errors import Unsolvable
from algorithms.kernels.accelerated_smo import accelerated_smo
from algorithms.kernels.dual_problem import Dual
from algorithms.kernels.functions import Kernel


def train(kernel: Kernel, X: Matrix, t: Vector, C: float = inf) -> Dual:
    """The last step of SMO. Both classes must be present."""
    for steps, dual in enumerate(accelerated_smo(kernel, X, t, C)):  # noqa: B007
        if steps > 2000 + 100 * len(t):
            raise Unsolvable("SMO does not settle on this problem; standardise the features, or lower C.")
    return dual


def scores(kernel: Kernel, X: Matrix, dual: Dual, Z: Matrix) -> Vector:
    """f(z) = Σ αₙtₙk(z, xₙ) + b, over the support vectors alone."""
    support = dual.beta != 0
    if not support.any():
        return np.full(len(Z), dual.b)
    return np.asarray(kernel(Z, X[support]) @ dual.beta[support] + dual.b)


def slacks(margins: Vector) -> Vector:
    """The hinge loss ξ of each functional margin t·f(x)."""
    return np.maximum(1 - margins, 0)


def objective(norm2: float, xi: Vector, C: float) -> float:
    """½‖w‖² + CΣξ. The first term wants a wide street, and the second little slack."""
    return norm2 / 2 + C * float(xi.sum())


class Standing(NamedTuple):
    margins: Vector  # t·f(x) for each training point
    norm2: float  # ‖w‖²
    primal: float
    dual: float


def standing(now: Dual, t: Vector, C: float) -> Standing:
    """The optimum lies between the two objectives, and they meet at it."""
    margins = 1 + t * (now.b - now.r)
    total = float(now.beta @ t)
    norm2 = max(total - float(now.beta @ now.r), 0)
    if isfinite(C):
        primal = objective(norm2, slacks(margins), C)
    else:  # rescaled to meet every constraint, once it separates the classes
        least = margins.min()
        primal = norm2 / 2 / least**2 if least > 0 else inf
    return Standing(margins, norm2, primal, total - norm2 / 2)


class LeftOut(NamedTuple):
    n: int
    machine: Dual  # trained on the other rows
    margin: float  # t·f(x) of the point left out
    errors: int  # so far


def is_error(t: float, f: float) -> bool:
    """A score f with the wrong sign is an error, and so is a score of 0."""
    return bool(t * f <= 0)


def leave_one_out(kernel: Kernel, X: Matrix, t: Vector, C: float) -> Iterator[LeftOut]:
    """Train without each point in turn, and test on it."""
    errors = 0
    for n in range(len(t)):
        rest = np.arange(len(t)) != n
        machine = train(kernel, X[rest], t[rest], C)
        f = scores(kernel, X[rest], machine, X[[n]])[0]
        errors += is_error(t[n], f)
        yield LeftOut(n, machine, t[n] * f, errors)


def leave_one_out_bound(alpha: Vector) -> float:
    """Only a support vector can be an error when it is left out."""
    return int((alpha > 0).sum()) / len(alpha)


def margin_capacity(radius: float, margin: float, dimensions: float) -> float:
    """A bound on the VC dimension of hyperplanes with this margin, on data within this radius."""
    return min(radius**2 / margin**2, dimensions) + 1
