"""The home screen: where to go next, then the course as a tree with progress."""

from collections.abc import Callable
from functools import partial

from textual.containers import Horizontal
from textual.widget import Widget

from tutor.course.bookmark import finished, last_place
from tutor.course.contents import Chapter, Lesson, all_lessons, chapters
from tutor.exam.plan import todays_plan
from tutor.progress.summary import LessonProgress
from tutor.render.lines import Line, block, meter, span, spread
from tutor.render.palette import Palette
from tutor.render.wrap import sentence
from tutor.ui.common.list_page import ListPage
from tutor.ui.common.menu import Row, text_row
from tutor.ui.common.page import Key
from tutor.ui.common.requests import (
    ChooseDrill,
    ChooseLab,
    OpenLesson,
    OpenPaper,
    OpenPractice,
    OpenProgress,
    OpenQuiz,
    OpenReview,
    OpenSearch,
    Request,
)
from tutor.ui.common.surface import Surface

ROOM_FOR_ASIDE = 100  # columns


class Home(ListPage):
    leaving = ""
    widest = 84

    def __init__(self) -> None:
        super().__init__()
        self._targets: dict[int, Lesson | Chapter] = {}
        self._stale = True
        self._aside = Surface(self._paint_aside, "aside")

    def middle(self) -> Widget:
        return Horizontal(self.menu, self._aside)

    def on_screen_suspend(self) -> None:
        self._stale = True

    def redraw(self) -> None:
        if self.is_active:
            with self.guarded():
                self._load_if_stale()
        self._aside.display = self.app.size.width >= ROOM_FOR_ASIDE
        self._aside.redraw()
        super().redraw()

    def reload(self) -> None:
        """Once the questions are loaded, it may turn out that some of those due are gone."""
        if not self._stale and self.tutor.summary().due != self._summary.due:
            self._stale = True
            self.redraw()
        self.when_idle(self._prepare)

    def _prepare(self) -> None:
        """Lays out the page that enter would open."""
        lesson, place = self._targets.get(self.menu.index), last_place(self.tutor.store)
        if self.tutor.warm and self.is_active and isinstance(lesson, Lesson):
            from tutor.ui.course.lesson import page_lines

            page_lines(lesson, place[1] if place and place[0] == lesson else 0, self.size.width, self.palette)

    def perform(self, action: Callable[[], object]) -> None:
        super().perform(action)
        self.when_idle(self._prepare)

    def _plan_rows(self) -> list[Row]:
        tutor, plan = self.tutor, todays_plan(self.tutor.store, self._summary, self._read)
        if plan is None:
            if tutor.store.exam_date():
                return []
            return [
                text_row(
                    "Set your exam date",
                    "to get a daily plan",
                    partial(tutor.open, OpenPractice(ask_for_date=True)),
                )
            ]
        when = {0: "is today", 1: "is tomorrow"}.get(plan.days, f"is in {plan.days} days")
        rows = [text_row(""), text_row(f"Today's plan: the exam {when}")]
        today = {
            state.lesson for state in tutor.store.items().values() if state.last_seen == tutor.store.today()
        }
        for lesson in (all_lessons()[name] for name in plan.read):
            text = f"{'✓' if lesson.id in self._read else '·'} Read {lesson.section} {lesson.title}"
            rows.append(text_row(text, "", partial(tutor.open, OpenLesson(lesson))))
        for lesson in (all_lessons()[name] for name in plan.revisit):
            text = f"{'✓' if lesson.id in today else '·'} Quiz {lesson.section} {lesson.title}"
            rows.append(text_row(text, "most marks to gain", partial(tutor.open, OpenQuiz(lesson.id))))
        if plan.paper:
            rows.append(text_row("· Sit a mock paper", "", partial(tutor.open, OpenPaper())))
        return rows

    def _load_if_stale(self) -> None:
        if not self._stale:
            return
        tutor, self._stale = self.tutor, False
        self._summary, self._read = tutor.summary(), finished(tutor.store)
        place = last_place(tutor.store)
        lesson, page = place or (next(iter(all_lessons().values())), 0)
        verb = "Resume" if place else "Start here"
        resume = partial(tutor.open, OpenLesson(lesson, page))
        rows = [
            text_row(f"{verb}: {lesson.section} {lesson.title}", f"page {page + 1}" if place else "", resume)
        ]
        self._targets = {0: lesson}
        if self._summary.due:
            rows.append(text_row("Review", f"{self._summary.due} due", partial(tutor.open, OpenReview())))
        rows += self._plan_rows()
        for chapter in chapters():
            rows.append(text_row(""))
            self._targets[len(rows)] = chapter
            rows.append(Row(partial(self._chapter_row, chapter), partial(tutor.open, OpenQuiz(chapter.id))))
            for lesson in chapter.lessons:
                self._targets[len(rows)] = lesson
                rows.append(Row(partial(self._lesson_row, lesson), partial(tutor.open, OpenLesson(lesson))))
        self.menu.fill(rows)

    def _progress(self, lesson: Lesson) -> LessonProgress:
        return self._summary.lessons.get(lesson.id, LessonProgress())

    def _chapter_row(self, chapter: Chapter, width: int, palette: Palette) -> list[Line]:
        read = sum(lesson.id in self._read for lesson in chapter.lessons)
        left = [span(f"{chapter.number} {chapter.title}", palette.ink("accent", bold=True))]
        return [
            spread(left, [span(f"{read}/{len(chapter.lessons)} read ", palette.ink("muted"))], width, palette)
        ]

    def _lesson_row(self, lesson: Lesson, width: int, palette: Palette) -> list[Line]:
        progress = self._progress(lesson)
        left = [
            span(
                "✓ " if lesson.id in self._read else "· ",
                palette.ink("good" if lesson.id in self._read else "faint"),
            ),
            span(f"{lesson.section:<5}", palette.ink("muted")),
            span(lesson.title, palette.ink()),
        ]
        right = [
            span(f"{progress.due} due  " if progress.due else "", palette.ink("warning")),
            *meter(progress.mastery, 10, palette, "good"),
            span(f"{progress.mastery:5.0%} " if progress.attempts else " " * 6, palette.ink("muted")),
        ]
        return [spread(left, right if width >= 44 else [], width, palette)]

    def _paint_aside(self, width: int, height: int) -> list[Line]:
        palette, target = self.palette, self._targets.get(self.menu.index)
        lines: list[Line] = []

        def section(title: str, key: str, entries: list[str]) -> None:
            lines.append([span(f"  {title}  ", palette.ink(bold=True)), span(key, palette.ink("accent"))])
            for entry in entries:
                wrapped = sentence(entry, width - 3, palette, "muted")
                lines.extend([span("  ", palette.ink()), *line] for line in wrapped)
            lines.append([])

        if isinstance(target, Lesson):
            progress = self._progress(target)
            record = (
                f"{progress.correct} of {progress.attempts} answers right"
                if progress.attempts
                else "Not yet tried"
            )
            section(target.title, "enter", ["Read" if target.id in self._read else "10–15 minutes to read"])
            section("Labs", "l", [name.replace("-", " ") for name in target.labs])
            section("Quiz", "t", [record])
            if target.drills:
                section("Drills", "d", [name.replace("-", " ") for name in target.drills])
        elif target:
            section(target.title, "enter", ["A quiz of ten questions on the whole chapter"])
        section(
            "Exam practice", "x", ["Mock papers, essays, the formula sheet, and a plan for your exam date"]
        )
        return block(lines, width, height, palette)

    def paint(self, width: int, height: int) -> list[Line]:
        self._load_if_stale()
        summary = self._summary
        record = f"{len(self._read & set(all_lessons()))}/{len(all_lessons())} lessons read"
        record += f" · {summary.correct}/{summary.attempts} right" if summary.attempts else ""
        return [self.title_bar("mltutor · machine learning, step by step", width, record)]

    def _with_lesson(self, request: Callable[[Lesson], Request]) -> None:
        target = self._targets.get(self.menu.index) or self._targets[0]
        self.tutor.open(request(target if isinstance(target, Lesson) else target.lessons[0]))

    def _chapter(self, direction: int) -> None:
        starts = [row for row, target in self._targets.items() if isinstance(target, Chapter)]
        ahead = [row for row in starts[::direction] if (row - self.menu.index) * direction > 0]
        if ahead:
            self.menu.go_to(ahead[0])
        elif direction < 0:
            self.menu.go_to(0)

    def keys(self) -> list[Key]:
        self._load_if_stale()
        tutor = self.tutor

        def quiz() -> None:
            tutor.open(OpenQuiz((self._targets.get(self.menu.index) or self._targets[0]).id))

        return [
            *(key if key.label == "enter" else key._replace(short="") for key in self.menu.keys()),
            Key("right", "←→", partial(self._chapter, 1), help="The previous or the next chapter"),
            Key("left", "", partial(self._chapter, -1)),
            Key("l", "l", partial(self._with_lesson, ChooseLab), "lab", "Open the lesson's lab"),
            Key("t", "t", quiz, "quiz", "Take its quiz"),
            Key("r", "r", partial(tutor.open, OpenReview()), "review", "Review what is due"),
            Key("x", "x", partial(tutor.open, OpenPractice()), "exam", "Mock papers, essays and your plan"),
            Key("p", "p", partial(tutor.open, OpenProgress()), "progress", "Your progress"),
            Key("d", "d", partial(self._with_lesson, ChooseDrill), help="Practise its drills"),
            Key("q", "q", tutor.exit, "quit"),
            Key("/", "/", partial(tutor.open, OpenSearch()), "search"),
        ]

    def leave(self) -> None:
        self.menu.go_to(0)
