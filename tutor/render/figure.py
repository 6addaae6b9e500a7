"""A figure in a lesson or a question: a lab's own charts, at one of its steps.

The first line of a figure names the lab, then any settings, and `step=N` (or `end`), `chart=I` (or
`I,J` for two side by side), `seed=N`, `height=ROWS` and `versus=LAB` or `versus=NAME=VALUE`. The other
lines are its caption.
"""

import shlex
from collections.abc import Callable
from functools import lru_cache

from lessons.errors import InputError
from lessons.kit.charts import Chart, Panels, Plot
from tutor.course.modules import find_lab
from tutor.playback.player import END, Player
from tutor.playback.recipe import Recipe, read_versus
from tutor.render.charts.chart import natural_size
from tutor.render.charts.layout import draw_charts
from tutor.render.charts.summary import describe
from tutor.render.lines import Line
from tutor.render.palette import Palette
from tutor.render.prose.blocks import prose
from tutor.render.wrap import sentence


@lru_cache(maxsize=32)
def _charts(command: str) -> tuple[list[Chart], int]:
    name, *words = shlex.split(command)
    settings = dict(word.partition("=")[::2] for word in words)
    step, chosen, seed = settings.pop("step", "end"), settings.pop("chart", "0"), settings.pop("seed", "0")
    height, versus = settings.pop("height", "13"), settings.pop("versus", "")
    player = Player(Recipe(find_lab(name), seed=int(seed), versus=read_versus(versus.split())).set(settings))
    charts = player.view(END if step == "end" else int(step)).charts
    indices = [int(index) for index in chosen.split(",")]
    if max(indices) >= len(charts):
        raise InputError(f"The lab '{name}' has {len(charts)} charts, counted from 0.")
    return [charts[index] for index in indices], int(height)


def figure_lines(content: str, width: int, palette: Palette, flat: bool = False) -> list[Line]:
    command, _, caption = content.strip().partition("\n")
    charts, height = _charts(command)
    if flat:
        lines = [
            line for chart in charts for text in describe(chart) for line in sentence(text, width, palette)
        ]
    else:
        square = isinstance(charts[0], Plot) and charts[0].equal and not charts[0].bare
        widest = 110 if len(charts) > 1 or isinstance(charts[0], Panels) else 76
        if square and len(charts) == 1:
            widest = max(4 * height, len(charts[0].title))
        sizes = [size[0] for size in map(natural_size, charts) if size]
        panels = Panels(charts, sizes if len(sizes) == len(charts) else ())
        lines = draw_charts([panels], min(width, widest), height, palette)
    muted = palette._replace(text=palette.muted)
    return lines + (prose(caption, width, muted, flat=flat) if caption else [])


def figures(palette: Palette, flat: bool = False) -> Callable[[str, int], list[Line]]:
    return lambda content, width: figure_lines(content, width, palette, flat)
