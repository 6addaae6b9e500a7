"""Bandit problems, and the pictures of pulls and regret."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Matrix, Vector
from algorithms.problems.bandit import Bandit, bernoulli, recorded
from lessons.data.records import read_pulls
from lessons.kit.charts import Axis, Mark, Plot, Tally
from lessons.kit.editing import EditArms
from lessons.kit.errors import InputError
from lessons.kit.lab import Moment, Setup
from lessons.kit.params import RUNS, Integer, Numbers

MOST_ARMS = 50
MEANS = Numbers("means", (0.3, 0.5, 0.7, 0.45), "Each arm's chance of paying 1", "0.2,0.8", 0, 1, MOST_ARMS)
PULLS = Integer("pulls", 1000, "The horizon T", 1, 100_000, with_file="1")
MANY_RUNS = replace(RUNS, high=2000)


@dataclass(frozen=True, eq=False)
class Arms:
    name: str
    names: Sequence[str]
    means: Vector
    bandit: Callable[[Generator], Bandit]
    counts: Matrix  # runs × arms, before the first pull
    totals: Matrix
    known: bool = True  # the means are the true ones, not estimates from a file
    notes: tuple[str, ...] = ()

    @property
    def editable(self) -> EditArms | None:
        return EditArms(self.means.tolist()) if self.known else None

    def pulls_chart(self, counts: Vector, arm: int | None) -> Tally:
        return Tally(
            "Pulls of each arm", self.names, counts, max(counts.sum(), 10), () if arm is None else [arm]
        )

    def result(self, counts: Matrix, totals: Matrix, moment: Moment[Any]) -> dict[str, Any]:
        return {
            "pulls": dict(zip(self.names, counts.mean(axis=0))),
            "estimates": dict(zip(self.names, (totals / np.maximum(counts, 1)).mean(axis=0))),
            "regret": moment.values("regret")[-1],
        }


def chosen_arms(setup: Setup) -> Arms:
    """Bernoulli arms with the chosen means, or the arms of a recorded history, to continue from."""
    runs = setup[MANY_RUNS]
    if setup.data is None:
        means = np.array(setup[MEANS])
        if len(means) < 2:
            raise InputError("means needs at least two arms, such as 0.2,0.8.")
        names, nothing = [str(arm + 1) for arm in range(len(means))], np.zeros((runs, len(means)))
        return Arms("Bernoulli arms", names, means, lambda rng: bernoulli(means, rng), nothing, nothing)
    history = read_pulls(setup.data)
    if len(history.arms) > MOST_ARMS:
        raise InputError(
            f"A bandit may have at most {MOST_ARMS} arms; {history.name} has {len(history.arms)}."
        )
    pulls = np.array(history.pulls)
    paid = [pulls[pulls[:, 0] == arm, 1] for arm in range(len(history.arms))]
    counts, totals = (
        np.array([len(each) for each in paid], dtype=float),
        np.array([each.sum() for each in paid]),
    )
    note = "The true means are unknown, so each new reward is drawn from those that the arm has paid."
    return Arms(
        history.name,
        history.arms,
        totals / counts,
        lambda rng: recorded(paid, rng),
        np.tile(counts, (runs, 1)),
        np.tile(totals, (runs, 1)),
        known=False,
        notes=(*history.notes, note),
    )


def regret_plot(moment: Moment[Any], horizon: int, *bounds: Mark, reach: float = 0) -> Plot:
    """The tracked 'regret'. Its axis doubles whenever the curve, or `reach`, outgrows it."""
    curve = moment.curve("regret", "regret")
    top = max(float(np.max(curve.y if curve.high is None else curve.high)), reach, 4)
    y = Axis("pseudo-regret", 0, 2 ** np.ceil(np.log2(top)))
    return Plot("Regret", Axis.steps(moment.n, horizon, "pulls"), y, [*bounds, curve])
