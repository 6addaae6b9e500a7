import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import approx_fprime
from scipy.special import expit
from sklearn.metrics import log_loss

from algorithms.classification.neural_network import (
    Network,
    backpropagate,
    forward,
    random_network,
)
from algorithms.probabilities import cross_entropy
from tests.course import play, write


@given(st.integers(0, 10**6))
def test_backpropagation_matches_finite_differences(seed):
    rng = np.random.default_rng(seed)
    X, t, net = rng.normal(size=(8, 2)), np.arange(8) % 2.0, random_network(2, 3, 1, rng)

    def loss(weights):
        return cross_entropy(forward(Network(weights[:9].reshape(3, 3), weights[9:]), X)[1], t) / len(t)

    assert np.append(*backpropagate(net, X, t)) == pytest.approx(
        approx_fprime(np.append(*net), loss), abs=1e-5
    )
    assert loss(np.append(*net)) == pytest.approx(log_loss(t, expit(forward(net, X)[1])))


def test_the_lab_learns_xor_and_gives_weights_in_the_units_of_the_file(tmp_path):
    result = play("neural-network", data=write(tmp_path, "a,b,t\n5,0,0\n5,100,1\n6,0,1\n6,100,0")).result
    net = Network(result["hidden_weights"].T, result["output_weights"])
    assert (forward(net, np.array([[5, 0], [5, 100], [6, 0], [6, 100]]))[1] > 0).tolist() == [0, 1, 1, 0]
