"""An axis that turns through points in a plane, with the variance that it keeps at each angle."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.selection.pca import Components, covariance, project, reconstruct, variance_along
from lessons.kit import (
    Axis,
    Calc,
    Colour,
    Curve,
    Mark,
    Panels,
    Pick,
    Plot,
    Points,
    Predict,
    Row,
    Rows,
    Span,
    Stems,
    num,
)

TURN = 20  # degrees
MOST_PROJECTED = 40
SECOND = 2  # the colour of the second component


class Turn(NamedTuple):
    angle: float  # in degrees, anticlockwise from the first feature's axis
    variance: float


def direction(angle: float) -> Vector:
    return np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))]).round(15)


def degrees(angle: float) -> str:
    return f"{round(angle) % 180}°"


class Turning:
    """`turns` lead from the starting angle towards the first component. `points` draw the data."""

    def __init__(self, X: Matrix, every: Components, start: float, points: Sequence[Mark]) -> None:
        self.every, self.points, self.projected = every, points, X[:: len(X) // MOST_PROJECTED + 1]
        self.S = covariance(X)
        self.reach = 1.15 * np.linalg.norm(X - every.mean, axis=1).max()
        best = float(np.degrees(np.arctan2(every.W[1, 0], every.W[0, 0])))
        gap = (best - start + 90) % 180 - 90  # an axis is the same after half a turn
        offsets = np.sign(gap) * np.arange(TURN, abs(gap) - TURN / 4, TURN)
        self.start, self.turns = self.at(start), [self.at(start + offset) for offset in offsets]
        self.components = [Turn(start + gap + 90 * k, every.variances[k]) for k in (0, 1)]
        # The axes hold every projection, so that the eye sees their whole spread.
        seen = np.vstack(
            [X, *(self._feet(turn.angle) for turn in (self.start, *self.turns, self.components[0]))]
        )
        self.x, self.y = (Axis.around("", column, margin=0.04) for column in seen.T)

    def at(self, angle: float) -> Turn:
        return Turn(angle, variance_along(self.S, direction(angle)))

    def _axis(self, angle: float, label: str, colour: Colour) -> Curve:
        ends = self.every.mean + np.outer([-self.reach, self.reach], direction(angle))
        return Curve(ends[:, 0], ends[:, 1], label, colour)

    def _feet(self, angle: float) -> Matrix:
        mean, W = self.every.mean, direction(angle)[:, None]
        return reconstruct(project(self.projected, mean, W), mean, W)

    def _projections(self, angle: float) -> list[Mark]:
        (x, y), (to_x, to_y) = self.projected.T, self._feet(angle).T
        return [Stems(x, y, to_x, to_y), Points(to_x, to_y, colour="now", glyph="◆")]

    def _cloud(self, title: str, marks: Sequence[Mark]) -> Plot:
        return Plot(title, self.x, self.y, [*marks, *self.points], equal=True, bare=True)

    def _row(self, name: str, variance: float, colour: Colour) -> Row:
        marks = [Span(0, self.every.total, colour="faint", light=True), Span(0, variance, colour=colour)]
        return Row(name, marks, notes=[num(variance)], colour=colour)

    def picture(
        self, title: str, path: Sequence[Turn], k: int, guess: float | None = None, extra: Sequence[Mark] = ()
    ) -> Panels:
        """`path` holds the angles so far, and k counts the components that have been found."""
        path = [*path, *self.components[:k]]
        names = [*(degrees(turn.angle) for turn in path[: len(path) - k]), *("w₁", "w₂")[:k]]
        colours: list[Colour] = ["muted"] * (len(path) - max(k, 1)) + ["now"] + [SECOND] * (k == 2)
        rows = [self._row(name, turn.variance, colour) for name, turn, colour in zip(names, path, colours)]
        if guess is not None:
            rows.append(self._row("yours", guess, "guess"))
        rows += [Row("", [])] * (len(self.turns) + 3 - len(rows))  # so that the rows hold still
        caption: list[tuple[str, Colour]] = [
            ("█ kept", "now"),
            (f"  ░ lost  total {num(self.every.total)}", "muted"),
        ]
        meter = Rows("Variance kept", Axis("", 0, self.every.total), rows, caption=caption)
        first = len(path) - max(k, 1)
        axes = [self._axis(path[i].angle, names[i], colours[i]) for i in range(first, len(path))]
        cloud = self._cloud(
            "Each point's projection ◆ on the axis", [*self._projections(path[first].angle), *axes, *extra]
        )
        return Panels([cloud, meter], (3, 2), title=title)

    def ask_direction(self, path: Sequence[Turn]) -> list[Pick]:
        """It is asked only when one way clearly gains variance, and the other loses it."""
        angle, variance = path[-1]
        choices = [self.at(angle + TURN), self.at(angle - TURN)]
        gains = [turn.variance - variance for turn in choices]
        if min(gains) >= 0 or max(gains) < 0.02 * self.every.total:
            return []
        radius = 0.4 * min(self.x.high - self.x.low, self.y.high - self.y.low)
        spots = np.array([self.every.mean + radius * direction(turn.angle) for turn in choices])
        ways = [Points(x, y, colour="text", glyph=glyph) for (x, y), glyph in zip(spots, "↺↻")]
        pick = Pick(
            "Which way must the axis turn, for the projections ◆ to spread out more?",
            ["anticlockwise ↺", "clockwise ↻"],
            [int(np.argmax(gains))],
            spots.tolist(),
            why="The variance rises as the axis comes into line with the cloud's long side.",
            picture=self.picture(f"The axis is at {degrees(angle)}", path, 0, extra=ways),
        )
        return [pick]

    def ask_loss(self, path: Sequence[Turn]) -> Predict:
        total, (angle, kept) = self.every.total, path[-1]
        values, title = {"total": total, "kept": kept}, f"The axis has turned to {degrees(angle)}"
        lost = self.at(angle + 90).variance
        return Predict(
            "How much variance is lost by keeping only the projections ◆ on this axis?",
            Calc(r"\text{lost} = \text{total} - \text{kept}", "total - kept", lost, values),
            seen={name: float(f"{value:.3g}") for name, value in values.items()},
            picture=self.picture(title, path, 0),
            with_guess=lambda guess: self.picture(
                f"{title}: your loss leaves this much kept", path, 0, total - guess[0]
            ),
        )
