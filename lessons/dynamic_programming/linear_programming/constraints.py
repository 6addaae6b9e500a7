"""The constraints V(s) ≥ Q(s,a) as a list, with what is known about each."""

import numpy as np

from algorithms.problems.mdp import MDP
from lessons.dynamic_programming.linear_programming.stages import Stage
from lessons.kit import Colour, Notes, num
from lessons.kit.charts import Words

MOST_LISTED = 6  # constraints, at two lines each
KEY: list[Words] = ["", "tight: V is on the line", "violated: the line cuts", " V off from the green"]


def name(mdp: MDP, s: int, a: int) -> str:
    return f"{mdp.states[s]}: {mdp.actions[a]}"


def status(stage: Stage, s: int, a: int) -> tuple[str, Colour]:
    """A word and a colour. Until the check, only the constraints of the basis are known."""
    if stage.now.basis[s] == a:
        return "tight", 0
    if not stage.check:
        return "", "muted"
    if stage.gaps[s, a] > 0:
        return "violated", "bad"
    return "holds", "muted"


def listed(mdp: MDP, stage: Stage, drawn: bool) -> Notes:
    """Each constraint's name, over its two sides. If they are not `drawn` as lines, it adds the occupancies."""
    lines = list[Words]()
    V, Q = stage.now.V.round(9), stage.now.Q.round(9)
    for s, a in np.argwhere(mdp.allowed).tolist():
        word, colour = status(stage, s, a)
        sign = {"tight": "=", "violated": "<", "holds": "≥"}.get(word)
        sides = f"{num(V[s])} {sign} {num(Q[s, a])}, {word}" if sign else "not checked yet"
        if word == "violated" and stage.entering == (s, a):
            sides += " most"
        occupancy = f"   λ = {num(stage.now.occupancy[s])}" if not drawn and word == "tight" else ""
        lines += [[(name(mdp, s, a) + occupancy, colour)], [(f" {sides}", colour)]]
    return Notes("Is V ≥ Q everywhere?", [*lines, *KEY] if drawn else lines)
