"""What the labs of “Exploration” share."""

from collections.abc import Sequence

import numpy as np

from algorithms.arrays import Vector
from algorithms.bandits.exploration import (
    Pull,
    Schedule,
    estimates,
)
from lessons.kit import Axis, Bars, Calc, Chart, Mark, Moment, Number, Plot, Points, Predict, Tally
from lessons.multi_armed_bandits.arms import Arms

DECAY = Number("decay", 0, "In round t the setting is divided by 1 + decay·(t − 1); 0 keeps it fixed", 0, 1)
Q0 = Number("q0", 0, "The estimate of an arm that has not been tried", -10, 10)


def fading(value: float, decay: float) -> Schedule:
    return lambda t: value / (1 + decay * (t - 1))


def before_play(arms: Arms, Q0: float) -> Pull:
    nothing = np.zeros(len(arms.counts))
    Q = estimates(arms.counts, arms.totals, Q0)
    return Pull(arms.played, Q, nothing.astype(np.intp), nothing, arms.counts, arms.totals)


def charts(arms: Arms, moment: Moment[Pull], odds: Vector, Q0: float) -> list[Chart]:
    """The estimates after the pull, the chances that it was drawn with, and how the run is going."""
    now, y, places = moment.now, arms.reward_axis, np.arange(len(odds))
    Q, pulled = np.clip(estimates(now.counts, now.totals, Q0)[0], y.low, y.high), now.arm[: min(moment.n, 1)]
    marks: list[Mark] = [
        Bars(places - 0.1, Q, "estimate", 0, 0.3),
        *arms.true_means(),
        Points(pulled - 0.1, Q[pulled], "pulled", "warning", "▼"),
    ]
    main, regret = Plot("Estimates", Axis.of("arm", arms.names), y, marks), arms.regret_plot(moment)
    chances = Tally("Chance of each arm", arms.names, odds, 1, pulled.tolist())
    pulls, *averages = arms.more_charts(moment)
    if arms.varied:  # each run has its own gaps, so the spread of regret would hide its mean
        return [main, *averages, regret, chances, pulls]
    return [main, regret, chances, pulls, *averages]


def update(moment: Moment[Pull], names: Sequence[str]) -> tuple[Calc, Predict | None]:
    now, arm = moment.now, int(moment.now.arm[0])
    values = {"Q": now.Q[0, arm], "r": now.reward[0], "n": now.counts[0, arm]}
    new = estimates(now.counts, now.totals)[0, arm]
    calc = Calc(r"Q \leftarrow Q + (r - Q)/n", "Q + (r - Q)/n", new, values, f"Q({names[arm]})")
    prompt = (
        f"Arm {names[arm]} has the estimate @Q, and pays @r on its pull number @n. What is its new estimate?"
    )
    return calc, Predict(prompt, calc, now.Q[0, arm])
