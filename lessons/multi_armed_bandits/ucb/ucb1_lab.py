"""The UCB1 lab."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.random import Generator

from algorithms.bandits.regret import lai_robbins, ucb1_bound
from algorithms.bandits.ucb1 import Pull, choose, confidence, ucb1
from lessons.kit import (
    Axis,
    Calc,
    Chart,
    Choice,
    Colour,
    Curve,
    InputError,
    Knob,
    Moment,
    Number,
    Plot,
    Predict,
    Questions,
    Result,
    Setup,
    Working,
    count,
    tex,
)
from lessons.multi_armed_bandits.arms import BANDIT, MANY_RUNS, MEANS, PULLS
from lessons.multi_armed_bandits.strategy import StrategyLab, rivals_of
from lessons.multi_armed_bandits.ucb.bound_bars import BONUS, BoundBars, Bounds
from lessons.multi_armed_bandits.ucb.presets import PRESETS

C = Number("c", 2, "The bonus is √(c ln t / N); UCB1 has c = 2, and 0 is greedy", 0, 20)
BOUNDS = Choice("bounds", "hidden", "Draw the UCB1 and Lai–Robbins bounds on regret", ("hidden", "shown"))


class Ucb1(StrategyLab[Pull]):
    title = "UCB1"
    params = [BANDIT, MEANS, C, PULLS, MANY_RUNS, BOUNDS]
    knob = Knob(C, "c", [0, 0.1, 0.5, 1, 2, 4, 8])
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
        self.colours = {"mean": 0, "bonus": BONUS}

    def steps(self, rng: Generator) -> Iterator[Pull]:
        return ucb1(self.arms.bandit(rng), self.arms.counts, self.arms.totals, self.c)

    def bounds_after(self, step: Pull | None) -> Bounds:
        """The first run's bounds in the round after this step, or in the first round."""
        (counts, totals), t = self.tallies(step), (step.t if step else self.arms.played) + 1
        return Bounds(t, counts[0], *confidence(counts[0], totals[0], t, self.c))

    def bars(self, moment: Moment[Pull]) -> BoundBars:
        return BoundBars(self.arms, self.bounds_after(moment.before), self.bounds_after(moment.now))

    def picture(self, moment: Moment[Pull]) -> list[Chart]:
        bars, (gauge, regret, *averages) = self.bars(moment), self.progress(moment)
        if moment.now:
            arms = bars.pulled(self.headline(moment), int(moment.now.arm[0]))
        else:
            arms = bars.waiting("The arm with the longest bar will be pulled")
        if self.bounds_shown:
            return [self.bounded_regret_plot(moment), gauge, arms, *averages]
        return [arms, gauge, regret, *averages]

    def headline(self, moment: Moment[Pull]) -> str:
        step, seen = moment.step, self.bounds_after(moment.before)
        if self.concludes(moment):
            return f"In the end {self.most_pulled(step)}"
        arm = int(step.arm[0])
        why = "had the highest bound" if seen.N[arm] else "was untried, so it went first"
        if seen.N[arm] and seen.mean[arm] < seen.mean.max():
            why = "won by its large bonus"
        return f"Arm {self.arms.names[arm]} {why}, and {self.outcome(step)}"

    def bounded_regret_plot(self, moment: Moment[Pull]) -> Plot:
        T = np.maximum(Axis.steps(moment.n, self.limit).across(), 1)
        upper = Curve(T, ucb1_bound(self.arms.means, T), "UCB1 bound", 1, dotted=True)
        lower = Curve(T, lai_robbins(self.arms.means, T), "Lai–Robbins", 2, dotted=True)
        return self.regret_plot(moment, upper, lower, reach=float(np.max(upper.y)))

    def opening(self) -> str:
        played = self.arms.played
        start = (
            f"The bars include {count(played, 'recorded pull')}." if played else "An untried arm goes first."
        )
        return (
            "Each round pulls the arm with the highest bound: its mean so far, plus a bonus for being "
            f"uncertain. {start} The algorithm cannot see the true means."
        )

    def narration(self, moment: Moment[Pull]) -> str:
        if self.bounds_shown:
            return "The regret stays under UCB1's bound on average. Lai–Robbins is the least regret as T → ∞."
        if self.concludes(moment) and self.c:
            return (
                "The arm with most pulls has the smallest bonus. "
                "The others keep a large bonus, so they are still tried now and then."
            )
        seen, arm, names = self.bounds_after(moment.before), int(moment.step.arm[0]), self.arms.names
        if not seen.N[arm]:
            return f"Arm {names[arm]} was untried, so its bound was infinite. One pull makes it finite."
        if seen.mean[arm] < seen.mean.max():
            best = names[int(seen.mean.argmax())]
            why = f"Arm {best} had a better mean, but arm {names[arm]} had a larger bonus: this is exploring."
        else:
            why = f"No arm had a better mean than arm {names[arm]}: this is exploiting."
        tie = " Of equal bounds, the first wins." if (seen.upper == seen.upper[arm]).sum() > 1 else ""
        return why + tie

    def bound(self, moment: Moment[Pull]) -> Calc:
        step, arm = moment.step, int(moment.step.arm[0])
        values = {"mean": step.mean[0, arm], "c": self.c, "t": step.t, "N": step.counts[0, arm] - 1}
        upper, label = step.mean[0, arm] + step.bonus[0, arm], f"U({self.arms.names[arm]})"
        colours: dict[str, Colour] = {"mean": 0, "t": BONUS, "N": BONUS, "result": "now"}
        return Calc(self.formula, "mean + sqrt(c*ln(t)/N)", upper, values, label, colours)

    def working(self, moment: Moment[Pull]) -> Working:
        untried = np.isinf(moment.step.bonus[0]).any()
        return self.formulas if untried else [self.bound(moment)]

    def question(self, moment: Moment[Pull]) -> Questions:
        bars, arm = self.bars(moment), int(moment.step.arm[0])
        seen = bars.now
        if not seen.N.all():
            return []  # an untried arm wins without any sum
        shown = seen.mean.round(2)
        highest = [upper >= upper.max() - 1e-3 for upper in (seen.upper, shown + seen.bonus)]
        which = bars.frame.pick(
            "Which arm does UCB1 pull?",
            np.flatnonzero(highest[0] | highest[1]).tolist(),
            "The highest mean plus bonus wins.",
            bars.without_bonuses(f"Round t = {seen.t}: the bonuses are hidden"),
        )
        bound = Predict(
            f"With c = @c, what is the bound of {self.spoken_arm(arm)} in this round?",
            self.bound(moment),
            seen={"mean": shown[arm]},
            with_guess=partial(bars.guessed, f"The bounds in round t = {seen.t}", arm),
        )
        return [which, bound]

    def result(self, end: Moment[Pull]) -> Result:
        names, upper = self.arms.names, self.bounds_after(end.before).upper
        return {"arm": names[int(upper.argmax())], "bounds": dict(zip(names, upper)), **super().result(end)}
