"""The drill of “Bandits and regret”."""

from random import Random

import numpy as np

from algorithms.bandits.by_hand import follow
from algorithms.bandits.regret import gaps_of, pseudo_regret
from algorithms.problems.bandit import scripted
from lessons.kit import Compute, Drill, Mistake, Question, Redraw, table, tex


def regret(random: Random) -> Question:
    means = np.array(random.sample(range(1, 10), 3)) / 10
    moves, T = [random.randrange(3) for _ in range(8)], 8
    if len(set(moves)) < 3:
        raise Redraw
    wins = np.array([[random.random() < mean for mean in means] for _ in moves])
    rounds = list(follow(scripted(wins), 3, moves))
    counts, won, gaps = rounds[-1].counts[0], rounds[-1].totals.sum(), gaps_of(means)
    pseudo, realised = float(pseudo_regret(counts, gaps)), T * means.max() - won
    sums = " + ".join(rf"{tex(n)} \cdot {tex(gap)}" for n, gap in zip(counts, gaps))
    return Question(
        f"Three Bernoulli arms have the means ${tex(means)}$. A player made these pulls."
        + table(
            ["round", *range(1, T + 1)],
            [["arm", *(move + 1 for move in moves)], ["reward", *(step.reward[0] for step in rounds)]],
        ),
        [
            Compute(
                "What is the pseudo-regret of these pulls?",
                pseudo,
                1,
                [
                    Mistake(
                        "used the rewards received",
                        realised,
                        "Pseudo-regret uses the means of the arms pulled.",
                    ),
                    Mistake(
                        "counted each gap once",
                        gaps.sum(),
                        "A gap is paid every time that its arm is pulled.",
                    ),
                ],
            ),
            Compute(
                "What is the realised regret: the best arm's expected total, less the rewards received?",
                realised,
                1,
                [
                    Mistake(
                        "compared with a reward of 1 a round",
                        T - won,
                        "Even the best arm pays only its mean.",
                    )
                ],
            ),
        ],
        rf"The gaps are ${tex(gaps)}$ and the pulls ${tex(counts)}$, so the pseudo-regret is ${sums} = {tex(pseudo)}$."
        "\n\n"
        rf"The realised regret is ${T} \cdot {tex(means.max())} - {tex(won)} = {tex(realised)}$. "
        "It includes luck, and can be negative.",
        "Count the pulls of each arm, and find how far its mean is below the best.",
    )


DRILLS = [Drill("regret", "Regret of a run", regret)]
