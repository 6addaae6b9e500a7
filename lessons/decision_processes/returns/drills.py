"""The drill of “Returns”."""

from random import Random

from algorithms.planning.returns import discounted_return, endless_return
from lessons.kit import Compute, Drill, LabLink, Mistake, Question, factor, tex


def return_value(random: Random) -> Question:
    gamma, then = random.choice([0.5, 0.8, 0.9]), random.randint(1, 4)
    rewards = [random.randint(-3, 8) for _ in range(3)]
    tail = endless_return(then, gamma)
    v, endless = discounted_return(rewards, gamma), discounted_return(rewards, gamma, tail)
    return Question(
        rf"An agent receives $r_1, r_2, r_3 = {', '.join(map(str, rewards))}$. The discount is $\gamma = {gamma}$, "
        "and the first reward counts in full.",
        [
            Compute(
                "The episode then ends. What is the return $v_0$?",
                v,
                2,
                [
                    Mistake(
                        "left out the discount", sum(rewards), r"Reward $r_{k+1}$ has weight $\gamma^k$."
                    ),
                    Mistake("discounted the first reward", gamma * v, r"Its weight is $\gamma^0 = 1$."),
                    Mistake(
                        "discounted in reverse",
                        discounted_return(rewards[::-1], gamma),
                        "The late rewards shrink.",
                    ),
                ],
            ),
            Compute(
                f"Suppose instead that every later reward is {then}, for ever. What is $v_0$?",
                endless,
                2,
                [
                    Mistake(
                        "did not discount the tail",
                        v + tail,
                        r"It starts three steps away: multiply by $\gamma^3$.",
                    ),
                    Mistake(
                        "paid the tail once",
                        v + gamma**3 * then,
                        r"A constant reward for ever is worth $r/(1-\gamma)$.",
                    ),
                ],
            ),
        ],
        rf"$v_0 = {rewards[0]} + {gamma} \cdot {factor(rewards[1])} "
        rf"+ {tex(gamma**2)} \cdot {factor(rewards[2])} = {tex(v)}$."
        "\n\n"
        rf"Seen from step 3, the tail is worth ${then}/(1 - {gamma}) = {tex(tail)}$. So "
        rf"$v_0 = {tex(v)} + {tex(gamma**3)} \cdot {tex(tail)} = {tex(endless)}$.",
        r"The weights are $1, \gamma, \gamma^2, \dots$, and they add up to $1/(1-\gamma)$.",
        LabLink("discounted-return", {"gamma": gamma, "a": rewards, "b": [*rewards, *[then] * 97]}),
    )


DRILLS = [Drill("return-value", "Compute a return", return_value)]
