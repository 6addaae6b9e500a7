"""The UCB1 lab."""

from dataclasses import replace

import numpy as np

from algorithms.bandits.regret import lai_robbins, ucb1_bound
from algorithms.bandits.ucb1 import Pull, confidence, ucb1
from lessons.kit import (
    Axis,
    Calc,
    Choice,
    Curve,
    InputError,
    Mark,
    Moment,
    Number,
    Pick,
    Plot,
    Points,
    Preset,
    Setup,
    Versus,
    Whiskers,
    count,
    num,
    tex,
)
from lessons.kit.legacy import Run, View, old_lab
from lessons.multi_armed_bandits.arms import BANDIT, MANY_RUNS, MEANS, PULLS, chosen_arms, rivals_of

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


LAB = old_lab(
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
