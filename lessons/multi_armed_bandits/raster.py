"""The latest pulls as a raster: a row for each arm, and a column for each round."""

from collections.abc import Sequence
from typing import Any

from lessons.kit import Cell, Colour, Moment, Tape, Words
from lessons.multi_armed_bandits.arms import Arms

ROUNDS = 36  # as many as fit a small window
MOST_ARMS = 3  # with more, the arms' bars need all the room


def raster(
    arms: Arms, moment: Moment[Any], caption: Words, fills: Sequence[Colour] = (), title: str = ""
) -> list[Tape]:
    """No tape if there are too many arms. `fills` colours the latest pulls.

    An adversary's table is drawn faintly, under the pulls and ahead of them.
    """
    if len(arms.names) > MOST_ARMS:
        return []
    first = max(moment.n - ROUNDS, 0)
    rounds = range(first, min(first + ROUNDS, arms.horizon))
    cells = [[_unseen(arms, t, arm) for t in rounds] for arm in range(len(arms.names))]
    pulls = list(zip(moment.values("arm")[first:], moment.values("paid")[first:]))
    for column, (arm, reward) in enumerate(pulls):
        fill = fills[column] if fills else "now" if column == len(pulls) - 1 else 0
        cells[round(arm)][column] = Cell(_seen(arms, reward), "text", fill, 0.55)
    now = len(pulls) - 1 if pulls else None
    return [
        Tape(title, arms.labels, cells, now, first=arms.played + first + 1, label="round", caption=caption)
    ]


def _seen(arms: Arms, reward: float) -> str:
    return f"{reward:.0f}" if arms.binary else "●"


def _unseen(arms: Arms, t: int, arm: int) -> Cell:
    if arms.table is None:
        return Cell("·", "faint")
    return Cell("1", "muted") if arms.table[t, arm] else Cell("0", "faint")
