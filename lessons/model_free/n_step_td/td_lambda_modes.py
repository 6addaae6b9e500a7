"""The modes of the TD(λ) lab: one learner, or a family of them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Vector
from algorithms.problems.experience import Episode
from algorithms.reinforcement.td_lambda import Credit, td_lambda
from algorithms.reinforcement.traces import share_error, td_error
from lessons.kit import (
    Calc,
    Chart,
    Choice,
    Colour,
    Label,
    Moment,
    Predict,
    Questions,
    Row,
    Setup,
    Working,
    count,
    num,
)
from lessons.model_free.error_study import AgainstAlpha
from lessons.model_free.n_step_td.trace_picture import TRACE, after_update, before_update
from lessons.model_free.prediction import Evaluation
from lessons.model_free.prediction_base import PredictionLab
from lessons.model_free.prediction_charts import by_state, error_charts, value_chart
from lessons.model_free.settings import ALPHA, LAMBDA, TRACES, chosen_trace
from lessons.model_free.walk_picture import WalkPicture, shown
from lessons.model_free.walk_questions import which_state
from lessons.model_free.working import DIVERGED, written_step

UPDATES = Choice(
    "updates", "online", "Changes reach δ at once, or only in the next episode", ("online", "offline")
)
ERROR = r"\delta = r + \gamma V(s') - V(s)"
SPREAD = r"V(s) \leftarrow V(s) + \alpha \delta e(s)"
TRACE_RULES = {
    "accumulating": r"e(s) \leftarrow \gamma\lambda e(s) + \mathbb{1}[s = s_t]",
    "replacing": r"e(s) \leftarrow \max(\gamma\lambda e(s), \mathbb{1}[s = s_t])",
}


def credited(step: Credit) -> list[int]:
    return list(np.flatnonzero(step.e * step.delta))


def example_state(step: Credit) -> int:
    """The state whose update is worked out: if there is one, a state that TD(0) would not have changed."""
    others = np.where(np.arange(len(step.e)) == step.move.s, 0, step.e)
    return int(others.argmax()) if others.any() else step.move.s


class OneLearner(PredictionLab[Credit]):
    loops = [td_lambda]
    colours = {"δ": "target", "e(s)": TRACE, "trace": TRACE}

    def __init__(self, task: Evaluation, setup: Setup) -> None:
        super().__init__(task, setup)
        self.lam, self.alpha = setup[LAMBDA], setup[ALPHA]
        self.kind, self.trace, self.online = setup[TRACES], chosen_trace(setup), setup[UPDATES] == "online"
        self.rules = [share_error, td_error, self.trace]
        self.both_rules = rf"{TRACE_RULES[self.kind]}, \quad {SPREAD}"
        self.formulas = [ERROR, self.both_rules]
        self.visit = "visit +1" if self.kind == "accumulating" else "visit: 1"
        self.ceiling = 1e9 * max(task.record.largest_reward if task.record else 1, 1)

    def steps(self, rng: Generator) -> Iterator[Credit]:
        moves, V = self.task.transitions(rng), np.array(self.task.V)
        return td_lambda(moves, V, self.lam, self.alpha or None, self.gamma, self.trace, self.online)

    def on_the_walk(self, walk: WalkPicture, moment: Moment[Credit]) -> Chart:
        return after_update(walk, moment.step, self.old_values(moment), self.gamma, self.visit)

    def elsewhere(self, moment: Moment[Credit]) -> list[Chart]:
        task, now, V = self.task, moment.now, self.estimates(moment)
        values = value_chart(task, V, credited(now) if now else [])
        e = now.e if now else np.zeros(len(task.V))
        traces = by_state(task, "Eligibility traces", "e", e, [now.move.s] if now else [])
        return [values, traces, *error_charts(task, moment, V)]

    def opening(self) -> str:
        return "Each step is one move. A trace records how recently a state was visited."

    def narration(self, moment: Moment[Credit]) -> str:
        if moment.stopped == "diverged":
            return DIVERGED
        if self.concluded(moment):
            return (
                "Each error changed the states visited before it, in proportion to their traces. "
                "A larger λ reaches further back, and a fixed α keeps the values moving."
            )
        move, states = moment.step.move, len(credited(moment.step))
        shared = f"The error changes {count(states, 'value')}" if states else "No surprise, so no value moves"
        text = f"From {self.task.place(move.s)} to {self.task.place(move.s_next)}. {shared}."
        if move.end:
            return text + " The traces now return to 0."
        visit = "gains 1" if self.kind == "accumulating" else "is set to 1"
        fading = f"Every trace is multiplied by γλ = {num(self.gamma * self.lam)}"
        return f"{text} {fading}, and then the trace of {self.task.place(move.s)} {visit}."

    def working(self, moment: Moment[Credit]) -> Working:
        if self.concluded(moment):
            return [self.both_rules]
        if self.walk:  # its picture works out δ
            return [self.calc(moment)]
        now = moment.step
        values = {"r": now.move.r, "gamma": self.gamma, "ahead": now.ahead, "V": now.here}
        return [Calc(ERROR, "r + gamma*ahead - V", now.delta, values, "δ"), self.calc(moment)]

    def question(self, moment: Moment[Credit]) -> Questions:
        if not moment.step.delta:
            return []
        if self.walk and self.walk.small:
            return self.asked_on(self.walk, moment)
        calc, s = self.calc(moment), example_state(moment.step)
        step = written_step(self.alpha, moment.step.steps[s])
        ask = (
            f"The next TD error is @delta. {calc.label} is @V, its trace will be @e and {step.words}. "
            "What does it become?"
        )
        return [Predict(ask, calc, self.old_values(moment)[s])]

    def asked_on(self, walk: WalkPicture, moment: Moment[Credit]) -> Questions:
        now, earlier = moment.step, moment.before
        e = earlier.e if earlier and not earlier.end else np.zeros(len(now.e))
        V, fading = self.old_values(moment), self.gamma * self.lam
        before, after = before_update(walk, now, V, e), after_update(walk, now, V, self.gamma, self.visit)
        visit = "adds 1" if self.kind == "accumulating" else "sets the trace to 1"
        which = which_state(
            walk,
            before,
            f"With γλ = {num(fading)}, which value does this move change most?",
            np.flatnonzero(now.e > now.e.max() - 0.011).tolist(),
            f"The largest trace takes the largest share. All traces fade, and leaving a state {visit}.",
        )
        s = now.move.s if e[now.move.s] and self.kind == "accumulating" else example_state(now)
        if not shown(e[s]) or (s == now.move.s and self.kind == "replacing"):
            return [which] if self.alpha else []
        values = {"gamma": self.gamma, "lam": self.lam, "e": e[s]}
        sums = "gamma*lam*e + 1" if s == now.move.s else "gamma*lam*e"
        trace = Predict(
            f"With γ = @gamma and λ = @lam, what does the {self.kind} trace of {walk.name(s)} become?",
            Calc(TRACE_RULES[self.kind], sums, now.e[s], values, f"e({walk.name(s)})"),
            e[s],
            {"e": shown(e[s])},
            before,
            lambda guess: replace(
                after, rows=[*after.rows[:-1], Row("yours", [Label(s, 0, num(guess[0]), "guess")])]
            ),
        )
        # With 1/N the step sizes differ, and the picture does not show them.
        return [which, trace] if self.alpha else [trace]

    def changes(self, step: Credit) -> bool:
        return bool(step.delta)

    def diverged(self, step: Credit) -> bool:
        return not np.abs(step.V).max() < self.ceiling

    def calc(self, moment: Moment[Credit]) -> Calc:
        now, s = moment.step, example_state(moment.step)
        step = written_step(self.alpha, now.steps[s])
        values = {"V": self.old_values(moment)[s], **step.values, "delta": now.delta, "e": now.e[s]}
        sums, label = f"V + {step.factor}*delta*e", f"V({self.task.place(s)})"
        colours: dict[str, Colour] = {"V": "now", "delta": "target", "e": TRACE, "result": "now"}
        return Calc(self.both_rules, sums, now.V[s], values, label, colours)

    def old_values(self, moment: Moment[Credit]) -> Vector:
        now = moment.step
        if moment.before is now:  # a run that has finished before the others shows its last step again
            return now.V - now.steps * now.delta * now.e
        return moment.before.V if moment.before else np.array(self.task.V)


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
