"""The modes of the TD(λ) lab: one learner, or a family of them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Vector
from algorithms.problems.experience import Episode
from algorithms.reinforcement.td_lambda import Credit, td_lambda
from algorithms.reinforcement.traces import share_error, td_error
from lessons.kit import (
    Axis,
    Bars,
    Calc,
    Chart,
    Choice,
    Moment,
    Plot,
    Predict,
    Questions,
    Setup,
    Working,
    count,
)
from lessons.model_free.error_study import AgainstAlpha
from lessons.model_free.prediction import Evaluation
from lessons.model_free.prediction_base import PredictionLab
from lessons.model_free.prediction_charts import by_state, error_charts, value_chart
from lessons.model_free.settings import ALPHA, GAMMA, LAMBDA, TRACES, chosen_trace
from lessons.model_free.working import DIVERGED, written_step

UPDATES = Choice(
    "updates", "online", "Changes reach δ at once, or only in the next episode", ("online", "offline")
)
ERROR = r"\delta = r + \gamma V(s') - V(s)"
SPREAD = r"e \leftarrow \gamma\lambda e, \quad V \leftarrow V + \alpha\delta e"


def credited(step: Credit) -> list[int]:
    return list(np.flatnonzero(step.e * step.delta))


def example_state(step: Credit) -> int:
    """The state whose update is worked out: if there is one, a state that TD(0) would not have changed."""
    others = np.where(np.arange(len(step.e)) == step.move.s, 0, step.e)
    return int(others.argmax()) if others.any() else step.move.s


class OneLearner(PredictionLab[Credit]):
    loops = [td_lambda]
    formulas = [ERROR, SPREAD]

    def __init__(self, task: Evaluation, setup: Setup) -> None:
        super().__init__(task)
        self.lam, self.alpha, self.gamma = setup[LAMBDA], setup[ALPHA], setup[GAMMA]
        self.kind, self.trace, self.online = setup[TRACES], chosen_trace(setup), setup[UPDATES] == "online"
        self.rules = [share_error, td_error, self.trace]
        self.ceiling = 1e9 * max(task.record.largest_reward if task.record else 1, 1)

    def steps(self, rng: Generator) -> Iterator[Credit]:
        moves, V = self.task.transitions(rng), np.array(self.task.V)
        return td_lambda(moves, V, self.lam, self.alpha or None, self.gamma, self.trace, self.online)

    def picture(self, moment: Moment[Credit]) -> list[Chart]:
        task, now, V = self.task, moment.now, self.estimates(moment)
        values = value_chart(task, V, credited(now) if now else [])
        return [values, self.trace_chart(now), *error_charts(task, moment, V)]

    def opening(self) -> str:
        return f"Each step is one transition. Its error is shared out by {self.kind} traces."

    def narration(self, moment: Moment[Credit]) -> str:
        if moment.stopped == "diverged":
            return DIVERGED
        move, states = moment.step.move, len(credited(moment.step))
        shared = f"{count(states, 'state')} shared the error" if states else "No surprise, so no value moves"
        text = f"From {self.task.place(move.s)} to {self.task.place(move.s_next)}. {shared}."
        return text + (" The traces now return to 0." if move.end else "")

    def working(self, moment: Moment[Credit]) -> Working:
        now = moment.step
        values = {"r": now.move.r, "gamma": self.gamma, "ahead": now.ahead, "V": now.here}
        return [Calc(ERROR, "r + gamma*ahead - V", now.delta, values, "δ"), self.calc(moment)]

    def question(self, moment: Moment[Credit]) -> Questions:
        calc, s = self.calc(moment), example_state(moment.step)
        step = written_step(self.alpha, moment.step.steps[s])
        ask = (
            f"The next TD error is @delta. {calc.label} is @V, its trace will be @e and {step.words}. "
            "What does it become?"
        )
        return [Predict(ask, calc, self.old_value(moment, s))]

    def changes(self, step: Credit) -> bool:
        return bool(step.delta)

    def diverged(self, step: Credit) -> bool:
        return not np.abs(step.V).max() < self.ceiling

    def trace_chart(self, now: Credit | None) -> Chart:
        task = self.task
        e = now.e if now else np.zeros(len(task.V))
        if task.truth is None or "walk" not in task.name:
            return by_state(task, "Eligibility traces", "e", e, [now.move.s] if now else [])
        x = np.flatnonzero(task.live)
        y = Axis("e", 0, max(1 if self.kind == "replacing" else 3, np.ceil(e.max())))
        return Plot(
            "Eligibility traces", Axis.of("state", task.states[: len(x)]), y, [Bars(x, e[x], colour=1)]
        )

    def calc(self, moment: Moment[Credit]) -> Calc:
        now, s = moment.step, example_state(moment.step)
        step = written_step(self.alpha, now.steps[s])
        values = {"V": self.old_value(moment, s), **step.values, "delta": now.delta, "e": now.e[s]}
        return Calc(SPREAD, f"V + {step.factor}*delta*e", now.V[s], values, f"V({self.task.place(s)})")

    def old_value(self, moment: Moment[Credit], s: int) -> float:
        now = moment.step
        if moment.before is now:  # a run that has finished before the others shows its last step again
            return float(now.V[s] - now.steps[s] * now.delta * now.e[s])
        return float(moment.before.V[s] if moment.before else self.task.V[s])


class Family(AgainstAlpha):
    loops = [td_lambda]
    symbol, members = "λ", (0, 0.4, 0.8, 0.9, 0.95, 1)

    def __init__(self, task: Evaluation, setup: Setup) -> None:
        super().__init__(task, setup)
        self.trace, self.online = chosen_trace(setup), setup[UPDATES] == "online"
        self.rules = [share_error, td_error, self.trace]

    def learn(self, learner: int, episodes: Sequence[Episode]) -> Iterable[Vector]:
        (lam, alpha), V = self.learners[learner], np.array(self.task.V)
        steps = td_lambda(chain(*episodes), V, lam, alpha, self.gamma, self.trace, self.online)
        return (step.V for step in steps if step.end)
