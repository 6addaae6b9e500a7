"""What the learner chose for a run of a lab."""

from collections import ChainMap
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np
from numpy.random import Generator

from lessons.kit.params import Param
from lessons.kit.usage import Usage

T = TypeVar("T")


def _ignore(usage: Usage) -> None:
    pass


@dataclass(frozen=True)
class Setup:
    """Everything that the learner chose. `setup[ALPHA]` is the value of that parameter."""

    values: Mapping[str, Any]
    seed: int = 0
    data: Path | None = None
    target: str | None = None
    features: tuple[str, ...] | None = None
    given: frozenset[str] = frozenset()  # the names that the learner set; the others are at their defaults
    without: tuple[str, ...] = ()
    positive: str | None = None
    report: Callable[[Usage], None] = _ignore  # takes what was used of the file; the last call counts

    def __getitem__(self, param: Param[T]) -> T:
        return cast(T, self.values[param.name])

    def with_defaults(self, defaults: Mapping[str, Any]) -> "Setup":
        """Other defaults, that suit one problem. Report them in the lab's `adjusted` too."""
        unset = {name: value for name, value in defaults.items() if name not in self.given}
        return replace(self, values=ChainMap(unset, cast(dict[str, Any], self.values)))

    def rng(self, stream: int = 0) -> Generator:
        """Randomness for making the problem, apart from the randomness that its runs are given."""
        return np.random.default_rng([self.seed, 1, stream])
