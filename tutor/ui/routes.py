"""Opens the screen that a request asks for.

Each screen is imported when it is first asked for, so that the home screen waits for neither NumPy nor plotext.
"""

from functools import partial
from typing import assert_never

from lessons.errors import InputError
from tutor.ui.common import requests
from tutor.ui.common.host import Host
from tutor.ui.common.menu_page import MenuPage
from tutor.ui.common.text_page import HelpPage


def resolve(tutor: Host, request: requests.Request) -> None:
    match request:
        case requests.OpenHelp(keys):
            tutor.open(HelpPage(keys))
        case requests.OpenLesson(lesson, page):
            from tutor.ui.course.lesson import LessonPage

            tutor.open(LessonPage(lesson, page))
        case requests.OpenSearch():
            from tutor.ui.course.search import SearchPage

            tutor.open(SearchPage())
        case requests.OpenFormulas():
            from tutor.ui.course.sheets import formula_page

            tutor.open(formula_page())
        case requests.OpenGlossary():
            from tutor.ui.course.sheets import glossary_page

            tutor.open(glossary_page())
        case requests.OpenProgress():
            from tutor.ui.course.progress import ProgressPage

            tutor.open(ProgressPage(tutor.store))
        case requests.OpenQuiz(name, seed):
            from tutor.quiz.picking import quiz_for
            from tutor.ui.quiz.screen import QuizPage

            tutor.open(QuizPage(*quiz_for(name, seed, tutor.store.items())))
        case requests.ChooseDrill(lesson):
            from tutor.course.modules import drills_of

            if not lesson.drills:
                raise InputError("This lesson has no computation to drill; t takes its quiz.")
            drills = drills_of(lesson).values()
            _choose(tutor, "Drills", [(drill.title, requests.OpenQuiz(drill.id)) for drill in drills])
        case requests.OpenReview():
            from tutor.ui.review import review

            review(tutor)
        case requests.OpenPractice(ask_for_date):
            from tutor.ui.exam.practice import PracticePage

            tutor.open(PracticePage(ask_for_date))
        case requests.OpenPaper(seed):
            from tutor.exam.paper import Paper
            from tutor.ui.exam.paper import PaperPage

            tutor.open(PaperPage(Paper.to_sit(tutor.store, seed)))
        case requests.OpenLab(lab):
            from tutor.playback.links import recipe_for
            from tutor.playback.session import Session
            from tutor.ui.lab.screen import LabPage

            tutor.open(LabPage(lab if isinstance(lab, Session) else Session(recipe_for(lab))))
        case requests.ChooseLab(lesson):
            from tutor.course.modules import labs_of

            _choose(
                tutor, "Labs", [(each.title, requests.OpenLab(each.id)) for each in labs_of(lesson).values()]
            )
        case requests.OpenPredict(session):
            from tutor.ui.lab.predict import PredictPage

            tutor.open(PredictPage(session))
        case requests.OpenSettings(session, selected):
            from tutor.ui.lab.settings import SettingsPage

            tutor.open(SettingsPage(session, selected))
        case requests.OpenCompare(session):
            from tutor.ui.lab.compare import ComparePage

            tutor.open(ComparePage(session))
        case requests.OpenFiles(session):
            from tutor.ui.lab.files import FilePage

            tutor.open(FilePage(session))
        case requests.OpenEditor(session):
            from tutor.ui.lab.editors import editor_for

            tutor.open(editor_for(session))
        case _:
            assert_never(request)


def _choose(tutor: Host, heading: str, choices: list[tuple[str, requests.Request]]) -> None:
    """Opens the only choice, or a menu when there are several."""
    if len(choices) == 1:
        tutor.open(choices[0][1])
    else:
        tutor.open(MenuPage(heading, [(title, "", partial(tutor.open, each)) for title, each in choices]))
