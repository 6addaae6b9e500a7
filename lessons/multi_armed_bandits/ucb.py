"""The UCB1 lab, and its drills."""

import math
from dataclasses import replace
from random import Random

import numpy as np

from algorithms.bandits.regret import bernoulli_divergence, lai_robbins, ucb1_bound
from algorithms.bandits.ucb1 import Pull, confidence, ucb1
from lessons.kit.charts import Axis, Curve, Mark, Plot, Points, Whiskers
from lessons.kit.drill import Drill, Redraw, csv, table
from lessons.kit.errors import InputError
from lessons.kit.lab import Lab, Moment, Preset, Run, Setup, Versus, View
from lessons.kit.params import Choice, Number
from lessons.kit.questions import Choose, Compute, LabLink, Mistake, Option, Question
from lessons.kit.working import Calc, Pick, count, num, tex
from lessons.views.arms import BANDIT, MANY_RUNS, MEANS, PULLS, chosen_arms, rivals_of

C = Number("c", 2, "The bonus is √(c ln t / N); UCB1 has c = 2, and 0 is greedy", 0, 20)
BOUNDS = Choice("bounds", "hidden", "Draw the UCB1 and Lai–Robbins bounds on regret", ("hidden", "shown"))


def start(setup: Setup) -> Run[Pull]:
    arms, c, horizon = chosen_arms(setup), setup[C], setup[PULLS]
    if setup[BOUNDS] == "shown" and not (arms.binary and arms.stochastic):
        raise InputError("The bounds are drawn only for Bernoulli arms; set bounds to hidden.")
    played, places = arms.played, np.arange(len(arms.means))
    nothing = np.zeros(len(arms.counts))
    bounds = confidence(arms.counts, arms.totals, played + 1, c)
    first = Pull(played, *bounds, nothing.astype(np.intp), nothing, arms.counts, arms.totals)
    rule = rf"U_i = \hat R_i + \sqrt{{{tex(c)} \ln t / N_i}}"
    value = replace(arms.reward_axis, high=arms.reward_axis.high + 1)
    if arms.history and not arms.bounded:  # an axis from 0 would hide the bonuses on large rewards
        value = Axis.around("reward", arms.means - 1, arms.means + 3)

    def estimates(step: Pull, chosen: int | None) -> Plot:
        mean, bonus = step.mean[0], step.bonus[0]
        tried = np.isfinite(bonus)
        marks: list[Mark] = [
            Whiskers(places, np.where(tried, mean, value.low), mean + bonus, "bonus", 0),
            Points(places[tried], mean[tried], "estimate", 0),
        ]
        marks += arms.true_means()
        if chosen is not None:
            marks.append(
                Points(chosen, min(mean[chosen] + bonus[chosen], value.high), "pulled", "warning", "▼")
            )
        return Plot("Upper confidence bounds", Axis.of("arm", arms.names), value, marks)

    def regret(moment: Moment[Pull]) -> Plot:
        if setup[BOUNDS] == "hidden":
            return arms.regret_plot(moment)
        T = np.maximum(Axis.steps(moment.n, horizon).across(), 1)
        upper = Curve(T, ucb1_bound(arms.means, T), "UCB1 bound", 1, dotted=True)
        lower = Curve(T, lai_robbins(arms.means, T), "Lai–Robbins", 2, dotted=True)
        return arms.regret_plot(moment, upper, lower, reach=float(np.max(upper.y)))

    def show(moment: Moment[Pull]) -> View:
        now = moment.now
        arm = int(now.arm[0]) if moment.n else None
        charts = [estimates(now, arm), regret(moment), *arms.more_charts(moment)]
        if setup[BOUNDS] == "shown":  # three curves need the largest chart
            charts.insert(0, charts.pop(1))
        if arm is None:
            text = f"After {count(played, 'recorded pull')}." if played else "No arm has been tried."
            return View(charts, [rule], f"{text} Each round pulls the arm with the highest bound.")
        mean, upper, name = now.mean[0], now.mean[0] + now.bonus[0], arms.names[arm]
        N, paid = moment.before.counts[0], f"It paid {num(now.reward[0])}."
        if N[arm] == 0:
            return View(charts, [rule], f"Arm {name} had never been tried, so its bound was infinite. {paid}")
        values = {"mean": mean[arm], "c": c, "t": now.t, "N": N[arm]}
        calc = Calc(rule, "mean + sqrt(c*ln(t)/N)", upper[arm], values, f"U({name})")
        if mean[arm] == mean.max() and (mean == mean.max()).sum() > 1:
            why = "breaks a tie for the best estimate: no tied arm has had fewer pulls"
        elif mean[arm] == mean.max():
            why = "exploits: it has the best estimate as well as the highest bound"
        else:
            leader = arms.names[int(mean.argmax())]
            why = f"explores: arm {leader} has the better estimate, but this one is less certain"
        options = [
            f"arm {a}: mean {num(m, 4)} after {count(int(n), 'pull')}" for a, m, n in zip(arms.names, mean, N)
        ]
        # Within rounding of the means shown, a bound ties with the highest.
        ask = Pick(
            f"Round t = {now.t}: which arm is pulled?", options, places[upper >= upper.max() - 2e-4].tolist()
        )
        return View(charts, [calc], f"Pulling arm {name} {why}. {paid}", ask)

    def result(end: Moment[Pull]) -> dict[str, object]:
        upper = end.now.mean[0] + end.now.bonus[0]
        last = {"arm": arms.names[int(upper.argmax())], "bounds": dict(zip(arms.names, upper))}
        return {**last, **arms.result(end)}

    run = arms.run(first, lambda rng: ucb1(arms.bandit(rng), arms.counts, arms.totals, c), show, result)
    return replace(
        run, notes=[*run.notes, *["UCB1's guarantee needs rewards from 0 to 1."] * (not arms.bounded)]
    )


LABS = [
    Lab(
        "ucb1",
        "UCB1",
        [BANDIT, MEANS, C, PULLS, MANY_RUNS, BOUNDS],
        start,
        [ucb1, confidence],
        [
            Preset(
                "Between the bounds",
                "Over 100 runs the mean regret bends like ln t, above Lai–Robbins and well below UCB1's bound.",
                {"means": "0.9,0.6", "runs": 100, "pulls": 5000, "bounds": "shown"},
                lambda run: (
                    lai_robbins(np.array([0.9, 0.6]), 5000)
                    < run.result["regret"]
                    < ucb1_bound(np.array([0.9, 0.6]), 5000) / 2
                ),
            ),
            Preset(
                "No bonus",
                "With c = 0 some runs settle on a poor arm for ever, so the mean regret grows in a straight line.",
                {"runs": 100, "pulls": 5000},
                lambda run: run.other.result["regret"] > 2 * run.result["regret"],
                Versus({"c": 0}),
            ),
            Preset(
                "A close call",
                "A gap of 0.02 is too fine for 1,000 pulls: the worse arm still gets over a third of them.",
                {"means": "0.5,0.52", "runs": 50},
                lambda run: run.result["pulls"]["1"] > 1000 / 3,
            ),
            Preset(
                "Against Thompson",
                "Both curves bend like ln t, but Thompson sampling gives up on poor arms sooner, "
                "and loses under half as much.",
                {"runs": 100, "pulls": 2000},
                lambda run: run.other.result["regret"] < run.result["regret"] / 2,
                Versus(lab="thompson-sampling"),
            ),
        ],
        file="pulls",
        rivals=rivals_of("ucb1"),
    )
]


def next_arm(random: Random) -> Question:
    counts = np.array([random.sample([2, 4, 5, 8, 10, 20], 3)], dtype=float)
    totals = np.array([[random.randint(0, int(N)) for N in counts[0]]], dtype=float)
    pull = next(ucb1(lambda arm: np.zeros(1), counts, totals))
    mean, bonus, t = pull.mean[0], pull.bonus[0], pull.t
    upper, log = mean + bonus, round(math.log(t), 2)
    if np.diff(np.sort(upper))[-1] < 0.05:
        raise Redraw
    if (
        pull.arm[0] == counts.argmin() and random.random() < 0.7
    ):  # or "the fewest pulls" would be a safe guess
        raise Redraw
    mistakes = [
        Mistake("used the total reward", totals[0] + bonus, "The estimate is the mean: total over pulls."),
        Mistake("left out the square root", mean + bonus**2, r"The bonus is the root of $2 \ln t / N_i$."),
        Mistake(
            "left out the 2", mean + confidence(counts, totals, t, 1)[1][0], r"The bonus has $2 \ln t$ in it."
        ),
    ]
    options = [
        Option(f"Arm {arm + 1}", arm == pull.arm[0], "Another arm has a higher bound.")
        if arm == pull.arm[0] or mean[arm] < mean.max()
        else Option(
            f"Arm {arm + 1}", False, "It has the best mean, but not the best bound.", "ignored the bonus"
        )
        for arm in range(3)
    ]
    sums = [
        rf"- Arm {arm + 1}: ${tex(totals[0, arm])}/{tex(N)} + \sqrt{{2 \ln {t} / {tex(N)}}}"
        f" = {mean[arm]:.3f} + {bonus[arm]:.3f} = {upper[arm]:.3f}$"
        for arm, N in enumerate(counts[0])
    ]
    history = [(arm + 1, int(i < totals[0, arm])) for arm in range(3) for i in range(int(counts[0, arm]))]
    return Question(
        rf"UCB1 has played {t - 1} rounds. It uses the bonus $\sqrt{{2 \ln t / N_i}}$, where $t = {t}$ is the "
        rf"round about to be played. Take $\ln {t} = {log}$; you may type expressions such as `sqrt(2)`."
        + table(["arm", 1, 2, 3], [["pulls", *counts[0]], ["total reward", *totals[0]]]),
        [
            Compute(
                "What are the three upper bounds?", upper, 2, mistakes, [mean + np.sqrt(2 * log / counts[0])]
            ),
            Choose("Which arm is pulled?", options, shuffle=False),
        ],
        "Each bound is the mean reward plus the bonus.\n\n" + "\n".join(sums) + "\n\n"
        f"Arm {pull.arm[0] + 1} has the highest.",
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
            Compute(
                "What is the upper bound on its pseudo-regret?",
                bound,
                1,
                mistakes,
                [growth + 4.29 * gaps.sum()],
            ),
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
                [log * (gaps / KL).sum()],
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
