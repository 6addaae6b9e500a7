"""The regression problem of the kernel labs, and the picture of a fit to its first samples."""

from bisect import bisect_left

from algorithms.arrays import Vector
from algorithms.problems.scaling import Scaling
from algorithms.problems.waves import noisy_wave
from lessons.data.table import RowLimit, Table
from lessons.kit import Curve, Integer, Mark, Plot, Points, Setup
from lessons.views.fit import FitView, own_table
from lessons.views.kernels import SCALING

SAMPLES = Integer("samples", 10, "How many samples of the noisy sine there are", 1, 200)
LIMIT = RowLimit(2000, "it solves an N×N system")
SINGLY = 50
BY_HAND = 20  # rows; a file no longer than this may be an exercise, whose numbers must stay as they are
STANDARDISED = "The features are standardised before the kernel sees them. scaling=none uses the raw ones."


class Problem:
    """X and Z are the samples and the queries as the kernel sees them. `queries` are in the table's units."""

    def __init__(self, setup: Setup) -> None:
        own = own_table(setup, LIMIT)
        self.own, self.table = own is not None, own or self._sine(setup)
        LIMIT.check(self.table.name, len(self.table.t))
        self.X, self.t, self.view = self.table.X, self.table.t, FitView(self.table)
        N = len(self.t)
        # Each step costs n³, so after the first samples their number doubles.
        doubling = [SINGLY << power for power in range(6)]
        self.sizes = [*range(1, min(N, SINGLY)), *doubling[: bisect_left(doubling, N)], N]
        self._stride = N // 200 + 1
        self.queries = self.view.x.across(90)[:, None] if self.view.simple else self.X[:: self._stride]
        self.Z, self.notes, self.scaling = self.queries, self.table.notes, "none"

    def scale(self, setup: Setup, needed: bool, centred: bool = True) -> None:
        """Standardises the features if the learner asks, or if a file needs it and they left the choice open."""
        chosen = needed and bool(setup.data) and len(self.t) > BY_HAND and "scaling" not in setup.given
        self.scaling = "standard" if chosen else setup[SCALING]
        if chosen:
            self.notes = (*self.notes, STANDARDISED)
        if self.scaling == "standard":
            standard = Scaling.standard(self.table.X, centred)
            self.X, self.Z = standard.apply(self.table.X), standard.apply(self.queries)

    @staticmethod
    def _sine(setup: Setup) -> Table:
        """One wave from −2 to 2, its samples in a random order."""
        x, t = noisy_wave(setup[SAMPLES], 0.15, setup.rng(), even=True)
        order = setup.rng(1).permutation(len(t))
        return Table("a noisy sine", (4 * x[order, None] - 2).round(2), t[order].round(2), ("x",), "t")

    def plot(self, title: str, n: int, fit: Vector, *curves: Mark) -> Plot:
        """`fit` is the prediction at each query. Over one feature, `curves` draw it."""
        view = self.view
        if not view.simple:
            perfect = Curve(view.x.across(), view.x.across(), "perfect", "muted", dotted=True)
            return Plot(
                title, view.x, view.y, [perfect, Points(fit, self.t[:: self._stride], "data", 0, view.glyph)]
            )
        x, t = self.table.X[:, 0], self.t
        marks = [*curves, Points(x[n:], t[n:], "", "faint", "·"), Points(x[:n], t[:n], "", 0, view.glyph)]
        if 0 < n <= SINGLY:
            marks.append(Points(x[n - 1], t[n - 1], "new", "warning", "◆"))
        return Plot(title, view.x, view.y, marks)
