"""What the screens of a lab share: one session, worked on in slices between key presses."""

from textual.timer import Timer

from tutor.playback.session import Session
from tutor.ui.common.typing_page import TypingPage


class SessionPage(TypingPage):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._slice: Timer | None = None

    def go_to(self, n: int) -> None:
        self.session.head_for(n)
        self.keep_working()

    def keep_working(self) -> None:
        if self._slice:
            self._slice.stop()
        with self.guarded():
            self.session.work()
            if self.session.busy and self.is_active:
                self._slice = self.set_timer(0.004, self.keep_working)
        self.redraw()

    def on_screen_resume(self) -> None:
        if self.session.busy:
            self.keep_working()
