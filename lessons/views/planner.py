"""The base of the labs that work on a known MDP."""

from typing import TypeVar

import numpy as np

from lessons.kit import Lab, Setup
from lessons.views.decision_problems import problem

S = TypeVar("S")


class Planner(Lab[S]):
    file = "mdp"

    def __init__(self, setup: Setup) -> None:
        world, self.gamma = problem(setup)
        self.world, self.mdp = world, world.mdp
        self.V0 = np.zeros(len(world.mdp.states))
        self.subject, self.notes = world.name, world.notes
        self.editable, self.unused = world.editable, world.unused
        self.adjusted = {**world.adjusted, "gamma": self.gamma}
