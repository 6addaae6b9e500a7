"""When an item comes back: study days, FSRS, and the last days before an exam."""

from datetime import UTC, date, datetime, time, timedelta
from functools import cache
from typing import TYPE_CHECKING, NamedTuple
from zlib import crc32

if TYPE_CHECKING:
    from fsrs import Scheduler

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
ROLLOVER = timedelta(hours=4)
LONGEST_INTERVAL = 21
FINAL_DAYS = 5


class Memory(NamedTuple):
    """What FSRS knows of an item. Days are `date.toordinal()` of study days."""

    stability: float
    difficulty: float
    due: int


def now() -> datetime:
    return datetime.now().astimezone()


def microseconds(moment: datetime) -> int:
    return (moment.astimezone(UTC) - EPOCH) // timedelta(microseconds=1)


def study_day(moment: datetime) -> date:
    """The day by the moment's own wall clock, with the small hours counted as the evening before."""
    return (moment - ROLLOVER).date()


@cache
def _scheduler() -> "Scheduler":
    from fsrs import Scheduler

    return Scheduler(
        learning_steps=(), relearning_steps=(), maximum_interval=LONGEST_INTERVAL, enable_fuzzing=False
    )


def review(memory: Memory | None, last_seen: int, day: int, score: float, hinted: bool) -> Memory:
    """The memory of an item after an answer on `day`."""
    # Imported here because start-up only reads the schedule.
    from fsrs import Card, Rating, State

    rating = Rating.Again if score < 0.5 else Rating.Hard if score < 1 or hinted else Rating.Good
    # FSRS counts whole 24-hour periods, so it is shown the same hour of every study day.
    moment = datetime.combine(date.fromordinal(day), time(), UTC)
    if memory is None:
        card = Card(card_id=0, due=moment)
    else:
        before = moment - timedelta(days=max(day - last_seen, 0))
        card = Card(0, State.Review, None, memory.stability, memory.difficulty, moment, before)
    card, _ = _scheduler().review_card(card, rating, moment)
    assert card.stability is not None and card.difficulty is not None
    due = day + 1 if rating == Rating.Again else card.due.toordinal()
    if memory is not None and day == last_seen:
        # Repeating an answer just seen proves little, so it never puts the review off.
        due = min(due, memory.due)
    return Memory(card.stability, card.difficulty, due)


def before_exam(item: str, due: int, first_seen: int, last_seen: int, exam: int) -> int:
    """The due day, brought into the final days if it would fall on the exam or after it."""
    if due < exam:
        return due
    spread = crc32(item.encode())
    final_review = exam - 1 - spread % FINAL_DAYS
    if last_seen < final_review:
        return final_review
    days_left = exam - 1 - last_seen
    if first_seen == last_seen and days_left > 0:
        return exam - 1 - spread % days_left
    # It has had its final review. Asking again after each one would pile the whole course on the last day.
    return due
