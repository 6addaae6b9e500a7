"""A classification tree, grown greedily by information gain. Classes are numbered from 0."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Array, Indices, Matrix, Vector
from algorithms.classification.thresholds import cuts
from algorithms.probabilities import one_hot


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


class Candidate(NamedTuple):
    """The best split of a leaf."""

    bits: float  # the gain, times the weight of the leaf's samples
    test: Test
    rows: Indices


def entropy(counts: Array) -> Array:
    """H = −Σ p log₂ p over the classes, where 0 log 0 is 0."""
    p = counts / sum(counts)
    log_p = np.log2(np.where(p > 0, p, 1))
    return np.asarray(sum(-p * log_p))


def information_gain(yes: Array, no: Array) -> Array:
    """The entropy before a split, less the mean entropy after it."""
    share = sum(yes) / sum(yes + no)
    after = share * entropy(yes) + (1 - share) * entropy(no)
    return np.asarray(entropy(yes + no) - after)


def grow(
    X: Matrix, t: Vector, depth: int, weights: Vector | None = None
) -> Iterator[Split]:  # fmt: skip
    """Split the leaf that gains most, until all are pure or too deep."""
    votes = votes_of(t, weights)
    tree: Tree = (Node(votes.sum(axis=0), 0),)
    leaves = candidates(tree, {0: np.arange(len(X))}, X, votes, depth)
    while leaves:
        leaf = max(leaves, key=lambda leaf: leaves[leaf].bits)
        _, test, rows = leaves.pop(leaf)
        yes = X[rows, test.feature] <= test.threshold
        children = {len(tree): rows[yes], len(tree) + 1: rows[~yes]}
        tree = branched(tree, leaf, test, children, votes)
        yield Split(leaf, tree)
        leaves |= candidates(tree, children, X, votes, depth)


def best_test(X: Matrix, votes: Matrix) -> Test | None:
    """Try each feature, at each threshold between two of its values."""
    tests = []
    for j in range(X.shape[1]):
        cut = cuts(X[:, j])
        if len(cut.thresholds):
            gains = gains_of(cut.below(votes), votes.sum(axis=0))
            threshold = float(cut.thresholds[gains.argmax()])
            tests.append(Test(float(gains.max()), j, threshold))
    return max(tests, key=lambda test: test.gain, default=None)


def gains_of(yes: Matrix, counts: Vector) -> Vector:
    """Of many splits at once, a row each. Rounding, or a side with no weight, leaves a gain of 0."""
    no = np.maximum(counts - yes, 0)
    with np.errstate(invalid="ignore"):
        return np.asarray(np.fmax(information_gain(yes.T, no.T), 0))


def candidates(
    tree: Tree, leaves: dict[int, Indices], X: Matrix, votes: Matrix, depth: int
) -> dict[int, Candidate]:
    """Those of these leaves, given with their rows, that may and can be split."""
    found = {}
    for leaf, rows in leaves.items():
        node = tree[leaf]
        if node.depth < depth and np.count_nonzero(node.counts) > 1:
            test = best_test(X[rows], votes[rows])
            if test:
                found[leaf] = Candidate(node.counts.sum() * test.gain, test, rows)
    return found


def branched(tree: Tree, leaf: int, test: Test, children: dict[int, Indices], votes: Matrix) -> Tree:
    """The tree in which this leaf asks the test, and has children with these rows."""
    parent = tree[leaf]._replace(test=test, yes=len(tree))
    below = tuple(Node(votes[rows].sum(axis=0), parent.depth + 1) for rows in children.values())
    return (*tree[:leaf], parent, *tree[leaf + 1 :], *below)


def votes_of(t: Vector, weights: Vector | None = None) -> Matrix:
    """A row a sample, with its weight (1 by default) in the column of its class."""
    votes = one_hot(t, int(t.max()) + 1)
    return votes if weights is None else votes * weights[:, None]


def fit_tree(X: Matrix, t: Vector, depth: int = 1000, weights: Vector | None = None) -> Tree:
    """The finished tree. A depth of 1 gives a stump, and 0 a single leaf."""
    tree: Tree = (Node(votes_of(t, weights).sum(axis=0), 0),)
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
