"""The drills of “Value functions”."""

from random import Random

import numpy as np

from algorithms.planning.bellman import action_values
from algorithms.planning.policy_evaluation import (
    exact_values,
    two_array_sweeps,
)
from algorithms.problems.mdp import Outcome, from_outcomes
from lessons.kit import (
    Compute,
    Drill,
    LabLink,
    Mistake,
    Question,
    Redraw,
    carried,
    csv,
    factor,
    solving,
    table,
    tex,
)
from lessons.views.plans import (
    MDP_COLUMNS,
)


def bellman_backup(random: Random) -> Question:
    gamma, pick = random.choice([0.5, 0.8, 0.9]), random.choice([0.2, 0.4, 0.6, 0.8])
    V = np.array([0.0, *random.sample(range(-10, 21, 5), 2)])
    rows = [(a, random.randint(-3, 5), p) for a, p in zip("ab", random.sample([0, 0.2, 0.4, 0.6, 0.8, 1], 2))]
    outcomes: list[Outcome] = [("s", a, to, q, r) for a, r, p in rows for to, q in (("x", p), ("y", 1 - p))]
    mdp, policy = from_outcomes(outcomes, "sxy"), np.array([[pick, 1 - pick], [0, 0], [0, 0]])
    sweep = next(two_array_sweeps(mdp, policy, V, gamma))
    Q, plain = sweep.Q[0], action_values(mdp, V, 1)[0]
    sums = "\n".join(
        rf"- $Q^\pi(s,{a}) = {r} + {gamma}({tex(p)} \cdot {factor(V[1])} "
        rf"+ {tex(1 - p)} \cdot {factor(V[2])}) = {tex(q)}$"
        for (a, r, p), q in zip(rows, Q)
    )
    return Question(
        rf"State $s$ leads to $x$ or $y$, with $V^\pi(x) = {tex(V[1])}$ and $V^\pi(y) = {tex(V[2])}$. "
        rf"The discount is $\gamma = {gamma}$."
        + table(
            ["action", r"$\pi$", "$R$", "$P(x)$", "$P(y)$"],
            [[f"${a}$", chance, r, p, 1 - p] for (a, r, p), chance in zip(rows, policy[0])],
        ),
        [
            Compute(
                r"What are $Q^\pi(s,a)$ and $Q^\pi(s,b)$?",
                Q,
                2,
                [
                    Mistake("left out the discount", plain, r"The next value is multiplied by $\gamma$."),
                    Mistake("discounted the reward", gamma * plain, "The first reward counts in full."),
                ],
            ),
            Compute(
                r"What is $V^\pi(s)$?",
                sweep.V[0],
                2,
                [
                    Mistake(
                        "took the best action",
                        Q.max(),
                        r"The max belongs to $V^*$. $V^\pi$ averages under $\pi$.",
                    ),
                    Mistake("weighed the actions equally", Q.mean(), r"Weigh them by $\pi(a \mid s)$."),
                ],
            ),
        ],
        f"{sums}\n\n"
        rf"Then $V^\pi(s) = {tex(pick)} \cdot {factor(Q[0])} "
        rf"+ {tex(1 - pick)} \cdot {factor(Q[1])} = {tex(sweep.V[0])}$.",
        "Average over the next states first, and over the actions second.",
    )


def bellman_system(random: Random) -> Question:
    gamma = random.choice([0.5, 0.8])
    p, q = (random.choice([0, 0.25, 0.5, 0.75, 1]) for _ in "AB")
    P, R = np.array([[p, 1 - p], [q, 1 - q]]), np.array([random.randint(-4, 8) for _ in "AB"])
    outcomes: list[Outcome] = [
        (s, "go", to, float(P[i, j]), int(R[i]))
        for i, s in enumerate("AB")
        for j, to in enumerate("AB")
        if P[i, j]
    ]
    mdp = from_outcomes(outcomes, "AB")
    V, system = exact_values(mdp, mdp.uniform_policy(), gamma), np.eye(2) - gamma * P
    if not np.allclose(V, V.round(1)) or (p, q) == (1, 0):
        raise Redraw
    equations = "\n".join(
        rf"- $V({s}) = {r} + {gamma}({tex(row[0])}\,V(A) + {tex(row[1])}\,V(B))$"
        for s, r, row in zip("AB", R, P)
    )
    (a, b), (c, d) = system
    return Question(
        rf"A fixed policy gives this chain. $R$ is paid on leaving a state, and $\gamma = {gamma}$."
        + table(["from", "$R$", "to A", "to B"], [[s, r, *row] for s, r, row in zip("AB", R, P)]),
        [
            carried(
                Compute(
                    r"What are $V^\pi(A)$ and $V^\pi(B)$?",
                    V,
                    2,
                    [
                        Mistake(
                            "stopped after two rewards",
                            R + gamma * P @ R,
                            "The right side holds $V$ itself, not $R$.",
                        ),
                        Mistake(
                            "transposed the transitions",
                            np.linalg.solve(system.T, R),
                            "Row $s$ holds the chances out of $s$.",
                        ),
                        Mistake("discounted the reward", gamma * V, "The first reward counts in full."),
                    ],
                ),
                *solving(system, R),
            )
        ],
        f"Write the Bellman equation of each state:\n\n{equations}\n\n"
        rf"That is $(I - \gamma P)V = R$, with determinant ${tex(a * d - b * c)}$:"
        f"\n\n$$V = \\frac{{1}}{{{tex(a * d - b * c)}}} {tex([[d, -b], [-c, a]])} "
        f"{tex(R[:, None])} = {tex(V[:, None])}$$",
        "There are two linear equations in two unknowns.",
        LabLink("policy-evaluation", {"gamma": gamma}, csv(MDP_COLUMNS, outcomes)),
    )


DRILLS = [
    Drill("bellman-backup", "One Bellman backup", bellman_backup),
    Drill("bellman-system", "Solve a Bellman system", bellman_system),
]
