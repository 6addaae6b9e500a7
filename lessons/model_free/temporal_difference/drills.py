"""The drill of “Temporal difference”."""

from random import Random

from algorithms.reinforcement.monte_carlo import mc_prediction
from algorithms.reinforcement.temporal_difference import Backup, td0
from lessons.kit import Compute, Drill, Mistake, Question, Redraw, factor, tex
from lessons.model_free import by_hand
from lessons.model_free.temporal_difference.online import RULE


def td_trace(random: Random) -> Question:
    alpha, gamma = random.choice([(0.5, 1), (0.5, 0.5), (0.5, 0.8), (0.2, 1), (0.1, 1)])
    rewards = (-4, 0, 4, 8) if alpha == 0.5 else (-10, 0, 10, 20)
    recordings = [by_hand.draw_episode(random, length, 3, rewards) for length in (4, 2)]

    def trace(alpha: float, gamma: float) -> list[Backup]:
        return list(td0(by_hand.moves_of(recordings), (0, 0, 0), alpha, gamma))

    steps = trace(alpha, gamma)
    fifth = steps[4]
    if len(set(recordings[0].states)) < 3 or not (fifth.ahead and fifth.old) or fifth.target == fifth.old:
        raise Redraw
    by_hand.require_short([step.V for step in steps])
    by_hand.require_short([step.target for step in steps])
    mc = list(mc_prediction(by_hand.episodes_of(recordings), (0, 0, 0), gamma, False, alpha))

    def values(episode: int, last: int) -> Compute:
        mistakes = by_hand.telling(
            steps[last].V,
            Mistake(
                "left out the next state's value",
                trace(alpha, 0)[last].V,
                r"The target is $r + \gamma V(s')$.",
            ),
            Mistake("left out the discount", trace(alpha, 1)[last].V, r"$V(s')$ is multiplied by $\gamma$."),
            Mistake(
                "left out the step size", trace(1, gamma)[last].V, r"Move only a share $\alpha$ of the way."
            ),
            Mistake(
                "used the whole return", mc[episode - 1].V, "That is Monte Carlo. TD looks one step ahead."
            ),
        )
        return Compute(
            f"What are $V(A)$, $V(B)$ and $V(C)$ after episode {episode}?", steps[last].V, 2, mistakes
        )

    delta = fifth.target - fifth.old
    slips = by_hand.telling(
        delta,
        Mistake("gave the target", fifth.target, "The error is the target less the old value."),
        Mistake("subtracted the wrong way round", -delta, r"$\delta = r + \gamma V(s') - V(s)$."),
    )
    lines = [
        rf"{t}. $V({by_hand.STATES[move.s]}) = {tex(step.old)} + {alpha}({tex(move.r)} + {gamma} \cdot "
        f"{factor(step.ahead)} - {factor(step.old)}) = {tex(step.V[move.s])}$"
        for t, step in enumerate(steps, 1)
        for move in step.moves
    ]
    return Question(
        rf"Run TD(0) with $\alpha = {alpha}$ and $\gamma = {gamma}$, updating after every transition. All values "
        f"start at 0. The episodes are written as state, reward, state, …{by_hand.chains(recordings)}".rstrip(),
        [
            values(1, 3),
            Compute(r"What is the TD error $\delta$ of the first transition of episode 2?", delta, 2, slips),
            values(2, 5),
        ],
        f"Apply ${RULE}$, with the newest values and 0 for the end:\n\n" + "\n".join(lines) + "\n\n"
        rf"So $V = {tex(steps[3].V)}$ after line 4, the bracket of line 5 is $\delta = {tex(delta)}$, "
        f"and finally $V = {tex(steps[5].V)}$.",
        "Only the state just left changes. Its target is the reward plus the discounted value of the next state.",
        by_hand.link("td-prediction", {"alpha": alpha, "gamma": gamma}, recordings),
    )


DRILLS = [Drill("td-trace", "Trace TD(0)", td_trace)]
