"""Whatever a lab is given, it answers with a result or with a sentence."""

import random
from collections.abc import Iterator, Sequence

from lessons.errors import InputError
from lessons.kit.editing import EditArms, EditGrid, write_points
from lessons.kit.params import Choice, Integer, Number
from tutor.check.samples import AWKWARD, files_for
from tutor.check.trials import Finding, LabType, playable, result, screen, use_the_tools
from tutor.playback.player import Player
from tutor.playback.recipe import Recipe
from tutor.render.lines import text_of

LEAST_ACCEPTED = 0.7  # of the settings tried


def runs(recipe: Recipe, steps: Sequence[int] = (0, 1, 300)) -> bool:
    """Whether the lab takes this. Settings that a mixture leaves unused are dropped, as in the app."""
    try:
        player = Player(recipe, earlier=recipe)
    except InputError as error:
        if not str(error).endswith((".", "?")):
            raise ValueError(f"a refusal is a whole sentence, and this is not: {error}") from error
        return False
    use_the_tools(player, 2)
    for n in steps:
        result(player, n)
        if "\x1b" in text_of(screen(player, n)):
            raise ValueError("a control character from the learner's file reaches the screen")
    return True


def any_settings_in_range_run(lab: LabType) -> Iterator[Finding]:
    """The ends of each range, and random mixtures."""
    chance = random.Random(lab.id)
    ranges: dict[str, Sequence[object]] = {
        param.name: param.options
        if isinstance(param, Choice)
        else (param.low, param.high, Recipe(lab).default(param))
        for param in lab.params
        if isinstance(param, Choice | Number | Integer) and param.role != "runs"
    }
    trials = [{name: value} for name, values in ranges.items() for value in values if value != values[-1]]
    trials += [{name: chance.choice(values) for name, values in ranges.items()} for _ in range(6)]
    ran = sum(runs(playable(lab, chance.randrange(99)).set(settings), (0, 25)) for settings in trials)
    if ran < LEAST_ACCEPTED * len(trials):
        yield Finding("params", f"it refuses {len(trials) - ran} of {len(trials)} settings that are in range")


def every_stop_of_the_knob_runs(lab: LabType) -> Iterator[Finding]:
    if lab.knob:
        stops, name = lab.knob.stops(), lab.knob.param.name
        for stop in stops[:: len(stops) // 12 + 1]:
            if not runs(playable(lab).set({name: lab.knob.param.write(stop)}), (3,)):
                yield Finding("knob", f"the knob stops at {name} = {stop}, which the lab refuses")


def an_edited_problem_reads_back(lab: LabType) -> Iterator[Finding]:
    problem = Player(Recipe(lab)).run.editable
    if problem is None:
        return
    if isinstance(problem, EditGrid):
        values: list[object] = ["/".join(problem.rows), "S", "S#G"]
    elif isinstance(problem, EditArms):
        values = [list(problem.means), [problem.low] * 2]
    else:
        values = [write_points(problem.points[:count]) for count in (None, 2, 1)]
    taken = [runs(Recipe(lab).set({problem.setting: value})) for value in values]
    if not taken[0]:
        yield Finding("editable", "it refuses its own problem when the editor hands it back")


def awkward_files_run_or_are_refused(lab: LabType) -> Iterator[Finding]:
    taken = [runs(Recipe(lab, data=path)) for path in files_for(lab, AWKWARD)]
    if lab.file and not any(taken):
        yield Finding("file", "it refuses every sample file of its kind")


RULES = [
    any_settings_in_range_run,
    every_stop_of_the_knob_runs,
    an_edited_problem_reads_back,
    awkward_files_run_or_are_refused,
]
