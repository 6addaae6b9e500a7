"""The EXP3 lab."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Matrix
from algorithms.bandits.exp3 import Pull, chances, exp3, reweigh
from algorithms.bandits.exploration import softmax
from algorithms.bandits.regret import exp3_bound
from lessons.kit import (
    Axis,
    Bars,
    Calc,
    Choice,
    InputError,
    Mark,
    Moment,
    Number,
    Plot,
    Points,
    Predict,
    Preset,
    Rule,
    Setup,
    Versus,
    num,
)
from lessons.kit.legacy import Run, View, old_lab
from lessons.multi_armed_bandits.arms import BANDIT, MANY_RUNS, MEANS, PULLS, Arms, chosen_arms, rivals_of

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


def replayed(arms: Arms, beta: float, eta: float) -> Matrix:
    """The log-weights after a file's pulls, taken as if EXP3 had made them."""
    if not arms.bounded:
        raise InputError(f"EXP3 needs rewards from 0 to 1, and {arms.name} has others; rescale them.")
    if arms.played > MOST_ROWS:
        raise InputError(f"This lab replays at most {MOST_ROWS:,} pulls; {arms.name} has {arms.played:,}.")
    log_w: Matrix = np.zeros((1, len(arms.names)))
    for arm, reward in arms.history:
        log_w = reweigh(log_w, chances(log_w, beta), np.array([arm]), np.array([reward]), eta)
    return np.tile(log_w, (len(arms.counts), 1))


def start(setup: Setup) -> Run[Pull]:
    arms, beta = chosen_arms(setup), setup[BETA]
    N, nothing = len(arms.names), np.zeros(len(arms.counts))
    eta = beta if setup[ETA] == "beta" else beta / N
    log_w = replayed(arms, beta, eta)
    first = Pull(
        arms.played, chances(log_w, beta), nothing.astype(np.intp), nothing, log_w, arms.counts, arms.totals
    )
    mix, grow = r"\pi_i = (1 - \beta) w_i / \sum w + \beta/N", r"w_i \leftarrow w_i \exp(\eta r/\pi_i)"

    def show(moment: Moment[Pull]) -> View:
        now, pi, pulled = moment.now, moment.now.pi[0], moment.now.arm[: min(moment.n, 1)]
        marks: list[Mark] = [
            Rule(y=beta / N, label="floor β/N"),
            Bars(np.arange(N), pi, "chance", 0, 0.5),
            Points(pulled, pi[pulled], "pulled", "warning", "▼"),
        ]
        main = Plot("Chance of each arm", Axis.of("arm", arms.names), Axis("π", 0, 1), marks)
        charts = [main, arms.regret_plot(moment), *arms.more_charts(moment)]
        if not moment.n:
            rigged = "" if arms.stochastic else " The adversary has put a 0 wherever UCB1 would pull."
            return View(
                charts, [mix, grow], f"Each round draws an arm, and a reward raises its weight.{rigged}"
            )
        arm, r, old = int(now.arm[0]), now.reward[0], moment.before.log_w[0]
        share = Calc(
            mix, "(1 - beta)*share + beta/N", pi[arm], {"beta": beta, "share": softmax(old)[arm], "N": N}
        )
        growth = np.exp(now.log_w[0, arm] - old[arm])
        factor = Calc(grow, "exp(eta*r/p)", growth, {"eta": eta, "r": r, "p": pi[arm]}, "factor")
        text = f"Arm {arms.names[arm]} was drawn and paid {num(r)}"
        if r:
            text += f", which counts as r/π = {num(r / pi[arm])} to make up for the rounds in which it is not seen."
            ask = Predict(
                "An arm drawn with chance @p pays @r, and η = @eta. By what factor does its weight grow?",
                factor,
            )
        else:
            text += ", so no weight changes."
            ask = Predict(
                "An arm has a share @share of the weight, with β = @beta and @N arms. What is its chance?",
                share,
            )
        return View(charts, [share, factor], text, ask)

    return arms.run(
        first,
        lambda rng: exp3(arms.bandit(rng), arms.counts, arms.totals, log_w, beta, eta, rng),
        show,
        lambda end: {"chances": dict(zip(arms.names, end.now.pi[0])), **arms.result(end)},
    )


LAB = old_lab(
    "exp3",
    "EXP3",
    [BOUNDED, MEANS, BETA, ETA, PULLS, MANY_RUNS],
    start,
    [exp3, chances, reweigh],
    [
        Preset(
            "UCB1 is foreseen",
            "On the same table of rewards UCB1 never wins once, while EXP3 stays close to the best arm.",
            {"runs": 50, "pulls": 2000},
            lambda run: (
                run.other.result["reward"] == 0
                and run.result["regret"]
                < min(exp3_bound(4, 0.1, 2000).item(), run.other.result["regret"] / 5)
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
    ],
    file="pulls",
    rivals=rivals_of("exp3"),
)
