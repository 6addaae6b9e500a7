"""Screens for changing a lab's problem by hand."""

from typing import TYPE_CHECKING

from lessons.kit.editing import EditArms, EditGrid, EditPoints
from lessons.kit.errors import InputError
from tutor.playback.session import Session
from tutor.ui.editors.arms import ArmsEditor
from tutor.ui.editors.grid import GridEditor
from tutor.ui.editors.points import PointsEditor

if TYPE_CHECKING:
    from tutor.ui.app import Tutor


def show(tutor: "Tutor", session: Session) -> None:
    match session.player.run.editable:
        case EditPoints() as points:
            tutor.open(PointsEditor(session, points))
        case EditGrid() as grid:
            tutor.open(GridEditor(session, grid))
        case EditArms() as arms:
            tutor.open(ArmsEditor(session, arms))
        case None:
            raise InputError("This problem cannot be changed by hand; e edits its settings.")
