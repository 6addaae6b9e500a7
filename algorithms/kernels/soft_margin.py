"""The soft-margin SVM at one price of slack after another."""

from collections.abc import Iterable, Iterator
from math import inf, sqrt
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.kernels.dual_problem import Dual
from algorithms.kernels.functions import Kernel
from algorithms.kernels.svm import objective, slacks, standing, train

DECIMALS = 4  # of a margin; the later ones are the solver's rounding, and would pass for slack


class Solution(NamedTuple):
    C: float
    machine: Dual
    margins: Vector  # t·f(x) for each training point
    xi: Vector  # their slacks
    norm2: float  # ‖w‖²
    cost: float  # ½‖w‖² + CΣξ
    width: float  # of the street, 2/‖w‖


def sweep(kernel: Kernel, X: Matrix, t: Vector, prices: Iterable[float]) -> Iterator[Solution]:
    """Train afresh at each C, and see what the best street costs."""
    for C in prices:
        machine = train(kernel, X, t, C)
        state = standing(machine, t, C)
        margins = state.margins.round(DECIMALS)
        xi = slacks(margins)
        cost = objective(state.norm2, xi, C)
        level = np.ptp(t * margins) == 0  # every point has the same score, so w is as good as 0
        width = inf if level else 2 / sqrt(state.norm2)
        yield Solution(C, machine, margins, xi, state.norm2, cost, width)
