"""Fitted Q-iteration, beliefs and minimax, against scikit-learn, brute force and linear programming."""

from itertools import islice, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog
from sklearn.neighbors import KNeighborsRegressor

from algorithms.planning.minimax import maximin, minimax_iteration, penalty_duel
from algorithms.problems.corridor import random_moves, true_q
from algorithms.reinforcement.beliefs import ring, track_belief
from algorithms.reinforcement.fitted_q import fitted_q_iteration, neighbours, polynomial

seeds = st.integers(0, 10**6)


def test_the_regressors_match_scikit_learn_and_numpy():
    x, t, at = np.random.default_rng(0).random((3, 30))
    theirs = KNeighborsRegressor(3).fit(x[:, None], t).predict(at[:, None])
    assert neighbours(3)(x, t)(at) == pytest.approx(theirs)
    assert polynomial(4)(x, t)(at) == pytest.approx(np.polyval(np.polyfit(x, t, 4), at))


def test_the_corridors_q_meets_the_optimality_equation_and_is_learnt():
    batch = random_moves(500, np.random.default_rng(0))
    ahead = true_q(batch.x_next, 0.8).max(axis=1) * (1 - batch.ended)
    assert true_q(batch.x, 0.8)[np.arange(500), batch.action] == pytest.approx(batch.reward + 0.8 * ahead)
    *_, end = fitted_q_iteration(batch, neighbours(1), 0.8)
    middles = np.arange(0.05, 1, 0.1)
    assert end.Q(middles) == pytest.approx(true_q(middles, 0.8), abs=1e-3)


@given(seeds, st.integers(1, 8))
def test_fitting_by_averages_contracts(seed, k):
    steps = fitted_q_iteration(random_moves(30, np.random.default_rng(seed)), neighbours(k), 0.8)
    changes = np.array([step.change for step in steps])
    assert (changes[1:] <= 0.8 * changes[:-1] + 1e-12).all()


@given(seeds)
def test_a_belief_is_the_posterior_over_every_hidden_path(seed):
    P, O = ring(np.array([1.0, 0, 0]), 0.2, 0.8)
    steps = list(islice(track_belief(0, np.full(3, 1 / 3), P, O, np.random.default_rng(seed)), 3))
    joint = np.zeros(3)
    for path in product(range(3), repeat=4):
        joint[path[-1]] += np.prod(
            [P[s, to] * O[to, step.seen] for s, to, step in zip(path, path[1:], steps)]
        )
    assert steps[-1].b == pytest.approx(joint / joint.sum())


def test_a_sure_robot_steps_right_and_senses_what_is_there():
    P, O = ring(np.array([1.0, 0, 0]), 0, 1)
    steps = islice(track_belief(0, np.full(3, 1 / 3), P, O, np.random.default_rng(0)), 4)
    assert [(step.state, step.seen) for step in steps] == [(1, 0), (2, 0), (0, 1), (1, 0)]


def game_value(game):
    rows = np.column_stack([-game.T, [1, 1]])
    return -linprog([0, 0, -1], rows, [0, 0], [[1, 1, 0]], [1], [(0, 1), (0, 1), (None, None)]).fun


@given(st.lists(st.integers(-3, 3), min_size=4, max_size=4))
def test_a_matrix_game_agrees_with_linear_programming(entries):
    game = np.reshape(entries, (2, 2)).astype(float)
    p, value = maximin(game)
    assert value == pytest.approx(game_value(game), abs=1e-9) == min([p, 1 - p] @ game)
    assert maximin(game, mixed=False)[1] == game.min(axis=1).max()


def test_the_undiscounted_duel_is_a_gamblers_ruin():
    scores = np.array([[0.4, 0.9], [0.9, 0.1]])
    *_, end = minimax_iteration(*penalty_duel(scores, 3), 1)
    odds = 1 / game_value(scores) - 1
    wins = (1 - odds ** np.arange(1, 6)) / (1 - odds**6)
    np.testing.assert_allclose(end.V, 2 * wins - 1, atol=1e-7)
