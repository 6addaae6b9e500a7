"""What the quiz and the mock paper share: taking the answer to one part, by keys, mouse or typing."""

from contextlib import suppress
from functools import partial

from textual.app import ComposeResult

from lessons.errors import InputError
from lessons.questions import Choose, Order, Part
from tutor.quiz.arithmetic import Unreadable
from tutor.quiz.marking import LETTERS, choices, mark, read_picks, write_picks
from tutor.render.lines import Line
from tutor.render.question import open_options, part_prompt
from tutor.render.wrap import sentence
from tutor.ui.common.margins import centred
from tutor.ui.common.page import Key
from tutor.ui.common.scrolling import Scroll
from tutor.ui.common.typing_page import TypingPage


class AnsweringPage(TypingPage):
    def __init__(self) -> None:
        super().__init__()
        self.scroll = Scroll(self)
        self.part: Part | None = None
        self.follow = True  # keep the place where things are happening in view
        self._cursor = 0
        self.picks: list[int] = []
        self._rows: list[tuple[int, int]] = []  # where each option is

    def between(self) -> ComposeResult:
        yield from super().between()
        yield self.scroll.bar

    def answered(self, text: str) -> None:
        """Takes an answer. May raise Unreadable."""
        raise NotImplementedError

    def ask(self, part: Part | None, earlier: str = "") -> None:
        self.part, self._cursor, self.picks, self._rows, self.follow = part, 0, [], [], True
        if part is None or isinstance(part, Choose | Order):
            self.stop_typing()
            if part is not None and earlier:
                self.picks = read_picks(part, earlier)
                self._cursor = self.picks[0]
        else:
            self.start_typing(earlier, "A number, a fraction or an expression such as sqrt(2)/3")

    def submitted(self, text: str) -> None:
        try:
            self.answered(text)
        except Unreadable as error:
            raise InputError(str(error)) from error

    def add_open_part(self, lines: list[Line], width: int) -> tuple[int, int]:
        """Appends the part being answered. Gives the first and last of the lines that should be in view."""
        assert self.part is not None
        first = len(lines)
        lines += part_prompt(self.part, width, self.palette)
        if not isinstance(self.part, Choose | Order):
            reading = ""
            with suppress(Unreadable):
                reading = f"Reads as {mark(self.part, self.box.value).read_as}"
            lines += sentence(reading or "Type your answer below.", width, self.palette, "warning")
            return first, len(lines) - 1
        self._rows = []
        for option in open_options(self.part, self._cursor, self.picks, width, self.palette):
            self._rows.append((len(lines), len(lines) + len(option) - 1))
            lines += option
        return self._rows[self._cursor] if self._cursor else (first, self._rows[0][1])

    def windowed(self, lines: list[Line], focus: tuple[int, int], width: int, height: int) -> list[Line]:
        if self.follow:
            self.scroll.reveal(*focus, height)
        return self.scroll.window(centred(lines, width, self.palette), height)

    def _pick(self, part: Choose | Order, index: int) -> None:
        self._cursor, self.follow = index, True
        if isinstance(part, Choose) and not part.several:
            self.submitted(write_picks([index]))
        elif index in self.picks:
            self.picks.remove(index)
        else:
            self.picks.append(index)

    def _enter(self, part: Choose | Order) -> None:
        unfinished = len(self.picks) < len(part.steps) if isinstance(part, Order) else not part.several
        if unfinished:
            self._pick(part, self._cursor)
        elif not self.picks:
            raise InputError("Tick options with space or their letters, then press enter.")
        else:
            self.submitted(write_picks(self.picks))

    def _move(self, count: int, change: int) -> None:
        if 0 <= self._cursor + change < count:
            self._cursor, self.follow = self._cursor + change, True
        else:
            self.scrolled(change)

    def scrolled(self, rows: int) -> None:
        self.follow = False
        self.scroll.move(rows)

    def clicked(self, x: int, y: int, button: int) -> None:
        for index, (first, last) in enumerate(self._rows):
            if first <= y - 2 + self.scroll.top <= last and isinstance(self.part, Choose | Order):
                self._pick(self.part, index)
                return

    def answer_keys(self) -> list[Key]:
        part, page = self.part, self.scroll.height - 1
        keys = [
            Key("down", "↓", partial(self.scrolled, 1), "" if self.scroll.at_end else "more", "Scroll"),
            Key("up", "", partial(self.scrolled, -1)),
            Key("pagedown", "pgdn", partial(self.scrolled, page), help="Scroll by a screen"),
            Key("pageup", "", partial(self.scrolled, -page)),
        ]
        if not isinstance(part, Choose | Order):
            return [Key("enter", "enter", self.submit, "answer"), *keys] if part else keys
        count = len(choices(part))
        single = isinstance(part, Choose) and not part.several
        verb = "answer" if single else "tick" if isinstance(part, Choose) else "take next"
        letters = [
            Key(f"{LETTERS[index]} {index + 1}", "", partial(self._pick, part, index))
            for index in range(count)
        ]
        if choices(part) == ["True", "False"]:
            letters += [
                Key(letter, "", partial(self._pick, part, index)) for index, letter in enumerate("tf")
            ]
        return [
            Key("space", f"a–{LETTERS[count - 1]}", lambda: self._pick(part, self._cursor), verb),
            Key("down", "↑↓", partial(self._move, count, 1), "move", "Move; space then picks"),
            Key("up", "", partial(self._move, count, -1)),
            Key("enter", "enter", partial(self._enter, part), "choose" if single else "answer"),
            *letters,
            *keys[2:],
        ]
