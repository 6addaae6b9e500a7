from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.cluster import KMeans

from algorithms.unsupervised.k_means import assign, assign_by_products, k_means, random_start, spread_start
from algorithms.unsupervised.self_organising_map import lattice, self_organise
from lessons.data.bundled import bundled
from tests.course import play, write


@given(st.integers(0, 10**6), st.integers(1, 6))
def test_k_means_never_raises_its_cost(seed, k):
    rng = np.random.default_rng(seed)
    X = rng.integers(5, size=(25, 2)).astype(float)
    costs = [step.inertia for step in k_means(X, random_start(X, k, rng))]
    assert all(after <= before + 1e-9 for before, after in pairwise(costs))


@pytest.mark.parametrize("seed", range(4))
def test_k_means_ends_where_scikit_learn_does(seed):
    X = np.random.default_rng(seed).normal(size=(80, 3))
    theirs, ours = KMeans(4, init=X[:4], n_init=1, tol=0).fit(X), list(k_means(X, X[:4]))[-1]
    assert ours.centres == pytest.approx(theirs.cluster_centers_)
    assert ours.inertia == pytest.approx(theirs.inertia_)


def test_a_large_table_is_assigned_as_a_small_one_is():
    X = 1e6 + np.random.default_rng(0).normal(size=(300, 12))
    assert (assign_by_products(X, X[:5]) == assign(X, X[:5])).all()


def test_three_centres_on_two_distinct_points_stay_finite():
    X = np.array([[0.0, 0], [0, 0], [1, 1], [1, 1]])
    end = list(k_means(X, spread_start(X, 3, np.random.default_rng(0))))[-1]
    assert np.isfinite(end.centres).all() and end.inertia == 0


def test_a_file_gets_the_best_known_clustering_of_iris(tmp_path):
    rows = "\n".join(",".join(map(str, row)) for row in bundled("iris", "unsupervised").X)
    assert play("k-means", data=write(tmp_path, "a,b,c,d\n" + rows)).result["inertia"] == pytest.approx(
        78.85, abs=0.01
    )


def test_a_large_file_keeps_its_few_distant_rows_as_a_cluster(tmp_path):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(15_000, 40)).round(1) + np.repeat([0, 4, 300], [8000, 6998, 2])[:, None]
    rows = [[f"c{j}" for j in range(40)], *X.round(1).astype(str)]
    result = play("k-means", data=write(tmp_path, "\n".join(map(",".join, rows)))).result
    assert sorted(result["sizes"]) == [2, 6998, 8000]
    assert result["inertia"] == pytest.approx(KMeans(3, n_init=2, random_state=0).fit(X).inertia_)


def test_the_default_run_finds_the_three_blobs():
    assert play("k-means", dataset="blobs").result["sizes"].tolist() == [25, 25, 25]


def test_a_map_with_no_neighbours_and_falling_steps_keeps_a_running_mean():
    X = np.random.default_rng(0).normal(size=(30, 2))
    W = np.array([[0.0, 0], [99, 99]])
    end = list(self_organise(X, W, lattice(1, 2), 1 / np.arange(1, 31), np.zeros(30)))[-1]
    assert np.allclose(end.W, [X.mean(axis=0), [99, 99]])


@given(st.integers(0, 10**6))
def test_a_chain_on_a_line_puts_itself_in_order(seed):
    rng, fading = np.random.default_rng(seed), np.geomspace(1, 0.1, 300)
    pulls = self_organise(rng.random((300, 1)), rng.random((6, 1)), lattice(1, 6), 0.5 * fading, 3 * fading)
    assert abs(np.sign(np.diff(list(pulls)[-1].W[:, 0])).sum()) == 5
