"""The classifiers' plain rules, against SciPy, hand arithmetic and their faster or stabler forms."""

import numpy as np
import pytest
from scipy.stats import norm

from algorithms.classification import perceptron
from algorithms.classification.feature_bayes import fit_rows, weigh_features
from algorithms.classification.fisher import fisher_direction
from algorithms.classification.nearest_neighbours import vote, vote_in_each_row

X, t = np.random.default_rng(0).normal(size=(20, 2)), np.arange(20) % 2


@pytest.mark.parametrize(("phi", "after"), [([3, 1], [1, -1]), ([1, 1], [1.5, -0.5]), ([1, 3], [1.5, 0.5])])
def test_the_perceptron_rule_moves_unless_the_score_has_the_right_sign(phi, after):
    assert perceptron.update(np.array([1.0, -1]), np.array(phi), 1, 0.5).tolist() == after


def test_the_perceptron_moves_on_a_score_that_is_zero_only_on_paper():
    visit = next(perceptron.perceptron(np.ones((1, 3)), np.ones(1), np.array([0.1, 0.2, -0.3])))
    assert visit.w == pytest.approx([1.1, 1.2, 0.7])


def test_gaussian_factors_are_scipys_densities():
    *_, end = weigh_features(fit_rows(X, t, [0, 0], 0), X[0])
    joint = [0.5 * norm.pdf(X[0], X[t == k].mean(axis=0), X[t == k].std(axis=0)).prod() for k in (0, 1)]
    assert np.exp(end.score) == pytest.approx(joint)


def test_voting_in_all_rows_at_once_agrees_with_the_rule_on_ties():
    labels = np.random.default_rng(0).integers(3, size=(100, 4)).astype(float)
    assert vote_in_each_row(labels).tolist() == [vote(row) for row in labels.tolist()]


def test_fishers_direction_for_badly_scaled_rows_agrees_with_the_rule():
    units = np.array([1e-5, 1e5])
    w = fisher_direction(X * units, t) * units
    assert w / np.linalg.norm(w) == pytest.approx(fisher_direction(X, t))
