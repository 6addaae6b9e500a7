"""The problems on which a fixed policy is evaluated, and the pictures of its estimated values."""

import math
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Matrix, Vector
from algorithms.planning.policy_evaluation import exact_values
from algorithms.problems import experience
from algorithms.problems.blackjack import blackjack, deal, stick_from
from algorithms.problems.experience import TERMINAL, Ending, Environment, Episode, Policy, Transition
from algorithms.problems.grid_world import WORLDS
from algorithms.problems.mdp import MDP
from algorithms.problems.random_walk import random_walk
from algorithms.reinforcement.tables import Row
from lessons.kit import (
    Axis,
    Chart,
    Choice,
    Curve,
    Listing,
    Mark,
    Moment,
    Number,
    Plot,
    Points,
    Setup,
    Tally,
    num,
)
from lessons.kit.legacy import Run, View
from lessons.model_free.experience import (
    EPISODES,
    GAMMA,
    LIMIT,
    card_table,
    episode_axis,
    nearby,
    widened,
)
from lessons.model_free.recorded import REPLAYED, Needs, Recorded, recorded
from lessons.views.worlds import World

S = TypeVar("S")
PROBLEM = Choice(
    "problem",
    "walk",
    "A random walk of 5 or 19 states, random moves on a grid, sticking on 20, or 8 set episodes",
    ("walk", "long-walk", "grid", "blackjack", "two-states"),
    role="problem",
)
INITIAL = Number("initial", 0, "The value at which every state starts", -100, 100)
FEW_STATES = 10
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

    @property
    def notes(self) -> tuple[str, ...]:
        return self.record.notes if self.record else ()

    @property
    def unused(self) -> dict[str, str]:
        return REPLAYED if self.record else {}

    def shortfall(self, end: Moment[Any]) -> str:
        return self.record.shortfall if self.record else ""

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

    def chart(self, values: Row | Vector, updated: Collection[int] = (), *extra: Mark) -> Chart:
        """The estimates. `extra` is drawn on the walks only."""
        V, marked = np.asarray(values), np.zeros(len(values), dtype=bool)
        marked[list(updated)] = True
        if self.truth is None:
            return self.by_state("Estimated values", "V", V, updated)
        if self.name == "blackjack":
            return card_table("V", V, False, marked)
        if self.name == "grid":
            assert isinstance(self.source, Simulated)
            world = World(self.name, self.source.mdp, WORLDS["corners"])
            return world.chart("Estimated values", V, marked=marked, span=(self.truth.min(), 0))
        x = np.flatnonzero(self.live)
        y = widened(Axis.around("value", self.V, [0 if self.name == "walk" else -1, 1]), V.min(), V.max())
        marks = [
            *extra,
            Curve(x, self.truth[x], "true", 2, dotted=True),
            Curve(x, V[x], "estimate", 0),
            *[Points(x, V[x], "", 0)] * (len(x) <= FEW_STATES),
            Points(np.flatnonzero(marked), V[marked], "updated", "warning", "◆"),
        ]
        return Plot("Value of each state", Axis.of("state", self.states[: len(x)]), y, marks)

    def by_state(self, title: str, heading: str, values: Vector, marked: Collection[int]) -> Chart:
        if self.live.sum() <= FEW_STATES:
            shown = values[: self.live.sum()]
            return Tally(title, self.states[: len(shown)], shown, max(np.abs(shown).max(), 1), marked)
        rows = nearby(len(values), min(marked, default=0))
        cells = [[self.states[s], num(values[s], 4)] for s in rows]
        return Listing(title, ["state", heading], cells, [s - rows[0] for s in rows if s in marked])

    def progress(self, moment: Moment[Any], V: Row | Vector) -> list[Chart]:
        """The error by episode, where it is known, and blackjack's other half."""
        if self.truth is None:
            return []
        curve = moment.curve("error")
        y = widened(Axis("RMS error", 0, 1.1 * max(self.error(self.V), 0.2)), np.asarray(curve.y).max())
        errors = Plot("Error", episode_axis(np.size(curve.x) - 1, self.length), y, [curve])
        if self.name != "blackjack":
            return [errors]
        return [errors, card_table("V", np.asarray(V), True, np.zeros(len(V), dtype=bool))]

    def result(self, V: Row | Vector) -> dict[str, Any]:
        return {"v": {self.states[s]: V[s] for s in np.flatnonzero(self.live).tolist()}}

    def run(
        self,
        first: S,
        steps: Callable[[Generator], Iterator[S]],
        show: Callable[[Moment[S]], View],
        read: Callable[[S], tuple[Row | Vector, Ending | None]],
    ) -> Run[S]:
        """`read` gives a step's values and, if it completes an episode, the ending."""
        ceiling = 1e9 * max(self.record.largest_reward if self.record else 1, 1)

        def track(step: S) -> dict[str, float]:
            V, end = read(step)
            tracked: dict[str, float] = {"length": end.length} if end else {}
            if self._truth and (end or step is first):
                tracked["error"] = self.error(V)
            return tracked

        def result(end: Moment[S]) -> dict[str, Any]:
            errors = {"error": end.values("error")[-1]} if self._truth else {}
            return {**self.result(read(end.now)[0]), "episodes": len(end.values("length")), **errors}

        def diverged(step: S) -> bool:
            V = read(step)[0]
            return isinstance(V, np.ndarray) and not np.abs(V).max() < ceiling

        return Run(
            first=first,
            steps=steps,
            limit=LIMIT,
            show=show,
            result=result,
            track=track,
            diverged=diverged,
            subject=self.name,
            notes=self.notes,
            shortfall=self.shortfall,
            unused=self.unused,
            adjusted={"episodes": self.length},
            milestone=("episode", "length"),
        )


def evaluation(setup: Setup, needs: Needs = "transitions") -> Evaluation:
    """The learner's episodes, or else the chosen problem."""
    if setup.data:
        record = recorded(setup, needs)
        return Evaluation(setup, record.name, record)
    name = setup[PROBLEM]
    return Evaluation(setup, name, TWO_STATES if name == "two-states" else simulated(name))
