"""Runs a lab as the rules about labs need it."""

import json
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from lessons.kit.asking import Predict
from lessons.kit.lab import Lab
from lessons.questions import Compute
from tutor.playback.player import END, Player
from tutor.playback.recipe import Recipe
from tutor.playback.results import jsonable
from tutor.playback.tracing import Tracer
from tutor.render.charts.chart import draw_chart
from tutor.render.charts.summary import describe
from tutor.render.lab.prediction import asked_about
from tutor.render.lab.working import working_lines
from tutor.render.lines import Line
from tutor.render.palette import DARK
from tutor.render.wrap import sentence

LabType = type[Lab[Any]]
TEXT_WIDTH = 78


class Finding(NamedTuple):
    clue: str  # text on the line of the lab's file to look at
    message: str


Rule = Callable[[LabType], Iterator[Finding]]


def playable(lab: LabType, seed: int = 0, data: Path | None = None) -> Recipe:
    """A lab in which the learner acts is given some moves."""
    recipe = Recipe(lab, seed=seed, data=data)
    if lab.moves is None:
        return recipe
    return recipe.set({lab.moves.param: getattr(recipe.param(lab.moves.param), "example", "")})


def text_below(player: Player, n: int) -> list[Line]:
    view = player.view(n)
    return working_lines(view.working, TEXT_WIDTH, DARK) + sentence(view.narration, TEXT_WIDTH, DARK)


def screen(player: Player, n: int) -> list[Line]:
    """Everything that a step shows, colours included. It is put into words too, in case that fails."""
    charts = player.view(n).charts
    for chart in charts:
        describe(chart)
    return [line for chart in charts for line in draw_chart(chart, 60, 16, DARK).lines] + text_below(
        player, n
    )


def use_the_tools(player: Player, n: int) -> None:
    """Traces a step and answers its questions, rightly and wildly, in case any of that fails."""
    Tracer(player.timelines[0]).trace(min(n, player.reach(n) or 0))
    for ask, part, picture, _ in asked_about(player, n):
        pictures = [picture] if picture else []
        if isinstance(ask, Predict) and ask.with_guess and isinstance(part, Compute):
            with np.errstate(all="ignore"):
                pictures += [ask.with_guess(scale * np.array(part.values)) for scale in (1, 0, -1e9)]
        for chart in pictures:
            draw_chart(chart, 60, 16, DARK)


def main_picture(player: Player, n: int) -> list[Line]:
    """As in a small window, and without its title, which may merely count the steps."""
    return draw_chart(replace(player.view(n).charts[0], title=""), 58, 16, DARK).lines


def result(player: Player, n: int) -> str:
    return json.dumps(jsonable(player.outcome(n).result), allow_nan=False)


def sampled(player: Player) -> list[int]:
    """The first steps, some later ones and the last."""
    last = player.reach(END) or 0
    return sorted({*range(min(last, 12) + 1), last // 3, last // 2, max(last - 1, 0), last})


def rows(count: int, row: Callable[[int], str]) -> str:
    return "\n".join(map(row, range(count)))
