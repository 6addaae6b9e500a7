"""The picture of a Metropolis walk: the posterior, its height at two weights, and the draws beneath it."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from algorithms.arrays import Vector
from algorithms.regression.approximation import Draw
from lessons.kit import Arrow, Axis, Bars, Colour, Curve, Label, Mark, Panels, Plot, Points, Rule, Stems, num

WEIGHTS = Axis("weight w", -1, 4)
BINS = 30
FULL_PILE = 50  # draws; fewer pile up one by one, so that the first does not fill the plot


class WalkPicture:
    def __init__(self, p: Callable[[float], float], laplace: Callable[[Vector], Vector]) -> None:
        across = WEIGHTS.across(151)
        exact, bell = np.array([p(w) for w in across]), laplace(across)
        self.p, self.top = p, 1.2 * max(bell.max(), exact.max())
        self.area = float(exact.sum() * (across[1] - across[0]))  # of the part in view
        self.covered = float(np.minimum(exact, bell).sum() / exact.sum())
        self.exact = Curve(across, exact, "posterior", "target")
        self.bell = Curve(across, bell, "Laplace's Gaussian", 1, dotted=True)

    def start(self, w: float) -> Plot:
        title = "A random walk will pile up draws in the shape of the posterior"
        return self._plot(title, [self.bell, *self._stem(w, "start", "text")])

    def proposed(self, draws: Vector, old: float, step: Draw) -> Plot:
        """The step before the walk has moved or stayed."""
        return self._plot("The walk is at w, and proposes a move to w′", self._proposal(draws, old, step))

    def guessed(self, draws: Vector, old: float, step: Draw, chance: float) -> Plot:
        """The step, with the height that the learner's chance would give the proposal."""
        plot = self.decided(draws, old, step)
        return self._plot(
            plot.title,
            [*plot.marks[:-1], Rule(y=chance * self.p(old), label="your a × p(w)", colour="guess")],
        )

    def decided(self, draws: Vector, old: float, step: Draw) -> Plot:
        moved, y = step.u < step.chance, 0.93 * self.top
        tip = float(np.clip(step.proposal, WEIGHTS.low, WEIGHTS.high))
        colour, outcome = ("good", "✓ moved") if moved else ("bad", "✗ refused")
        marks = [
            *self._proposal(draws, old, step),
            Arrow((old, y), (tip, y), outcome, colour, dotted=not moved),
            Label(step.w, 0.22 * self.top, "+1 draw", 0, beside=True),
        ]
        return self._plot(_outcome(step), marks)

    def end(self, draws: Vector, accepted: float) -> Panels:
        """The two approximations, each against the posterior."""
        pile = self._pile(draws)
        walk = self._plot(f"{len(draws):,} draws, {accepted:.0%} accepted", [pile])
        bell = self._plot(
            "Laplace: a Gaussian at the peak", [replace(self.bell, label="Gaussian", dotted=False)]
        )
        shared = np.minimum(pile.y, [self.p(w) for w in np.ravel(pile.x)])
        piled = min(float(shared.sum()) * pile.width / self.area, 1)
        title = (
            f"The draws cover {piled:.0%} of the posterior's area, and Laplace's Gaussian {self.covered:.0%}"
        )
        return Panels([walk, bell], title=title)

    def _proposal(self, draws: Vector, old: float, step: Draw) -> list[Mark]:
        return [
            self._pile(draws),
            *self._stem(old, "p(w) =", "text"),
            *self._stem(step.proposal, "p(w′) =", "now"),
        ]

    def _stem(self, w: float, name: str, colour: Colour) -> list[Mark]:
        """A weight beyond the axis is shown by an arrowhead at its edge."""
        x, height = float(np.clip(w, WEIGHTS.low, WEIGHTS.high)), self.p(w)
        glyph = "●" if x == w else "◀" if w < x else "▶"
        label = f"{name} {num(height)}" if name.endswith("=") else name
        return [Stems(x, 0, x, height, colour=colour), Points(x, height, "", colour, glyph, names=[label])]

    def _pile(self, draws: Vector) -> Bars:
        edges = WEIGHTS.across(BINS + 1)
        counts, width = np.histogram(draws, edges)[0], edges[1] - edges[0]
        heights = counts / width / max(len(draws), FULL_PILE)
        return Bars((edges[1:] - width / 2)[counts > 0], heights[counts > 0], width=width)

    def _plot(self, title: str, marks: Sequence[Mark]) -> Plot:
        return Plot(title, WEIGHTS, Axis("p", 0, self.top), [*marks, self.exact])


def _outcome(step: Draw) -> str:
    if step.chance == 1:
        return "p(w′) is higher than p(w), so the walk is sure to move to w′"
    if step.chance == 0:
        return "The proposal w′ has no probability, so the walk stays at w"
    outcome = "accepted" if step.u < step.chance else "refused"
    return f"p(w′) is lower, so the move has chance {num(step.chance)}. This time it was {outcome}"
