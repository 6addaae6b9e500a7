import statistics

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms.regression.minkowski import best_constant, best_constants

samples = st.lists(st.integers(-9, 30), min_size=1, max_size=15)


def counted(targets):
    return np.unique(np.array(targets, dtype=float), return_counts=True)


@given(samples)
def test_the_exponents_give_the_mean_the_median_and_a_mode(targets):
    assert best_constant(*counted(targets), 2) == pytest.approx(statistics.mean(targets), abs=1e-9)
    assert best_constant(*counted(targets), 1) == statistics.median(targets)
    assert best_constant(*counted(targets), 1e-4) in statistics.multimode(targets)


@given(samples, st.floats(0.05, 5))
def test_no_prediction_on_a_fine_grid_does_better(targets, q):
    (best,) = best_constants(*counted(targets), [q])
    grid = np.arange(-200, 620) / 20
    assert best.loss == pytest.approx(statistics.mean(abs(t - best.y) ** q for t in targets))
    assert best.loss <= (np.abs(grid[:, None] - targets) ** q).mean(axis=1).min() * (1 + 1e-9)
