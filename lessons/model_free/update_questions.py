"""What the SARSA and Q-learning labs ask: which value goes into the target, and then the new Q."""

from dataclasses import replace

from algorithms.arrays import Matrix
from algorithms.problems.experience import TERMINAL
from algorithms.reinforcement.action_update import NO_ACTION, Update
from algorithms.reinforcement.tables import Table
from lessons.kit import Calc, Pick, Predict, Questions, num
from lessons.model_free.control import Control
from lessons.model_free.update_picture import UpdatePicture


def asked_on_the_picture(
    view: UpdatePicture, now: Update, Q: Table | Matrix, calc: Calc, given: str
) -> Questions:
    """Q is the table before the update, and `given` names the numbers that the picture lacks."""
    picture = view.before_update(now, Q)
    new_value = Predict(
        f"With {given}, what does the value marked 'update' become?",
        calc,
        now.old,
        {"Q": view.shown(now.old), "ahead": view.shown(now.ahead)},
        picture,
        lambda guess: view.update(now, (f"yours {num(guess[0])}", "guess")),
    )
    # The choice tests something only where SARSA and Q-learning would choose differently.
    if now.a_next == NO_ACTION or view.shown(now.q_next[now.a_next]) == view.shown(max(now.q_next)):
        return [new_value]
    which = Pick(
        "Which value in the cell of the agent ◉ goes into the target?",
        view.actions,
        [a for a, q in enumerate(now.q_next) if view.shown(q) == view.shown(now.ahead)],
        [(*view.board.cell(now.s_next), a) for a in range(len(view.actions))],
        why="SARSA uses the value of the next move, even if it is not the best."
        if view.on_policy
        else "Q-learning uses the largest value, whatever the next move is.",
        picture=picture,
    )
    return [which, new_value]


def asked_in_words(task: Control, now: Update, calc: Calc, given: str) -> Questions:
    """For a problem whose picture cannot show every action's value."""
    actions = {} if now.s_next == TERMINAL else task.actions_of(now.s_next)
    ask = f"{calc.label} is @Q. That move pays @r and leads to {task.place(now.s_next)}"
    if actions:
        ask += ", where Q is " + ", ".join(f"{name} @q{a}" for a, name in actions.items())
    if now.a_next != NO_ACTION:
        ask += f". The next action is {task.actions[now.a_next]}"
    values = {**calc.values, **{f"q{a}": now.q_next[a] for a in actions}}
    return [Predict(f"{ask}. {given}. New value?", replace(calc, values=values), now.old)]
