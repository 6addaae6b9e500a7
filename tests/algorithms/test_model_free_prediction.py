"""Monte Carlo and TD prediction, against closed forms, forward views and published values."""

from itertools import product
from random import Random

import gymnasium
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms.errors import Unsolvable
from algorithms.planning.policy_evaluation import exact_values
from algorithms.problems.blackjack import blackjack, deal, stick_from
from algorithms.problems.experience import (
    LONGEST,
    TERMINAL,
    Dynamics,
    Recording,
    Replay,
    Simulator,
    episodes,
    sampling,
)
from algorithms.problems.mdp import from_outcomes
from algorithms.problems.random_walk import random_walk
from algorithms.reinforcement.importance_sampling import importance_sampling
from algorithms.reinforcement.monte_carlo import mc_prediction
from algorithms.reinforcement.n_step_td import n_step_td
from algorithms.reinforcement.td_lambda import td_lambda
from algorithms.reinforcement.temporal_difference import batch_td, td0

ZEROS = (0.0, 0.0, 0.0)
unit = st.floats(0, 1)
values = st.tuples(*[st.floats(-5, 5)] * 3)
rows = st.lists(st.tuples(st.integers(0, 2), st.integers(0, 1), st.integers(-5, 5)), min_size=1, max_size=7)
recording = rows.map(lambda visits: Recording(*zip(*visits)))
recordings = st.lists(recording, min_size=1, max_size=4)


def played(recordings):
    replay = Replay(recordings)
    return list(episodes(replay, replay.action))


def moves(recordings):
    return [move for episode in played(recordings) for move in episode]


def last(steps):
    return list(steps)[-1]


def simulate(mdp, start, policy, count):
    random = Random(0)
    return list(episodes(Simulator(Dynamics(mdp, start), count, random), sampling(policy, random)))


def forward(recording, V, gamma, t, n):
    """The n-step return from its definition."""
    paid = sum(gamma**k * r for k, r in enumerate(recording.rewards[t : t + n]))
    return paid + (gamma**n * V[recording.states[t + n]] if t + n < len(recording.states) else 0)


def test_first_visit_is_not_every_visit():
    twice = played([Recording([0, 0], [0, 0], [1, 1])])
    assert [last(mc_prediction(twice, (0,), 1, first)).V for first in (True, False)] == [(2,), (1.5,)]


@given(recordings, unit, st.booleans())
def test_monte_carlo_is_the_mean_of_the_returns(data, gamma, first):
    seen = [[], [], []]
    for each in data:
        for t, s in enumerate(each.states):
            if not first or each.states.index(s) == t:
                seen[s].append(forward(each, ZEROS, gamma, t, 99))
    wanted = [np.mean(returns or [0]) for returns in seen]
    assert list(last(mc_prediction(played(data), ZEROS, gamma, first)).V) == pytest.approx(wanted)


def test_one_episode_of_every_visit_is_biased_and_of_first_visit_is_not():
    def expected(first):
        runs = (played([Recording([0] * L, [0] * L, [1] * L)]) for L in range(1, 60))
        return sum(0.5 ** len(run[0]) * last(mc_prediction(run, (0,), 1, first)).V[0] for run in runs)

    assert [expected(True), expected(False)] == pytest.approx([2, 1.5])


def test_an_episode_cut_short_is_bootstrapped_by_td_and_skipped_by_monte_carlo():
    cut, ended = [Recording([0, 1], [0, 0], [1])], [Recording([0], [0], [1])]
    assert last(td0(moves(cut), (0, 100), 0.5, 1)).V == (50.5, 100)
    assert last(n_step_td(moves(cut), (0, 100), 3, 0.5, 1)).V == (50.5, 100)
    assert last(td0(moves(ended), (0, 100), 0.5, 1)).V == (0.5, 100)
    assert last(mc_prediction(played(cut), (0, 100), 1, True)).V == (0, 100)


def test_a_simulated_episode_is_capped():
    loop = from_outcomes([("a", "stay", "a", 1, 1)])
    (episode,) = simulate(loop, np.ones(1), loop.uniform_policy(), 1)
    assert len(episode) == episode[-1].end.total == LONGEST and episode[-1].s_next != TERMINAL


@given(recordings, values, unit, unit)
def test_one_step_and_lambda_zero_are_td0(data, V, alpha, gamma):
    wanted = pytest.approx(last(td0(moves(data), V, alpha, gamma)).V)
    assert wanted == last(n_step_td(moves(data), V, 1, alpha, gamma)).V
    assert wanted == tuple(last(td_lambda(moves(data), np.array(V), 0, alpha, gamma)).V)


@given(recordings, values, unit, unit)
def test_enough_steps_are_every_visit_monte_carlo(data, V, alpha, gamma):
    alpha = alpha or 0.5
    wanted = pytest.approx(last(mc_prediction(played(data), V, gamma, False, alpha)).V)
    assert wanted == last(n_step_td(moves(data), V, 8, alpha, gamma)).V


@given(recording, values, unit, st.integers(1, 5))
def test_n_step_targets_follow_the_definition(data, V, gamma, n):
    targets = [step.target for step in n_step_td(moves([data]), V, n, 0, gamma)]
    assert targets == pytest.approx([forward(data, V, gamma, t, n) for t in range(len(data.states))])


@given(recordings, values, unit, st.sampled_from([0, 0.3, 0.8, 1]))
def test_offline_traces_equal_the_forward_view_which_at_one_is_monte_carlo(data, start, gamma, lam):
    V = np.array(start)
    for each in data:
        change = np.zeros(3)
        for t, s in enumerate(each.states):
            K = len(each.states) - t
            weights = [(1 - lam) * lam ** (n - 1) for n in range(1, K)] + [lam ** (K - 1)]
            change[s] += np.dot(weights, [forward(each, V, gamma, t, n + 1) for n in range(K)]) - V[s]
        V = V + 0.1 * change
    got = last(td_lambda(moves(data), np.array(start), lam, 0.1, gamma, online=False)).V
    assert got == pytest.approx(V, abs=1e-9)


@given(recordings, st.floats(0, 0.9))
def test_batch_td_solves_the_maximum_likelihood_model(data, gamma):
    counts, paid = np.zeros((3, 4)), np.zeros(3)
    for move in moves(data):
        counts[move.s, move.s_next] += 1
        paid[move.s] += move.r
    N = np.maximum(counts.sum(axis=1), 1)
    wanted = np.linalg.solve(np.eye(3) - gamma * counts[:, :3] / N[:, None], paid / N)
    assert np.allclose(last(batch_td(moves(data), np.zeros(3), 0.9, gamma)).V, wanted, atol=1e-4)


def test_the_published_batch_example(cases):
    case = cases["batch-td-vs-mc"]
    data = [
        Recording(["AB".index(s) for s, _ in each], [0] * len(each), [r for _, r in each])
        for each in case["inputs"]["episodes"]
    ]
    found = (
        last(batch_td(moves(data), np.zeros(2), 0.1, 1)).V,
        last(mc_prediction(played(data), (0, 0), 1, True)).V,
    )
    assert np.allclose(found, [case["expected"]["td"], case["expected"]["mc"]], atol=1e-4)


def test_the_published_random_walk(cases):
    walk, wanted = random_walk(5), cases["random-walk-5"]["expected"]["v"]
    assert exact_values(walk, walk.uniform_policy(), 1)[:5] == pytest.approx(wanted)
    data = simulate(walk, np.eye(6)[2], walk.uniform_policy(), 3000)
    steps = [move for episode in data for move in episode]
    for V in (last(mc_prediction(data, (0,) * 5, 1, True)).V, last(td0(steps, (0,) * 5, 0.01, 1)).V):
        assert np.allclose(V, wanted, atol=0.05)


def test_blackjack_is_the_game_that_gymnasium_plays():
    game, total, hands = gymnasium.make("Blackjack-v1", sab=False).unwrapped, 0, 8000
    game.reset(seed=0)
    for _ in range(hands):
        (held, _, _), done = game.reset()[0], False
        while not done:
            (held, _, _), reward, done, *_ = game.step(int(held < 20))
        total += reward
    V = exact_values(blackjack(), stick_from(20), 1)
    assert deal().sum() == pytest.approx(1) and deal() @ V == pytest.approx(total / hands, abs=0.03)


@given(unit, st.floats(0.1, 0.9), unit)
def test_ordinary_importance_sampling_is_unbiased(p, b, gamma):
    """Exactly, by summing over every episode of three steps."""
    pi, behaviour = np.tile([1 - p, p], (3, 1)), np.tile([1 - b, b], (3, 1))
    mean = truth = 0
    for actions in product((0, 1), repeat=3):
        each = Recording([0, actions[0], 2], actions, [actions[0], -2 * actions[1], 3 + actions[2]])
        step = last(importance_sampling(played([each]), pi, behaviour, gamma))
        mean += behaviour[0, actions].prod() * step.ordinary[0]
        truth += pi[0, actions].prod() * forward(each, ZEROS, gamma, 0, 3)
    assert mean == pytest.approx(truth)


@given(recordings, unit)
def test_importance_sampling_of_the_behaviour_itself_is_first_visit_monte_carlo(data, gamma):
    policy = np.tile([0.3, 0.7], (3, 1))
    step = last(importance_sampling(played(data), policy, policy, gamma))
    wanted = last(mc_prediction(played(data), ZEROS, gamma, True)).V
    assert np.allclose([step.ordinary, step.weighted], wanted)


def test_weighted_importance_sampling_finds_the_target_value_of_every_state():
    walk, odds = random_walk(5), 0.4 / 0.6
    data = simulate(walk, np.eye(6)[2], walk.uniform_policy(), 4000)
    step = last(importance_sampling(data, np.tile([0.4, 0.6], (6, 1)), np.full((6, 2), 0.5), 1))
    gamblers_ruin = (1 - odds ** np.arange(1, 6)) / (1 - odds**6)
    assert step.weighted[:5] == pytest.approx(gamblers_ruin, abs=0.04)


def test_importance_sampling_needs_the_behaviour_to_cover_the_target():
    with pytest.raises(Unsolvable, match="never does"):
        next(importance_sampling([], np.array([[0.5, 0.5]]), np.array([[1.0, 0]]), 1))
