"""Two strategies on the same arms: which arms each has pulled, and the regret that this has cost it."""

from dataclasses import replace
from typing import Any, NamedTuple, cast

import numpy as np

from algorithms.arrays import Vector
from lessons.kit import Colour, Curve, Moment, Panels, Rival, Tally, count, num
from lessons.multi_armed_bandits.strategy import StrategyLab


class Side(NamedTuple):
    name: str
    colour: Colour
    lab: StrategyLab[Any]
    moment: Moment[Any]

    @property
    def pulls(self) -> Vector:
        """Of each arm, averaged over the runs."""
        return np.asarray(self.lab.tallies(self.moment.now)[0].mean(axis=0))

    @property
    def regret(self) -> float:
        return float(self.moment.values("regret")[-1])

    def curve(self) -> Curve:
        curve = self.moment.curve("regret", self.name, self.colour)
        return replace(curve, dotted=self.colour == "rival", low=None, high=None)

    def tally(self, reach: float) -> Tally:
        arms = self.lab.arms
        names = [self.lab.spoken_arm(arm) for arm in range(len(arms.names))]
        if arms.stochastic and not arms.varied:
            names = [f"{name} (best)" if gap == 0 else name for name, gap in zip(names, arms.gaps[0])]
        return Tally(f"Pulls: {self.name}", names, self.pulls, reach, colours=[self.colour] * len(names))


class Contest:
    def __init__(self, lab: StrategyLab[Any], moment: Moment[Any], rival: Rival) -> None:
        self.first = Side(rival.names[0], 1, lab, moment)
        self.second = Side(rival.names[1], "rival", cast(StrategyLab[Any], rival.lab), rival.moment)

    def picture(self) -> Panels:
        sides = self.first, self.second
        mine, theirs = (side.lab.regret_plot(side.moment) for side in sides)
        y = replace(mine.y, low=min(mine.y.low, theirs.y.low), high=max(mine.y.high, theirs.y.high))
        regrets = replace(mine, y=y, marks=[side.curve() for side in sides])
        reach = max(10, *(side.pulls.max() for side in sides))
        tallies = Panels([side.tally(reach) for side in sides], down=True)
        return Panels([regrets, tallies])

    def narration(self) -> str:
        first, second = self.first, self.second
        if first.moment.n == 0:
            return "Both play the same arms. Regret is the reward lost by not always pulling the best arm."
        averaged = f", averaged over {count(first.lab.runs, 'run')}," if first.lab.runs > 1 else ""
        return (
            f"The regret{averaged} is {num(first.regret)} with {first.name} and {num(second.regret)} with "
            f"{second.name}. It grows with the pulls that miss the best arm."
        )
