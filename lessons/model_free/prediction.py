"""The problems on which a fixed policy is evaluated."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Matrix, Vector
from algorithms.planning.policy_evaluation import exact_values
from algorithms.problems import experience
from algorithms.problems.blackjack import blackjack, deal, stick_from
from algorithms.problems.experience import TERMINAL, Environment, Episode, Policy, Transition
from algorithms.problems.grid_world import WORLDS
from algorithms.problems.mdp import MDP
from algorithms.problems.random_walk import random_walk
from algorithms.reinforcement.tables import Row
from lessons.kit import Choice, Number, Setup
from lessons.model_free.recorded import Needs, Recorded, recorded
from lessons.model_free.settings import EPISODES, GAMMA

PROBLEM = Choice(
    "problem",
    "walk",
    "A random walk of 5 or 19 states, random moves on a grid, sticking on 20, or 8 set episodes",
    ("walk", "long-walk", "grid", "blackjack", "two-states"),
    role="problem",
)
PREDICTION_PROBLEM = replace(
    PROBLEM,
    default="short-walk",
    help="5 states from rough guesses, a walk of 5 or 19, a grid, sticking on 20, or 8 set episodes",
    options=("short-walk", *PROBLEM.options),
)
INITIAL = Number("initial", 0, "Every state's first value; if unset, short-walk has rough guesses", -100, 100)
ROUGH_GUESSES = (0.5, 0.8, 0.2, 0.9, 0.3, 0.0)  # unequal, so that the very first move changes a value
SHORT_WALK = {"episodes": 23}
LARGE_STEPS = {"alpha": 0.5}
TWO_STATES = Recorded(
    "two-states",
    ["A", "B"],
    [],
    [experience.Recording([0, 1], [0, 0], [0, 0])]
    + [experience.Recording([1], [0], [r]) for r in (1, 1, 1, 1, 1, 1, 0)],
    (),
)


@dataclass(frozen=True, eq=False)
class Simulated:
    mdp: MDP
    start: Vector
    policy: Matrix

    @property
    def mean_length(self) -> float:
        """Of an episode: its value if every step paid 1."""
        steps = exact_values(replace(self.mdp, reward=np.ones_like(self.mdp.reward)), self.policy, 1)
        return float(self.start @ steps / self.start.sum())

    @cached_property
    def dynamics(self) -> experience.Dynamics:
        return experience.Dynamics(self.mdp, self.start)


def simulated(name: str) -> Simulated:
    if name == "blackjack":
        return Simulated(blackjack(), deal(), stick_from(20))
    if name == "grid":
        mdp = WORLDS["corners"].mdp()
        return Simulated(mdp, np.asarray(~mdp.terminal, dtype=float), mdp.uniform_policy())
    size, left_exit = (19, -1) if name == "long-walk" else (5, 0)
    mdp = random_walk(size, left_exit)
    return Simulated(mdp, np.eye(size + 1)[size // 2], mdp.uniform_policy())


class Evaluation:
    """A policy's experience, simulated or recorded. Only a simulation has true values."""

    def __init__(self, setup: Setup, name: str, source: Simulated | Recorded) -> None:
        self.name, self.source = name, source
        self.record = source if isinstance(source, Recorded) else None
        self.truth: Vector | None = None
        if isinstance(source, Recorded):
            self.states, self.length = source.states, len(source.episodes)
            self.live = np.ones(len(self.states), dtype=bool)
        else:
            self.states, self.length = source.mdp.states, setup[EPISODES]
            self.live = ~source.mdp.terminal
            self.truth = exact_values(source.mdp, source.policy, setup[GAMMA])
        self.V: Row = tuple((self.live * float(setup.values.get("initial", 0))).tolist())
        if self.truth is not None and name == "short-walk" and "initial" not in setup.given:
            self.V = ROUGH_GUESSES
        self._truth = [] if self.truth is None else self.truth.tolist()
        self._root = math.sqrt(self.live.sum())

    @property
    def is_walk(self) -> bool:
        return self.truth is not None and self.name.endswith("walk")

    def experience(self, rng: Generator) -> tuple[Environment, Policy]:
        if isinstance(self.source, Recorded):
            replay = experience.Replay(self.source.episodes)
            return replay, replay.action
        random = experience.scalar_random(rng)
        env = experience.Simulator(self.source.dynamics, self.length, random)
        return env, experience.sampling(self.source.policy, random)

    def transitions(self, rng: Generator) -> Iterator[Transition]:
        return experience.transitions(*self.experience(rng))

    def episodes(self, rng: Generator) -> Iterator[Episode]:
        return experience.episodes(*self.experience(rng))

    def place(self, s: int) -> str:
        return "the end" if s == TERMINAL else self.states[s]

    def error(self, V: Row | Vector) -> float:
        """The root-mean-square distance from the true values."""
        return math.dist(V, self._truth) / self._root

    def result(self, V: Row | Vector) -> dict[str, Any]:
        return {"v": {self.states[s]: V[s] for s in np.flatnonzero(self.live).tolist()}}


def short_walk_defaults(setup: Setup, own: Mapping[str, float]) -> dict[str, float]:
    """The defaults that the short walk replaces, with a lab's own. Other problems replace none."""
    return {**SHORT_WALK, **own} if not setup.data and setup[PROBLEM] == "short-walk" else {}


def evaluation(setup: Setup, needs: Needs = "transitions") -> Evaluation:
    """The learner's episodes, or else the chosen problem."""
    if setup.data:
        record = recorded(setup, needs)
        return Evaluation(setup, record.name, record)
    name = setup[PROBLEM]
    return Evaluation(setup, name, TWO_STATES if name == "two-states" else simulated(name))
