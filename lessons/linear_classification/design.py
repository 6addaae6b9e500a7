"""The problem that logistic and softmax regression descend on."""

import numpy as np

from algorithms.problems.scaling import Scaling, with_intercept
from lessons.data.table import Table
from lessons.kit.errors import InputError
from lessons.kit.lab import Setup
from lessons.kit.params import Choice, Integer, Number

ALPHA = Number("alpha", 0.05, "The step size α, on the gradient summed over the rows", 1e-12, 10)
LAMBDA = Number(
    "lambda", 0, "The penalty λ on the weights in the data's units; the intercept is exempt", 0, 1000
)
SCALING = Choice("scaling", "standard", "Step on standardised features, or raw ones", ("standard", "none"))
STEPS = Integer("steps", 200, "The most updates to make", 1, 100_000, with_file="20000")
MOST_FEATURES = 200


class Design:
    """The features that the steps act on. Scaling changes the path, and never the minimum."""

    def __init__(self, setup: Setup, data: Table, steepest: float) -> None:
        """`steepest` bounds the second derivative of one sample's loss in its score."""
        if len(data.features) > MOST_FEATURES:
            raise InputError(f"This lab takes at most {MOST_FEATURES} features; choose some with --features.")
        scaled = setup[SCALING] == "standard"
        self.scaling = Scaling.standard(data.X) if scaled else Scaling.none(data.X)
        if scaled:  # Counting the penalty in the spread keeps a narrow feature from making the bowl steep.
            spread = np.sqrt(self.scaling.spread**2 + setup[LAMBDA] / len(data.t))
            self.scaling = self.scaling._replace(spread=spread)
        self.Phi = with_intercept(self.scaling.apply(data.X))
        self.penalty = np.append(0, setup[LAMBDA] / self.scaling.spread**2)
        curvature = np.linalg.eigvalsh(steepest * self.Phi.T @ self.Phi + np.diag(self.penalty))[-1]
        self.safe = 2 / float(curvature)  # below this step size the loss always falls
        self.alpha = setup[ALPHA]
        if "alpha" not in setup.given and (setup.data or self.alpha > 0.9 * self.safe):
            self.alpha = float(f"{0.65 * self.safe:.1g}")
        self.units = "standardised features" if scaled else "the features as they are"
        note = (
            "The steps use standardised features (set scaling=none for raw ones); w is in the file's units."
        )
        self.notes = (*data.notes, note) if setup.data and scaled else data.notes
