"""The primal program of two live states, drawn in the plane of their values."""

from itertools import product

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.problems.mdp import MDP
from lessons.dynamic_programming.linear_programming.constraints import name, status
from lessons.dynamic_programming.linear_programming.stages import Stage
from lessons.kit import Arrow, Axis, Curve, Label, Mark, Plot, Points, Shade, num

TINT = 0.6  # of the feasible region
NAME_SIZE = np.array([0.24, 0.08])  # the share of each axis that a name takes in a small window


class FeasiblePlane:
    """A line for each constraint, and the corners that the simplex method visits."""

    def __init__(self, mdp: MDP, gamma: float, path: list[Vector]) -> None:
        self.mdp, self.live = mdp, np.flatnonzero(~mdp.terminal)
        self.path = np.array(path)[:, self.live]
        pad = max(float(np.ptp(self.path)), 1)
        self.x, self.y = (
            Axis(f"V({mdp.states[s]})", values.min() - 0.2 * pad, values.max() + 0.8 * pad)
            for s, values in zip(self.live.tolist(), self.path.T)
        )
        self.owner, action = np.nonzero(mdp.allowed[self.live])
        state = self.live[self.owner]
        self.constraints = list(zip(state.tolist(), action.tolist()))
        P = mdp.P[action * len(mdp.states) + state][:, self.live].toarray()
        self.normals, self.rewards = np.eye(2)[self.owner] - gamma * P, mdp.R[state, action]
        self.low, self.high = np.array([self.x.low, self.y.low]), np.array([self.x.high, self.y.high])
        self.shade = Shade(self._feasible, 2, label="feasible")
        self.lines = [self._line(row) for row in range(len(self.constraints))]
        self.name_places = self._name_places()

    def plot(self, stage: Stage) -> Plot:
        """A check shows the lines that keep V from the feasible region, and a pivot shows the move."""
        path, n = self.path, stage.pivots
        (x, y), (green_x, green_y) = path[n], self.high - 0.3 * (self.high - path[-1])
        marks: list[Mark] = [self.shade, Label(green_x, green_y, "feasible", "good")]
        worst = stage.entering if stage.check and not stage.optimal else None
        for constraint, line, place in zip(self.constraints, self.lines, self.name_places):
            word, colour = status(stage, *constraint)
            marks.append(
                Curve(line[:, 0], line[:, 1], "", colour, dotted=word != "tight" and constraint != worst)
            )
            marks.append(Label(place[0], place[1], name(self.mdp, *constraint), colour))
        if n and not stage.check:
            old_x, old_y = path[n - 1]
            marks += [
                Arrow(path[n - 1], path[n]),
                Points([old_x], [old_y], "", "ghost", "○", names=["before"]),
            ]
        point = f"{'V*' if stage.optimal else 'V'} = {num(path[n].round(9))}"
        return Plot("", self.x, self.y, [*marks, Points([x], [y], colour="now", glyph="●", names=[point])])

    def crossings(self) -> list[Vector]:
        """The points in view at which a line of each state meets: the values of the policies."""
        found: list[Vector] = []
        for pair in product(*(np.flatnonzero(self.owner == owner).tolist() for owner in (0, 1))):
            normals, rewards = self.normals[list(pair)], self.rewards[list(pair)]
            if abs(np.linalg.det(normals)) > 1e-12:
                point = np.linalg.solve(normals, rewards).round(9) + 0.0
                if (
                    (self.low < point).all()
                    and (point < self.high).all()
                    and not any(np.allclose(point, p) for p in found)
                ):
                    found.append(point)
        return found

    def _feasible(self, points: Matrix) -> Vector:
        return np.where((points @ self.normals.T >= self.rewards).all(axis=1), TINT, 0.0)

    def _line(self, row: int) -> Matrix:
        """Points on a constraint's line. With γ = 1, an action that stays put has none, and gives NaN."""
        (a, b), r = self.normals[row], self.rewards[row]
        x, y = self.x.across(30), self.y.across(30)
        if abs(b) > abs(a):
            return np.column_stack([x, (r - a * x) / b])
        return np.column_stack([(r - b * y) / (a or np.nan), y])

    def _name_places(self) -> list[Vector]:
        """For each line, its point in view that is farthest from the other lines and from the names so far."""
        size, places = self.high - self.low, list[Vector]()
        for row, line in enumerate(self.lines):
            others = np.vstack([*self.lines[:row], *self.lines[row + 1 :], self.path, *places])
            gaps = np.abs(line[:, None] - others) / (size * NAME_SIZE)
            room = np.nan_to_num(gaps.max(axis=2), nan=np.inf).min(axis=1)
            inside = (np.minimum(line - self.low, self.high - line) >= size * NAME_SIZE / 2).all(axis=1)
            place = line[np.where(inside, room, -1).argmax()]
            if (self.normals @ place >= self.rewards - 1e-9).all():  # so the name would cover the region
                place = place - size * NAME_SIZE * ([0, 1.2] if self.owner[row] else [0.65, 0])
            places.append(place)
        return places
