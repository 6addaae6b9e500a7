"""The drills of “PAC learning”."""

import math
from random import Random
from typing import Any

import numpy as np

from algorithms.theory.bounds import agnostic_gap, agnostic_samples, consistent_error, consistent_samples
from lessons.kit import Carry, Compute, Drill, Mistake, Question, Redraw, carried


def hypothesis_space(random: Random) -> tuple[str, int, int]:
    """A description of H, and its size as a base and a power."""
    M = random.randint(4, 12)
    return random.choice(
        [
            (f"conjunctions over {M} Boolean features (each is required, negated or ignored)", 3, M),
            (f"conjunctions over {M} Boolean features, with no negation (each is required or ignored)", 2, M),
            (f"classifiers with {M} parameters, each of which takes one of 10 values", 10, M),
        ]
    )


def logs(base: int, delta: float) -> tuple[float, float, str]:
    """The two logarithms that a drill needs, rounded, and the sentence that gives them."""
    of_base, of_delta = round(math.log(base), 4), round(-math.log(delta), 4)
    return of_base, of_delta, rf"Take $\ln {base} = {of_base}$ and $\ln {round(1 / delta)} = {of_delta}$."


def sample_complexity(random: Random) -> Question:
    space, base, M = hypothesis_space(random)
    H, epsilon, delta = base**M, random.choice([0.05, 0.1, 0.2]), random.choice([0.01, 0.02, 0.05])
    of_base, of_delta, given = logs(base, delta)
    total = M * of_base + of_delta
    consistent, agnostic = consistent_samples(H, epsilon, delta), agnostic_samples(H, epsilon, delta)
    for by_hand, exact in ((total / epsilon, consistent), (total / (2 * epsilon**2), agnostic)):
        if not 0.15 < exact - by_hand < 0.85:  # rounding on the way could change the answer
            raise Redraw
    down = "The bound is a least number of samples, so round up."
    return Question(
        rf"$H$ is the set of {space}. Let $\epsilon = {epsilon}$ and $\delta = {delta}$. {given} "
        "Keep all four decimals until the last step.",
        [
            Compute(
                r"By the PAC bound, how many samples ensure, with probability $1 - \delta$, that every hypothesis "
                r"with no training error has a true error of at most $\epsilon$?",
                consistent,
                None,
                [
                    Mistake("rounded down", consistent - 1, down),
                    Mistake(
                        "swapped ε and δ",
                        consistent_samples(H, delta, epsilon),
                        r"The error $\epsilon$ divides; $\delta$ is in the logarithm.",
                    ),
                    Mistake(
                        "multiplied instead of raising to a power",
                        consistent_samples(base * M, epsilon, delta),
                        f"$|H| = {base}^{{{M}}}$.",
                    ),
                ],
            ),
            Compute(
                r"And by the one-sided agnostic bound, that no true error exceeds its training "
                r"error by more than $\epsilon$?",
                agnostic,
                None,
                [
                    Mistake("rounded down", agnostic - 1, down),
                    Mistake(
                        "left out the 2",
                        consistent_samples(H, epsilon**2, delta),
                        r"Divide by $2\epsilon^2$.",
                    ),
                ],
            ),
        ],
        rf"$|H| = {base}^{{{M}}}$, so $\ln|H| + \ln(1/\delta) = {M} \cdot {of_base} + {of_delta} = {total:.4f}$."
        "\n\n"
        rf"Dividing by $\epsilon$ gives {total / epsilon:.2f}, so {consistent} samples. "
        rf"Dividing by $2\epsilon^2$ gives {total / (2 * epsilon**2):.2f}, so {agnostic}.",
        r"Count $|H|$. Divide $\ln|H| + \ln(1/\delta)$ by $\epsilon$, then by $2\epsilon^2$, and round up.",
    )


def error_bound(random: Random) -> Question:
    space, base, M = hypothesis_space(random)
    H, delta = base**M, random.choice([0.01, 0.02, 0.05])
    N, J = random.choice([200, 500, 1000, 2000]), random.choice([100, 200, 400])
    train = random.choice([0.04, 0.05, 0.08, 0.1])
    test = round(train + random.choice([0.01, 0.02, 0.04]), 2)
    of_base, of_delta, given = logs(base, delta)
    gaps = float(agnostic_gap(H, delta, N)), float(agnostic_gap(1, delta, J))

    def root(carry: Carry, power: int, samples: int) -> Any:
        total = carry(power * carry(math.log(base))) + carry(-math.log(delta))
        return np.sqrt(carry(total / (2 * samples)))

    return Question(
        f"$H$ is the set of {space}. The best on {N} training samples has an error of {train} on them, and of "
        rf"{test} on {J} fresh test samples. Use one-sided Hoeffding bounds, with $\delta = {delta}$. {given}",
        [
            carried(
                Compute(
                    "What bound on its true error follows from the training error?",
                    train + gaps[0],
                    2,
                    [
                        Mistake(
                            "left out the measured error",
                            gaps[0],
                            "The root bounds the gap; add the error to it.",
                        ),
                        Mistake(
                            "used the bound for no training error",
                            consistent_error(H, delta, N),
                            "This hypothesis makes mistakes, so the agnostic bound is needed.",
                        ),
                        Mistake(
                            "left out ln |H|",
                            train + agnostic_gap(1, delta, N),
                            "It was chosen on these samples, so all of $H$ must be covered.",
                        ),
                    ],
                ),
                lambda carry: train + root(carry, M, N),
            ),
            carried(
                Compute(
                    "And from the test error?",
                    test + gaps[1],
                    2,
                    [
                        Mistake(
                            "put ln |H| in the test bound",
                            test + agnostic_gap(H, delta, J),
                            "Only one hypothesis meets the test set.",
                        )
                    ],
                ),
                lambda carry: test + root(carry, 0, J),
            ),
        ],
        rf"With $|H| = {base}^{{{M}}}$, the training set gives"
        "\n\n"
        rf"$${train} + \sqrt{{\frac{{{M} \cdot {of_base} + {of_delta}}}{{2 \cdot {N}}}}} = {train + gaps[0]:.3f}$$"
        "\n\n"
        "The test set played no part in the choice, so it gives\n\n"
        rf"$${test} + \sqrt{{\frac{{{of_delta}}}{{2 \cdot {J}}}}} = {test + gaps[1]:.3f}$$",
        r"Add $\sqrt{(\ln|H| + \ln(1/\delta))/(2N)}$ to the error. For the test set, $|H| = 1$.",
    )


DRILLS = [
    Drill("sample-complexity", "How many samples?", sample_complexity),
    Drill("error-bound", "Bound the true error", error_bound),
]
