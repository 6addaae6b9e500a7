"""Plays a recipe: one run, or two in lockstep with their curves overlaid."""

import math
from dataclasses import replace
from time import perf_counter
from typing import Any

import numpy as np

from algorithms.errors import Unsolvable
from lessons.errors import InputError
from lessons.kit.lab import Questions
from lessons.kit.moment import Ending
from lessons.kit.params import Param
from lessons.kit.presets import Outcome
from lessons.kit.usage import Usage
from tutor.playback.comparison import compared
from tutor.playback.recipe import Recipe
from tutor.playback.timeline import Timeline
from tutor.playback.unused import Watched, no_effect
from tutor.playback.view import View, view_of

END = 10**12


def _runs(recipe: Recipe, values: Watched) -> int:
    return next((int(values[name]) for name in recipe.named("runs")), 1)


def _start(recipe: Recipe) -> tuple[Timeline, set[str]]:
    """The run, and which of the settings that it was given, and of its knob, it does not use."""
    reports: list[Usage] = []
    setup = recipe.setup()
    values = Watched(setup.values)
    try:
        with np.errstate(all="ignore"):
            run = recipe.lab(replace(setup, values=values, report=reports.append))
            timeline = Timeline(run, recipe.seed, _runs(recipe, values), reports[-1] if reports else None)
    except Unsolvable as error:
        raise InputError(str(error)) from error
    given = {name for name, text in recipe.settings.items() if text}
    if run.knob and run.knob.param.name not in run.adjusted:
        given.add(run.knob.param.name)
    if given - values.read:  # a lab may read a setting only when it takes or shows a step
        view_of(timeline, 0)
        view_of(timeline, timeline.reach(1) or 0)
    return timeline, given - (values.read - run.unused.keys())


class Player:
    def __init__(self, recipe: Recipe, earlier: Recipe | None = None) -> None:
        """A setting with no effect is refused, or dropped if it is only left over from `earlier`."""
        self.recipe, self.rival = recipe, recipe.rival()
        timeline, unused = _start(recipe)
        self.timelines, self.run = [timeline], timeline.run
        self.knob = None if self.run.knob and self.run.knob.param.name in unused else self.run.knob
        unused &= recipe.settings.keys()
        if self.rival and recipe.versus:
            other, unused_there = _start(self.rival)
            self.timelines.append(other)
            own = {self.rival.param(name).name for name in recipe.versus.settings}
            unused -= self.rival.settings.keys() - own - unused_there
            if own & unused_there and not (earlier and earlier.versus == recipe.versus):
                name = min(own & unused_there)
                raise no_effect(self.rival, name, other.run.unused.get(name))
        for name in sorted(unused):
            if not (earlier and earlier.settings.get(name) == recipe.settings[name]):
                raise no_effect(recipe, name, self.run.unused.get(name))
        self.recipe = replace(recipe, settings={k: v for k, v in recipe.settings.items() if k not in unused})
        self.limit = max(timeline.run.limit for timeline in self.timelines)
        self.reach(0)

    @property
    def computed(self) -> int:
        return min([line.computed for line in self.timelines if line.stopped is None] or [self.length or 0])

    @property
    def length(self) -> int | None:
        """The number of steps, once that is known."""
        if any(timeline.stopped is None for timeline in self.timelines):
            return None
        return max(timeline.computed for timeline in self.timelines)

    def stopped(self, n: int) -> Ending | None:
        timeline = self.timelines[0]
        return timeline.ending(timeline.moment(n)) if n == self.length else None

    def reach(self, n: int, deadline: float = math.inf) -> int | None:
        """Works towards step n. Gives the step arrived at, or None when out of time."""
        arrived = [timeline.reach(n, deadline) for timeline in self.timelines]
        return None if None in arrived else max(step or 0 for step in arrived)

    def reach_milestone(self, after: int, deadline: float = math.inf) -> int | None:
        """Works towards the end of the next episode, round or whatever else the lab counts."""
        timeline, (_, name) = self.timelines[0], self.run.milestone or ("", "")
        while (n := timeline.history.next_report(name, after)) is None and timeline.stopped is None:
            if timeline.reach(timeline.computed + 20, deadline) is None:
                return None
        return self.reach(END if n is None else n, deadline)

    def reach_change(self, after: int, deadline: float = math.inf) -> int | None:
        """Works towards the next step that changes something in either run, or else the last."""
        while True:
            found = [n for line in self.timelines if (n := line.changed.find(True, after + 1)) > 0]
            if found or self.length is not None:
                return self.reach(min(found, default=END), deadline)
            if self.reach(self.computed, deadline) is None or perf_counter() > deadline:
                return None

    def change_before(self, n: int) -> int:
        return max(0, *(line.changed.rfind(True, 0, n) for line in self.timelines))

    def view(self, n: int) -> View:
        first, *rival = self.timelines
        return compared(first, rival[0], n, self.names()) if rival else view_of(first, n)

    def questions(self, n: int) -> Questions:
        """What the first run asks about step n."""
        moment = self.timelines[0].moment(n)
        with np.errstate(all="ignore"):
            return self.run.question(moment) if 0 < n == moment.n else ()

    def shown_value(self, param: Param[Any], run: int = 0) -> str:
        """A setting as the run uses it, which is not always its default."""
        recipe, adjusted = self.rival if run and self.rival else self.recipe, self.timelines[run].run.adjusted
        if param.name in adjusted and param.name not in recipe.settings:
            return param.write(adjusted[param.name])
        return recipe.text(param)

    def names(self) -> tuple[str, str]:
        """What tells the two runs of a comparison apart."""
        first, second = self.recipe, self.rival or self.recipe
        if first.lab is not second.lab:
            return first.lab.id, second.lab.id
        differing = [param for param in first.lab.params if first.text(param) != second.text(param)]
        symbols = {knob.param.name: knob.symbol} if (knob := first.lab.knob) and knob.symbol else {}
        names = [
            ", ".join(
                f"{symbols.get(p.name, p.name)} = {self.shown_value(p, run) or 'default'}" for p in differing
            )
            for run in (0, len(self.timelines) - 1)
        ]
        return names[0][:24] or "A", names[1][:24] or "B"

    def outcome(self, n: int = END) -> Outcome:
        outcome = None
        for timeline in reversed(self.timelines):
            end = timeline.moment(n)
            with np.errstate(all="ignore"):
                outcome = Outcome(end, timeline.run.result(end), outcome)
        assert outcome is not None
        return outcome
