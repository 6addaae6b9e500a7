"""Things to try with ε-greedy and with softmax."""

from lessons.kit import Preset, Versus
from lessons.multi_armed_bandits.arms import FOUR_MEANS

LONG_RUN = {"means": FOUR_MEANS, "pulls": 1000}
EPSILON_PRESETS = [
    Preset(
        "Greedy gets stuck",
        "With ε = 0 the first arm that pays keeps the lead for ever, and the best arm is never found.",
        {"means": "0.5,0.3,0.8", "epsilon": 0},
        lambda run: run.result["pulls"]["3"] == 0,
    ),
    Preset(
        "The testbed",
        "On ten Gaussian arms, ε = 0.1 ends on the best arm in 80% of runs, and greedy in about a third.",
        {"bandit": "testbed", "epsilon": 0.1, "runs": 500, "pulls": 1000},
        lambda run: (
            run.end.values("best")[-100:].mean() > 75 > 42 > run.other.end.values("best")[-100:].mean()
        ),
        Versus({"epsilon": 0}),
    ),
    Preset(
        "Let ε fade",
        "A fixed ε pays for exploring in every round, "
        "so its regret ends as a straight line. A fading one bends.",
        {"means": FOUR_MEANS, "epsilon": 0.3, "runs": 100, "pulls": 3000},
        lambda run: run.other.result["regret"] < run.result["regret"] / 2,
        Versus({"decay": 0.005}),
    ),
]
SOFTMAX_PRESETS = [
    Preset(
        "Too hot",
        "At τ = 5 the estimates become accurate but are hardly used: "
        "every arm gets about a quarter of the pulls.",
        {**LONG_RUN, "tau": 5},
        lambda run: all(200 < pulls < 310 for pulls in run.result["pulls"].values()),
    ),
    Preset(
        "Too cold",
        "At τ = 0.01 it is all but greedy: the first arm that pays takes nearly every pull.",
        {**LONG_RUN, "tau": 0.01},
        lambda run: max(run.result["pulls"].values()) > 980 and run.result["pulls"]["3"] < 5,
        seed=1,
    ),
    Preset(
        "Cool it down",
        "Starting hot and cooling learns every arm first, then settles. It loses less than a fixed τ = 0.2.",
        {**LONG_RUN, "tau": 1, "decay": 0.05, "runs": 100},
        lambda run: run.result["regret"] < run.other.result["regret"] / 2,
        Versus({"tau": 0.2, "decay": 0}),
    ),
]
