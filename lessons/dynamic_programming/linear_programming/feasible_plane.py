"""The primal program of two live states, drawn in the plane of their values."""

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.planning.linear_program import Corner
from algorithms.problems.mdp import MDP
from lessons.kit import Axis, Colour, Curve, Mark, Plot, Points, Shade


class FeasiblePlane:
    """A line for each constraint, and the corners that the simplex method visits."""

    def __init__(self, mdp: MDP, gamma: float, corners: list[Corner]) -> None:
        live = np.flatnonzero(~mdp.terminal)
        self.path = np.array([corner.V[live] for corner in corners])
        pad = max(float(np.ptp(self.path)), 1)
        self.x, self.y = (
            Axis(f"V({mdp.states[s]})", values.min() - 0.15 * pad, values.max() + 0.7 * pad)
            for s, values in zip(live.tolist(), self.path.T)
        )
        self.owner, action = np.nonzero(mdp.allowed[live])
        state = live[self.owner]
        P = mdp.P[action * len(mdp.states) + state][:, live].toarray()
        self.normals, self.rewards = np.eye(2)[self.owner] - gamma * P, mdp.R[state, action]
        self.tight = [corner.basis[state] == action for corner in corners]
        self.shade = Shade(self._feasible, 2, 2)

    def plot(self, n: int) -> Plot:
        """At the n-th corner."""
        path, tight = self.path, self.tight[n]
        marks: list[Mark] = [
            self.shade,
            *(self._line(row, "", "faint") for row in np.flatnonzero(~tight)[:8].tolist()),
            *(self._line(row, "tight", 0) for row in np.flatnonzero(tight).tolist()),
            Points(path[:n, 0], path[:n, 1], colour="muted", glyph="○"),
            Points([path[n, 0]], [path[n, 1]], "V", 1, "●"),
        ]
        return Plot("Feasible values, in green", self.x, self.y, marks)

    def _feasible(self, points: Matrix) -> Vector:
        return np.asarray((points @ self.normals.T >= self.rewards).all(axis=1), dtype=float)

    def _line(self, row: int, label: str, colour: Colour) -> Curve:
        (a, b), r = self.normals[row], self.rewards[row]
        x, y = self.x.across(), self.y.across()
        if self.owner[row]:
            return Curve(x, (r - a * x) / b, label, colour)
        return Curve((r - b * y) / a, y, label, colour)
