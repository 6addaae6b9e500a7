"""Monte Carlo control, SARSA and Q-learning, against planning, gymnasium and the published cliff."""

from collections import Counter, defaultdict
from random import Random

import gymnasium
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms.planning.bellman import action_values
from algorithms.planning.policy_evaluation import exact_values
from algorithms.planning.value_iteration import optimal_values
from algorithms.problems.experience import TERMINAL, Dynamics, Recording, Replay, Simulator
from algorithms.problems.grid_world import WORLDS, GridWorld
from algorithms.reinforcement.epsilon_greedy import action_chances, exploring
from algorithms.reinforcement.monte_carlo import mc_control
from algorithms.reinforcement.q_learning import q_learning
from algorithms.reinforcement.sarsa import sarsa, sarsa_lambda
from algorithms.reinforcement.traces import accumulating_trace, replacing_trace

SMALL = GridWorld(("S.", "XG"), step=-0.1, slip=0.2)
rows = st.lists(st.tuples(st.integers(0, 2), st.integers(0, 1), st.integers(-5, 5)), min_size=1, max_size=7)
recordings = st.lists(rows.map(lambda visits: Recording(*zip(*visits))), min_size=1, max_size=4)


def acting(world, episodes, epsilon, seed=0):
    """The first three arguments of a learner."""
    random, cells = Random(seed), world.cells.size
    env = Simulator(Dynamics(world.mdp(), np.eye(cells)[world.start]), episodes, random)
    return env, exploring(epsilon, 0, random), [(0.0,) * 4] * cells


def replaying(data, Q=((0.0, 0.0),) * 3):
    replay = Replay(data)
    return replay, replay.action, Q


def final(steps):
    return np.array(list(steps)[-1].Q)


def test_tied_actions_are_all_taken():
    behave = exploring(0, 0, Random(0))
    assert {behave((0, 0, 0, 0), 1) for _ in range(100)} == {0, 1, 2, 3}


@pytest.mark.parametrize("values", [(1, 3, 2, 0), (3, 3, 2, 0)])
def test_actions_are_drawn_with_their_stated_chances(values):
    behave = exploring(0.8, 0.5, Random(0))
    drawn = Counter(behave(values, 4) for _ in range(20_000))
    assert [drawn[a] / 20_000 for a in range(4)] == pytest.approx(action_chances(values, 0.4), abs=0.01)


@pytest.mark.parametrize("learner", [sarsa, q_learning])
def test_nothing_is_bootstrapped_from_the_end_but_it_is_from_a_cut(learner):
    Q = [(0, 0), (100, 100)]
    assert final(learner(*replaying([Recording([0], [0], [1])], Q), 0.5, 1))[0, 0] == 0.5
    assert final(learner(*replaying([Recording([0, 1], [0, 0], [1])], Q), 0.5, 1))[0, 0] == 50.5


@given(recordings, st.floats(0, 1), st.floats(0, 1))
def test_sarsa_with_lambda_zero_is_sarsa(data, alpha, gamma):
    traced = final(sarsa_lambda(*replaying(data, np.zeros((3, 2))), alpha, gamma, 0))
    assert traced == pytest.approx(final(sarsa(*replaying(data), alpha, gamma)))


def test_a_trace_carries_the_last_reward_back():
    data = [Recording([0, 1, 0, 2], [1, 0, 1, 0], [0, 0, 0, 8])]
    for trace, first in ((accumulating_trace, 2.5), (replacing_trace, 2)):
        Q = final(sarsa_lambda(*replaying(data, np.zeros((3, 2))), 0.5, 1, 0.5, trace))
        assert Q.tolist() == [[0, first], [1, 0], [4, 0]]


def pairs_and_returns(recording, gamma):
    rewards = recording.rewards
    returns = [sum(gamma**k * r for k, r in enumerate(rewards[t:])) for t in range(len(rewards))]
    return list(zip(recording.states, recording.actions)), returns


@given(rows, st.floats(0, 1), st.floats(0, 1))
def test_a_trace_is_the_discounted_count_of_visits(visits, gamma, lam):
    ages = [[[] for _ in range(2)] for _ in range(3)]
    for age, (s, a, _) in enumerate(reversed(visits)):
        ages[s][a].append((gamma * lam) ** age)
    for trace, combine in ((accumulating_trace, sum), (replacing_trace, max)):
        *_, end = sarsa_lambda(
            *replaying([Recording(*zip(*visits))], np.zeros((3, 2))), 0.1, gamma, lam, trace
        )
        assert end.e == pytest.approx(np.array([[combine([0, *each]) for each in row] for row in ages]))


def test_sarsa_with_lambda_one_moves_towards_the_discounted_return():
    walk = Recording([0, 1, 2], [1, 0, 1], [3, -2, 5])
    Q = final(sarsa_lambda(*replaying([walk], np.ones((3, 2))), 1, 0.6, 1))
    pairs, returns = pairs_and_returns(walk, 0.6)
    assert [Q[pair] for pair in pairs] == pytest.approx(returns)


@given(recordings, st.floats(0, 1), st.booleans())
def test_monte_carlo_control_averages_the_returns_of_each_pair(data, gamma, first):
    seen = defaultdict(list)
    for each in data:
        pairs, returns = pairs_and_returns(each, gamma)
        for t, pair in enumerate(pairs):
            if not first or pairs.index(pair) == t:
                seen[pair].append(returns[t])
    Q = final(mc_control(*replaying(data), gamma, first))
    assert [Q[pair] for pair in seen] == pytest.approx([np.mean(each) for each in seen.values()], abs=1e-9)


def test_q_learning_finds_the_optimal_values_from_random_moves():
    mdp = WORLDS["maze"].mdp()
    wanted = action_values(mdp, optimal_values(mdp, 0.9), 0.9)
    assert final(q_learning(*acting(WORLDS["maze"], 200, 1), 1, 0.9)) == pytest.approx(wanted)


def test_on_policy_learners_find_the_values_of_the_policy_that_they_play():
    mdp = SMALL.mdp()
    random_values = action_values(mdp, exact_values(mdp, mdp.uniform_policy(), 0.9), 0.9)
    best_values = action_values(mdp, optimal_values(mdp, 0.9), 0.9)
    assert final(sarsa(*acting(SMALL, 6000, 1), 0.01, 0.9)) == pytest.approx(random_values, abs=0.15)
    assert final(mc_control(*acting(SMALL, 6000, 1), 0.9, True)) == pytest.approx(random_values, abs=0.06)
    assert final(q_learning(*acting(SMALL, 6000, 1), 0.01, 0.9)) == pytest.approx(best_values, abs=0.15)


def test_the_simulated_cliff_moves_as_gymnasiums_does():
    game = gymnasium.make("CliffWalking-v1")
    for step in q_learning(*acting(WORLDS["cliff"], 20, 0.1), 0.5, 1):
        game.unwrapped.s = step.s
        state, reward, done, *_ = game.unwrapped.step([3, 0, 2, 1][step.a])
        assert (step.r, step.s_next) == (reward, TERMINAL if done else state)


def test_the_published_cliff(cases):
    case, moves = cases["cliff-walking"], WORLDS["cliff"].mdp().successor[:, :, 0]
    for name, learner in (("sarsa_return", sarsa), ("q_learning_return", q_learning)):
        totals, lengths = [], []
        for seed in range(50):
            ends = [step for step in learner(*acting(WORLDS["cliff"], 500, 0.1, seed), 0.5, 1) if step.end]
            totals += [step.end.total for step in ends[400:]]
            path = [36]
            while path[-1] != 47 and len(path) < 50:
                path.append(moves[path[-1], np.argmax(ends[-1].Q[path[-1]])])
            lengths.append(len(path) - 1)
        assert np.mean(totals) == pytest.approx(case["expected"][name], abs=case["tolerance"][name]["abs"])
    assert np.median(lengths) == case["expected"]["q_learning_median_greedy_steps"]
