"""One backup of the penalty duel: the values by lead, the game that they make, and its best mix."""

import numpy as np

from algorithms.arrays import Matrix, Vector
from lessons.kit import Axis, Chart, Curve, Listing, Mark, Panels, Plot, Points, Stems, num

SIDES = ("left", "right")
KEEPER = (0, 7)  # the colour of each dive
MIXES = np.linspace(0, 1, 101)


def fixed(value: float) -> str:
    return f"{round(value, 2) + 0.0:.2f}".replace("-", "−")


def payoffs(title: str, game: Matrix) -> Listing:
    rows = [[f"kick {side}", *map(fixed, row)] for side, row in zip(SIDES, game)]
    return Listing(title, ["keeper:", *SIDES], rows)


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
        Curve(MIXES, left[:, o], f"keeper {side}", KEEPER[o], dotted=best is not None)
        for o, side in enumerate(SIDES)
    ]
    marks += [
        Points([1, 0], game[:, o], colour=KEEPER[o], glyph="●", names=[fixed(q) for q in game[:, o]])
        for o in (0, 1)
    ]
    if best is not None:
        p, value = best
        marks += [
            Stems(p, y.low, p, value, colour="muted", dotted=True),
            Curve(MIXES, left.min(axis=1), "worst case", "target"),
            Points([p], [value], colour="now", glyph="◆", names=[f"best {fixed(value)}"]),
        ]
    title = f"Safest: kick left with chance {num(best[0], 2)}" if best else "What each dive leaves the kicker"
    return Plot(title, Axis("chance p of kicking left", -0.02, 1.02), y, [*marks, *extra])


def duel(title: str, values: Listing, game: Listing, plot: Plot) -> Chart:
    return Panels([Panels([values, game], [2, 1], down=True), plot], [2, 3], title=title)
