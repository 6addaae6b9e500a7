"""The basis-expansion lab."""

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.regression.basis import gaussian, polynomial, sigmoid
from algorithms.regression.least_squares import Fit, compress, fit, growing_fits
from algorithms.regression.powers import Powers
from lessons.kit import (
    POINTS,
    Axis,
    Calc,
    Choice,
    Curve,
    Integer,
    Moment,
    Number,
    Plot,
    Predict,
    Preset,
    Setup,
    count,
    num,
    subscript,
)
from lessons.kit.legacy import Run, View, old_lab
from lessons.linear_regression.design import require_one_feature, wave_table
from lessons.views.fit import FitView, own_table
from lessons.views.linear import INTERCEPT, Linear

BASIS = Choice("basis", "gaussian", "The family of basis functions", ("gaussian", "polynomial", "sigmoid"))
BUMPS = Integer("bumps", 7, "Gaussians or sigmoids, spread evenly over the inputs", 1, 20)
WIDTH = Number("width", 0.1, "Their width s, as a share of the range of the inputs", 0.005, 2)
DEGREE = Integer("degree", 5, "The highest power of a polynomial", 1, 15, when={"basis": "polynomial"})
SAMPLES = Integer("samples", 25, "Samples of the wave", 2, 500)
FORMULAS = {
    "polynomial": (r"\phi_j(x) = x^j", "x^j"),
    "gaussian": (r"\phi_j(x) = \exp(-(x - \mu_j)^2/(2s^2))", "exp(-((x - mu)^2)/(2*s^2))"),
    "sigmoid": (r"\phi_j(x) = 1/(1 + \exp((\mu_j - x)/s))", "1/(1 + exp((mu - x)/s))"),
}
REACH = {
    "polynomial": "A power is global: its weight moves the curve everywhere but at 0.",
    "gaussian": "A Gaussian is local: its weight moves the curve only near its centre.",
    "sigmoid": "A sigmoid is a step: its weight moves everything to the right of its centre.",
}


def start(setup: Setup) -> Run[Fit]:
    data = own_table(setup) or wave_table(setup[SAMPLES], 0.15, setup.rng(), even=True)
    require_one_feature(data)
    kind = "polynomial" if setup.given & {"basis", "degree"} == {"degree"} else setup[BASIS]
    view, x = FitView(data), data.X[:, 0]
    span = float(np.ptp(x)) or 1
    bumps, width = setup[BUMPS], setup[WIDTH]
    mu, s = x.min() + span * (np.arange(bumps) + 0.5) / bumps, span * width
    intercept = Linear(setup, data.X).intercept
    skipped = 0 if intercept else 1  # the column of ones
    curved = kind == "polynomial"
    powers = Powers(data.X, setup[DEGREE] if curved else 1, intercept)

    def basis(x: Vector) -> Matrix:
        if curved:
            return polynomial(x, setup[DEGREE])
        return gaussian(x, mu, s) if kind == "gaussian" else sigmoid(x, mu, s)

    def solved_on(X: Matrix) -> Matrix:
        return powers(X) if curved else basis(X[:, 0])[:, skipped:]

    def weights(step: Fit) -> Vector:
        return powers.to_raw[: len(step.w), : len(step.w)] @ step.w if curved else step.w

    Phi, t = compress(solved_on(data.X), data.t)
    first, last = fit(Phi[:, : 1 - skipped], t), Phi.shape[1] - intercept
    across = np.linspace(x.min(), x.min() + span, 90)
    shapes = basis(across)

    def show(moment: Moment[Fit]) -> View:
        j, now, w = moment.n, moment.now, weights(moment.now)
        older = [Curve(across, shapes[:, k], colour="muted") for k in range(skipped, j)]
        name = f"φ{subscript(j)}"
        charts = [
            view.plot(lambda X: solved_on(X)[:, : len(w)] @ now.w),
            Plot(
                "The basis functions",
                view.x,
                Axis.around("φ", shapes, 0),
                [*older, Curve(across, shapes[:, j], name, 2)],
            ),
            Plot(
                "Training error",
                Axis("functions added", 0, last, whole=True),
                Axis.around("RSS", 0, first.rss),
                [moment.curve("rss")],
            ),
        ]
        if j == 0:
            words = (
                f"With φ₀ = 1 alone, the best fit is the mean target, {num(w[0])}."
                if intercept
                else "With no intercept and no function yet, the model predicts 0."
            )
            words += f" RSS is {num(now.rss)}."
            return View(charts, [r"y(x) = w^\top \phi(x)"], words)
        if curved:
            values = {"x": float(f"{x.min() + 0.8 * span:.2g}"), "j": j}
            ask = f"Next comes the power j = @j. What is {name}(x) at x = @x?"
        else:
            values = {"x": mu[j - 1] + s * (0.5, 1, -1, 2)[j % 4], "mu": mu[j - 1], "s": s}
            ask = f"Next comes a {kind} function with μ = @mu and s = @s. What is {name}(x) at x = @x?"
        value = Calc(
            *FORMULAS[kind], basis(np.array([values["x"]]))[0, j], values, f"{name}({num(values['x'])})"
        )
        words = (
            f"{name} joins with weight {num(w[-1])}, and every weight is refitted. RSS goes from "
            f"{num(moment.before.rss)} to {num(now.rss)}. "
        )
        if len(w) >= len(x):
            words += (
                f"With {count(len(w), 'weight')} for {count(len(x), 'sample')}, it can fit the noise as well."
            )
        else:
            words += REACH[kind]
        return View(charts, [value], words, Predict(ask, value))

    return Run(
        first=first,
        steps=lambda rng: growing_fits(Phi, t, 1 - skipped),
        limit=last,
        show=show,
        result=lambda end: (
            {"w": weights(end.now), "rss": end.now.rss} | ({} if curved else {"centres": mu[: end.n], "s": s})
        ),
        track=lambda step: {"rss": step.rss},
        subject=data.name,
        notes=data.notes,
        unused=dict.fromkeys(["bumps", "width"] if curved else [], "a polynomial has only a degree"),
        adjusted={"basis": kind},
        editable=view.editable,
    )


LAB = old_lab(
    "basis-expansion",
    "Basis functions",
    [BASIS, BUMPS, WIDTH, DEGREE, SAMPLES, INTERCEPT, POINTS],
    start,
    [growing_fits, fit, gaussian, polynomial, sigmoid],
    [
        Preset(
            "Polynomial",
            "Each new power bends the whole curve. The cubic is the first that can follow the wave.",
            {"basis": "polynomial"},
            lambda run: run.end.values("rss")[3] < run.end.values("rss")[2] / 4,
        ),
        Preset(
            "Sigmoids",
            "Each step lifts or lowers all that lies to its right, and together they build the wave.",
            {"basis": "sigmoid", "width": 0.04},
            lambda run: run.result["rss"] < run.end.values("rss")[0] / 10,
        ),
        Preset(
            "Too narrow",
            "Thin bumps leave gaps that no weight can reach: between them the fit falls back to w₀.",
            {"width": 0.015},
            lambda run: run.result["rss"] > run.end.values("rss")[0] / 2,
        ),
        Preset(
            "Too many",
            "Ten weights for ten samples: the curve meets every point, noise and all.",
            {"basis": "polynomial", "degree": 9, "samples": 10},
            lambda run: run.result["rss"] < 1e-12,
        ),
    ],
    file="table",
)
