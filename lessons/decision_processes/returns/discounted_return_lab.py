"""The discounted-return lab."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Vector
from algorithms.planning.returns import Earned, add_reward, endless_return, running_returns
from lessons.decision_processes.returns.streams import Streams
from lessons.kit import (
    Calc,
    Chart,
    Choice,
    InputError,
    Knob,
    Lab,
    Listing,
    Moment,
    Numbers,
    Panels,
    Predict,
    Preset,
    Questions,
    Result,
    Rival,
    Setup,
    Tracked,
    Versus,
    Working,
    count,
    num,
)
from lessons.views.worlds import GAMMA

DISCOUNT = replace(GAMMA, default=0.8)
A = Numbers("a", (3, 2, 1, 0, 0, 0), "The rewards along path A", "1,0,-2", most=100)
B = Numbers("b", (-1, 0, 0, 2, 4, 8), "The rewards along path B", "0,0,5", most=100)
ENDING = Choice("ending", "stop", "After its last reward a path stops, or starts again", ("stop", "repeat"))
RETURN = r"v = r_1 + \gamma r_2 + \gamma^2 r_3 + \cdots"
SHOWN_FOR_EVER = 100
SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
PRESETS = [
    Preset(
        "Impatience",
        "The rewards are the same, but at γ = 0.5 the early path A wins, and at 0.9 the late path B.",
        {"gamma": 0.5},
        lambda run: run.end.step.discounted.argmax() == 0 and run.other.end.step.discounted.argmax() == 1,
        Versus({"gamma": 0.9}),
    ),
    Preset(
        "For ever, yet finite",
        "A pays 1 at every step and B pays 2. Their returns approach 10 and 20: the reward over 1 − γ.",
        {"a": "1", "b": "2", "ending": "repeat", "gamma": 0.9},
        lambda run: np.allclose(run.end.step.discounted, [10, 20], atol=0.001),
    ),
    Preset(
        "No discount, no end",
        "With γ = 1 both sums grow without limit, so they cannot rank the paths. The averages still can.",
        {"a": "1", "b": "2", "ending": "repeat", "gamma": 1},
        lambda run: list(run.end.step.discounted) == [100, 200] and list(run.end.step.average) == [1, 2],
    ),
]


class DiscountedReturn(Lab[Earned]):
    title = "The discounted return"
    params = [DISCOUNT, A, B, ENDING]
    knob = Knob(DISCOUNT, "γ", (0, 0.3, 0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95, 0.99, 1))
    rules, loops = [add_reward], [running_returns]
    formulas = [RETURN]
    presets = PRESETS
    subject = "two paths"

    def __init__(self, setup: Setup) -> None:
        self.gamma, self.endless, paths = setup[DISCOUNT], setup[ENDING] == "repeat", [setup[A], setup[B]]
        if not all(paths):
            raise InputError("Each of a and b needs at least one reward.")
        self.limit = length = SHOWN_FOR_EVER if self.endless else max(map(len, paths))
        self.rewards = np.column_stack(
            [
                np.resize(path, length) if self.endless else np.pad(path, (0, length - len(path)))
                for path in paths
            ]
        ).astype(float)
        self.streams = Streams(self.rewards, self.gamma)

    def steps(self, rng: Generator) -> Iterator[Earned]:
        return running_returns(self.rewards, self.gamma)

    def picture(self, moment: Moment[Earned]) -> list[Chart]:
        sums = _sums(moment.now)
        rows = [[name, *map(num, both)] for name, both in sums.items()]
        return [
            Panels([self.streams.chart(moment.n, sums["discounted"])], title=self._title(moment)),
            self.streams.by_gamma(moment.n),
            Listing("So far", ["", "A", "B"], rows),
            moment.gauge("weight", "Latest weight", optional=True),
        ]

    def joint_picture(self, moment: Moment[Earned], rival: Rival) -> Chart | None:
        if not isinstance(rival.lab, DiscountedReturn):
            return None
        charts = []
        for lab, at, name in zip((self, rival.lab), (moment, rival.moment), rival.names):
            v = _sums(at.now)["discounted"]
            charts.append(Panels([lab.streams.chart(at.n, v, brief=True)], title=f"{name}: {_lead(v)}"))
        return Panels(charts)

    def difference(self, moment: Moment[Earned], rival: Rival) -> str:
        first, second = (_lead(_sums(at.now)["discounted"]) for at in (moment, rival.moment))
        return f"With {rival.names[0]}, {first}. With {rival.names[1]}, {second}."

    def track(self, step: Earned | None) -> Tracked:
        return {"weight": step.weight} if step else {}

    def opening(self) -> str:
        return "Each step adds the next reward of both paths. A later reward counts less."

    def narration(self, moment: Moment[Earned]) -> str:
        now, gamma = moment.step, self.gamma
        text = f"Reward {moment.n} has weight {num(now.weight)}, and {_lead(now.discounted)}."
        if not (moment.stopped and self.endless):
            return text
        if gamma == 1:
            return f"{text} With γ = 1 the sums need not settle."
        rest = gamma**moment.n * endless_return(np.abs(self.rewards).max(), gamma)
        return f"{text} All the rest is worth at most {num(rest)}."

    def working(self, moment: Moment[Earned]) -> Working:
        return [self._addition(moment, 0), self._addition(moment, 1)]

    def question(self, moment: Moment[Earned]) -> Questions:
        n, streams, v = moment.n, self.streams, moment.step.discounted
        path, before = int(np.abs(moment.step.reward).argmax()), _sums(moment.before)["discounted"]
        title = f"Reward {n} comes next, and γ = {num(self.gamma)}"
        asked = Panels([streams.chart(n - 1, before, asked=True)], title=title)
        number = Predict(
            f"What is the return of {'AB'[path]} after reward {n}?",
            self._addition(moment, path),
            before[path],
            {"v": float(f"{before[path]:.3g}")},
            asked,
            lambda guess: streams.with_guess(streams.chart(n, v), path, guess[0]),
        )
        return [*streams.which_counts_more(path, n - 1, asked), number]

    def result(self, end: Moment[Earned]) -> Result:
        return {name: dict(zip("AB", both)) for name, both in _sums(end.now).items()}

    def _addition(self, moment: Moment[Earned], path: int) -> Calc:
        now, v = moment.step, _sums(moment.before)["discounted"][path]
        values = {"v": v, "gamma": self.gamma, "k": moment.n - 1, "r": now.reward[path]}
        return Calc(
            "" if path else RETURN,
            "v + gamma^k * r",
            now.discounted[path],
            values,
            f"v({'AB'[path]})",
            {"v": path, "r": "now", "result": path},
        )

    def _title(self, moment: Moment[Earned]) -> str:
        now, gamma = moment.now, num(self.gamma)
        if now is None:
            return f"A or B? Each step of delay multiplies a reward by γ = {gamma}"
        if moment.stopped and not self.endless:
            totals, returns = (f"A {num(a)}, B {num(b)}" for a, b in (now.total, now.discounted))
            return f"Plain totals: {totals}. Discounted: {returns}, so {_lead(now.discounted)}"
        if moment.n == 1:
            return "Reward 1 comes at once, so it counts in full: weight 1"
        delay = moment.n - 1
        power = str(delay).translate(SUPERSCRIPTS)
        weight = f"γ{power} = {gamma}{power} = {num(now.weight)}"
        return f"Reward {moment.n} comes {count(delay, 'step')} late, so its weight is {weight}"


def _lead(v: Vector) -> str:
    if np.isclose(v[0], v[1]):
        return "the paths are level"
    gap = float(abs(v[0] - v[1]))
    return f"{'AB'[int(v.argmax())]} leads by {num(round(gap, 2) or gap)}"


def _sums(step: Earned | None) -> dict[str, Vector]:
    """Each kind of sum, for both paths."""
    if step is None:
        return dict.fromkeys(("total", "average", "discounted"), np.zeros(2))
    return {"total": step.total, "average": step.average, "discounted": step.discounted}
