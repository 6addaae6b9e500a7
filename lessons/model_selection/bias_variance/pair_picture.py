"""A rigid model beside a flexible one, and the error of a whole range of models."""

from collections.abc import Sequence
from typing import NamedTuple

from algorithms.selection.bias_variance import Terms
from lessons.kit import Axis, Curve, Integer, Mark, Panels, Plot, Points, Rings
from lessons.model_selection.bias_variance.refit_picture import BIAS, FEW, VARIANCE, Model


def _larger_part(terms: Terms) -> str:
    return "bias" if terms.bias2 > terms.variance else "variance"


class Pair(NamedTuple):
    models: Sequence[Model]  # the rigid one first
    chosen: Model  # the one of the two that the settings describe
    reach: float  # the error at which a bar is full

    def picture(self, n: int, total: str = "") -> Panels:
        """After n data sets. `total` is written in place of the chosen model's error."""
        panels = [
            each.panel(n, self.reach, total if each is self.chosen else "", bool(total))
            for each in self.models
        ]
        return Panels(panels, title=self._title(n))

    def _title(self, n: int) -> str:
        if n == 0:
            return f"A data set is {self.chosen.x.shape[1]} noisy points • of the truth. Two models will be fitted"
        if n == 1:
            return "Data set 1: both models are fitted to the same noisy points"
        if n <= FEW:
            return f"Data set {n}: the same truth with new noise. See how far each fit moves"
        rigid, flexible = (_larger_part(each.terms(n)) for each in self.models)
        if rigid == flexible:
            return f"{n} data sets: both models err more by {rigid}"
        return f"{n} data sets: the rigid model errs by {rigid}, and the flexible one by {flexible}"


def trade_off_plot(dial: Integer, sweep: Sequence[Terms], setting: int) -> Plot:
    """`sweep` has the terms at each value of the dial."""
    settings, errors = range(dial.low, dial.high + 1), [terms.error for terms in sweep]
    error = errors[setting - dial.low]
    marks: list[Mark] = [
        Curve(settings, [terms.bias2 for terms in sweep], "bias²", BIAS),
        Curve(settings, [terms.variance for terms in sweep], "variance", VARIANCE),
        Curve(settings, errors, "error", "text"),
        Points(setting, error, colour="now", glyph="●"),
        Rings(setting, error),
    ]
    top = 1.05 * max(min(max(errors), 1 + 2 * sweep[0].noise), error)
    title = f"The error is least at {dial.name} = {settings[errors.index(min(errors))]}"
    return Plot(title, Axis(dial.name, dial.low, dial.high, whole=True), Axis("MSE", 0, top), marks)
