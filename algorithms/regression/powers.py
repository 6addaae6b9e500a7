"""Polynomial features that stay accurate far from zero, where x, x², … are all but parallel."""

from math import comb

import numpy as np

from algorithms.arrays import Matrix
from algorithms.problems.scaling import Scaling


class Powers:
    """Ones for an intercept, every standardised feature, every square, and so on.

    The first m columns span the same space as the first m raw powers, and weights v on them are the
    weights `to_raw[:m, :m] @ v` on the raw powers.
    """

    def __init__(self, X: Matrix, degree: int, intercept: bool = True) -> None:
        self.scaling, self.degree = Scaling.standard(X, centred=intercept), degree
        self.columns = slice(0 if intercept else 1, None)
        D = X.shape[1]
        self.to_raw = np.eye(1 + D * degree)
        for j, (centre, spread) in enumerate(zip(*self.scaling)):
            place = [0, *range(1 + j, 1 + D * degree, D)]
            for d in range(1, degree + 1):
                for k in range(d + 1):  # the binomial expansion of ((x − centre)/spread)ᵈ
                    self.to_raw[place[k], place[d]] = comb(d, k) * (-centre / spread) ** (d - k) / spread**k
        self.to_raw = self.to_raw[self.columns, self.columns]

    def __call__(self, X: Matrix) -> Matrix:
        Z = self.scaling.apply(X)
        powers = [Z]
        for _ in range(1, self.degree):
            powers.append(powers[-1] * Z)
        return np.column_stack([np.ones(len(X)), *powers])[:, self.columns]
