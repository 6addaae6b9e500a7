"""The design matrix of a linear model, with or without an intercept."""

from collections.abc import Sequence

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.problems.scaling import Scaling, with_intercept
from lessons.kit import Choice, InputError, Setup, count, subscript

INTERCEPT = Choice("intercept", "yes", "Give the model an intercept w₀, or leave it out", ("yes", "no"))


class Linear:
    def __init__(self, setup: Setup, X: Matrix, scaled: bool = False) -> None:
        self.intercept = setup[INTERCEPT] == "yes"
        if not (self.intercept or X.any()):
            raise InputError("Every feature is 0, so there is nothing to fit; set intercept=yes.")
        self.scaling = Scaling.standard(X, centred=self.intercept) if scaled else Scaling.none(X)

    def design(self, X: Matrix) -> Matrix:
        Z = self.scaling.apply(X)
        return with_intercept(Z) if self.intercept else Z

    def raw(self, w: Vector) -> Vector:
        """Weights on the design matrix, in the data's units."""
        return self.scaling.raw_weights(w) if self.intercept else w / self.scaling.spread

    def starting(self, given: Sequence[float]) -> Vector:
        """The setting w0, which is in the data's units, as weights on the design matrix."""
        size = len(self.scaling.spread) + self.intercept
        if given and len(given) != size:
            order = "the intercept first" if self.intercept else "one a feature"
            raise InputError(f"w0 needs {count(size, 'number')} here, {order}, not {len(given)}.")
        w = np.array(given, dtype=float) if given else np.zeros(size)
        return self.scaling.scaled_weights(w) if self.intercept else w * self.scaling.spread

    def penalties(self, on_features: Vector) -> Vector:
        """One λ a weight. The intercept is exempt."""
        return np.append(0, on_features) if self.intercept else on_features

    def name(self, j: int) -> str:
        """w₀ is always the intercept, so a model without one starts at w₁."""
        return f"w{subscript(j if self.intercept else j + 1)}"
