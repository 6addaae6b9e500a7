"""The planners, against each other, SciPy's linear programming, gymnasium and published examples."""

from collections import deque
from dataclasses import replace
from itertools import islice, pairwise

import gymnasium
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog
from scipy.sparse import csr_array, eye_array

from algorithms.errors import Unsolvable
from algorithms.planning.bellman import action_values
from algorithms.planning.chains import state_distributions
from algorithms.planning.improvement import Improvement
from algorithms.planning.linear_program import Corner, first_corner, simplex
from algorithms.planning.policy_evaluation import (
    exact_values,
    in_place_sweeps,
    triangular_sweeps,
    two_array_sweeps,
)
from algorithms.planning.policy_iteration import policy_iteration
from algorithms.planning.policy_search import policy_search
from algorithms.planning.returns import discounted_return, running_returns
from algorithms.planning.sparse_system import SparseSystem
from algorithms.planning.value_iteration import optimal_sweeps, optimal_values, value_iteration
from algorithms.problems.decisions import car_rental, gambler
from algorithms.problems.grid_world import WORLDS, GridWorld
from algorithms.problems.mdp import MDP, from_outcomes

seeds, discounts = st.integers(0, 10**6), st.sampled_from([0, 0.5, 0.9, 1])


def last(steps):
    return deque(steps, 1)[0]


def random_mdp(seed):
    """Four states with one to three actions each. Every action may end the episode."""
    rng = np.random.default_rng(seed)
    return from_outcomes(
        [
            (s, a, to, p, float(rng.integers(-5, 6)))
            for s in "ABCD"
            for a in rng.permutation(list("xyz"))[: rng.integers(1, 4)]
            for to, p in zip([*rng.choice(list("ABCD"), 2), "end"], rng.dirichlet([2, 2, 2]))
        ]
    )


def dense(mdp):
    return np.einsum("sak,sakt->sat", mdp.probability, np.eye(len(mdp.states))[mdp.successor])


def pivots(mdp, mu, gamma, first, block):
    return [step for step in simplex(mdp, mu, gamma, first, block) if isinstance(step, Corner)]


def every_planner(mdp, gamma):
    mu = ~mdp.terminal / (~mdp.terminal).sum()
    first = first_corner(mdp, mu, gamma)
    return [
        optimal_values(mdp, gamma),
        last(value_iteration(mdp, gamma, 1e-9)).V,
        last(policy_search(mdp, gamma)).best,
        *(last(policy_iteration(mdp, mdp.uniform_policy(), gamma, 1, rough=r)).V for r in (False, True)),
        *(last([first, *pivots(mdp, mu, gamma, first, block)]).V for block in (False, True)),
    ]


@given(seeds, discounts)
def test_every_planner_and_the_occupancies_agree_with_scipy(seed, gamma):
    mdp, mu = random_mdp(seed), np.array([0.1, 0.2, 0.3, 0.4, 0])
    s, a = np.nonzero(mdp.allowed)
    rows = (gamma * dense(mdp)[s, a] - np.eye(5)[s])[:, :4]
    V = linprog(mu[:4], rows, -mdp.R[s, a], bounds=(None, None)).x
    for values in every_planner(mdp, gamma):
        assert values == pytest.approx([*V, 0], abs=1e-7)
    first = first_corner(mdp, mu, gamma)
    end = last([first, *pivots(mdp, mu, gamma, first, False)])
    occupancy = (end.occupancy[:, None] * mdp.always(end.basis))[s, a]
    assert -rows.T @ occupancy == pytest.approx(mu[:4])
    assert occupancy.min() >= 0 and occupancy @ mdp.R[s, a] == pytest.approx(mu[:4] @ V)


@given(seeds, discounts)
def test_the_operators_are_monotone_contractions(seed, gamma):
    mdp, (U, V) = random_mdp(seed), np.random.default_rng(seed).normal(0, 10, (2, 5))
    for T in (
        lambda V: next(two_array_sweeps(mdp, mdp.uniform_policy(), V, gamma)).V,
        lambda V: (action_values(mdp, V, gamma) + mdp.barred).max(axis=1),
    ):
        assert np.abs(T(U) - T(V)).max() <= gamma * np.abs(U - V).max() + 1e-12
        assert (T(np.maximum(U, V)) >= T(V) - 1e-12).all()


@given(seeds, discounts)
def test_improvement_never_lowers_a_value(seed, gamma):
    mdp = random_mdp(seed)
    steps = policy_iteration(mdp, mdp.uniform_policy(), gamma, 1)
    for old, new in pairwise(step.V for step in steps if isinstance(step, Improvement)):
        assert (new >= old - 1e-10).all()


@given(seeds)
def test_the_stopping_bounds_hold(seed):
    mdp = random_mdp(seed)
    best = optimal_values(mdp, 0.8)
    for step in islice(optimal_sweeps(mdp, 0.8), 6):
        greedy = mdp.always((action_values(mdp, step.V, 0.8) + mdp.barred).argmax(axis=1))
        assert np.abs(step.V - best).max() <= 4 * step.change + 1e-10
        assert (best - exact_values(mdp, greedy, 0.8)).max() <= 8 * step.change + 1e-10


@pytest.mark.parametrize("gamma", [0.5, 0.9, 0.99])
def test_value_iteration_stops_at_the_first_sweep_within_epsilon(gamma):
    """One state that pays 1 for ever is worth 1/(1 − γ), and there the bound is tight."""
    *_, before, end = value_iteration(from_outcomes([("a", "stay", "a", 1, 1)]), gamma, 0.01)
    assert 1 / (1 - gamma) - end.V[0] <= 0.01 < 1 / (1 - gamma) - before.V[0]


def test_single_pivots_take_the_most_violated_constraint_first():
    gains = {"a": 2, "b": 5, "c": 1}
    outcomes = [(s, a, "end", 1, r) for s, gain in gains.items() for a, r in (("poor", 0), ("good", gain))]
    mdp, mu = from_outcomes(outcomes), np.array([1, 1, 1, 0]) / 3
    corners = pivots(mdp, mu, 0.9, first_corner(mdp, mu, 0.9), block=False)
    assert [mdp.states[corner.entered.argmax()] for corner in corners] == ["b", "a", "c"]


def test_the_total_and_the_average_are_numpys():
    rewards = np.random.default_rng(0).normal(size=(7, 2))
    end = last(running_returns(rewards, 0.5))
    np.testing.assert_allclose([end.total, end.average], [rewards.sum(axis=0), rewards.mean(axis=0)])


@pytest.mark.parametrize("sweeps", [in_place_sweeps, triangular_sweeps])
@given(seeds, discounts)
def test_in_place_sweeps_are_a_loop_over_the_states(sweeps, seed, gamma):
    mdp, V = random_mdp(seed), np.zeros(5)
    policy, P = mdp.uniform_policy(), dense(mdp)
    for sweep in islice(sweeps(mdp, policy, V.copy(), gamma), 3):
        for s in range(5):
            V[s] = policy[s] @ (mdp.R[s] + gamma * P[s] @ V)
        np.testing.assert_allclose(sweep.V, V, atol=1e-12)


@given(seeds)
def test_a_distribution_follows_the_powers_of_the_chain(seed):
    mdp = random_mdp(seed)
    P = np.einsum("sa,sat->st", mdp.uniform_policy(), dense(mdp)) + np.diag(mdp.terminal)
    third = last(islice(state_distributions(mdp, mdp.uniform_policy(), np.eye(5)[0]), 3))
    assert third.d == pytest.approx(np.linalg.matrix_power(P, 3)[0])


@given(st.lists(st.integers(-9, 9), min_size=1), st.floats(0, 0.99))
def test_returns_are_polynomials_in_gamma_and_bounded(rewards, gamma):
    wanted = np.polyval(rewards[::-1], gamma)
    assert discounted_return(rewards, gamma) == pytest.approx(wanted, abs=1e-9)
    assert discounted_return(rewards[:-1], gamma, then=rewards[-1]) == pytest.approx(wanted, abs=1e-9)
    assert last(running_returns(np.array(rewards)[:, None], gamma)).discounted == pytest.approx(
        wanted, abs=1e-9
    )
    assert abs(wanted) <= 9 / (1 - gamma) + 1e-9


@pytest.mark.parametrize(
    ("outcomes", "wanted"),
    [
        # Sweeps from 0 keep the 1 and never pay the 2; improvement sees staying as a mere tie.
        ([("a", "go", "b", 1, 1), ("a", "stay", "a", 1, 0), ("b", "go", "end", 1, -2)], [0, -2, 0]),
        ([("a", "stay", "a", 1, -1), ("a", "go", "end", 1, -100)], [-100, 0]),
        ([("a", "stay", "a", 1, 0), ("a", "go", "end", 1, 3)], [3, 0]),
        ([("a", "go", "a", 0.99999, 1), ("a", "go", "end", 0.00001, 1)], [100_000, 0]),
    ],
)
def test_undiscounted_loops_fool_no_planner(outcomes, wanted):
    for values in every_planner(from_outcomes(outcomes), 1):
        assert values == pytest.approx(wanted, abs=1e-6)


def test_endless_rewards_get_a_sentence():
    mdp = from_outcomes([("a", "go", "end", 1, 5), ("a", "stay", "a", 1, 1)])
    for steps in (
        value_iteration(mdp, 1, 1e-9),
        policy_search(mdp, 1),
        policy_iteration(mdp, mdp.uniform_policy(), 1, 1),
    ):
        with pytest.raises(Unsolvable, match="never ends"):
            last(steps)


@pytest.mark.parametrize(("gamma", "slip"), [(0.9, 0), (0.9, 0.2), (1, 0), (1, 0.2)])
def test_policy_iteration_stops_on_a_symmetric_grid(gamma, slip):
    rows = ["G" + "." * 29, *["." * 30] * 28, "." * 29 + "G"]
    mdp = GridWorld(rows, step=-1, goal=-1, slip=slip).mdp()
    end = last(islice(policy_iteration(mdp, mdp.uniform_policy(), gamma, 0.05), 1000))
    assert isinstance(end, Improvement) and not end.beaten.any()
    np.testing.assert_allclose(end.V, last(islice(optimal_sweeps(mdp, gamma), 400)).V, atol=1e-7)


def scattered(chances, scale=1, S=1500):
    """Two actions a state, whose outcomes lead anywhere. The first three states are terminal."""
    rng, probability = np.random.default_rng(0), np.tile(chances, (S, 2, 1))
    probability[:3] = 0
    shape = probability.shape
    return MDP(
        list(map(str, range(S))), "xy", rng.integers(0, S, shape), probability, -scale * rng.random(shape)
    )


@pytest.mark.parametrize("chances", [[0.4, 0.3, 0.3], [0.98, 0.01, 0.01]])
@pytest.mark.parametrize(("gamma", "scale"), [(0.9, 1), (1, 1e6)])
def test_scattered_links_are_solved_by_iteration_as_by_elimination(chances, gamma, scale):
    mdp = scattered(chances, scale)
    mu = ~mdp.terminal / (~mdp.terminal).sum()
    end = last(pivots(mdp, mu, gamma, first_corner(mdp, mu, gamma), block=True))
    P, R = mdp.under(mdp.always(end.basis))
    A = np.eye(len(R)) - gamma * P.toarray()
    assert not SparseSystem(csr_array(A)).direct
    np.testing.assert_allclose(end.V, np.linalg.solve(A, R), rtol=1e-10, atol=1e-10 * scale)
    np.testing.assert_allclose(end.occupancy[3:], np.linalg.solve(A.T, mu)[3:], rtol=1e-9)
    np.testing.assert_allclose(optimal_values(mdp, gamma), end.V, rtol=1e-10, atol=1e-10 * scale)


def test_a_grid_is_eliminated_even_with_a_restart():
    mdp = GridWorld(["S" + "." * 59, *[".X" * 30] * 58, "." * 59 + "G"], cliff=True).mdp()
    P, _ = mdp.under(mdp.uniform_policy())
    assert SparseSystem(csr_array(eye_array(3600) - 0.9 * P)).direct


def test_values_that_do_not_settle_are_refused(monkeypatch):
    monkeypatch.setattr("algorithms.planning.sparse_system.ITERATIONS", 1)
    mdp = scattered([0.4, 0.3, 0.3])
    with pytest.raises(Unsolvable, match="do not settle within 8 iterations"):
        exact_values(mdp, mdp.uniform_policy(), 0.999)


def test_the_first_sweep_tells_two_arrays_from_one():
    mdp = WORLDS["corners"].mdp()
    start = mdp, mdp.uniform_policy(), np.zeros(16), 1
    assert [next(sweeps(*start)).V[2] for sweeps in (two_array_sweeps, in_place_sweeps)] == [-1, -1.25]


def test_bold_play_is_optimal_for_the_gambler():
    assert optimal_values(gambler(), 1)[[25, 50, 75]] == pytest.approx([0.16, 0.4, 0.64])


def test_the_frozen_lake_is_gymnasiums():
    table = gymnasium.make("FrozenLake-v1").unwrapped.P
    outcomes = [
        (str(s), str(a), str(to), p, r) for s in table for a in table[s] for p, to, r, _ in table[s][a]
    ]
    theirs = from_outcomes(outcomes, [str(s) for s in range(16)])
    assert optimal_values(WORLDS["frozen-lake"].mdp(), 1) == pytest.approx(optimal_values(theirs, 1))


def holds(case, name, values):
    return np.allclose(np.ravel(values), np.ravel(case["expected"][name]), 0, case["tolerance"][name]["abs"])


def test_the_published_grids(cases):
    case, mdp = cases["gridworld-4x4"], WORLDS["corners"].mdp()
    tenth = last(islice(two_array_sweeps(mdp, mdp.uniform_policy(), np.zeros(16), 1), 10))
    assert holds(case, "after_10_sweeps", tenth.V)
    assert holds(case, "limit", exact_values(mdp, mdp.uniform_policy(), 1))
    case, mdp = cases["gridworld-5x5"], WORLDS["jumps"].mdp()
    assert holds(case, "v_uniform", exact_values(mdp, mdp.uniform_policy(), 0.9))
    assert holds(case, "v_star", last(policy_iteration(mdp, mdp.uniform_policy(), 0.9, 0.05)).V)
    case, mdp = cases["frozenlake-4x4"], WORLDS["frozen-lake"].mdp()
    V = last(policy_iteration(mdp, mdp.uniform_policy(), 0.99, 0.05)).V
    assert holds(case, "v_star_states_0_to_3", V[:4]) and holds(case, "v_star_state_14", V[14])
    assert holds(case, "best_success_within_100_steps", last(islice(optimal_sweeps(mdp, 1), 100)).V[0])


def test_the_published_forest(cases):
    case = cases["forest"]
    P, R = np.array(case["inputs"]["P_action_state_next"]), case["inputs"]["R_state_action"]
    mdp = from_outcomes((str(s), str(a), str(to), p, R[s][a]) for (a, s, to), p in np.ndenumerate(P))
    for V in every_planner(mdp, 0.9):
        assert holds(case, "v_star", V) and holds(case, "policy", action_values(mdp, V, 0.9).argmax(axis=1))


@pytest.mark.parametrize("gamma", [0.9, 1])
def test_the_published_student(cases, gamma):
    case = cases["student-mrp"]
    names, P, R = (case["inputs"][key] for key in ("states", "P", "R"))
    mdp = from_outcomes((names[s], "go", names[to], p, R[s]) for (s, to), p in np.ndenumerate(P))
    assert holds(case, f"v_gamma_{gamma}", exact_values(mdp, mdp.uniform_policy(), gamma)[:6])


def test_the_published_car_rental(cases):
    case, mdp = cases["jacks-car-rental"], car_rental()
    steps = policy_iteration(mdp, mdp.always(np.full(441, 5)), 0.9, 1, most=0)
    rounds = [step for step in steps if isinstance(step, Improvement)]
    moves = rounds[-1].policy.argmax(axis=1).reshape(21, 21) - 5
    found = {"policy_changes": len(rounds) - 1, "move_at_20_0": moves[20, 0], "move_at_0_20": moves[0, 20]}
    assert found == case["expected"]
    assert rounds[-1].V[[0, -1]] == pytest.approx([case["recomputed"][key] for key in ("v_0_0", "v_20_20")])


def test_building_the_sparse_model_leaves_the_outcomes_alone():
    mdp = replace(WORLDS["corners"], slip=0.3).mdp()
    before, V = dense(mdp), np.arange(16.0)
    assert mdp.expected(V) == pytest.approx(before @ V)
    assert (dense(mdp) == before).all()
