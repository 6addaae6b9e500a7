"""The drill of “Policy search”."""

from random import Random

from algorithms.planning.policy_search import count_policies
from algorithms.problems.mdp import from_outcomes
from lessons.kit import Compute, Drill, Mistake, Question, table


def policies_to_try(random: Random) -> Question:
    sizes = [random.randint(2, 4) for _ in range(random.randint(3, 4))]
    S, A = random.randint(3, 6), random.randint(2, 4)

    def policies(counts: list[int]) -> int:
        outcomes = [(str(s), str(a), "end", 1.0, 0.0) for s, n in enumerate(counts) for a in range(n)]
        return count_policies(from_outcomes(outcomes))

    same, mixed = policies([A] * S), policies(sizes)
    free = "Each state chooses its action freely, so the counts multiply."
    product = r" \cdot ".join(map(str, sizes))
    return Question(
        f"Count deterministic, stationary Markov policies. One MDP has {S} states, none terminal, with {A} actions "
        "in each. A second has these states, and a terminal one with no action:"
        + table(["state", *"ABCD"[: len(sizes)]], [["actions", *sizes]]),
        [
            Compute(
                "How many policies has the first?",
                same,
                None,
                [
                    Mistake(
                        "swapped the base and the exponent", S**A, "There is one factor $|A|$ for each state."
                    ),
                    Mistake("counted the state-action pairs", S * A, free),
                ],
            ),
            Compute(
                "How many has the second?",
                mixed,
                None,
                [Mistake("counted the state-action pairs", sum(sizes), free)],
            ),
        ],
        f"{free} The first has $|A|^{{|S|}} = {A}^{S} = {same}$. The second has ${product} = {mixed}$; "
        "a terminal state has nothing to choose.",
        "A policy picks one action in every state that has any.",
    )


DRILLS = [Drill("count-policies", "Count the policies", policies_to_try)]
