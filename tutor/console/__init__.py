"""The commands that work without the app: on a terminal, a pipe or a screen reader."""
