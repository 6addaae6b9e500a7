import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import entropy as scipy_entropy
from sklearn.tree import DecisionTreeClassifier

from algorithms.classification.decision_tree import entropy, fit_tree, grow, predict


def problem(seed, N=150):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(N, 3)).astype(np.float32).astype(float)
    return X, np.digitize(X[:, 0] * X[:, 1] + rng.normal(size=N), [-0.5, 0.5]).astype(float), rng


@given(st.lists(st.integers(0, 50), min_size=1, max_size=5).filter(any))
def test_entropy_matches_scipy(counts):
    assert entropy(np.array(counts, dtype=float)) == pytest.approx(scipy_entropy(counts, base=2))


@given(st.integers(0, 10**6))
def test_a_weighted_tree_matches_scikit_learn(seed):
    X, t, rng = problem(seed)
    weights = rng.uniform(0.1, 2, len(t))
    theirs = DecisionTreeClassifier(criterion="entropy", max_depth=2).fit(X, t, weights)
    assert (predict(fit_tree(X, t, 2, weights), X) == theirs.predict(X)).all()


@given(st.integers(0, 10**6))
def test_no_split_raises_the_training_error_and_a_full_tree_has_none(seed):
    X, t, _ = problem(seed, 30)
    errors = [(predict(split.tree, X) != t).sum() for split in grow(X, t, 100)]
    assert errors == sorted(errors, reverse=True) and errors[-1] == 0


@pytest.mark.parametrize("seed", range(4))
def test_leaves_are_split_in_the_order_of_scikit_learn(seed):
    X, t, rng = problem(seed)
    weights = rng.uniform(0.1, 2, len(t))
    for leaves, split in zip(range(2, 8), grow(X, t, 100, weights)):
        theirs = DecisionTreeClassifier(criterion="entropy", max_leaf_nodes=leaves).fit(X, t, weights)
        assert (predict(split.tree, X) == theirs.predict(X)).all()


def test_xor_is_solved_although_its_first_split_gains_nothing():
    X, t = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0.0, 1, 1, 0])
    tree = fit_tree(X, t)
    assert tree[0].test.gain == 0 and (predict(tree, X) == t).all()


def test_equal_rows_stay_in_one_leaf_and_neighbouring_floats_are_parted():
    assert len(fit_tree(np.ones((4, 2)), np.array([0.0, 1, 0, 1]))) == 1
    X = np.array([[np.nextafter(1, 0)], [1.0]])
    assert predict(fit_tree(X, np.array([0.0, 1])), X).tolist() == [0, 1]
