"""The picture of a sweep of policy evaluation: one state takes the mean over its policy's actions."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from algorithms.arrays import Mask, Vector
from algorithms.planning.policy_evaluation import Sweep
from lessons.kit import Chart, Colour, Notes, Panels, subscript
from lessons.views.plans import busiest
from lessons.views.sweeps import SweepView

PLAN = Notes(
    "",
    [
        "In every state, each action gives Q = reward + γ × the next state's value.",
        "The state's new value is the mean Q of the actions that the policy takes.",
    ],
)


@dataclass(frozen=True, eq=False)
class SweepPicture:
    view: SweepView
    n: int
    old: Vector
    now: Sweep
    span: tuple[float, float]
    arrows: Mask | None  # None for the uniform policy
    in_place: bool

    @cached_property
    def focus(self) -> int:
        """The state that changed most."""
        return busiest(self.view.board.mdp, np.abs(self.now.V - self.old).round(12))

    @property
    def read(self) -> Vector:
        """The values from which the state in focus was updated."""
        if self.now.exact:
            return self.now.V
        return np.append(self.now.V[: self.focus], self.old[self.focus :]) if self.in_place else self.old

    def before(self, lit: dict[int, Colour]) -> Chart:
        if self.now.exact:
            return self.view.values(f"After sweep {self.n - 1:,}", self.old, self.span, self.arrows)
        title = "Midway: ◉ is updated next" if self.in_place else f"Before: V{subscript(self.n - 1)}"
        return self.view.values(title, self.read, self.span, self.arrows, self.focus, lit)

    def after(self, lit: dict[int, Colour]) -> Chart:
        title = "Solved exactly" if self.now.exact else f"After: V{subscript(self.n)}"
        return self.view.values(title, self.now.V, self.span, self.arrows, self.focus, lit)

    def whole(self, policy_name: str) -> Panels:
        view, s, exact = self.view, self.focus, self.now.exact
        used = self.now.policy[s] > 0
        sources = view.sources(s, used)
        how = f"the mean of {used.sum()}" if used.sum() > 1 else "the policy's Q"
        total = f"{'' if exact else 'new '}V({view.board.name(s)}) = {how}"
        sums = view.sums(
            s,
            self.read,
            used,
            total,
            self.now.V[s],
            "muted" if (used == view.board.mdp.allowed[s]).all() else "target",
        )
        title = f"Sweep {self.n:,}: each value becomes the mean over the {policy_name} policy's actions"
        if exact:
            title = f"The limit of the sweeps: each value is the {policy_name} policy's expected return"
        key = [("green: read by ◉", "target"), ("   yellow: the result", "now")]
        after = self.after(sources | {s: "now"} if exact else {})
        return view.laid_out(title, self.before(sources), after, sums, key)
