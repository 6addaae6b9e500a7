"""What one screen asks for in order to open another, which it then need not import."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from lessons.questions import LabLink
    from tutor.course.contents import Lesson
    from tutor.playback.session import Session


class OpenLesson(NamedTuple):
    lesson: Lesson
    page: int | None = None  # by default, where the learner left off


class OpenSearch(NamedTuple):
    """Lessons, labs and terms."""


class OpenFormulas(NamedTuple):
    """The formula sheet."""


class OpenGlossary(NamedTuple):
    """The glossary of symbols."""


class OpenProgress(NamedTuple):
    """Mastery, the week ahead and repeated mistakes."""


class OpenHelp(NamedTuple):
    keys: list[tuple[str, str]]  # each key's label, and what it does


class OpenQuiz(NamedTuple):
    name: str  # the id of a lesson, a chapter or a drill
    seed: int | None = None


class ChooseDrill(NamedTuple):
    lesson: Lesson


class OpenReview(NamedTuple):
    """Whatever is due."""


class OpenPractice(NamedTuple):
    ask_for_date: bool = False


class OpenPaper(NamedTuple):
    seed: int | None = None


class OpenLab(NamedTuple):
    lab: str | LabLink | Session


class ChooseLab(NamedTuple):
    lesson: Lesson


class OpenPredict(NamedTuple):
    session: Session


class OpenSettings(NamedTuple):
    session: Session
    selected: int = 0


class OpenCompare(NamedTuple):
    session: Session


class OpenFiles(NamedTuple):
    session: Session


class OpenEditor(NamedTuple):
    session: Session


Request = (
    OpenLesson
    | OpenSearch
    | OpenFormulas
    | OpenGlossary
    | OpenProgress
    | OpenHelp
    | OpenQuiz
    | ChooseDrill
    | OpenReview
    | OpenPractice
    | OpenPaper
    | OpenLab
    | ChooseLab
    | OpenPredict
    | OpenSettings
    | OpenCompare
    | OpenFiles
    | OpenEditor
)
