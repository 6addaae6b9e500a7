"""The Thompson sampling lab."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Vector
from algorithms.bandits.thompson import Belief, BetaBelief, GaussianBelief, Pull, thompson, update
from lessons.kit import (
    Axis,
    Calc,
    Chart,
    Curve,
    InputError,
    Label,
    Moment,
    Numbers,
    Plot,
    Predict,
    Preset,
    Questions,
    Result,
    Rule,
    Setup,
    Versus,
    Working,
    num,
)
from lessons.multi_armed_bandits.arms import BANDIT, MANY_RUNS, MEANS, PULLS, Arms
from lessons.multi_armed_bandits.strategy import StrategyLab, rivals_of

PRIOR = Numbers(
    "prior", (1, 1), "α and β of every arm's Beta prior; Gaussian arms use N(0, 1)", "2,5", 0.1, 1000, 2
)
MOST_CURVES = 6
BETA_RULE = r"\theta_i \sim \text{Beta}(\alpha_i, \beta_i), \quad a_t = \argmax_i \theta_i"
GAUSSIAN_RULE = r"\theta_i \sim N(m_i, 1/(N_i + 1)), \quad a_t = \argmax_i \theta_i"
PRESETS = [
    Preset(
        "A clear winner",
        "The best arm's curve becomes a spike. The others stay wide: it is enough to know that they are worse.",
        {"means": "0.2,0.4,0.8", "pulls": 300},
        lambda run: run.result["pulls"]["3"] > 260,
    ),
    Preset(
        "Against UCB1",
        "Over 100 runs both regrets bend like ln t, and Thompson's is under half of UCB1's.",
        {"runs": 100, "pulls": 2000},
        lambda run: run.result["regret"] < run.other.result["regret"] / 2,
        Versus(lab="ucb1"),
    ),
    Preset(
        "A gloomy prior",
        "Beta(1, 50) is sure that every arm is poor, "
        "so the first to pay looks wonderful and the rest go untried.",
        {"prior": "1,50", "runs": 100},
        lambda run: run.result["regret"] > 3 * run.other.result["regret"],
        Versus({"prior": "1,1"}),
    ),
]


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
    params = [BANDIT, MEANS, PRIOR, PULLS, MANY_RUNS]
    loops = [thompson]
    presets = PRESETS
    rivals = rivals_of("thompson-sampling")

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.belief = belief_for(setup, self.arms)
        if self.arms.binary:
            self.rules, self.formulas = [update, BetaBelief.draw], [BETA_RULE]
            self.x = Axis("mean reward", 0, 1)
        else:
            self.rules, self.formulas = [GaussianBelief.posterior, GaussianBelief.draw], [GAUSSIAN_RULE]
            self.x = Axis.around("mean reward", self.arms.means, [-2.5, 2.5], margin=0.1)

    def steps(self, rng: Generator) -> Iterator[Pull]:
        return thompson(self.arms.bandit(rng), self.arms.counts, self.arms.totals, self.belief, rng)

    def evidence(self, moment: Moment[Pull]) -> tuple[Vector, Vector]:
        """The pulls and summed rewards behind the posteriors that this round drew from."""
        counts, totals = self.tallies(moment.before)
        return counts[0], totals[0]

    def picture(self, moment: Moment[Pull]) -> list[Chart]:
        return [self.posteriors(moment), self.regret_plot(moment), *self.more_charts(moment)]

    def posteriors(self, moment: Moment[Pull]) -> Plot:
        """Each arm's name stands at its draw. Before any draw, the arms that have paid most are shown."""
        (N, total), names, across = self.evidence(moment), self.arms.names, self.x.across(161)[1:-1]
        ranks = moment.now.draws[0] if moment.now else total
        shown = sorted(np.argsort(-ranks, kind="stable")[:MOST_CURVES].tolist())
        curves, peak = [], 2.0
        for arm in shown:
            mean = np.clip(self.belief.mean(N[arm], total[arm]), across[0], across[-1])
            at = np.sort(np.append(across, mean))
            density = self.belief.density(at, N[arm], total[arm])
            peak = max(peak, float(density.max()))
            curves.append(Curve(at, np.where(density > 0.02, density, np.nan), names[arm], arm % 8))
        y = Axis("density", 0, 2 ** (np.ceil(2 * np.log2(1.15 * peak)) / 2))
        if moment.now is None:
            return Plot("Beliefs about the means", self.x, y, curves)
        draws = moment.now.draws[0]
        labels = [
            Label(draws[arm], y.high, f"▼{names[arm][:2]}", arm % 8) for arm in sorted(shown, key=draws.item)
        ]
        title = (
            "Posteriors, and a draw ▼ from each"
            if len(shown) == len(N)
            else f"The {len(shown)} highest draws ▼"
        )
        return Plot(title, self.x, y, [Rule(x=draws.max(), colour="warning"), *curves, *labels])

    def opening(self) -> str:
        return "Each round draws one value from every arm's curve, and pulls the highest."

    def narration(self, moment: Moment[Pull]) -> str:
        step, (N, total), names = moment.step, self.evidence(moment), self.arms.names
        arm, means = int(step.arm[0]), self.belief.mean(N, total)
        text = f"Arm {names[arm]} drew the highest value, {num(step.draws[0, arm])}"
        if means[arm] < means.max():
            text += f", though arm {names[int(means.argmax())]} has a better posterior mean"
        text += f". It paid {num(step.reward[0])}"
        if self.arms.binary:
            a, b = self.belief.posterior(N[arm], total[arm])
            alpha, beta = self.belief.posterior(step.counts[0, arm], step.totals[0, arm])
            text += f", so Beta({a:g},{b:g}) becomes Beta({alpha:g},{beta:g})"
        return f"{text}."

    def new_mean(self, moment: Moment[Pull]) -> Calc:
        step, (N, total) = moment.step, self.evidence(moment)
        arm, r = int(step.arm[0]), step.reward[0]
        mean = self.belief.mean(step.counts[0, arm], step.totals[0, arm])
        if self.arms.binary:
            a, b = self.belief.posterior(N[arm], total[arm])
            formula = r"\text{mean} = (\alpha + r)/(\alpha + \beta + 1)"
            return Calc(formula, "(a + r)/(a + b + 1)", mean, {"a": a, "b": b, "r": r})
        values = {"total": total[arm], "r": r, "N": N[arm]}
        return Calc(r"m = (\text{total} + r)/(N + 2)", "(total + r)/(N + 2)", mean, values)

    def working(self, moment: Moment[Pull]) -> Working:
        return [*self.formulas, self.new_mean(moment)]

    def question(self, moment: Moment[Pull]) -> Questions:
        arm = int(moment.step.arm[0])
        if moment.step.counts[0, arm] == 1:  # every arm's first pull is the same sum
            return []
        name = self.arms.names[arm]
        if self.arms.binary:
            given = f"Arm {name} has the posterior Beta(@a, @b), and pays @r."
        else:
            given = (
                "From the prior N(0, 1), with noise of variance 1, "
                f"arm {name} has paid @total in @N pulls, and now pays @r."
            )
        return [Predict(f"{given} What is its new posterior mean?", self.new_mean(moment))]

    def result(self, end: Moment[Pull]) -> Result:
        """The posterior is the one that the last round drew from: with a file, that of its rows."""
        keys = ("alpha", "beta") if self.arms.binary else ("mean", "deviation")
        pairs = zip(*self.belief.posterior(*self.evidence(end)))
        drawn_from = {name: dict(zip(keys, pair)) for name, pair in zip(self.arms.names, pairs)}
        return {"drawn_from": drawn_from, **super().result(end)}
