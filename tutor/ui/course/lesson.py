"""A lesson, one page at a time."""

from functools import partial

from textual.app import ComposeResult

from tutor.course.bookmark import last_place, remember_place
from tutor.course.contents import Lesson, all_lessons
from tutor.course.pages import pages_of
from tutor.render.lines import Line
from tutor.render.markdown import markdown
from tutor.render.palette import Palette
from tutor.ui.common.margins import centred, text_width
from tutor.ui.common.menu_page import MenuPage
from tutor.ui.common.page import Key, Page
from tutor.ui.common.requests import ChooseDrill, ChooseLab, OpenLesson, OpenQuiz
from tutor.ui.common.scrolling import Scroll


def page_lines(lesson: Lesson, number: int, width: int, palette: Palette) -> list[Line]:
    """A page for a window of this width. It is cached, so asking early makes it instant later."""
    pages = pages_of(lesson)
    page = pages[max(min(number, len(pages) - 1), 0)]
    return markdown(f"## {page.title}\n{page.markdown}", text_width(width), palette)


class LessonPage(Page):
    def __init__(self, lesson: Lesson, page: int | None = None) -> None:
        super().__init__()
        self.lesson, self.pages, self.scroll = lesson, pages_of(lesson), Scroll(self)
        self._wanted, self.page = page, 0

    def between(self) -> ComposeResult:
        yield from super().between()
        yield self.scroll.bar

    def on_mount(self) -> None:
        place = last_place(self.tutor.store)
        resumed = place[1] if place and place[0] == self.lesson else 0
        self._turn_to(resumed if self._wanted is None else self._wanted)

    def _turn_to(self, page: int) -> None:
        self.page = max(min(page, len(self.pages) - 1), 0)
        self.scroll.top = self.scroll.length = 0
        self.call_after_refresh(remember_place, self.tutor.store, self.lesson, self.page, self._on_last)
        self.when_idle(lambda: page_lines(self.lesson, self.page + 1, self.size.width, self.palette))

    @property
    def _on_last(self) -> bool:
        return self.page == len(self.pages) - 1

    def paint(self, width: int, height: int) -> list[Line]:
        lines = page_lines(self.lesson, self.page, width, self.palette)
        dots = "".join("●" if index == self.page else "·" for index in range(len(self.pages)))
        place = f"{dots}  page {self.page + 1} of {len(self.pages)}"
        title = self.title_bar(f"{self.lesson.section} {self.lesson.title}", width, place)
        return [
            title,
            [],
            *self.scroll.window(centred(lines, width, self.palette), height - 2),
        ]

    def _forward(self) -> None:
        """The rest of a long page comes before the next one, so that nothing is skipped."""
        if not self.scroll.at_end:
            self.scroll.move(self.scroll.height - 2 or 1)
        elif not self._on_last:
            self._turn_to(self.page + 1)
        else:
            self.say(
                "That is the end: t takes the quiz, l opens the lab, and n goes to the next lesson.", "good"
            )

    def _next_lesson(self) -> None:
        lessons = list(all_lessons().values())
        following = lessons[(lessons.index(self.lesson) + 1) % len(lessons)]
        self.tutor.back(partial(self.tutor.open, OpenLesson(following, 0)))

    def _contents(self) -> None:
        entries = [(page.title, "", partial(self._turn_to, index)) for index, page in enumerate(self.pages)]
        self.tutor.open(MenuPage(self.lesson.title, entries))

    def keys(self) -> list[Key]:
        tutor, lesson = self.tutor, self.lesson
        return [
            Key(
                "right space enter",
                "→",
                self._forward,
                "next" if self.scroll.at_end else "more",
                "The rest of this page, then the next",
            ),
            Key("left", "←", lambda: self._turn_to(self.page - 1), "back", "The previous page"),
            Key("l", "l", partial(tutor.open, ChooseLab(lesson)), "lab", "Open the lab"),
            Key("t", "t", partial(tutor.open, OpenQuiz(lesson.id)), "quiz", "Take the quiz"),
            Key(
                "d",
                "d",
                partial(tutor.open, ChooseDrill(lesson)),
                "drill" if lesson.drills else "",
                "Practise a drill",
            ),
            Key("n", "n", self._next_lesson, "next lesson" if self._on_last else "", "The next lesson"),
            Key("c", "c", self._contents, "contents", "This lesson's pages"),
            Key("home", "home", lambda: self._turn_to(0), help="The first page"),
            Key("end", "end", lambda: self._turn_to(len(self.pages)), help="The last page"),
            *(key._replace(short="") for key in self.scroll.keys()),
        ]

    def scrolled(self, rows: int) -> None:
        self.scroll.move(rows)
