"""The figures of the home and progress screens."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import cached_property
from typing import NamedTuple

from tutor.progress.store import ItemState, Store

# One lucky answer must not read as a mastered lesson.
ITEMS_FOR_MASTERY = 8


class LessonProgress(NamedTuple):
    attempts: int = 0
    correct: int = 0
    mastery: float = 0.0
    due: int = 0


class Mistake(NamedTuple):
    name: str
    lesson: str
    times: int


@dataclass
class Summary:
    attempts: int
    correct: int
    due: int
    lessons: dict[str, LessonProgress]
    week: list[tuple[date, int]]  # reviews on each of seven days; today's include the overdue
    essay_points: tuple[int, int]  # ticked at the latest try, and tried
    _find_mistakes: Callable[[], list[Mistake]] = field(repr=False, compare=False)

    @cached_property
    def mistakes(self) -> list[Mistake]:
        """Named mistakes made more than once, commonest first. Reads the whole log, so only on request."""
        return self._find_mistakes()


def summarise(store: Store, lessons: Mapping[str, Collection[str]] | None = None) -> Summary:
    """`lessons` gives each lesson's present item ids; an id also stands for its parts, as in `essay-id/3`."""
    today = store.today()
    owners = {item: lesson for lesson, items in (lessons or {}).items() for item in items}

    def owner(item: str, recorded: str) -> str | None:
        """None if the item has left the course."""
        return recorded if lessons is None else owners.get(item) or owners.get(item.rpartition("/")[0])

    current: dict[str, list[ItemState]] = defaultdict(list)
    removed: dict[str, list[ItemState]] = defaultdict(list)
    next_due: dict[str, tuple[date, str]] = {}  # a question is one review, however many parts it has
    for item, state in store.items().items():
        lesson, whole = owner(item, state.lesson), item.partition("/")[0]
        if lesson is not None and state.due:
            mine = max(state.due, today), lesson
            next_due[whole] = min(next_due.get(whole, mine), mine)
        (current[lesson] if lesson is not None else removed[state.lesson]).append(state)

    waiting = Counter(lesson for day, lesson in next_due.values() if day == today)
    progress = {
        lesson: _lesson_progress(current.get(lesson, []), removed.get(lesson, []), waiting[lesson])
        for lesson in dict.fromkeys([*(lessons or ()), *current, *removed])
    }
    states = [state for group in current.values() for state in group]
    reviews = Counter(day for day, _ in next_due.values())
    points = [state.last_score == 1 for state in states if state.kind == "essay"]
    return Summary(
        attempts=sum(lesson.attempts for lesson in progress.values()),
        correct=sum(lesson.correct for lesson in progress.values()),
        due=reviews[today],
        lessons=progress,
        week=[(day, reviews[day]) for day in (today + timedelta(days=ahead) for ahead in range(7))],
        essay_points=(sum(points), len(points)),
        _find_mistakes=lambda: _repeated_mistakes(store, owner),
    )


def _lesson_progress(current: list[ItemState], removed: list[ItemState], due: int) -> LessonProgress:
    history = [state for state in current + removed if state.kind != "essay"]
    scores = [state.last_score for state in current if state.kind != "essay"]
    return LessonProgress(
        attempts=sum(state.attempts for state in history),
        correct=sum(state.correct for state in history),
        mastery=sum(scores) / max(len(scores), ITEMS_FOR_MASTERY),
        due=due,
    )


def _repeated_mistakes(store: Store, owner: Callable[[str, str], str | None]) -> list[Mistake]:
    query = "SELECT mistake, item, lesson, count(*) FROM attempts WHERE mistake != '' GROUP BY 1, 2, 3"
    counts: Counter[tuple[str, str]] = Counter()
    for name, item, lesson, times in store.storage.read(lambda connection: list(connection.execute(query))):
        counts[name, owner(item, lesson) or lesson] += times
    return [Mistake(name, lesson, times) for (name, lesson), times in counts.most_common() if times > 1]
