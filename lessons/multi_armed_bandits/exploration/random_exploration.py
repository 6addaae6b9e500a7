"""What ε-greedy and softmax both show: the estimates, and the chances that follow from them."""

from abc import abstractmethod

import numpy as np

from algorithms.arrays import Vector
from algorithms.bandits.exploration import Pull, Schedule
from algorithms.bandits.runs import estimates
from lessons.kit import (
    Axis,
    Bars,
    Calc,
    Chart,
    Mark,
    Moment,
    Number,
    Plot,
    Points,
    Predict,
    Questions,
    Result,
    Setup,
    Tally,
)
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

    def picture(self, moment: Moment[Pull]) -> list[Chart]:
        arms, y, pulled = self.arms, self.arms.reward_axis, self.pulled(moment)
        Q = np.clip(self.estimates_after(moment.now), y.low, y.high)
        marks: list[Mark] = [
            Bars(np.arange(len(Q)) - 0.1, Q, "estimate", 0, 0.3),
            *arms.true_means(),
            Points(pulled - 0.1, Q[pulled], "pulled", "warning", "▼"),
        ]
        main, regret = Plot("Estimates", Axis.of("arm", arms.names), y, marks), self.regret_plot(moment)
        chances = Tally("Chance of each arm", arms.names, self.drawn_with(moment.now), 1, pulled.tolist())
        pulls, *averages = self.more_charts(moment)
        if arms.varied:  # each run has its own gaps, so the spread of regret would hide its mean
            return [main, *averages, regret, chances, pulls]
        return [main, regret, chances, pulls, *averages]

    def running_mean(self, step: Pull) -> Calc:
        arm = int(step.arm[0])
        values = {"Q": step.Q[0, arm], "r": step.reward[0], "n": step.counts[0, arm]}
        new, label = self.estimates_after(step)[arm], f"Q({self.arms.names[arm]})"
        return Calc(r"Q \leftarrow Q + (r - Q)/n", "Q + (r - Q)/n", new, values, label)

    def question(self, moment: Moment[Pull]) -> Questions:
        step, arm = moment.step, int(moment.step.arm[0])
        prompt = (
            f"Arm {self.arms.names[arm]} has the estimate @Q, and pays @r on its pull number @n. "
            "What is its new estimate?"
        )
        return [Predict(prompt, self.running_mean(step), step.Q[0, arm])]

    def result(self, end: Moment[Pull]) -> Result:
        return {"chances": dict(zip(self.arms.names, self.drawn_with(end.now))), **super().result(end)}
