"""`mltutor run`: a lab without the app."""

from typing import Any

from lessons.kit.presets import Outcome
from lessons.kit.usage import Usage
from lessons.kit.working import count, num
from tutor.console.output import chart_palette, columns, print_json, print_lines
from tutor.playback.player import END, Player
from tutor.playback.recipe import Recipe
from tutor.playback.results import jsonable
from tutor.playback.timeline import Timeline

FIRST_STEPS, LAST_STEPS = 30, 2
ENDINGS = {"finished": "Finished", "incomplete": "Incomplete", "diverged": "Diverged"}


def _data(usage: Usage) -> dict[str, Any]:
    return {
        "rows": usage.rows,
        "target": usage.target or None,
        "features": usage.features,
        "left_out": list(usage.left_out),
        "positive": usage.positive or None,
    }


def _report(recipe: Recipe, outcome: Outcome, timeline: Timeline) -> dict[str, Any]:
    used = {name: value for name, value in timeline.run.adjusted.items() if name not in recipe.settings}
    usage = timeline.usage
    notes = [
        *timeline.run.notes,
        timeline.trouble,
        timeline.shortfall(outcome.end),
        usage.summary() if usage else "",
    ]
    return {
        "lab": recipe.lab.id,
        "params": {**recipe.setup().values, **used},
        "seed": recipe.seed,
        **({"data": _data(usage)} if usage else {}),
        "steps": outcome.end.n,
        "stopped": timeline.ending(outcome.end) or "limit",
        "result": outcome.result,
        "notes": [note for note in notes if note],
    }


def run_as_json(recipe: Recipe, steps: int | None) -> None:
    player = Player(recipe)
    outcome = player.outcome(END if steps is None else steps)
    reports = [
        _report(each, end, line)
        for each, end, line in zip((recipe, player.rival), (outcome, outcome.rival), player.timelines)
        if each and end
    ]
    print_json(reports[0] | ({"versus": reports[1]} if len(reports) > 1 else {}))


def _written(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_written(entry)}" for key, entry in value.items()) + "}"
    if isinstance(value, list):
        return "(" + ", ".join(map(_written, value)) + ")"
    return num(value, 6) if isinstance(value, float) else "undefined" if value is None else str(value)


def run_as_text(recipe: Recipe, steps: int | None, plain: bool) -> None:
    """Prints the working of every step asked for; of a run to its end, the first and the last few."""
    from tutor.render.charts.layout import draw_charts
    from tutor.render.charts.summary import describe
    from tutor.render.lab.working import working_lines
    from tutor.render.palette import DARK
    from tutor.render.wrap import sentence

    player, width = Player(recipe), columns()

    def say(text: str) -> None:
        print_lines(sentence(text, width, DARK) or [[]])

    def explain(n: int) -> None:
        view = player.view(n)
        print(f"\nstep {n}")
        print_lines(working_lines(view.working, width, DARK) + sentence(view.narration, width, DARK))

    if usage := player.timelines[0].usage:
        print(usage.summary())
    say("\n".join([" · ".join(filter(None, [recipe.lab.title, player.run.subject])), *player.run.notes]))
    n = 0
    while n <= (FIRST_STEPS if steps is None else steps) and player.reach(n) == n:
        explain(n)
        n += 1
    last = player.reach(END if steps is None else steps) or 0
    if last - LAST_STEPS >= n:
        say(f"\n… {count(last - LAST_STEPS + 1 - n, 'step')} not shown; --steps N prints every step up to N.")
    for later in range(max(n, last - LAST_STEPS + 1), last + 1):
        explain(later)
    print()
    charts = player.view(last).charts
    if plain:
        say("\n".join(line for chart in charts for line in describe(chart)))
    else:
        print_lines(draw_charts(charts, width, 18, chart_palette()), colour=True)
    outcome = player.outcome(last)
    for name, end, timeline in zip(player.names(), (outcome, outcome.rival), player.timelines):
        if end:
            how = ENDINGS.get(timeline.ending(end.end) or "", "Stopped")
            whose = f"{name}: " if player.rival else ""
            say(f"\n{whose}{how} after {count(end.end.n, 'step')}.")
            for key, value in jsonable(end.result).items():
                text = _written(value)
                say(f"{key} = {text if len(text) <= 1500 else text[:1500] + '… (--json gives all of it)'}")
