"""The EXP3 lab."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Matrix, Vector
from algorithms.bandits.exp3 import Pull, chances, chances_from_logs, exp3, update, update_logs
from algorithms.bandits.regret import exp3_bound
from lessons.kit import (
    Axis,
    Bars,
    Calc,
    Chart,
    Choice,
    InputError,
    Mark,
    Moment,
    Number,
    Plot,
    Points,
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

BOUNDED = replace(
    BANDIT,
    default="adversary",
    options=("adversary", "bernoulli"),
    help="Rewards rigged against UCB1, or left to chance",
)
BETA = Number("beta", 0.1, "The share of the probability that is spread evenly over the arms", 0.001, 1)
ETA = Choice(
    "eta",
    "beta/N",
    "The learning rate: β/N has the proved bound, and the course writes β",
    ("beta/N", "beta"),
)
MOST_ROWS = 5000
MIX = r"\pi_i = (1 - \beta) w_i / \sum w + \beta/N"
GROW = r"w_i \leftarrow w_i \exp(\eta r/\pi_i)"
PRESETS = [
    Preset(
        "UCB1 is foreseen",
        "On the same table of rewards UCB1 never wins once, while EXP3 stays close to the best arm.",
        {"runs": 50, "pulls": 2000},
        lambda run: (
            run.other.result["reward"] == 0
            and run.result["regret"] < min(exp3_bound(4, 0.1, 2000).item(), run.other.result["regret"] / 5)
        ),
        Versus(lab="ucb1"),
    ),
    Preset(
        "The price of caution",
        "On honest Bernoulli arms EXP3 loses several times as much as Thompson sampling.",
        {"bandit": "bernoulli", "runs": 50, "pulls": 2000},
        lambda run: run.result["regret"] > 3 * run.other.result["regret"],
        Versus(lab="thompson-sampling"),
    ),
    Preset(
        "Too much mixing",
        "With β = 0.8 the weights find the best arm, but it can never get more than 40% of the pulls.",
        {"beta": 0.8},
        lambda run: 0.39 < run.result["chances"]["3"] < 0.4 + 1e-9,
    ),
]


def replayed(arms: Arms, beta: float, eta: float) -> Matrix:
    """The log-weights after a file's pulls, taken as if EXP3 had made them."""
    if not arms.bounded:
        raise InputError(f"EXP3 needs rewards from 0 to 1, and {arms.name} has others; rescale them.")
    if arms.played > MOST_ROWS:
        raise InputError(f"This lab replays at most {MOST_ROWS:,} pulls; {arms.name} has {arms.played:,}.")
    log_w: Matrix = np.zeros((1, len(arms.names)))
    for arm, reward in arms.history:
        log_w = update_logs(log_w, chances_from_logs(log_w, beta), np.array([arm]), np.array([reward]), eta)
    return np.tile(log_w, (len(arms.counts), 1))


class Exp3(StrategyLab[Pull]):
    title = "EXP3"
    params = [BOUNDED, MEANS, BETA, ETA, PULLS, MANY_RUNS]
    rules, loops = [chances, update], [exp3]
    formulas = [MIX, GROW]
    presets = PRESETS
    rivals = rivals_of("exp3")

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.N, self.beta = len(self.arms.names), setup[BETA]
        self.eta = self.beta if setup[ETA] == "beta" else self.beta / self.N
        self.log_w = replayed(self.arms, self.beta, self.eta)

    def steps(self, rng: Generator) -> Iterator[Pull]:
        arms = self.arms
        return exp3(arms.bandit(rng), arms.counts, arms.totals, self.log_w, self.beta, self.eta, rng)

    def drawn_with(self, step: Pull | None) -> Vector:
        """The chances in this step or, at step 0, in the first."""
        pi = step.pi if step else chances_from_logs(self.log_w, self.beta)
        return np.asarray(pi[0])

    def changes(self, step: Pull) -> bool:
        return bool(step.reward.any())

    def picture(self, moment: Moment[Pull]) -> list[Chart]:
        pi, pulled = self.drawn_with(moment.now), self.pulled(moment)
        marks: list[Mark] = [
            Rule(y=self.beta / self.N, label="floor β/N"),
            Bars(np.arange(self.N), pi, "chance", 0, 0.5),
            Points(pulled, pi[pulled], "pulled", "warning", "▼"),
        ]
        main = Plot("Chance of each arm", Axis.of("arm", self.arms.names), Axis("π", 0, 1), marks)
        return [main, self.regret_plot(moment), *self.more_charts(moment)]

    def opening(self) -> str:
        rigged = "" if self.arms.stochastic else " The adversary has put a 0 wherever UCB1 would pull."
        return f"Each round draws an arm, and a reward raises its weight.{rigged}"

    def narration(self, moment: Moment[Pull]) -> str:
        arm, r = int(moment.step.arm[0]), moment.step.reward[0]
        text = f"Arm {self.arms.names[arm]} was drawn and paid {num(r)}"
        if r == 0:
            return f"{text}, so no weight changes."
        counted = num(r / moment.step.pi[0, arm])
        return f"{text}, which counts as r/π = {counted} to make up for the rounds in which it is not seen."

    def working(self, moment: Moment[Pull]) -> Working:
        step, arm = moment.step, int(moment.step.arm[0])
        old = (moment.before.log_w if moment.before else self.log_w)[0]
        w, pi = np.exp(old - old.max()), step.pi[0, arm]
        mixed = {"beta": self.beta, "share": w[arm] / w.sum(), "N": self.N}
        paid = {"eta": self.eta, "r": step.reward[0], "p": pi}
        return (
            Calc(MIX, "(1 - beta)*share + beta/N", pi, mixed),
            Calc(GROW, "exp(eta*r/p)", np.exp(step.log_w[0, arm] - old[arm]), paid, "factor"),
        )

    def question(self, moment: Moment[Pull]) -> Questions:
        r, pi = moment.step.reward[0], moment.step.pi[0, moment.step.arm[0]]
        counted = Calc(r"\hat r = r/\pi_i", "r/p", r / pi, {"r": r, "p": pi})
        prompt = "An arm drawn with chance @p pays @r. How much does that reward count in the update of its weight?"
        return [Predict(prompt, counted)] if r else []

    def result(self, end: Moment[Pull]) -> Result:
        return {"chances": dict(zip(self.arms.names, self.drawn_with(end.now))), **super().result(end)}
