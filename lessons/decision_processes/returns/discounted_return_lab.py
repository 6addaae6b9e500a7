"""The discounted-return lab."""

import numpy as np

from algorithms.planning.returns import Earned, running_returns
from lessons.kit import (
    Axis,
    Bars,
    Calc,
    Choice,
    Curve,
    InputError,
    Listing,
    Mark,
    Moment,
    Numbers,
    Plot,
    Points,
    Predict,
    Preset,
    Rule,
    Setup,
    Versus,
    num,
)
from lessons.kit.legacy import Run, View, old_lab
from lessons.views.worlds import GAMMA

A = Numbers("a", (3, 2, 1, 0, 0, 0), "The rewards along path A", "1,0,-2", most=100)
B = Numbers("b", (-1, 0, 0, 2, 4, 8), "The rewards along path B", "0,0,5", most=100)
ENDING = Choice("ending", "stop", "After its last reward a path stops, or starts again", ("stop", "repeat"))
RETURN = r"v = r_1 + \gamma r_2 + \gamma^2 r_3 + \cdots"
SHOWN_FOR_EVER = 100


def start(setup: Setup) -> Run[Earned]:
    gamma, paths, endless = setup[GAMMA], [setup[A], setup[B]], setup[ENDING] == "repeat"
    if not all(paths):
        raise InputError("Each of a and b needs at least one reward.")
    length = SHOWN_FOR_EVER if endless else max(map(len, paths))
    rewards = np.column_stack(
        [np.resize(path, length) if endless else np.pad(path, (0, length - len(path))) for path in paths]
    ).astype(float)
    weighted = rewards * gamma ** np.arange(length)[:, None]
    gammas = np.linspace(0, 1, 60)
    powers = gammas[:, None] ** np.arange(length)
    height, by_gamma = Axis.around("reward", rewards, 0), Axis.around("return", powers @ rewards, 0)

    def bars(n: int) -> Plot:
        shown = min(length, Axis.steps(n, length).high)
        t = np.arange(1, int(shown) + 1)
        marks: list[Mark] = []
        for path, (name, shift) in enumerate((("A", -0.2), ("B", 0.2))):
            x, y = t[:n] + shift, weighted[:n, path]
            marks.append(Bars(x, y, name, path, 0.36) if shown <= 12 else Curve(x, y, name, path))
            marks.append(Points(t + shift, rewards[: len(t), path], colour=path, glyph="○"))
        return Plot("Rewards ○, and discounted", Axis("t", 0.4, shown + 0.6, whole=True), height, marks)

    def show(moment: Moment[Earned]) -> View:
        now, before, n = moment.now, moment.before, moment.n
        sums = powers[:, :n] @ rewards[:n]
        curves: list[Mark] = [Curve(gammas, sums[:, path], name, path) for path, name in enumerate("AB")]
        rows = [[name, *map(num, getattr(now, name))] for name in ("total", "average", "discounted")]
        charts = (
            bars(n),
            Plot("Return at each γ", Axis("γ", 0, 1), by_gamma, [Rule(x=gamma), *curves]),
            Listing("So far", ["", "A", "B"], rows),
        )
        if not n:
            return View(
                charts,
                [RETURN],
                "Two paths pay the rewards marked ○. Each step adds the next one, discounted.",
            )
        calcs = [
            Calc(
                "" if path else RETURN,
                "v + gamma^k * r",
                now.discounted[path],
                {"v": before.discounted[path], "gamma": gamma, "k": n - 1, "r": now.reward[path]},
                f"v({name})",
            )
            for path, name in enumerate("AB")
        ]
        gap = now.discounted[0] - now.discounted[1]
        lead = (
            "The paths are level"
            if abs(gap) < 1e-9
            else f"{'A' if gap > 0 else 'B'} leads by {num(abs(gap))}"
        )
        text = f"Reward {n} has weight {num(now.weight)}. {lead}."
        if moment.stopped and endless:
            rest = np.abs(rewards).max() * gamma**n / (1 - gamma) if gamma < 1 else None
            text += (
                " With γ = 1 the sums need not settle."
                if rest is None
                else f" All the rest is worth at most {num(rest)}."
            )
        path = int(np.abs(now.reward).argmax())
        ask = f"Path {'AB'[path]} has return @v so far. Reward {n} is @r, and γ = @gamma. What is the return now?"
        return View(charts, calcs, text, Predict(ask, calcs[path], before.discounted[path]))

    return Run(
        first=Earned(np.zeros(2), 1, np.zeros(2), np.zeros(2), np.zeros(2)),
        steps=lambda rng: running_returns(rewards, gamma),
        limit=length,
        show=show,
        result=lambda end: {
            name: dict(zip("AB", getattr(end.now, name))) for name in ("total", "average", "discounted")
        },
        subject="two paths",
    )


LAB = old_lab(
    "discounted-return",
    "The discounted return",
    [GAMMA, A, B, ENDING],
    start,
    [running_returns],
    [
        Preset(
            "Impatience",
            "The rewards are the same, but at γ = 0.5 the early path A wins, and at 0.9 the late path B.",
            {"gamma": 0.5},
            lambda run: run.end.now.discounted.argmax() == 0 and run.other.end.now.discounted.argmax() == 1,
            Versus({"gamma": 0.9}),
        ),
        Preset(
            "For ever, yet finite",
            "A pays 1 at every step and B pays 2. Their returns approach 10 and 20: the reward over 1 − γ.",
            {"a": "1", "b": "2", "ending": "repeat"},
            lambda run: np.allclose(run.end.now.discounted, [10, 20], atol=0.001),
        ),
        Preset(
            "No discount, no end",
            "With γ = 1 both sums grow without limit, so they cannot rank the paths. The averages still can.",
            {"a": "1", "b": "2", "ending": "repeat", "gamma": 1},
            lambda run: list(run.end.now.discounted) == [100, 200] and list(run.end.now.average) == [1, 2],
        ),
    ],
)
