"""Design matrices made from a table, and made-up tables to fit."""

import numpy as np
from numpy.random import Generator

from algorithms.problems.waves import noisy_wave
from lessons.data.table import Table
from lessons.kit import InputError

MOST_COLUMNS = 300
TRUE_LINE = np.array([0.4, -0.7])
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def power_names(table: Table, degree: int, intercept: bool) -> list[str]:
    """The names of the columns of `Powers`."""
    raised = ["", *(str(power).translate(_RAISED) for power in range(2, degree + 1))]
    names = [name + power for power in raised for name in table.features]
    return ["intercept", *names] if intercept else names


def require_few_columns(table: Table, degree: int = 1) -> None:
    columns = len(table.features) * degree
    if columns > MOST_COLUMNS:
        raise InputError(
            f"This lab takes at most {MOST_COLUMNS} features, powers included, not {columns:,}; "
            "choose some with --features."
        )


def require_one_feature(table: Table) -> None:
    if len(table.features) > 1:
        raise InputError(
            f"These basis functions take one feature, and {table.name} has {len(table.features):,}; "
            "choose one with --features."
        )


def wave_table(N: int, noise: float, rng: Generator, even: bool = False) -> Table:
    x, t = noisy_wave(N, noise, rng, even)
    return Table("a noisy wave", x[:, None], t, ("x",), "t")


def line_table(N: int, noise: float, rng: Generator) -> Table:
    x = rng.uniform(-1, 1, N)
    t = TRUE_LINE[0] + TRUE_LINE[1] * x + rng.normal(0, noise, N)
    return Table("a noisy line", x[:, None], t, ("x",), "t")


def arrivals(N: int) -> list[int]:
    """How many rows each step has read: one more at a time, and after 100 a fifth more at a time."""
    counts = list(range(1, min(N, 100) + 1))
    while counts[-1] < N:
        counts.append(min(counts[-1] * 6 // 5, N))
    return counts
