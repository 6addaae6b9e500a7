"""The policy-evaluation lab, and drills on the Bellman equations."""

from dataclasses import replace
from random import Random

import numpy as np

from algorithms.errors import Unsolvable
from algorithms.planning.bellman import action_values
from algorithms.planning.policy_evaluation import (
    Sweep,
    exact_values,
    in_place_sweeps,
    policy_evaluation,
    two_array_sweeps,
)
from algorithms.problems.mdp import Outcome, from_outcomes
from lessons.kit.charts import Axis, Plot
from lessons.kit.drill import Drill, Redraw, csv, table
from lessons.kit.lab import Lab, Moment, Preset, Run, Setup, Versus, View
from lessons.kit.params import Choice, Number
from lessons.kit.questions import Compute, LabLink, Mistake, Question
from lessons.kit.working import Predict, factor, num, tex
from lessons.views.plans import (
    EVALUATE,
    MDP_COLUMNS,
    POLICY,
    PROBLEM,
    about,
    busiest,
    policy_backup,
    problem,
    read_policy,
    solution,
)
from lessons.views.worlds import GAMMA, MAP, SLIP

SWEEP = Choice("sweep", "two-array", "Read the last sweep's values, or the newest", ("two-array", "in-place"))
THETA = Number("theta", 0.001, "Sweeps stop once no value moves by more than θ, or after 1,000", 1e-9, 100)
MOST_SWEEPS = 1000


def start(setup: Setup) -> Run[Sweep]:
    world, gamma = problem(setup)
    mdp, in_place = world.mdp, setup[SWEEP] == "in-place"
    policy = read_policy(setup[POLICY], mdp, gamma)
    first = Sweep(policy, np.zeros_like(mdp.R), np.zeros(len(mdp.states)), 0)
    try:
        exact = exact_values(mdp, policy, gamma)
    except Unsolvable:  # the first step says why
        exact = np.full(len(mdp.states), np.nan)
    solvable = np.isfinite(exact).all()
    span = (min(exact.min(), 0), max(exact.max(), 0)) if solvable else (0, 1)
    size = max(-span[0], span[1]) or 1
    y = Axis("largest error", 1e-4 * size, 2 * size, log=True)
    arrows = policy > 0 if (policy != mdp.uniform_policy()).any() else None
    target = [world.chart("The linear solve", exact, arrows, span=span)] if solvable else []

    def show(moment: Moment[Sweep]) -> View:
        now, before = moment.now, moment.before
        moved = np.abs(now.V - before.V)
        s = busiest(mdp, moved)
        marked = np.arange(len(moved)) == s if moment.n and not now.exact else None
        x = Axis.steps(moment.n, MOST_SWEEPS, "sweep")
        charts = [
            world.chart(
                "Exact values" if now.exact else f"After sweep {moment.n}", now.V, arrows, marked, span=span
            ),
            Plot("Distance to the solve", x, y, [moment.curve("error")]),
            *target,
        ]
        if not moment.n:
            name = "given" if setup[POLICY] else "uniform"
            return View(
                charts,
                [EVALUATE],
                f"Values start at 0. Each {setup[SWEEP]} sweep backs up every state under the {name} policy.",
            )
        read = now.V if now.exact else np.where(np.arange(len(moved)) < s * in_place, now.V, before.V)
        calc, given = policy_backup(world, s, policy, read, gamma, now.V[s])
        if now.exact:
            text = f"Solving (I − γP)V = R gives the limit at once. The sweeps had come within {num(now.change)}."
            return View(charts, [calc], text)
        text = f"The largest change was {num(now.change)}, in {world.place(s)}."
        text += " It read the new values of the states before it." * in_place
        return View(charts, [calc], text, Predict(f"{given} What is its new value?", calc, before.V[s]))

    return Run(
        first=first,
        steps=lambda rng: policy_evaluation(mdp, policy, first.V, gamma, setup[THETA], MOST_SWEEPS, in_place),
        limit=MOST_SWEEPS + 1,
        show=show,
        result=lambda end: solution(world, end.now.V, gamma),
        track=lambda step: {} if step.exact else {"error": np.abs(step.V - exact).max()},
        **about(world, gamma),
    )


LABS = [
    Lab(
        "policy-evaluation",
        "Policy evaluation",
        [
            replace(PROBLEM, default="corners"),
            GAMMA,
            SWEEP,
            POLICY,
            THETA,
            replace(SLIP, when={"policy": "up"}),
            MAP,
        ],
        start,
        [policy_evaluation, two_array_sweeps, in_place_sweeps, exact_values],
        [
            Preset(
                "In place is quicker",
                "Reading the newest values reaches the same −14, −20 and −22 in about two thirds of the sweeps.",
                {"gamma": 1},
                lambda run: (
                    0.6 < run.other.end.n / run.end.n < 0.7 and np.isclose(run.other.result["v"]["0,3"], -22)
                ),
                Versus({"sweep": "in-place"}),
            ),
            Preset(
                "Value is not reward",
                "Cell A pays 10 but is worth less, since it leads to the edge. Cell B pays 5 and is worth more.",
                {"world": "jumps"},
                lambda run: run.result["v"]["0,1"] < 10 and run.result["v"]["0,3"] > 5,
            ),
            Preset(
                "It never ends",
                "Always going up, most cells push at the top edge for ever. With γ = 1 they have no value.",
                {"policy": "up", "gamma": 1},
                lambda run: run.end.stopped == "diverged",
            ),
        ],
        file="mdp",
    )
]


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
