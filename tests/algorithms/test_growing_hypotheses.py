from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms.problems.waves import noisy_wave, wave
from algorithms.regression.growing_hypotheses import growing_hypotheses


@given(st.integers(0, 10**6), st.integers(2, 30))
def test_a_larger_space_never_raises_the_sample_loss_or_the_best_loss(seed, N):
    x, t = noisy_wave(N, 0.3, np.random.default_rng(seed), even=True)
    for small, large in pairwise(growing_hypotheses(x, t, wave, 0.3, 8)):
        assert large.sample_loss <= small.sample_loss + 1e-12
        assert 0.09 <= large.best_loss <= min(small.best_loss, large.true_loss) + 1e-12


def test_the_true_loss_is_the_loss_on_fresh_samples():
    rng = np.random.default_rng(0)
    (x, t), (fresh, targets) = noisy_wave(12, 0.3, rng, even=True), noisy_wave(200_000, 0.3, rng)
    for fit in growing_hypotheses(x, t, wave, 0.3, 5):
        errors = np.polyval(np.polyfit(x, t, fit.degree), fresh) - targets
        assert fit.true_loss == pytest.approx(np.mean(errors**2), rel=0.02)
