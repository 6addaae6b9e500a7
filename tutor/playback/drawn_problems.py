"""Keeps the problem that was last drawn by hand in each lab, so that closing the lab does not lose it."""

from contextlib import suppress
from typing import Any

from lessons.errors import InputError
from lessons.kit.lab import Lab
from tutor.playback.recipe import Recipe
from tutor.progress.store import Store


def keep_drawn(store: Store, recipe: Recipe) -> None:
    store.put(f"drawn:{recipe.lab.id}", dict(recipe.settings))


def last_drawn(store: Store, lab: type[Lab[Any]]) -> Recipe | None:
    settings = store.get(f"drawn:{lab.id}")
    with suppress(InputError):  # the lab may no longer take these settings
        return Recipe(lab).set(settings) if isinstance(settings, dict) else None
    return None
