"""What the logistic regression lab asks: which point pulls hardest, and how hard."""

from collections.abc import Callable

import numpy as np

from algorithms.arrays import Vector
from lessons.kit import Calc, Mark, Pick, Plot, Predict, Questions, num
from lessons.linear_classification.logistic_regression.pulls import PullView

PULL = r"|y - t| = |\sigma(w^\top \phi) - t|"
TOO_CLOSE = 0.05  # Pulls that differ by less cannot be told apart by eye.
SETTLED = 0.03  # Once no pull changes by this much in a step, the answers repeat.


def pull_questions(view: PullView, old: Vector, new: Vector, answer: Callable[[Mark], Plot]) -> Questions:
    """About the step from the old weights to the new. `answer` draws that step with one more mark."""
    row, pulls = view.strongest(old), view.pulls(old)
    settled = np.abs(view.pulls(new) - pulls).max() < SETTLED
    if settled or not old.any():
        return []
    how_hard = Predict(
        "The ringed point scores wᵀφ = @a. What is its pull?",
        Calc(PULL, "abs(sigmoid(a) - t)", pulls[row], {"a": view.Phi[row] @ old, "t": view.t[row]}),
        picture=view.unsolved(old, view.ring(row, f"t = {view.t[row]:g}")),
        with_guess=lambda guess: answer(view.guess(row, guess[0])),
    )
    if not view.small:
        return [how_hard]
    which = Pick(
        "Which point will pull hardest on this line?",
        [f"the point at {num(point)}" for point in view.plane],
        np.flatnonzero(pulls > pulls[row] - TOO_CLOSE).tolist(),
        view.plane.tolist(),
        why="Its y is the farthest from its t.",
        picture=view.unsolved(old),
    )
    return [which, how_hard]
