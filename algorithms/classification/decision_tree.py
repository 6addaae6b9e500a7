"""A classification tree, grown greedily by information gain. Classes are numbered from 0."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Array, Indices, Matrix, Vector
from algorithms.classification.thresholds import cuts


class Test(NamedTuple):
    """The question "is x[feature] ≤ threshold?", and the bits that it gains."""

    gain: float
    feature: int
    threshold: float


class Node(NamedTuple):
    counts: Vector  # the weight of the training samples of each class
    depth: int
    test: Test | None = None  # a leaf has none
    yes: int = 0  # the place of the "yes" child; the "no" child follows it


Tree = tuple[Node, ...]  # the root first, and children after their parents


class Split(NamedTuple):
    node: int
    tree: Tree  # after the split


def grow(
    X: Matrix, t: Vector, depth: int, weights: Vector | None = None
) -> Iterator[Split]:  # fmt: skip
    """Split the leaf that gains most, until all are pure or too deep."""
    votes = one_hot(t, weights)
    tree = [Node(votes.sum(axis=0), 0)]
    waiting: dict[int, tuple[float, Test, Indices]] = {}
    fresh = [(0, np.arange(len(X)))]
    while True:
        for leaf, rows in fresh:
            counts = tree[leaf].counts
            if tree[leaf].depth < depth and entropy(counts) > 0:
                test = best_test(X[rows], votes[rows])
                if test:
                    waiting[leaf] = (counts.sum() * test.gain, test, rows)
        if not waiting:
            return
        leaf = max(waiting, key=lambda leaf: waiting[leaf][0])
        _, test, rows = waiting.pop(leaf)
        yes = X[rows, test.feature] <= test.threshold
        fresh = [(len(tree), rows[yes]), (len(tree) + 1, rows[~yes])]
        tree[leaf] = tree[leaf]._replace(test=test, yes=len(tree))
        below = tree[leaf].depth + 1
        tree += [Node(votes[rows].sum(axis=0), below) for _, rows in fresh]
        yield Split(leaf, tuple(tree))


def best_test(X: Matrix, votes: Matrix) -> Test | None:
    """Try each feature, at each threshold between two of its values."""
    tests = []
    for j in range(X.shape[1]):
        cut = cuts(X[:, j])
        if len(cut.thresholds):
            yes = cut.below(votes)
            gains = information_gain(yes, np.maximum(votes.sum(axis=0) - yes, 0))
            tests.append(Test(float(gains.max()), j, float(cut.thresholds[gains.argmax()])))
    return max(tests, key=lambda test: test.gain, default=None)


def information_gain(yes: Array, no: Array) -> Array:
    """The entropy before a split, less the mean entropy after it."""
    share = yes.sum(axis=-1) / (yes + no).sum(axis=-1)
    after = share * entropy(yes) + (1 - share) * entropy(no)
    return np.asarray(np.maximum(entropy(yes + no) - after, 0))


def entropy(counts: Array) -> Array:
    """−Σ p log₂ p over the classes, in bits. 0 log 0 is 0."""
    p = counts / np.maximum(counts.sum(axis=-1, keepdims=True), 1e-300)
    return np.asarray(0 - np.sum(p * np.log2(np.where(p > 0, p, 1)), axis=-1))


def one_hot(t: Vector, weights: Vector | None = None) -> Matrix:
    """A row a sample, with its weight (1 by default) in the column of its class."""
    votes = np.zeros((len(t), int(t.max()) + 1))
    votes[np.arange(len(t)), t.astype(np.intp)] = 1 if weights is None else weights
    return votes


def fit_tree(X: Matrix, t: Vector, depth: int = 1000, weights: Vector | None = None) -> Tree:
    """The finished tree. A depth of 1 gives a stump, and 0 a single leaf."""
    tree: Tree = (Node(one_hot(t, weights).sum(axis=0), 0),)
    for split in grow(X, t, depth, weights):
        tree = split.tree
    return tree


def predict(tree: Tree, X: Matrix) -> Indices:
    """The commonest class in the leaf that each row reaches; of equals, the first."""
    classes = np.empty(len(X), dtype=np.intp)
    reaching = {0: np.arange(len(X))}
    for place, node in enumerate(tree):
        rows = reaching.pop(place)
        if node.test:
            yes = X[rows, node.test.feature] <= node.test.threshold
            reaching[node.yes], reaching[node.yes + 1] = rows[yes], rows[~yes]
        else:
            classes[rows] = node.counts.argmax()
    return classes
