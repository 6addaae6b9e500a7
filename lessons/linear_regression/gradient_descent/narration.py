"""What the gradient-descent lab says about a step."""

import numpy as np

from algorithms.arrays import Vector
from algorithms.regression.gradient_descent import Update
from lessons.kit import num
from lessons.linear_regression.gradient_descent.bowl import Bowl
from lessons.linear_regression.gradient_descent.problem import Problem


def loss_change(bowl: Bowl, old: Vector, new: Vector) -> str:
    """Such as '9.2 → 3.6', with enough digits to tell the two apart."""
    before, after = bowl.loss(old), bowl.loss(new)
    digits = 3 if num(before) != num(after) else 5
    return f"{num(before, digits)} → {num(after, digits)}"


def overshot(bowl: Bowl, old: Vector, new: Vector) -> bool:
    """Whether the step passed the lowest point on its way, and ended going uphill."""
    move = new - old
    return bool(bowl.slope(new) @ move > 1e-9 * abs(bowl.slope(old) @ move))


def stability(bowl: Bowl) -> str:
    return f"Steps are stable only while α < 2/(largest curvature) = {num(2 / bowl.curvature)}."


def progress(bowl: Bowl, old: Vector, step: Update, full_batches: bool) -> str:
    new = step.w
    rose = bowl.loss(new) > bowl.loss(old)
    if not full_batches:
        outcome = "but the loss on all the data rose" if rose else "and the loss on all the data fell"
        return f"This step used only the marked batch, {outcome}."
    if rose:
        return f"The step −α∇L overshot so far that the loss rose. {stability(bowl)}"
    if overshot(bowl, old, new):
        return "The step −α∇L set off downhill, overshot the lowest point on its way, and went up the other side."
    return (
        f"−∇L points straight downhill, and w moves {num(step.rate)} of its length, so the loss falls. "
        f"That length is now {num(np.linalg.norm(step.gradient))}; it shrinks as the bowl flattens."
    )


def divergence(problem: Problem, full_batches: bool) -> str:
    why = stability(problem.bowl) if full_batches else "Small batches need a smaller α than full ones."
    return f"It diverged: each step overshoots by more than the last. {why}"


def arrival(problem: Problem, w: Vector) -> str:
    text = "The bowl is flat here: ∇L is almost 0, so w has reached the least loss."
    if problem.scaled:
        return f"{text} Undoing the scaling gives the weights {num(problem.raw(w))} in the data's units."
    return text
