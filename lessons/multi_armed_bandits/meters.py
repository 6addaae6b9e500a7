"""One number for each arm as a bar, with what the last pull added to it or took from it."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from algorithms.arrays import Vector
from lessons.kit import Axis, Colour, Mark, Points, Row, Rows, Span
from lessons.multi_armed_bandits.arm_rows import lit

CHANCE = 5  # the colour of an arm's chance
NOTE_WIDTH = 9  # as '0.50→0.67' needs; every note has it, so that the bars hold still
CHANGES: list[tuple[str, Colour]] = [("█ gained  ", "now"), ("░ lost", "muted")]


def decimal(value: float) -> str:
    return f"{round(value, 2) + 0.0:.2f}".replace("-", "−")


def meter(
    name: str, before: float, now: float, colour: Colour = 0, write: Callable[[float], str] = decimal
) -> Row:
    """What was lost is a hatched ghost, and what was gained is lit."""
    marks: list[Mark] = [Span(0, now, colour=colour)]
    if write(before) == write(now) or len(write(before) + write(now)) > NOTE_WIDTH + 1:
        return Row(name, marks, notes=[write(now).ljust(NOTE_WIDTH)])
    if 0 <= before < now:
        marks.append(Span(before, now, colour="now"))
    else:
        marks.insert(0, Span(0, before, colour="ghost", light=True))
    return Row(name, marks, notes=[[(f"{write(before)}→", "muted"), (write(now), "text")]])


def chance_rows(names: Sequence[str], before: Vector, now: Vector | None, arm: int | None) -> Rows:
    """The chance of each arm. While `now` is being asked for, only `before` is drawn."""
    if now is None:
        rows = [
            Row(
                name,
                [Span(0, old, colour=CHANCE)],
                notes=[f"{decimal(old)}→?".ljust(NOTE_WIDTH)],
            )
            for name, old in zip(names, before)
        ]
    else:
        rows = [meter(name, old, new, CHANCE) for name, old, new in zip(names, before, now)]
    return Rows("Chance π of the next pull", Axis("", 0, 1), lit(rows, arm), arm, caption=CHANGES)


def with_guess(chart: Rows, guess: Vector) -> Rows:
    """The learner's answer, over the bar of the arm that was pulled."""
    yours = Points(
        np.clip(guess[0], chart.x.low, chart.x.high),
        0.6,
        "",
        "guess",
        "▼",
        names=[f"yours {decimal(guess[0])}"],
    )
    rows = [
        replace(row, marks=[*row.marks, yours]) if arm == chart.marked else row
        for arm, row in enumerate(chart.rows)
    ]
    return replace(chart, rows=rows)
