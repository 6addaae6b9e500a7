"""The importance weight of one episode, built move by move, and the weights of all episodes so far."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from algorithms.arrays import Vector
from algorithms.problems.experience import Episode
from lessons.kit import Axis, Cell, Mark, Moment, Plot, Points, Rings, Stems, Tape, num

MOST_MOVES = 40  # the last ones of a long episode


def weight_tape(
    title: str, episode: Episode, actions: Sequence[str], ratios: Vector | None, caption: str = ""
) -> Tape:
    """`ratios` has one entry for each action. Without it, only the moves are shown."""
    first = max(len(episode) - MOST_MOVES, 0)
    taken = [move.a for move in episode]
    rows = {"move": [Cell(actions[a]) for a in taken[first:]]}
    if ratios is not None:
        rows["target/behaviour"] = [
            Cell(f"×{num(ratio)}", fill=0 if ratio >= 1 else "muted") for ratio in ratios[taken[first:]]
        ]
        *earlier, last = np.cumprod(ratios[taken])[first:]
        rows["product ρ"] = [*(Cell(num(rho, 2)) for rho in earlier), Cell(num(last), "now", "now")]
    return Tape(
        title,
        list(rows),
        list(rows.values()),
        len(episode) - first - 1,
        first=first + 1,
        label="",
        caption=caption,
    )


def weight_stems(moment: Moment[Any], x: Axis) -> Plot:
    rho, v = moment.values("rho"), moment.values("return")
    k = np.arange(1, len(rho) + 1)
    marks: list[Mark] = [Stems(k, 0, k, rho)]
    marks += [
        Points(k[v > 0], rho[v > 0], colour=5, glyph="●"),
        Points(k[v <= 0], rho[v <= 0], colour="muted", glyph="○"),
    ]
    if len(rho) and not moment.stopped:
        marks.append(Stems(k[-1], 0, k[-1], rho[-1], colour="now"))
        marks.append(Rings(k[-1:], rho[-1:], f"ρ = {num(rho[-1])}"))
    return Plot("Weights (● return > 0)", x, Axis("ρ", 0, 1.1 * rho.max(initial=3)), marks)
