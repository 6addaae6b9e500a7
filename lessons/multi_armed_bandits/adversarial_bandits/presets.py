"""Things to try with EXP3."""

from algorithms.bandits.regret import exp3_bound
from lessons.kit import Preset, Versus
from lessons.multi_armed_bandits.arms import FOUR_MEANS

LONG_RUN = {"means": FOUR_MEANS, "beta": 0.1, "pulls": 2000}
PRESETS = [
    Preset(
        "UCB1 is foreseen",
        "On the same table of rewards UCB1 never wins once, while EXP3 stays close to the best arm.",
        {"runs": 50, **LONG_RUN},
        lambda run: (
            run.other.result["reward"] == 0
            and run.result["regret"] < min(exp3_bound(4, 0.1, 2000).item(), run.other.result["regret"] / 5)
        ),
        Versus(lab="ucb1"),
    ),
    Preset(
        "The price of caution",
        "On honest Bernoulli arms EXP3 loses several times as much as Thompson sampling.",
        {"bandit": "bernoulli", "runs": 50, **LONG_RUN},
        lambda run: run.result["regret"] > 3 * run.other.result["regret"],
        Versus(lab="thompson-sampling"),
    ),
    Preset(
        "Too much mixing",
        "With β = 0.8 the weights find the best arm, but it can never get more than 40% of the pulls.",
        {"means": FOUR_MEANS, "beta": 0.8, "pulls": 1000},
        lambda run: 0.39 < run.result["chances"]["3"] < 0.4 + 1e-9,
    ),
]
