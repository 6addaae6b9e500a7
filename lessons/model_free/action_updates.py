"""What the SARSA and Q-learning labs share. They differ only in the value that goes into the target."""

from dataclasses import replace
from typing import ClassVar

import numpy as np

from algorithms.problems.experience import TERMINAL
from algorithms.reinforcement.action_update import NO_ACTION, Update
from lessons.kit import Calc, Chart, Gauge, Knob, Moment, Questions, Rival, Setup, Working, count, num
from lessons.model_free import control, settings
from lessons.model_free.action_board import ActionBoard, landed
from lessons.model_free.control_base import ControlLab
from lessons.model_free.control_charts import action_tally, reward_curve, value_charts
from lessons.model_free.recorded import Needs
from lessons.model_free.small_cliff import GUESSES, START
from lessons.model_free.two_runs import Run, picture_of_both, progress_in_words
from lessons.model_free.update_picture import UNUSED, UpdatePicture, best_action
from lessons.model_free.update_questions import asked_in_words, asked_on_the_picture
from lessons.model_free.working import DIVERGED, written_step

WORLD = replace(control.WORLD, default="small-cliff")
ALPHA = replace(settings.ALPHA, default=0.5)
SARSA = r"Q(s,a) \leftarrow Q(s,a) + \alpha (r + \gamma Q(s',a') - Q(s,a))"
Q_LEARNING = r"Q(s,a) \leftarrow Q(s,a) + \alpha (r + \gamma \max Q(s',\cdot) - Q(s,a))"
TRACED = r"Q \leftarrow Q + \alpha (r + \gamma Q(s',a') - Q(s,a))\, e"


class ActionUpdateLab(ControlLab[Update]):
    on_policy: ClassVar[bool]  # the target holds the value of the next action, not the best value
    outcome: ClassVar[str]  # the narration of the last step in a grid world
    knob = Knob(control.EPSILON, "ε", (0, 0.1, 0.3, 0.5, 1))

    def __init__(self, setup: Setup, needs: Needs = "transitions") -> None:
        super().__init__(setup, needs)
        task = self.task
        self.alpha = task.setting(ALPHA)
        self.ceiling = 1e9 * max(task.largest_reward, 1)
        if task.record or task.name != "small-cliff":
            self.unused = {**self.unused, START.name: "it is for the small cliff"}
        elif setup[START] == "guesses":
            task.Q = [GUESSES.get(state, row) for state, row in zip(task.states, task.Q)]
        self.view = (
            UpdatePicture(ActionBoard(task, task.grid), self.on_policy, self.gamma) if task.grid else None
        )
        used, other = ("next move", "best value") if self.on_policy else ("best value", "next move")
        self.colours = {**self.colours, used: "target", other: UNUSED}

    def picture(self, moment: Moment[Update]) -> list[Chart]:
        task, now = self.task, moment.now
        if self.view is None:
            main, *others = value_charts(
                task, self.table(moment), [now.s] if now else [], now and landed(now)
            )
            tally = [action_tally(task, now.Q, now.s, [now.a])] if now else []
            return [main, *reward_curve(task, moment), *others, *tally]
        if now is None:
            main = self.view.start(task.Q)
        else:
            main = self.view.end(now.Q) if moment.stopped == "finished" else self.view.update(now)
        return [main, Gauge("episode", now.k if now else 1, optional=True), *reward_curve(task, moment)]

    def opening(self) -> str:
        if self.task.record:
            return "Each step is one transition of the file, and updates the value of its action."
        start = "rough guesses" if self.task.world and np.any(self.task.Q) else "0"
        return (
            f"Q starts from {start}. Each step is one move, and updates that move's value. The agent takes "
            f"the best move, but with chance ε = {num(self.task.setting(control.EPSILON))} a random one."
        )

    def narration(self, moment: Moment[Update]) -> str:
        if moment.stopped == "diverged":
            return DIVERGED
        now, task = moment.step, self.task
        if self.view and moment.stopped == "finished":
            return self.outcome
        text = self.reason(now)
        if now.e is not None:
            text += f" The error is shared by {count(int(np.count_nonzero(now.e)), 'pair')} with a trace."
        if self.view and self.view.board.small:
            fall = f"The fall cost {num(-now.r)}. " if self.view.board.fell(now) else ""
            way = "halfway" if now.step == 0.5 else f"{now.step:.0%} of the way"
            return f"{fall}{text} Q moves {way} to the target." if now.e is None else fall + text
        return f"Episode {now.k:,}: {task.actions[now.a]} paid {num(now.r)} and led to {task.place(now.s_next)}. {text}"

    def reason(self, now: Update) -> str:
        """Which value went into the target."""
        if now.s_next == TERMINAL:
            return "Nothing follows this move, so the target is the reward alone."
        best = self.task.actions[best_action(now)]
        if now.a_next == NO_ACTION:
            return f"The target uses the best value there ({best})."
        taken = self.task.actions[now.a_next]
        if taken == best and self.on_policy:
            return f"The target uses the next move ({taken}), which is also the best one."
        if taken == best:
            return f"The target uses the best value ({best})."
        # After a move that stays in place, the update itself may have made another move the best.
        if self.task.world and now.s_next != now.s:
            taken += ", at random"
        if self.on_policy:
            return f"The target uses the next move ({taken}), not the best value ({best})."
        return f"The target uses the best value ({best}), not the next move ({taken})."

    def working(self, moment: Moment[Update]) -> Working:
        return self.formulas if self.view and moment.stopped == "finished" else [self.calc(moment.step)]

    def calc(self, now: Update) -> Calc:
        step = written_step(self.alpha, now.step)
        values = {"Q": now.old, **step.values, "r": now.r, "gamma": self.gamma, "ahead": now.ahead}
        formula, sums = str(self.formulas[0]), f"Q + {step.factor}*(r + gamma*ahead - Q)"
        if now.e is not None:
            formula, sums, values["e"] = TRACED, sums + "*e", now.e[now.s, now.a]
        label = "Q(s, a)" if self.view and self.view.board.small else self.task.pair(now.s, now.a)
        colours = {"Q": "now", "ahead": "target", "result": "now"}
        return Calc(formula, sums, now.Q[now.s][now.a], values, label, colours)

    def question(self, moment: Moment[Update]) -> Questions:
        now, calc = moment.step, self.calc(moment.step)
        given = f"{written_step(self.alpha, now.step).words}, γ = @gamma" + (
            "" if now.e is None else ", e = @e"
        )
        if self.view and self.view.board.small:
            return asked_on_the_picture(
                self.view, now, moment.before.Q if moment.before else self.task.Q, calc, given
            )
        return asked_in_words(self.task, now, calc, given)

    def joint_picture(self, moment: Moment[Update], rival: Rival) -> Chart | None:
        runs = self.both_runs(moment, rival)
        return picture_of_both(self.view.board, *runs) if self.view and runs else None

    def difference(self, moment: Moment[Update], rival: Rival) -> str:
        return " ".join(map(progress_in_words, self.both_runs(moment, rival)))

    def both_runs(self, moment: Moment[Update], rival: Rival) -> list[Run]:
        """Empty, unless both act in the same grid world."""
        if not (self.view and isinstance(rival.lab, ControlLab) and rival.lab.task.grid == self.task.grid):
            return []
        return [Run(rival.names[0], self, moment), Run(rival.names[1], rival.lab, rival.moment)]

    def diverged(self, step: Update) -> bool:
        return not -self.ceiling < step.old < self.ceiling
