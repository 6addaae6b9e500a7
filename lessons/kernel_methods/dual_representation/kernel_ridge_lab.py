"""The kernel ridge lab."""

from dataclasses import replace
from math import comb

import numpy as np

from algorithms.arrays import Vector
from algorithms.kernels.dual_ridge import (
    DualFit,
    dual_coefficients,
    kernel_ridge,
    nadaraya_watson,
    require_resolvable,
)
from algorithms.kernels.functions import diagonal, polynomial_features
from algorithms.regression.ridge import ridge
from lessons.kernel_methods.problem import SAMPLES, SINGLY, Problem
from lessons.kit import (
    POINTS,
    Calc,
    Chart,
    Curve,
    Grid,
    Mark,
    Moment,
    Number,
    Points,
    Predict,
    Preset,
    Setup,
    Tally,
    count,
    subscript,
)
from lessons.kit.legacy import Run, View, old_lab
from lessons.views.kernels import DEGREE, KERNEL, SIGMA, chosen_width, named_kernel

LAMBDA = Number("lambda", 0.1, "The ridge penalty λ, on every weight", 1e-6, 1e6)
RULE = r"a = (K + \lambda I)^{-1} t, \quad y(x) = k(x)^\top a"
SHOWN, MOST_FEATURES = 20, 100


def start(setup: Setup) -> Run[DualFit]:
    problem, name, lam = Problem(setup), setup[KERNEL], setup[LAMBDA]
    X, t, Z = problem.X, problem.t, problem.queries
    sigma = chosen_width(setup, X)
    kernel = named_kernel(setup, sigma)
    require_resolvable(diagonal(kernel, X).sum(), lam)
    degree, c = (setup[DEGREE], 1) if name == "polynomial" else (1, 0)
    M = comb(X.shape[1] + c + degree - 1, degree)
    explicit = name != "gaussian" and M <= MOST_FEATURES
    across = kernel(Z, X)

    def primal(n: int) -> Vector:
        return ridge(polynomial_features(X[:n], degree, c), t[:n], lam)

    def rival(n: int) -> list[Mark]:
        if name == "gaussian":
            return [
                Curve(Z[:, 0], nadaraya_watson(X[:n], t[:n], sigma, Z), "Nadaraya–Watson", 2, dotted=True)
            ]
        spots = Z[2::7]
        y = polynomial_features(spots, degree, c) @ primal(n)
        return [Points(spots[:, 0], y, "primal", 2, "○")]

    def entry(now: DualFit) -> tuple[Calc, str]:
        """The first entry of the newest row of K, and the question that asks for it."""
        n = len(now.a)
        label = f"k(x{subscript(n)}, x₁)"
        if name == "gaussian":
            values = {"d": float(np.linalg.norm(X[n - 1] - X[0])), "sigma": sigma}
            calc = Calc("", "exp(-(d^2)/(2*sigma^2))", now.K[-1, 0], values, label)
            return calc, f"The next sample is @d away from x₁, and σ = @sigma. What is the Gaussian {label}?"
        form, sums = ("xᵀx′", "dot") if name == "linear" else (f"(1 + xᵀx′)^{degree}", f"(1 + dot)^{degree}")
        if X.shape[1] > 1:
            calc = Calc("", sums, now.K[-1, 0], {"dot": X[n - 1] @ X[0]}, label)
            return calc, f"The kernel is {form}, and the next sample has xᵀx₁ = @dot. What is {label}?"
        calc = Calc("", sums.replace("dot", "x*z"), now.K[-1, 0], {"x": X[n - 1, 0], "z": X[0, 0]}, label)
        return calc, f"The kernel is {form}. The next sample is x = @x, and x₁ = @z. What is {label}?"

    def narrate(n: int) -> str:
        grown = f"Sample {n} adds a row and a column to K." if n <= SINGLY else f"K now holds {n:,} samples."
        if name == "gaussian":
            return f"{grown} This kernel has infinitely many features, so only the dual can be solved."
        return f"{grown} The dual has {count(n, 'unknown')} and the primal {M:,}, yet they give the same fit."

    def show(moment: Moment[DualFit]) -> View:
        now, n = moment.now, len(moment.now.a)
        y = across[:, :n] @ now.a
        beside = rival(n) if n and problem.view.simple else []
        fit = problem.plot("Kernel ridge regression", n, y, *beside, Curve(Z[:, 0], y, "dual", 1))
        size = min(len(t), SHOWN)
        K, seen = np.full((size, size), np.nan), min(n, size)
        K[:seen, :seen] = now.K[:seen, :seen]
        reach = float(np.abs(now.K[:seen, :seen]).max(initial=1e-9))
        part = f" (first {SHOWN})" if len(t) > SHOWN else ""
        names = [f"a{subscript(m + 1)}" for m in range(size)]
        a = np.pad(now.a[:size], (0, size - seen))
        charts: list[Chart] = [
            fit,
            Grid(
                f"Gram matrix K{part}",
                K,
                -reach,
                reach,
                int(reach < 10),
                caption="blue alike, orange opposed",
            ),
            Tally(
                f"Coefficients a{part}",
                names,
                a,
                np.abs(a).max() or 1,
                [n - 1] * (0 < n <= size),
                signed=True,
            ),
        ]
        if n == 0:
            return View(
                charts, [RULE], "With no samples the fit is 0. Each one will bring a coefficient of its own."
            )
        calc, ask = entry(now)
        return View(charts, [RULE, calc], narrate(n), Predict(ask, calc))

    def result(end: Moment[DualFit]) -> dict[str, object]:
        a, n = end.now.a, len(end.now.a)
        found: dict[str, object] = {"alpha": a, "mse": np.mean((end.now.K @ a - t[:n]) ** 2) if n else None}
        if explicit and n:
            gap = polynomial_features(Z, degree, c) @ primal(n) - across[:, :n] @ a
            found["primal_dual_gap"] = np.abs(gap).max()
        return found

    return Run(
        first=DualFit(np.empty((0, 0)), np.empty(0)),
        steps=lambda rng: kernel_ridge(kernel, X, t, lam, problem.sizes),
        limit=len(problem.sizes),
        show=show,
        result=result,
        subject=problem.table.name,
        notes=problem.table.notes,
        adjusted={"sigma": sigma},
        editable=problem.view.editable,
    )


LAB = old_lab(
    "kernel-ridge",
    "Kernel ridge regression",
    [
        replace(KERNEL, default="polynomial", with_file="gaussian"),
        replace(DEGREE, default=3),
        *(SIGMA, LAMBDA, SAMPLES, POINTS),
    ],
    start,
    [kernel_ridge, dual_coefficients, nadaraya_watson],
    [
        Preset(
            "Same curve twice",
            "Degree 5 has six weights; the dual has ten coefficients. The primal's rings sit on the dual's curve.",
            {"degree": 5},
            lambda run: run.result["primal_dual_gap"] < 1e-8,
        ),
        Preset(
            "Endless features",
            "A Gaussian kernel has no primal to solve. Nadaraya–Watson only averages, and misses the peaks.",
            {"kernel": "gaussian", "sigma": 0.6},
            lambda run: run.result["mse"] < 0.03 and "primal_dual_gap" not in run.result,
        ),
        Preset(
            "Too narrow",
            "With σ = 0.07, K is almost the identity: each sample gets a spike, and between them the fit is 0.",
            {"kernel": "gaussian", "sigma": 0.07, "lambda": 0.001},
            lambda run: np.allclose(run.end.now.K, np.eye(10), atol=1e-6),
        ),
    ],
    file="table",
)
