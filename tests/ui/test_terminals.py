"""The real program in a real pseudo-terminal."""

import os
import sys

import pytest

pytest.importorskip("pty")
pytest.importorskip("termios")

from benchmarks.terminal import Terminal

COMMAND = [sys.executable, "-c", "from tutor.cli import main; main()"]


def test_ctrl_c_gives_the_terminal_back_in_the_middle_of_a_long_run():
    with Terminal(
        [*COMMAND, "lab", "ucb1", "--set", "pulls=100000", "--set", "runs=2000"], "help"
    ) as terminal:
        os.write(terminal.screen, b"\x1b[F")
        terminal.settle(0, b"working")
        os.write(terminal.screen, b"\x03")
        terminal.settle(0, b"\x1b[?1049l")
        assert terminal.process.wait(30) == 0


def test_keys_typed_ahead_arrive_in_order():
    with Terminal([*COMMAND, "lab", "gradient-descent"], "help") as terminal:
        os.write(terminal.screen, b"e\r0.9\x7f25\r")
        terminal.settle(0, b"alpha=0.25", 20)
        assert b"alpha=0.25" in terminal.output


def test_a_256_colour_terminal_gets_no_true_colour():
    with Terminal([*COMMAND, "lab", "gradient-descent"], "help", COLORTERM="") as terminal:
        assert b"38;5;" in terminal.output and b"38;2;" not in terminal.output
