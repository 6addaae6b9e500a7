"""The least that a Textual app can do."""

from textual.app import App
from textual.widgets import Static


class Empty(App):
    def compose(self):
        yield Static("ready")


Empty().run()
