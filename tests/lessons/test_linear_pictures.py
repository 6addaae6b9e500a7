"""The small problems on which the labs of linear classifiers open."""

from math import log

import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from lessons.views.line_sets import ON_A_LINE
from tests.course import play


@pytest.mark.parametrize("prior", [0.1, 0.5, 0.75])
def test_the_prior_shifts_the_boundary_and_never_turns_it(prior):
    rare, common = ON_A_LINE["rare-and-common"]
    X, t = [[x] for x in rare + common], [0] * len(rare) + [1] * len(common)
    counted = LinearDiscriminantAnalysis(solver="lsqr").fit(X, t)
    w0, w1 = play("gaussian-discriminant", prior=prior).result["w"]
    assert w1 == pytest.approx(counted.coef_[0, 0])
    assert w0 == pytest.approx(counted.intercept_[0] + log(prior / (1 - prior)) - log(3))


def test_with_equal_classes_the_least_squares_boundary_follows_the_mean():
    result = play("least-squares-classifier").result
    assert -result["w"][0] / result["w"][1] == pytest.approx(25 / 6)
    assert result["error"] == 1 / 6


@pytest.mark.parametrize("angle", [-90, 0, 60, 170])
def test_fishers_direction_is_reached_from_any_angle(angle):
    usual = play("fisher-discriminant").result
    assert play("fisher-discriminant", angle=angle).result["w"] == pytest.approx(usual["w"])


def test_softmax_recovers_from_its_poor_start():
    run = play("softmax-regression")
    assert run.end.values("error")[0] > 0.5
    assert (run.end.stopped, run.result["error"]) == ("finished", 0)
