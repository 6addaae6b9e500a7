"""A setting that a lab accepts changes the run; any other is refused."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import chain
from typing import Any

from lessons.errors import InputError
from lessons.kit.params import Choice, Integer, Number, Param
from tutor.check.samples import RICH, files_for
from tutor.check.trials import Finding, LabType, playable, result, screen
from tutor.playback.player import END, Player
from tutor.playback.recipe import Recipe


def _other_values(param: Param[Any]) -> Sequence[object]:
    if isinstance(param, Choice):
        return param.options
    if isinstance(param, Number | Integer):
        any_kind: Param[Any] = param
        return [any_kind.nudge(param.default, 1), any_kind.nudge(param.default, -1), param.low, param.high]
    return [value for value in (getattr(param, "example", ""), "") if param.parse(value) != param.default]


def _signature(recipe: Recipe, n: int) -> object:
    player = Player(recipe)
    return result(player, n), player.limit, screen(player, player.reach(n) or 0)


def _effect(base: Recipe, param: Param[Any], usual: Callable[[int], object]) -> bool | None:
    """Whether some other value of the setting changes the run; None if the lab refuses them all."""
    found = None
    try:
        current = Player(base).run.adjusted.get(param.name, param.parse(base.text(param)))
    except InputError:
        return None
    for n in (6, 0, END):
        for value in (value for value in _other_values(param) if value != current):
            try:
                changed = base.set({param.name: value})
                if changed.settings != base.settings:
                    if _signature(changed, n) != usual(n):
                        return True
                    found = False
            except InputError:
                continue
    return found


def every_setting_has_an_effect_somewhere(lab: LabType) -> Iterator[Finding]:
    for param in lab.params:
        base = Recipe(lab) if lab.moves and param.name == lab.moves.param else playable(lab).set(param.when)
        with_files = (playable(lab, data=path) for path in files_for(lab, RICH))
        if not any(_effect(each, param, partial(_signature, each)) for each in chain([base], with_files)):
            yield Finding(
                f'"{param.name}"',
                f"the setting '{param.name}' never has an effect; `when` can say what it needs",
            )


def _ignored(base: Recipe, where: str) -> Iterator[Finding]:
    usual = cache(partial(_signature, base))
    for param in base.lab.params:
        if _effect(base, param, usual) is False:
            yield Finding(f'"{param.name}"', f"the setting '{param.name}' is accepted and ignored{where}")


def no_setting_is_accepted_and_ignored(lab: LabType) -> Iterator[Finding]:
    yield from _ignored(playable(lab), "")
    for path in files_for(lab, RICH):
        try:
            Player(playable(lab, data=path))
        except InputError:
            continue
        yield from _ignored(playable(lab, data=path), " with a file")
        break


RULES = [every_setting_has_an_effect_somewhere, no_setting_is_accepted_and_ignored]
