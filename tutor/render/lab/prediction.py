"""Finds what is fair to ask about a step, as parts that the marker knows, and writes the verdicts."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Array
from lessons.kit.asking import Pick, Predict
from lessons.kit.charts import Chart
from lessons.kit.lab import Working
from lessons.kit.rounding import MOST_UNITS
from lessons.kit.working import Calc
from lessons.questions import Choose, Compute, Mistake, Option, flatten
from tutor.playback.player import Player
from tutor.quiz.calculator import operand, worked
from tutor.render.charts.layout import draw_charts
from tutor.render.lines import text_of
from tutor.render.palette import DARK

MOST_DECIMALS, MOST_ENTRIES = 5, 6
LOOK_AHEAD = 100  # steps that change something
_TICKS = re.compile(r"^ *\S*┤|└.*\n.*", re.MULTILINE)
_NUMBER = re.compile(r"(?<![\w.])−?[0-9]+(?:\.[0-9]+)?")


class Asked(NamedTuple):
    ask: Pick | Predict
    part: Choose | Compute  # its prompt is literal text
    picture: Chart | None  # shown while it is asked, if not the picture of the step before
    formula: str = ""  # LaTeX


def next_question(player: Player, after: int) -> tuple[int, list[Asked]]:
    """The first later step that has something to ask. The list is empty when none has."""
    for _ in range(LOOK_AHEAD):
        n = player.reach_change(after) or 0
        if n <= after:
            break
        if asked := asked_about(player, n):
            return n, asked
        after = n
    return after, []


def asked_about(player: Player, n: int) -> list[Asked]:
    asked: list[Asked] = []
    picture = None
    for ask in player.questions(n):
        picture = ask.picture or picture
        if isinstance(ask, Pick) and 0 < len(set(ask.right)) < len(ask.options):
            options = [Option(text, index in ask.right) for index, text in enumerate(ask.options)]
            asked.append(Asked(ask, Choose(ask.prompt, options, shuffle=False, literal=True), picture))
        elif isinstance(ask, Predict) and (part := as_part(ask)):
            before = player.view(player.change_before(n)).charts
            if not _is_on_screen(part, [picture or before[0], *before[1:]]):
                asked.append(Asked(ask, part, picture, _formula(ask.calc, player.view(n).working)))
    return asked


def _formula(calc: Calc, working: Working) -> str:
    """The Calc's own formula, or the line above it in the working."""
    latest = ""
    for entry in working:
        latest = (entry if isinstance(entry, str) else entry.symbols) or latest
        if isinstance(entry, Calc) and entry.expression == calc.expression:
            return calc.symbols or latest
    return calc.symbols


def as_part(ask: Predict) -> Compute | None:
    """With enough decimals that the old value does not pass; None if the step changes too little for that."""
    calc, answer = ask.calc, flatten(ask.calc.result)
    if not np.isfinite(answer).all() or len(answer) > MOST_ENTRIES:
        return None
    old = None if ask.before is None else flatten(ask.before)
    unchanged = [] if old is None else [Mistake("left it unchanged", old, "This step does change it.")]
    for decimals in range(2, MOST_DECIMALS + 1):
        bare = Compute("", answer, decimals)
        digits = next((n for n in range(3, 10) if bare.near(flatten(worked(calc, n)), answer)), 10)
        part = Compute(_filled(ask, digits), answer, decimals, unchanged, _by_hand(ask, digits, bare.places))
        if part.places > MOST_DECIMALS + 1:
            return None
        if old is None or not (part.accepts(old) or part.accepts(tuple(round(x, part.places) for x in old))):
            return part
    return None


def _by_hand(ask: Predict, digits: int, places: int) -> list[Array]:
    """What the right method gives from the prompt's or the picture's values, exactly or carrying one more decimal."""
    results = []
    for calc in (ask.calc, replace(ask.calc, values={**ask.calc.values, **ask.seen})):
        exact, carried = worked(calc, digits), worked(calc, digits, decimals=places + 1)
        close = np.abs(carried - exact).max() <= MOST_UNITS * 10.0**-places  # or a guess could pass
        results += [exact, carried] if close else [exact]
    return results


def _filled(ask: Predict, digits: int) -> str:
    values = ask.calc.values
    return re.sub(
        r"@(\w+)", lambda m: operand(values[m[1]], digits, 8) if m[1] in values else m[0], ask.prompt
    )


def _is_on_screen(part: Compute, charts: Sequence[Chart]) -> bool:
    """Whether the answer is written in the prompt or the charts. A small whole number always is, by chance."""
    size = len(part.values)
    if size == 1 and part.values[0] in range(-1, 10):
        return False
    text = _TICKS.sub("", text_of(draw_charts(charts, 78, 17, DARK)))
    for line in [part.prompt, *text.split("\n")]:
        numbers = [float(number.replace("−", "-")) for number in _NUMBER.findall(line)]
        if any(part.accepts(tuple(numbers[start : start + size])) for start in range(len(numbers))):
            return True
    return False
