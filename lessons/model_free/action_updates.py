"""What the SARSA and Q-learning labs show at each step."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from algorithms.problems.experience import TERMINAL, Environment
from algorithms.reinforcement.epsilon_greedy import Behaviour
from algorithms.reinforcement.td_control import NO_ACTION, Update
from lessons.kit import Calc, Moment, Predict, num
from lessons.kit.legacy import Run, View
from lessons.model_free import experience
from lessons.model_free.control import Control

ALPHA = replace(experience.ALPHA, default=0.5)
SARSA = r"Q(s,a) \leftarrow Q(s,a) + \alpha (r + \gamma Q(s',a') - Q(s,a))"
Q_LEARNING = r"Q(s,a) \leftarrow Q(s,a) + \alpha (r + \gamma \max_{a'} Q(s',a') - Q(s,a))"


def stepping(
    task: Control, rule: str, steps: Callable[[Environment, Behaviour], Iterator[Update]]
) -> Run[Update]:
    alpha, gamma = task.setting(ALPHA), task.setting(experience.GAMMA)

    def before(now: Update, moment: Moment[Update]) -> list[float]:
        """Q(s′,·) as the update saw it."""
        row = list(moment.before.Q[now.s_next])
        if now.s_next == now.s:
            row[now.a] = now.old
        return row

    def show(moment: Moment[Update]) -> View:
        now = moment.now
        if not moment.n:
            text = "Each step is one transition." + (
                "" if task.record else " Tied actions are picked at random."
            )
            main, *others = task.tables(now.Q, agent=task.start)
            return View([main, *task.progress(moment), *others], [rule], text)
        main, *others = task.tables(now.Q, [now.s], now.end.state if now.end else now.s_next)
        charts = [main, *task.progress(moment), *others, task.choices(now.Q, now.s, [now.a])]
        label = task.pair(now.s, now.a)
        step = experience.stride(alpha, now.step)
        values = {"Q": now.old, **step.values, "r": now.r, "gamma": gamma, "ahead": now.ahead}
        calc = Calc(rule, f"Q + {step.factor}*(r + gamma*ahead - Q)", now.Q[now.s][now.a], values, label)
        if now.e is not None:
            traced = r"Q \leftarrow Q + \alpha (r + \gamma Q(s',a') - Q(s,a))\, e"
            values["e"] = now.e[now.s, now.a]
            calc = Calc(traced, calc.expression + "*e", calc.result, values, label)
        there = "the end" if now.s_next == TERMINAL else task.states[now.s_next]
        text = f"Episode {now.k:,}: {task.actions[now.a]} paid {num(now.r)} and led to {there}. "
        if now.s_next == TERMINAL:
            text, ahead = text + "Nothing follows it, so the target is the reward alone.", ""
        else:
            row, actions = before(now, moment), task.actions_of(now.s_next)
            values |= {f"q{a}": row[a] for a in actions}
            ahead = ", where Q is " + ", ".join(f"{name} @q{a}" for a, name in actions.items())
            if now.a_next == NO_ACTION:
                text += "The target takes the best value there, whichever action comes next."
            else:
                kind = "a greedy one" if now.ahead == max(row) else "although it is not the best"
                text += f"The target takes the next action, {task.actions[now.a_next]}, {kind}."
                ahead += f". The next action is {task.actions[now.a_next]}"
        if now.e is not None:
            text += f" Pairs with a trace: {np.count_nonzero(now.e):,}."
            ahead += ". The trace is @e"
        ask = f"{label} is @Q. That move pays @r and leads to {there}{ahead}. {step.words}, γ = @gamma. New value?"
        text = experience.DIVERGED if moment.stopped == "diverged" else text
        return View(charts, [calc], text, Predict(ask, calc, now.old))

    ceiling = 1e9 * max(task.largest_reward, 1)
    run = task.run(Update(0, 0, 0, 0, 0, None, 0, 0, 0, task.Q), steps, show, lambda u: u.Q, lambda u: u.end)
    return replace(run, diverged=lambda step: not -ceiling < step.old < ceiling)
