import string

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.segment import Segment

from tutor.render.lines import printable, text_of, width_of
from tutor.render.palette import DARK
from tutor.render.prose.blocks import prose
from tutor.render.prose.code import highlight
from tutor.render.prose.parser import maths_in
from tutor.render.wrap import sentence


def shown(markdown, width=40, **options):
    return text_of(prose(markdown, width, DARK, **options))


def style_of(text, lines):
    return next(segment.style for line in lines for segment in line if segment.text.strip() == text)


def test_emphasis_leaves_maths_alone():
    lines = prose("**bold** *slanted* $a*b*c$ `code`", 40, DARK)
    assert style_of("bold", lines).bold
    assert style_of("slanted", lines).italic
    assert style_of("a * b * c", lines) == DARK.ink("maths")
    assert style_of("code", lines) == DARK.ink(on="panel")


def test_inline_maths_moves_whole_and_breaks_only_when_it_must():
    assert shown("We know that $a+b=c+d$.", 20) == "We know that\na + b = c + d."
    assert shown("$a+b=c+d$.", 10) == "a + b\n= c + d."


def test_escaped_punctuation_and_html_are_text():
    assert shown("".join("\\" + mark for mark in string.punctuation)) == string.punctuation
    assert shown(r"\$5 or \$6 <b>x</b> &#8238;") == "$5 or $6 <b>x</b> �"


def test_lists_nest_and_hang():
    assert (
        shown("9. one two three\n   - inner\n10. four", 12) == " 9. one two\n    three\n    ◦ inner\n10. four"
    )


TABLE = "| Name | Penalty |\n|---|--:|\n| Ridge | $\\|w\\|^2$ |\n| Lasso, which is sparse | $|w|$ |"


def test_bars_in_maths_do_not_split_a_cell():
    assert shown(TABLE).splitlines() == [
        "Name                    Penalty",
        "──────────────────────  ───────",
        "Ridge                      ‖w‖²",
        "Lasso, which is sparse      |w|",
    ]


def test_a_narrow_table_wraps_and_then_becomes_a_list():
    assert shown(TABLE, 22).splitlines()[-2:] == ["Lasso, which       |w|", "is sparse"]
    assert shown(TABLE, 14).splitlines()[:2] == ["Name: Ridge", "Penalty: ‖w‖²"]


def test_a_formula_shows_its_name_beside_or_beneath():
    markdown = "Then\n$$a=b$$ (TD(0)  rule)"
    assert shown(markdown, 26) == "Then\n\n    a = b      TD(0)  rule"
    assert shown(markdown, 14) == "Then\n\n    a = b\n         TD(0)\n          rule"


def test_a_broken_formula_shows_its_source():
    assert style_of(r"\oops", prose(r"So $\oops$", 40, DARK)) == DARK.ink("bad")


@pytest.mark.parametrize("gap", [" ", "\n> ", "\n>\n> "])
def test_callouts(gap):
    assert shown(f"> [!TRAP]{gap}Not sparse.") == "▌ Common confusion\n▌ Not sparse."


def test_flat_output_draws_nothing():
    markdown = "> [!TRY]\n> Step it.\n\n$$\\begin{aligned}a&=\\frac{b}{c}\\\\&=d\\end{aligned}$$\n\n---"
    assert shown(markdown, flat=True) == "Try it: Step it.\n\n    a = b/c\n    = d"
    assert "─" not in shown(TABLE, flat=True)


def test_only_labs_and_lessons_can_be_followed():
    lines = prose("[a](lab:ridge-2) [b](lab:x');quit('y) [c](other)", 40, DARK)
    actions = [segment.style.meta for segment in lines[0] if segment.style.meta]
    assert actions == [{"@click": "screen.follow('lab:ridge-2')"}]


def test_figures_are_drawn_by_the_caller_or_dropped():
    markdown = "a\n\n```figure\nridge\n```"
    assert shown(markdown) == "a"
    assert (
        shown(markdown, figure=lambda text, width: [[Segment(f"{text.strip()} {width}")]]) == "a\n\nridge 40"
    )


def test_highlighting_keeps_every_line():
    code = '\ndef f():\n    """One.\n\n    Two."""\n    return 1  # why'
    lines = highlight(code + "\n", DARK)
    assert text_of(lines) == code
    assert style_of("# why", lines) == DARK.ink("muted")
    assert style_of("return", lines) != DARK.ink()


def test_maths_is_found_with_its_line():
    markdown = "a $x$\nb $y$ `$no$`\n\n$$\nz\n$$ (Name)\n\n| h |\n|---|\n| $|w|$ |"
    assert list(maths_in(markdown)) == [(1, "x", False), (2, "y", False), (4, "z", True), (10, "|w|", False)]


def test_a_sentence_is_literal():
    assert text_of(sentence("**a** $b$ [c] \x1b[0m", 10, DARK)) == "**a** $b$\n[c] �[0m"


FRAGMENTS = st.sampled_from(
    [
        *"\n\t $*`|#界\x1b",
        *("\n\n", "word ", "- ", "1. ", "> ", "> [!NOTE]", "$$", "```python\n", "---", "[a](b)", "![a](b)"),
        *(r"$\frac{a+b}{c}$", "\n$$\\sum_i x$$ (Name)\n", f"\n{TABLE}\n"),
    ]
)


@settings(max_examples=200)
@given(st.lists(FRAGMENTS, max_size=12).map("".join) | st.text(), st.integers(1, 30), st.booleans())
def test_any_text_fits_and_is_printable(markdown, width, flat):
    for line in prose(markdown, width, DARK, flat=flat) + sentence(markdown, width, DARK):
        assert width_of(line) <= width
        assert all(segment.text == printable(segment.text) for segment in line)
