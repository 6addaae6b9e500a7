"""The problem that logistic and softmax regression descend on."""

import numpy as np

from lessons.data.table import Table
from lessons.kit import Choice, Integer, Number, Setup, count
from lessons.views.linear import Linear

ALPHA = Number(
    "alpha",
    0.05,
    "The step size α, on the gradient summed over the rows",
    1e-12,
    10,
    when={"solver": "gradient"},
)
LAMBDA = Number(
    "lambda", 0, "The penalty λ on the weights in the data's units; the intercept is exempt", 0, 1000
)
SCALING = Choice("scaling", "standard", "Step on standardised features, or raw ones", ("standard", "none"))
STEPS = Integer("steps", 200, "The most updates to make", 1, 100_000, with_file="20000")
SOLVER = Choice(
    "solver", "gradient", "Gradient descent, or Newton's method", ("gradient", "newton"), with_file="newton"
)
MOST_NEWTON_STEPS = 200
NO_MAXIMUM = (
    "A boundary has no point on its wrong side, so larger weights always lower the loss "
    "and there is no maximum-likelihood w. Set lambda above 0 to get one."
)


def misclassified(points: int) -> str:
    return f"{count(points, 'point is', 'points are')} misclassified."


class Design:
    """The features that the steps act on. Scaling changes the path, and never the minimum."""

    def __init__(self, setup: Setup, data: Table, steepest: float) -> None:
        """`steepest` bounds the second derivative of one sample's loss in its score."""
        # Someone who gives a step size wants gradient steps.
        self.solver = "gradient" if "alpha" in setup.given and "solver" not in setup.given else setup[SOLVER]
        self.newton = self.solver == "newton"
        self.limit = min(setup[STEPS], MOST_NEWTON_STEPS) if self.newton else setup[STEPS]
        # A step size that comes with a file is an exercise, whose steps are on the numbers as written.
        by_hand = setup.data and "alpha" in setup.given and "scaling" not in setup.given
        scaling = "none" if by_hand else setup[SCALING]
        self.scaled = scaled = scaling == "standard"
        self.model = model = Linear(setup, data.X, scaled)
        if scaled:  # Counting the penalty in the spread keeps a narrow feature from making the bowl steep.
            spread = np.sqrt(model.scaling.spread**2 + setup[LAMBDA] / len(data.t))
            model.scaling = model.scaling._replace(spread=spread)
        self.Phi = model.design(data.X)
        self.penalty = model.penalties(setup[LAMBDA] / model.scaling.spread**2)
        curvature = np.linalg.eigvalsh(steepest * self.Phi.T @ self.Phi + np.diag(self.penalty))[-1]
        self.safe = 2 / float(curvature)  # below this step size the loss always falls
        self.alpha = setup[ALPHA]
        if "alpha" not in setup.given and (setup.data or self.alpha > 0.9 * self.safe):
            self.alpha = float(f"{0.65 * self.safe:.1g}")
        self.unused = {"alpha": "Newton's method chooses its own step"} if self.newton else {}
        self.adjusted = {"alpha": self.alpha, "solver": self.solver, "scaling": scaling}
        self.units = "standardised features" if scaled else "the features as they are"
        note = (
            "The steps use standardised features (set scaling=none for raw ones); w is in the file's units."
        )
        self.notes = (*data.notes, note) if setup.data and scaled and not self.newton else data.notes
