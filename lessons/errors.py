"""Mistakes in what the learner supplied."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(Exception):
    """A setting, name or file cannot be used. The message is one sentence for the learner."""


def unknown(what: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a name that does not exist, with the nearest one that does."""
    names = {candidate.lower(): candidate for candidate in known}
    nearest = get_close_matches(name.lower(), names, n=1, cutoff=0.6 if len(names) <= 12 else 0)
    if nearest:
        return InputError(f"There is no {what} '{name}'; did you mean '{names[nearest[0]]}'?")
    return InputError(f"There is no {what} '{name}'; choose from {', '.join(names.values())}.")
