"""One backup of the penalty duel: the values by lead, the game that they make, and its best mix."""

import numpy as np

from algorithms.arrays import Matrix, Vector
from lessons.kit import Axis, Chart, Curve, Grid, Listing, Mark, Panels, Plot, Points, Stems, num

SIDES = ("left", "right")
MIXES = np.linspace(0, 1, 101)


def fixed(value: float) -> str:
    return f"{round(value, 2) + 0.0:.2f}".replace("-", "−")


def payoffs(title: str, game: Matrix) -> Grid:
    kicks, dives = ([f"{verb} {side}" for side in SIDES] for verb in ("kick", "dive"))
    return Grid(title, game, -1, 1, 2, rows=kicks, columns=dives)


def value_table(names: list[str], old: Vector, new: Vector | None, s: int | None) -> Listing:
    """The values by lead, highest first. The lead s is marked, with where a goal and a miss take it."""
    now = [""] * len(old) if new is None else [fixed(v) for v in new]
    rows = [["lose", "−1", "", ""], *([*row, ""] for row in zip(names, map(fixed, old), now))]
    rows.append(["win", "1", "", ""])
    if s is not None:
        rows[s][3], rows[s + 2][3] = "if miss", "if goal"
    marked = [] if s is None else [len(old) - s]
    return Listing("Value V of each lead", ["lead", "old", "new", ""], rows[::-1], marked)


def lines(game: Matrix, best: tuple[float, float] | None, *extra: Mark) -> Plot:
    """What each dive leaves the kicker, for every mix. With `best`, the lower line and its top are drawn."""
    left = np.column_stack([MIXES, 1 - MIXES]) @ game
    y = Axis.around("value", game, margin=0.15)
    marks: list[Mark] = [
        Curve(MIXES, left[:, o], f"dive {side}", (0, 7)[o], dotted=best is not None)
        for o, side in enumerate(SIDES)
    ]
    if best is not None:
        p, value = best
        marks += [
            Stems(p, y.low, p, value, colour="muted", dotted=True),
            Curve(MIXES, left.min(axis=1), "worst case", "target"),
            Points([p], [value], colour="now", glyph="◆", names=[f"best {fixed(value)}"]),
        ]
    title = f"Safest: kick left with chance {num(best[0], 2)}" if best else "What each dive leaves the kicker"
    return Plot(title, Axis("chance of kicking left", 0, 1), y, [*marks, *extra])


def duel(title: str, values: Listing, game: Grid, plot: Plot) -> Chart:
    return Panels([Panels([values, game], [4, 3], down=True), plot], [3, 4], title=title)
