"""The drill of “Bounds for SVMs”."""

from random import Random

from algorithms.kernels.svm import margin_capacity
from lessons.kit import Compute, Drill, Mistake, Question, tex


def support_bound(random: Random) -> Question:
    N, on, inside, wrong = random.choice([50, 100, 200, 500]), *(random.randint(2, 9) for _ in range(3))
    radius, norm, d = random.choice([2, 3, 4, 5]), random.choice([0.5, 1, 2]), random.choice([10, 50, 1000])
    total, h = on + inside + wrong, margin_capacity(radius, 1 / norm, d)
    mistakes = [
        Mistake(
            "counted only the margin vectors", on / N, r"Points with $\alpha = C$ are support vectors too."
        ),
        Mistake(
            "gave the training error", wrong / N, "Any support vector may be an error once it is left out."
        ),
        Mistake(
            "left out the misclassified points", (on + inside) / N, r"They have $\alpha = C$, so they count."
        ),
    ]
    return Question(
        rf"A soft-margin SVM is trained on {N} points. {on} have $0 < \alpha < C$, {inside} lie inside the margin "
        f"on the right side, and {wrong} are misclassified. The rest lie beyond their margin line.",
        [
            Compute(
                "What bound do the support vectors put on the leave-one-out error rate?",
                total / N,
                3,
                mistakes,
            ),
            Compute(
                rf"Another SVM has a hard margin $\rho = 1/\|w\|$ with $\|w\| = {norm}$, on points within radius "
                rf"$R = {radius}$ in $d = {d}$ dimensions. "
                r"What is the bound $\min(R^2/\rho^2, d) + 1$ on its VC dimension?",
                h,
                2,
            ),
        ],
        f"All three groups are support vectors: $({on} + {inside} + {wrong})/{N} = {tex(total / N)}$.\n\n"
        rf"$R^2/\rho^2 = R^2 \|w\|^2 = {tex((radius * norm) ** 2)}$, so the second bound is "
        rf"$\min({tex((radius * norm) ** 2)}, {d}) + 1 = {tex(h)}$.",
        r"Which points have $\alpha > 0$? Only they can change the boundary by leaving.",
    )


DRILLS = [Drill("support-bound", "Bounds from support vectors and margins", support_bound)]
