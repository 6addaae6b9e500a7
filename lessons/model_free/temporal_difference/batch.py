"""TD(0) in sweeps of a fixed batch of transitions."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from algorithms.reinforcement.temporal_difference import Sweep, batch_td, batch_update
from lessons.kit import (
    RUNS,
    Axis,
    Calc,
    Chart,
    InputError,
    Moment,
    Plot,
    Predict,
    Questions,
    Result,
    Setup,
    Tracked,
    Working,
)
from lessons.model_free.prediction import Evaluation, Simulated
from lessons.model_free.prediction_base import EvaluationLab
from lessons.model_free.prediction_charts import value_chart
from lessons.model_free.settings import ALPHA, GAMMA

BATCH_RULE = r"V(s) \leftarrow V(s) + \alpha (\text{mean of } [r + \gamma V(s')] - V(s))"
MOST_SWEEPS = 50_000
# All the transitions are simulated before the first sweep, which cannot be interrupted.
MOST_TRANSITIONS = 1_000_000
SWEEPING = "Each step sweeps all the transitions, until no value moves."


def most_moved(sweep: Sweep) -> int:
    return int(np.abs(sweep.V - sweep.old).argmax())


def largest_change(sweep: Sweep) -> float:
    return float(np.abs(sweep.V - sweep.old).max())


class Batch(EvaluationLab[Sweep]):
    rules, loops = [batch_update], [batch_td]
    formulas = [BATCH_RULE]
    limit = MOST_SWEEPS

    def __init__(self, task: Evaluation, setup: Setup) -> None:
        super().__init__(task)
        if isinstance(task.source, Simulated):
            most = round(MOST_TRANSITIONS / task.source.mean_length)
            if task.length * setup[RUNS] > most:
                raise InputError(
                    f"A batch takes at most {most:,} episodes of this problem, over all runs; "
                    "lower episodes, or set mode=online."
                )
        # N errors, each with step 1/N, are one whole step to their mean.
        self.alpha, self.gamma = setup[ALPHA] or 1, setup[GAMMA]
        self.V0 = np.array(task.V)

    def steps(self, rng: Generator) -> Iterator[Sweep]:
        return batch_td(self.task.transitions(rng), self.V0, self.alpha, self.gamma)

    def picture(self, moment: Moment[Sweep]) -> list[Chart]:
        task, now = self.task, moment.now
        scale = max(task.record.largest_reward if task.record else 1, 1e-3)
        y = Axis("largest change", 1e-9 * scale, 10 * scale, log=True)
        return [
            value_chart(task, now.V, [most_moved(now)]) if now else value_chart(task, self.V0),
            Plot("Each sweep", Axis.steps(moment.n, MOST_SWEEPS, "sweep"), y, [moment.curve("change")]),
        ]

    def opening(self) -> str:
        return SWEEPING

    def narration(self, moment: Moment[Sweep]) -> str:
        if largest_change(moment.step) == 0:
            return SWEEPING
        if moment.stopped == "finished":
            return "Settled: these are the exact values of the Markov chain that best fits the transitions."
        return f"In this sweep of the same transitions, {self.calc(moment.step).label} moved most."

    def working(self, moment: Moment[Sweep]) -> Working:
        return [self.calc(moment.step)] if largest_change(moment.step) > 0 else self.formulas

    def question(self, moment: Moment[Sweep]) -> Questions:
        now, calc = moment.step, self.calc(moment.step)
        ask = f"{calc.label} is @V, and its TD targets average @target. With α = @alpha, what does it become?"
        return [Predict(ask, calc, now.old[most_moved(now)])] if largest_change(now) > 0 else []

    def track(self, step: Sweep | None) -> Tracked:
        return {"change": largest_change(step)} if step else {}

    def result(self, end: Moment[Sweep]) -> Result:
        return self.task.result(end.now.V if end.now else self.V0)

    def calc(self, now: Sweep) -> Calc:
        s = most_moved(now)
        values = {"V": now.old[s], "alpha": self.alpha, "target": now.targets[s]}
        return Calc(BATCH_RULE, "V + alpha*(target - V)", now.V[s], values, f"V({self.task.place(s)})")
