"""The importance-sampling lab."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Vector
from algorithms.errors import Unsolvable
from algorithms.planning.policy_evaluation import exact_values
from algorithms.reinforcement.importance_sampling import UNCOVERED, Reweighted, importance_sampling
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
    Rule,
    Setup,
    count,
    num,
)
from lessons.kit.legacy import Run, View, old_lab
from lessons.model_free import by_hand
from lessons.model_free.experience import (
    EPISODES,
    GAMMA,
    LIMIT,
    cut_short,
    episode_axis,
    widened,
)
from lessons.model_free.prediction import PROBLEM, Evaluation, simulated
from lessons.model_free.recorded import recorded

WALK = replace(PROBLEM, help="A random walk of 5 or 19 states", options=("walk", "long-walk"))
POLICY = Numbers(
    "policy", (), "The target's chance of each action; by default 0.7 on the last", "0.4,0.6", 0, 1
)
BEHAVIOUR = Numbers("behaviour", (), "The chances that the episodes follow; even by default", "0.3,0.7", 0, 1)
WEIGHT = r"\rho = \prod_t \pi(a_t \mid s_t) / \bar\pi(a_t \mid s_t)"


def chances(setup: Setup, param: Numbers, actions: Sequence[str], default: Vector) -> Vector:
    given = np.array(setup[param]) if setup[param] else default
    if len(given) != len(actions) or abs(given.sum() - 1) > 1e-6:
        raise InputError(f"{param.name} must give a chance to each of {', '.join(actions)}, summing to 1.")
    return given


def start(setup: Setup) -> Run[Reweighted]:
    record = recorded(setup, "returns", needs_actions=True) if setup.data else None
    actions, gamma = record.actions if record else by_hand.ACTIONS, setup[GAMMA]
    even = np.full(len(actions), 1 / len(actions))
    leaning = np.append(
        np.full(len(actions) - 1, 0.3 / max(len(actions) - 1, 1)), 0.7 if len(actions) > 1 else 1
    )
    pi, behaviour = chances(setup, POLICY, actions, leaning), chances(setup, BEHAVIOUR, actions, even)
    if pi[behaviour == 0].any():
        raise Unsolvable(UNCOVERED)
    truth: list[Mark] = []
    if record:
        if not behaviour.all():
            raise InputError(f"behaviour must give a chance above 0 to every action in {record.name}.")
        task, origin = Evaluation(setup, record.name, record), record.episodes[0].states[0]
        G = [x for episode in by_hand.episodes_of(record.episodes[:200]) for x in returns(episode, gamma)]
        y = Axis.around("value", [0], G, margin=0.3)
    else:
        walk = simulated(setup[WALK])
        live, origin = ~walk.mdp.terminal[:, None], int(walk.start.argmax())
        task = Evaluation(setup, setup[WALK], replace(walk, policy=live * behaviour))
        truth = [Rule(y=exact_values(walk.mdp, live * pi, gamma)[origin], label="true", colour=2)]
        y = Axis("value", -0.1 if setup[WALK] == "walk" else -1.1, 2)
    name, zeros = task.place(origin), np.zeros(len(task.states))
    policies = [np.tile(each, (len(zeros), 1)) for each in (pi, behaviour)]
    first = Reweighted((), 1, 0, zeros, zeros, zeros)

    def steps(rng: Generator) -> Iterator[Reweighted]:
        return importance_sampling(task.episodes(rng), policies[0], policies[1], gamma)

    def show(moment: Moment[Reweighted]) -> View:
        now = moment.now
        curves = [moment.curve("ordinary", "ordinary", 1), moment.curve("weighted", "weighted", 0)]
        axis = widened(y, now.ordinary[origin], now.weighted[origin]) if record else y
        taken = np.bincount(np.array([move.a for move in now.episode], dtype=int), minlength=len(actions))
        rows = [[a, num(p), num(b), str(n)] for a, p, b, n in zip(actions, pi, behaviour, taken)]
        charts: list[Chart] = [
            Plot(f"The target's V({name})", episode_axis(moment.n, task.length), axis, [*truth, *curves]),
            Listing("The two policies", ["action", "target", "behaviour", "taken"], rows),
        ]
        if not now.episode:
            return View(charts, [WEIGHT], "Episodes follow one policy, and are reweighted to value another.")
        if cut_short(now.episode):
            return View(charts, [WEIGHT], cut_short(now.episode))
        used, s = np.flatnonzero(taken).tolist(), now.episode[0].s
        values = {f"{x}{a}": each[a] for a in used for x, each in (("p", pi), ("b", behaviour))}
        rho = Calc(WEIGHT, "*".join(f"(p{a}/b{a})^{taken[a]}" for a in used), now.rho, values, "ρ")
        sums = {"total": now.total[s], "N": now.N[s], "weight": now.weight[s]}
        working = [
            rho,
            Calc(r"\sum \rho v / N", "total/N", now.ordinary[s], sums, f"ordinary V({task.place(s)})"),
        ]
        if now.weight[s]:
            working.append(
                Calc(r"\sum \rho v / \sum \rho", "total/weight", now.weighted[s], sums, "weighted")
            )
        text = f"This episode returned {num(now.G)}. The target is {num(now.rho)} times as likely to play it."
        moves = ", ".join(
            f"{actions[a]} {count(taken[a], 'time')} (target @p{a}, behaviour @b{a})" for a in used
        )
        return View(
            charts, working, text, Predict(f"The next episode takes {moves}. What is its weight?", rho)
        )

    def track(step: Reweighted) -> dict[str, float]:
        return {} if step is first else {"ordinary": step.ordinary[origin], "weighted": step.weighted[origin]}

    def result(end: Moment[Reweighted]) -> dict[str, object]:
        return {**task.result(end.now.weighted), "ordinary": task.result(end.now.ordinary)["v"]}

    assumed = (
        f"For {', '.join(actions)}, the target's chances are {num(pi)} and the behaviour's {num(behaviour)}."
    )
    return Run(
        first=first,
        steps=steps,
        limit=LIMIT,
        show=show,
        result=result,
        track=track,
        subject=task.name,
        notes=[*record.notes, assumed] if record else [],
        shortfall=task.shortfall,
        unused=task.unused,
        adjusted={"policy": tuple(pi), "behaviour": tuple(behaviour), "episodes": task.length},
    )


LAB = old_lab(
    "importance-sampling",
    "Importance sampling",
    [WALK, POLICY, BEHAVIOUR, GAMMA, EPISODES, RUNS],
    start,
    [importance_sampling, returns],
    [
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
    ],
    file="episodes",
)
