from itertools import islice, repeat

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import approx_fprime
from sklearn.linear_model import Ridge

from algorithms.regression.gradient_descent import EVERY_ROW, decaying, epochs, gradient_descent, update
from algorithms.regression.schedules import robbins_monro
from lessons.views.fit import auto_mpg
from tests.course import play, write


def step(Phi, t, w, rate=0.1, penalty=0):
    return next(gradient_descent(Phi, t, w, rates=[rate], batches=[EVERY_ROW], penalty=penalty))


@given(st.integers(0, 10**6), st.floats(0, 3))
def test_the_gradient_matches_finite_differences(seed, penalty):
    rng = np.random.default_rng(seed)
    Phi, t, w = rng.normal(size=(9, 3)), rng.normal(size=9), rng.normal(size=3)
    slope = approx_fprime(w, lambda w: np.mean((Phi @ w - t) ** 2) / 2 + penalty * w @ w / 2)
    assert step(Phi, t, w, penalty=penalty).gradient == pytest.approx(slope, abs=1e-5)


@given(st.integers(0, 10**6), st.floats(0.01, 3))
def test_the_rule_steps_down_the_slope_of_the_mean_loss(seed, alpha):
    rng = np.random.default_rng(seed)
    Phi, t, w = rng.normal(size=(9, 3)), rng.normal(size=9), rng.normal(size=3)
    slope = approx_fprime(w, lambda w: np.mean((Phi @ w - t) ** 2) / 2)
    assert update(w, Phi, t, alpha) == pytest.approx(w - alpha * slope, abs=1e-5)


def test_duplicating_every_row_gives_the_same_step():
    Phi, t, w = np.array([[1.0, 2], [1, 5]]), np.array([1.0, 4]), np.ones(2)
    assert step(np.tile(Phi, (2, 1)), np.tile(t, 2), w).w == pytest.approx(step(Phi, t, w).w)


def test_the_lab_ends_at_the_least_squares_fit():
    cars, run = auto_mpg(), play("gradient-descent", dataset="auto-mpg")
    assert run.end.stopped == "finished"
    assert run.result["w"] == pytest.approx(np.polyfit(cars.X[:, 0], cars.t, 1)[::-1])


def test_the_penalty_is_ridge_and_spares_the_intercept():
    cars = auto_mpg()
    ridge = Ridge(0.5 * len(cars.t)).fit(cars.X, cars.t)
    run = play(
        "gradient-descent", dataset="auto-mpg", scaling="none", alpha=0.15, steps=20000, **{"lambda": 0.5}
    )
    assert run.result["w"] == pytest.approx([ridge.intercept_, *ridge.coef_])


def test_divergence_stops_at_a_finite_step():
    run = play("gradient-descent", 1000, alpha=3)
    assert run.end.stopped == "diverged" and np.isfinite(run.result["w"]).all()


def test_correlated_features_converge_at_the_defaults(tmp_path):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(60, 1)) + 0.5 * rng.normal(size=(60, 12)) + 1e6
    t = X @ np.arange(12) - 66e6
    text = "\n".join(",".join(map(repr, row)) for row in np.column_stack([X, t]).tolist())
    assert play("gradient-descent", data=write(tmp_path, text)).result["w"][1:] == pytest.approx(
        range(12), abs=1e-5
    )


def test_an_epoch_uses_every_row_once():
    batches = list(islice(epochs(10, 4, np.random.default_rng(1)), 3))
    assert sorted(np.concatenate(batches)) == list(range(10))


def test_decaying_rates_start_at_alpha_and_halve_after_the_patience():
    assert list(islice(decaying(6, 2), 3)) == [6, 4, 3]


def test_decaying_rates_settle_where_a_constant_one_does_not():
    rng = np.random.default_rng(0)
    Phi, t = np.ones((50, 1)), rng.normal(size=50)

    def miss(rates):
        steps = gradient_descent(Phi, t, np.zeros(1), rates=rates, batches=epochs(50, 1, rng))
        return np.abs([each.w[0] - t.mean() for each in islice(steps, 900, 1000)]).max()

    assert miss(decaying(1)) < 0.02 < 0.5 < miss(repeat(0.5))


@pytest.mark.parametrize("power", [0, 0.25, 0.5, 0.75, 1, 1.5])
def test_robbins_monro_against_the_tails_of_the_sums(power):
    def diverges(p):  # the terms from n to 2n keep a sum of at least ln 2 exactly when the series diverges
        return (np.arange(10**5, 2 * 10**5) ** -float(p)).sum() > 0.69

    assert robbins_monro(power) == (diverges(power), not diverges(2 * power))


def test_the_lessons_worked_example():
    Phi, t = np.array([[1.0, 1], [1, 3]]), np.array([3.0, 7])
    first = step(Phi, t, np.array([0.0, 1]))
    assert (*first.gradient, *first.w) == pytest.approx((-3, -7, 0.3, 1.7))
    assert np.mean((Phi @ first.w - t) ** 2) / 2 == pytest.approx(0.89)


def test_a_large_offset_in_the_targets_costs_no_accuracy(tmp_path):
    data = write(tmp_path, "a,b,t\n0,0,1000001\n1,2,1000009\n2,1,1000008\n3,3,1000016")
    assert play("gradient-descent", data=data).result["w"][1:] == pytest.approx([2, 3], abs=1e-5)


def test_a_run_that_is_cut_short_also_gives_the_minimum():
    result = play("gradient-descent", points="0,1;1,2;2,6", steps=2).result
    assert result["w_minimum"] == pytest.approx([0.5, 2.5]) and result["w"][1] < 2


def test_with_a_file_alpha_and_lambda_act_on_its_own_numbers(tmp_path):
    path = write(tmp_path, "x,t\n1,3\n3,7\n9,2\n")
    assert play("gradient-descent", 1, data=path, alpha=0.03).result["w"] == pytest.approx([0.12, 0.42])
    ridge = Ridge(3 * 2).fit([[1], [3], [9]], [3, 7, 2])
    run = play("gradient-descent", data=path, **{"lambda": 2})
    assert run.result["w"] == pytest.approx([ridge.intercept_, *ridge.coef_])
