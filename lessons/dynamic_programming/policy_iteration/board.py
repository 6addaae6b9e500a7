"""The board of policy iteration: what a stage changed, and the one state whose sums are shown."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Mask, Vector
from algorithms.planning.bellman import best_value
from algorithms.planning.improvement import Improvement
from lessons.dynamic_programming.policy_iteration.stages import Stage
from lessons.kit import Chart, Colour, Grid
from lessons.views.board import Board, arrows
from lessons.views.plans import busiest


class PolicyBoard(Board):
    def focus(self, stage: Stage) -> int:
        """The state that shows the step best: it gains most, or its new value comes from farthest away."""
        step, changed = stage.last, np.flatnonzero(stage.changed).tolist()
        if isinstance(step, Improvement):
            gains = np.where(step.beaten, best_value(step.Q + self.mdp.barred) - step.V, -np.inf)
            return int((gains if changed else self.mdp.allowed.sum(axis=1)).argmax())
        if step.exact and self.walkable and changed:
            return int(max(changed, key=lambda s: len(self.route(s, stage.policies[-1]))))
        return busiest(self.mdp, np.abs(step.V - stage.old_V))

    def unvalued(self, actions: Mask) -> Chart:
        """A policy that has not been evaluated."""
        chart = self.plain(np.zeros(len(actions)), actions)
        if self.world.grid and isinstance(chart, Grid):
            return replace(chart, values=np.full(chart.values.shape, np.nan))
        return chart

    def after(self, stage: Stage) -> Chart:
        """What the step changed is lit. A small grid also shows what was there, and the way from ◉."""
        step, actions, s = stage.last, stage.policies[-1], self.focus(stage)
        chart = self.plain(step.V, actions, s, stage.changed)
        if self.world.grid and isinstance(chart, Grid):
            chart = replace(chart, lit_part="arrows" if isinstance(step, Improvement) else "number")
        if not (self.small and isinstance(chart, Grid)):
            return chart
        changed, route = np.flatnonzero(stage.changed).tolist(), self.route(s, actions)
        lit: dict[tuple[int, ...], Colour] = {} if s in changed else {self.cell(s): "text"}
        if isinstance(step, Improvement):
            was = {self.cell(c): f"was {arrows(stage.old_actions[c])}" for c in changed}
            lit |= {self.cell(c): "target" for c in route[1:2] if c not in changed}
            return replace(chart, notes={**chart.notes, **was}, lit=lit)
        had_values = changed if self.roomy and stage.old_V.any() else []
        was = {self.cell(c): f"was {stage.old_V[c]:.{chart.decimals}f}".replace("-", "−") for c in had_values}
        return replace(chart, notes={**chart.notes, **was}, lit=lit, trail=[self.cell(c) for c in route])

    def hiding(self, V: Vector, actions: Mask, s: int) -> Grid:
        """The grid with the value of one cell left for the learner to find."""
        chart = self.plain(V, actions, s)
        assert isinstance(chart, Grid)
        values = chart.values.copy()
        values[self.cell(s)] = np.nan
        return replace(chart, values=values, notes={**chart.notes, self.cell(s): "V = ?"})

    def thumbnail(self, title: str, actions: Mask, turned: Mask) -> Grid:
        """The arrows alone. A cell has room for two, so ✚ stands for more."""
        chart = self.world.chart(title, np.zeros(len(actions)), actions, turned)
        assert isinstance(chart, Grid)
        shape, tags = chart.values.shape, self.world.tags
        return replace(
            chart,
            values=np.full(shape, np.nan),
            decimals=0,
            arrows=np.reshape(["✚" if row.sum() > 2 else arrows(row) for row in actions], shape),
            tags=np.where(tags == "S", ".", tags),
            rows=(),
            columns=(),
        )
