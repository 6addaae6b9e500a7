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
    Gauge,
    InputError,
    Knob,
    Listing,
    Mark,
    Moment,
    Numbers,
    Panels,
    Pick,
    Plot,
    Points,
    Predict,
    Preset,
    Questions,
    Result,
    Rival,
    Rule,
    Setup,
    Tracked,
    Working,
    count,
    num,
)
from lessons.model_free import by_hand
from lessons.model_free.charts import episode_axis, widened
from lessons.model_free.monte_carlo_control.weight_picture import weight_stems, weight_tape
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
        {"problem": "long-walk", "policy": "0.05,0.95", "episodes": 100},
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
    params = [WALK, POLICY, BEHAVIOUR, GAMMA, replace(EPISODES, default=20), RUNS]
    rules, loops = [importance_weights, returns], [importance_sampling]
    formulas = [WEIGHT]
    knob = Knob(BEHAVIOUR, "behaviour", [(0.1, 0.9), (0.3, 0.7), (0.5, 0.5), (0.7, 0.3), (0.9, 0.1)])
    colours = {"ρ": "now", "ordinary": 1, "weighted": 0}
    file = "episodes"
    presets = PRESETS

    def __init__(self, setup: Setup) -> None:
        record = recorded(setup, "returns", needs_actions=True) if setup.data else None
        self.actions, self.gamma = record.actions if record else by_hand.ACTIONS, setup[GAMMA]
        self.pi, self.behaviour = policies(setup, self.actions)
        self.ratios = self.pi / np.where(self.behaviour > 0, self.behaviour, 1)
        self.caption = (
            f"chances of {', '.join(self.actions)}: target {num(self.pi)}, behaviour {num(self.behaviour)}"
        )
        self.many_runs = setup[RUNS] > 1 and not record
        self.truth: list[Rule] = []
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
        self.truth = [Rule(y=true_value, label=f"true {num(true_value, 2)}", colour="target")]
        self.y = Axis("value", 0 if setup[WALK] == "walk" else -1.1, 2)

    def steps(self, rng: Generator) -> Iterator[Reweighted]:
        pi, behaviour = (np.tile(each, (len(self.task.states), 1)) for each in (self.pi, self.behaviour))
        return importance_sampling(self.task.episodes(rng), pi, behaviour, self.gamma)

    def picture(self, moment: Moment[Reweighted]) -> list[Chart]:
        now, estimates = moment.now, self.estimates(moment)
        stems = weight_stems(moment, estimates.x)
        if now is None:
            title = "The behaviour policy plays, but we want the value of the target policy"
            main: Chart = Panels([self.both_policies(), estimates], [1, 2], down=True, title=title)
        elif self.many_runs:
            main = replace(estimates, title="The mean of each estimate over the runs, and its spread")
        elif moment.stopped and not self.task.record:
            plain, weighted = moment.values("return").mean(), now.weighted[self.origin]
            title = f"The plain mean of the returns is {plain:.2f}; weighted by ρ, it is {weighted:.2f}"
            main = Panels([stems, estimates], [2, 3], title=title)
        else:
            main = self.weighed(moment)
        return [main, Gauge("weight ρ", now.rho if now else None, optional=True)]

    def weighed(self, moment: Moment[Reweighted], remark: str = "") -> Chart:
        now, estimates = moment.step, self.estimates(moment)
        title = f"Episode {moment.n} returned {num(now.v)}. The target is ρ = {num(now.rho)} times as likely to play it"
        if cut_short(now.episode):
            title = f"Episode {moment.n} was cut short, so it is not used"
        tape = weight_tape(remark or title, now.episode, self.actions, self.ratios, self.caption)
        return Panels([tape, Panels([weight_stems(moment, estimates.x), estimates])], [2, 3], down=True)

    def estimates(self, moment: Moment[Reweighted]) -> Plot:
        now, s = moment.now, self.origin
        marks: list[Mark] = [*self.truth]
        for name, colour in (("ordinary", 1), ("weighted", 0)):
            curve = moment.curve(name, f"{name} {moment.values(name)[-1]:.2f}" if now else "", colour)
            marks += [curve, Points(np.ravel(curve.x)[-1:], np.ravel(curve.y)[-1:], colour=colour)]
        y = widened(self.y, now.ordinary[s], now.weighted[s]) if now and not self.many_runs else self.y
        x = episode_axis(moment.n, self.task.length)
        return Plot(f"The target's value at {self.task.place(s)}", x, replace(y, label="V"), marks)

    def both_policies(self) -> Listing:
        rows = [
            [name, *map(num, row)] for name, *row in zip(self.actions, self.pi, self.behaviour, self.ratios)
        ]
        return Listing("The chance of each move", ["move", "target", "behaviour", "target/behaviour"], rows)

    def opening(self) -> str:
        walk = (
            f"A walk starts in the middle, at {self.task.place(self.origin)}, and pays 1 at the right end. "
        )
        return (
            f"{'' if self.task.record else walk}Each step is one episode of the behaviour. Its return gets a "
            "weight ρ, which is large if the target would play that episode more often."
        )

    def narration(self, moment: Moment[Reweighted]) -> str:
        return (
            cut_short(moment.step.episode)
            or "Both estimates weight each return v by ρ; they differ in what they divide by."
        )

    def joint_picture(self, moment: Moment[Reweighted], rival: Rival) -> Chart | None:
        if not isinstance(rival.lab, ImportanceSampling):
            return None
        plots = self.estimates(moment), rival.lab.estimates(rival.moment)
        y = max((plot.y for plot in plots), key=lambda axis: axis.high)
        return Panels([replace(plot, title=name, y=y) for plot, name in zip(plots, rival.names)])

    def difference(self, moment: Moment[Reweighted], rival: Rival) -> str:
        return " ".join(
            f"With {name}, ordinary is {num(run.values('ordinary')[-1])} "
            f"and weighted {num(run.values('weighted')[-1])}."
            for name, run in zip(rival.names, (moment, rival.moment))
            if run.n
        )

    def working(self, moment: Moment[Reweighted]) -> Working:
        now, s = moment.step, moment.step.episode[0].s
        if cut_short(now.episode) or self.many_runs:
            return self.formulas
        sums = {"total": now.total[s], "N": now.N[s], "weight": now.weight[s]}
        place = f"V({self.task.place(s)})"
        working = [
            replace(self.weight(now), symbols=""),
            Calc("", "total/N", now.ordinary[s], sums, f"ordinary {place} = Σρv / N"),
        ]
        if now.weight[s]:
            working.append(Calc("", "total/weight", now.weighted[s], sums, f"weighted {place} = Σρv / Σρ"))
        return working

    def question(self, moment: Moment[Reweighted]) -> Questions:
        now = moment.step
        if cut_short(now.episode):
            return []
        taken = self.taken(now.episode)
        moves = ", ".join(f"{self.actions[a]} {count(times, 'time')}" for a, times in taken.items())
        tape = weight_tape(f"The next episode goes {moves}", now.episode, self.actions, None)
        picture = Panels([tape, self.both_policies()], [1, 2], down=True)
        weight = Predict(
            "What is the weight ρ of this episode?",
            self.weight(now),
            seen={
                f"{kind}{a}": float(f"{each[a]:.3g}")
                for a in taken
                for kind, each in (("p", self.pi), ("b", self.behaviour))
            },
            picture=picture,
            with_guess=lambda guess: self.weighed(
                moment, f"The weight is {num(now.rho)}; yours is {num(guess[0])}"
            ),
        )
        if np.isclose(now.rho, 1, atol=0.02):
            return [weight]
        more = Pick(
            "Does this episode count more or less than it would in a plain mean?",
            ["more", "less"],
            [int(now.rho < 1)],
            why="It counts more when the target is more likely to play it than the behaviour is.",
            picture=picture,
        )
        return [more, weight]

    def track(self, step: Reweighted | None) -> Tracked:
        if step is None:
            return {}
        s, rho = self.origin, 0.0 if cut_short(step.episode) else step.rho
        return {"ordinary": step.ordinary[s], "weighted": step.weighted[s], "rho": rho, "return": step.v}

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
        return Calc(WEIGHT, ratios, now.rho, values, "ρ", {"result": "now"})
