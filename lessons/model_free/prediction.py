"""The problems on which a fixed policy is evaluated."""

import math
from collections.abc import Iterator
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
INITIAL = Number("initial", 0, "The value at which every state starts", -100, 100)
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
    size = 5 if name == "walk" else 19
    mdp = random_walk(size, 0 if name == "walk" else -1)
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
        self._truth = [] if self.truth is None else self.truth.tolist()
        self._root = math.sqrt(self.live.sum())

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


def evaluation(setup: Setup, needs: Needs = "transitions") -> Evaluation:
    """The learner's episodes, or else the chosen problem."""
    if setup.data:
        record = recorded(setup, needs)
        return Evaluation(setup, record.name, record)
    name = setup[PROBLEM]
    return Evaluation(setup, name, TWO_STATES if name == "two-states" else simulated(name))
