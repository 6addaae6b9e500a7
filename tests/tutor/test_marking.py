import pytest

from lessons.band import Band
from lessons.kit.asking import Predict
from lessons.kit.working import Calc
from lessons.questions import Choose, Compute, Option, Order, Satisfy
from tutor.quiz.arithmetic import Unreadable
from tutor.quiz.marking import instruction, mark, model_answer
from tutor.render.lab.prediction import as_part


@pytest.mark.parametrize(
    ("value", "decimals", "right", "wrong"),
    [
        (0.5, 2, [".5", "0.50", "+0.5", "5E-1", "1/2", "0,5", "50%", "½", " 0.5 "], ["0.51"]),
        (-0.5, 2, ["-0.5", "−0.5", "–0.5", "-1/2"], ["0.5"]),
        (1.375, 2, ["11/8", "1+3/8"], []),
        (8, 2, ["2^3", "2**3", "2×4"], []),
        (0.8426, 2, ["sqrt(2*ln(12)/7)", "0.84", "0.843"], ["0.85"]),
        (1.234, 2, ["1.23", "1.234"], ["1.24", "1.2"]),
        (0.125, 2, ["0.12", "0.13"], ["0.14"]),
        (2.675, 2, ["2.67", "2.68"], []),
        (5 / 11, 2, ["0.45", "0.46"], ["0.44", "0.47"]),
        (0.000001, 2, ["1e-6"], ["0"]),
        (99, None, ["99", "99.0"], ["98.8", "98"]),
        ((1.5, -2), 2, ["1.5, -2", "(1.5,-2)", "[1.5 -2]", "1,5; -2", "3/2; -2"], ["-2, 1.5"]),
        ([[1, 2], [3, 4]], 2, ["1 2; 3 4", "[[1,2],[3,4]]"], ["1 3; 2 4"]),
    ],
)
def test_typed_answers(value, decimals, right, wrong):
    part = Compute("", value, decimals)
    assert all(mark(part, text).right for text in [*right, model_answer(part)])
    assert not any(mark(part, text).right for text in wrong)


@pytest.mark.parametrize(
    ("value", "text"),
    [(1000, "1,000"), ((1.5, -2), "1,5,-2"), ((1.5, -2), "1.5")]
    + [
        (1, text)
        for text in ["", "1/0", "nan", "inf", "1e200/1e-200", "9^9^9", "3999999**3999999", '"a"*9999999999']
    ],
)
def test_unreadable_answers(value, text):
    with pytest.raises(Unreadable):
        mark(Compute("", value), text)


def test_a_count_with_a_point_between_its_thousands_is_not_wrong():
    with pytest.raises(Unreadable, match="thousands"):
        mark(Compute("", 15625, None), "15.625")


def test_the_prompt_states_the_precision_that_is_marked():
    assert instruction(Compute("", 0.00432)) == "A number, to 4 decimals."
    assert not mark(Compute("", 0.00432), "0.004").right


def test_an_eigenvector_passes_with_either_sign_and_a_property_with_any_witness():
    assert mark(Compute("", (0.6, -0.8), either_sign=True), "-0.6, 0.8").right
    assert not mark(Compute("", (0.6, -0.8), either_sign=True), "0.6, 0.8").right
    line = Satisfy("", (1, 1), Band((1, 1), -2, 0, 0))
    assert mark(line, "5, -3").right and not mark(line, "5, 3").right


def test_picks_by_letter_or_number():
    several = Choose("", [Option("x", True), Option("y", False, "No."), Option("z", True)], several=True)
    assert [mark(several, text).right for text in ("ac", "C, a", "1 3", "a", "abc")] == [True] * 3 + [
        False
    ] * 2
    assert mark(Order("", ["x", "y", "z"], shown=[2, 0, 1]), "b c a").right


def test_a_small_update_is_asked_finely_enough_and_displayed_operands_pass():
    q, target = 12.34567, 12.36543
    calc = Calc("", "q + 0.1*(t - q)", q + 0.1 * (target - q), {"q": q, "t": target})
    part = as_part(Predict("@q @t", calc, q))
    shown, aim = part.prompt.split()
    assert mark(part, f"{shown} + 0.1*({aim} - {shown})").right and not mark(part, shown).right


def test_a_prediction_passes_when_its_steps_are_rounded():
    part = as_part(Predict("", Calc("", "40*(a/b)", 40 / 3, {"a": 1, "b": 3})))
    assert mark(part, "13.33").right and mark(part, "13.32").right  # 40 · 0.333
    assert not mark(part, "13.2").right
