"""The drills of “Monte Carlo control”."""

from random import Random

import numpy as np

from algorithms.reinforcement.epsilon_greedy import action_chances
from algorithms.reinforcement.importance_sampling import importance_sampling
from lessons.kit import Compute, Drill, Mistake, Question, Redraw, carried, factor, table, tex
from lessons.model_free import by_hand


def importance_weight(random: Random) -> Question:
    p, b = random.choice(
        [(0.8, 0.5), (0.75, 0.5), (0.25, 0.5), (0.6, 0.5), (0.4, 0.8), (0.6, 0.2), (0.5, 0.2)]
    )
    pi, behaviour = np.round([1 - p, p], 2), np.round([1 - b, b], 2)
    drawn = [by_hand.draw_episode(random, length, 1, (0, 1, 2, 3)) for length in (1, 2, 2)]
    recordings = [each._replace(states=range(len(each.states))) for each in drawn]
    if len({a for each in recordings for a in each.actions}) < 2:
        raise Redraw
    policies = np.tile(pi, (2, 1)), np.tile(behaviour, (2, 1))
    steps = list(importance_sampling(by_hand.episodes_of(recordings), *policies, 1))
    rho, G = np.array([step.rho for step in steps]), np.array([step.v for step in steps])
    by_hand.require_short(rho)
    ordinary, weighted = steps[-1].ordinary[0], steps[-1].weighted[0]
    inverted = Mistake("inverted the ratio", 1 / rho, "The target's chance goes on top.")
    plain = Mistake("left out the weights", G.mean(), "The plain mean estimates the behaviour's value.")
    by_weight = Mistake(
        "divided by the sum of the weights", weighted, "The ordinary estimate divides by $N$."
    )
    by_count = Mistake(
        "divided by the number of episodes", ordinary, r"The weighted one divides by $\sum \rho$."
    )
    rows = [
        [k, ", ".join(by_hand.ACTIONS[a] for a in each.actions), G[k - 1]]
        for k, each in enumerate(recordings, 1)
    ]
    lines = [
        rf"- $\rho_{k} = "
        + r" \cdot ".join(f"({pi[a]}/{behaviour[a]})" for a in each.actions)
        + f" = {tex(rho[k - 1])}$"
        for k, each in enumerate(recordings, 1)
    ]
    total = " + ".join(rf"{tex(w)} \cdot {factor(g)}" for w, g in zip(rho, G))
    return Question(
        f"In every state the behaviour policy goes right with chance {b}, and the target policy with chance {p}. "
        "Otherwise they go left. The behaviour played three whole episodes from $A$, never coming back to it:"
        + table(["episode", "actions", "return"], rows),
        [
            Compute("What are the three importance weights?", rho, 2, [inverted]),
            Compute("What is the ordinary estimate of the target's $V(A)$?", ordinary, 2, [plain, by_weight]),
            carried(
                Compute("What is the weighted estimate?", weighted, 2, [plain, by_count]),
                lambda carry: carry(rho / rho.sum()) @ G,
            ),
        ],
        "Multiply target over behaviour for each action taken:\n\n" + "\n".join(lines) + "\n\n"
        rf"Then $\sum \rho v = {total} = {tex(rho @ G)}$. Dividing by 3 gives the ordinary estimate, "
        rf"${tex(ordinary, 4)}$. Dividing by $\sum \rho = {tex(rho.sum())}$ gives the weighted one, "
        f"${tex(weighted, 4)}$.",
        "A weight is how much likelier the target was than the behaviour to take those actions.",
        by_hand.link(
            "importance-sampling", {"policy": pi.tolist(), "behaviour": behaviour.tolist()}, recordings
        ),
    )


def epsilon_greedy_odds(random: Random) -> Question:
    size, epsilon = random.choice(
        [(2, 0.1), (2, 0.3), (3, 0.3), (3, 0.6), (4, 0.2), (4, 0.4), (5, 0.1), (5, 0.5)]
    )
    Q = np.array(random.sample(range(-4, 11), size), dtype=float)
    best = np.arange(size) == Q.argmax()
    chances = np.array(action_chances(tuple(Q), epsilon))
    others_only = np.where(best, 1 - epsilon, epsilon / (size - 1))
    name, why = (
        "left the best action out of the random draw",
        r"The best action also gets its $\epsilon/|A|$.",
    )
    greedy = Mistake("took the best value", Q.max(), "The policy sometimes takes the other actions too.")
    terms = " + ".join(rf"{tex(p)} \cdot {factor(q)}" for p, q in zip(chances, Q))
    return Question(
        rf"With chance $\epsilon = {epsilon}$ a policy draws evenly from all the actions, the best one included. "
        "Otherwise it is greedy. In state $s$:"
        + table(["action", *(f"$a_{i + 1}$" for i in range(size))], [["$Q(s,a)$", *Q]]),
        [
            Compute(
                "What is the chance of each action, in order?", chances, 2, [Mistake(name, others_only, why)]
            ),
            Compute(
                r"What is $\sum_a \pi(a \mid s)\, Q(s,a)$, the value that it expects in $s$?",
                chances @ Q,
                2,
                [Mistake(name, others_only @ Q, why), greedy],
            ),
        ],
        rf"Each action gets $\epsilon/|A| = {tex(epsilon / size)}$, and the best gets $1 - \epsilon$ on top, "
        f"so the chances are ${tex(chances)}$.\n\nThe expected value is ${terms} = {tex(chances @ Q)}$.",
        r"Share $\epsilon$ among all the actions first, then give the rest to the best.",
    )


DRILLS = [
    Drill("epsilon-greedy-odds", "ε-greedy chances", epsilon_greedy_odds),
    Drill("importance-weight", "Importance weights", importance_weight),
]
