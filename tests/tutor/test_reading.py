import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tutor.quiz.arithmetic import Unreadable, evaluate
from tutor.quiz.reading import read_numbers

ROOT_TWO = math.sqrt(2)
READABLE = [
    ((0.5,), [".5", "0.50", "+0.5", "5E-1", "1/2", "0,5", "50%", "½", " 0.5 ", "w = 0.5", "V(s₁) ≈ 0.5"]),
    ((0.5,), ["1÷2", "2⁻¹", "2^-1", "(0.5)", "[0.5]", "50 %", "σ(0)", "sqrt(0,25)", "max(0,5; 0,1)", "00.5"]),
    ((-0.5,), ["-0.5", "−0.5", "–0.5", "-1/2", "-½", "-0,5", "- 0.5", "0.5 -1", "5x-0.1"]),
    ((1.375,), ["11/8", "1+3/8", "1 + 3/8", "1⅜", "1 ⅜", "1,3750"]),
    ((8,), ["2^3", "2**3", "2×4", "2 · 4", "2³", "2(3+1)", "(1+1)(3+1)", "max(0,8)", "2 x 4", "0.8x10^1"]),
    ((8,), ["log2(256)", "log₂ 256", "√64", "2√16", "√2√32", "SQRT(64)", "0,5*max(2, 16)", "√(8)²", "8."]),
    ((math.sqrt(2 * math.log(12) / 7),), ["sqrt(2*ln(12)/7)", "√(2 ln 12 / 7)", "√(2ln(12)/7)"]),
    ((1 / ROOT_TWO,), ["1/√2", "√2/2", "2^(-1/2)", "½√2"]),
    ((2 * math.pi,), ["2π", "2 pi", "2*pi"]),
    ((2 / math.e,), ["2e^-1", "2exp(-1)", "2/e"]),
    ((-4,), ["-2²", "-2^2"]),
    ((-1.5,), ["-1½"]),
    ((0.125,), ["0,125", "12.5%", "12,5%"]),
    ((1.5, -2), ["1.5, -2", "(1.5,-2)", "[1.5 -2]", "1,5; -2", "3/2; -2", "1½ −2", "1.5\n-2"]),
    ((1.5, -2), ["w = (1.5, -2)ᵀ", "(w0, w1) = (1.5, -2)", "[[1.5],[-2]]", "1 + 1/2 -2", "max(1,1.5), -2"]),
    ((1.375, -2), ["1 + 3/8, -2", "(1+3/8), (-2)", "1 +3/8, -2"]),
    ((1, -2), ["1 -2", "1,-2", "( 1 , -2 )"]),
    ((0, 5), ["0,5", "(0,5)"]),
    ((1.2, 3.4), ["1,2; 3,4", "1,2 3,4"]),
    ((1, 2, 3, 4), ["1 2; 3 4", "[[1,2],[3,4]]", "1,2;3,4", "[[1 2] [3 4]]", "1 2 3 4", "[1, 2; 3, 4]"]),
    ((0.75,), ["7.5 e-1", "7,5 E-1", "0·75", "3/4 = 0.75", "p = 3/4 ~ 75%", "p(x=1|A) = 0.75", "0.75,"]),
    ((1 / 3,), ["0.(3)", "1 - 0.(6)", "x = 2 * max(0, 1/6) = 1/3"]),
    ((1,), ["Q(A; right) = 1", "Q(A, right)=1", "0.5(1+1)", "0.5 + 0.1(5)"]),
    ((1.5, -2), ["w0=1.5, w1=-2", "<1.5, -2>", "1.5, -2,", "1.5\t-2", "1,5\t-2", "w = <1.5, -2>ᵀ"]),
    ((1.5, -2), ["(x = 3/2 = 1.5, y = -2)", "V(A)=1,5 V(B)=-2", "w₀ = 1.5\nw₁ = -2", "w0, w1 = 1.5, -2"]),
    ((0.6, 0.8), ["(3,4)/5", "1/5 (3, 4)", "(1/5)[3 4]", "0.2*(3; 4)", "-(-3, -4)/√25", "(3, 4) × 0.2"]),
    (
        (1, 2, 3, 4),
        ["1 2\n3 4", "1\t2\r\n3\t4\r\n", "[[1, 2],\n [3, 4]]", "[\n1, 2,\n\n3, 4\n]", "½[2 4; 6 8]"],
    ),
]
JUNK = ["", " ", "1/0", "nan", "inf", "1e200/1e-200", "9^9^9", "3999999**3999999", '"a"*9999999999', "[/]"]
JUNK += ["1e999", "sqrt(-1)", "(-8)^(1/3)", "()", ")(", "sqrt", "%", "True", "1j", "0x", "1_0", "\0", "1//2"]
JUNK += ["__import__('os')", "1 if 1 else 2", "(" * 199 + ")" * 199, "1" * 10_000, "max(1e200*1e200, 1)"]
UNCLEAR = [
    (1, ["1,000", "1,375", "1,000,000", "1,000.5", "1 000", "1 1/2", "1, 2", "(1,5)", "1; 2", "1.2.3"]),
    (1, ["1/2π", "1/2(3+1)", "1/2√2", "√2π", "e^2π", "log(2)", "log 2", "max(0,5, 1)", "(1+2", "ln(8, 2)"]),
    (
        2,
        [
            "1,5,-2",
            "1.5",
            "1 - 2",
            "1 2 3",
            "1,05",
            "1,000",
            "w1 = 2, w0 = 1",
            "1,",
            "(3,4)/5+1",
            "b=1, w=2",
            "(w1, w0) = (2, 1)",
            "1,500; 2",
        ],
    ),
    (
        1,
        [
            "2·4",
            "7.5e -1",
            "7.5 e - 1",
            "7.5×10-1",
            "5.10^-1",
            "0.1(6)",
            "0,(3)",
            "0.5 (1/2)",
            "1³⁄₈",
            "0.3…",
        ],
    ),
    (2, ["1,5 -2", "max(3, 4)", "1/(3, 4)", "(3, 4)^2", "V(B) = 1, V(A) = 2"]),
    (3, ["1,5; -2", "1,,2"]),
    (4, ["1 2 3; 4", "[[1,2],[3,4]]^T"]),
]


@pytest.mark.parametrize(("text", "numbers"), [(text, numbers) for numbers, row in READABLE for text in row])
def test_reads(text, numbers):
    assert read_numbers(text, len(numbers)) == pytest.approx(numbers)


@pytest.mark.parametrize(("text", "count"), [(text, count) for count, row in UNCLEAR for text in row])
def test_what_is_unclear_is_refused(text, count):
    with pytest.raises(Unreadable):
        read_numbers(text, count)


@pytest.mark.parametrize("text", JUNK, ids=lambda text: ascii(text[:20]))
def test_junk_is_unreadable(text):
    for read in (evaluate, lambda text: read_numbers(text, 1), lambda text: read_numbers(f"1; {text}", 2)):
        with pytest.raises(Unreadable):
            read(text)


@pytest.mark.parametrize(
    ("text", "count", "hint"),
    [("1,000", 1, "1.000 or 1000"), ("1.5", 2, "Two numbers"), ("log(2)", 1, "ln, log2"), ("1/0", 1, "zero")],
)
def test_hints_say_what_to_change(text, count, hint):
    with pytest.raises(Unreadable, match=hint):
        read_numbers(text, count)


def test_names_and_functions():
    assert evaluate("lambda * e + α^2", {"lambda": 2, "e": 3, "α": 4}) == 22
    assert evaluate("sigmoid(-1000) + sigmoid(1000) + sign(-3) + floor(2.5) + ceil(2.5)") == 5
    assert evaluate("sigmoid(-1)") == pytest.approx(1 / (1 + math.e))
    assert evaluate("2^3^2") == 512
    with pytest.raises(Unreadable):
        evaluate("min(1, w)", {"w": math.nan})


@settings(max_examples=400)
@given(
    st.text()
    | st.lists(st.sampled_from([*"0129.,; -+*/^()[]e%½√²π=", "max(", "ln", "**", "w", "<", ">", "\t"])).map(
        "".join
    ),
    st.integers(1, 3),
)
def test_any_text_is_finite_numbers_or_unreadable(text, count):
    try:
        numbers = read_numbers(text, count)
    except Unreadable as hint:
        assert str(hint).isprintable()
    else:
        assert len(numbers) == count
        assert all(type(number) is float and math.isfinite(number) for number in numbers)


@settings(max_examples=200)
@given(
    st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1, max_size=9),
    st.sampled_from([",", ", ", " ", "; "]),
    st.sampled_from(["{}", "({})", "[{}]"]),
)
def test_printed_numbers_read_back(numbers, separator, brackets):
    text = brackets.format(separator.join(map(repr, numbers)))
    assert read_numbers(text, len(numbers)) == tuple(numbers)
