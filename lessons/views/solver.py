"""The base of the planners that find values, and how two of them are compared."""

from abc import abstractmethod
from dataclasses import replace
from typing import Any, TypeVar

from lessons.kit import Chart, Grid, Knob, Lab, Moment, Panels, Rival, Setup, num
from lessons.kit.charts import leaves
from lessons.views.board import MOST_COLUMNS, Board
from lessons.views.planner import Planner
from lessons.views.worlds import GAMMA

S = TypeVar("S")


class Solver(Planner[S]):
    """It tracks the mean of its values under the name 'value'."""

    knob = Knob(GAMMA, "γ", (0.1, 0.3, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99))

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.board = Board(self.world)

    @abstractmethod
    def world_chart(self, moment: Moment[S]) -> Chart:
        """The world with its present values, and nothing else."""

    def joint_picture(self, moment: Moment[S], rival: Rival) -> Chart:
        """The two worlds alone, since the rest would not fit twice."""
        worlds = self.world_chart(moment), world_of(rival.lab, rival.moment)
        panels: list[Chart] = []
        for world, name in zip(worlds, rival.names):
            if self.board.small and isinstance(world, Grid):
                world = replace(world, caption=self.board.pay)
            panels.append(replace(world, title=name))
        return Panels(panels, down=self.board.columns > MOST_COLUMNS)

    def difference(self, moment: Moment[S], rival: Rival) -> str:
        if not (moment.n and rival.moment.n):
            return "Step through both runs, and watch which values settle first."
        mine, theirs = (
            f"{num(run.values('value')[-1])} with {name}"
            + (f" (it ended at step {run.n:,})" if run.stopped else "")
            for name, run in zip(rival.names, (moment, rival.moment))
        )
        return f"The mean value is {mine}, and {theirs}."


def world_of(lab: Lab[Any], moment: Moment[Any]) -> Chart:
    """The part of a planner's picture that stands for it in a comparison."""
    return lab.world_chart(moment) if isinstance(lab, Solver) else next(leaves(lab.picture(moment)[0]))
