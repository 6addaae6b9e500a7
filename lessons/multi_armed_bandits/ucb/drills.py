"""The drills of “Upper confidence bounds”."""

import math
from random import Random

import numpy as np

from algorithms.bandits.regret import bernoulli_divergence, lai_robbins, ucb1_bound
from algorithms.bandits.ucb1 import choose, confidence
from lessons.kit import (
    Choose,
    Compute,
    Drill,
    LabLink,
    Mistake,
    Option,
    Question,
    Redraw,
    carried,
    csv,
    table,
    tex,
)


def next_arm(random: Random) -> Question:
    counts = np.array(random.sample([2, 4, 5, 8, 10, 20], 3), dtype=float)
    totals = np.array([random.randint(0, int(N)) for N in counts], dtype=float)
    t = int(counts.sum()) + 1
    mean, bonus = confidence(counts, totals, t)
    pulled, upper, log = choose(mean, counts, t), mean + bonus, round(math.log(t), 2)
    if np.diff(np.sort(upper))[-1] < 0.05:
        raise Redraw
    if pulled == counts.argmin() and random.random() < 0.7:  # or "the fewest pulls" would be a safe guess
        raise Redraw
    mistakes = [
        Mistake("used the total reward", totals + bonus, "The estimate is the mean: total over pulls."),
        Mistake("left out the square root", mean + bonus**2, r"The bonus is the root of $2 \ln t / N_i$."),
        Mistake(
            "left out the 2", mean + confidence(counts, totals, t, 1)[1], r"The bonus has $2 \ln t$ in it."
        ),
    ]
    options = [
        Option(f"Arm {arm + 1}", arm == pulled, "Another arm has a higher bound.")
        if arm == pulled or mean[arm] < mean.max()
        else Option(
            f"Arm {arm + 1}", False, "It has the best mean, but not the best bound.", "ignored the bonus"
        )
        for arm in range(3)
    ]
    sums = [
        rf"- Arm {arm + 1}: ${tex(totals[arm])}/{tex(N)} + \sqrt{{2 \ln {t} / {tex(N)}}}"
        f" = {mean[arm]:.3f} + {bonus[arm]:.3f} = {upper[arm]:.3f}$"
        for arm, N in enumerate(counts)
    ]
    history = [(arm + 1, int(i < totals[arm])) for arm in range(3) for i in range(int(counts[arm]))]
    return Question(
        rf"UCB1 has played {t - 1} rounds. It uses the bonus $\sqrt{{2 \ln t / N_i}}$, where $t = {t}$ is the "
        rf"round about to be played. Take $\ln {t} = {log}$; you may type expressions such as `sqrt(2)`."
        + table(["arm", 1, 2, 3], [["pulls", *counts], ["total reward", *totals]]),
        [
            carried(
                Compute("What are the three upper bounds?", upper, 2, mistakes),
                lambda carry: mean + np.sqrt(carry(2 * carry(math.log(t), 2) / counts)),
                lambda carry: mean + carry(np.sqrt(2 * carry(math.log(t), 2))) / carry(np.sqrt(counts)),
            ),
            Choose("Which arm is pulled?", options, shuffle=False),
        ],
        "Each bound is the mean reward plus the bonus.\n\n" + "\n".join(sums) + "\n\n"
        f"Arm {pulled + 1} has the highest.",
        "Divide each total by its pulls, then add the bonus.",
        LabLink("ucb1", {}, csv(["arm", "reward"], history)),
    )


def regret_bounds(random: Random) -> Question:
    best, log = random.choice([0.7, 0.8, 0.9]), random.choice([9, 10, 11])
    gaps = np.array(random.sample([0.1, 0.2, 0.25, 0.4, 0.5], 2))
    means = np.array(random.sample([best, *(best - gaps).round(2)], 3))
    bound, constant = float(ucb1_bound(means, math.exp(log))), float(ucb1_bound(means, 1))
    growth = bound - constant
    worse = (best - gaps).round(2)
    KL = bernoulli_divergence(worse, best).round(4)
    lower = float(lai_robbins(means, math.exp(log)))
    divergences = " and ".join(rf"$\mathrm{{KL}}({p:g}, {best}) = {d:.4f}$" for p, d in zip(worse, KL))
    ratios = " + ".join(rf"\frac{{{gap:g}}}{{{d:.4f}}}" for gap, d in zip(gaps, KL))
    mistakes = [
        Mistake("left out the constant term", growth, r"Add $(1 + \pi^2/3) \sum \Delta_i$."),
        Mistake(
            "squared the gaps",
            8 * log * (1 / gaps**2).sum() + constant,
            r"$8 \ln T/\Delta_i^2$ bounds the pulls of an arm; each of them costs $\Delta_i$.",
        ),
    ]
    return Question(
        rf"UCB1 plays Bernoulli arms with means ${tex(means)}$ for $T$ rounds, where $\ln T = {log}$. "
        r"Take $1 + \pi^2/3 = 4.29$.",
        [
            carried(
                Compute("What is the upper bound on its pseudo-regret?", bound, 1, mistakes),
                lambda carry: growth + carry(carry(1 + math.pi**2 / 3) * gaps).sum(),
            ),
            carried(
                Compute(
                    f"What is the Lai–Robbins lower bound at this $T$? Take {divergences}.",
                    lower,
                    1,
                    [
                        Mistake(
                            "left out the gaps",
                            log * (1 / KL).sum(),
                            r"$\ln T/\mathrm{KL}$ counts the pulls of an arm; each of them costs $\Delta_i$.",
                        )
                    ],
                ),
                lambda carry: log * carry(gaps / carry(bernoulli_divergence(worse, best), 4)).sum(),
            ),
        ],
        rf"The gaps to the best arm are ${tex(gaps)}$; the best arm itself is left out of both sums."
        "\n\n"
        rf"$$8 \ln T \sum_i \frac{{1}}{{\Delta_i}} + 4.29 \sum_i \Delta_i = 8 \cdot {log} \cdot "
        rf"{tex((1 / gaps).sum())} + 4.29 \cdot {tex(gaps.sum())} = {bound:.2f}$$"
        "\n\nThe lower bound is\n\n"
        rf"$$\ln T \sum_i \frac{{\Delta_i}}{{\mathrm{{KL}}_i}} = {log} \left({ratios}\right) \approx {lower:.1f}$$",
        r"The bounds are $8 \ln T \sum 1/\Delta_i + (1 + \pi^2/3) \sum \Delta_i$ and "
        r"$\ln T \sum \Delta_i/\mathrm{KL}_i$, over the arms that are not the best.",
        LabLink(
            "ucb1", {"means": means.tolist(), "pulls": round(math.exp(log)), "bounds": "shown", "runs": 20}
        ),
    )


DRILLS = [
    Drill("next-arm", "The next arm", next_arm),
    Drill("regret-bounds", "The two bounds on regret", regret_bounds),
]
