"""The real program in a real pseudo-terminal, with an emulator to read its screen. POSIX only."""

import fcntl
import os
import pty
import select
import struct
import subprocess
import sys
import termios
from time import monotonic

import pyte

PATIENCE = 90  # seconds; only a failing test waits this long


class Terminal:
    def __init__(self, *words, size=(80, 24), before="", **environment):
        """Starts `mltutor WORDS`. `before` is Python that the process runs first."""
        self.keyboard, line = pty.openpty()
        self.output, self._screen = b"", pyte.Screen(*size)
        self._stream = pyte.ByteStream(self._screen)
        self.resize(*size)
        inherited = {name: value for name, value in os.environ.items() if name not in ("COLUMNS", "LINES")}
        # Owning the terminal is what brings a process its SIGWINCH and SIGHUP.
        own = "import fcntl, termios; fcntl.ioctl(0, termios.TIOCSCTTY, 0)"
        self.process = subprocess.Popen(
            [sys.executable, "-c", f"{own}\n{before}\nfrom tutor.cli import main; main()", *map(str, words)],
            stdin=line,
            stdout=line,
            stderr=line,
            env=inherited | {"TERM": "xterm-256color"} | environment,
            start_new_session=True,
        )
        os.close(line)

    @property
    def screen(self):
        return "\n".join(row.rstrip() for row in self._screen.display)

    def send(self, keys):
        """Text or bytes, in one write, so that they arrive together."""
        os.write(self.keyboard, keys.encode() if isinstance(keys, str) else keys)

    def resize(self, columns, rows):
        self._screen.resize(rows, columns)
        fcntl.ioctl(self.keyboard, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))

    def _read(self):
        """False when the program has let go of the terminal."""
        if select.select([self.keyboard], [], [], 0.1)[0]:
            try:
                data = os.read(self.keyboard, 1 << 16)
            except OSError:
                return False
            self.output += data
            self._stream.feed(data)
            return bool(data)
        return True

    def until(self, condition):
        deadline = monotonic() + PATIENCE
        while not condition():
            assert self._read() and monotonic() < deadline, f"The screen stayed at:\n{self.screen}"

    def expect(self, text):
        """Waits until the text is on the screen."""
        self.until(lambda: text in self.screen)

    def hang_up(self):
        """Closes the window."""
        os.close(self.keyboard)
        self.keyboard = None

    def wait(self):
        """Reads to the end, and gives the exit status."""
        deadline = monotonic() + PATIENCE
        while self.keyboard is not None and self._read():
            assert monotonic() < deadline, f"Still running, at:\n{self.screen}"
        return self.process.wait(PATIENCE)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        if self.keyboard is not None:
            self.hang_up()
