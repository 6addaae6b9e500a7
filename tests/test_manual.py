"""The manual's commands, examples and links."""

import doctest
import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from tutor.cli import mltutor

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_run_and_print_what_the_page_shows(page, tmp_path, monkeypatch):
    """A `csv` block is saved under its name; a `text` block holds lines of the last command's output."""
    monkeypatch.chdir(tmp_path)
    text, output = page.read_text("utf-8"), ""
    for kind, name, body in re.findall(r"^```(\w+) ?(\S*)\n(.*?)^```", text, re.DOTALL | re.MULTILINE):
        if kind == "csv":
            Path(name).write_text(body, "utf-8")
        for line in body.splitlines():
            if kind == "sh" and re.match(r"mltutor (run|list|.*--json|.*--save)", line):
                done = CliRunner().invoke(
                    mltutor, shlex.split(line, comments=True)[1:], catch_exceptions=False
                )
                assert done.exit_code == 0, line
                output = " ".join(done.output.split())
            elif kind == "text" and output:
                assert " ".join(line.split()) in output
    for target in re.findall(r"\]\(((?!lab:|lesson:|http)[^)#]+)", text):
        assert (page.parent / target).exists(), target


def test_the_notebook_examples():
    outcome = doctest.testfile(str(ROOT / "docs/notebook.md"), module_relative=False, encoding="utf-8")
    assert outcome.attempted and not outcome.failed
