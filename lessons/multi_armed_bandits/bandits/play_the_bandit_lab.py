"""A bandit for the learner to play against the algorithms."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

from algorithms.bandits.by_hand import follow
from algorithms.bandits.exploration import epsilon_greedy, estimates
from algorithms.bandits.regret import gaps_of, pseudo_regret
from algorithms.bandits.thompson import BetaBelief, thompson
from algorithms.bandits.ucb1 import ucb1
from algorithms.problems.bandit import Round, scripted, tally
from lessons.kit import (
    Axis,
    Bars,
    Calc,
    InputError,
    Integer,
    Label,
    Listing,
    Mark,
    Moment,
    Moves,
    Plot,
    Points,
    Predict,
    Preset,
    Setup,
    Tally,
    Text,
    count,
    num,
    numbered,
)
from lessons.kit.legacy import Run, View, old_lab


def read_moves(text: str) -> list[int]:
    if not re.fullmatch("[1-9]*", text):
        raise InputError("Write moves as arm numbers with nothing between them, such as 1231.")
    return [int(digit) - 1 for digit in text]


MOVES = Text("moves", "", "The arms that you have pulled, in order", "123112333323", read_moves, 500)
ARMS = Integer("arms", 4, "How many arms there are; the seed hides their means", 3, 9)
PULLS = Integer("pulls", 40, "The horizon T, after which the means are shown", 12, 300)
PLAYERS = ("you", "ε-greedy", "UCB1", "Thompson")


def start(setup: Setup) -> Run[Round]:
    N, T, moves = setup[ARMS], setup[PULLS], read_moves(setup[MOVES])
    if max(moves, default=0) >= N:
        raise InputError(f"There is no arm {max(moves) + 1}; the arms are 1 to {N}.")
    if len(moves) > T:
        raise InputError(f"The game ends after {T} pulls; clear moves and change the seed to play again.")
    means = setup.rng().choice(np.arange(1, 10) / 10, N, replace=False)
    wins = setup.rng(1).random((T, N)) < means  # one table for every player, so that they share their luck
    nothing, places, gaps = np.zeros((1, N)), np.arange(N), gaps_of(means)
    strategies: tuple[Iterator[Any], ...] = (
        epsilon_greedy(scripted(wins), nothing, nothing, lambda t: 0.1, setup.rng(2)),
        ucb1(scripted(wins), nothing, nothing),
        thompson(scripted(wins), nothing, nothing, BetaBelief(), setup.rng(3)),
    )
    rivals = [[(step.counts[0], step.totals[0]) for step in islice(steps, T)] for steps in strategies]

    def scores(now: Round) -> tuple[list[float], list[float]]:
        """Each player's winnings and pseudo-regret."""
        mine = (now.counts[0], now.totals[0])
        players = [mine, *(rival[now.t - 1] if now.t else mine for rival in rivals)]
        return [float(won.sum()) for _, won in players], [float(pseudo_regret(n, gaps)) for n, _ in players]

    def arms_plot(now: Round) -> Plot:
        Q, pulled = estimates(now.counts, now.totals)[0], now.arm[: min(now.t, 1)]
        marks: list[Mark] = [Bars(places, Q, "share of pulls paid", 0, 0.4)]
        marks += [
            Label(arm, 1.15, f"{won:.0f}/{n:.0f}" if n else "?", "accent" if arm in pulled else "text")
            for arm, (n, won) in enumerate(zip(now.counts[0], now.totals[0]))
        ]
        if now.t == T:
            marks.append(Points(places + 0.35, means, "true mean", 2, "◂"))
        return Plot(
            "Your wins / pulls",
            Axis.of("arm", [str(arm + 1) for arm in places]),
            Axis("share", 0, 1.2),
            marks,
        )

    def show(moment: Moment[Round]) -> View:
        now, (won, regret) = moment.now, scores(moment.now)
        board = Tally(f"Won after {now.t} of {T} pulls", PLAYERS, won, T, colours=[0, 1, 2, 3])
        if not now.t:
            text = (
                f"Each arm pays 1 or 0, with a hidden chance. Press 1 to {N} to pull one: "
                f"you have {T} pulls, as do three algorithms."
            )
            return View([arms_plot(now), board], [r"L_T = \sum_i N_i \Delta_i"], text)
        arm = int(now.arm[0])
        values = {"won": moment.before.totals[0, arm], "r": now.reward[0], "n": moment.before.counts[0, arm]}
        new = estimates(now.counts, now.totals)[0, arm]
        calc = Calc(r"\hat R = \text{wins}/\text{pulls}", "(won + r)/(n + 1)", new, values, f"arm {arm + 1}")
        ask = Predict(
            f"Arm {arm + 1} had paid @won in @n pulls, and now pays @r. What is its mean reward?", calc
        )
        if now.t < T:
            text = f"Arm {arm + 1} paid {num(now.reward[0])}. You have {count(T - now.t, 'pull')} left."
            return View([arms_plot(now), board], [calc], text, ask)
        terms = " + ".join(f"N{i}*gap{i}" for i in places)
        total = Calc(
            r"L_T = \sum_i N_i \Delta_i",
            terms,
            regret[0],
            numbered("N", now.counts[0]) | numbered("gap", gaps),
        )
        rows = [(name, num(paid), f"{lost:.1f}") for name, paid, lost in zip(PLAYERS, won, regret)]
        text = (
            f"The game is over. Arm {means.argmax() + 1} was the best, with mean {num(means.max())}. "
            f"Your pseudo-regret is {num(regret[0])}."
        )
        return View(
            [arms_plot(now), Listing("The final score", ["", "won", "pseudo-regret"], rows, [0])],
            [total],
            text,
            ask,
        )

    def result(end: Moment[Round]) -> dict[str, object]:
        won, regret = scores(end.now)
        shown = {"means": means, "regret": dict(zip(PLAYERS, regret))} if end.n == T else {}
        return {"won": dict(zip(PLAYERS, won)), **shown}

    first = Round(0, np.zeros(1, np.intp), np.zeros(1), nothing, nothing)
    return Run(first, lambda rng: follow(scripted(wins), N, moves), T, show, result, subject="hidden arms")


LAB = old_lab(
    "play-the-bandit",
    "Play the bandit",
    [MOVES, ARMS, PULLS],
    start,
    [follow, tally],
    [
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
    ],
    moves=Moves("moves", "123456789", "pull"),
)
