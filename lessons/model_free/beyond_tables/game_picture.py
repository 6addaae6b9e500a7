"""One backup of the penalty duel: the values by lead, the game that they make, and its best mix."""

import numpy as np

from algorithms.arrays import Matrix, Vector
from lessons.kit import Axis, Chart, Curve, Listing, Mark, Panels, Plot, Points, Stems, num

SIDES = ("left", "right")
KEEPER = (0, 7)  # the colour of each dive
MIXES = np.linspace(0, 1, 101)


def fixed(value: float) -> str:
    return f"{round(value, 2) + 0.0:.2f}".replace("-", "−")


def payoffs(scores: Matrix, game: Matrix | None = None, worth: tuple[float, float] = (1, 0)) -> Listing:
    """The chance of a goal for each pair of sides and, with `game`, the payoff that it gives."""
    rows = [[SIDES[a], SIDES[o], num(scores[a, o])] for a, o in np.ndindex(2, 2)]
    header = ["kick", "keeper", "P(goal)"]
    if game is None:
        return Listing("The chance of a goal", header, rows)
    goal, miss = (f"({fixed(value)})" if value < 0 else fixed(value) for value in worth)
    rows = [[*row, fixed(q)] for row, q in zip(rows, game.ravel().tolist())]
    return Listing(f"Q = P(goal)·{goal} + P(miss)·{miss}", [*header, "payoff Q"], rows)


def value_table(
    names: list[str], old: Vector, new: Vector | None, s: int | None, worth: tuple[float, float] = (1, 0)
) -> Listing:
    """The values by lead, highest first. The lead s is marked, with where a goal and a miss take it."""
    now = [""] * len(old) if new is None else [fixed(v) for v in new]
    rows = [["lose", "−1", "", ""], *([*row, ""] for row in zip(names, map(fixed, old), now))]
    rows.append(["win", "1", "", ""])
    if s is not None:
        rows[s + 2][3] = "goal: pays 1" if s == len(old) - 1 else f"goal: γ·old = {fixed(worth[0])}"
        rows[s][3] = "miss: pays −1" if s == 0 else f"miss: γ·old = {fixed(worth[1])}"
    marked = [] if s is None else [len(old) - s]
    return Listing(
        "Value V of each lead" if new is None else "Every lead gets a new value V",
        ["lead", "old", "new", ""],
        rows[::-1],
        marked,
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
    title = f"Safest mix: p = {num(best[0], 2)}" if best else "What each dive leaves the kicker"
    return Plot(title, Axis("chance p of kicking left", -0.02, 1.02), y, [*marks, *extra])


def duel(title: str, values: Listing, game: Listing, plot: Plot) -> Chart:
    return Panels([Panels([values, game], [4, 3], down=True), plot], [1, 1], title=title)
