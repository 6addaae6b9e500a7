"""Shows a file in Textual's Markdown widget when a key is pressed."""

import sys
from pathlib import Path

from textual.app import App
from textual.containers import VerticalScroll
from textual.widgets import Markdown, Static


class Reader(App):
    def compose(self):
        yield VerticalScroll(Static("ready"))

    def on_key(self):
        self.query_one(VerticalScroll).mount(Markdown(Path(sys.argv[1]).read_text("utf-8")))


Reader().run()
