"""The lab “ε-greedy”."""

from collections.abc import Iterator

from numpy.random import Generator

from algorithms.arrays import Vector
from algorithms.bandits.exploration import Pull, choose, epsilon_greedy, epsilon_odds
from lessons.kit import (
    Calc,
    Choice,
    InputError,
    Moment,
    Number,
    Preset,
    Setup,
    Versus,
    Working,
    num,
)
from lessons.multi_armed_bandits.arms import BANDIT, MANY_RUNS, MEANS, PULLS, arm_numbers
from lessons.multi_armed_bandits.exploration.random_exploration import DECAY, Q0, RandomExploration, fading
from lessons.multi_armed_bandits.strategy import rivals_of

EPSILON = Number("epsilon", 0.1, "The chance of exploring; 0 is greedy", 0, 1)
EXPLORE = Choice("explore", "all", "Explore among all N arms, or only the N − 1 others", ("all", "others"))
PRESETS = [
    Preset(
        "Greedy gets stuck",
        "With ε = 0 the first arm that pays keeps the lead for ever, and the best arm is never found.",
        {"epsilon": 0},
        lambda run: run.result["pulls"]["3"] < 5,
        seed=1,
    ),
    Preset(
        "The testbed",
        "On ten Gaussian arms, ε = 0.1 ends on the best arm in 80% of runs, and greedy in about a third.",
        {"bandit": "testbed", "runs": 500},
        lambda run: (
            run.end.values("best")[-100:].mean() > 75 > 42 > run.other.end.values("best")[-100:].mean()
        ),
        Versus({"epsilon": 0}),
    ),
    Preset(
        "Let ε fade",
        "A fixed ε pays for exploring in every round, "
        "so its regret ends as a straight line. A fading one bends.",
        {"epsilon": 0.3, "runs": 100, "pulls": 3000},
        lambda run: run.other.result["regret"] < run.result["regret"] / 2,
        Versus({"decay": 0.005}),
    ),
]


class EpsilonGreedy(RandomExploration):
    title = "ε-greedy"
    params = [BANDIT, MEANS, EPSILON, EXPLORE, DECAY, Q0, PULLS, MANY_RUNS]
    rules, loops = [choose], [epsilon_greedy]
    presets = PRESETS
    rivals = rivals_of("epsilon-greedy")

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.epsilon = fading(setup[EPSILON], setup[DECAY])
        self.others = setup[EXPLORE] == "others"
        if self.others and len(self.arms.names) < 2:
            raise InputError("There are no other arms to explore: the file has only one.")
        self.formula = r"\pi(\text{greedy}) = 1 - \epsilon" + ("" if self.others else r" + \epsilon/N")
        self.formulas = [self.formula]
        named = dict.fromkeys(("arm", "best", "random_arm"), self.spoken_arm)
        self.spoken = {**named, "arms": arm_numbers, "return": self.spoken_choice}

    def steps(self, rng: Generator) -> Iterator[Pull]:
        arms = self.arms
        return epsilon_greedy(
            arms.bandit(rng), arms.counts, arms.totals, self.epsilon, rng, self.q0, self.others
        )

    def chances(self, Q: Vector, t: int) -> Vector:
        return epsilon_odds(Q, self.epsilon(t), self.others)

    def opening(self) -> str:
        among = "one of the other arms" if self.others else "any arm, perhaps that same one"
        return f"Each round pulls the arm with the best estimate or, with chance ε, {among}. Ties break at random."

    def narration(self, moment: Moment[Pull]) -> str:
        step, names = moment.step, self.arms.names
        Q, arm = step.Q[0], int(step.arm[0])
        tied = int((Q.max() == Q).sum())
        if Q[arm] < Q.max():
            why = f"explores: arm {names[int(Q.argmax())]} has a better estimate"
        else:
            why = "exploits: it has the best estimate" if tied == 1 else f"breaks a tie among {tied} arms"
        return f"Pulling arm {names[arm]} {why}. It paid {num(step.reward[0])}."

    def working(self, moment: Moment[Pull]) -> Working:
        step, Q = moment.step, moment.step.Q[0]
        if (Q.max() == Q).sum() > 1:
            return [self.formula, self.running_mean(step)]
        chance, epsilon = self.drawn_with(step)[Q.argmax()], self.epsilon(step.t)
        if self.others:
            share = Calc(self.formula, "1 - eps", chance, {"eps": epsilon})
        else:
            share = Calc(self.formula, "1 - eps + eps/N", chance, {"eps": epsilon, "N": len(Q)})
        return [share, self.running_mean(step)]
