"""The constraints V(s) ≥ Q(s,a) as a list, with what is known about each."""

import numpy as np

from algorithms.problems.mdp import MDP
from lessons.dynamic_programming.linear_programming.stages import Stage
from lessons.kit import Colour, Notes, num
from lessons.kit.charts import Words

MOST_LISTED = 6  # constraints
KEY: dict[str, Words] = {
    "tight": [("= tight: V is on the line", 0)],
    "violated": [("< violated: V must rise", "bad")],
}


def name(mdp: MDP, s: int, a: int) -> str:
    return f"{mdp.states[s]}: {mdp.actions[a]}"


def status(stage: Stage, s: int, a: int) -> tuple[str, Colour]:
    """A word and a colour. Until the check, only the constraints of the basis are known."""
    if stage.now.basis[s] == a or (stage.check and stage.gaps[s, a] == 0):
        return "tight", 0
    if not stage.check:
        return "", "muted"
    if stage.gaps[s, a] > 0:
        return "violated", "bad"
    return "holds", "muted"


def listed(mdp: MDP, stage: Stage, drawn: bool) -> Notes:
    """Each constraint with its two sides, once known. If they are not `drawn` as lines, it adds the occupancies."""
    lines, words = list[Words](), set[str]()
    V, Q = stage.now.V.round(9), stage.now.Q.round(9)
    constraints = np.argwhere(mdp.allowed).tolist()
    width = max(len(name(mdp, s, a)) for s, a in constraints)
    for s, a in constraints:
        word, colour = status(stage, s, a)
        sign = {"tight": "=", "violated": "<", "holds": "≥"}.get(word)
        sides = f"{num(V[s])} {sign} {num(Q[s, a])}" if sign else ""
        lines.append([(f"{name(mdp, s, a):{width}} {sides}", colour)])
        if stage.now.basis[s] == a and not drawn:
            lines.append([(f"  λ = {num(stage.now.occupancy[s])}", colour)])
        words.add(word)
    key = [line for word, line in KEY.items() if drawn and word in words]
    return Notes("state: action  Is V ≥ Q?", [*lines, "", *key])
