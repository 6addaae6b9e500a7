"""The worked examples and drills of supervised learning, unsupervised learning and hypothesis spaces."""

import io

import numpy as np
import pytest
from scipy.stats import entropy
from sklearn.cluster import KMeans
from sklearn.metrics import mutual_info_score

from algorithms.classification.decision_tree import information_gain, predict
from algorithms.regression.growing_hypotheses import features, growing_hypotheses
from algorithms.unsupervised.k_means import k_means
from algorithms.unsupervised.self_organising_map import lattice, self_organise
from lessons.kit import Setup
from lessons.paradigms.supervised_learning.tree_plane import choices
from lessons.views.boundary import labelled_table
from tests.course import drill, play, write


def test_two_questions_name_95_per_cent_of_the_penguins():
    run = play("decision-tree", 2, dataset="penguins")
    assert round(1 - run.result["training_error"], 2) == 0.95
    assert predict(run.end.now.tree, np.array([[50.0, 195]])).tolist() == [1]


def test_the_gains_listed_for_a_leaf_are_mutual_informations():
    run = play("decision-tree", 2)
    data = labelled_table(Setup({"dataset": "staircase"}))
    X, t = data.X[data.X[:, 1] < 2.5], data.t[data.X[:, 1] < 2.5]
    tests = choices(run.end.now.tree, data, run.end.now.node)
    assert [test[1:] for test in tests] == [(0, 1.5), (0, 2.5), (0, 3.5), (0, 4.5), (1, 1.5)]
    for gain, j, threshold in tests:
        assert gain == pytest.approx(mutual_info_score(X[:, j] <= threshold, t) / np.log(2))


@pytest.mark.parametrize("hidden", [2, 3, 4, 6])
def test_two_or_more_hidden_units_learn_the_band(hidden):
    assert play("neural-network", hidden=hidden).result["training_error"] == 0


def test_k_means_finds_the_three_groups_of_four():
    assert play("k-means").result["centres"].tolist() == [[9, 7.5], [2.5, 3], [14, 2.5]]


def test_a_tree_states_its_threshold_in_full_far_from_zero(tmp_path):
    data = write(tmp_path, "x,class\n1000000.1,A\n1000000.2,A\n1000000.3,B\n1000000.4,B\n")
    assert play("decision-tree", data=data).result["tree"][0] == "x ≤ 1000000.25?"


def test_the_bill_and_the_flipper():
    splits = np.array([[[3.0, 1], [1, 3]], [[4, 1], [0, 3]]])
    assert [information_gain(yes, no).round(2) for yes, no in splits] == [0.19, 0.55]


def test_k_means_by_hand():
    steps = list(k_means(np.array([[1.0], [2], [4], [9], [11]]), np.array([[1.0], [4]])))
    assert [round(step.inertia, 2) for step in steps] == [75, 26.5, 16.75, 6.67, 6.67]
    assert steps[-1].centres.ravel() == pytest.approx([7 / 3, 10])


def test_a_pull_by_hand():
    (pull,) = self_organise([np.array([6.0])], np.array([[2.0], [-4]]), lattice(1, 2), [0.5], [1])
    assert pull.h.round(2).tolist() == [1, 0.61] and pull.W.ravel().round(1).tolist() == [4, -1]


def test_three_points_by_hand():
    fits = list(growing_hypotheses(np.array([0.0, 1, 2]), np.array([0.0, 2, 1]), lambda x: x, 0, 2))
    assert [round(fit.sample_loss, 2) for fit in fits] == [0.67, 0.5, 0]
    assert [(features(np.array([3.0]), fit.degree) @ fit.w)[0] for fit in fits] == pytest.approx([1, 2, -3])


@pytest.mark.parametrize("seed", range(5))
def test_the_gain_drill_gives_the_mutual_information(seed):
    question = drill("information-gain", seed)
    side, label = zip(*(line.split(",") for line in question.lab.csv.split()[1:]))
    assert question.parts[0].answer == pytest.approx(entropy([label.count("A"), label.count("B")], base=2))
    assert question.parts[1].answer == pytest.approx(mutual_info_score(side, label) / np.log(2))


@pytest.mark.parametrize("seed", range(5))
def test_the_k_means_drill(seed):
    question = drill("k-means-round", seed)
    X = np.loadtxt(io.StringIO(question.lab.csv), delimiter=",", skiprows=1)
    cost, *centres = (part.answer for part in question.parts)
    assert cost == sum(min((x - centre) @ (x - centre) for centre in X[:2]) for x in X)
    assert np.allclose(centres, KMeans(2, init=X[:2], n_init=1, max_iter=1).fit(X).cluster_centers_)


def test_the_agents_first_reward_is_not_discounted():
    # Three moves into the left wall pay −1 each.
    assert play("agent-loop", moves="jjj", gamma=0.5).result["return"] == pytest.approx(-1 - 0.5 - 0.25)
