"""The command that `y` copies."""

import sys

import pyperclip
import pytest

from tutor.playback.quoting import command_line

COMMAND = "mltutor lab ucb1 --seed 0"


async def test_copied_is_said_only_when_the_clipboard_holds_the_command(lab, clipboard, monkeypatch):
    def no_clipboard(text):
        raise pyperclip.PyperclipException

    async with lab("ucb1") as user:
        for broken in (no_clipboard, lambda text: None):
            monkeypatch.setattr(pyperclip, "copy", broken)
            await user.press("y")
            assert "Copied" not in user.screen and COMMAND in user.screen and user.app.clipboard == COMMAND
        monkeypatch.setattr(pyperclip, "copy", clipboard.append)
        await user.press("y")
        assert f"Copied: {COMMAND}" in user.screen and clipboard[-1] == COMMAND


@pytest.mark.parametrize(
    ("word", "written"),
    [
        ("alpha=0.5", "alpha=0.5"),
        (r"C:\data\marks.csv", r"C:\data\marks.csv"),
        ("points=1,2;3,4", '"points=1,2;3,4"'),
        ("map=S.#/..G", '"map=S.#/..G"'),
        (r"C:\R&D\Ada's.csv", '"C:\\R&D\\Ada\'s.csv"'),
        ('size 5" & up', '"size 5"" & up"'),
        ("my files\\", '"my files\\\\"'),
    ],
)
def test_on_windows_a_word_is_quoted_for_cmd(word, written, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        line = command_line(["mltutor", word])
    assert line == f"mltutor {written}"
