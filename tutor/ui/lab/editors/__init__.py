"""Screens for changing a lab's problem by hand."""

from lessons.errors import InputError
from lessons.kit.editing import EditArms, EditGrid, EditPoints
from tutor.playback.session import Session
from tutor.ui.common.page import Page
from tutor.ui.lab.editors.arms import ArmsEditor
from tutor.ui.lab.editors.grid import GridEditor
from tutor.ui.lab.editors.points import PointsEditor


def editor_for(session: Session) -> Page:
    match session.player.run.editable:
        case EditPoints() as points:
            return PointsEditor(session, points)
        case EditGrid() as grid:
            return GridEditor(session, grid)
        case EditArms() as arms:
            return ArmsEditor(session, arms)
        case None:
            raise InputError("This problem cannot be changed by hand; e edits its settings.")
