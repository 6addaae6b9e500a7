"""The settings that choose a kernel."""

import numpy as np

from algorithms.arrays import Matrix
from algorithms.kernels.functions import Kernel, gaussian, linear, polynomial
from lessons.data.table import Table
from lessons.kit import Choice, Integer, Number, Setup

KERNEL = Choice("kernel", "linear", "The kernel k(x, x′)", ("linear", "polynomial", "gaussian"))
DEGREE = Integer("degree", 2, "The power p in (1 + xᵀx′)ᵖ", 1, 9, when={"kernel": "polynomial"})
SIGMA = Number("sigma", 1, "The width σ in exp(−‖x − x′‖²/2σ²)", 1e-6, 1e9, when={"kernel": "gaussian"})
SCALING = Choice("scaling", "none", "Standardise the features first, or not", ("none", "standard"))
LARGE_TERM = 1e9  # of a sum over the kernel's values, beyond which a file's features are standardised


def uneven_spreads(table: Table) -> bool:
    """Whether one feature varies so much more than another that a kernel would see only the first."""
    spreads = table.X.std(axis=0)
    spreads[list(table.indicators)] = 0.5  # a rare category still moves a row by 1
    return bool(spreads.any() and spreads.max() > 10 * spreads[spreads > 0].min())


def named_kernel(setup: Setup, sigma: float) -> Kernel:
    if setup[KERNEL] == "polynomial":
        return polynomial(setup[DEGREE])
    return linear if setup[KERNEL] == "linear" else gaussian(sigma)


def chosen_width(setup: Setup, X: Matrix) -> float:
    if setup[KERNEL] != "gaussian":
        return SIGMA.default
    return natural_width(X) if setup.data and "sigma" not in setup.given else setup[SIGMA]


def natural_width(X: Matrix) -> float:
    """A σ that suits the data's own units: half the typical distance between two rows."""
    width = float(f"{np.sqrt(X.var(axis=0).sum() / 2):.2g}") or 1
    return min(max(width, SIGMA.low), SIGMA.high)
