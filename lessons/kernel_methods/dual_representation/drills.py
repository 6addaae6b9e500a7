"""The drill of “The dual representation”."""

from random import Random

import numpy as np

from algorithms.kernels.dual_ridge import (
    dual_coefficients,
)
from algorithms.kernels.functions import linear, polynomial
from lessons.kit import (
    Compute,
    Drill,
    LabLink,
    Mistake,
    Question,
    Redraw,
    carried,
    csv,
    factor,
    solving,
    table,
    tex,
    then,
)


def gram_matrix(random: Random) -> Question:
    X = np.array([[random.randint(-2, 2) for _ in range(2)] for _ in range(3)], dtype=float)
    X, z = X[:2], X[2:]
    degree, lam = random.choice([1, 2]), random.choice([1, 2])
    kernel, form = (linear, r"x^\top x'") if degree == 1 else (polynomial(2), r"(1 + x^\top x')^2")
    K, k = kernel(X, X), kernel(z, X)[0]
    C = K + lam * np.eye(2)
    t = C @ [random.choice([-2, -1, -0.5, 0.5, 1, 2]) for _ in X]  # so that a comes out round
    if np.abs(t).max() > 20 or (t % 1).any() or not K[0, 1] or abs(np.linalg.det(K)) < 0.5:
        raise Redraw
    a = dual_coefficients(K, t, lam)
    slip = (
        Mistake("multiplied the columns", X.T @ X, r"$K = \Phi\Phi^\top$ pairs samples, not features.")
        if degree == 1
        else Mistake("left out the 1", linear(X, X) ** 2, "Add 1 before squaring.")
    )
    return Question(
        rf"Kernel ridge regression uses $k(x, x') = {form}$ and $a = (K + \lambda I)^{{-1}} t$, with $\lambda = {lam}$."
        + table(["sample", "first input", "second input", "$t$"], [[n + 1, *X[n], t[n]] for n in range(2)]),
        [
            Compute("What is the Gram matrix $K$?", K, None, [slip]),
            carried(
                Compute(
                    "What is $a$?",
                    a,
                    2,
                    [
                        Mistake(
                            "left out the penalty",
                            np.linalg.solve(K, t),
                            r"Add $\lambda$ to the diagonal first.",
                        )
                    ],
                ),
                *solving(C, t),
            ),
            carried(
                Compute(
                    f"What is the prediction at $x = {tex(z[0])}$?",
                    k @ a,
                    2,
                    [Mistake("weighted the targets", k @ t, "The kernel values multiply $a$, not $t$.")],
                ),
                *then(solving(C, t), lambda carry, a: k @ carry(a, 2)),
            ),
        ],
        rf"Each entry is the kernel of two samples:"
        f"\n\n$$K = {tex(K)}, \\quad {tex(C)} a = {tex(t[:, None])}$$\n\nSolving gives $a = {tex(a)}$. "
        rf"The new input has $k(x) = {tex(k)}$, so $y = {tex(k[0])} \cdot {factor(a[0])} + {factor(k[1])} \cdot "
        f"{factor(a[1])} = {tex(k @ a)}$.",
        r"$K_{nm} = k(x_n, x_m)$. Solve the two equations $(K + \lambda I)a = t$; then $y = \sum a_n k(x, x_n)$.",
        LabLink(
            "kernel-ridge",
            {"kernel": "linear", "lambda": lam}
            if degree == 1
            else {"kernel": "polynomial", "degree": 2, "lambda": lam},
            csv(["u", "v", "t"], np.column_stack([X, t]).tolist()),
        ),
    )


DRILLS = [Drill("gram-matrix", "A Gram matrix and its prediction", gram_matrix)]
