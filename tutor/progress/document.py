"""The export format."""

from datetime import date, datetime, timedelta
from typing import Annotated, Any, Literal, Self, cast

from msgspec import Meta, Struct

from tutor.progress.log import Entry
from tutor.progress.schedule import EPOCH, microseconds

FORMAT = "mltutor-progress"
VERSION = 1

# These names are printed, so they may hold no terminal escape.
Name = Annotated[str, Meta(pattern=r"\A[^\x00-\x1f\x7f-\x9f]*\Z")]
Moment = Annotated[datetime, Meta(tz=True)]
Kind = Literal["question", "drill", "prediction", "essay"]


def moment(at: int) -> datetime:
    return EPOCH + timedelta(microseconds=at)


def _check_years(*days: date) -> None:
    """Days at the calendar's ends leave no room to add an interval or change time zone."""
    if not all(1900 < day.year < 9000 for day in days):
        raise ValueError("the date is out of range")


class Header(Struct):
    format: str
    version: int


class LoggedAttempt(Struct, gc=False):
    id: Name
    at: Moment
    day: date
    item: Name
    lesson: Name
    kind: Kind
    score: Annotated[float, Meta(ge=0, le=1)]
    mistake: Name
    hinted: bool

    def __post_init__(self) -> None:
        _check_years(self.at, self.day)

    @classmethod
    def of(cls, entry: Entry) -> Self:
        at, day = moment(entry.at), date.fromordinal(entry.day)
        what = entry.item, entry.lesson, cast(Kind, entry.kind)
        return cls(entry.id, at, day, *what, entry.score, entry.mistake, bool(entry.hinted))

    def entry(self) -> Entry:
        when = microseconds(self.at), self.day.toordinal()
        return Entry(self.id, *when, self.item, self.lesson, self.kind, self.score, self.mistake, self.hinted)


class Setting(Struct):
    value: Any
    at: Moment

    def __post_init__(self) -> None:
        _check_years(self.at)


class Document(Header):
    attempts: list[LoggedAttempt]
    state: dict[Name, Setting]
