"""The drill of “Monte Carlo prediction”."""

from random import Random

from algorithms.reinforcement.monte_carlo import mc_prediction, returns
from lessons.kit import Compute, Drill, Mistake, Question, Redraw, tex
from lessons.model_free import by_hand


def mc_estimate(random: Random) -> Question:
    gamma = random.choice([1, 1, 0.5])
    rewards = (-2, -1, 0, 1, 2, 3) if gamma == 1 else (-4, 0, 4, 8)
    recordings = [by_hand.draw_episode(random, length, 2, rewards) for length in (4, 3, 2)]
    episodes = by_hand.episodes_of(recordings)
    if len(set(recordings[0].states)) < 2:
        raise Redraw

    def estimate(first: bool, gamma: float) -> tuple[float, ...]:
        return list(mc_prediction(episodes, (0, 0), gamma, first))[-1].V

    def working(first: bool) -> str:
        steps = list(mc_prediction(episodes, (0, 0), gamma, first))
        used = [[x.v for step in steps for x in step.samples if step.episode[x.t].s == s] for s in (0, 1)]
        return "\n".join(f"- $V({name})$ is the {by_hand.mean_of(G)}." for name, G in zip("AB", used))

    def part(first: bool, other: Mistake) -> Compute:
        answer = estimate(first, gamma)
        slips = by_hand.telling(
            answer,
            Mistake(
                "averaged single rewards", estimate(first, 0), "A return runs to the end of the episode."
            ),
            Mistake(
                "left out the discount", estimate(first, 1), r"Each later reward gains a factor $\gamma$."
            ),
        )
        prompt = f"What are the {'first' if first else 'every'}-visit estimates of $V(A)$ and $V(B)$?"
        return Compute(prompt, answer, 2, [other, *slips])

    G = [returns(episode, gamma) for episode in episodes]
    undiscounted = Mistake(
        "left out the discount", returns(episodes[0], 1), r"Use $v_t = r_{t+1} + \gamma v_{t+1}$."
    )
    every = Mistake(
        "counted every visit", estimate(False, gamma), "Take one return a state from each episode."
    )
    once = Mistake(
        "counted first visits only", estimate(True, gamma), "Each visit gives a return of its own."
    )
    return Question(
        f"A policy gave three episodes, written as state, reward, state, …{by_hand.chains(recordings)}"
        rf"Use Monte Carlo with plain means, and $\gamma = {gamma}$.",
        [
            Compute(
                "What are the returns from the four visits of episode 1, in order?",
                G[0],
                2,
                by_hand.telling(G[0], undiscounted),
            ),
            part(True, every),
            part(False, once),
        ],
        r"Work back from each end, with $v_t = r_{t+1} + \gamma v_{t+1}$. The returns are "
        f"${tex(G[0])}$, ${tex(G[1])}$ and ${tex(G[2])}$.\n\n"
        f"First-visit keeps a state's earliest return in each episode:\n\n{working(True)}\n\n"
        f"Every-visit keeps them all:\n\n{working(False)}",
        "Write the return under every visit first, working back from the end of each episode.",
        by_hand.link("mc-prediction", {"gamma": gamma}, recordings),
    )


DRILLS = [Drill("mc-estimate", "Monte Carlo estimates", mc_estimate)]
