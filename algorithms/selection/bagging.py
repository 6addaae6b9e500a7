"""Bagging: trees grown on bootstrap samples, and their majority vote. Classes are numbered from 0."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Indices, Matrix, Vector
from algorithms.classification.decision_tree import Tree, fit_tree, predict


class Bag(NamedTuple):
    left_out: Indices  # the rows that the newest tree did not see
    trees: tuple[Tree, ...]
    alone: float  # the error of single trees, on rows they did not see
    together: float  # the error of the vote among those same trees
    rows: Indices  # the newest tree's bootstrap sample


def bootstrap(N: int, rng: Generator) -> Indices:
    """N rows, drawn from the N with replacement."""
    return rng.integers(N, size=N)


def majority(votes: Matrix) -> Indices:
    """The class with the most votes in each row; the first, in a tie."""
    return np.asarray(votes.argmax(axis=1))


def out_of_bag_chance(N: int) -> float:
    """The chance that a bootstrap sample misses a given row."""
    return (1 - 1 / N) ** N


def bagging(X: Matrix, t: Vector, depth: int, rng: Generator) -> Iterator[Bag]:
    """Grow each tree on its own bootstrap sample."""
    N = len(t)
    trees: tuple[Tree, ...] = ()
    votes = np.zeros((N, int(t.max()) + 1))
    while True:
        rows = bootstrap(N, rng)
        tree = fit_tree(X[rows], t[rows], depth)
        trees = (*trees, tree)
        left_out = np.setdiff1d(np.arange(N), rows)
        votes[left_out, predict(tree, X[left_out])] += 1
        yield Bag(left_out, trees, *out_of_bag_errors(votes, t), rows)


def out_of_bag_errors(votes: Matrix, t: Vector) -> tuple[float, float]:
    """Of one voter, and of the majority, over the rows that have a vote."""
    judged = votes.any(axis=1)
    if not judged.any():
        return np.nan, np.nan
    votes, t = votes[judged], t[judged]
    right = votes[np.arange(len(t)), t.astype(np.intp)] / votes.sum(axis=1)
    return 1 - right.mean(), np.mean(majority(votes) != t)
