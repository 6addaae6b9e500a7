"""The drills of “Markov decision processes”."""

import math
from itertools import pairwise
from random import Random

import numpy as np

from algorithms.planning.chains import estimate_model, state_distributions, trajectory_probability
from algorithms.problems.mdp import Outcome, from_outcomes
from lessons.kit import Compute, Drill, Mistake, Question, Redraw, table, tex


def trajectory(random: Random) -> Question:
    x = [random.choice([0.2, 0.4, 0.5, 0.6, 0.8]) for _ in "AB"]
    rows = [(s, a, random.choice([0.1, 0.2, 0.5, 0.8, 0.9])) for s in "AB" for a in "xy"]
    outcomes: list[Outcome] = [(s, a, to, q, 0) for s, a, p in rows for to, q in (("A", p), ("B", 1 - p))]
    mdp, policy = from_outcomes(outcomes, "AB"), np.array([[p, 1 - p] for p in x])
    states, actions = [0, random.randrange(2), random.randrange(2)], [random.randrange(2) for _ in range(2)]
    answer = trajectory_probability(mdp, policy, states, actions)
    if answer < 0.01:
        raise Redraw
    picks = [policy[s, a] for s, a in zip(states, actions)]
    moves = [mdp.probability[s, a, to] for (s, to), a in zip(pairwise(states), actions)]
    step = next(state_distributions(mdp, policy, np.array([1.0, 0]))).d[1]
    to_b = mdp.probability[0, :, 1]
    written = "A" + "".join(f", {'xy'[a]}, {'AB'[s]}" for a, s in zip(actions, states[1:]))
    product = r" \cdot ".join(tex(p) for pair in zip(picks, moves) for p in pair)
    return Question(
        r"An agent starts in A and follows $\pi$."
        + table(
            ["$s$", "$a$", r"$\pi(a \mid s)$", r"$P(A \mid s,a)$", r"$P(B \mid s,a)$"],
            [[s, a, pick, p, 1 - p] for (s, a, p), pick in zip(rows, policy.ravel())],
        ),
        [
            Compute(
                f"What is the probability of the trajectory {written}?",
                answer,
                4,
                [
                    Mistake("left out the policy", math.prod(moves), "The actions are drawn at random too."),
                    Mistake(
                        "left out the transitions",
                        math.prod(picks),
                        "The next states are drawn at random too.",
                    ),
                ],
            ),
            Compute(
                "What is the probability of being in B after one step?",
                step,
                2,
                [Mistake("left out the policy", to_b.sum(), r"Weigh each action by $\pi(a \mid A)$.")],
            ),
        ],
        rf"Multiply $\pi(a \mid s)$ and $P(s' \mid s,a)$ along the way: ${product} = {tex(answer)}$."
        "\n\nWhen the action is not given, add over it: "
        rf"${tex(x[0])} \cdot {tex(to_b[0])} + {tex(1 - x[0])} \cdot {tex(to_b[1])} = {tex(step)}$.",
        "Each step has two draws: the action, then the next state.",
    )


def estimate(random: Random) -> Question:
    seen: list[tuple[str, str, float, str]] = []
    lines = []
    for _ in range(3):
        states = ["A", *random.choices("AB", k=random.randint(2, 3)), "end"]
        episode = [(s, random.choice("xxy"), random.randint(0, 5), to) for s, to in pairwise(states)]
        lines.append("- " + " ".join(f"{s} ({a}, {r}) →" for s, a, r, _ in episode) + " end")
        seen += episode
    tried = [(r, to) for s, a, r, to in seen if (s, a) == ("A", "x")]
    from_a = [(r, to) for s, _, r, to in seen if s == "A"]
    hits = sum(to == "B" for _, to in tried)
    if len(tried) not in (4, 5) or not hits:
        raise Redraw
    mdp = estimate_model(seen, ["A", "B", "end"])
    x = mdp.actions.index("x")
    p, reward = mdp.expected(np.array([0.0, 1, 0]))[0, x], mdp.R[0, x]
    pooled, why = "pooled the actions", "Count only the times that x was taken in A."
    return Question(
        "In these episodes, each state is followed by (action, reward). Estimate the model by counting, with no "
        "smoothing.\n\n" + "\n".join(lines),
        [
            Compute(
                r"What is $\hat P(B \mid A, x)$?",
                p,
                2,
                [Mistake(pooled, sum(to == "B" for _, to in from_a) / len(from_a), why)],
            ),
            Compute(
                r"What is $\hat R(A, x)$?", reward, 2, [Mistake(pooled, np.mean([r for r, _ in from_a]), why)]
            ),
        ],
        f"Action x was taken in A {len(tried)} times, and led to {', '.join(to for _, to in tried)}. So "
        rf"$\hat P(B \mid A, x) = {hits}/{len(tried)} = {tex(p)}$, and $\hat R(A, x) = "
        f"({' + '.join(tex(r) for r, _ in tried)})/{len(tried)} = {tex(reward)}$.",
        "List every time that x was taken in A, the last step of an episode included.",
    )


DRILLS = [
    Drill("trajectory-probability", "The chance of a trajectory", trajectory),
    Drill("estimate-the-model", "Estimate P and R", estimate),
]
