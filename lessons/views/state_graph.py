"""A chain of two or three states, drawn as a graph."""

from collections.abc import Sequence

import numpy as np

from algorithms.arrays import Matrix
from lessons.kit import Axis, Curve, Label, Mark, Plot, num

# In character cells of a small chart, so that arrows clear the names.
PLACES = {2: [(9, 1.8), (31, 10.2)], 3: [(6, 1.8), (20, 10.2), (34, 1.8)]}
CLEARANCE = np.array([7.5, 2.3])
HEADS = "▶▲◀▼"


def _arrow(start: Matrix, end: Matrix, chance: float, colour: int, both_ways: bool) -> list[Mark]:
    along = np.linspace(0, 1, 60)[:, None]
    dx, dy = end - start
    left = np.array([-2 * dy, dx / 4]) / np.hypot(dx, 2 * dy)
    path = start + along * (end - start) + both_ways * 5 * left * np.sin(np.pi * along) ** 0.5 * [0.7, 1]
    clear = [np.hypot(*((path - node + [0, 0.6]) / CLEARANCE).T) > 1 for node in (start, end)]
    path = path[clear[0] & clear[1]]
    head = HEADS[(0 if dx > 0 else 2) if dy == 0 else (1 if dy > 0 else 3)]
    (x, y), (tip_x, tip_y) = path[len(path) * 2 // 5], path[-1]
    return [
        Curve(path[:, 0], path[:, 1], colour=colour),
        Label(tip_x, tip_y, head, colour),
        Label(x, y, f" {num(chance, 2)} ", colour),
    ]


def state_graph(title: str, names: Sequence[str], P: Matrix, notes: Sequence[str]) -> Plot:
    """Each state's name and note, its chance of staying (↻), and an arrow in its colour for each way out."""
    places = np.array(PLACES[len(names)], dtype=float)
    marks: list[Mark] = []
    for s, s_next in np.argwhere(P > 0).tolist():
        if s != s_next:
            marks += _arrow(places[s], places[s_next], P[s, s_next], s, P[s_next, s] > 0)
    for s, (x, y) in enumerate(places.tolist()):
        stays = f" ↻ {num(P[s, s], 2)}" if P[s, s] else ""
        marks += [Label(x, y, names[s], s), Label(x, y - 1.05, notes[s] + stays)]
    return Plot(title, Axis("", -1, 41), Axis("", -0.2, 11.2), marks, bare=True)
