"""An open lab: its recipe, the step on show, and the step that it is working towards."""

from collections.abc import Callable
from functools import partial
from time import perf_counter, thread_time
from typing import Literal, NamedTuple

from lessons.errors import InputError
from tutor.playback.player import END, Player
from tutor.playback.recipe import Recipe
from tutor.playback.tracing import Trace, Tracer
from tutor.playback.view import View

PREVIEW = 400  # steps worked out ahead, if that is quick, to learn how long the run is
PREVIEW_TIME = 0.03  # seconds; less after a change, which must follow its key at once
SLICE = 0.04  # seconds of work between two looks at the keyboard


class Place(NamedTuple):
    """A run and a step in it, to come back to."""

    recipe: Recipe
    n: int = 0
    caption: str = ""


class Session:
    def __init__(self, recipe: Recipe) -> None:
        self.turn, self.zoom = 0, False
        self.source: Literal["", "rule", "loop"] = ""
        self.caption = ""  # what a preset says to watch for
        self.earlier: list[Place] = []
        self._undone: list[Place] = []
        self._start(recipe)

    def restart(self, recipe: Recipe) -> None:
        """Goes to step 0 of another run. If that cannot start, nothing changes."""
        left = Place(self.recipe, self.n, self.caption)
        self._start(recipe, left.recipe)
        if self.recipe != left.recipe:
            self.earlier.append(left)
            self._undone.clear()

    def undo(self) -> None:
        """Heads back to the run and the step before the last change."""
        self._return(self.earlier, self._undone, "There is nothing to undo.")

    def redo(self) -> None:
        self._return(self._undone, self.earlier, "There is nothing to redo.")

    def _return(self, source: list[Place], opposite: list[Place], if_empty: str) -> None:
        if not source:
            raise InputError(if_empty)
        # Taken off first, so that a run whose file has gone does not bar the way to those before it.
        left, place = Place(self.recipe, self.n, self.caption), source.pop()
        self._start(place.recipe, place.recipe)
        opposite.append(left)
        self.caption = place.caption
        self.head_for(place.n)

    def _start(self, recipe: Recipe, earlier: Recipe | None = None) -> None:
        player = Player(recipe, earlier)
        until = thread_time() + (PREVIEW_TIME / 4 if earlier else PREVIEW_TIME)
        while player.length is None and player.computed < PREVIEW and thread_time() < until:
            player.reach(player.computed)
        # Fixed now, so that a step has the same header whenever it is shown.
        self.length = player.limit if player.length is None else player.length
        self.recipe, self.player, self.n, self.caption = player.recipe, player, 0, ""
        self.trace: Trace | None = Trace(set(), {}, {})
        self._tracer = Tracer(player.timelines[0])
        self._view: View | None = None
        self.passed = 0  # steps that changed nothing, and were passed over on the way here
        self._goal: Callable[[float], int | None] | None = None
        self._beyond = self._skipping = False
        self._heading = 0  # the step asked for, until it is reached

    @property
    def view(self) -> View:
        if self._view is None:
            self._view = self.player.view(self.n)
        return self._view

    @property
    def place(self) -> int:
        """The step on show or, at the end of a run, the end of any run."""
        return END if self.n and self.player.stopped(self.n) else self.n

    def turn_knob(self, direction: int) -> None:
        """Heads for the same step of the run with the knob's next value."""
        if (knob := self.player.knob) is None:
            return
        value, n = knob.param.parse(self.player.shown_value(knob.param)), self._heading or self.place
        if (turned := knob.turned(value, direction)) != value:
            self.restart(self.recipe.set({knob.param.name: knob.param.write(turned)}))
        self.head_for(n)

    @property
    def busy(self) -> bool:
        return self._goal is not None or (bool(self.source) and self.trace is None)

    def head_for(self, n: int) -> None:
        self._aim(partial(self.player.reach, max(n, 0)), beyond=n > self.player.computed)
        self._heading = n

    def head_for_change(self) -> None:
        self._aim(partial(self.player.reach_change, self.n), beyond=True)
        self._skipping = True

    def head_for_milestone(self) -> None:
        self._aim(partial(self.player.reach_milestone, self.n), beyond=False)

    def _aim(self, goal: Callable[[float], int | None], beyond: bool) -> None:
        self._goal, self._beyond, self._skipping, self._heading = goal, beyond, False, 0

    def work(self) -> None:
        """One slice of whatever remains to be done."""
        deadline = perf_counter() + SLICE
        goal, self._goal = self._goal, None  # a goal that fails is not tried again
        if goal and (n := goal(deadline)) is None:
            self._goal = goal
        elif goal and n is not None:
            self._arrive(n)
        if self.source and self.trace is None and self._goal is None:
            self.trace = self._tracer.trace(self.n, deadline)

    def interrupt(self) -> bool:
        """Stops a long run where it has got to. Says whether there was one."""
        goal, self._goal = self._goal, None
        if goal and self._beyond and self.player.computed - 1 > self.n:
            self._arrive(self.player.computed - 1)
        return goal is not None

    def _arrive(self, n: int) -> None:
        self._heading = 0
        if n != self.n:
            self.passed = n - self.n - 1 if self._skipping else 0
            self._view, self.n, self.trace = self.player.view(n), n, None
