"""UCB1's picture: each arm's mean and its bonus end to end, so that the longest bar is pulled."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Vector
from lessons.kit import Axis, Colour, Curve, Mark, Points, Row, Rows, Span, Words
from lessons.multi_armed_bandits.arm_rows import ArmRows
from lessons.multi_armed_bandits.arms import Arms
from lessons.multi_armed_bandits.meters import decimal

BONUS = 1  # its colour
BELOW = -0.6  # where a row's second bar lies
EARLY, EARLY_TOP = 8, 2.8  # in these first rounds the axis has room for this bound, so that it holds still
MOST_WITH_TWO_BARS = 4  # arms
KEY: list[tuple[str, Colour]] = [("█ mean reward so far", 0), ("░ bonus: large after few pulls", BONUS)]


class Bounds(NamedTuple):
    """What UCB1 knows as it chooses in round t."""

    t: int
    N: Vector
    mean: Vector
    bonus: Vector

    @property
    def upper(self) -> Vector:
        return self.mean + self.bonus

    def tied(self, arm: int) -> bool:
        return bool((self.upper == self.upper[arm]).sum() > 1)


class BoundBars:
    """One round, from the bounds that it chose by to those that its pull leaves, at the same t."""

    def __init__(self, arms: Arms, now: Bounds, after: Bounds) -> None:
        self.arms, self.now, self.after = arms, now, after
        uppers = np.append(now.upper, after.upper)
        top = np.max(uppers[np.isfinite(uppers)], initial=EARLY_TOP if now.t <= EARLY else 1)
        low = 0 if arms.bounded else np.floor(min(now.mean.min(), after.mean.min(), arms.means.min()) - 1)
        self.x = Axis("reward", low, low + np.ceil(2.7 * (top - low)) / 2)  # with room for a label
        self.frame = ArmRows(arms, self.x, "mean + bonus = bound", KEY)

    def waiting(self, title: str) -> Rows:
        return self.frame.chart(title, self._rows())

    def pulled(self, title: str, arm: int) -> Rows:
        """Under the bar that won, a thin line shows what the pull has made of it."""
        rows, label = self._rows(), f"after: {decimal(self.after.upper[arm])}"
        marks = self._bar(self.now, arm, label="highest", colour="now")
        if len(rows) <= MOST_WITH_TWO_BARS:
            mean, upper = self.after.mean[arm], self.after.upper[arm]
            marks += [Curve([self.x.low, mean], [BELOW] * 2), Curve([mean, upper], [BELOW] * 2, colour=BONUS)]
            marks += self._tip(upper, BELOW, label, BONUS)
        pulls: Words = [(f"pulls: {self.now.N[arm]:.0f} → {self.after.N[arm]:.0f}", "now")]
        rows[arm] = replace(rows[arm], marks=marks, notes=[rows[arm].notes[0], pulls])
        return self.frame.chart(title, rows, arm)

    def without_bonuses(self, title: str) -> Rows:
        """The round while its bounds are being asked for."""
        rows = [
            replace(
                row,
                marks=[Span(self.x.low, mean), *self._tip(mean, 0, "+ bonus?", BONUS)],
                notes=[self._unsummed(arm)],
            )
            for arm, (row, mean) in enumerate(zip(self._rows(), self.now.mean))
        ]
        return replace(self.frame, heading="", key=KEY[:1]).chart(title, rows)

    def guessed(self, title: str, arm: int, guess: Vector) -> Rows:
        rows, bound = self._rows(), float(guess[0])
        yours = Points(
            np.clip(bound, self.x.low, self.x.high),
            BELOW,
            "",
            "guess",
            "▲",
            names=[f"yours {decimal(bound)}"],
        )
        rows[arm] = replace(rows[arm], marks=[yours, *rows[arm].marks])
        return self.frame.chart(title, rows, arm)

    def _unsummed(self, arm: int) -> str:
        return f"mean {decimal(self.now.mean[arm])}, N = {self.now.N[arm]:.0f}"

    def _rows(self) -> list[Row]:
        return [
            Row(name, self._bar(self.now, arm), notes=self._notes(arm))
            for arm, name in enumerate(self.arms.labels)
        ]

    def _bar(
        self, bounds: Bounds, arm: int, y: float = 0, label: str = "", colour: Colour = BONUS
    ) -> list[Mark]:
        if not bounds.N[arm]:
            end = self.x.high - (self.x.high - self.x.low) / 6
            return [
                Span(self.x.low, end, y, colour=colour, light=True),
                Points(end, y, "", colour, "→", names=["∞"]),
            ]
        mean, upper = bounds.mean[arm], bounds.upper[arm]
        return [
            Span(self.x.low, mean, y),
            Span(mean, upper, y, colour=colour, light=True),
            *self._tip(upper, y, label, colour),
        ]

    def _tip(self, end: float, y: float, label: str, colour: Colour) -> list[Mark]:
        """A label just past the end of a bar."""
        return (
            [Points(end + (self.x.high - self.x.low) / 40, y, "", colour, "◀", names=[label])]
            if label
            else []
        )

    def _notes(self, arm: int) -> list[Words]:
        _, N, mean, bonus = self.now
        if not N[arm]:
            return ["bound = ∞", [("not tried yet", "muted")]]
        total: Words = [
            (decimal(mean[arm]), 0),
            (" + ", "text"),
            (decimal(bonus[arm]), BONUS),
            (f" = {decimal(self.now.upper[arm])}", "text"),
        ]
        return [total, [(f"pulls: {N[arm]:.0f}", "muted")]]
