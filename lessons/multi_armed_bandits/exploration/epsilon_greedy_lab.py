"""The lab “ε-greedy”."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Vector
from algorithms.bandits.exploration import Pull, choose, epsilon_greedy, epsilon_odds
from lessons.kit import (
    Calc,
    Chart,
    Choice,
    Colour,
    InputError,
    Knob,
    Moment,
    Number,
    Panels,
    Pick,
    Plot,
    Predict,
    Questions,
    Row,
    Rows,
    Setup,
    Tracked,
    Working,
    count,
    num,
)
from lessons.multi_armed_bandits.arm_rows import ArmRows
from lessons.multi_armed_bandits.arms import BANDIT, MANY_RUNS, PULLS, opening_means
from lessons.multi_armed_bandits.exploration import coin
from lessons.multi_armed_bandits.exploration.presets import EPSILON_PRESETS
from lessons.multi_armed_bandits.exploration.random_exploration import DECAY, Q0, RandomExploration, fading
from lessons.multi_armed_bandits.meters import decimal
from lessons.multi_armed_bandits.raster import ROUNDS, raster
from lessons.multi_armed_bandits.strategy import rivals_of

EPSILON = Number("epsilon", 0.3, "The chance of exploring; 0 is greedy", 0, 1, with_file="0.1")
EXPLORE = Choice("explore", "all", "Explore among all N arms, or only the N − 1 others", ("all", "others"))
PULLS_KEY: list[tuple[str, Colour]] = [
    ("each pull and its reward:  ", "muted"),
    ("■ greedy  ", coin.EXPLOIT),
    ("■ random", coin.EXPLORE),
]


class EpsilonGreedy(RandomExploration):
    title = "ε-greedy"
    params = [BANDIT, opening_means(0.9, 0.3, 0.6), EPSILON, EXPLORE, DECAY, Q0, PULLS, MANY_RUNS]
    knob = Knob(EPSILON, "ε", [0, 0.05, 0.1, 0.2, 0.3, 0.5, 0.8, 1])
    rules, loops = [choose], [epsilon_greedy]
    idle = "in which a greedy pull moved no estimate"
    presets = EPSILON_PRESETS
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
        self.spoken = {**named, "return": self.spoken_choice}
        self.frame = ArmRows(
            self.arms,
            replace(self.arms.reward_axis, label=""),
            "",
            [("█ estimate Q", 0), ("█ gained", "now"), ("░ lost", "muted")],
        )

    def steps(self, rng: Generator) -> Iterator[Pull]:
        arms = self.arms
        return epsilon_greedy(
            arms.bandit(rng), arms.counts, arms.totals, self.epsilon, rng, self.q0, self.others
        )

    def chances(self, Q: Vector, t: int) -> Vector:
        return epsilon_odds(Q, self.epsilon(t), self.others)

    def at_random(self, step: Pull) -> bool:
        """Whether the first run's coin called for a random arm."""
        return step.coin is not None and bool(step.coin[0] < self.epsilon(step.t))

    def changes(self, step: Pull) -> bool:
        """A greedy pull that moves no estimate has nothing to show."""
        return self.runs > 1 or self.at_random(step) or bool(self.effect(step))

    def track(self, step: Pull | None) -> Tracked:
        tossed = {"random": np.full(self.runs, self.at_random(step))} if step else {}
        return {**super().track(step), **tossed}

    def picture(self, moment: Moment[Pull]) -> list[Chart]:
        step = moment.now
        rows = self.estimate_rows(moment.before, step)
        rows = [self.tagged(row, arm, moment) for arm, row in enumerate(rows)]
        arms = self.frame.chart("", rows, int(step.arm[0]) if step else None)
        fills = [coin.EXPLORE if random else coin.EXPLOIT for random in moment.values("random")[-ROUNDS:]]
        panels: list[Chart] = [self.toss(self.headline(moment), step), arms]
        tape = raster(self.arms, moment, PULLS_KEY, fills)
        shares = (4, 8, 5) if tape else (4, 13)
        return [Panels([*panels, *tape], shares, down=True), *self.progress(moment)]

    def toss(self, title: str, step: Pull | None) -> Plot:
        if step is None or step.coin is None:
            return coin.coin_plot(title, self.epsilon(self.arms.played + 1), None)
        return coin.coin_plot(title, self.epsilon(step.t), step.coin[0])

    def tagged(self, row: Row, arm: int, moment: Moment[Pull]) -> Row:
        """Says beside its estimate whether the arm was the greedy one as the coin was tossed."""
        Q, note = self.estimates_after(moment.before), row.notes[0]
        pieces = [(note, "text")] if isinstance(note, str) else note
        tag = "" if Q[arm] < Q.max() else "greedy" if (Q.max() == Q).sum() == 1 else "tied"
        tag = f"was {tag}" if tag and moment.now else tag
        return replace(row, notes=[[*pieces, (f" {tag:<10}", coin.EXPLOIT)]])

    def headline(self, moment: Moment[Pull]) -> str:
        if moment.now is None:
            return "Each round a coin, a random number from 0 to 1, decides how to choose"
        step, arm = moment.now, self.spoken_arm(moment.now.arm)
        if self.concludes(moment):
            random = count(int(moment.values("random").sum()), "random pull")
            return f"In the end {self.most_pulled(step)}; the coin called for {random}"
        if self.at_random(step):
            return f"The coin said explore: {arm} was picked at random, and {self.outcome(step)}"
        return f"The coin said exploit: {arm} had the best estimate, and {self.outcome(step)}"

    def opening(self) -> str:
        among = "one of the other arms" if self.others else "any arm, perhaps that same one"
        return (
            "The greedy arm is the one with the best estimate. "
            f"Each round pulls it or, with chance ε, {among}. "
            f"An untried arm counts as Q = {num(self.q0)}, and ties break at random."
        )

    def narration(self, moment: Moment[Pull]) -> str:
        step, Q = moment.step, moment.step.Q[0]
        if self.concludes(moment):
            if not self.epsilon(step.t):
                return "With ε = 0 an estimate that is too low is never corrected."
            return "Random pulls correct the estimates, but go on after the best arm is found."
        if not self.at_random(step):
            why = "A tie was broken at random." if (Q.max() == Q).sum() > 1 else "The greedy arm was pulled."
        elif Q[step.arm[0]] == Q.max():
            why = "The random pick fell on a greedy arm."
        else:
            why = f"The greedy {self.spoken_arm(Q.argmax())} was passed over."
        return f"{why} The estimate of {self.spoken_arm(step.arm)} {('stays', 'rises', 'falls')[self.effect(step)]}."

    def chance(self, step: Pull, arm: int) -> Calc:
        """An arm's chance in this round, when only one arm is greedy."""
        values = {"eps": self.epsilon(step.t), "N": len(self.arms.names)}
        if arm == step.Q[0].argmax():
            formula, expression = self.formula, "1 - eps" if self.others else "1 - eps + eps/N"
        else:
            share = "(N - 1)" if self.others else "N"
            formula, expression = rf"\pi(\text{{other}}) = \epsilon/{share}", f"eps/{share}"
        used = {name: value for name, value in values.items() if name in expression}
        return Calc(formula, expression, self.drawn_with(step)[arm], used, colours={"eps": coin.EXPLORE})

    def working(self, moment: Moment[Pull]) -> Working:
        step, Q = moment.step, moment.step.Q[0]
        if (Q.max() == Q).sum() > 1:
            return [self.running_mean(step)]
        arm = Q.argmax() if self.arms.played else step.arm[0]
        return [self.chance(step, int(arm)), self.running_mean(step)]

    def asked_on(self, moment: Moment[Pull]) -> Rows:
        """The estimates before the pull, with nothing that names the greedy arm."""
        return replace(self.frame, key=self.frame.key[:1]).chart(
            "The estimates before this round", self.estimate_rows(moment.before, moment.before)
        )

    def question(self, moment: Moment[Pull]) -> Questions:
        step, Q, estimates = moment.step, moment.step.Q[0], self.asked_on(moment)
        arm, name = int(step.arm[0]), self.arms.names[int(step.arm[0])]
        greedy = [index for index, value in enumerate(Q) if decimal(value) == decimal(Q.max())]
        which = Pick(
            "What does ε-greedy pull?",
            [*self.arms.labels, "a random arm"],
            [len(Q)] if self.at_random(step) else greedy,
            why="Only a coin below ε calls for a random arm.",
            picture=Panels([self.toss("The coin is tossed", step), estimates], (4, 13), down=True),
        )
        if len(greedy) == 1 and self.at_random(step):
            among = "the others" if self.others else "all arms"
            prompt = f"With ε = @eps shared among {among}, what chance had arm {name} before the toss?"
            return [which, Predict(prompt, self.chance(step, arm), picture=estimates)]
        new_mean = Predict(
            f"Arm {name} is pulled, and pays @r on its pull number @n. What is its new estimate?",
            self.running_mean(step),
            before=Q[arm],
            seen={"Q": Q[arm].round(2)},
            picture=estimates,
        )
        return [which, new_mean]
