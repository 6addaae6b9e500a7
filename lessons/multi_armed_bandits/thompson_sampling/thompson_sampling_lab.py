"""The Thompson sampling lab."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.random import Generator

from algorithms.bandits.thompson import Belief, BetaBelief, GaussianBelief, Pull, choose, thompson
from lessons.kit import (
    Calc,
    Chart,
    InputError,
    Knob,
    Moment,
    Numbers,
    Predict,
    Questions,
    Result,
    Setup,
    Working,
    count,
    num,
    numbered,
)
from lessons.multi_armed_bandits.arms import BANDIT, MANY_RUNS, MEANS, PULLS, Arms
from lessons.multi_armed_bandits.strategy import StrategyLab, rivals_of
from lessons.multi_armed_bandits.thompson_sampling.hills import Evidence, Hills, shown_draws
from lessons.multi_armed_bandits.thompson_sampling.presets import PRESETS

FEW_PULLS = replace(PULLS, default=60)
PRIOR = Numbers(
    "prior", (1, 1), "α and β of every arm's Beta prior; Gaussian arms use N(0, 1)", "2,5", 0.1, 1000, 2
)
MOST_LISTED = 6  # draws in the working
BETA_RULE = r"\theta_i \sim \text{Beta}(\alpha_i, \beta_i), \quad a_t = \argmax_i \theta_i"
GAUSSIAN_RULE = r"\theta_i \sim N(m_i, 1/(N_i + 1)), \quad a_t = \argmax_i \theta_i"
BETA_UPDATE = r"(\alpha, \beta) \leftarrow (\alpha, \beta) + (r, 1 - r)"
GAUSSIAN_UPDATE = r"m \leftarrow (s + r)/(N + 2)"


def belief_for(setup: Setup, arms: Arms) -> Belief:
    if setup[BANDIT] in ("gaussian", "testbed"):
        return GaussianBelief()
    if not arms.binary:
        raise InputError(
            f"A Beta posterior needs rewards of 0 or 1, and {arms.name} has others; set bandit=gaussian."
        )
    if len(setup[PRIOR]) == 1:
        raise InputError("prior needs two numbers, α and β, such as 1,1.")
    return BetaBelief(*setup[PRIOR])


class ThompsonSampling(StrategyLab[Pull]):
    title = "Thompson sampling"
    params = [BANDIT, MEANS, PRIOR, FEW_PULLS, MANY_RUNS]
    knob = Knob(PRIOR, "prior", [(1, 1), (2, 2), (5, 5), (10, 10), (20, 20), (50, 50)])
    loops = [thompson]
    presets = PRESETS
    rivals = rivals_of("thompson-sampling")

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.belief = belief_for(setup, self.arms)
        self.hills = Hills(self.arms, self.belief)
        self.rules = [choose, self.belief.update]
        self.formulas = [BETA_RULE if self.arms.binary else GAUSSIAN_RULE]
        self.spoken = {**self.spoken, "return": self.spoken_return}

    def steps(self, rng: Generator) -> Iterator[Pull]:
        return thompson(self.arms.bandit(rng), self.arms.counts, self.arms.totals, self.belief, rng)

    def spoken_return(self, returned: object) -> str:
        """`choose` returns an arm, and `update` two numbers. What the loop yields is not shown."""
        if isinstance(returned, np.ndarray):
            return self.spoken_arm(returned)
        if isinstance(returned, tuple) and not isinstance(returned, Pull):
            return num([np.ravel(by_run)[0] for by_run in returned])
        return ""

    def evidence(self, step: Pull | None) -> Evidence:
        """What the first run has seen after this step, or at the start."""
        counts, totals = self.tallies(step)
        return Evidence(counts[0], totals[0])

    def picture(self, moment: Moment[Pull]) -> list[Chart]:
        seen = self.evidence(moment.before)
        return [
            self.hills.updated(seen, moment.now) if moment.now else self.hills.beliefs(seen),
            moment.gauge("regret", counts="pulls", optional=True),
            self.regret_plot(moment),
        ]

    def opening(self) -> str:
        start = "A flat hill means that we know nothing yet. The algorithm cannot see the true means."
        if self.arms.played:
            start = f"The hills include {count(self.arms.played, 'recorded pull')}."
        return (
            f"An arm's mean is probably where its hill is high. {start} "
            "Each round draws one value θ from every hill, and pulls the arm with the highest draw."
        )

    def narration(self, moment: Moment[Pull]) -> str:
        step, seen = moment.step, self.evidence(moment.before)
        if moment.stopped and not self.arms.played:
            return self.conclusion(self.evidence(step))
        arm = int(step.arm[0])
        moved = self.belief.mean(*self.evidence(step))[arm] - self.belief.mean(*seen)[arm]
        effect = "moves right" if moved > 0 else "moves left" if moved < 0 else "only narrows"
        return f"{self.reason(arm, seen)} It paid r = {num(step.reward[0])}, so its hill {effect}."

    def reason(self, arm: int, seen: Evidence) -> str:
        """Why this arm was pulled, and whether that explores or exploits."""
        means, name = self.belief.mean(*seen), self.arms.names[arm]
        if means[arm] < means.max():
            favourite = self.arms.names[int(means.argmax())]
            return f"Arm {favourite} looked better, but arm {name} drew higher: this is exploring."
        if not seen.N[arm]:
            return f"Arm {name} had not been tried, and it drew the highest value."
        return f"Arm {name} had the best posterior mean, and it drew highest: this is exploiting."

    def conclusion(self, seen: Evidence) -> str:
        arm = int(seen.N.argmax())
        return (
            f"Arm {self.arms.names[arm]} has had {seen.N[arm]:.0f} of the {seen.N.sum():.0f} pulls. "
            "A hill narrows only when its arm is pulled, and an arm whose hill lies to the left is seldom pulled."
        )

    def working(self, moment: Moment[Pull]) -> Working:
        draws, arm = shown_draws(moment.step), int(moment.step.arm[0])
        if len(draws) > MOST_LISTED:
            return [*self.formulas, self.new_belief(moment)]
        values, lit = numbered("theta", draws), {f"theta{arm}": "now", "result": "now"}
        highest = Calc(r"\max_i \theta_i", f"max({', '.join(values)})", draws[arm], values, colours=lit)
        return [highest, self.new_belief(moment)]

    def new_belief(self, moment: Moment[Pull]) -> Calc:
        """The pulled arm's α and β or, for a Gaussian, its mean."""
        step, (N, total) = moment.step, self.evidence(moment.before)
        arm, r = int(step.arm[0]), step.reward[0]
        new = self.belief.posterior(step.counts[0, arm], step.totals[0, arm])
        if not self.arms.binary:
            values = {"s": total[arm], "r": r, "N": N[arm]}
            return Calc(GAUSSIAN_UPDATE, "(s + r)/(N + 2)", new[0], values, colours={"result": "now"})
        pairs = {"old": self.belief.posterior(N[arm], total[arm]), "outcome": (r, 1 - r)}
        colours = {"old": "ghost", "outcome": "good" if r else "bad", "result": "now"}
        return Calc(BETA_UPDATE, "old + outcome", new, pairs, colours=colours)

    def question(self, moment: Moment[Pull]) -> Questions:
        step, seen, calc = moment.step, self.evidence(moment.before), self.new_belief(moment)
        draws = shown_draws(step)
        which = self.hills.frame.pick(
            "Which arm does Thompson sampling pull?",
            np.flatnonzero(draws == draws.max()).tolist(),
            "The highest draw decides, even when another arm looks better.",
            self.hills.drawn(seen, step),
        )
        picture = self.hills.pulled(seen, step)
        if not self.arms.binary:
            prompt = "The arm has paid s = @s in N = @N pulls, and now pays r = @r. What is its new mean m?"
            return [which, Predict(prompt, calc, picture=picture)]
        new_beta = Predict(
            f"What are α and β of {self.spoken_arm(step.arm)} after this reward?",
            calc,
            before=calc.values["old"],
            picture=picture,
            with_guess=partial(self.hills.guessed, seen, step),
        )
        return [which, new_beta]

    def result(self, end: Moment[Pull]) -> Result:
        """The posterior is the one that the last round drew from: with a file, that of its rows."""
        keys = ("alpha", "beta") if self.arms.binary else ("mean", "deviation")
        pairs = zip(*self.belief.posterior(*self.evidence(end.before)))
        drawn_from = {name: dict(zip(keys, pair)) for name, pair in zip(self.arms.names, pairs)}
        return {"drawn_from": drawn_from, **super().result(end)}
