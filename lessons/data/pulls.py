"""A file of pulls: the arm that was pulled in each round, and what it paid."""

from dataclasses import dataclass
from itertools import compress
from pathlib import Path

import numpy as np

from lessons.data.columns import in_order, left_out, names
from lessons.data.conversion import numbers
from lessons.data.records import named_columns
from lessons.data.words import listed, quoted


@dataclass(frozen=True)
class Pulls:
    name: str
    arms: tuple[str, ...]
    pulls: tuple[tuple[int, float], ...]
    """(place in `arms`, reward), in file order."""
    rows: int
    """All of the file's, with those that were left out."""
    notes: tuple[str, ...] = ()


def read_pulls(path: Path) -> Pulls:
    sheet, columns, notes = named_columns(path, ("arm", "reward"))
    (pulled,) = names(sheet, columns["arm"])
    rewards = numbers(sheet, columns["reward"], fractions=True)
    complete = np.array([bool(name) for name in pulled]) & ~np.isnan(rewards)
    notes += left_out(sheet, complete, list(columns.values()))
    pulled = list(compress(pulled, complete))
    arms = in_order(pulled)
    number = {name: place for place, name in enumerate(arms)}
    pulls = tuple(zip(map(number.__getitem__, pulled), rewards[complete].tolist()))
    used = f"The file pulls the {listed('arm', [quoted(arm) for arm in arms])}."
    return Pulls(sheet.name, arms, pulls, sheet.rows, (used, *notes))
