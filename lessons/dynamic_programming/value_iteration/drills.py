"""The drill of “Value iteration”."""

from itertools import islice
from random import Random

import numpy as np

from algorithms.planning.bellman import action_values
from algorithms.planning.value_iteration import optimal_sweeps
from algorithms.problems.mdp import Outcome, from_outcomes
from lessons.kit import Compute, Drill, LabLink, Mistake, Question, csv, factor, table, tex
from lessons.views.plans import (
    MDP_COLUMNS,
)


def value_sweep(random: Random) -> Question:
    gamma = random.choice([0.5, 0.8, 0.9])
    rows = [(s, a, random.randint(-2, 6), random.choice([0, 0.5, 1])) for s in "AB" for a in "xy"]
    outcomes: list[Outcome] = []
    for s, a, reward, p in rows:
        outcomes += [(s, a, to, chance, reward) for to, chance in (("A", p), ("B", 1 - p)) if chance]
    mdp = from_outcomes(outcomes, "AB")
    one, two = islice(optimal_sweeps(mdp, gamma), 2)
    in_place = [two.V[0], action_values(mdp, np.array([two.V[0], one.V[1]]), gamma)[1].max()]
    mistakes = [
        Mistake("averaged over the actions", two.Q.mean(axis=1), "Value iteration takes the best action."),
        Mistake(
            "left out the discount",
            action_values(mdp, one.V, 1).max(axis=1),
            r"$V_1$ is multiplied by $\gamma$.",
        ),
        Mistake("updated in place", in_place, "With two arrays, B reads $V_1(A)$, not the new $V_2(A)$."),
    ]
    sums = "\n".join(
        rf"- $Q({s},{a}) = {reward} + {gamma}({tex(p)} \cdot {factor(one.V[0])} + {tex(1 - p)} \cdot "
        rf"{factor(one.V[1])}) = {tex(q)}$"
        for (s, a, reward, p), q in zip(rows, two.Q.ravel())
    )
    return Question(
        rf"Run value iteration from $V_0 = 0$ with $\gamma = {gamma}$. Use two arrays: each sweep reads only "
        "the values of the sweep before."
        + table(["state", "action", "$R$", "$P(A)$", "$P(B)$"], [[s, a, r, p, 1 - p] for s, a, r, p in rows]),
        [
            Compute("What are $V_1(A)$ and $V_1(B)$?", one.V, None),
            Compute("What are $V_2(A)$ and $V_2(B)$?", two.V, 2, mistakes),
        ],
        f"With $V_0 = 0$ only the rewards count, so $V_1 = {tex(one.V)}$, the best of each state. Then:\n\n"
        f"{sums}\n\nThe larger in each state gives $V_2 = {tex(two.V)}$.",
        "For each action add the reward to the discounted average of the old values, then take the larger.",
        LabLink("value-iteration", {"gamma": gamma}, csv(MDP_COLUMNS, outcomes)),
    )


DRILLS = [Drill("value-sweep", "Two sweeps of value iteration", value_sweep)]
