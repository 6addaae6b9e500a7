"""The discounted-return lab."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Vector
from algorithms.planning.returns import Earned, add_reward, endless_return, running_returns
from lessons.kit import (
    Axis,
    Bars,
    Calc,
    Chart,
    Choice,
    Curve,
    InputError,
    Lab,
    Listing,
    Mark,
    Moment,
    Numbers,
    Plot,
    Points,
    Predict,
    Preset,
    Questions,
    Result,
    Rule,
    Setup,
    Versus,
    Working,
    num,
)
from lessons.views.worlds import GAMMA

A = Numbers("a", (3, 2, 1, 0, 0, 0), "The rewards along path A", "1,0,-2", most=100)
B = Numbers("b", (-1, 0, 0, 2, 4, 8), "The rewards along path B", "0,0,5", most=100)
ENDING = Choice("ending", "stop", "After its last reward a path stops, or starts again", ("stop", "repeat"))
RETURN = r"v = r_1 + \gamma r_2 + \gamma^2 r_3 + \cdots"
SHOWN_FOR_EVER = 100
GAMMAS = np.linspace(0, 1, 60)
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
        {"a": "1", "b": "2", "ending": "repeat"},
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
    params = [GAMMA, A, B, ENDING]
    rules, loops = [add_reward], [running_returns]
    formulas = [RETURN]
    presets = PRESETS
    subject = "two paths"

    def __init__(self, setup: Setup) -> None:
        self.gamma, self.endless, paths = setup[GAMMA], setup[ENDING] == "repeat", [setup[A], setup[B]]
        if not all(paths):
            raise InputError("Each of a and b needs at least one reward.")
        self.limit = length = SHOWN_FOR_EVER if self.endless else max(map(len, paths))
        self.rewards = np.column_stack(
            [
                np.resize(path, length) if self.endless else np.pad(path, (0, length - len(path)))
                for path in paths
            ]
        ).astype(float)
        self.weighted = self.rewards * self.gamma ** np.arange(length)[:, None]
        self.powers = GAMMAS[:, None] ** np.arange(length)

    def steps(self, rng: Generator) -> Iterator[Earned]:
        return running_returns(self.rewards, self.gamma)

    def picture(self, moment: Moment[Earned]) -> list[Chart]:
        rows = [[name, *map(num, both)] for name, both in _sums(moment.now).items()]
        return [self._bars(moment.n), self._by_gamma(moment.n), Listing("So far", ["", "A", "B"], rows)]

    def opening(self) -> str:
        return "Two paths pay the rewards marked ○. Each step adds the next one, discounted."

    def narration(self, moment: Moment[Earned]) -> str:
        now, gamma = moment.step, self.gamma
        gap = now.discounted[0] - now.discounted[1]
        lead = f"{'A' if gap > 0 else 'B'} leads by {num(abs(gap))}"
        text = f"Reward {moment.n} has weight {num(now.weight)}. {'The paths are level' if abs(gap) < 1e-9 else lead}."
        if not (moment.stopped and self.endless):
            return text
        if gamma == 1:
            return f"{text} With γ = 1 the sums need not settle."
        rest = gamma**moment.n * endless_return(np.abs(self.rewards).max(), gamma)
        return f"{text} All the rest is worth at most {num(rest)}."

    def working(self, moment: Moment[Earned]) -> Working:
        return [self._addition(moment, 0), self._addition(moment, 1)]

    def question(self, moment: Moment[Earned]) -> Questions:
        path = int(np.abs(moment.step.reward).argmax())
        ask = (
            f"Path {'AB'[path]} has return @v so far. Reward {moment.n} is @r, and γ = @gamma. "
            "What is the return now?"
        )
        return [Predict(ask, self._addition(moment, path), _sums(moment.before)["discounted"][path])]

    def result(self, end: Moment[Earned]) -> Result:
        return {name: dict(zip("AB", both)) for name, both in _sums(end.now).items()}

    def _addition(self, moment: Moment[Earned], path: int) -> Calc:
        now, v = moment.step, _sums(moment.before)["discounted"][path]
        values = {"v": v, "gamma": self.gamma, "k": moment.n - 1, "r": now.reward[path]}
        return Calc(
            "" if path else RETURN, "v + gamma^k * r", now.discounted[path], values, f"v({'AB'[path]})"
        )

    def _bars(self, n: int) -> Plot:
        shown = min(self.limit, Axis.steps(n, self.limit).high)
        t = np.arange(1, int(shown) + 1)
        marks: list[Mark] = []
        for path, (name, shift) in enumerate((("A", -0.2), ("B", 0.2))):
            x, y = t[:n] + shift, self.weighted[:n, path]
            marks.append(Bars(x, y, name, path, 0.36) if shown <= 12 else Curve(x, y, name, path))
            marks.append(Points(t + shift, self.rewards[: len(t), path], colour=path, glyph="○"))
        height = Axis.around("reward", self.rewards, 0)
        return Plot("Rewards ○, and discounted", Axis("t", 0.4, shown + 0.6, whole=True), height, marks)

    def _by_gamma(self, n: int) -> Plot:
        sums = self.powers[:, :n] @ self.rewards[:n]
        curves = [Curve(GAMMAS, sums[:, path], name, path) for path, name in enumerate("AB")]
        height = Axis.around("return", self.powers @ self.rewards, 0)
        return Plot("Return at each γ", Axis("γ", 0, 1), height, [Rule(x=self.gamma), *curves])


def _sums(step: Earned | None) -> dict[str, Vector]:
    """Each kind of sum, for both paths."""
    if step is None:
        return dict.fromkeys(("total", "average", "discounted"), np.zeros(2))
    return {"total": step.total, "average": step.average, "discounted": step.discounted}
