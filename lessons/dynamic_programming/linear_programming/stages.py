"""The steps of the simplex method, each with what the picture needs to know about the steps before it."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Matrix
from algorithms.planning.linear_program import Check, Corner, violations


class Stage(NamedTuple):
    now: Corner
    before: Corner  # the corner that the last pivot left
    pivots: int  # so far
    check: Check | None = None  # None after a pivot, and at step 0

    @property
    def optimal(self) -> bool:
        return self.check is not None and not self.check.entering.any()

    @property
    def gaps(self) -> Matrix:
        """S×A: Q − V at the present corner, with no rounding noise."""
        return violations(self.now.Q, self.now.V).round(9) + 0.0

    @property
    def entering(self) -> tuple[int, int]:
        """The state and action of the most violated constraint that enters, or has just entered."""
        start = self.now if self.check else self.before
        basis, states = (
            (self.check.basis, self.check.entering) if self.check else (self.now.basis, self.now.entered)
        )
        gaps = start.Q[np.arange(len(basis)), basis] - start.V
        s = int(np.where(states, gaps, -np.inf).argmax())
        return s, int(basis[s])


def stages(steps: Iterable[Check | Corner], stage: Stage) -> Iterator[Stage]:
    for step in steps:
        match step:
            case Check():
                stage = stage._replace(check=step)
            case Corner():
                stage = Stage(step, stage.now, stage.pivots + 1)
        yield stage
