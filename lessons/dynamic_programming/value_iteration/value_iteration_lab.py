"""The value-iteration lab."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Mask, Matrix
from algorithms.planning.bellman import best_actions, best_value, look_ahead
from algorithms.planning.value_iteration import Backup, optimal_sweeps, undiscounted, value_iteration
from lessons.dynamic_programming.value_iteration.picture import PLAN, SweepPicture
from lessons.dynamic_programming.value_iteration.presets import PRESETS
from lessons.kit import (
    Axis,
    Calc,
    Chart,
    Curve,
    Integer,
    Moment,
    Number,
    Pick,
    Plot,
    Predict,
    Questions,
    Result,
    Setup,
    Tracked,
    Working,
    count,
    num,
)
from lessons.views.decision_problems import PROBLEM
from lessons.views.plans import LOOK_AHEAD, TIE, greedy, mean_value, one_action
from lessons.views.solver import Solver
from lessons.views.sweeps import SweepView
from lessons.views.worlds import GAMMA, MAP, SLIP

WORLD = replace(PROBLEM, default="room")
EPSILON = Number("epsilon", 1e-11, "Stop once every value is sure to be within ε of V*", 1e-12, 100)
HORIZON = Integer("horizon", 0, "The number of steps that the task lasts; 0 for no limit", 0, 10_000)
UPDATE = rf"V(s) \leftarrow \max Q(s,\cdot), \quad {LOOK_AHEAD}"
LIMIT = 1_000_000


class ValueIteration(Solver[Backup]):
    title = "Value iteration"
    params = [WORLD, GAMMA, SLIP, HORIZON, EPSILON, MAP]
    rules, loops = [look_ahead, best_value], [value_iteration, optimal_sweeps, undiscounted]
    formulas = [UPDATE]
    colours = {"◉": "now"}
    presets = PRESETS
    rivals = ["policy-iteration", "linear-program"]

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.horizon = setup[HORIZON]
        self.epsilon = 0 if self.horizon else setup[EPSILON]
        self.limit = self.horizon or LIMIT
        self.first_change = next(optimal_sweeps(self.mdp, self.gamma)).change
        self.view = SweepView(self.board, self.gamma)

    def steps(self, rng: Generator) -> Iterator[Backup]:
        if self.horizon:
            return islice(optimal_sweeps(self.mdp, self.gamma), self.horizon)
        return value_iteration(self.mdp, self.gamma, self.epsilon)

    def picture(self, moment: Moment[Backup]) -> list[Chart]:
        if moment.now is None:
            main = self.view.opening("Every value starts at 0", self.world_chart(moment), PLAN)
        else:
            sweep = self._sweep(moment)
            main = sweep.whole(sweep.headline(moment.stopped == "finished" and not self.horizon))
        change = moment.gauge("change", "largest change", "sweep", optional=True)
        return [main, change, self._contraction(moment)]

    def world_chart(self, moment: Moment[Backup]) -> Chart:
        return self._sweep(moment).after() if moment.now else self.view.values("", self.V0, (0, 0))

    def opening(self) -> str:
        return "Each sweep looks one step further ahead. Watch the rewards spread backwards."

    def narration(self, moment: Moment[Backup]) -> str:
        now, gamma, sweep = moment.step, self.gamma, self._sweep(moment)
        if now.exact:
            return f"With γ = 1 a small change proves nothing, so V* is solved for. It was {num(now.change)} away."
        if self.horizon:
            return f"These are the best values and moves with {count(moment.n, 'step')} to go."
        if now.change == 0:
            return "Every value equals its largest Q, so following the best moves is optimal."
        if sweep.news.any() and self.view.readable:
            move = self.world.action_names(sweep.best[sweep.focus])[0]
            return f"All cells are updated like this. In ◉, moving {move} is best."
        text = f"The largest change was {num(now.change)}."
        if gamma < 1:
            text += f" So every value is within {num(now.change * gamma / (1 - gamma))} of V*."
        return text

    def working(self, moment: Moment[Backup]) -> Working:
        calc, _ = self._backup(self._sweep(moment))
        return [calc]

    def question(self, moment: Moment[Backup]) -> Questions:
        if moment.step.exact:
            return []
        sweep = self._sweep(moment)
        s, (calc, given) = sweep.focus, self._backup(sweep)
        if not (self.view.readable and sweep.news.any()):
            return [Predict(f"{given} No action is better. What is the new value?", calc, sweep.old[s])]
        live = np.flatnonzero(~self.mdp.terminal).tolist()
        which = Pick(
            f"Pick any cell whose value will rise in the next sweep, with γ = {num(self.gamma)}.",
            [self.world.place(state) for state in live],
            np.flatnonzero(sweep.news[live]).tolist(),
            [self.board.cell(state) for state in live],
            why="The goal's reward travels one move further in each sweep.",
            picture=replace(sweep.before(), title="Where does the goal's reward spread next?"),
        )
        prompt = "With γ = @gamma, what is the new value of ◉?"
        return [which, self.view.read_off(prompt, calc, sweep.old, s, sweep.before(s), sweep.after())]

    def track(self, step: Backup | None) -> Tracked:
        tracked = {"value": mean_value(self.mdp, step.V if step else self.V0)}
        if step and not step.exact:
            tracked["change"] = step.change
        return tracked

    def result(self, end: Moment[Backup]) -> Result:
        V, Q = (end.now.V, end.now.Q) if end.now else (self.V0, np.zeros_like(self.mdp.R))
        return self.world.result(V, Q, self._best(Q))

    def _sweep(self, moment: Moment[Backup]) -> SweepPicture:
        old = moment.before.V if moment.before else self.V0
        return SweepPicture(self.view, moment.n, old, moment.step, self._best(moment.step.Q))

    def _best(self, Q: Matrix) -> Mask:
        # With a deadline nothing goes on for ever, so an action that waits may truly be as good.
        return best_actions(Q, self.mdp.allowed, TIE) if self.horizon else greedy(self.mdp, Q, self.gamma)

    def _backup(self, sweep: SweepPicture) -> tuple[Calc, str]:
        s = sweep.focus
        a = int(sweep.best[s].argmax())
        calc, given = one_action(self.world, s, a, sweep.read, self.gamma, sweep.now.V[s], UPDATE)
        colours = {"ahead": "target", "result": "now"} if self.view.readable else {"result": "now"}
        return replace(calc, label=f"V({self.board.name(s)})", colours=colours), given

    def _contraction(self, moment: Moment[Backup]) -> Plot:
        size = self.first_change or 1
        x, y = Axis.steps(moment.n, self.limit, "sweep"), Axis("change", 1e-6 * size, 3 * size, log=True)
        k = np.linspace(1, x.high, 40)
        bound = Curve(k, self.first_change * self.gamma ** (k - 1), "γᵏ bound", "muted", dotted=True)
        return Plot("Contraction", x, y, [bound, moment.curve("change")])
