"""An n-step update in its episode: the walk's values over a tape of the moves, with the n moves bracketed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, tee
from typing import NamedTuple

from algorithms.problems.experience import TERMINAL, Ending, Transition
from algorithms.reinforcement.n_step_td import n_step_td
from algorithms.reinforcement.tables import Row, changed
from algorithms.reinforcement.temporal_difference import Backup
from lessons.kit import Cell, Panels, Rows, Tape, count, num
from lessons.model_free.walk_picture import WalkPicture, written


class Window(NamedTuple):
    backup: Backup
    episode: Sequence[Transition]  # it may run on past this update
    t: int  # the time step of the state that is updated

    @property
    def V(self) -> Row:
        return self.backup.V

    @property
    def end(self) -> Ending | None:
        return self.backup.end

    @property
    def s(self) -> int:
        return self.backup.moves[0].s

    @property
    def reached(self) -> int:
        """The time step of the agent."""
        return self.t + len(self.backup.moves)


def windows(
    episodes: Iterator[Sequence[Transition]], V: Row, n: int, alpha: float | None, gamma: float
) -> Iterator[Window]:
    """Each move of an episode gives one update, in order."""
    learnt_from, shown = tee(episodes)
    backups = n_step_td(chain.from_iterable(learnt_from), V, n, alpha, gamma)
    for episode in shown:
        for t in range(len(episode)):
            yield Window(next(backups), episode, t)


def tape(walk: WalkPicture, now: Window, bracket: str = "") -> Tape:
    """The episode so far. With no words for the bracket, nothing shows which state is updated."""
    moves = now.episode[: now.reached]
    places = [*(move.s for move in moves), walk.arrival(moves[-1])]
    states = [Cell(walk.name(x)) for x in places]
    rewards = [Cell(), *(Cell(num(move.r), "muted") for move in moves)]
    states[-1] = Cell(f"◉ {states[-1].text}")
    if bracket:
        states[now.t] = Cell(states[now.t].text, "now", "now", 0.25)
        states[-1] = Cell(states[-1].text, "target", "target", 0.25)
        rewards[now.t + 1 :] = [replace(cell, colour="target") for cell in rewards[now.t + 1 :]]
    span = (now.t, now.reached, bracket) if bracket else None
    return Tape("", ["path", "reward"], [states, rewards], now.reached, span, 0, "time")


def with_tape(values: Rows, moves: Tape) -> Panels:
    return Panels([values, moves], [12, 5], down=True)


def after_update(walk: WalkPicture, now: Window) -> tuple[Rows, Tape]:
    backup, s = now.backup, now.s
    source, old = walk.arrival(backup.moves[-1]), {s: backup.old}
    steps, name = len(backup.moves), walk.name(s)
    title = f"The value of {name} moves towards the target found {count(steps, 'step')} later, at {walk.name(source)}"
    marks = [
        *walk.bars(now.V, old),
        *walk.target(now.V, s, source, backup.target),
        *walk.pull(s, backup.old, now.V[s]),
    ]
    rows = [*walk.value_row(now.V, old, source), walk.state_row(source, lit=[s])]
    ahead = "" if backup.moves[-1].s_next == TERMINAL else f" + V({walk.name(source)})"
    bracket = f"{count(steps, 'reward')}{ahead} → target {written(backup.target)}"
    return walk.chart(title, now.V, marks, rows), tape(walk, now, bracket)


def before_update(walk: WalkPicture, now: Window) -> Rows:
    V, agent = changed(now.V, now.s, now.backup.old), walk.arrival(now.backup.moves[-1])
    rows = [*walk.value_row(V), walk.state_row(agent)]
    return walk.chart(f"The agent is at {walk.name(agent)}, and one update is due", V, walk.bars(V), rows)
