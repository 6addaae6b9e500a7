"""The drill of “Linear programming”."""

from random import Random

import numpy as np

from algorithms.planning.linear_program import first_corner, program_size
from algorithms.problems.mdp import from_outcomes
from lessons.kit import Compute, Drill, Mistake, Question, tex


def size_of_program(random: Random) -> Question:
    S, A, gamma = random.randint(3, 12), random.randint(2, 5), random.choice([0.5, 0.6, 0.75, 0.8, 0.9, 0.95])
    mdp = from_outcomes((str(s), str(a), str((s + a) % S), 1, 0) for s in range(S) for a in range(A))
    variables, constraints = program_size(mdp)
    total = first_corner(mdp, np.full(S, 1 / S), gamma).occupancy.sum()
    swapped = "swapped the primal and the dual"
    why = r"The primal's variables are the values $V(s)$; the dual's are the occupancies $\lambda(s,a)$."
    return Question(
        rf"An MDP has {S} states, none terminal, with {A} actions in each, and $\gamma = {gamma}$. The primal "
        r"program minimises $\sum_s \mu(s) V(s)$, where $\mu$ is a distribution.",
        [
            Compute(
                "How many variables has the primal, and how many constraints?",
                [variables, constraints],
                None,
                [
                    Mistake(swapped, [constraints, variables], why),
                    Mistake(
                        "kept the max in the constraints",
                        [S, S],
                        "A max is not linear: it becomes one inequality an action.",
                    ),
                ],
            ),
            Compute(
                "How many variables has the dual, and how many equality constraints?",
                [constraints, variables],
                None,
                [Mistake(swapped, [variables, constraints], why)],
            ),
            Compute(
                r"What is $\sum_{s,a} \lambda(s,a)$ at the dual's solution?",
                total,
                2,
                [
                    Mistake(
                        "took the occupancies for probabilities",
                        1,
                        r"They count discounted visits: $1 + \gamma + \cdots$",
                    )
                ],
            ),
        ],
        rf"The primal has a variable for each state, {S}, and a constraint for each pair, "
        rf"${S} \cdot {A} = {constraints}$. "
        rf"The dual swaps them. Adding up its equalities gives $\sum \lambda = 1 + \gamma \sum \lambda$, "
        rf"so $\sum \lambda = 1/(1 - {gamma}) = {tex(total)}$.",
        "Each constraint of one program is a variable of the other.",
    )


DRILLS = [Drill("program-size", "Size up the linear program", size_of_program)]
