from itertools import islice, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms.classification.decision_tree import predict
from algorithms.problems.clouds import moons
from algorithms.selection.adaboost import adaboost, weighted_vote
from algorithms.selection.bagging import bagging, out_of_bag_chance


def test_the_published_ten_points(cases):
    case = cases["adaboost-ten-points"]
    X, t = np.array(case["inputs"]["x"], float)[:, None], np.array(case["inputs"]["y"], float)
    rounds, expected = list(islice(adaboost(X, t), 3)), case["expected"]
    alphas, stumps = zip(*rounds[-1].committee)
    assert [h.threshold for h in stumps] == expected["thresholds"]
    assert [step.error for step in rounds] == pytest.approx(expected["errors"], abs=1e-3)
    assert alphas == pytest.approx(expected["alphas"], abs=1e-3)
    assert (np.sign(weighted_vote(rounds[-1].committee, X)) == t).all()


@given(st.integers(0, 10_000))
def test_each_stump_is_the_best_and_the_training_error_obeys_its_bound(seed):
    rng = np.random.default_rng(seed)
    X, t = rng.integers(6, size=(21, 2)).astype(float), rng.choice([-1.0, 1.0], 21)
    weights, bound = np.full(21, 1 / 21), 1
    stumps = [s * np.where(x > cut, 1, -1) for x, s in product(X.T, (1, -1)) for cut in np.unique(x)[:-1]]
    for step in islice(adaboost(X, t), 6):
        assert step.error == pytest.approx(min(weights[h != t].sum() for h in stumps))
        weights, bound = step.weights, bound * 2 * np.sqrt(step.error * (1 - step.error))
        assert weights[step.committee[-1][1](X) != t].sum() == pytest.approx(0.5)
        assert np.mean(t * step.score <= 0) <= bound


def test_boosting_stops_at_a_perfect_stump_and_never_starts_on_xor():
    (only,) = adaboost(np.array([[0.0], [1.0]]), np.array([1.0, -1.0]))
    assert np.isfinite(only.score).all() and np.sign(only.score).tolist() == [1, -1]
    assert not list(adaboost(np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]]), np.array([-1.0, 1, 1, -1])))


def test_the_out_of_bag_error_is_that_of_a_vote_on_fresh_points():
    rng = np.random.default_rng(0)
    (X, t), (fresh, truth) = moons(300, rng, 0.6), moons(4000, rng, 0.6)
    bags = list(islice(bagging(X, t, 20, rng), 25))
    answers = np.array([predict(tree, fresh) for tree in bags[-1].trees])
    alone, together = np.mean(answers != truth), np.mean((answers.mean(axis=0) > 0.5) != truth)
    assert together < alone
    assert [bags[-1].alone, bags[-1].together] == pytest.approx([alone, together], abs=0.05)
    assert np.mean([len(bag.left_out) for bag in bags]) / 300 == pytest.approx(1 / np.e, abs=0.02)


@pytest.mark.parametrize("N", [1, 2, 4])
def test_the_chance_of_being_out_of_the_bag_by_counting_every_sample(N):
    assert out_of_bag_chance(N) == pytest.approx(
        np.mean([0 not in rows for rows in product(range(N), repeat=N)])
    )
