"""Bounds against exact probabilities, and shattering against linear programs and brute force."""

import math
from itertools import combinations_with_replacement, islice, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog
from scipy.stats import binom

from algorithms.theory.bounds import (
    agnostic_gap,
    agnostic_samples,
    chance_of_a_bad_survivor,
    consistent_samples,
)
from algorithms.theory.generalisation import choose_by_training_error
from algorithms.theory.shattering import intervals, labellings, line, rectangle
from algorithms.theory.version_space import eliminate, rectangles

# A small board, so that points often coincide or line up.
labelled = st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3), st.booleans()), min_size=1, max_size=6)
SPANS = list(combinations_with_replacement(range(5), 2))


def split(rows):
    table = np.array(rows, dtype=float)
    return table[:, :2], table[:, 2] > 0


def test_mitchells_sample_sizes(cases):
    inputs, wanted = cases["pac-mitchell"]["inputs"], cases["pac-mitchell"]["expected"]["m"]
    assert [consistent_samples(H, inputs["epsilon"], inputs["delta"]) for H in inputs["H_sizes"]] == wanted


def test_covers_count(cases):
    X = np.array(cases["cover-counting"]["inputs"]["points"], dtype=float)
    counts = [list(labellings(X[:n], line))[-1].realised for n in range(1, 7)]
    assert counts == cases["cover-counting"]["expected"]["separable"]


@given(st.integers(1, 10**6), st.floats(0.02, 0.4), st.floats(0.001, 0.4))
def test_the_sample_sizes_are_the_least_that_their_bounds_allow(H, epsilon, delta):
    N = consistent_samples(H, epsilon, delta)
    assert H * (1 - epsilon) ** N <= chance_of_a_bad_survivor(H, epsilon, N) <= delta
    assert chance_of_a_bad_survivor(H, epsilon, N - 1) > delta
    N = agnostic_samples(H, epsilon, delta)
    assert agnostic_gap(H, delta, N) <= epsilon < agnostic_gap(H, delta, N - 1)
    assert H * binom.cdf(math.floor(N * (0.5 - epsilon)), N, 0.5) <= delta


def test_the_version_space_is_the_rectangles_that_fit_every_sample():
    boxes = [
        [a <= row <= b and c <= column <= d for row in range(5) for column in range(5)]
        for (a, b), (c, d) in product(SPANS, SPANS)
    ]
    H, seen = rectangles(5), []
    assert H.tolist() == boxes
    for step in islice(eliminate(H, H[100], np.random.default_rng(0)), 30):
        seen.append(step.x)
        assert step.alive.tolist() == [all(box[x] == boxes[100][x] for x in seen) for box in boxes]


def test_the_gap_of_the_luckiest_guesser_is_that_of_the_least_of_binomials():
    steps = choose_by_training_error(np.full(20, 0.5), 4000, 10, np.random.default_rng(0))
    step = next(islice(steps, 3, None))
    least = (binom.sf(np.arange(40), 40, 0.5) ** 20).sum()
    assert step.N == 40 and step.gap.mean() == pytest.approx(0.5 - least / 40, abs=0.003)


@given(labelled, st.sampled_from([1, 0.1, 1e-6, 1e6]))
def test_a_line_is_found_exactly_when_a_linear_program_finds_one(rows, scale):
    X, positive = split(rows)
    signed = np.where(positive, 1, -1)[:, None] * np.column_stack([np.ones(len(X)), X])
    separable = linprog(np.zeros(3), -signed, -np.ones(len(X)), bounds=(None, None)).success
    moved = (X + np.array([7, 0.3])) * scale
    w = line(moved, positive)
    assert (w is not None) == separable
    assert w is None or ((moved @ w[1:] + w[0] > 0) == positive).all()


@given(labelled)
def test_rectangles_and_intervals_agree_with_trying_them_all(rows):
    X, _ = split(rows)
    across, up = ([(a <= column) & (column <= b) for a, b in SPANS] for column in X.T)
    for family, masks in (
        (rectangle, [a & b for a, b in product(across, up)]),
        (intervals, across),
        (lambda X, positive: intervals(X, positive, 2), [a | b for a, b in product(across, across)]),
    ):
        found = {tuple(step.positive) for step in labellings(X, family) if step.hypothesis is not None}
        assert found == set(map(tuple, masks))


@given(st.integers(0, 10**6))
def test_no_set_beyond_the_vc_dimension_is_shattered(seed):
    X = np.random.default_rng(seed).normal(size=(5, 2))
    for family, VC in ((intervals, 2), (line, 3), (rectangle, 4)):
        assert any(step.hypothesis is None for step in labellings(X[: VC + 1], family))
