"""The Minkowski loss's picture: what each miss costs, and where the mean cost is least."""

import numpy as np

from algorithms.arrays import Vector
from algorithms.regression.minkowski import Best, expected_loss, minkowski_loss
from lessons.kit import (
    Axis,
    Bars,
    Curve,
    Label,
    Listing,
    Mark,
    Moment,
    Panels,
    Plot,
    Points,
    Rule,
    Stems,
    num,
)

MOST_NAMED, MOST_DRAWN = 6, 40


def histogram(t: Vector, counts: Vector) -> Bars:
    """A bar for each value if they are well spaced, and otherwise 24 bins."""
    space = float(np.diff(t).min()) if len(t) > 1 else 1.0
    if t[-1] - t[0] <= 40 * space:
        return Bars(t, counts, "", 0, 0.5 * space)
    heights, edges = np.histogram(t, 24, weights=counts)
    return Bars((edges[1:] + edges[:-1]) / 2, heights, "", 0, edges[1] - edges[0])


class Misses:
    """Distinct targets t, each seen `counts` times, and a prediction that misses them."""

    def __init__(self, t: Vector, counts: Vector, name: str, summaries: dict[str, float]) -> None:
        self.t, self.counts, self.summaries = t, counts, summaries
        self.x, self.bars = Axis.around(name, t, margin=0.1), histogram(t, counts)
        self.drawn = np.unique(np.linspace(0, len(t) - 1, MOST_DRAWN).round().astype(int))
        # Below q = 1 the mean loss dips sharply at each target.
        self.across = np.union1d(self.x.across(80), t[np.argsort(-counts)[:MOST_DRAWN]])

    def same(self, a: float, b: float) -> bool:
        return abs(a - b) <= 1e-9 * (self.x.high - self.x.low)

    def called(self, y: float) -> str:
        """Words such as ', the median', if y is one of the summaries."""
        return "".join(f", the {name}" for name, value in self.summaries.items() if self.same(value, y))

    def targets(self) -> Plot:
        rules = [Rule(x=x, label=f"{name} {num(x)}", colour="target") for name, x in self.summaries.items()]
        heights = Axis("count", 0, 1.4 * float(np.max(self.bars.y)), whole=True)
        return Plot(
            "Which one number y should stand for these targets?", self.x, heights, [*rules, self.bars]
        )

    def picture(self, moment: Moment[Best], *extra: Mark) -> Panels:
        why = Panels([self.losses(moment.step, moment.before), self.answers(moment)], (3, 2), down=True)
        return Panels([self.costs(moment.step, *extra), why], (4, 3))

    def costs(self, best: Best, *extra: Mark) -> Plot:
        q, y, _ = best
        t, counts = self.t[self.drawn], self.counts[self.drawn]
        costs, across = minkowski_loss(t, y, q), np.union1d(self.x.across(), y)
        top = 1.25 * float(costs.max()) or 1
        marks: list[Mark] = [
            Rule(x=y, label=f"prediction y = {num(y)}", colour="now"),
            Curve(across, minkowski_loss(across, y, q), "cost of a miss", 1),
            Stems(t, 0 * t, t, costs, colour="bad"),
            Points(t, 0 * t),
            Label(t[-1], 0, "target", 0, beside=True),
        ]
        if len(t) <= MOST_NAMED and (np.diff(t) >= np.ptp(t) / 14).all():  # there is room for each label
            marks += [Label(x, -top / 11, f"×{n:g}", 0) for x, n in zip(t, counts) if n > 1]
            named = np.flatnonzero(costs > 1e-9 * top)
        else:
            named = np.array([costs.argmax()])
        marks += [Label(t[n], costs[n] + top / 12, num(costs[n], 2), "bad") for n in named]
        title = f"q = {q:g}: what each miss costs"
        return Plot(title, self.x, Axis("cost", -top / 7, top), [*marks, *extra])

    def losses(self, best: Best, old: Best | None) -> Plot:
        losses = expected_loss(self.t, self.counts, self.across, best.q)
        marks: list[Mark] = [Curve(self.across, losses, "", "text")]
        if old and not self.same(old.y, best.y):
            height = expected_loss(self.t, self.counts, old.y, best.q)
            marks.append(Points(old.y, height, "", "ghost", "○", names=["before"]))
        marks.append(Points(best.y, best.loss, "", "now", "◆", names=["least"]))
        y = Axis("y", self.x.low, self.x.high)
        title = f"Best y = {num(best.y)}"
        return Plot(title, y, Axis.around("mean cost", losses, best.loss, margin=0.15), marks)

    def answers(self, moment: Moment[Best]) -> Listing:
        rows = [
            [f"{q:g}", f"{num(y)}{self.called(y)}"] for q, y in zip(moment.values("q"), moment.values("y"))
        ]
        return Listing("As q falls", ["q", "best y"], rows, [len(rows) - 1], "left")
