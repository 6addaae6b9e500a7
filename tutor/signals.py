"""The signals that ask the program to end: from `kill`, a shutdown or a closed window."""

import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

_ENDING = [signal.SIGTERM] if sys.platform == "win32" else [signal.SIGTERM, signal.SIGHUP]


def on_termination(leave: Callable[[int], object]) -> None:
    """Has the first such signal call `leave` with the exit status. Later ones must not cut the saving short."""

    def handle(number: int, frame: object) -> None:
        _ignore()
        leave(128 + number)

    for number in _ENDING:
        if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, handle)


def _ignore() -> None:
    for number in _ENDING:
        signal.signal(number, signal.SIG_IGN)


@contextmanager
def closed_on_termination(resource: AbstractContextManager[object]) -> Iterator[None]:
    """Like `with resource`, but such a signal leaves the block too, and none interrupts the closing."""
    before = {number: signal.getsignal(number) for number in _ENDING}
    try:
        with resource:
            try:
                on_termination(sys.exit)
                yield
            finally:
                _ignore()
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
