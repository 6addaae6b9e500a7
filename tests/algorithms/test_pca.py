import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.decomposition import PCA

from algorithms.errors import Unsolvable
from algorithms.selection.pca import covariance, pca, project, reconstruct, variance_along
from tests.course import play


def cloud(seed):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(20, 4)) @ rng.normal(size=(4, 4)) + 7


def test_the_published_iris_components(cases):
    deviations = np.sqrt(play("pca", dataset="iris").result["variance"])
    assert deviations == pytest.approx(cases["iris-pca"]["expected"]["component_sd"], abs=1e-6)


def test_it_matches_scikit_learn():
    X = cloud(0)
    for k, kept in enumerate(pca(X), 1):
        theirs = PCA(k).fit(X)
        assert kept.variances / kept.total == pytest.approx(theirs.explained_variance_ratio_)
        assert reconstruct(project(X, kept.mean, kept.W), kept.mean, kept.W) == pytest.approx(
            theirs.inverse_transform(theirs.transform(X))
        )


@given(st.integers(0, 10_000))
def test_scores_are_uncorrelated_and_the_error_is_the_dropped_variance(seed):
    X = cloud(seed)
    _, two, _, every = pca(X)
    assert np.cov(project(X, every.mean, every.W).T) == pytest.approx(np.diag(every.variances), abs=1e-9)
    lost = np.sum((X - reconstruct(project(X, two.mean, two.W), two.mean, two.W)) ** 2) / 19
    assert lost == pytest.approx(every.variances[2:].sum())


def test_identical_rows_are_refused():
    with pytest.raises(Unsolvable, match="same"):
        next(pca(np.full((3, 2), 0.1)))


def test_the_variance_along_an_axis_is_that_of_the_scores():
    X, w = np.random.default_rng(0).normal(size=(20, 2)), np.array([0.6, -0.8])
    assert variance_along(covariance(X), w) == pytest.approx(np.var(X @ w, ddof=1))


@pytest.mark.parametrize("angle", [0, 30, 110, 170])
def test_every_turn_gains_variance_and_ends_on_the_same_components(angle):
    run = play("pca", angle=angle)
    assert (np.diff(run.end.values("kept")) > 0).all()
    assert run.result["components"] == pytest.approx(play("pca").result["components"])
