"""The real program, in real terminals, must not lose an essay."""

import signal
import sqlite3
from contextlib import closing, suppress

import pytest

from tutor.exam.essays import all_essays, draft_of
from tutor.progress.backups import list_backups
from tutor.progress.database import STORE_NAME
from tutor.progress.store import Attempt, Store

OPEN_ESSAY = """
import tutor.cli
from tutor.exam.essays import all_essays
from tutor.ui.exam.essay import practise
launch = tutor.cli._launch
tutor.cli._launch = lambda *_: launch(lambda app: practise(app, all_essays()[0]))
"""


@pytest.fixture
def essay(terminal):
    def start():
        app = terminal(before=OPEN_ESSAY)
        app.expect("saved as you type")
        return app

    return start


def draft():
    return draft_of(Store(), all_essays()[0])


def holds(files, text):
    with suppress(FileNotFoundError):  # A newer file may take this one's place.
        return any(text.encode() in path.read_bytes() for path in files)


def test_two_copies_on_one_essay_keep_both(essay):
    first, second = essay(), essay()
    first.send("A whole paragraph.")
    first.until(lambda: "A whole paragraph." in draft())
    second.send("Z")
    second.until(lambda: "Z" in draft())
    assert "A whole paragraph." in draft()


@pytest.mark.parametrize("ending", ["SIGKILL", "SIGTERM", "window"])
def test_a_sitting_of_only_essay_writing_is_backed_up_however_it_ends(essay, home, ending):
    app = essay()
    app.send("Bagging lowers the variance.")
    if ending == "SIGKILL":
        app.until(lambda: holds(list_backups(home), "the variance."))
    else:
        app.expect("the variance.")
    if ending == "window":
        app.hang_up()
    else:
        app.process.send_signal(getattr(signal, ending))
    app.wait()
    (home / STORE_NAME).write_bytes(b"junk" * 999)
    assert draft() == "Bagging lowers the variance."


def test_an_essay_is_written_and_kept_while_the_store_is_locked(essay, home):
    Store().record(Attempt("q", "a", "drill", 1))
    with closing(sqlite3.connect(home / STORE_NAME, isolation_level=None)) as locker:
        locker.execute("BEGIN EXCLUSIVE")
        app = essay()
        app.send("Written under a lock.")
        app.until(lambda: holds(home.glob("waiting-*"), "under a lock."))
        app.process.kill()
        app.wait()
    assert draft() == "Written under a lock."
