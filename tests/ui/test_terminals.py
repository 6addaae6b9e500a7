"""The real program in a real pseudo-terminal."""

import os
import re
import signal
import subprocess
import sys

import pytest

from tutor.exam.essays import all_essays, draft_of
from tutor.progress.store import Store

LEFT, SELECT_LEFT, HOME, DELETE, UNDO = "\x1b[D", "\x1b[1;2D", "\x1b[H", "\x1b[3~", "\x1a"
KITTY_ALT, KITTY_CAPS_LOCK, KITTY_SHIFT_BACKSPACE = "\x1b[57443;3u", "\x1b[57358;65u", "\x1b[127;2u"

# The timer is out of reach, so a draft that is found was saved by the way out.
ESSAY = """
from tutor import cli
from tutor.exam.essays import all_essays
from tutor.ui.exam import essay
essay.SAVE_AFTER = 3600
cli.main = lambda: cli._launch(lambda tutor: essay.practise(tutor, all_essays()[0]))
"""
NOTE_CLOSING = """
import os, pathlib
from tutor.progress.store import Store
os.makedirs(os.environ["MLTUTOR_HOME"], exist_ok=True)
close = Store.close
Store.close = lambda store: (close(store), pathlib.Path(os.environ["MLTUTOR_HOME"], "closed").touch())
"""


def asking(answer):
    return f"""
from lessons.questions import Compute, Question
from tutor.quiz import picking
question = Question("What is it?", [Compute("", {answer})], "Explained.", id="gradient-step", lesson="gradient-descent")
picking.quiz_for = lambda *_: ("Quiz", [question])
"""


def pasted(text):
    return f"\x1b[200~{text}\x1b[201~"


def draft():
    with Store() as store:
        return draft_of(store, all_essays()[0])


@pytest.fixture
def essay(terminal):
    def start(before=""):
        app = terminal(before=ESSAY + before)
        app.expect("keep and leave")
        return app

    return start


def test_ctrl_c_gives_the_terminal_back_in_the_middle_of_a_long_run(terminal):
    app = terminal("lab", "ucb1", "--set", "pulls=100000", "--set", "runs=2000")
    app.expect("help")
    app.send("\x1b[F")
    app.expect("working")
    app.send("\x03")
    assert app.wait() == 0 and b"\x1b[?1049l" in app.output


def test_keys_typed_ahead_arrive_in_order(terminal):
    app = terminal("lab", "gradient-descent")
    app.expect("help")
    app.send("e\r0.9\x7f25\r")
    app.expect("alpha=0.25")


def test_a_256_colour_terminal_gets_no_true_colour(terminal):
    app = terminal("lab", "gradient-descent", COLORTERM="")
    app.expect("help")
    assert b"38;5;" in app.output and b"38;2;" not in app.output


@pytest.mark.parametrize(
    ("answer", "keys"),
    [
        (1923, f"123{LEFT}{LEFT}9"),
        (1234, f"9{HOME}{DELETE}1{pasted('23')}4"),
        ([1.5, -2], pasted("1.5\t-2")),
        ([[1, -2], [3, 4]], pasted("1\t-2\r3\t4\r")),
        (-1.5, f"\x1b[57412u1\x1b[57409u57{KITTY_SHIFT_BACKSPACE}\x1b[13;2u"),
    ],
    ids=["arrows", "paste", "vector", "matrix", "kitty"],
)
def test_an_answer_that_arrives_with_its_enter_is_marked_whole(terminal, answer, keys):
    app = terminal("quiz", "gradient-step", before=asking(answer))
    app.expect("What is it?")
    app.send(keys + "\r" * (not keys.endswith("u")))
    app.expect("Explained.")
    assert "✓ Right" in app.screen


def test_plain_mode_takes_a_matrix_pasted_as_two_lines(terminal):
    app = terminal("quiz", "gradient-step", "--plain", before=asking([[1, -2], [3, 4]]))
    app.expect("Answer:")
    app.send("1\t-2\n3\t4\n")
    app.expect("Score: 1 of 1")


@pytest.mark.parametrize(
    ("keys", "text"),
    [
        (f"abc{LEFT}{LEFT}X{pasted('Y')}Z\r", "aXYZ\nbc"),
        ("one" + pasted("\ttwo\r\nthree") + UNDO + "!" + pasted("a\tb\rc"), "one!a b\nc"),
        (f"abc{SELECT_LEFT}{SELECT_LEFT}\x03{HOME}\x16", "bcabc"),
        (f"a{KITTY_ALT}bc{KITTY_SHIFT_BACKSPACE}\x1b[32;2ud", "ab d"),
        ("a\x1b[O" + pasted("bq") + LEFT + "q", "abqq"),
        ("a" + pasted("b\x1b[31mc\rd") + "e", "ab�[31mc\nde"),
    ],
    ids=["order", "undo", "copy", "kitty", "window-not-active", "escape-in-paste"],
)
def test_an_essay_holds_what_was_typed_just_before_quitting(essay, keys, text):
    app = essay()
    app.send(keys + "\x03")
    assert app.wait() == 0 and draft() == text


def test_a_byte_that_is_not_utf8_is_shown_and_a_split_character_is_joined(essay):
    app = essay()
    app.send(b"caf\xe9 \xff \xce")
    app.expect("caf� �")
    app.send(b"\xb1\x03")
    assert app.wait() == 0 and draft() == "caf� � α"


def test_a_modifier_alone_does_not_stop_a_run(terminal):
    """A key that stops a run does nothing else, so the help opens only if the run had already stopped."""
    app = terminal("lab", "ucb1", "--set", "pulls=100000", "--set", "runs=2000")
    app.expect("help")
    app.send(f"\x1b[F{KITTY_ALT}{KITTY_CAPS_LOCK}?g7\r")
    app.until(lambda: "step 7 " in app.screen or "Keys" in app.screen)
    assert "Keys" not in app.screen


@pytest.mark.parametrize(
    "fault",
    ["essay.WritingPage.handle", "import textual._xterm_parser as p; p.XTermParser.parse_mouse_code"],
    ids=["on-a-key", "while-reading"],
)
def test_a_crash_keeps_the_draft_and_gives_a_failing_status(essay, fault):
    app = essay(f"{fault} = lambda _, event: 1 / (getattr(event, 'key', 'f2') != 'f2') and None")
    app.send("kept")
    app.expect("kept")
    app.send("\x1bOQ\x1b[<35;1;1M")
    assert app.wait() == 1 and draft() == "kept"


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_restores_the_terminal_saves_the_draft_and_closes_the_store(essay, home, name):
    import termios

    app = essay(NOTE_CLOSING)
    app.send("last words")
    app.expect("last words")
    app.process.send_signal(getattr(signal, name))
    assert app.wait() == 128 + getattr(signal, name)
    for mode in (1000, 1003, 1049, 2004):  # the mouse, the second screen and pasting
        assert app.output.rfind(b"\x1b[?%dl" % mode) > app.output.rfind(b"\x1b[?%dh" % mode)
    assert termios.tcgetattr(app.keyboard)[3] & termios.ECHO
    assert (home / "closed").exists() and draft() == "last words"


@pytest.mark.parametrize("before", ["", "import signal; signal.signal(signal.SIGHUP, signal.SIG_IGN)"])
def test_closing_the_window_saves_the_draft_and_closes_the_store(essay, home, before):
    app = essay(NOTE_CLOSING + before)
    app.send("last words")
    app.expect("last words")
    app.hang_up()
    assert app.wait() == 129 and (home / "closed").exists() and draft() == "last words"


def test_closing_the_window_ends_a_lab_that_is_still_drawing(terminal, home):
    app = terminal("lab", "ucb1", "--set", "pulls=100000", before=NOTE_CLOSING)
    app.expect("help")
    app.send("+++ ")
    app.expect("playing")
    app.hang_up()
    assert app.wait() == 129 and (home / "closed").exists()


def test_a_signal_closes_the_store_in_plain_mode(terminal, home):
    app = terminal("quiz", "gradient-step", "--plain", before=NOTE_CLOSING)
    app.expect("Answer:")
    app.process.terminate()
    assert app.wait() == 143 and (home / "closed").exists()


def test_a_small_window_says_so_until_it_grows(terminal):
    app = terminal("lesson", "ucb", size=(30, 8))
    app.expect("too small")
    app.resize(80, 24)
    app.until(lambda: "page 1 of" in app.screen and "too small" not in app.screen)
    app.resize(79, 23)
    app.expect("too small")
    app.send("D")
    app.until(lambda: "too small" not in app.screen)


def test_pipes_hold_utf8_whatever_the_code_page():
    done = subprocess.run(
        [sys.executable, "-c", asking(-2) + "from tutor.cli import main; main()", "quiz", "gradient-step"],
        input="\ufeff−2\n".encode(),
        capture_output=True,
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
    )
    assert "−2" in done.stdout.decode() and b"Score: 1 of 1" in done.stdout and b"\\N{" not in done.stdout


def test_a_16_colour_terminal_shows_walls_against_their_background(terminal):
    app = terminal("lab", "policy-iteration", TERM="xterm", COLORTERM="")
    app.expect("░")
    walls = re.findall(r"\x1b\[(\d+);(\d+)m[^\x1b]*░", app.output.decode(errors="replace"))
    assert walls and all(int(ink) + 10 != int(paper) for ink, paper in walls)
