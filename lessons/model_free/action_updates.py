"""What the SARSA and Q-learning labs show at each step."""

from dataclasses import replace

import numpy as np

from algorithms.problems.experience import TERMINAL
from algorithms.reinforcement.action_update import NO_ACTION, Update
from lessons.kit import Calc, Chart, Moment, Predict, Questions, Setup, Working, num
from lessons.model_free import settings
from lessons.model_free.control_base import ControlLab
from lessons.model_free.control_charts import action_tally, reward_curve, value_charts
from lessons.model_free.recorded import Needs
from lessons.model_free.working import DIVERGED, written_step

ALPHA = replace(settings.ALPHA, default=0.5)
SARSA = r"Q(s,a) \leftarrow Q(s,a) + \alpha (r + \gamma Q(s',a') - Q(s,a))"
Q_LEARNING = r"Q(s,a) \leftarrow Q(s,a) + \alpha (r + \gamma \max_{a'} Q(s',a') - Q(s,a))"
TRACED = r"Q \leftarrow Q + \alpha (r + \gamma Q(s',a') - Q(s,a))\, e"


class ActionUpdateLab(ControlLab[Update]):
    def __init__(self, setup: Setup, needs: Needs = "transitions") -> None:
        super().__init__(setup, needs)
        self.alpha = self.task.setting(ALPHA)
        self.ceiling = 1e9 * max(self.task.largest_reward, 1)

    def picture(self, moment: Moment[Update]) -> list[Chart]:
        task, now = self.task, moment.now
        if now is None:
            main, *others = value_charts(task, task.Q, agent=task.start)
        else:
            main, *others = value_charts(task, now.Q, [now.s], now.end.state if now.end else now.s_next)
            others.append(action_tally(task, now.Q, now.s, [now.a]))
        return [main, *reward_curve(task, moment), *others]

    def opening(self) -> str:
        ties = "" if self.task.record else " Tied actions are picked at random."
        return "Each step is one transition." + ties

    def narration(self, moment: Moment[Update]) -> str:
        if moment.stopped == "diverged":
            return DIVERGED
        now, actions = moment.step, self.task.actions
        text = f"Episode {now.k:,}: {actions[now.a]} paid {num(now.r)} and led to {self.task.place(now.s_next)}. "
        if now.s_next == TERMINAL:
            text += "Nothing follows it, so the target is the reward alone."
        elif now.a_next == NO_ACTION:
            text += "The target takes the best value there, whichever action comes next."
        else:
            kind = "a greedy one" if now.ahead == max(now.q_next) else "although it is not the best"
            text += f"The target takes the next action, {actions[now.a_next]}, {kind}."
        if now.e is not None:
            text += f" Pairs with a trace: {np.count_nonzero(now.e):,}."
        return text

    def working(self, moment: Moment[Update]) -> Working:
        return [self.calc(moment.step)]

    def question(self, moment: Moment[Update]) -> Questions:
        now, calc = moment.step, self.calc(moment.step)
        ask = f"{calc.label} is @Q. That move pays @r and leads to {self.task.place(now.s_next)}"
        if actions := self.next_actions(now):
            ask += ", where Q is " + ", ".join(f"{name} @q{a}" for a, name in actions.items())
        if now.a_next != NO_ACTION:
            ask += f". The next action is {self.task.actions[now.a_next]}"
        if now.e is not None:
            ask += ". The trace is @e"
        ask += f". {written_step(self.alpha, now.step).words}, γ = @gamma. New value?"
        return [Predict(ask, calc, now.old)]

    def diverged(self, step: Update) -> bool:
        return not -self.ceiling < step.old < self.ceiling

    def calc(self, now: Update) -> Calc:
        step = written_step(self.alpha, now.step)
        values = {"Q": now.old, **step.values, "r": now.r, "gamma": self.gamma, "ahead": now.ahead}
        values |= {f"q{a}": now.q_next[a] for a in self.next_actions(now)}
        formula, sums = self.formulas[0], f"Q + {step.factor}*(r + gamma*ahead - Q)"
        if now.e is not None:
            formula, sums, values["e"] = TRACED, sums + "*e", now.e[now.s, now.a]
        return Calc(formula, sums, now.Q[now.s][now.a], values, self.task.pair(now.s, now.a))

    def next_actions(self, now: Update) -> dict[int, str]:
        return {} if now.s_next == TERMINAL else self.task.actions_of(now.s_next)
