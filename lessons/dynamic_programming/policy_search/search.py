"""The steps of policy search, each with the earlier trials that the picture lists."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from algorithms.planning.policy_search import Trial

PAGE = 8  # policies listed at once


class Numbered(NamedTuple):
    number: int  # from 1
    trial: Trial


class Search(NamedTuple):
    page: tuple[Numbered, ...]  # the trials of the present page, the latest last
    best: Numbered | None
    old_best: Numbered | None  # before the latest trial

    @property
    def last(self) -> Trial:
        return self.page[-1].trial


NOT_STARTED = Search((), None, None)


def searches(trials: Iterable[Trial]) -> Iterator[Search]:
    search = NOT_STARTED
    for number, trial in enumerate(trials, 1):
        latest, page = Numbered(number, trial), search.page if len(search.page) < PAGE else ()
        search = Search((*page, latest), latest if trial.record else search.best, search.best)
        yield search
