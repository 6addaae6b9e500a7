"""Thompson sampling's picture: each arm's posterior as a hill, with its draw beneath it."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Vector
from algorithms.bandits.thompson import Belief, Pull, beta_density
from lessons.kit import Axis, Colour, Hill, Points, Row, Rows, Words, num
from lessons.multi_armed_bandits.arm_rows import ArmRows, paid
from lessons.multi_armed_bandits.arms import Arms

DECIMALS = 2  # of a draw
KEY: list[tuple[str, Colour]] = [
    ("■ hill: belief about the mean", 0),
    ("■ before the pull", "ghost"),
    ("▲ random draw", "text"),
]


class Evidence(NamedTuple):
    """The pulls and the summed rewards of each arm, which fix its posterior."""

    N: Vector
    total: Vector


def shown_draws(step: Pull) -> Vector:
    return np.asarray(step.draws[0].round(DECIMALS))


class Hills:
    def __init__(self, arms: Arms, belief: Belief) -> None:
        self.arms, self.belief = arms, belief
        x = Axis("mean reward", 0, 1)
        if not arms.binary:
            x = Axis.around("mean reward", arms.means, [-2.5, 2.5], margin=0.1)
        self.frame = ArmRows(arms, x, "belief and rewards", KEY, truth_on_top=True)
        self.across = x.across(201)[1:-1]  # a Beta density can be infinite at its ends
        self.least_height = 2.2 if arms.binary else 0.8  # so that a hill has room to grow as it narrows

    def beliefs(self, seen: Evidence) -> Rows:
        no_draw = Points([], [])  # it keeps the line on which the draws will stand
        rows = [replace(self._row(arm, seen), under=[no_draw]) for arm in range(len(seen.N))]
        return self.frame.chart("What we believe about each arm, before any draw", rows)

    def drawn(self, seen: Evidence, step: Pull) -> Rows:
        """The round before its arm is chosen."""
        return self.frame.chart("One value is drawn from each belief", self._rows_with_draws(seen, step))

    def pulled(self, seen: Evidence, step: Pull) -> Rows:
        """The round once its arm has paid, and before that arm's belief is updated."""
        arm, rows = int(step.arm[0]), self._rows_with_draws(seen, step, dim=True)
        rows[arm] = replace(self._row(arm, seen), under=[_draw(step, arm, highest=True)])
        return self.frame.chart(self._outcome(step), rows, arm)

    def updated(self, seen: Evidence, step: Pull) -> Rows:
        """The whole round. Behind the pulled arm's new belief lies the one that it drew from."""
        arm = int(step.arm[0])
        old = replace(self._hill(arm, seen, dim=True), colour="ghost")
        return self._updated_over(old, f"was {self._name(arm, seen)}", seen, step)

    def guessed(self, seen: Evidence, step: Pull, guess: Vector) -> Rows:
        """The same, with the learner's α and β in place of the old belief, if they make a Beta."""
        if guess.min() <= 0:
            return self.updated(seen, step)
        hill = Hill(self.across, beta_density(self.across, *guess), colour="guess", dim=True)
        return self._updated_over(hill, f"yours {num(guess)}", seen, step)

    def _updated_over(self, behind: Hill, note: str, seen: Evidence, step: Pull) -> Rows:
        arm, rows = int(step.arm[0]), self._rows_with_draws(seen, step, dim=True)
        new = self._row(arm, Evidence(step.counts[0], step.totals[0]))
        name, rewards = new.notes
        rows[arm] = replace(
            new,
            marks=[behind, *new.marks],
            y=(0, max(new.y[1], rows[arm].y[1])),
            under=[_draw(step, arm, highest=True)],
            notes=[name, [(note, behind.colour)], rewards],
        )
        return self.frame.chart(self._outcome(step), rows, arm)

    def _name(self, arm: int, seen: Evidence) -> str:
        """The arm's posterior as the lesson writes it, such as Beta(3, 2)."""
        first, second = self.belief.posterior(seen.N[arm], seen.total[arm])
        return f"Beta({first:g}, {second:g})" if self.arms.binary else f"N({num(first)}, 1/{second**-2:.0f})"

    def _outcome(self, step: Pull) -> str:
        arm, reward = self.arms.names[int(step.arm[0])], step.reward[0]
        return f"Arm {arm} drew highest, was pulled, and {paid(reward, self.arms.binary)}"

    def _hill(self, arm: int, seen: Evidence, dim: bool = False) -> Hill:
        return Hill(self.across, self.belief.density(self.across, seen.N[arm], seen.total[arm]), dim=dim)

    def _row(self, arm: int, seen: Evidence, dim: bool = False) -> Row:
        hill = self._hill(arm, seen, dim)
        notes: list[Words] = [self._name(arm, seen), self.frame.rewards(seen.N[arm], seen.total[arm])]
        height = max(float(np.max(hill.y)), self.least_height)
        return Row(f"arm {self.arms.names[arm]}", [hill], (0, height), notes=notes)

    def _rows_with_draws(self, seen: Evidence, step: Pull, dim: bool = False) -> list[Row]:
        return [replace(self._row(arm, seen, dim), under=[_draw(step, arm)]) for arm in range(len(seen.N))]


def _draw(step: Pull, arm: int, highest: bool = False) -> Points:
    value = f"{shown_draws(step)[arm]:.{DECIMALS}f}".replace("-", "−")
    label, colour = (f"{value} highest", "now") if highest else (value, "text")
    return Points(step.draws[0, arm], 0, label, colour, "▲")
