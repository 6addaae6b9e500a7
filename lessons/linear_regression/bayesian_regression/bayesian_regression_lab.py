"""The Bayesian regression lab."""

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.regression.basis import gaussian
from algorithms.regression.bayesian import Belief, round_prior, sequential, update
from algorithms.regression.least_squares import compress, factorise
from lessons.kit import (
    POINTS,
    Axis,
    Calc,
    Choice,
    Curve,
    Integer,
    Mark,
    Moment,
    Number,
    Plot,
    Points,
    Predict,
    Preset,
    Rule,
    Setup,
    count,
    num,
)
from lessons.kit.legacy import Run, View, old_lab
from lessons.linear_regression.belief import hill, noise_level, seen_so_far, weight_axes
from lessons.linear_regression.design import (
    TRUE_LINE,
    arrivals,
    line_table,
    require_few_columns,
    require_one_feature,
    wave_table,
)
from lessons.views.fit import FitView, own_table
from lessons.views.linear import INTERCEPT, Linear

TAU = Number("tau", 0.7, "The standard deviation τ of the prior N(0, τ²I)", 1e-9, 1e9)
SIGMA = Number("sigma", 0.2, "The standard deviation σ of the noise; estimated for your own data", 1e-9, 1e9)
BASIS = Choice("basis", "line", "The model: a line, or nine Gaussian bumps", ("line", "gaussian"))
TRUTH = Choice("truth", "line", "Where the made-up samples come from", ("line", "wave"))
SAMPLES = Integer("samples", 20, "Made-up samples", 1, 1000)
RULE = r"S^{-1} \leftarrow S^{-1} + \phi\phi^\top/\sigma^2"


def far_beyond(Phi: Matrix, t: Vector, sigma: float) -> float:
    """A τ that dwarfs every least-squares weight and standard error, so that the prior has next to no say."""
    U, B = factorise(Phi)
    return 100 * float(max(np.abs(B @ (U.T @ t)).max(), sigma * np.linalg.norm(B, axis=1).max()))


def start(setup: Setup) -> Run[Belief]:
    own = own_table(setup)
    data = own or (line_table if setup[TRUTH] == "line" else wave_table)(
        setup[SAMPLES], setup[SIGMA], setup.rng()
    )
    bumpy, view = setup[BASIS] == "gaussian", FitView(data)
    (require_one_feature if bumpy else require_few_columns)(data)
    view.y = Axis.around(data.target, data.t, margin=0.25)
    centres, model = view.x.across(9), Linear(setup, data.X)

    def basis(X: Matrix) -> Matrix:
        return model.design(gaussian(X[:, 0], centres, centres[1] - centres[0])[:, 1:] if bumpy else X)

    Phi, t = basis(data.X), data.t
    M, counts, tau, sigma = Phi.shape[1], arrivals(len(t)), setup[TAU], setup[SIGMA]
    notes = list(data.notes)
    if own and "sigma" not in setup.given:
        sigma = noise_level(Phi, t)
        notes.append(f"σ = {num(sigma)} was estimated from the data.")
    if own and "tau" not in setup.given:
        scale = np.abs(t).max() if bumpy else far_beyond(*compress(Phi, t), sigma)
        tau = float(f"{max(scale, sigma):.1g}")
        notes.append(f"The prior is wide in the data's units, τ = {num(tau)}; set tau to state your own.")
    prior = round_prior(M, tau)
    final = update(prior, Phi, t, sigma)
    axes = weight_axes(np.zeros(M), max(2 * tau, 1.2), model)
    if own:
        axes = weight_axes(final.mean, 10 * np.sqrt(np.diag(final.S)[:2]), model)
    across = view.x.across(50 if bumpy else 24)
    grid = basis(across[:, None]) if view.simple else Phi[:: len(t) // 200 + 1]
    luck = setup.rng(1).normal(size=(M, 4))  # the same at every step, so that the draws glide

    def doubt(belief: Belief) -> float:
        return float(belief.doubt(grid).mean())

    def charts(moment: Moment[Belief]) -> list[Plot]:
        now = moment.now
        y, reach = grid @ now.mean, 2 * np.sqrt(sigma**2 + now.doubt(grid))
        draws = now.mean[:, None] + now.spread @ luck
        curves: list[Mark] = [Curve(across, grid @ w, colour=3, dotted=True) for w in draws.T]
        curves.append(Curve(across, y, "mean ± 2 sd", 0, low=y - reach, high=y + reach))
        spots: list[Mark] = [Points(draws[0], draws[:2][-1], "draws", 3, "○")]
        if own is None and setup[TRUTH] == "line" and not bumpy:
            spots.append(Points(TRUE_LINE[0], TRUE_LINE[1], "truth", "text", "✚"))
        ends = doubt(prior), doubt(final), sigma**2
        plots = [
            seen_so_far(view, "Predictions", now.N, lambda X: basis(X) @ now.mean, curves),
            hill("Posterior" if now.N else "Prior", axes, now.mean, now.R, spots),
            Plot(
                "The two variances",
                Axis("samples", 0, len(t), whole=True),
                Axis("variance", min(ends) / 2, max(ends) * 2, log=True),
                [Rule(y=sigma**2, label="noise σ²"), moment.curve("doubt", "mean φᵀSφ", against="N")],
            ),
        ]
        return [plots[0], plots[2]] if bumpy else plots

    def show(moment: Moment[Belief]) -> View:
        now, before = moment.now, moment.before
        if moment.n == 0:
            words = f"The prior is N(0, τ²I) with τ = {num(tau)}. Each pink draw is a model that it finds plausible."
            return View(charts(moment), [RULE], words)
        phi = Phi[now.N - 1 : now.N]
        old, new = before.doubt(phi)[0], now.doubt(phi)[0]
        total = Calc(
            r"\sigma^2 + \phi^\top S \phi",
            "s^2 + v",
            sigma**2 + new,
            {"s": sigma, "v": new},
            "predictive variance",
        )
        if now.N - before.N > 1:
            words = f"{count(now.N - before.N, 'row')} arrive together, {now.N:,} in all. w is now {num(now.mean)}."
            return View(charts(moment), [RULE, total], words)
        values = {"y": (phi @ before.mean)[0], "v": old, "s": sigma, "t": t[now.N - 1]}
        rule = r"y \leftarrow y + (t - y)\, v/(v + \sigma^2)"
        move = Calc(rule, "y + (t - y)*v/(v + s^2)", (phi @ now.mean)[0], values, "y")
        words = (
            f"At sample {now.N} the doubt v = φᵀSφ was {num(old)} and the noise σ² is {num(sigma**2)}, so the mean "
            f"prediction y there moves {old / (old + sigma**2):.0%} of the way to t."
        )
        ask = "At the next input y = @y, v = φᵀSφ = @v and σ = @s. Then t = @t arrives. What is the new y?"
        return View(charts(moment), [move, total], words, Predict(ask, move, values["y"]))

    return Run(
        first=prior,
        steps=lambda rng: sequential(prior, Phi, t, sigma, counts),
        limit=len(counts),
        show=show,
        result=lambda end: {
            "w": end.now.mean,
            "sd": np.sqrt(np.diag(end.now.S)),
            "covariance": end.now.S,
            "lambda": sigma**2 / tau**2,
            "rmse": np.sqrt(np.mean((Phi @ end.now.mean - t) ** 2)),
        },
        track=lambda step: {"N": step.N, "doubt": doubt(step)},
        subject=data.name,
        notes=notes,
        adjusted={"tau": tau, "sigma": sigma},
        editable=view.editable,
    )


LAB = old_lab(
    "bayesian-regression",
    "Bayesian linear regression",
    [TAU, SIGMA, BASIS, TRUTH, SAMPLES, INTERCEPT, POINTS],
    start,
    [sequential, update],
    [
        Preset(
            "A wave",
            "With Gaussian bumps, the band pinches at each sample and stays wide where there is none.",
            {"basis": "gaussian", "truth": "wave"},
            lambda run: run.result["rmse"] < 0.25 and (np.diff(run.end.values("doubt")) < 0).all(),
        ),
        Preset(
            "A stubborn prior",
            "τ = 0.03 insists that the weights are tiny. Twenty samples do not get them half way to the truth.",
            {"tau": 0.03},
            lambda run: (run.result["w"] / TRUE_LINE < 0.5).all(),
        ),
        Preset(
            "The wrong model",
            "A line cannot follow a wave, yet its band still narrows: the posterior never doubts the model.",
            {"truth": "wave", "samples": 60},
            lambda run: run.result["rmse"] > 0.4 and run.end.values("doubt")[-1] < 0.004,
        ),
    ],
    file="table",
)
