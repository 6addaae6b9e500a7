"""The importance-sampling lab."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Vector
from algorithms.planning.policy_evaluation import exact_values
from algorithms.problems.experience import Episode
from algorithms.reinforcement.importance_sampling import (
    Reweighted,
    importance_sampling,
    importance_weights,
    require_coverage,
)
from algorithms.reinforcement.monte_carlo import returns
from lessons.kit import (
    RUNS,
    Axis,
    Calc,
    Chart,
    InputError,
    Listing,
    Mark,
    Moment,
    Numbers,
    Plot,
    Predict,
    Preset,
    Questions,
    Result,
    Rule,
    Setup,
    Tracked,
    Working,
    count,
    num,
)
from lessons.model_free import by_hand
from lessons.model_free.charts import episode_axis, widened
from lessons.model_free.prediction import PROBLEM, Evaluation, simulated
from lessons.model_free.prediction_base import EvaluationLab
from lessons.model_free.recorded import Recorded, recorded
from lessons.model_free.settings import EPISODES, GAMMA
from lessons.model_free.working import cut_short

WALK = replace(PROBLEM, help="A random walk of 5 or 19 states", options=("walk", "long-walk"))
POLICY = Numbers(
    "policy", (), "The target's chance of each action; by default 0.7 on the last", "0.4,0.6", 0, 1
)
BEHAVIOUR = Numbers("behaviour", (), "The chances that the episodes follow; even by default", "0.3,0.7", 0, 1)
WEIGHT = r"\rho = \prod_t \pi(a_t \mid s_t) / \bar\pi(a_t \mid s_t)"
PRESETS = [
    Preset(
        "Bias or variance",
        "Over 100 runs, ordinary is right on average from episode 1 but wild. Weighted starts off biased.",
        {"runs": 100, "episodes": 20},
        lambda run: run.end.values("weighted")[0] < 0.65 < run.end.values("ordinary")[0],
    ),
    Preset(
        "Always right",
        "The target never goes left, so only one walk in eight counts, and each has weight 8.",
        {"policy": "0,1", "episodes": 500},
        lambda run: run.result["v"]["C"] == 1 and abs(run.result["ordinary"]["C"] - 1) < 0.3,
    ),
    Preset(
        "Too far apart",
        "On the long walk nearly every weight is close to 0. The true value is about 1; ordinary finds little.",
        {"problem": "long-walk", "policy": "0.05,0.95"},
        lambda run: run.result["ordinary"]["J"] < 0.3,
        seed=1,
    ),
]


def chances(setup: Setup, param: Numbers, actions: Sequence[str], default: Vector) -> Vector:
    given = np.array(setup[param]) if setup[param] else default
    if len(given) != len(actions) or abs(given.sum() - 1) > 1e-6:
        raise InputError(f"{param.name} must give a chance to each of {', '.join(actions)}, summing to 1.")
    return given


def policies(setup: Setup, actions: Sequence[str]) -> tuple[Vector, Vector]:
    """The target's chances and the behaviour's, which are the same in every state."""
    size = len(actions)
    leaning = np.append(np.full(size - 1, 0.3 / (size - 1)), 0.7) if size > 1 else np.ones(1)
    pi = chances(setup, POLICY, actions, leaning)
    behaviour = chances(setup, BEHAVIOUR, actions, np.full(size, 1 / size))
    require_coverage(pi, behaviour)
    return pi, behaviour


class ImportanceSampling(EvaluationLab[Reweighted]):
    title = "Importance sampling"
    params = [WALK, POLICY, BEHAVIOUR, GAMMA, EPISODES, RUNS]
    rules, loops = [importance_weights, returns], [importance_sampling]
    formulas = [WEIGHT]
    file = "episodes"
    presets = PRESETS

    def __init__(self, setup: Setup) -> None:
        record = recorded(setup, "returns", needs_actions=True) if setup.data else None
        self.actions, self.gamma = record.actions if record else by_hand.ACTIONS, setup[GAMMA]
        self.pi, self.behaviour = policies(setup, self.actions)
        self.truth: list[Mark] = []
        if record:
            self._replay(setup, record)
        else:
            self._simulate(setup)
        self.adjusted = {"policy": tuple(self.pi), "behaviour": tuple(self.behaviour), **self.adjusted}

    def _replay(self, setup: Setup, record: Recorded) -> None:
        if not self.behaviour.all():
            raise InputError(f"behaviour must give a chance above 0 to every action in {record.name}.")
        super().__init__(Evaluation(setup, record.name, record))
        self.origin = record.episodes[0].states[0]
        seen = [
            v for episode in by_hand.episodes_of(record.episodes[:200]) for v in returns(episode, self.gamma)
        ]
        self.y = Axis.around("value", [0], seen, margin=0.3)
        assumed = f"the target's chances are {num(self.pi)} and the behaviour's {num(self.behaviour)}"
        self.notes = [*record.notes, f"For {', '.join(self.actions)}, {assumed}."]

    def _simulate(self, setup: Setup) -> None:
        walk = simulated(setup[WALK])
        live, self.origin = ~walk.mdp.terminal[:, None], int(walk.start.argmax())
        super().__init__(Evaluation(setup, setup[WALK], replace(walk, policy=live * self.behaviour)))
        true_value = exact_values(walk.mdp, live * self.pi, self.gamma)[self.origin]
        self.truth = [Rule(y=true_value, label="true", colour=2)]
        self.y = Axis("value", -0.1 if setup[WALK] == "walk" else -1.1, 2)

    def steps(self, rng: Generator) -> Iterator[Reweighted]:
        pi, behaviour = (np.tile(each, (len(self.task.states), 1)) for each in (self.pi, self.behaviour))
        return importance_sampling(self.task.episodes(rng), pi, behaviour, self.gamma)

    def picture(self, moment: Moment[Reweighted]) -> list[Chart]:
        task, now, s = self.task, moment.now, self.origin
        curves = [moment.curve("ordinary", "ordinary", 1), moment.curve("weighted", "weighted", 0)]
        y = widened(self.y, now.ordinary[s], now.weighted[s]) if now and task.record else self.y
        taken = self.taken(now.episode if now else ())
        rows = [
            [name, num(self.pi[a]), num(self.behaviour[a]), str(taken.get(a, 0))]
            for a, name in enumerate(self.actions)
        ]
        return [
            Plot(
                f"The target's V({task.place(s)})",
                episode_axis(moment.n, task.length),
                y,
                [*self.truth, *curves],
            ),
            Listing("The two policies", ["action", "target", "behaviour", "taken"], rows),
        ]

    def opening(self) -> str:
        return "Episodes follow one policy, and are reweighted to value another."

    def narration(self, moment: Moment[Reweighted]) -> str:
        now = moment.step
        text = f"This episode returned {num(now.v)}. The target is {num(now.rho)} times as likely to play it."
        return cut_short(now.episode) or text

    def working(self, moment: Moment[Reweighted]) -> Working:
        now, s = moment.step, moment.step.episode[0].s
        if cut_short(now.episode):
            return self.formulas
        sums = {"total": now.total[s], "N": now.N[s], "weight": now.weight[s]}
        label = f"ordinary V({self.task.place(s)})"
        working = [self.weight(now), Calc(r"\sum \rho v / N", "total/N", now.ordinary[s], sums, label)]
        if now.weight[s]:
            working.append(
                Calc(r"\sum \rho v / \sum \rho", "total/weight", now.weighted[s], sums, "weighted")
            )
        return working

    def question(self, moment: Moment[Reweighted]) -> Questions:
        now = moment.step
        if cut_short(now.episode):
            return []
        moves = ", ".join(
            f"{self.actions[a]} {count(times, 'time')} (target @p{a}, behaviour @b{a})"
            for a, times in self.taken(now.episode).items()
        )
        return [Predict(f"The next episode takes {moves}. What is its weight?", self.weight(now))]

    def track(self, step: Reweighted | None) -> Tracked:
        s = self.origin
        return {"ordinary": step.ordinary[s], "weighted": step.weighted[s]} if step else {}

    def result(self, end: Moment[Reweighted]) -> Result:
        task, now = self.task, end.now
        weighted, ordinary = (now.weighted, now.ordinary) if now else np.zeros((2, len(task.states)))
        return {**task.result(weighted), "ordinary": task.result(ordinary)["v"]}

    def taken(self, episode: Episode) -> dict[int, int]:
        """How often each action was taken, in the order of the actions."""
        return dict(sorted(Counter(move.a for move in episode).items()))

    def weight(self, now: Reweighted) -> Calc:
        taken = self.taken(now.episode)
        values = {f"p{a}": self.pi[a] for a in taken} | {f"b{a}": self.behaviour[a] for a in taken}
        ratios = "*".join(f"(p{a}/b{a})^{times}" for a, times in taken.items())
        return Calc(WEIGHT, ratios, now.rho, values, "ρ")
