"""The formula sheet and the glossary."""

from functools import partial

from tutor.course.lookup import formula_sheet, glossary
from tutor.render.markdown import markdown
from tutor.ui.common.requests import OpenFormulas, OpenGlossary, Request
from tutor.ui.common.text_page import TextPage

FORMULAS, GLOSSARY = "Formula sheet", "Glossary of symbols"
SHEETS: dict[str, Request] = {FORMULAS: OpenFormulas(), GLOSSARY: OpenGlossary()}


def formula_page() -> TextPage:
    return TextPage(FORMULAS, partial(markdown, formula_sheet()))


def glossary_page() -> TextPage:
    return TextPage(GLOSSARY, partial(markdown, glossary()))
