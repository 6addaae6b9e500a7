"""The problems on which a policy is learnt: a world to act in, or recorded episodes."""

from dataclasses import replace
from itertools import compress
from typing import Any, TypeVar, cast

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Mask, Matrix
from algorithms.planning.bellman import best_actions
from algorithms.problems.blackjack import blackjack, deal
from algorithms.problems.experience import TERMINAL, Dynamics, Environment, Replay, Simulator, scalar_random
from algorithms.problems.grid_world import GridWorld
from algorithms.reinforcement.action_update import NO_ACTION
from algorithms.reinforcement.epsilon_greedy import Behaviour, exploring
from algorithms.reinforcement.tables import Table
from lessons.kit import RUNS, Choice, Number, Param, Setup, count
from lessons.model_free.recorded import Needs, Recorded, recorded
from lessons.model_free.settings import EPISODES
from lessons.views import worlds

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
# With γ = 1 the values of jumps, which never ends, grow without bound, and on the lake a policy that
# waits for ever looks as good as any. The lake's one reward is also rare and noisy. On the small cliff,
# random moves must be common enough to be seen within a few steps.
SUITED: dict[str, dict[str, float]] = {
    "jumps": {"gamma": 0.9},
    "frozen-lake": {"gamma": 0.99, "episodes": 5000, "alpha": 0.1},
    "small-cliff": {"epsilon": 0.3, "episodes": 60},
}
SUITED_TO_RETURNS = {"frozen-lake": {"gamma": 0.99, "episodes": 20_000, "decay": 0.15}}


def available(shown: Mask, shared: bool) -> Mask:
    """Each state's actions. A state that shows none has them all."""
    linked = shown @ np.linalg.matrix_power(shown.T @ shown, shown.shape[1]) if shared else shown
    return np.asarray(linked | ~shown.any(axis=1, keepdims=True))


class Control:
    """A world to act in, or the learner's recorded episodes. An action that a state lacks has Q = −∞."""

    def __init__(self, setup: Setup, needs: Needs = "transitions") -> None:
        self._setup = setup
        suited = SUITED_TO_RETURNS if needs == "returns" else SUITED
        own = setup.data or (setup[WORLD] == "small-cliff" and setup[worlds.MAP])  # a map may be of any size
        defaults = {} if own else suited.get(setup[WORLD], {})
        self.defaults = {name: value for name, value in defaults.items() if name not in setup.given}
        self.record: Recorded | None = None
        self.world: worlds.World | None = None
        self.grid: GridWorld | None = None
        self.start: int | None = None  # set when every episode begins in the same cell
        if setup.data:
            self._replay(recorded(setup, needs, needs_actions=True))
        elif setup[WORLD] == "blackjack":
            self._simulate(worlds.World("blackjack", blackjack()))
        else:
            self._simulate(worlds.grid_world(setup, setup[WORLD]))
        self.Q: Table = [tuple(row) for row in np.where(self._has, 0.0, -np.inf).tolist()]

    def _replay(self, record: Recorded) -> None:
        self.record, self.name, self.length = record, record.name, len(record.episodes)
        self.states, self.actions = record.states, record.actions
        self.largest_reward = record.largest_reward
        shown, tried = np.zeros((2, len(self.states), len(self.actions)), dtype=bool)
        shown[tuple(zip(*record.shown))] = tried[tuple(zip(*record.tried))] = True
        self._has: Mask = available(shown, self._setup[ACTIONS] == "shared")
        self.untried: Mask = self._has & ~tried

    def _simulate(self, world: worlds.World) -> None:
        mdp, grid = world.mdp, world.grid
        self.grid = grid
        if grid is None:
            start = deal()
        elif "S" in "".join(grid.rows):
            self.start = grid.start
            start = np.asarray(np.arange(len(mdp.states)) == grid.start, dtype=float)
        else:
            start = np.asarray(~mdp.terminal, dtype=float)
        self._dynamics = Dynamics(mdp, start)
        self.world, self.name, self.length = world, world.name, self.setting(MANY_EPISODES)
        self.states, self.actions = mdp.states, mdp.actions
        self.largest_reward = float(np.abs(mdp.reward).max())
        self._has = np.ones(mdp.allowed.shape, dtype=bool)
        self.untried = ~self._has

    def setting(self, param: Param[T]) -> T:
        """The learner's value, or else the default that suits this world."""
        return cast(T, self.defaults.get(param.name, self._setup[param]))

    def experience(self, rng: Generator) -> tuple[Environment, Behaviour]:
        if self.record:
            replay = Replay(self.record.episodes)
            return replay, replay.action
        random = scalar_random(rng)
        behave = exploring(self.setting(EPSILON), self.setting(DECAY), random)
        return Simulator(self._dynamics, self.length, random), behave

    def place(self, s: int) -> str:
        return "the end" if s == TERMINAL else self.states[s]

    def action(self, a: int) -> str:
        return "none" if a == NO_ACTION else self.actions[a]

    def pair(self, s: int, a: int) -> str:
        return f"Q({self.states[s]}; {self.actions[a]})"

    def greedy_walk(self, Q: Matrix) -> list[int]:
        """The cells from the start, by the best action's likeliest outcome, until it ends or would loop."""
        if self.world is None or self.world.grid is None:
            return []
        mdp, s = self.world.mdp, self.world.grid.start
        walk: dict[int, None] = {}
        while s not in walk:
            walk[s], a = None, Q[s].argmax()
            if not mdp.terminal[s]:
                s = int(mdp.successor[s, a, mdp.probability[s, a].argmax()])
        return list(walk)

    def greedy_path(self, Q: Matrix) -> list[int]:
        """The cells that the greedy walk leaves on its way to an exit; none if it loops."""
        walk = self.greedy_walk(Q)
        return walk[:-1] if self.world and walk and self.world.mdp.terminal[walk[-1]] else []

    def best(self, Q: Matrix) -> Mask:
        return best_actions(np.where(self._has, Q, 0), self.world.mdp.allowed if self.world else self._has)

    def actions_of(self, s: int) -> dict[int, str]:
        return {a: self.actions[a] for a in np.flatnonzero(self._has[s]).tolist()}

    def action_notes(self) -> list[str]:
        notes = ["Q starts at 0."]
        if not self._has.all():
            notes.append("A dash marks an action that a state does not have.")
        if len(untried := np.argwhere(self.untried)):
            note = f"Untried: {count(len(untried), 'pair')}, such as {self.pair(*untried[0])}. "
            note += "Such a value stays 0, and can be the greedy choice."
            if self._setup[ACTIONS] == "shared":
                note += " Set actions=own if a state has only the actions in its rows."
            notes.append(note)
        return notes

    def result(self, values: Table | Matrix) -> dict[str, Any]:
        Q = np.asarray(values)
        best = self.best(Q)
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
                    for state, row in zip(self.states, self.untried)
                    if row.any()
                },
            }
        return learnt
