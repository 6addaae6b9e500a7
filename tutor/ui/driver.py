"""Textual's driver for Linux and macOS, made to outlast bad bytes, signals and a closed window."""

import asyncio
import codecs
import io
import os
import re
import select
import signal
from typing import Any

from textual._xterm_parser import BRACKETED_PASTE_END, BRACKETED_PASTE_START, XTermParser
from textual.drivers.linux_driver import LinuxDriver

from tutor.signals import on_termination

_PASTED = re.compile(
    f"(?<={re.escape(BRACKETED_PASTE_START)}).*?(?={re.escape(BRACKETED_PASTE_END)})", re.DOTALL
)


def _escapes_shown(text: str) -> str:
    """The parser would take what follows an escape inside a paste for keys, enter among them."""
    return _PASTED.sub(lambda pasted: pasted[0].replace("\x1b", "�"), text)


class _Display(io.FileIO):
    """Drops what a closed window cannot take. Textual's writer would die, and the app wait on it for ever."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError:
            return len(data)


class PosixDriver(LinuxDriver):
    def start_application_mode(self) -> None:
        assert self._file is not None
        display = io.BufferedWriter(_Display(self._file.fileno(), "w", closefd=False))
        self._file = io.TextIOWrapper(display, self._file.encoding, self._file.errors)
        self._app_loop = asyncio.get_running_loop()
        on_termination(self._leave)
        super().start_application_mode()  # type: ignore[no-untyped-call]

    def _leave(self, status: int) -> None:
        if not self._app_loop.is_closed():
            self._app_loop.call_soon_threadsafe(self._app.exit, None, status)

    def _read(self) -> bytes:
        """Empty when the window has closed, which some systems report as an error."""
        try:
            return os.read(self.fileno, 4096)
        except OSError:
            return b""

    def run_input_thread(self) -> None:
        parser, decoder = XTermParser(), codecs.getincrementaldecoder("utf-8")("replace")
        text = ""
        while not self.exit_event.is_set():
            if select.select([self.fileno], [], [], 0.1)[0]:
                if not (data := self._read()):
                    self._leave(128 + signal.SIGHUP)
                    return
                text += decoder.decode(data)
                mid_paste = text.rfind(BRACKETED_PASTE_START) > text.rfind(BRACKETED_PASTE_END)
                if text and not mid_paste:
                    for message in parser.feed(_escapes_shown(text)):
                        self.process_message(message)
                    text = ""
            for message in parser.tick():
                self.process_message(message)
