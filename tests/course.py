"""Helpers for testing labs and drills through the code that the app uses."""

from tutor.course.modules import find_drill, find_lab
from tutor.playback.player import END, Player
from tutor.playback.recipe import Recipe


def play(lab, upto=END, *, seed=0, data=None, **settings):
    """The outcome of a lab: its `.result`, and its last moment as `.end`."""
    return Player(Recipe(find_lab(lab), seed=seed, data=data).set(settings)).outcome(upto)


def drill(name, seed):
    return find_drill(name).draw(seed)


def write(folder, text, name="data.csv"):
    (folder / name).write_text(text, "utf-8")
    return folder / name
