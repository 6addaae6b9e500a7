"""The corridor of fitted Q-iteration: the target of each recorded move, and the curves fitted to them."""

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.problems.corridor import PRIZES, Batch
from algorithms.reinforcement.fitted_q import Refit
from lessons.kit import Axis, Colour, Curve, Label, Mark, Plot, Points, Rings, Shade, Stems, num

SIDES = ("left", "right")
X = (np.arange(100) + 0.5) / 100  # where Q is drawn, and compared with Q*
MOST_LARGE = 80  # moves; more are drawn as dots


def fitted(step: Refit | None) -> Matrix:
    return step.Q(X) if step else np.zeros((len(X), len(SIDES)))


def corridor(title: str, marks: list[Mark], *heights: Vector) -> Plot:
    every = np.concatenate([[0], PRIZES, *heights])
    y = Axis("Q", every.min(), 1.16 * every.max())
    exits = [
        Label(0.08, y.high, f"← exit pays {num(PRIZES[0])}", "good"),
        Label(0.92, y.high, f"exit pays {num(PRIZES[1])} →", "good"),
    ]
    return Plot(title, Axis("position x", -0.02, 1.02), y, [*marks, *exits])


def shaded(values: Vector, colour: Colour, label: str) -> Shade:
    """The area between 0 and the values at X."""
    return Shade(
        lambda at: 0.6 * (at[:, 1] * (np.interp(at[:, 0], X, values) - at[:, 1]) > 0), colour, label=label
    )


def fits(Q: Matrix, name: str = "fit") -> list[Mark]:
    return [Curve(X, Q[:, a], f"{name} for {side}", a) for a, side in enumerate(SIDES)]


def moves(batch: Batch, heights: Vector, name: str) -> list[Mark]:
    glyphs = "◂▸" if len(heights) <= MOST_LARGE else "··"
    return [
        Points(
            batch.x[batch.action == a], heights[batch.action == a], f"{name} of a move {side}", a, glyphs[a]
        )
        for a, side in enumerate(SIDES)
    ]


def one_action(batch: Batch, now: Refit, a: int) -> list[Mark]:
    """The targets of one action's moves, and its new fit."""
    return [fits(fitted(now), "new fit")[a], moves(batch, now.targets, "target")[a]]


def origin_of_target(batch: Batch, now: Refit, i: int, gamma: float) -> list[Mark]:
    """Rings the target of move i, and marks the old value at the place where the move landed."""
    x, t = batch.x[i], now.targets[i]
    if batch.ended[i]:
        return [Rings([x], [t], f"target = reward {num(t)}")]
    landed, ahead = batch.x_next[i], now.ahead[i]
    return [
        Stems(x, t, landed, ahead, colour="text"),
        Points([landed], [ahead], colour="target", glyph="◆", names=[f"old value here: {num(ahead)}"]),
        Rings([x], [t], f"target {num(gamma)} × {num(ahead)} = {num(t)}"),
    ]
