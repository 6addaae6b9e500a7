"""The lab “Softmax exploration”."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Vector
from algorithms.bandits.exploration import Pull, boltzmann, softmax
from lessons.kit import (
    Calc,
    Chart,
    Knob,
    Moment,
    Number,
    Panels,
    Pick,
    Predict,
    Questions,
    Rows,
    Setup,
    Working,
    num,
    numbered,
)
from lessons.multi_armed_bandits.arm_rows import ArmRows
from lessons.multi_armed_bandits.arms import BANDIT, MANY_RUNS, MEANS, PULLS
from lessons.multi_armed_bandits.exploration.presets import SOFTMAX_PRESETS
from lessons.multi_armed_bandits.exploration.random_exploration import DECAY, Q0, RandomExploration, fading
from lessons.multi_armed_bandits.meters import CHANCE, chance_rows, with_guess
from lessons.multi_armed_bandits.raster import raster
from lessons.multi_armed_bandits.strategy import rivals_of

TAU = Number("tau", 0.5, "The temperature: low is greedy, high is uniform", 0.001, 100, with_file="0.2")
RULE = r"\pi_i = \exp(Q_i/\tau) / \sum_j \exp(Q_j/\tau)"
RATIO = r"\pi_i/\pi_j = \exp((Q_i - Q_j)/\tau)"
MOST_SUMMED = 4  # arms whose weights the learner is asked to add up
LARGEST_EXPONENT = 20  # beyond it, two chances are compared by their ratio


class SoftmaxExploration(RandomExploration):
    title = "Softmax exploration"
    params = [BANDIT, MEANS, TAU, DECAY, Q0, PULLS, MANY_RUNS]
    knob = Knob(TAU, "τ", [0.05, 0.1, 0.2, 0.3, 0.5, 1, 2, 5])
    rules, loops = [softmax], [boltzmann]
    formulas = [RULE]
    presets = SOFTMAX_PRESETS
    rivals = rivals_of("softmax-exploration")

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.tau = fading(setup[TAU], setup[DECAY])
        self.frame = ArmRows(self.arms, replace(self.arms.reward_axis, label=""), "", [])

    def steps(self, rng: Generator) -> Iterator[Pull]:
        arms = self.arms
        return boltzmann(arms.bandit(rng), arms.counts, arms.totals, self.tau, rng, self.q0)

    def chances(self, Q: Vector, t: int) -> Vector:
        return softmax(Q - Q.max(), self.tau(t))  # the shift prevents overflow

    def next_chances(self, step: Pull | None) -> Vector:
        return self.chances(self.estimates_after(step), (step.t if step else self.arms.played) + 1)

    def pair(self, title: str, moment: Moment[Pull], now: Pull | None, chances: Rows) -> Panels:
        """The estimates after the step `now`, beside the chances."""
        pulled = int(moment.now.arm[0]) if moment.now else None
        estimates = self.frame.chart(
            "Estimate Q (mean reward)", self.estimate_rows(moment.before, now), pulled
        )
        return Panels([estimates, chances], title=title)

    def chance_chart(self, moment: Moment[Pull], known: bool = True) -> Rows:
        after = self.next_chances(moment.now) if known else None
        pulled = int(moment.now.arm[0]) if moment.now else None
        return chance_rows(self.arms.labels, self.drawn_with(moment.now), after, pulled)

    def picture(self, moment: Moment[Pull]) -> list[Chart]:
        pair = self.pair(self.headline(moment), moment, moment.now, self.chance_chart(moment))
        tape = raster(self.arms, moment, "", title="Each pull, and what it paid")
        return [Panels([pair, *tape], (11, 6), down=True) if tape else pair, *self.progress(moment)]

    def headline(self, moment: Moment[Pull]) -> str:
        if moment.now is None:
            return "An arm is drawn at random: the higher its estimate, the higher its chance"
        if self.concludes(moment):
            return f"In the end {self.most_pulled(moment.now)}: chances follow estimates"
        effect = self.effect(moment.now)
        if self.chance_follows(moment.now):
            return f"{self.drawn(moment.now)}: its estimate and chance {'rise' if effect > 0 else 'fall'}"
        return f"{self.drawn(moment.now)}: its estimate {('stays the same', 'rises', 'falls')[effect]}"

    def chance_follows(self, step: Pull) -> bool:
        """Whether the pulled arm's chance moved visibly with its estimate. Near 0 or 1 it may not."""
        moved = (self.next_chances(step) - self.drawn_with(step))[step.arm[0]]
        return bool(moved * self.effect(step) >= 0.005)

    def drawn(self, step: Pull) -> str:
        return f"Arm {self.arms.names[step.arm[0]]} was drawn and {self.outcome(step)}"

    def opening(self) -> str:
        return (
            "Each arm's chance is in proportion to exp(Q/τ). "
            f"An untried arm counts as Q = {num(self.q0)}. "
            "A low temperature τ favours the best estimate strongly, and a high one makes the chances equal."
        )

    def narration(self, moment: Moment[Pull]) -> str:
        step = moment.step
        if self.concludes(moment):
            return "The gaps between the estimates, divided by τ, set the chances."
        chance = num(self.drawn_with(step)[step.arm[0]], 2)
        if not self.chance_follows(step):
            return f"Arm {self.arms.names[step.arm[0]]} was drawn with chance {chance}."
        mine, others = ("rose", "shrink") if self.effect(step) > 0 else ("fell", "grow")
        return f"The drawn arm's chance {mine} from {chance}, so the others {others}."

    def is_readable(self, Q: Vector, t: int) -> bool:
        """Whether the weights exp(Q/τ) are small enough to write out."""
        return bool(np.abs(Q).max() <= LARGEST_EXPONENT * self.tau(t))

    def chance_in_full(self, Q: Vector, t: int, arm: int) -> Calc:
        total = " + ".join(f"exp(Q{index}/tau)" for index in range(len(Q)))
        values = {**numbered("Q", Q), "tau": self.tau(t)}
        return Calc(RULE, f"exp(Q{arm}/tau)/({total})", self.chances(Q, t)[arm], values)

    def chance(self, Q: Vector, t: int, arm: int) -> Calc:
        """The arm's chance in round t or, where the sum would be unreadable, its ratio to the best arm's."""
        pi, names, best = self.chances(Q, t), self.arms.names, int(Q.argmax())
        if self.is_readable(Q, t):
            values = {"Q": Q[arm], "tau": self.tau(t), "total": np.exp(Q / self.tau(t)).sum()}
            return Calc(
                RULE, "exp(Q/tau)/total", pi[arm], values, f"π({names[arm]})", {"Q": 0, "result": CHANCE}
            )
        other = int(Q.argmin()) if arm == best else arm
        values = {"Qi": Q[other], "Qj": Q[best], "tau": self.tau(t)}
        return Calc(
            RATIO, "exp((Qi - Qj)/tau)", pi[other] / pi[best], values, f"π({names[other]})/π({names[best]})"
        )

    def working(self, moment: Moment[Pull]) -> Working:
        """A file's own estimates give the chance of this pull. Otherwise it is the chance that follows."""
        step, arm = moment.step, int(moment.step.arm[0])
        if self.arms.played:
            return [self.chance(step.Q[0], step.t, arm), self.running_mean(step)]
        return [self.running_mean(step), self.chance(self.estimates_after(step), step.t + 1, arm)]

    def question(self, moment: Moment[Pull]) -> Questions:
        step, arm, Q = moment.step, int(moment.step.arm[0]), self.estimates_after(moment.step)
        before, after = self.drawn_with(step), self.next_chances(step)
        if not self.chance_follows(step):
            return []
        hidden, title = self.chance_chart(moment, known=False), self.drawn(step)
        which = Pick(
            "Choose an arm whose chance grows.",
            self.arms.labels,
            np.flatnonzero(after > before).tolist(),
            [(index,) for index in range(len(Q))],
            panel=1,
            why="A chance follows its estimate, and they add up to 1.",
            picture=self.pair(title, moment, moment.before, hidden),
        )
        if len(Q) > MOST_SUMMED or not self.is_readable(Q, step.t + 1):
            return [which]
        new_chance = Predict(
            f"With τ = @tau and the new estimates, what is the chance of {self.spoken_arm(arm)}?",
            self.chance_in_full(Q, step.t + 1, arm),
            before=before[arm],
            seen=numbered("Q", Q.round(2)),
            picture=self.pair(title, moment, step, hidden),
            with_guess=partial(self.guessed, moment),
        )
        return [which, new_chance]

    def guessed(self, moment: Moment[Pull], guess: Vector) -> Panels:
        return self.pair(
            self.drawn(moment.step), moment, moment.now, with_guess(self.chance_chart(moment), guess)
        )
