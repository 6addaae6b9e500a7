"""Runs a program in a real pseudo-terminal, and times its output. POSIX only."""

import fcntl
import os
import pty
import select
import struct
import subprocess
import termios
from time import perf_counter

RIGHT, LEFT, UP, DOWN, HOME, END = (b"\x1b[" + bytes([letter]) for letter in b"CDABHF")


class Terminal:
    def __init__(self, command, ready, **environment):
        """Starts the program at 100×30. `started` is the time until it has shown `ready` and gone quiet."""
        self.screen, line = pty.openpty()
        fcntl.ioctl(line, termios.TIOCSWINSZ, struct.pack("HHHH", 30, 100, 0, 0))
        environment = os.environ | {"TERM": "xterm-256color", "COLORTERM": "truecolor"} | environment
        begun = perf_counter()
        self.process = subprocess.Popen(command, stdin=line, stdout=line, stderr=line, env=environment)
        os.close(line)
        self.started = self.settle(0.15, ready.encode()) - begun

    def settle(self, quiet, wanted=b"", patience=60.0):
        """The time of the last output before a silence."""
        seen, last = b"", None
        while select.select([self.screen], [], [], quiet if seen and wanted in seen else patience)[0]:
            seen += os.read(self.screen, 1 << 16)
            last = perf_counter()
        if last is None or wanted not in seen:
            raise TimeoutError(f"{self.process.args} showed no {wanted!r}")
        self.output = seen
        return last

    def press(self, keys, quiet=0.05):
        """Seconds from the key to the settled screen."""
        begun = perf_counter()
        os.write(self.screen, keys)
        return self.settle(quiet) - begun

    def usage(self):
        """CPU seconds so far, and resident megabytes. Linux only."""
        with open(f"/proc/{self.process.pid}/stat") as file:
            fields = file.read().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK"), int(fields[21]) * 4096 / 1e6

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self.screen)
