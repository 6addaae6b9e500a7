"""The drill that traces SARSA or Q-learning by hand."""

from collections.abc import Callable
from random import Random

import numpy as np

from algorithms.problems.experience import TERMINAL, Replay
from algorithms.reinforcement.action_update import Update
from algorithms.reinforcement.q_learning import q_learning
from algorithms.reinforcement.sarsa import sarsa
from lessons.kit import Choose, Compute, Mistake, Option, Question, Redraw, factor, table, tex
from lessons.model_free import by_hand
from lessons.model_free.action_updates import Q_LEARNING, SARSA


def trace_question(random: Random, on_policy: bool) -> Question:
    """Six updates by hand, on an episode for which SARSA and Q-learning disagree."""
    alpha, gamma = random.choice([(0.5, 1), (0.5, 0.5), (0.5, 0.8), (0.2, 1), (0.1, 1)])
    episode = by_hand.draw_episode(random, 6, 2, (-4, 0, 4, 8) if alpha == 0.5 else (-10, 0, 10, 20))
    states, actions, rewards = episode
    if len(set(zip(states, actions))) < 4:
        raise Redraw

    def trace(on_policy: bool, alpha: float, gamma: float) -> list[Update]:
        replay = Replay([episode])
        return list((sarsa if on_policy else q_learning)(replay, replay.action, [(0, 0)] * 2, alpha, gamma))

    steps = trace(on_policy, alpha, gamma)
    Q = np.asarray(steps[-1].Q)
    by_hand.require_short(np.array([step.Q for step in steps]))
    if np.isclose(*Q[0]) or np.allclose(Q, trace(not on_policy, alpha, gamma)[-1].Q):
        raise Redraw
    swapped = (
        ("used the best next action", "That is Q-learning. SARSA uses the action of the next step.")
        if on_policy
        else (
            "used the action taken next",
            "That is SARSA. Q-learning uses the larger value of the next state.",
        )
    )
    wrong = [
        (*swapped, trace(not on_policy, alpha, gamma)),
        ("left out the discount", r"The next value is multiplied by $\gamma$.", trace(on_policy, alpha, 1)),
        (
            "left out the next state's value",
            "The target is more than the reward.",
            trace(on_policy, alpha, 0),
        ),
        ("left out the step size", r"Move only a share $\alpha$ of the way.", trace(on_policy, 1, gamma)),
    ]

    def part(prompt: str, read: Callable[[list[Update]], list[float]]) -> Compute:
        mistakes = [Mistake(name, read(other), why) for name, why, other in wrong]
        return Compute(prompt, read(steps), 2, by_hand.telling(read(steps), *mistakes))

    def pair(s: int, a: int) -> str:
        return rf"Q({by_hand.STATES[s]}, \text{{{by_hand.ACTIONS[a]}}})"

    def ahead(step: Update) -> str:
        if on_policy or step.s_next == TERMINAL:
            return factor(step.ahead)
        return rf"\max{tex(step.q_next)}"

    lines = [
        rf"{t + 1}. ${pair(u.s, u.a)} = {tex(u.old)} + {alpha}({tex(u.r)} + {gamma} \cdot {ahead(u)} - "
        f"{factor(u.old)}) = {tex(u.Q[u.s][u.a])}$"
        for t, u in enumerate(steps)
    ]
    rows: list[list[object]] = [
        ["state", *(by_hand.STATES[s] for s in states)],
        ["action", *(by_hand.ACTIONS[a] for a in actions)],
        ["reward", *rewards],
    ]
    best = int(Q[0].argmax())
    options = [
        Option(name, a == best, "The other action has the higher value.")
        for a, name in enumerate(by_hand.ACTIONS)
    ]
    return Question(
        rf"Run {'SARSA' if on_policy else 'Q-learning'} on this episode, with $\alpha = {alpha}$ and "
        rf"$\gamma = {gamma}$. Both states have both actions, $Q$ starts at 0, and step 6 ends the episode."
        + table(["step", *range(1, 7)], rows),
        [
            part(
                "What new values do steps 1, 2 and 3 write, in order?",
                lambda us: [u.Q[u.s][u.a] for u in us[:3]],
            ),
            part(
                f"After step 6, what are ${pair(0, 0)}$, ${pair(0, 1)}$, ${pair(1, 0)}$ and ${pair(1, 1)}$?",
                lambda us: np.ravel(us[-1].Q).tolist(),
            ),
            Choose("Which action is then greedy in $A$?", options, shuffle=False),
        ],
        f"Apply ${SARSA if on_policy else Q_LEARNING}$, with the newest values and 0 after the end:\n\n"
        + "\n".join(lines)
        + f"\n\nThe table ends as ${tex(Q.ravel())}$, so the greedy action in $A$ is {by_hand.ACTIONS[best]}.",
        "Keep a 2×2 table, and change one entry a step. "
        + ("Look up the pair of the next step." if on_policy else "Look up the next state's larger value."),
        by_hand.link("sarsa" if on_policy else "q-learning", {"alpha": alpha, "gamma": gamma}, [episode]),
    )
