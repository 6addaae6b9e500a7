"""The picture of an SVM retrained without one point, and the record of every point so far."""

import numpy as np

from algorithms.arrays import Vector
from algorithms.kernels.dual_problem import Dual
from algorithms.kernels.svm import LeftOut, scores
from lessons.kit import Axis, Contour, Curve, Mark, Moment, Notes, Plot, Points, Regions, Rule, count, ghost
from lessons.kit.charts import Words
from lessons.support_vector_machines.street import SUPPORT, Street

UNMOVED = 1e-3  # a change of score that is only the solver's rounding


def wrong_so_far(moment: Moment[LeftOut]) -> Vector:
    """1 for each point that was an error, and 0 for each that was not."""
    return np.diff(moment.values("errors"))


class LeftOutPicture:
    def __init__(self, street: Street, full: Dual) -> None:
        self.street, self.problem, self.full = street, street.problem, full
        self.support = full.alpha > 0
        self.total = int(self.support.sum())

    def moved(self, now: LeftOut) -> bool:
        """Whether leaving the point out changed the machine's scores."""
        kernel, X = self.problem.kernel, self.problem.X
        change = scores(kernel, X, self._machine(now), X) - scores(kernel, X, self.full, X)
        return bool(np.abs(change).max() > UNMOVED)

    def whole(self, title: str, *extra: Mark) -> Plot:
        """The machine trained on every point."""
        return self._plot(
            self.full, title, self.street.support_vectors(self.full), *extra, *self.street.numbers()
        )

    def without(self, now: LeftOut, judged: bool = True) -> Plot:
        street, n = self.street, now.n
        verdict, colour = ("✓ right", "now") if now.margin > 0 else ("✗ error", "bad")
        (x, y), hollow = street.view.plane[n], "△" if self.problem.t[n] > 0 else "○"
        out = (
            Points(x, y, colour=int(self.problem.t[n] > 0), glyph=hollow),
            (street.name(n, f"{n + 1} {verdict}", colour) if judged else street.name(n, "left out")),
        )
        title = f"Without {n + 1} ({'α>0' if self.support[n] else 'α=0'})"
        # Among many rings, the point left out would be lost.
        marks = [street.support_vectors(self.full), *out, *street.numbers(n)] if street.small else [*out]
        if not self.moved(now):
            return self._plot(self.full, f"{title}: nothing moves", *marks)
        old = ghost(Contour(self.problem.field(self.full)), "old boundary")
        return self._plot(self._machine(now), f"{title}: boundary moves", old, *marks)

    def _plot(self, machine: Dual, title: str, *extra: Mark) -> Plot:
        """Each side is tinted up to the boundary, so that an error lies in the other class's colour."""
        field = self.problem.field(machine)
        sides = Regions(lambda plane: np.greater(field(plane), 0))
        return self.street.view.plot(sides, Contour(field), *extra, title=title)

    def summary(self, moment: Moment[LeftOut]) -> Plot:
        wrong = np.zeros(len(self.support), dtype=bool)
        wrong[: moment.n] = wrong_so_far(moment)
        title = f"{count(moment.step.errors, 'error')} ≤ {self.total} support vectors"
        return self.whole(
            title, *self.street.labels(wrong, "✗ when left out" if self.street.small else "✗", "bad")
        )

    def record(self, moment: Moment[LeftOut]) -> list[Notes]:
        """A line for each point of a small problem, or for the latest points of a large one."""
        wrong, N = wrong_so_far(moment), len(self.support)
        first = 0 if self.street.small else max(moment.n - 8, 0)
        lines: list[Words] = []
        for n in range(first, N if self.street.small else first + 8):
            name = (f"{n + 1:>3} ", "now" if n == moment.n - 1 else "muted")
            kind = ("(α>0) ", SUPPORT) if self.support[n] else (" α=0  ", "muted")
            verdict = (
                ("", "muted") if n >= moment.n else ("✗ error", "bad") if wrong[n] else ("✓ right", "text")
            )
            lines.append([name, kind, verdict])
        totals: list[Words] = [
            [("( ) support vector", SUPPORT)],
            [(f"{self.total} have α > 0", SUPPORT)],
            [(count(int(wrong.sum()), "error"), "bad")],
            "○ △ left out",
        ]
        return [Notes("point  if left out", lines), Notes("", totals)]

    def counts(self, moment: Moment[LeftOut]) -> Plot:
        tried = np.append(0, np.cumsum(self.support[: moment.n]))
        marks = (
            Rule(y=self.total, label="bound"),
            Curve(np.arange(moment.n + 1), tried, "support vectors", SUPPORT),
            moment.curve("errors", "errors", "bad"),
        )
        x = Axis("left out", 0, len(self.support), whole=True)
        return Plot("So far", x, Axis("count", 0, 1.1 * self.total, whole=True), marks)

    def _machine(self, now: LeftOut) -> Dual:
        """The retrained machine, with α = 0 in the place of the point left out."""
        return now.machine._replace(beta=np.insert(now.machine.beta, now.n, 0))
