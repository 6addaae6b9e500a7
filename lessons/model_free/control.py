"""The problems on which a policy is learnt, and the pictures of its action values."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from itertools import compress
from typing import Any, TypeVar, cast

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Mask, Matrix
from algorithms.planning.bellman import best_actions
from algorithms.problems.blackjack import blackjack, deal
from algorithms.problems.experience import Dynamics, Ending, Environment, Replay, Simulator, scalar_random
from algorithms.reinforcement.epsilon_greedy import Behaviour, exploring
from algorithms.reinforcement.tables import Table
from lessons.kit import (
    RUNS,
    Axis,
    Chart,
    Choice,
    Grid,
    Listing,
    Moment,
    Number,
    Param,
    Plot,
    Setup,
    Tally,
    count,
    num,
)
from lessons.kit.legacy import Run, View
from lessons.model_free.experience import (
    EPISODES,
    LIMIT,
    card_table,
    episode_axis,
    nearby,
    widened,
)
from lessons.model_free.recorded import REPLAYED, Needs, Recorded, recorded
from lessons.views import worlds

S = TypeVar("S")
T = TypeVar("T")
WORLD = replace(worlds.WORLD, default="cliff", options=(*worlds.WORLD.options, "blackjack"))
EPSILON = Number("epsilon", 0.1, "The chance of an action drawn evenly from all of them, the best too", 0, 1)
DECAY = Number("decay", 0, "Episode k explores with chance ε/k^decay; 0 keeps ε fixed", 0, 1)
MANY_EPISODES = replace(EPISODES, default=500)
MEAN_RUNS = replace(RUNS, help="Independent runs; the curve shows their mean")
ACTIONS = Choice(
    "actions",
    "shared",
    "With a file: states with an action in common share them all, or each has only those in its rows",
    ("shared", "own"),
)
SCALES = {  # the rewards per episode on which policies differ, and the values that the colours span
    "maze": ((-30, 10), (-10, 10)),
    "slippery": ((-2, 1), (-1, 1)),
    "corners": ((-20, 0), (-4, 0)),
    "jumps": ((-200, 2200), (-25, 25)),
    "frozen-lake": ((0, 1), (0, 1)),
    "cliff": ((-120, 0), (-25, 0)),
    "windy": ((-120, 0), (-20, 0)),
    "blackjack": ((-0.6, 0.2), (-0.3, 0.3)),
}
# With γ = 1 the values of jumps, which never ends, grow without bound, and on the lake a policy that
# waits for ever looks as good as any. The lake's one reward is also rare and noisy.
SUITED = {"jumps": {"gamma": 0.9}, "frozen-lake": {"gamma": 0.99, "episodes": 5000, "alpha": 0.1}}
SUITED_TO_RETURNS = {"frozen-lake": {"gamma": 0.99, "episodes": 20_000, "decay": 0.15}}
WIDE = 8  # columns; a wider grid shows whole numbers, so that its curve fits beside it


def available(shown: Mask, shared: bool) -> Mask:
    """Each state's actions. A state that shows none has them all."""
    linked = shown @ np.linalg.matrix_power(shown.T @ shown, shown.shape[1]) if shared else shown
    return np.asarray(linked | ~shown.any(axis=1, keepdims=True))


def _entry(q: float, untried: bool) -> str:
    if q == -np.inf:
        return "–"
    return f"{num(q, 4)}*" if untried else num(q, 4)


class Control:
    """A world to act in, or the learner's recorded episodes. An action that a state lacks has Q = −∞."""

    def __init__(self, setup: Setup, needs: Needs = "transitions") -> None:
        self._setup = setup
        suited = SUITED_TO_RETURNS if needs == "returns" else SUITED
        defaults = {} if setup.data else suited.get(setup[WORLD], {})
        self._defaults = {name: value for name, value in defaults.items() if name not in setup.given}
        self.record: Recorded | None = None
        self.world: worlds.World | None = None
        self.start: int | None = None  # set when every episode begins in the same cell
        if setup.data:
            self.record = recorded(setup, needs, needs_actions=True)
            self.name, self.length = self.record.name, len(self.record.episodes)
            self.states, self.actions = self.record.states, self.record.actions
            self.largest_reward = self.record.largest_reward
            shown, tried = np.zeros((2, len(self.states), len(self.actions)), dtype=bool)
            shown[tuple(zip(*self.record.shown))] = tried[tuple(zip(*self.record.tried))] = True
            self._has = available(shown, setup[ACTIONS] == "shared")
            self._untried = self._has & ~tried
        else:
            cards = setup[WORLD] == "blackjack"
            self.world = (
                worlds.World("blackjack", blackjack()) if cards else worlds.grid_world(setup, setup[WORLD])
            )
            mdp, grid = self.world.mdp, self.world.grid
            if grid is None:
                start = deal()
            elif "S" in "".join(grid.rows):
                self.start = grid.start
                start = np.asarray(np.arange(len(mdp.states)) == grid.start, dtype=float)
            else:
                start = np.asarray(~mdp.terminal, dtype=float)
            self._dynamics = Dynamics(mdp, start)
            self.name, self.length = self.world.name, self.setting(MANY_EPISODES)
            self.states, self.actions = mdp.states, mdp.actions
            self.largest_reward = float(np.abs(mdp.reward).max())
            self._has = np.ones(mdp.allowed.shape, dtype=bool)
            self._untried = ~self._has
        self.Q: Table = [tuple(row) for row in np.where(self._has, 0.0, -np.inf).tolist()]

    def setting(self, param: Param[T]) -> T:
        """The learner's value, or else the default that suits this world."""
        return cast(T, self._defaults.get(param.name, self._setup[param]))

    def experience(self, rng: Generator) -> tuple[Environment, Behaviour]:
        if self.record:
            replay = Replay(self.record.episodes)
            return replay, replay.action
        random = scalar_random(rng)
        behave = exploring(self.setting(EPSILON), self.setting(DECAY), random)
        return Simulator(self._dynamics, self.length, random), behave

    def pair(self, s: int, a: int) -> str:
        return f"Q({self.states[s]}; {self.actions[a]})"

    def greedy_path(self, Q: Matrix) -> list[int]:
        """The cells from the start to an exit, by the best action's likeliest outcome; none if it loops."""
        if self.world is None or self.world.grid is None:
            return []
        mdp, s = self.world.mdp, self.world.grid.start
        path: dict[int, None] = {}
        while s not in path and not mdp.terminal[s]:
            path[s], a = None, Q[s].argmax()
            s = int(mdp.successor[s, a, mdp.probability[s, a].argmax()])
        return list(path) if mdp.terminal[s] else []

    def _best(self, Q: Matrix) -> Mask:
        return best_actions(np.where(self._has, Q, 0), self.world.mdp.allowed if self.world else self._has)

    def actions_of(self, s: int) -> dict[int, str]:
        return {a: self.actions[a] for a in np.flatnonzero(self._has[s]).tolist()}

    def _action_notes(self) -> list[str]:
        notes = ["Q starts at 0."]
        if not self._has.all():
            notes.append("A dash marks an action that a state does not have.")
        if len(untried := np.argwhere(self._untried)):
            note = f"Untried: {count(len(untried), 'pair')}, such as {self.pair(*untried[0])}. "
            note += "Such a value stays 0, and can be the greedy choice."
            if self._setup[ACTIONS] == "shared":
                note += " Set actions=own if a state has only the actions in its rows."
            notes.append(note)
        return notes

    def tables(
        self, values: Table | Matrix, updated: Collection[int] = (), agent: int | None = None
    ) -> list[Chart]:
        """The main chart and, for blackjack, its other half. A state whose actions all tie has no arrow."""
        Q = np.asarray(values)
        if self.world is None:
            rows = nearby(len(Q), min(updated, default=0))
            cells = [[self.states[s], *map(_entry, Q[s], self._untried[s])] for s in rows]
            marks = [s - rows[0] for s in rows if s in updated]
            title = "Action values Q (* untried)" if self._untried.any() else "Action values Q"
            return [Listing(title, ["state", *self.actions], cells, marks)]
        marked, span = np.zeros(len(Q), dtype=bool), SCALES[self._setup[WORLD]][1]
        if self.world.grid is None:
            marked[list(updated)] = True
            gain = Q[:, 0] - Q[:, 1]
            return [card_table("Q(stick) − Q(hit)", gain, soft, marked, span[1]) for soft in (False, True)]
        best = self._best(Q)
        best &= ~best.all(axis=1, keepdims=True)
        marked[self.greedy_path(Q)] = True
        title = "Greedy path and max Q" if marked.any() else "Best actions and max Q"
        grid = self.world.chart(title, Q.max(axis=1), best, marked, agent, span)
        assert isinstance(grid, Grid)
        return [replace(grid, decimals=0) if len(grid.columns) > WIDE and span[0] <= -20 else grid]

    def choices(self, values: Table | Matrix, s: int, marked: Collection[int]) -> Tally:
        actions = self.actions_of(s)
        row, places = np.asarray(values[s])[list(actions)], [i for i, a in enumerate(actions) if a in marked]
        reach = max(np.abs(row).max(), 1e-9)
        return Tally(f"Q at {self.states[s]}", list(actions.values()), row, reach, places, signed=True)

    def progress(self, moment: Moment[Any]) -> list[Chart]:
        """Rewards per episode, smoothed. The first ones may lie far below the axis."""
        if self.record:
            return []
        curve, window = moment.curve("return"), max(self.length // 20, 1)
        sums = np.cumsum(np.append(0, curve.y))
        k = np.unique(np.linspace(1, len(sums) - 1, min(len(sums) - 1, 150)).astype(int))
        means = (sums[k] - sums[np.maximum(k - window, 0)]) / np.minimum(k, window)
        y = Axis(f"mean of last {window}", *SCALES[self._setup[WORLD]][0])
        y = widened(y, means[len(means) // 2 :].max()) if len(means) else y
        smooth = replace(curve, x=k, y=means, low=None, high=None)
        return [Plot("Episode reward", episode_axis(len(sums) - 1, self.length), y, [smooth])]

    def result(self, values: Table | Matrix, end: Moment[Any]) -> dict[str, Any]:
        Q, totals = np.asarray(values), end.values("return")
        best = self._best(Q)
        if self.world:
            learnt = self.world.result(Q.max(axis=1), Q, best)
        else:
            learnt = {
                "v": dict(zip(self.states, Q.max(axis=1))),
                "q": {
                    state: {name: Q[s, a] for a, name in self.actions_of(s).items()}
                    for s, state in enumerate(self.states)
                },
                "policy": {
                    state: [action for action, top in zip(self.actions, row) if top]
                    for state, row in zip(self.states, best)
                },
                "untried": {
                    state: list(compress(self.actions, row))
                    for state, row in zip(self.states, self._untried)
                    if row.any()
                },
            }
        learnt["episodes"] = len(totals)
        if len(totals):
            learnt["mean_of_last_100"] = totals[-100:].mean()
        if path := self.greedy_path(Q):
            learnt["greedy_steps"] = len(path)
        return learnt

    def run(
        self,
        first: S,
        steps: Callable[[Environment, Behaviour], Iterator[S]],
        show: Callable[[Moment[S]], View],
        table: Callable[[S], Table | Matrix],
        ending: Callable[[S], Ending | None],
    ) -> Run[S]:
        return Run(
            first=first,
            steps=lambda rng: steps(*self.experience(rng)),
            limit=LIMIT,
            show=show,
            result=lambda end: self.result(table(end.now), end),
            track=lambda step: {"return": end.total} if (end := ending(step)) else {},
            subject=self.name,
            notes=[*self.record.notes, *self._action_notes()] if self.record else [],
            shortfall=lambda end: self.record.shortfall if self.record else "",
            unused=REPLAYED if self.record else {"actions": "it is for a file of episodes"},
            adjusted={
                **self._defaults,
                "episodes": self.length,
                **(self.world.adjusted if self.world else {}),
            },
            milestone=("episode", "return"),
            editable=self.world.editable if self.world else None,
        )
