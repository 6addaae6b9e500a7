"""Steps, plays and jumps through a run."""

from functools import partial

from textual import events
from textual.timer import Timer

from lessons.errors import InputError
from tutor.playback.player import END
from tutor.playback.session import Session
from tutor.ui.common.page import Key
from tutor.ui.lab.base import SessionPage

SPEEDS = (1, 2, 5, 10, 20, 100, 1000, 10_000)  # steps a second
FRAME_RATE = 20


class SteppingPage(SessionPage):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._speed = 2
        self._playing: Timer | None = None
        self.source_scroll = 0  # rows; a new step shows the lines that it ran

    @property
    def state(self) -> str:
        return f"playing {SPEEDS[self._speed]:,}/s" if self._playing else ""

    def handle(self, event: events.Key) -> bool:
        # Any key interrupts a long run, and does nothing else unless it moves or quits.
        turning = event.key in ("up", "down")  # the knob keeps the step that the run is heading for
        if (
            not (self._playing or turning)
            and self.session.interrupt()
            and event.key not in ("q", "home", "right", "left")
        ):
            self.keep_working()
            return True
        return super().handle(event)

    def on_screen_suspend(self) -> None:
        self.pause()

    def move_to(self, n: int) -> None:
        self.pause()
        self.source_scroll = 0
        self.go_to(n)

    def forward(self) -> None:
        self.pause()
        self.source_scroll = 0
        self.session.head_for_change()
        self.keep_working()

    def backward(self) -> None:
        self.move_to(self.session.player.change_before(self.session.n))

    def pause(self) -> None:
        if self._playing:
            self._playing.stop()
            self._playing = None
            self.session.interrupt()

    def _play(self) -> None:
        self.pause()
        if self.session.player.stopped(self.session.n):
            self.go_to(0)
        self._playing = self.set_interval(1 / min(SPEEDS[self._speed], FRAME_RATE), self._tick)

    def _tick(self) -> None:
        if self.session.player.stopped(self.session.n):
            self.pause()
            self.redraw()
        elif self._playing and not self.session.busy:
            if (stride := SPEEDS[self._speed] // FRAME_RATE) > 1:
                self.session.head_for(self.session.n + stride)
            else:
                self.session.head_for_change()
            self.keep_working()

    def _change_speed(self, change: int) -> None:
        self._speed = max(min(self._speed + change, len(SPEEDS) - 1), 0)
        if self._playing:
            self._play()
        else:
            self.say(f"Space plays at {SPEEDS[self._speed]:,} a second.", "text")

    def _milestone(self) -> None:
        self.pause()
        self.session.head_for_milestone()
        self.keep_working()

    def _ask_for_step(self) -> None:
        self.pause()
        self.start_typing(placeholder="Go to step…")

    def submitted(self, text: str) -> None:
        digits = text.strip().replace(",", "")
        if not digits.isdecimal() or len(digits) > 12:
            raise InputError("Type the number of a step, or press esc.")
        self.stop_typing()
        self.move_to(int(digits))

    def stepping_keys(self) -> list[Key]:
        session, milestone = self.session, self.session.player.run.milestone
        return [
            Key("right", "→", self.forward, "step", "The next step that changes something"),
            Key("left", "←", self.backward, help="The previous one"),
            Key(
                ".",
                ", .",
                lambda: self.move_to(session.n + 1),
                help="One step back or on, even if it changes nothing",
            ),
            Key(",", "", lambda: self.move_to(session.n - 1)),
            Key("space", "space", self.pause if self._playing else self._play, "play", "Play or pause"),
            Key("+ =", "+ -", partial(self._change_speed, 1), help="Play faster or slower"),
            Key("-", "", partial(self._change_speed, -1)),
            *(
                [Key("n", "n", self._milestone, help=f"The end of the next {milestone[0]}")]
                if milestone
                else []
            ),
            Key("end", "end", partial(self.move_to, END), help="Run to the end; any key interrupts"),
            Key("home", "home", partial(self.move_to, 0), help="Step 0"),
            Key("g", "g", self._ask_for_step, help="Go to a step by its number"),
        ]
