"""The drill of “Policy iteration”."""

from random import Random

import numpy as np

from algorithms.planning.bellman import action_values, best_actions
from algorithms.problems.mdp import Outcome, from_outcomes
from lessons.kit import (
    Choose,
    Compute,
    Drill,
    LabLink,
    Mistake,
    Option,
    Question,
    Redraw,
    csv,
    factor,
    table,
    tex,
)
from lessons.views.plans import (
    LOOK_AHEAD,
    MDP_COLUMNS,
)


def greedy_improvement(random: Random) -> Question:
    gamma, names = random.choice([0.5, 0.8, 0.9]), ["a", "b", "c"]
    V = np.array([0.0, *random.sample(range(-10, 21, 2), 2)])
    rows = [
        (name, random.randint(-3, 5), p) for name, p in zip(names, random.sample([0, 0.2, 0.5, 0.8, 1], 3))
    ]
    outcomes: list[Outcome] = []
    for name, reward, p in rows:
        outcomes += [("s", name, "x", p, reward), ("s", name, "y", round(1 - p, 1), reward)]
    mdp = from_outcomes(outcomes, ["s", "x", "y"])
    Q = action_values(mdp, V, gamma)[0]
    best = best_actions(Q[None], mdp.allowed[:1])[0]
    if best.sum() > 1:
        raise Redraw
    mistakes = [
        Mistake(
            "left out the discount", action_values(mdp, V, 1)[0], r"The next value is multiplied by $\gamma$."
        ),
        Mistake(
            "discounted the reward", gamma * action_values(mdp, V, 1)[0], "The first reward counts in full."
        ),
    ]
    sums = [
        rf"- $Q(s,{name}) = {reward} + {gamma}({tex(p)} \cdot {factor(V[1])} + {tex(1 - p)} \cdot {factor(V[2])})"
        f" = {tex(value)}$"
        for (name, reward, p), value in zip(rows, Q)
    ]
    # Paying x's and y's values on leaving them gives the lab these same action values.
    outcomes += [("x", "leave", "end", 1, V[1]), ("y", "leave", "end", 1, V[2])]
    return Question(
        rf"A policy has been evaluated: $V(x) = {tex(V[1])}$ and $V(y) = {tex(V[2])}$, with $\gamma = {gamma}$. "
        "State $s$ has three actions."
        + table(
            ["action", "$R(s, \\cdot)$", "$P(x)$", "$P(y)$"], [[f"${a}$", r, p, 1 - p] for a, r, p in rows]
        ),
        [
            Compute("What are $Q(s,a)$, $Q(s,b)$ and $Q(s,c)$?", Q, 2, mistakes),
            Choose(
                "Which action does the improved policy take in $s$?",
                [
                    Option(f"${name}$", bool(top), "Another action has a higher $Q$.")
                    for name, top in zip(names, best)
                ],
                shuffle=False,
            ),
        ],
        f"Look one step ahead, with ${LOOK_AHEAD}$:\n\n" + "\n".join(sums) + "\n\n"
        f"The greedy action is the one with the highest value, ${names[int(best.argmax())]}$.",
        "Each action's value is its reward, plus the discounted average of where it leads.",
        LabLink(
            "policy-iteration",
            {"gamma": gamma},
            csv(MDP_COLUMNS, outcomes),
        ),
    )


DRILLS = [Drill("greedy-improvement", "Improve a policy", greedy_improvement)]
