"""The picture of a sweep of value iteration: which states the good news has reached, and from where."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from algorithms.arrays import Mask, Vector
from algorithms.planning.value_iteration import Backup
from lessons.kit import Chart, Colour, Notes, Panels, count, num, subscript
from lessons.views.plans import busiest
from lessons.views.sweeps import LEAST_CHANGE, SweepView, span_of

PLAN = Notes(
    "",
    [
        "In a sweep, every state tries each action: Q = reward + γ × next value.",
        "Its new value is the largest Q.",
    ],
)


@dataclass(frozen=True, eq=False)
class SweepPicture:
    view: SweepView
    n: int
    old: Vector
    now: Backup
    best: Mask  # the actions that reach the max

    @cached_property
    def news(self) -> Mask:
        """Where moves are certain and only the goal pays, a value rises just once: when the goal comes in reach."""
        grid = self.view.board.world.grid
        simple = grid and self.view.board.walkable and grid.goal > 0 >= max(grid.step, grid.pit)
        return np.asarray((self.now.V - self.old >= LEAST_CHANGE) & bool(simple and not self.now.exact))

    @cached_property
    def focus(self) -> int:
        """The state that changed most or, if none did, the one with the lowest value."""
        moved = np.abs(self.now.V - self.old).round(12) if self.now.change else -self.now.V
        return busiest(self.view.board.mdp, np.where(self.news, moved, -1) if self.news.any() else moved)

    @property
    def read(self) -> Vector:
        return self.now.V if self.now.exact else self.old

    def before(self, focus: int | None = None, lit: dict[int, Colour] | None = None) -> Chart:
        title = f"Before: V{subscript(self.n - 1)}"
        return self.view.values(title, self.old, span_of(self.old, self.now.V), None, focus, lit or {})

    def after(self) -> Chart:
        """A grid leaves out the arrows of a cell whose moves all tie."""
        board, V, actions = self.view.board, self.now.V, self.best
        if board.world.grid:
            actions = actions & ~actions.all(axis=1, keepdims=True)
        changed = np.abs(V - self.old) >= LEAST_CHANGE
        lit: dict[int, Colour] = {}
        if self.news.any():
            lit = {s: "now" if self.news[s] else "muted" for s in np.flatnonzero(changed).tolist()}
        elif board.small:
            lit = dict.fromkeys(np.flatnonzero(changed).tolist(), "now")
        title = "Solved: V*" if self.now.exact else f"After: V{subscript(self.n)}, and the best moves"
        return self.view.values(title, V, span_of(self.old, V), actions, self.focus, lit)

    def whole(self, title: str) -> Panels:
        view, s = self.view, self.focus
        lit = {} if self.now.exact else view.sources(s, self.best[s])
        sums = view.sums(
            s, self.read, self.best[s], f"new V({view.board.name(s)}) = the largest", self.now.V[s], "target"
        )
        waiting = self.news.any() and (self.old - self.now.V >= LEAST_CHANGE).any()
        key = [("just reached", "now"), ("   not reached yet", "muted")] if waiting else []
        return view.laid_out(title, self.before(s, lit), self.after(), sums, key)

    def headline(self, converged: bool) -> str:
        now, sweep = self.now, f"Sweep {self.n:,}"
        if now.exact:
            return "The optimal values V*, solved for exactly"
        if converged and now.change:
            return f"{sweep} changes so little that every value is within ε of V*"
        if converged:
            return f"{sweep} changes nothing: these are the optimal values V*"
        if self.news.any():
            return f"{sweep}: the goal's reward reaches the cells that are {count(self.n, 'move')} away"
        return f"{sweep}: each state takes its best action; the largest change is {num(now.change)}"
