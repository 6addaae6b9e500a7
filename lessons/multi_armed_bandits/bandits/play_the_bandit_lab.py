"""A bandit for the learner to play against the algorithms."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Vector
from algorithms.bandits.by_hand import follow
from algorithms.bandits.exploration import epsilon_greedy
from algorithms.bandits.regret import gaps_of, pseudo_regret
from algorithms.bandits.runs import estimates
from algorithms.bandits.thompson import BetaBelief, thompson
from algorithms.bandits.ucb1 import ucb1
from algorithms.problems.bandit import Round, scripted, tally
from lessons.kit import (
    Calc,
    Chart,
    InputError,
    Integer,
    Lab,
    Moment,
    Moves,
    Panels,
    Predict,
    Preset,
    Questions,
    Result,
    Setup,
    Tally,
    Text,
    Working,
    count,
    num,
    numbered,
)
from lessons.multi_armed_bandits.arms import arm_numbers
from lessons.multi_armed_bandits.bandits.game_picture import payouts, reckoning


def read_moves(text: str) -> list[int]:
    if not re.fullmatch("[1-9]*", text):
        raise InputError("Write moves as arm numbers with nothing between them, such as 1231.")
    return [int(digit) - 1 for digit in text]


MOVES = Text("moves", "", "The arms that you have pulled, in order", "123112333323", read_moves, 500)
ARMS = Integer("arms", 4, "How many arms there are; the seed hides their means", 3, 9)
PULLS = Integer("pulls", 40, "The horizon T, after which the means are shown", 12, 300)
PLAYERS = ("you", "ε-greedy", "UCB1", "Thompson")
REGRET = r"L = \sum_i N_i \Delta_i"
PRESETS = [
    Preset(
        "Only explore",
        "Taking the arms in turn learns all the means and uses none of them. Every algorithm has less regret.",
        {"moves": "1234" * 25, "pulls": 100},
        lambda run: max(run.result["regret"], key=run.result["regret"].get) == "you",
        seed=1,
    ),
    Preset(
        "Never explore",
        "Staying with one arm pays its gap in every round, and never shows that there is a better one.",
        {"moves": "1" * 100, "pulls": 100},
        lambda run: run.result["regret"]["you"] > 2 * run.result["regret"]["Thompson"],
        seed=1,
    ),
]


class PlayTheBandit(Lab[Round]):
    title = "Play the bandit"
    params = [MOVES, ARMS, PULLS]
    rules, loops = [tally, estimates], [follow]
    formulas = [REGRET]
    presets = PRESETS
    moves = Moves("moves", "123456789", "pull")
    subject = "hidden arms"
    spoken = {"arm": arm_numbers, "move": arm_numbers}

    def __init__(self, setup: Setup) -> None:
        N, T, self.chosen = setup[ARMS], setup[PULLS], read_moves(setup[MOVES])
        if max(self.chosen, default=0) >= N:
            raise InputError(f"There is no arm {max(self.chosen) + 1}; the arms are 1 to {N}.")
        if len(self.chosen) > T:
            raise InputError(f"The game ends after {T} pulls; clear moves and change the seed to play again.")
        self.N, self.limit = N, T
        self.means = setup.rng().choice(np.arange(1, 10) / 10, N, replace=False)
        # One table for every player, so that they share their luck.
        self.wins = setup.rng(1).random((T, N)) < self.means
        nothing = np.zeros((1, N))
        strategies: tuple[Iterator[Any], ...] = (
            epsilon_greedy(scripted(self.wins), nothing, nothing, lambda t: 0.1, setup.rng(2)),
            ucb1(scripted(self.wins), nothing, nothing),
            thompson(scripted(self.wins), nothing, nothing, BetaBelief(), setup.rng(3)),
        )
        self.opponents = [list(islice(steps, T)) for steps in strategies]

    def steps(self, rng: Generator) -> Iterator[Round]:
        return follow(scripted(self.wins), self.N, self.chosen)

    def tallies(self, step: Round | None) -> tuple[Vector, Vector]:
        """The pulls and the wins of each arm."""
        return (step.counts[0], step.totals[0]) if step else (np.zeros(self.N), np.zeros(self.N))

    def scores(self, step: Round | None) -> tuple[list[float], list[float]]:
        """Each player's winnings and pseudo-regret."""
        if step is None:
            return [0.0] * len(PLAYERS), [0.0] * len(PLAYERS)
        players = [step, *(steps[step.t - 1] for steps in self.opponents)]
        won = [float(player.totals.sum()) for player in players]
        return won, [float(pseudo_regret(player.counts[0], gaps_of(self.means))) for player in players]

    def picture(self, moment: Moment[Round]) -> list[Chart]:
        won, regret = self.scores(moment.now)
        arms: Chart
        if moment.n < self.limit:
            pulls = np.array(self.chosen[: moment.n])
            rewards = [self.wins[np.flatnonzero(pulls == arm), arm].tolist() for arm in range(self.N)]
            arms = payouts(rewards, moment.now)
            title, scores = f"Won after {moment.n} of {self.limit} pulls, on the same arms", won
            reach = max(10, *won)
        else:
            ending = f"Arm {self.means.argmax() + 1} was the best: each pull of another arm cost you its gap"
            arms = reckoning(ending, self.means, moment.step.counts[0])
            title, scores, reach = "Total pseudo-regret: less is better", regret, max(1, *regret)
        table = Tally(title, PLAYERS, np.round(scores, 1), reach, [0], ["now", "muted", "muted", "muted"])
        return [Panels([arms, table], (12, 5), down=True)]

    def opening(self) -> str:
        return (
            f"Each arm pays 1 or 0, with a hidden chance. Press 1 to {self.N} to pull one: "
            f"you have {self.limit} pulls, as do three algorithms."
        )

    def narration(self, moment: Moment[Round]) -> str:
        step, left = moment.step, self.limit - moment.n
        if left:
            return (
                f"Arm {step.arm[0] + 1} paid {num(step.reward[0])}, and you have {count(left, 'pull')} left. "
                "Will you pull the arm that looks best, or learn more about another?"
            )
        won, regret = self.scores(step)
        return (
            f"The game is over, and you won {won[0]:.0f}. "
            f"Arm {self.means.argmax() + 1} was the best, with mean {num(self.means.max())}. "
            f"Your pseudo-regret is {num(regret[0])}."
        )

    def new_mean(self, moment: Moment[Round]) -> Calc:
        step, arm, (counts, totals) = moment.step, int(moment.step.arm[0]), self.tallies(moment.before)
        values = {"won": totals[arm], "r": step.reward[0], "n": counts[arm]}
        new = estimates(step.counts, step.totals)[0, arm]
        return Calc(r"\hat R = \text{wins}/\text{pulls}", "(won + r)/(n + 1)", new, values, f"arm {arm + 1}")

    def working(self, moment: Moment[Round]) -> Working:
        return [self.new_mean(moment) if moment.n < self.limit else self.regret(moment)]

    def regret(self, moment: Moment[Round]) -> Calc:
        counts, gaps = moment.step.counts[0], gaps_of(self.means)
        terms = " + ".join(f"N{i}*gap{i}" for i in range(self.N))
        return Calc(REGRET, terms, pseudo_regret(counts, gaps), numbered("N", counts) | numbered("gap", gaps))

    def question(self, moment: Moment[Round]) -> Questions:
        if moment.n == self.limit:
            picture = reckoning("The game is over", self.means, moment.step.counts[0], summed=False)
            return [Predict("What is your pseudo-regret?", self.regret(moment), picture=picture)]
        arm = moment.step.arm[0] + 1
        prompt = f"Arm {arm} is pulled, and pays @r. What is its mean reward now?"
        return [Predict(prompt, self.new_mean(moment))]

    def result(self, end: Moment[Round]) -> Result:
        won, regret = self.scores(end.now)
        shown = {"means": self.means, "regret": dict(zip(PLAYERS, regret))} if end.n == self.limit else {}
        return {"won": dict(zip(PLAYERS, won)), **shown}
