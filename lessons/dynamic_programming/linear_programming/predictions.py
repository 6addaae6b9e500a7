"""What the lab asks about a check and about a pivot, when the program is drawn in the plane."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Vector
from lessons.dynamic_programming.linear_programming.constraints import name
from lessons.dynamic_programming.linear_programming.feasible_plane import FeasiblePlane
from lessons.dynamic_programming.linear_programming.stages import Stage
from lessons.kit import Calc, Chart, Pick, Predict, Questions, num

LEAST_APART = 0.06  # of an axis; closer corners could share a character


def about_a_check(plane: FeasiblePlane, stage: Stage, calc: Calc, outcomes: str) -> Questions:
    """Which constraint V violates, and by how much. `outcomes` says where its action leads."""
    mdp, (s, a) = plane.mdp, stage.entering
    unchecked = plane.plot(stage._replace(check=None))
    which = Pick(
        "In the green region every constraint holds. Pick one that V violates.",
        [name(mdp, *constraint) for constraint in plane.constraints],
        [row for row, constraint in enumerate(plane.constraints) if stage.gaps[constraint] > 0],
        why="Its line cuts V off from the green.",
        picture=unchecked,
    )

    def with_guess(guess: Vector) -> Chart:
        return replace(
            plane.plot(stage), title=f"You said Q − V = {num(guess[0])}, and it is {num(calc.result)}"
        )

    state, action = mdp.states[s], mdp.actions[a]
    prompt = f"In {state}, {action} pays @R and leads to {outcomes}; γ = @gamma. What is Q − V({state})?"
    seen = {key: float(f"{np.asarray(value):.3g}") for key, value in calc.values.items() if key[0] in "vVa"}
    return [which, Predict(prompt, calc, seen=seen, picture=unchecked, with_guess=with_guess)]


def about_a_pivot(plane: FeasiblePlane, stage: Stage) -> Questions:
    """To which corner V moves."""
    old, new = plane.path[stage.pivots - 1 : stage.pivots + 1]
    corners = [point for point in plane.crossings() if not np.allclose(point, old)]
    right = [index for index, point in enumerate(corners) if np.allclose(point, new)]
    scaled = np.reshape(corners, (-1, 2)) / [plane.x.high - plane.x.low, plane.y.high - plane.y.low]
    close = np.abs(scaled[:, None] - scaled).max(axis=2) < LEAST_APART
    if len(corners) < 2 or not right or close.sum() > len(corners):
        return []
    s, a = stage.entering
    leaving = name(plane.mdp, s, int(stage.before.basis[s]))
    return [
        Pick(
            f"'{name(plane.mdp, s, a)}' becomes tight in place of '{leaving}'. Where does V move?",
            [num(point) for point in corners],
            right,
            [point.tolist() for point in corners],
            why="V slides along the other tight line until it meets the new one.",
        )
    ]
