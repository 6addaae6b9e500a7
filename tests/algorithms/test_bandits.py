"""The strategies against plain loops, closed forms, SciPy and the published figures."""

import math
from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from algorithms.bandits.exp3 import exp3
from algorithms.bandits.exploration import boltzmann, epsilon_greedy, epsilon_odds, greedy
from algorithms.bandits.regret import (
    best_in_hindsight,
    exp3_bound,
    gaps_of,
    lai_robbins,
    pseudo_regret,
    ucb1_bound,
)
from algorithms.bandits.thompson import BetaBelief, GaussianBelief, thompson
from algorithms.bandits.ucb1 import ucb1
from algorithms.problems.bandit import against_ucb1, bernoulli, gaussian, scripted

seeds = st.integers(0, 10**6)
some_means = st.lists(st.floats(0, 1), min_size=2, max_size=6).map(np.array)


def untried(runs, arms):
    return np.zeros((runs, arms)), np.zeros((runs, arms))


def after(steps, T):
    return next(islice(steps, T - 1, None))


def shares(step):
    return np.bincount(step.arm, minlength=step.counts.shape[1]) / len(step.arm)


def pays_nothing(arm):
    return np.zeros(len(arm))


@given(some_means, seeds)
def test_ucb1_pulls_what_a_plain_loop_pulls(means, seed):
    wins = np.random.default_rng(seed).random((80, len(means))) < means
    paid, pulled = [[] for _ in means], []
    for t, row in enumerate(wins.tolist(), 1):
        bounds = [sum(rs) / len(rs) + math.sqrt(2 * math.log(t) / len(rs)) if rs else math.inf for rs in paid]
        pulled.append(bounds.index(max(bounds)))
        paid[pulled[-1]].append(row[pulled[-1]])
    assert [step.arm[0] for step in islice(ucb1(scripted(wins), *untried(1, len(means))), 80)] == pulled


@given(some_means, seeds)
def test_many_runs_of_ucb1_pull_what_the_rule_pulls_in_one(means, seed):
    wins = np.random.default_rng(seed).random((40, len(means))) < means
    one, many = (after(ucb1(scripted(wins), *untried(runs, len(means)), c=0.7), 40) for runs in (1, 3))
    assert (many.counts == one.counts).all()


def test_ucb1_stays_under_its_published_bound(cases):
    case = cases["ucb1-bound"]
    means, T, runs = np.array(case["inputs"]["means"]), case["inputs"]["T"], case["inputs"]["runs"]
    end = after(ucb1(bernoulli(means, np.random.default_rng(0)), *untried(runs, 2)), T)
    regret = pseudo_regret(end.counts, gaps_of(means)).mean()
    assert ucb1_bound(means, T) == pytest.approx(case["expected"]["bound"], abs=1e-3)
    assert lai_robbins(means, T) < regret < case["expected"]["mean_regret"]
    assert regret == pytest.approx(case["recomputed"]["mean_regret"], rel=0.08)


def test_lai_robbins_uses_the_divergence_from_the_worse_arm_to_the_best():
    divergence = stats.entropy([0.6, 0.4], [0.9, 0.1])
    assert lai_robbins(np.array([0.9, 0.6]), math.e) == pytest.approx(0.3 / divergence)


@pytest.mark.parametrize(("epsilon", "name"), [(0, "greedy"), (0.1, "eps0.1")])
def test_the_ten_armed_testbed(cases, epsilon, name):
    case, rng = cases["ten-armed-testbed"], np.random.default_rng(0)
    means = rng.standard_normal((2000, 10))
    steps = epsilon_greedy(gaussian(means, rng), *untried(2000, 10), lambda t: epsilon, rng)
    late = [
        (step.reward.mean(), (step.arm == means.argmax(axis=1)).mean()) for step in islice(steps, 900, 1000)
    ]
    for key, value in zip((f"{name}_reward", f"{name}_optimal_share"), np.mean(late, axis=0)):
        assert value == pytest.approx(case["expected"][key], abs=case["tolerance"][key]["abs"])


def test_ties_break_evenly_among_the_best_alone():
    rng = np.random.default_rng(0)
    assert np.bincount(greedy(np.zeros((8000, 4)), rng)) == pytest.approx([2000] * 4, rel=0.08)
    assert set(greedy(np.tile([-1.0, -2, -1, -3], (100, 1)), rng)) == {0, 2}


@pytest.mark.parametrize(
    ("Q", "others_only", "odds"),
    [
        ([0, 1, 0.5], False, [0.1, 0.8, 0.1]),
        ([0, 1, 0.5], True, [0.15, 0.7, 0.15]),
        ([1, 1, 0], True, [0.425, 0.425, 0.15]),
    ],
)
def test_both_forms_of_epsilon_greedy_pull_with_their_stated_chances(Q, others_only, odds):
    totals = np.tile(np.array(Q, dtype=float), (40_000, 1))
    steps = epsilon_greedy(
        pays_nothing, np.ones_like(totals), totals, lambda t: 0.3, np.random.default_rng(0), 0, others_only
    )
    assert shares(next(steps)) == pytest.approx(odds, abs=0.01)
    rng = np.random.default_rng(0)
    alone = [
        next(
            epsilon_greedy(pays_nothing, np.ones((1, 3)), totals[:1], lambda t: 0.3, rng, 0, others_only)
        ).arm[0]
        for _ in range(2000)
    ]
    assert np.bincount(alone) / 2000 == pytest.approx(odds, abs=0.03)
    assert epsilon_odds(totals[0], 0.3, others_only) == pytest.approx(odds)


def test_a_schedule_is_read_at_the_round_being_played():
    counts, totals, rng = np.ones((1, 2)), np.array([[9.0, 0]]), np.random.default_rng(0)
    steps = epsilon_greedy(pays_nothing, counts, totals, lambda t: 1 if t == 4 else 0, rng, others_only=True)
    assert [(step.t, step.arm[0]) for step in islice(steps, 3)] == [(3, 0), (4, 1), (5, 0)]


def test_softmax_pulls_in_proportion_to_its_weights_and_never_overflows():
    totals = np.tile([0, math.log(2), math.log(5)], (40_000, 1)) / 2
    steps = boltzmann(pays_nothing, np.ones_like(totals), totals, lambda t: 0.5, np.random.default_rng(0))
    assert shares(next(steps)) == pytest.approx([1 / 8, 2 / 8, 5 / 8], abs=0.01)
    steps = boltzmann(
        pays_nothing, np.ones((1, 2)), np.array([[0, 1e9]]), lambda t: 1, np.random.default_rng(0)
    )
    assert next(steps).arm.tolist() == [1]


def test_thompson_pulls_an_arm_with_the_probability_that_it_is_best():
    counts, totals = np.tile([8.0, 2], (40_000, 1)), np.tile([6.0, 1], (40_000, 1))
    step = next(thompson(pays_nothing, counts, totals, BetaBelief(), np.random.default_rng(0)))
    assert shares(step)[0] == pytest.approx(stats.beta(7, 3).expect(stats.beta(2, 2).cdf), abs=0.01)
    step = next(thompson(pays_nothing, counts, totals, GaussianBelief(), np.random.default_rng(0)))
    assert shares(step)[0] == pytest.approx(
        stats.norm.cdf(6 / 9 - 1 / 3, scale=math.sqrt(1 / 9 + 1 / 3)), abs=0.01
    )


@given(st.lists(st.integers(0, 1), max_size=12))
def test_the_posteriors_are_likelihood_times_prior(rewards):
    N, total, r = np.float64(len(rewards)), np.float64(sum(rewards)), np.array(rewards)[:, None]
    unit, line = np.linspace(0, 1, 2001)[1:-1], np.linspace(-7, 7, 2001)
    for belief, x, product in (
        (BetaBelief(2, 3), unit, stats.beta.pdf(unit, 2, 3) * stats.bernoulli.pmf(r, unit).prod(axis=0)),
        (GaussianBelief(), line, stats.norm.pdf(line) * stats.norm.pdf(r, line).prod(axis=0)),
    ):
        assert belief.density(x, N, total) == pytest.approx(product / np.trapezoid(product, x), rel=1e-3)


@given(st.lists(st.integers(0, 1), max_size=12))
def test_updating_reward_by_reward_reaches_the_posterior(rewards):
    for belief in (BetaBelief(2, 3), GaussianBelief()):
        parameters = belief.posterior(0, 0)
        for r in rewards:
            parameters = belief.update(*parameters, r)
        assert parameters == pytest.approx(belief.posterior(len(rewards), sum(rewards)))


@given(some_means, seeds)
def test_exp3_keeps_the_weights_of_a_plain_loop(means, seed):
    rng, N = np.random.default_rng(seed), len(means)
    w = [1.0] * N
    for step in islice(exp3(bernoulli(means, rng), *untried(1, N), np.zeros((1, N)), 0.2, 0.05, rng), 40):
        pi, arm = [0.8 * weight / sum(w) + 0.2 / N for weight in w], step.arm[0]
        w[arm] *= math.exp(0.05 * step.reward[0] / pi[arm])
        assert step.pi[0] == pytest.approx(pi) and np.exp(step.log_w[0]) == pytest.approx(w)


@given(some_means, seeds)
def test_the_adversary_never_pays_ucb1(means, seed):
    wins = against_ucb1(means, 100, np.random.default_rng(seed))
    assert after(ucb1(scripted(wins), *untried(1, len(means))), 100).totals.sum() == 0


def test_exp3_meets_its_bound_where_ucb1_does_not():
    rng, T = np.random.default_rng(0), 3000
    wins, beta = (
        against_ucb1(np.array([0.2, 0.3, 1]), T, rng),
        math.sqrt(3 * math.log(3) / ((math.e - 1) * T)),
    )
    end = after(exp3(scripted(wins), *untried(50, 3), np.zeros((50, 3)), beta, beta / 3, rng), T)
    best = best_in_hindsight(wins)[T]
    assert best == 2000
    assert (
        best - end.totals.sum(axis=1).mean()
        < exp3_bound(3, beta, T)
        < 2.63 * math.sqrt(T * 3 * math.log(3))
        < best
    )
