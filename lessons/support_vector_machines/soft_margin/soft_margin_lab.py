"""The soft-margin lab."""

from dataclasses import replace
from typing import Any

from lessons.kit import LABELLED_POINTS, Knob, Lab, Setup
from lessons.kit.modes import LabWithModes
from lessons.support_vector_machines.problem import COST
from lessons.support_vector_machines.soft_margin.presets import PRESETS
from lessons.support_vector_machines.soft_margin.rising_price import RisingPrice
from lessons.support_vector_machines.training import SvmTraining
from lessons.views import boundary
from lessons.views.boundary import SAMPLES
from lessons.views.kernels import DEGREE, KERNEL, SCALING, SIGMA

DATASET = replace(boundary.DATASET, default="one-stray")


class SoftMargin(LabWithModes):
    title = "Soft-margin SVM"
    params = [COST, DATASET, SAMPLES, KERNEL, DEGREE, SIGMA, SCALING, LABELLED_POINTS]
    knob = Knob(COST, "final C", (0.1, 0.3, 1, 3, 10, 30, 100, 1000))
    file = "table"
    presets = PRESETS
    rivals = ["svm", "perceptron", "logistic-regression"]

    def choose_mode(self, setup: Setup) -> Lab[Any]:
        """A file is solved once, at its own C, with every step of the solver on show."""
        return SvmTraining(setup, setup[COST]) if setup.data else RisingPrice(setup)
