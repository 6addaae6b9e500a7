"""What the pictures of bagging and boosting share: the newest model and the vote, over a row of the models."""

from collections.abc import Sequence
from dataclasses import replace

from lessons.kit import Label, Mark, Panels, Plot, Points
from lessons.views.boundary import BoundaryView

MOST_MEMBERS = 5  # in the row at once
MOST_NAMED = 20  # points; with more there is no room for a number at each


def plane(view: BoundaryView, title: str, *marks: Mark) -> Plot:
    """No value is read off the axes, so their room goes to the points."""
    return replace(view.frame(title, *marks), equal=False, bare=True)


def member(view: BoundaryView, title: str, *marks: Mark, note: str = "") -> Plot:
    """One model in small, with a note in its middle."""
    middle = Label((view.x.low + view.x.high) / 2, (view.y.low + view.y.high) / 2, note)
    return Plot(title, view.x, view.y, [*marks, middle] if note else marks, bare=True)


def unnamed(view: BoundaryView) -> list[Points]:
    """The points without their legend, which would push one plane a row below its neighbour."""
    return [replace(points, label="") for points in view.points]


def side_by_side(views: Sequence[BoundaryView], names: Sequence[str]) -> Panels:
    """The points of two runs, before either has a model."""
    return Panels([plane(view, name, *unnamed(view)) for view, name in zip(views, names)])


def over_members(title: str, newest: Plot, vote: Plot, members: Sequence[Plot]) -> Panels:
    """The last of the members is the newest. Empty places keep the row still while it fills."""
    empty = [replace(vote, title="", marks=[])] * (MOST_MEMBERS - len(members))
    row = Panels([*members, *empty], marked=len(members) - 1 if members else None)
    return Panels([Panels([newest, vote], [4, 3]), row], [7, 3], down=True, title=title)
