"""The policy-evaluation lab."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from algorithms.errors import Unsolvable
from algorithms.planning.bellman import action_values, look_ahead, policy_value
from algorithms.planning.policy_evaluation import (
    Sweep,
    closed_form,
    exact_values,
    in_place_sweeps,
    policy_evaluation,
    two_array_sweeps,
)
from lessons.decision_processes.value_functions.picture import PLAN, SweepPicture
from lessons.decision_processes.value_functions.presets import PRESETS
from lessons.kit import (
    Axis,
    Calc,
    Chart,
    Choice,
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
    num,
    numbered,
)
from lessons.views.decision_problems import POLICY, PROBLEM, read_policy
from lessons.views.plans import EVALUATE, mean_value, policy_backup, solution
from lessons.views.solver import Solver
from lessons.views.sweeps import LEAST_CHANGE, SweepView, span_of
from lessons.views.worlds import GAMMA, MAP, SLIP

WORLD = replace(PROBLEM, default="room")
SWEEP = Choice("sweep", "two-array", "Read the last sweep's values, or the newest", ("two-array", "in-place"))
THETA = Number("theta", 0.001, "Sweeps stop once no value moves by more than θ, or after 1,000", 1e-9, 100)
MOST_SWEEPS = 1000
ROUNDING = 0.01  # values that are closer than this may look equal on the grid


class PolicyEvaluation(Solver[Sweep]):
    title = "Policy evaluation"
    params = [WORLD, GAMMA, SWEEP, POLICY, THETA, replace(SLIP, when={"policy": "up"}), MAP]
    rules = [look_ahead, policy_value, closed_form]
    loops = [policy_evaluation, two_array_sweeps, in_place_sweeps]
    formulas = [EVALUATE]
    colours = {"◉": "now"}
    presets = PRESETS
    limit = MOST_SWEEPS + 1

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.theta, self.in_place = setup[THETA], setup[SWEEP] == "in-place"
        self.policy = read_policy(setup[POLICY], self.mdp, self.gamma)
        self.arrows = self.policy > 0 if (self.policy != self.mdp.uniform_policy()).any() else None
        self.policy_name = "random" if self.arrows is None else "given"
        self.view = SweepView(self.board, self.gamma)
        try:
            self.exact = exact_values(self.mdp, self.policy, self.gamma)
        except Unsolvable:  # the first step says why
            self.exact = np.full(len(self.V0), np.nan)
        self.span = span_of(np.nan_to_num(self.exact), (self.policy * self.mdp.R).sum(axis=1))

    def steps(self, rng: Generator) -> Iterator[Sweep]:
        return policy_evaluation(
            self.mdp, self.policy, self.V0, self.gamma, self.theta, MOST_SWEEPS, self.in_place
        )

    def picture(self, moment: Moment[Sweep]) -> list[Chart]:
        if moment.now:
            main = self._sweep(moment).whole(self.policy_name)
        else:
            title = f"What is each state worth under the {self.policy_name} policy? Every value starts at 0"
            main = self.view.opening(title, self.world_chart(moment), PLAN)
        size = max(-self.span[0], self.span[1]) or 1
        x = Axis.steps(moment.n, MOST_SWEEPS, "sweep")
        y = Axis("largest error", 1e-4 * size, 2 * size, log=True)
        distance = Plot("Distance to the solve", x, y, [moment.curve("error")])
        return [main, moment.gauge("change", "largest change", "sweep", optional=True), distance]

    def world_chart(self, moment: Moment[Sweep]) -> Chart:
        if moment.now:
            return self._sweep(moment).after({})
        return self.view.values("", self.V0, self.span, self.arrows)

    def opening(self) -> str:
        if self.arrows is None:
            return "The random policy takes each action with equal chance. It never changes."
        return "The policy never changes. Each sweep only improves the estimate of its values."

    def narration(self, moment: Moment[Sweep]) -> str:
        change, s = num(moment.step.change), self._sweep(moment).focus
        if moment.step.exact:
            return f"Solving (I − γP)V = R gives the limit. The sweeps had come within {change}."
        place = self.view.place(s)
        if self.in_place:
            return f"The largest change was {change}, in {place}. It read the newest values."
        return f"All states are updated like this. The largest change was {change}, in {place}."

    def working(self, moment: Moment[Sweep]) -> Working:
        calc, _ = self._backup(self._sweep(moment))
        return [calc]

    def question(self, moment: Moment[Sweep]) -> Questions:
        if moment.step.exact:
            return []
        sweep = self._sweep(moment)
        s, (calc, given) = sweep.focus, self._backup(sweep)
        if not self.view.readable:
            return [Predict(f"{given} What is its new value?", calc, sweep.old[s])]
        used = self.policy[s] > 0
        title = f"The {self.policy_name} policy's moves from ◉ read the green values"
        grid = replace(sweep.before(self.view.sources(s, used)), title=title)
        prompt = "With γ = @gamma, what is the new value of ◉? A move into a wall stays at ◉."
        value = self.view.read_off(prompt, self._from_the_grid(sweep), sweep.old, s, grid, sweep.after({}))
        Q = action_values(self.mdp, sweep.read, self.gamma)[s]
        lowest = Q.min() + ROUNDING >= Q
        if not used.all() or lowest.all():
            return [value]
        worst = Pick(
            f"With γ = {num(self.gamma)}, which move from ◉ has the lowest Q?",
            [f"the move {action}" for action in self.mdp.actions],
            np.flatnonzero(lowest).tolist(),
            [(*self.board.cell(s), action) for action in range(len(Q))],
            why="The random policy takes its worst move as often as its best.",
            picture=grid,
        )
        return [worst, value]

    def changes(self, step: Sweep) -> bool:
        return step.exact or bool(step.change >= LEAST_CHANGE * min(self.span[1] - self.span[0], 1))

    def track(self, step: Sweep | None) -> Tracked:
        V = step.V if step else self.V0
        tracked = {"value": mean_value(self.mdp, V)}
        if not (step and step.exact):
            tracked["error"] = np.abs(V - self.exact).max()
        if step and not step.exact:
            tracked["change"] = step.change
        return tracked

    def result(self, end: Moment[Sweep]) -> Result:
        return solution(self.world, end.now.V if end.now else self.V0, self.gamma)

    def _sweep(self, moment: Moment[Sweep]) -> SweepPicture:
        old = moment.before.V if moment.before else self.V0
        return SweepPicture(self.view, moment.n, old, moment.step, self.span, self.arrows, self.in_place)

    def _backup(self, sweep: SweepPicture) -> tuple[Calc, str]:
        s = sweep.focus
        calc, given = policy_backup(self.world, s, self.policy, sweep.read, self.gamma, sweep.now.V[s])
        return replace(calc, label=f"V({self.board.name(s)})", colours={"result": "now"}), given

    def _from_the_grid(self, sweep: SweepPicture) -> Calc:
        """The backup in the rewards and next values that the grid shows."""
        s = sweep.focus
        used = self.policy[s] > 0
        ahead = numbered("v", sweep.read[self.mdp.successor[s, used, 0]])
        values = {"rewards": self.mdp.R[s, used].sum(), "gamma": self.gamma, **ahead}
        expression = f"(rewards + gamma*({' + '.join(ahead)}))/{len(ahead)}"
        return Calc(EVALUATE, expression, sweep.now.V[s], values, "V(◉)", {"result": "now"})
