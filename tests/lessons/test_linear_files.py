"""The linear labs on files as students bring them, against scikit-learn and statsmodels."""

import numpy as np
import pytest
import statsmodels.api as sm
from sklearn.linear_model import Lasso, LogisticRegression, Ridge
from sklearn.preprocessing import scale
from sklearn.svm import SVC

from tests.course import play, write
from tutor.check.inputs import runs
from tutor.course.contents import lab_lessons
from tutor.course.modules import find_lab
from tutor.playback.recipe import Recipe

rng = np.random.default_rng(0)
X = rng.normal(1, 1, (60, 3))
t = X @ [1, -2, 0.5] + rng.normal(1, 2, 60)
LINEAR = [name for name in lab_lessons() if any(p.name == "intercept" for p in find_lab(name).params)]


def table(folder, X, t):
    header = ",".join(f"x{j}" for j in range(X.shape[1])) + ",t\n"
    return write(folder, header + "\n".join(",".join(map(str, row)) for row in np.column_stack([X, t])))


@pytest.mark.parametrize("name", LINEAR)
@pytest.mark.parametrize("intercept", ["yes", "no"])
def test_a_linear_lab_takes_one_row(name, intercept, tmp_path):
    recipe = Recipe(find_lab(name), data=write(tmp_path, "x,t\n2,1"))
    assert runs(recipe.set({"intercept": intercept}))


def test_the_homework_step_converges(tmp_path):
    run = play("gradient-descent", data=write(tmp_path, "x,t\n2,1"), intercept="no", w0=1, alpha=0.45)
    assert run.end.stopped == "finished" and run.result["w"] == pytest.approx([0.5])


def test_fits_through_the_origin(tmp_path):
    given, ols = {"data": table(tmp_path, X, t), "intercept": "no"}, sm.OLS(t, X).fit()
    for name in ("gradient-descent", "projection", "likelihood", "bayesian-regression"):
        assert play(name, **given).result["w"] == pytest.approx(ols.params, abs=1e-4)
    found = play("regression-summary", **given).result
    wanted = [*ols.bse, ols.rsquared, ols.rsquared_adj, ols.fvalue]
    assert [*found["std_err"], found["r2"], found["adjusted_r2"], found["F"]] == pytest.approx(wanted)
    for name, model in (("ridge", Ridge(2)), ("lasso", Lasso(1 / 60, tol=1e-10))):
        wanted = model.set_params(fit_intercept=False).fit(X, t).coef_
        assert play(name, **given).result["w"] == pytest.approx(wanted, abs=1e-5)
    found = play("logistic-regression", data=table(tmp_path, X, t > 0), intercept="no", **{"lambda": 1})
    wanted = LogisticRegression(fit_intercept=False, tol=1e-10).fit(X, t > 0).coef_[0]
    assert found.result["w"] == pytest.approx(wanted, abs=1e-4)


@pytest.mark.parametrize("lam", [0, 1e-4])
def test_descent_reaches_the_minimum_on_correlated_features(lam, tmp_path):
    close = X[:, :1] + 0.003 * X
    run = play("gradient-descent", data=table(tmp_path, close, t), **{"lambda": lam})
    assert run.end.stopped == "finished"
    assert run.result["w"][1:] == pytest.approx(Ridge(60 * lam).fit(close, t).coef_, rel=1e-5)


def test_a_huge_feature_does_not_hide_a_small_one(tmp_path):
    text = "rooms,price,big\n2,300000,0\n3,8000000,0\n4,4000000,0\n5,200000,1\n6,9000000,1\n5,5000000,1"
    run = play("svm", data=write(tmp_path, text))
    assert run.end.stopped == "finished" and run.result["error"] == 0
    rows = np.loadtxt(text.splitlines()[1:], delimiter=",")
    Z = scale(rows[:, :2])
    wanted = SVC(kernel="linear", tol=1e-9).fit(Z, rows[:, 2]).decision_function(Z)
    w = play("soft-margin", data=write(tmp_path, text)).result["w"]
    assert w[0] + rows[:, :2] @ w[1:] == pytest.approx(wanted, abs=1e-3)


def test_the_sweep_finds_disease_and_no_skill_in_noise(tmp_path):
    text = "score,label\n0.9,disease\n0.8,disease\n0.7,disease\n0.3,healthy\n0.2,healthy\n0.1,healthy"
    assert play("threshold-sweep", data=write(tmp_path, text)).result["auc"] == pytest.approx(1)
    noise = table(tmp_path, np.random.default_rng(1).normal(size=(100, 60)), np.arange(100) % 2)
    assert play("threshold-sweep", data=noise).result["auc"] == pytest.approx(0.5, abs=0.17)


def test_the_perceptron_separates_features_of_very_different_sizes(tmp_path):
    wide, labels = X * [1, 1e5, 1], X[:, 0] > 1
    run = play("perceptron", data=table(tmp_path, wide, labels))
    w = run.result["w"]
    assert run.end.stopped == "finished" and ((w[0] + wide @ w[1:] > 0) == labels).all()
