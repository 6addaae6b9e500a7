"""The UCB1 lab."""

from collections.abc import Iterator
from dataclasses import replace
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
    Panels,
    Plot,
    Predict,
    Questions,
    Result,
    Rows,
    Setup,
    Tracked,
    Working,
    count,
    num,
)
from lessons.multi_armed_bandits.arms import BANDIT, MANY_RUNS, PULLS, opening_means
from lessons.multi_armed_bandits.raster import raster
from lessons.multi_armed_bandits.strategy import StrategyLab, rivals_of
from lessons.multi_armed_bandits.ucb.bound_bars import BONUS, BoundBars, Bounds
from lessons.multi_armed_bandits.ucb.presets import PRESETS

C = Number("c", 2, "The bonus is √(c ln t / N); UCB1 has c = 2, and 0 is greedy", 0, 20)
BOUNDS = Choice("bounds", "hidden", "Draw the UCB1 and Lai–Robbins bounds on regret", ("hidden", "shown"))
RULE = r"U_i = \hat R_i + \sqrt{c \ln(t) / N_i}"


class Ucb1(StrategyLab[Pull]):
    title = "UCB1"
    params = [BANDIT, opening_means(0.4, 0.9, 0.6), C, replace(PULLS, default=28), MANY_RUNS, BOUNDS]
    knob = Knob(C, "c", [0, 0.1, 0.5, 1, 2, 4, 8])
    formulas = [RULE]
    rules, loops = [choose], [ucb1]
    idle = "in which an untried arm went first"
    presets = PRESETS
    rivals = rivals_of("ucb1")

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        arms, self.c, self.bounds_shown = self.arms, setup[C], setup[BOUNDS] == "shown"
        if self.bounds_shown and not (arms.binary and arms.stochastic):
            raise InputError("The bounds are drawn only for Bernoulli arms; set bounds to hidden.")
        if not arms.bounded:
            self.notes = [*self.notes, "UCB1's guarantee needs rewards from 0 to 1."]
        self.spoken = {**self.spoken, "return": self.spoken_choice}
        self.colours = {"mean": 0, "bonus": BONUS}

    def steps(self, rng: Generator) -> Iterator[Pull]:
        return ucb1(self.arms.bandit(rng), self.arms.counts, self.arms.totals, self.c)

    def changes(self, step: Pull) -> bool:
        """The first pulls of the arms are shown together, with the last of them."""
        return bool(step.counts[0].all())

    def track(self, step: Pull | None) -> Tracked:
        return {**super().track(step), **self.for_raster(step)}

    def bounds_after(self, step: Pull | None, t: int = 0) -> Bounds:
        """The first run's bounds after this step, in round t. By default that is the round that follows."""
        (counts, totals), t = self.tallies(step), t or (step.t if step else self.arms.played) + 1
        return Bounds(t, counts[0], *confidence(counts[0], totals[0], t, self.c))

    def bars(self, moment: Moment[Pull]) -> BoundBars:
        return BoundBars(
            self.arms, self.bounds_after(moment.before), self.bounds_after(moment.now, moment.step.t)
        )

    def picture(self, moment: Moment[Pull]) -> list[Chart]:
        gauge, regret, *averages = self.progress(moment)
        tape = raster(self.arms, moment, "")
        arms = Panels(
            [self.arm_rows(moment), *tape], (13, 4) if tape else (), down=True, title=self.headline(moment)
        )
        if self.bounds_shown:
            return [self.bounded_regret_plot(moment), gauge, arms, *averages]
        return [arms, gauge, regret, *averages]

    def arm_rows(self, moment: Moment[Pull]) -> Rows:
        """Until every arm has been tried there is no choice to show, so the bounds are those of the next round."""
        arm = int(moment.now.arm[0]) if moment.now else None
        if arm is not None and self.bounds_after(moment.before).N.all():
            return self.bars(moment).pulled(f"Round t = {moment.step.t}", arm)
        ahead = self.bounds_after(moment.now)
        return BoundBars(self.arms, ahead, ahead).waiting(f"Ready for round t = {ahead.t}")

    def headline(self, moment: Moment[Pull]) -> str:
        if moment.now is None:
            return "The arm with the longest bar will be pulled"
        step, seen = moment.now, self.bounds_after(moment.before)
        arm, name = int(step.arm[0]), self.arms.names[step.arm[0]]
        if self.concludes(moment):
            return f"In the end {self.most_pulled(step)}{', and has the smallest bonus' if self.c else ''}"
        if not seen.N[arm] and step.counts[0].max() == step.counts[0].min():
            return "First every arm is tried once, which gives it a mean and a bonus"
        if not seen.N[arm]:
            return f"Arm {name} was untried, so it went first, and {self.outcome(step)}"
        why = "tied for the highest bound" if seen.tied(arm) else "had the highest bound"
        if self.outbid(seen, arm) is not None:
            why = "won by its larger bonus"
        return f"Arm {name} {why}, and {self.outcome(step)}{'. Its bonus shrinks' if self.c else ''}"

    def outbid(self, seen: Bounds, arm: int) -> int | None:
        """An arm whose mean is at least as good as this arm's, and which lost by its smaller bonus."""
        losers = np.flatnonzero((seen.mean >= seen.mean[arm]) & (seen.bonus < seen.bonus[arm]))
        return int(losers[seen.mean[losers].argmax()]) if len(losers) else None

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
            f"uncertain. {start} Every bonus grows slowly with the round t."
        )

    def narration(self, moment: Moment[Pull]) -> str:
        if self.bounds_shown:
            return "The regret stays under UCB1's bound on average. Lai–Robbins is the least regret as T → ∞."
        if self.concludes(moment) and self.c:
            return "An arm with few pulls keeps a large bonus, so it is still tried now and then."
        seen, arm, names = self.bounds_after(moment.before), int(moment.step.arm[0]), self.arms.names
        if not seen.N[arm]:
            return f"Arm {names[arm]} was untried, so its bound was infinite. It {self.outcome(moment.step)}."
        if (loser := self.outbid(seen, arm)) is None:
            why = "No arm had a better mean: this is exploiting."
        elif seen.mean[loser] > seen.mean[arm]:
            why = f"Arm {names[loser]} had a better mean, but arm {names[arm]} had a larger bonus: this is exploring."
        else:
            why = f"Arm {names[loser]} had the same mean, but arm {names[arm]} had fewer pulls, so a larger bonus."
        tie = " A tie goes to the lower number." if seen.tied(arm) else ""
        return why + tie

    def bound(self, moment: Moment[Pull]) -> Calc:
        step, arm = moment.step, int(moment.step.arm[0])
        values = {"mean": step.mean[0, arm], "c": self.c, "t": step.t, "N": step.counts[0, arm] - 1}
        upper, label = step.mean[0, arm] + step.bonus[0, arm], f"U({self.arms.names[arm]})"
        colours: dict[str, Colour] = {"mean": 0, "t": BONUS, "N": BONUS, "result": "now"}
        return Calc(RULE, "mean + sqrt(c*ln(t)/N)", upper, values, label, colours)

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
            f"With the bonus √({num(self.c)} ln(t) / N), which arm does UCB1 pull?",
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
