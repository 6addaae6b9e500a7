"""The steps of policy iteration, each with what the picture needs to know about the steps before it."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Mask, Matrix, Vector
from algorithms.planning.improvement import Improvement
from algorithms.planning.policy_evaluation import Sweep

LEAST_CHANGE = 0.005  # of a value; a smaller one is not pointed out


class Stage(NamedTuple):
    last: Sweep | Improvement  # the step just taken
    old_V: Vector
    policies: tuple[Mask, ...]  # the actions of π₀, π₁, … up to the present policy

    @property
    def changed(self) -> Mask:
        """The states whose action or value this step changed."""
        if isinstance(self.last, Improvement):
            return self.last.beaten
        return np.asarray(np.abs(self.last.V - self.old_V) >= LEAST_CHANGE)

    @property
    def old_actions(self) -> Mask:
        turned = isinstance(self.last, Improvement) and self.last.beaten.any()
        return self.policies[-2 if turned else -1]


def stages(steps: Iterable[Sweep | Improvement], first_policy: Matrix) -> Iterator[Stage]:
    V: Vector = np.zeros(len(first_policy))
    policies: tuple[Mask, ...] = (first_policy > 0,)
    for step in steps:
        if isinstance(step, Improvement) and step.beaten.any():
            policies += (step.policy > 0,)
        yield Stage(step, V, policies)
        V = step.V
