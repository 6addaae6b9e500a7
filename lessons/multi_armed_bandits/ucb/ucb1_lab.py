"""The UCB1 lab."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Vector
from algorithms.bandits.regret import lai_robbins, ucb1_bound
from algorithms.bandits.ucb1 import Pull, choose, confidence, ucb1
from lessons.kit import (
    Axis,
    Calc,
    Chart,
    Choice,
    Curve,
    InputError,
    Mark,
    Moment,
    Number,
    Pick,
    Plot,
    Points,
    Preset,
    Questions,
    Result,
    Setup,
    Versus,
    Whiskers,
    Working,
    count,
    num,
    tex,
)
from lessons.multi_armed_bandits.arms import BANDIT, MANY_RUNS, MEANS, PULLS
from lessons.multi_armed_bandits.strategy import StrategyLab, rivals_of

C = Number("c", 2, "The bonus is √(c ln t / N); UCB1 has c = 2, and 0 is greedy", 0, 20)
BOUNDS = Choice("bounds", "hidden", "Draw the UCB1 and Lai–Robbins bounds on regret", ("hidden", "shown"))
PRESETS = [
    Preset(
        "Between the bounds",
        "Over 100 runs the mean regret bends like ln t, above Lai–Robbins and well below UCB1's bound.",
        {"means": "0.9,0.6", "runs": 100, "pulls": 5000, "bounds": "shown"},
        lambda run: (
            lai_robbins(np.array([0.9, 0.6]), 5000)
            < run.result["regret"]
            < ucb1_bound(np.array([0.9, 0.6]), 5000) / 2
        ),
    ),
    Preset(
        "No bonus",
        "With c = 0 some runs settle on a poor arm for ever, so the mean regret grows in a straight line.",
        {"runs": 100, "pulls": 5000},
        lambda run: run.other.result["regret"] > 2 * run.result["regret"],
        Versus({"c": 0}),
    ),
    Preset(
        "A close call",
        "A gap of 0.02 is too fine for 1,000 pulls: the worse arm still gets over a third of them.",
        {"means": "0.5,0.52", "runs": 50},
        lambda run: run.result["pulls"]["1"] > 1000 / 3,
    ),
    Preset(
        "Against Thompson",
        "Both curves bend like ln t, but Thompson sampling gives up on poor arms sooner, "
        "and loses under half as much.",
        {"runs": 100, "pulls": 2000},
        lambda run: run.other.result["regret"] < run.result["regret"] / 2,
        Versus(lab="thompson-sampling"),
    ),
]


class Ucb1(StrategyLab[Pull]):
    title = "UCB1"
    params = [BANDIT, MEANS, C, PULLS, MANY_RUNS, BOUNDS]
    rules, loops = [choose], [ucb1]
    presets = PRESETS
    rivals = rivals_of("ucb1")

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        arms, self.c, self.bounds_shown = self.arms, setup[C], setup[BOUNDS] == "shown"
        if self.bounds_shown and not (arms.binary and arms.stochastic):
            raise InputError("The bounds are drawn only for Bernoulli arms; set bounds to hidden.")
        if not arms.bounded:
            self.notes = [*self.notes, "UCB1's guarantee needs rewards from 0 to 1."]
        self.formula = rf"U_i = \hat R_i + \sqrt{{{tex(self.c)} \ln t / N_i}}"
        self.formulas = [self.formula]
        self.spoken = {**self.spoken, "return": self.spoken_choice}
        self.y = replace(arms.reward_axis, high=arms.reward_axis.high + 1)
        if arms.history and not arms.bounded:  # an axis from 0 would hide the bonuses on large rewards
            self.y = Axis.around("reward", arms.means - 1, arms.means + 3)

    def steps(self, rng: Generator) -> Iterator[Pull]:
        return ucb1(self.arms.bandit(rng), self.arms.counts, self.arms.totals, self.c)

    def means_and_bonuses(self, step: Pull | None) -> tuple[Vector, Vector]:
        """Those that this step chose by or, at step 0, that the first will."""
        if step:
            return step.mean[0], step.bonus[0]
        return confidence(self.arms.counts[0], self.arms.totals[0], self.arms.played + 1, self.c)

    def counts_before(self, moment: Moment[Pull]) -> Vector:
        return np.asarray(self.tallies(moment.before)[0][0])

    def picture(self, moment: Moment[Pull]) -> list[Chart]:
        if self.bounds_shown:  # three curves need the largest chart
            return [self.bounded_regret_plot(moment), self.arms_plot(moment.now), *self.more_charts(moment)]
        return [self.arms_plot(moment.now), self.regret_plot(moment), *self.more_charts(moment)]

    def arms_plot(self, step: Pull | None) -> Plot:
        mean, bonus = self.means_and_bonuses(step)
        places, tried = np.arange(len(mean)), np.isfinite(bonus)
        marks: list[Mark] = [
            Whiskers(places, np.where(tried, mean, self.y.low), mean + bonus, "bonus", 0),
            Points(places[tried], mean[tried], "estimate", 0),
            *self.arms.true_means(),
        ]
        if step:
            arm = int(step.arm[0])
            marks.append(Points(arm, min(mean[arm] + bonus[arm], self.y.high), "pulled", "warning", "▼"))
        return Plot("Upper confidence bounds", Axis.of("arm", self.arms.names), self.y, marks)

    def bounded_regret_plot(self, moment: Moment[Pull]) -> Plot:
        T = np.maximum(Axis.steps(moment.n, self.limit).across(), 1)
        upper = Curve(T, ucb1_bound(self.arms.means, T), "UCB1 bound", 1, dotted=True)
        lower = Curve(T, lai_robbins(self.arms.means, T), "Lai–Robbins", 2, dotted=True)
        return self.regret_plot(moment, upper, lower, reach=float(np.max(upper.y)))

    def opening(self) -> str:
        played = self.arms.played
        text = f"After {count(played, 'recorded pull')}." if played else "No arm has been tried."
        return f"{text} Each round pulls the arm with the highest bound."

    def narration(self, moment: Moment[Pull]) -> str:
        step, names = moment.step, self.arms.names
        arm, mean, paid = int(step.arm[0]), step.mean[0], f"It paid {num(step.reward[0])}."
        if self.counts_before(moment)[arm] == 0:
            return f"Arm {names[arm]} had never been tried, so its bound was infinite. {paid}"
        if mean[arm] < mean.max():
            why = f"explores: arm {names[int(mean.argmax())]} has the better estimate, but this one is less certain"
        elif (mean == mean.max()).sum() > 1:
            why = "breaks a tie for the best estimate: no tied arm has had fewer pulls"
        else:
            why = "exploits: it has the best estimate as well as the highest bound"
        return f"Pulling arm {names[arm]} {why}. {paid}"

    def working(self, moment: Moment[Pull]) -> Working:
        step, arm, N = moment.step, int(moment.step.arm[0]), self.counts_before(moment)
        if N[arm] == 0:
            return self.formulas
        values = {"mean": step.mean[0, arm], "c": self.c, "t": step.t, "N": N[arm]}
        upper, label = step.mean[0, arm] + step.bonus[0, arm], f"U({self.arms.names[arm]})"
        return [Calc(self.formula, "mean + sqrt(c*ln(t)/N)", upper, values, label)]

    def question(self, moment: Moment[Pull]) -> Questions:
        step, N = moment.step, self.counts_before(moment)
        arm = step.arm[0]
        if not N.all() or (step.mean[0, arm] == step.mean[0].max() and N[arm] == N.min()):
            return []  # an untried arm wins without any sum, as does one with the best mean and bonus
        options = [
            f"arm {name}: mean {num(mean, 4)} after {count(int(n), 'pull')}"
            for name, mean, n in zip(self.arms.names, step.mean[0], N)
        ]
        upper = step.mean[0] + step.bonus[0]
        # Within rounding of the means shown, a bound ties with the highest.
        highest = np.flatnonzero(upper >= upper.max() - 2e-4).tolist()
        return [Pick(f"Round t = {step.t}: which arm is pulled?", options, highest)]

    def result(self, end: Moment[Pull]) -> Result:
        names, upper = self.arms.names, np.add(*self.means_and_bonuses(end.now))
        return {"arm": names[int(upper.argmax())], "bounds": dict(zip(names, upper)), **super().result(end)}
