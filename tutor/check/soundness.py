"""A lab must be right: its formulas add up, its presets tell the truth, and it replays exactly."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from lessons.kit.asking import Predict
from lessons.kit.charts import Plot, leaves
from lessons.kit.working import Calc, num
from lessons.questions import flatten
from tutor.check.trials import Finding, LabType, playable, result, sampled, screen, text_below, use_the_tools
from tutor.playback.player import END, Player
from tutor.playback.recipe import Recipe, read_versus
from tutor.playback.tracing import Tracer
from tutor.quiz.calculator import worked
from tutor.quiz.marking import mark, model_answer
from tutor.render.lab.prediction import asked_about
from tutor.render.lines import text_of
from tutor.render.maths import plain

MOST_LINES = 6  # of working and narration, at 80 columns
PRESET_TITLE, PRESET_TEXT = 20, 130


def replays_exactly(lab: LabType) -> Iterator[Finding]:
    first, second = Player(playable(lab, seed=3)), Player(playable(lab, seed=3))
    early = {n: screen(first, n) for n in (0, 1, 2, 7)}
    if (result(first, 600), screen(first, 600)) != (result(second, 600), screen(second, 600)):
        yield Finding("def steps", "the same seed gives two different runs")
    if any(screen(first, n) != shown for n, shown in early.items()):
        yield Finding("def steps", "an early step changes once later ones have been taken")
    result(first, 0)


def _sums(player: Player, n: int) -> Iterator[Finding]:
    asked = [ask.calc for ask in player.questions(n) if isinstance(ask, Predict)]
    for entry in [*player.view(n).working, *asked]:
        plain(entry if isinstance(entry, str) else entry.symbols or "x")
        if isinstance(entry, Calc) and np.isfinite(entry.result).all():
            scale = max([1, *(np.abs(value).max() for value in entry.values.values())])
            found, wanted = worked(entry, 17, 6), np.ravel(entry.result)[:6]
            if not np.allclose(found, wanted, rtol=1e-6, atol=1e-9 * scale):
                message = (
                    f"at step {n}, the working gives {num(found, 6)}, not the algorithm's {num(wanted, 6)}"
                )
                yield Finding(entry.expression if len(entry.expression) > 5 else "def working", message)


def formulas_add_up(lab: LabType) -> Iterator[Finding]:
    player = Player(playable(lab))
    steps = sampled(player)
    yield from next((found for n in steps if (found := list(_sums(player, n)))), [])
    if not any(isinstance(entry, Calc) for n in steps for entry in player.view(n).working):
        yield Finding("def working", "no step shows its formula in numbers")


def text_fits_and_axes_are_named(lab: LabType) -> Iterator[Finding]:
    player = Player(playable(lab))
    for n in sampled(player):
        view, lines = player.view(n), text_below(player, n)
        plots = [leaf for chart in view.charts for leaf in leaves(chart) if isinstance(leaf, Plot)]
        if not view.narration or len(lines) > MOST_LINES:
            yield Finding(
                "def narration", f"step {n} needs a narration, in {MOST_LINES} lines with its working"
            )
        if raw := re.search(r"\bnan\b|np\.|\$|\\", text_of(lines)):
            yield Finding("def narration", f"the text of step {n} shows '{raw[0]}'")
        if not all(plot.bare or (plot.x.label and plot.y.label) for plot in plots):
            yield Finding("def picture", "an axis has no name")


def predictions_are_fair(lab: LabType) -> Iterator[Finding]:
    player = Player(playable(lab))
    asked = [each for n in sampled(player) for each in asked_about(player, n)]
    for n in sampled(player)[1:7]:
        use_the_tools(player, n)
    if not asked:
        yield Finding("def question", "it asks for no prediction whose answer is new and not on the screen")
    for ask, part, *_ in asked:
        if re.search(r"@\w", part.prompt):
            yield Finding("def question", f"this prompt names a value that its Calc lacks: {part.prompt}")
        if not mark(part, model_answer(part)).right:
            yield Finding("def question", f"the right answer is marked wrong: {part.prompt}")
        old = flatten(ask.before) if isinstance(ask, Predict) and ask.before is not None else ()
        if old and mark(part, ";".join(f"{entry:.12f}" for entry in old)).right:
            yield Finding("def question", f"the old value passes for the new one: {part.prompt}")


def presets_do_what_they_say(lab: LabType) -> Iterator[Finding]:
    if not 2 <= len(lab.presets) <= 4:
        yield Finding("presets", "a lab has from two to four presets")
    for preset in lab.presets:
        player = Player(Recipe(lab).preset(preset))
        if len(preset.title) > PRESET_TITLE or len(preset.text) > PRESET_TEXT:
            yield Finding(
                preset.title,
                f"a preset's title has {PRESET_TITLE} characters at most, and its text {PRESET_TEXT}",
            )
        if not preset.claim(player.outcome()):
            yield Finding(preset.title, f"the claim of the preset '{preset.title}' is false")
        use_the_tools(player, 2)
        for n in (1, END):
            screen(player, n)
            yield from _sums(player, n)


def source_is_the_algorithm(lab: LabType) -> Iterator[Finding]:
    player = Player(playable(lab))
    run, tracer = player.run, Tracer(player.timelines[0])
    if not all(function.__module__.startswith("algorithms.") for function in [*run.rules, *run.loops]):
        yield Finding("rules", "its rules and loops must be functions of `algorithms`")
    traces = (tracer.trace(n) for n in range(1, (player.reach(40) or 0) + 1))
    if not any(trace and rule.__qualname__ in trace.values for trace in traces for rule in run.rules):
        yield Finding("rules", "none of its rules runs in the first steps")


def compares_with_its_rivals(lab: LabType) -> Iterator[Finding]:
    for rival in [*lab.rivals, lab.id]:
        player = Player(replace(playable(lab), versus=read_versus([rival])))
        if not all(screen(player, n) and player.view(n).narration for n in (0, 5)):
            yield Finding("rivals", f"the comparison with '{rival}' has no narration")


RULES = [
    replays_exactly,
    formulas_add_up,
    text_fits_and_axes_are_named,
    predictions_are_fair,
    presets_do_what_they_say,
    source_is_the_algorithm,
    compares_with_its_rivals,
]
