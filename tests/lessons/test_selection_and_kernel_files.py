"""What the kernel-regression and selection labs do, by default, with a learner's file."""

import numpy as np
import pytest
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF
from sklearn.kernel_ridge import KernelRidge
from sklearn.preprocessing import scale

from lessons.errors import InputError
from tests.course import play, write


def save(folder, X, t):
    lines = [[*(f"x{j}" for j in range(X.shape[1])), "t"], *np.column_stack([X, t]).tolist()]
    return write(folder, "".join(",".join(map(str, line)) + "\n" for line in lines))


def mixed_units(N):
    """The target follows the small feature alone."""
    rng = np.random.default_rng(0)
    X = rng.normal([50_000, 0], [10_000, 1], (N, 2)).round(3)
    return X, (np.sin(2 * X[:, 1]) + rng.normal(0, 0.05, N)).round(3)


def test_kernel_ridge_standardises_features_in_mixed_units(tmp_path):
    X, t = mixed_units(80)
    data = save(tmp_path, X, t)
    result = play("kernel-ridge", data=data).result
    theirs = KernelRidge(0.1, kernel="rbf", gamma=0.5).fit(scale(X), t)
    assert result["alpha"] == pytest.approx(theirs.dual_coef_)
    assert result["mse"] < 0.1 * t.var()
    for raw in ({"scaling": "none"}, {"sigma": 7000}):
        assert play("kernel-ridge", data=data, **raw).result["mse"] > 0.7 * t.var()


def test_a_polynomial_kernel_takes_large_features(tmp_path):
    X, t = mixed_units(80)
    theirs = KernelRidge(0.1, kernel="poly", degree=3, gamma=1).fit(scale(X), t)
    result = play("kernel-ridge", data=save(tmp_path, X, t), kernel="polynomial").result
    assert result["alpha"] == pytest.approx(theirs.dual_coef_)


def test_an_exercise_keeps_its_numbers(tmp_path):
    X, t = np.array([[100.0, 1], [200, 3], [400, 2]]), np.array([1.0, 2, 4])
    run = play("kernel-ridge", data=save(tmp_path, X, t), kernel="polynomial", degree=2)
    assert run.end.now.K.tolist() == ((1 + X @ X.T) ** 2).tolist()


def test_the_gaussian_process_standardises_and_answers_in_the_units_of_the_file(tmp_path):
    X, t = mixed_units(80)
    data = save(tmp_path, X, t)
    result = play("gaussian-process", data=data).result
    assert result["x"] == pytest.approx(X)
    assert np.mean((result["mean"] - t) ** 2) < 0.05 * t.var()
    prior = {"length": 1, "amplitude": 1, "noise": 0.1, "mean": 0}
    for scaling, Z in (({}, X), ({"scaling": "standard"}, scale(X))):
        theirs = GaussianProcessRegressor(RBF(1), alpha=0.01, optimizer=None).fit(Z, t)
        mean = play("gaussian-process", data=data, **prior, **scaling).result["mean"]
        assert mean == pytest.approx(theirs.predict(Z), abs=1e-5)


def test_the_criteria_find_a_useful_feature_in_the_last_column(tmp_path):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(100, 6))
    data = save(tmp_path, X, 3 * X[:, 5] + rng.normal(size=100))
    result = play("information-criteria", data=data).result
    assert result["order"][0] == "x5" and result["best"]["bic"] <= 2
    assert play("information-criteria", data=data, order="file").result["best"]["bic"] == 6


def test_feature_selection_refuses_a_long_file_before_converting_it(tmp_path, monkeypatch):
    X = np.random.default_rng(0).integers(100, size=(2000, 13))
    monkeypatch.delattr("lessons.data.table.to_table")
    with pytest.raises(InputError, match="at most 773 rows"):
        play("feature-selection", data=save(tmp_path, X[:, :-1], X[:, -1]), method="exhaustive")
