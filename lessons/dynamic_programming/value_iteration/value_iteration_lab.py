"""The value-iteration lab."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Mask, Matrix, Vector
from algorithms.planning.bellman import (
    best_actions,
    best_value,
    look_ahead,
)
from algorithms.planning.value_iteration import Backup, optimal_sweeps, undiscounted, value_iteration
from lessons.kit import (
    Axis,
    Calc,
    Chart,
    Curve,
    Integer,
    Moment,
    Number,
    Plot,
    Predict,
    Preset,
    Questions,
    Result,
    Setup,
    Tracked,
    Versus,
    Working,
    count,
    num,
)
from lessons.views.decision_problems import PROBLEM
from lessons.views.planner import Planner
from lessons.views.plans import (
    LOOK_AHEAD,
    TIE,
    busiest,
    greedy,
    mean_value,
    one_action,
    progress,
    q_tally,
)
from lessons.views.worlds import GAMMA, MAP, SLIP

EPSILON = Number("epsilon", 1e-11, "Stop once every value is sure to be within ε of V*", 1e-12, 100)
HORIZON = Integer("horizon", 0, "The number of steps that the task lasts; 0 for no limit", 0, 10_000)
UPDATE = rf"V(s) \leftarrow \max_a Q(s,a), \quad {LOOK_AHEAD}"
LIMIT = 1_000_000
PRESETS = [
    Preset(
        "A deadline",
        "With 2 days left a broken machine is not worth fixing. With 20 days left it is.",
        {"world": "three-states", "gamma": 1, "horizon": 2},
        lambda run: (
            (run.result["policy"]["broken"], run.other.result["policy"]["broken"]) == (["run"], ["fix"])
        ),
        Versus({"horizon": 20}),
    ),
    Preset(
        "The gambler",
        "The coin wins 40% of the time, so few large bets are best: with 50, stake it all.",
        {"world": "gambler"},
        lambda run: run.result["policy"]["50"] == ["stake 50"] and np.isclose(run.result["v"]["50"], 0.4),
    ),
    Preset(
        "Slow when γ nears 1",
        "The policy is right within a few sweeps, but at γ = 0.99 the values crawl on for over a thousand.",
        {"world": "three-states", "gamma": 0.99, "epsilon": 0.001},
        lambda run: run.end.n > 1000 > 10 * run.other.end.n,
        Versus({"gamma": 0.9}),
    ),
]


class ValueIteration(Planner[Backup]):
    title = "Value iteration"
    params = [PROBLEM, GAMMA, SLIP, HORIZON, EPSILON, MAP]
    rules, loops = [look_ahead, best_value], [value_iteration, optimal_sweeps, undiscounted]
    formulas = [UPDATE]
    presets = PRESETS
    rivals = ["policy-iteration", "linear-program"]

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.horizon = setup[HORIZON]
        self.epsilon = 0 if self.horizon else setup[EPSILON]
        self.limit = self.horizon or LIMIT
        self.first_change = next(optimal_sweeps(self.mdp, self.gamma)).change

    def steps(self, rng: Generator) -> Iterator[Backup]:
        if self.horizon:
            return islice(optimal_sweeps(self.mdp, self.gamma), self.horizon)
        return value_iteration(self.mdp, self.gamma, self.epsilon)

    def picture(self, moment: Moment[Backup]) -> list[Chart]:
        world, now = self.world, moment.now
        plots = [self._contraction(moment), progress(moment, self.limit)]
        if now is None:
            return [world.chart("Values", self.V0), *plots]
        moved, best = self._moved(moment), self._best(now.Q)
        s = busiest(self.mdp, moved)
        title = "Optimal values" if now.exact else f"{count(moment.n, 'step')} ahead"
        return [world.chart(title, now.V, best, moved >= 0.005), *plots, q_tally(world, now.Q, s, best[s])]

    def opening(self) -> str:
        return "Every value starts at 0. Each two-array sweep looks one step further ahead."

    def narration(self, moment: Moment[Backup]) -> str:
        now, gamma = moment.step, self.gamma
        if now.exact:
            return f"With γ = 1 a small change proves nothing, so V* is solved for. It was {num(now.change)} away."
        if self.horizon:
            return f"These are the best values and moves with {count(moment.n, 'step')} to go."
        if now.change == 0:
            return "Nothing moved, so the optimality equation holds: these values are V*."
        s = busiest(self.mdp, self._moved(moment))
        text = f"The largest change was {num(now.change)}, in {self.world.place(s)}."
        if gamma < 1:
            text += f" So every value is within {num(now.change * gamma / (1 - gamma))} of V*."
        return text

    def working(self, moment: Moment[Backup]) -> Working:
        calc, _ = self._backup(moment, busiest(self.mdp, self._moved(moment)))
        return [calc]

    def question(self, moment: Moment[Backup]) -> Questions:
        if moment.step.exact:
            return []
        s = busiest(self.mdp, self._moved(moment))
        calc, given = self._backup(moment, s)
        return [
            Predict(f"{given} No action is better. What is the new value?", calc, self._before(moment)[s])
        ]

    def track(self, step: Backup | None) -> Tracked:
        tracked = {"value": mean_value(self.mdp, step.V if step else self.V0)}
        if step and not step.exact:
            tracked["change"] = step.change
        return tracked

    def result(self, end: Moment[Backup]) -> Result:
        V, Q = (end.now.V, end.now.Q) if end.now else (self.V0, np.zeros_like(self.mdp.R))
        return self.world.result(V, Q, self._best(Q))

    def _before(self, moment: Moment[Backup]) -> Vector:
        return moment.before.V if moment.before else self.V0

    def _moved(self, moment: Moment[Backup]) -> Vector:
        return np.abs(moment.step.V - self._before(moment))

    def _best(self, Q: Matrix) -> Mask:
        # With a deadline nothing goes on for ever, so an action that waits may truly be as good.
        return best_actions(Q, self.mdp.allowed, TIE) if self.horizon else greedy(self.mdp, Q, self.gamma)

    def _backup(self, moment: Moment[Backup], s: int) -> tuple[Calc, str]:
        now = moment.step
        a, read = int(self._best(now.Q)[s].argmax()), now.V if now.exact else self._before(moment)
        return one_action(self.world, s, a, read, self.gamma, now.V[s], UPDATE)

    def _contraction(self, moment: Moment[Backup]) -> Plot:
        size = self.first_change or 1
        x, y = Axis.steps(moment.n, self.limit, "sweep"), Axis("change", 1e-6 * size, 3 * size, log=True)
        k = np.linspace(1, x.high, 40)
        bound = Curve(k, self.first_change * self.gamma ** (k - 1), "γᵏ bound", "muted", dotted=True)
        return Plot("Contraction", x, y, [bound, moment.curve("change")])
