"""Finds the settings that a run does not use, so that none is accepted and then ignored."""

from collections.abc import Iterator, Mapping
from typing import Any

from lessons.errors import InputError
from tutor.playback.recipe import Recipe


class Watched(Mapping[str, Any]):
    """The values of a lab's settings, with a record of those that the lab has read."""

    def __init__(self, values: Mapping[str, Any]) -> None:
        self._values = values
        self.read: set[str] = set()

    def __getitem__(self, name: str) -> Any:
        self.read.add(name)
        return self._values[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)


def no_effect(recipe: Recipe, name: str, reason: str | None) -> InputError:
    """`reason` is the lab's own, if it gave one."""
    param = recipe.param(name)
    needs = {key: value for key, value in param.when.items() if recipe.text(recipe.param(key)) != value}
    drawn = [key for key in recipe.named("drawn") if recipe.settings.get(key) and key != name]
    replaced = recipe.named("problem", "drawn")
    if reason:
        cause = f"here, since {reason}"
    elif needs and not ((recipe.data or drawn) and needs.keys() & replaced):
        cause = "here; it has one with " + " and ".join(f"{key}={value}" for key, value in needs.items())
    elif drawn:
        cause = f"once '{drawn[0]}' is set"
    elif recipe.data:
        cause = f"on this run, whose problem comes from {recipe.data.name}"
    else:
        cause = "with the other settings as they are"
    return InputError(f"The setting '{name}' has no effect {cause}.")
