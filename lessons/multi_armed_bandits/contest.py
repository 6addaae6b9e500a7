"""Two strategies compared: which arms each has pulled, and the regret that this has cost it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Vector
from lessons.kit import Axis, Curve, Panels, Plot, Tally, count, num
from lessons.multi_armed_bandits.arms import Arms


class Side(NamedTuple):
    """One strategy so far, averaged over its runs."""

    arms: Arms
    pulls: Vector  # of each arm
    regret: Curve  # in the strategy's colour, and labelled with its name
    on_best: Curve | None  # the percentage of runs on their best arm, where each run has arms of its own


@dataclass(frozen=True, eq=False)
class Contest:
    rounds: Axis
    sides: tuple[Side, Side]

    def picture(self) -> Panels:
        curves = [side.regret for side in self.sides]
        y = Axis.around("", 0, 4, *(curve.y for curve in curves))
        regret = Plot("Regret", self.rounds, y, curves)
        if on_best := [side.on_best for side in self.sides if side.on_best]:
            return Panels([Plot("Runs on the best arm", self.rounds, Axis("%", 0, 100), on_best), regret])
        return Panels([regret, Panels([self._tally(side) for side in self.sides], down=True)])

    def opening(self) -> str:
        return "Regret is the reward lost by not always pulling the best arm, so the lower curve wins."

    def narration(self) -> str:
        runs = len(self.sides[0].arms.counts)
        averaged = f", averaged over {count(runs, 'run')}," if runs > 1 else ""
        first, second = (
            f"{num(np.ravel(side.regret.y)[-1])} with {side.regret.label}" for side in self.sides
        )
        return f"The regret{averaged} is {first} and {second}."

    def _tally(self, side: Side) -> Tally:
        arms, names = side.arms, side.arms.labels
        if arms.stochastic and not arms.varied:
            names = [f"{name} (best)" if gap == 0 else name for name, gap in zip(names, arms.gaps[0])]
        reach = max(10, *(each.pulls.max() for each in self.sides))
        colours = [side.regret.colour] * len(names)
        return Tally(f"Pulls: {side.regret.label}", names, side.pulls, reach, colours=colours)
