"""What ε-greedy and softmax both show: the estimates, and the chances that follow from them."""

from abc import abstractmethod
from dataclasses import replace

import numpy as np

from algorithms.arrays import Vector
from algorithms.bandits.exploration import Pull, Schedule
from algorithms.bandits.runs import estimates
from lessons.kit import Calc, Colour, Moment, Number, Result, Row, Setup, Tracked, num
from lessons.multi_armed_bandits.meters import NOTE_WIDTH, meter
from lessons.multi_armed_bandits.strategy import StrategyLab

DECAY = Number("decay", 0, "In round t the setting is divided by 1 + decay·(t − 1); 0 keeps it fixed", 0, 1)
Q0 = Number("q0", 0, "The estimate of an arm that has not been tried", -10, 10)


def fading(value: float, decay: float) -> Schedule:
    return lambda t: value / (1 + decay * (t - 1))


class RandomExploration(StrategyLab[Pull]):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.q0 = setup[Q0]

    @abstractmethod
    def chances(self, Q: Vector, t: int) -> Vector:
        """The chance of each arm in round t."""

    def drawn_with(self, step: Pull | None) -> Vector:
        """The chances in this step or, at step 0, in the first."""
        if step:
            return self.chances(step.Q[0], step.t)
        return self.chances(self.estimates_after(None), self.arms.played + 1)

    def estimates_after(self, step: Pull | None) -> Vector:
        counts, totals = self.tallies(step)
        return estimates(counts[0], totals[0], self.q0)

    def estimate_rows(self, before: Pull | None, now: Pull | None) -> list[Row]:
        """Each arm's estimate, as it has moved from one step to the other."""
        rows = list(map(meter, self.arms.labels, self.estimates_after(before), self.estimates_after(now)))
        untried = [[(f"{num(self.q0)} untried".ljust(NOTE_WIDTH), "muted")]]
        return [row if N else replace(row, notes=untried) for row, N in zip(rows, self.tallies(now)[0][0])]

    def track(self, step: Pull | None) -> Tracked:
        return {**super().track(step), **self.for_raster(step)}

    def running_mean(self, step: Pull) -> Calc:
        arm = int(step.arm[0])
        values = {"Q": step.Q[0, arm], "r": step.reward[0], "n": step.counts[0, arm]}
        new, label = self.estimates_after(step)[arm], f"Q({self.arms.names[arm]})"
        colours: dict[str, Colour] = {"Q": "muted", "result": 0}
        return Calc(r"Q \leftarrow Q + (r - Q)/n", "Q + (r - Q)/n", new, values, label, colours)

    def effect(self, step: Pull) -> int:
        """Whether the pulled arm's estimate rose (1), fell (−1) or stayed (0)."""
        return int(np.sign(step.reward[0] - step.Q[0, step.arm[0]]))

    def result(self, end: Moment[Pull]) -> Result:
        return {"chances": dict(zip(self.arms.names, self.drawn_with(end.now))), **super().result(end)}
