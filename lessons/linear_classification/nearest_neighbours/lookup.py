"""The predictions and errors of K nearest neighbours for every k, from one search."""

from functools import lru_cache

import numpy as np

from algorithms.arrays import Indices, Matrix, Vector
from algorithms.classification.nearest_neighbours import vote_in_each_row
from algorithms.distances import nearest
from algorithms.problems.scaling import Scaling
from lessons.data.table import Table


class Lookup:
    """The stored rows, searched once for the largest k and then read for any smaller one."""

    def __init__(self, data: Table, k: int, metric: str, standardised: bool) -> None:
        self.scaling = Scaling.standard(data.X) if standardised else Scaling.none(data.X)
        self.X, self.t, self.classes = self.scaling.apply(data.X), data.t, bool(data.classes)
        self.metric, self.most = metric, min(k, len(data.t))
        self._own = nearest(self.X, self.X, self.most + 1, self.metric)
        itself = self._own == np.arange(len(self.t))[:, None]
        self._others = np.take_along_axis(self._own, np.argsort(itself, kind="stable"), 1)[:, :-1]
        self._search = lru_cache(4)(self._rows_near)

    def _rows_near(self, queries: bytes) -> Indices:
        points = np.frombuffer(queries).reshape(-1, self.X.shape[1])
        return nearest(self.X, self.scaling.apply(points), self.most, self.metric)

    def _combine(self, rows: Indices) -> Vector:
        return vote_in_each_row(self.t[rows]) if self.classes else self.t[rows].mean(axis=1)

    def predict(self, queries: Matrix, k: int) -> Vector:
        return self._combine(self._search(queries.astype(float).tobytes())[:, :k])

    def errors(self, k: int) -> dict[str, float]:
        """The share misclassified, or the mean squared error: on the rows, and with each row left out."""
        found = {}
        for name, rows in (("error", self._own), ("leave_one_out", self._others)):
            if 0 < k <= rows.shape[1]:
                miss = self._combine(rows[:, :k]) - self.t
                found[name] = float(np.mean(miss != 0 if self.classes else miss**2))
        return found
