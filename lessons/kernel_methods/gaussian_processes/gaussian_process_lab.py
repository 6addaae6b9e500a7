"""The Gaussian-process lab."""

from itertools import product

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.kernels.dual_ridge import require_resolvable
from algorithms.kernels.gaussian_process import (
    Belief,
    condition,
    gaussian_process,
    log_evidence,
    smooth_prior,
)
from lessons.kernel_methods.problem import SAMPLES, SINGLY, Problem
from lessons.kit import (
    POINTS,
    Axis,
    Calc,
    Curve,
    Moment,
    Number,
    Plot,
    Predict,
    Preset,
    Rule,
    Setup,
    num,
)
from lessons.kit.legacy import Run, View, old_lab
from lessons.views.kernels import natural_width

LENGTH = Number("length", 0.8, "The kernel's length scale ℓ: how far an observation reaches", 1e-6, 1e9)
AMPLITUDE = Number("amplitude", 0.6, "The prior standard deviation of the function", 1e-9, 1e12)
NOISE = Number("noise", 0.15, "The standard deviation σ of the noise in a target", 1e-9, 1e12)
LEVEL = Number("mean", 0, "The prior mean of the function", -1e12, 1e12)
PRIOR = LEVEL, AMPLITUDE, LENGTH, NOISE
RULE = r"m(x) = k^\top C^{-1} t, \quad v(x) = k(x, x) - k^\top C^{-1} k, \quad C = K + \sigma^2 I"


def _suited(setup: Setup, X: Matrix, t: Vector) -> dict[str, float]:
    """The settings that the learner left alone, chosen for their data by the evidence on up to 150 rows."""
    spread = float(f"{t.std():.2g}") or 1
    guesses = (
        [float(f"{t.mean():.8g}")],
        [spread],
        [float(f"{natural_width(X) * share:.2g}") for share in (1, 0.125, 0.25, 0.5, 2, 4)],
        [float(f"{spread * share:.2g}") for share in (0.03, 0.1, 0.25, 0.5, 0.8)],
    )
    choices = [
        [setup[param]] if param.name in setup.given else np.clip(values, param.low, param.high).tolist()
        for param, values in zip(PRIOR, guesses)
    ]
    X, t = X[:: len(t) // 150 + 1], t[:: len(t) // 150 + 1]

    def evidence(choice: tuple[float, ...]) -> float:
        level, amplitude, length, noise = choice
        return log_evidence(smooth_prior(length, amplitude)(X, X), t - level, max(noise, 1e-6 * amplitude))

    return dict(zip((param.name for param in PRIOR), max(product(*choices), key=evidence)))


def start(setup: Setup) -> Run[Belief]:
    problem = Problem(setup)
    adjusted = _suited(setup, problem.X, problem.t) if problem.own else {}
    level, amplitude, length, noise = (adjusted.get(p.name, setup[p]) for p in PRIOR)
    kernel, X, t, drawn = smooth_prior(length, amplitude), problem.X, problem.t - level, len(problem.queries)
    require_resolvable(len(t) * amplitude**2, noise**2)
    Z = np.vstack([problem.queries, X[:SINGLY]])  # the working needs the belief at each new input
    x = problem.queries[:, 0]
    if problem.view.simple:  # make room for the prior's band
        problem.view.y = Axis.around(
            problem.table.target, problem.t, level + amplitude * np.array([-2.2, 2.2])
        )

    def doubt(now: Belief) -> Plot:
        marks = Rule(y=amplitude, label="prior"), Curve(x, np.sqrt(now.variance[:drawn]), "now", 3)
        return Plot("Uncertainty", problem.view.x, Axis("√v", 0, 1.1 * amplitude), marks)

    def show(moment: Moment[Belief]) -> View:
        now, before, n = moment.now, moment.before, moment.now.n
        mean, band = level + now.mean[:drawn], 2 * np.sqrt(now.variance[:drawn])
        curve = Curve(x, mean, "mean ± 2√v", 1, low=mean - band, high=mean + band)
        charts = [problem.plot("The belief", n, mean, curve), *([doubt(now)] if problem.view.simple else [])]
        if n == 0:
            return View(
                charts,
                [RULE],
                f"Before any data the function is {num(level)} ± {num(2 * amplitude)} everywhere.",
            )
        if n > SINGLY:
            return View(charts, [RULE], f"Now {n:,} observations. Each doubling costs eight times the work.")
        at = drawn + n - 1
        values = {
            "m": level + before.mean[at],
            "v": before.variance[at],
            "s": noise**2,
            "t": problem.t[n - 1],
        }
        pulled = Calc(
            r"m \leftarrow m + \frac{v}{v + \sigma^2}(t - m)",
            "m + v/(v + s)*(t - m)",
            level + now.mean[at],
            values,
        )
        pinched = Calc(
            r"v \leftarrow \frac{v \sigma^2}{v + \sigma^2}", "v*s/(v + s)", now.variance[at], values
        )
        share = values["v"] / (values["v"] + noise**2)
        why = (
            "little was known there" if share > 0.7 else "earlier samples, or the prior, count for much there"
        )
        text = f"At the new input the mean moved {share:.0%} of the way to the target: {why}."
        ask = (
            "At the next input m = @m and v = @v. The target is @t, and σ² = @s. What is the new mean there?"
        )
        return View(charts, [pulled, pinched], text, Predict(ask, pulled, values["m"]))

    def result(end: Moment[Belief]) -> dict[str, object]:
        n = end.now.n
        K = kernel(X[:n], X[:n])
        return {
            "x": problem.queries[:, 0] if problem.view.simple else problem.queries,
            "mean": level + end.now.mean[:drawn],
            "variance": end.now.variance[:drawn],
            "log_evidence": log_evidence(K, t[:n], noise),
        }

    chosen = ", ".join(
        f"{name} = {num(value)}" for name, value in adjusted.items() if name not in setup.given
    )
    return Run(
        first=Belief(0, np.zeros(len(Z)), np.full(len(Z), amplitude**2)),
        steps=lambda rng: gaussian_process(kernel, X, t, noise, Z, problem.sizes),
        limit=len(problem.sizes),
        show=show,
        result=result,
        subject=problem.table.name,
        notes=[*problem.table.notes, *([f"Chosen to suit the data: {chosen}."] if chosen else [])],
        adjusted=adjusted,
        editable=problem.view.editable,
    )


LAB = old_lab(
    "gaussian-process",
    "Gaussian process",
    [LENGTH, NOISE, AMPLITUDE, LEVEL, SAMPLES, POINTS],
    start,
    [gaussian_process, condition, smooth_prior],
    [
        Preset(
            "Short memory",
            "With ℓ = 0.1 a sample says nothing about its neighbours: between them the prior returns.",
            {"length": 0.1},
            lambda run: run.result["variance"][20:70].max() > 0.9 * 0.6**2,
        ),
        Preset(
            "Sure and wrong",
            "With ℓ = 5 the prior cannot bend. The band is narrow and misses the data: v ignores the targets.",
            {"length": 5},
            lambda run: run.result["variance"].max() < 0.02 and run.result["log_evidence"] < -30,
        ),
        Preset(
            "A gap in the data",
            "The band swells where there are no samples, and the mean drifts back towards the prior's.",
            {
                "points": "-2,0.5;2,0.9;-1.6,1;1.6,0.4;-1.8,0.9;1.8,0.6;-1.4,-0.2;1.4,-0.6",
                "length": 0.4,
                "noise": 0.15,
                "amplitude": 0.6,
                "mean": 0,
            },
            lambda run: run.result["variance"][45] > 0.3 and abs(run.result["mean"][45]) < 0.05,
        ),
    ],
    file="table",
)
