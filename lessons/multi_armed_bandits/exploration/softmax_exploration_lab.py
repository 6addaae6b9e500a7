"""The lab “Softmax exploration”."""

from collections.abc import Iterator

from numpy.random import Generator

from algorithms.arrays import Vector
from algorithms.bandits.exploration import Pull, boltzmann, softmax
from lessons.kit import (
    Calc,
    Chart,
    Moment,
    Number,
    Predict,
    Preset,
    Questions,
    Setup,
    Versus,
    Working,
    num,
)
from lessons.multi_armed_bandits.arms import BANDIT, MANY_RUNS, MEANS, PULLS
from lessons.multi_armed_bandits.exploration.random_exploration import DECAY, Q0, RandomExploration, fading
from lessons.multi_armed_bandits.strategy import rivals_of

TAU = Number("tau", 0.2, "The temperature: low is greedy, high is uniform", 0.001, 100)
RULE = r"\pi_i = \exp(Q_i/\tau) / \sum_j \exp(Q_j/\tau)"
PRESETS = [
    Preset(
        "Too hot",
        "At τ = 5 the estimates become accurate but are hardly used: "
        "every arm gets about a quarter of the pulls.",
        {"tau": 5},
        lambda run: all(200 < pulls < 310 for pulls in run.result["pulls"].values()),
    ),
    Preset(
        "Too cold",
        "At τ = 0.01 it is all but greedy: the first arm that pays takes nearly every pull.",
        {"tau": 0.01},
        lambda run: max(run.result["pulls"].values()) > 980 and run.result["pulls"]["3"] < 5,
        seed=1,
    ),
    Preset(
        "Cool it down",
        "Starting hot and cooling learns every arm first, then settles. It loses less than a fixed τ = 0.2.",
        {"tau": 1, "decay": 0.05, "runs": 100},
        lambda run: run.result["regret"] < run.other.result["regret"] / 2,
        Versus({"tau": 0.2, "decay": 0}),
    ),
]


def compared(step: Pull) -> tuple[int, int]:
    """The arm pulled (or the worst, if that is a best one), and the best arm."""
    Q, arm = step.Q[0], int(step.arm[0])
    return arm if Q[arm] < Q.max() else int(Q.argmin()), int(Q.argmax())


class SoftmaxExploration(RandomExploration):
    title = "Softmax exploration"
    params = [BANDIT, MEANS, TAU, DECAY, Q0, PULLS, MANY_RUNS]
    rules, loops = [softmax], [boltzmann]
    formulas = [RULE]
    presets = PRESETS
    rivals = rivals_of("softmax-exploration")

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.tau = fading(setup[TAU], setup[DECAY])

    def steps(self, rng: Generator) -> Iterator[Pull]:
        arms = self.arms
        return boltzmann(arms.bandit(rng), arms.counts, arms.totals, self.tau, rng, self.q0)

    def chances(self, Q: Vector, t: int) -> Vector:
        return softmax(Q - Q.max(), self.tau(t))  # the shift prevents overflow

    def changes(self, step: Pull) -> bool:
        """A reward that equals a tried arm's estimate moves nothing."""
        arm = step.arm[0]
        return self.runs > 1 or bool(step.counts[0, arm] == 1 or step.reward[0] != step.Q[0, arm])

    def picture(self, moment: Moment[Pull]) -> list[Chart]:
        charts = super().picture(moment)
        if self.runs == 1:  # a single run is about the chances, so they go before the regret
            charts.insert(1, charts.pop(2))
        return charts

    def opening(self) -> str:
        return "Each round draws an arm: the better its estimate, the higher its chance."

    def narration(self, moment: Moment[Pull]) -> str:
        step, arm = moment.step, int(moment.step.arm[0])
        chance = self.drawn_with(step)[arm]
        return (
            f"Arm {self.arms.names[arm]} was drawn, with chance {num(chance)}. It paid {num(step.reward[0])}."
        )

    def ratio(self, step: Pull) -> Calc:
        (i, j), pi, names = compared(step), self.drawn_with(step), self.arms.names
        values = {"Qi": step.Q[0, i], "Qj": step.Q[0, j], "tau": self.tau(step.t)}
        return Calc("", "exp((Qi - Qj)/tau)", pi[i] / pi[j], values, f"π({names[i]})/π({names[j]})")

    def working(self, moment: Moment[Pull]) -> Working:
        step, (i, j) = moment.step, compared(moment.step)
        ratio = [self.ratio(step)] if i != j else []
        return [RULE, *ratio, self.running_mean(step)]

    def question(self, moment: Moment[Pull]) -> Questions:
        (i, j), pi = compared(moment.step), self.drawn_with(moment.step)
        if i == j or pi[i] < pi[j] / 20:  # a smaller ratio would round to nearly 0
            return super().question(moment)
        prompt = "With τ = @tau, what is πᵢ/πⱼ for arms with the estimates Qᵢ = @Qi and Qⱼ = @Qj?"
        return [Predict(prompt, self.ratio(moment.step))]
