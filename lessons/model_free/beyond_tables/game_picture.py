"""One backup of the penalty duel: the values by lead, the game that they make, and its best mix."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Matrix, Vector
from lessons.kit import Axis, Cell, Chart, Curve, Listing, Mark, Panels, Plot, Points, Stems, Tape, num

SIDES = ("left", "right")
KEEPER = (0, 7)  # the colour of each dive
MIXES = np.linspace(0, 1, 101)


def fixed(value: float) -> str:
    return f"{round(value, 2) + 0.0:.2f}".replace("-", "−")


def payoffs(title: str, game: Matrix) -> Listing:
    rows = [[f"kick {side}", *map(fixed, row)] for side, row in zip(SIDES, game)]
    return Listing(title, ["keeper", *SIDES], rows)


def value_chain(old: Vector, new: Vector | None, s: int | None) -> Tape:
    """The values by lead, between losing and winning. Beside the lead s are where a miss and a goal take it."""
    roles = [Cell("lose", "muted"), *[Cell()] * len(old), Cell("win", "muted")]
    before = [Cell("−1"), *(Cell(fixed(v)) for v in old), Cell("1")]
    after = [Cell()] * len(before)
    if new is not None:
        after[1:-1] = [Cell(fixed(v), "now" if each == s else "muted") for each, v in enumerate(new)]
    if s is not None:
        roles[s : s + 3] = Cell("←miss", fill="muted"), Cell("kick", "now"), Cell("goal→", fill="muted")
        before[s], before[s + 2] = (replace(before[each], fill="muted") for each in (s, s + 2))
    now, first = None if s is None else s + 1, -(len(before) // 2)
    return Tape(
        "Lead = goals − misses",
        ["", "old V", "new V"],
        [roles, before, after],
        now,
        first=first,
        label="lead",
    )


def lines(game: Matrix, best: tuple[float, float] | None, *extra: Mark) -> Plot:
    """The payoff of each mix, for every mix. With `best`, the lower line and its top are drawn."""
    left = np.column_stack([MIXES, 1 - MIXES]) @ game
    y = Axis.around("Q", game, margin=0.15)
    marks: list[Mark] = []
    for o, side in enumerate(SIDES):
        names = [fixed(q) for q in game[:, o]]
        names[game[:, o].argmax()] += f" keeper {side}"
        marks += [
            Curve(MIXES, left[:, o], colour=KEEPER[o], dotted=best is not None),
            Points([1, 0], game[:, o], colour=KEEPER[o], glyph="●", names=names),
        ]
    if best is not None:
        p, value = best
        marks += [
            Stems(p, y.low, p, value, colour="muted", dotted=True),
            Curve(MIXES, left.min(axis=1), "worst case", "target"),
            Points([p], [value], colour="now", glyph="◆", names=[f"best {fixed(value)}"]),
        ]
    title = f"Best mix: p = {num(best[0], 2)}" if best else "The kicker's payoff"
    return Plot(title, Axis("chance p of kicking left", -0.02, 1.02), y, [*marks, *extra])


def duel(title: str, values: Tape, game: Listing, plot: Plot) -> Chart:
    return Panels([Panels([values, game], [1, 1], down=True), plot], [1, 1], title=title)
