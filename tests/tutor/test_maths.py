import contextlib
import math
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.style import Style

from tutor.render.lines import text_of, width_of
from tutor.render.maths import display, inline, overflows, plain
from tutor.render.maths.tree import MathsError

INK = Style()

ONE_ROW = {
    r"\frac{1}{1+e^{-z}}": "1/(1 + e⁻ᶻ)",
    r"\frac{1}{1+e^{-w^\top\phi}}": "1/(1 + e^(−wᵀφ))",
    r"\frac{1}{2}x, \frac{a}{b}c, \frac{1}{2N}": "½x, (a/b)c, 1/(2N)",
    r"\frac{a}{b}\,c, c/\frac{a}{b}, \left.\frac ab\right. c": "(a/b) c, c/(a/b), (a/b)c",
    r"\frac{1}{p(1-p)}, \frac{1}{p(x|y)}, \frac{1}{N(a/b)}": "1/(p(1 − p)), 1/p(x|y), 1/(N(a/b))",
    r"\frac{\ln N}{2}, \ln\frac{N}{2}, \frac{\sqrt a}{b}": "(ln N)/2, ln(N/2), (√a)/b",
    r"\frac{\partial L}{\partial w_j}, \frac{dy}{dx}": "∂L/∂wⱼ, dy/dx",
    r"\sqrt{2}x, \sqrt{2x}, \sqrt{x^2}, \sqrt{x}^2, \sqrt[3]{x}": "(√2)x, √(2x), √(x²), (√x)², ³√x",
    r"\hat w = (\lambda I+\Phi^\top\Phi)^{-1}\Phi^\top t": "ŵ = (λI + ΦᵀΦ)⁻¹Φᵀt",
    r"w_{ML}x, \Phi^\dagger t, w^*x, {x^2}^3, {x^{(i)}}^\top": "w_ML x, Φ†t, w* x, (x²)³, x⁽ⁱ⁾ᵀ",
    r"-\frac{N}{2}\ln(2\pi\sigma^2) - \frac{\mathrm{RSS}}{2\sigma^2}": "−(N/2) ln(2πσ²) − RSS/(2σ²)",
    r"\mathbb{E}[L] = \iint L\,p(x,t)\,dx\,dt": "E[L] = ∬ L p(x, t) dx dt",
    r"\epsilon\sim\mathcal N(0,\sigma^2), x\in\mathbb R^M": "ε ∼ N(0, σ²), x ∈ ℝᴹ",
    r"\arg\max_k p(C_k)\prod_j p(x_j\mid C_k)": "argmaxₖ p(Cₖ) ∏ⱼ p(xⱼ | Cₖ)",
    r"\operatorname*{arg\,max}_a Q^*(s',a)": "argmaxₐ Q*(s′, a)",
    r"|H|e^{-\epsilon N}, 2^{2^M}, |S||A|, |x|-|-y|": "|H|e^(−εN), 2^(2ᴹ), |S||A|, |x| − |−y|",
    r"v_t=\sum_k\gamma^k r_{t+k+1}": "vₜ = ∑ₖ γᵏrₜ₊ₖ₊₁",
    r"e(s)\leftarrow\gamma\lambda e(s)+\mathbb{1}[s=s_t]": "e(s) ← γλe(s) + 1[s = sₜ]",
    r"\|V_{k+1}-V_k\|_\infty<\epsilon": "‖Vₖ₊₁ − Vₖ‖_∞ < ε",
    r"\hat R_i+\sqrt{\frac{2\ln t}{N_i}}": "R̂ᵢ + √((2 ln t)/Nᵢ)",
    r"y^{(i)}(w^Tx^{(i)}+b), \{-1,+1\}": "y⁽ⁱ⁾(wᵀx⁽ⁱ⁾ + b), {−1, +1}",
    r"\bar x^2, \overline{x^2}, \overline{xy}": "x̄², bar(x²), bar(xy)",
    r"\begin{bmatrix}1&2\\3&4\end{bmatrix}^\top": "[1 2; 3 4]ᵀ",
    r"\begin{bmatrix}a+b&-c\end{bmatrix}": "[a + b, −c]",
    r"\begin{cases}1&\text{if } x>0\\-1&\text{otherwise}\end{cases}": "{1 if x > 0; −1 otherwise}",
    r"\binom{n}{k}p^k, a\not=b, 1{,}000, 5\%": "(n choose k)pᵏ, a ≠ b, 1,000, 5%",
    r"\big\langle x,t\big\rangle\propto\lceil\nabla L\rceil": "⟨x, t⟩ ∝ ⌈∇L⌉",
}

STACKED = {
    r"L = \frac12\sum_{n=1}^N (t_n - y_n)^2 + \frac{\lambda}{2}\|w\|_2^2": """
       N               λ
L = ½  ∑  (tₙ − yₙ)² + ─ ‖w‖₂²
      n=1              2
""",
    r"\exp\left(-\frac{(x-\mu_j)^2}{2\sigma^2}\right)": """
   ⎛  (x − μⱼ)²⎞
exp⎜− ─────────⎟
   ⎝     2σ²   ⎠
""",
    r"\frac{1}{1+e^{-w^\top\phi}}": """
    1
─────────
     −wᵀφ
1 + e
""",
    r"\epsilon = \sqrt{\frac{\ln|H| + \ln(1/\delta)}{2N}}": """
     ┌────────────────
     │ ln|H| + ln(1/δ)
ε =  │ ───────────────
    ╲│       2N
""",
    r"V^*(s)=\max_a\Big[R(s,a)+\gamma\sum_{s'}P(s'|s,a)V^*(s')\Big]": """
V*(s) = max [R(s, a) + γ ∑  P(s′|s, a)V*(s′)]
         a               s′
""",
    r"f=\begin{cases}1&\text{if } x>0\\0&\text{otherwise}\end{cases}": """
    ⎧ 1   if x > 0
f = ⎨
    ⎩ 0   otherwise
""",
    r"\begin{bmatrix}1&-2\\3&4\end{bmatrix}^{-1}": """
⎡1  −2⎤⁻¹
⎣3   4⎦
""",
    r"\begin{aligned}\nabla L&=-\Phi^\top(t-\Phi w)\\&=0\end{aligned}.": """
∇L = −Φᵀ(t − Φw)
   = 0.
""",
    r"\begin{aligned}\min\quad&-x\\\text{s.t.}\quad&x\le1\end{aligned}": """
 min  −x
s.t.  x ≤ 1
""",
    r"\underbrace{\sigma^2}_{\text{noise}}+\underbrace{\operatorname{Var}[y(x)]}_{\text{variance}}": """
 σ²   + Var[y(x)]
 ╰┬╯    ╰───┬───╯
noise   variance
""",
    r"\frac{\frac ab}{c} + \binom nk": """
 a
 ─
 b    ⎛n⎞
─── + ⎜ ⎟
 c    ⎝k⎠
""",
}


@pytest.mark.parametrize("latex", ONE_ROW)
def test_one_row(latex):
    assert plain(latex) == text_of([inline(latex, INK)]) == ONE_ROW[latex]


@pytest.mark.parametrize("latex", STACKED)
def test_stacked(latex):
    assert text_of(display(latex, 70, INK)) == STACKED[latex].strip("\n")


def test_vectors_use_the_terminals_bold():
    line = inline(r"\mathbf{w}^\top\boldsymbol\phi + b", INK)
    assert [segment.text for segment in line if segment.style.bold] == ["w", "φ"]


def test_a_wide_formula_breaks_outside_its_brackets():
    latex = r"Q(s,a)\leftarrow Q(s,a)+\alpha(r+\gamma Q(s',a')-Q(s,a))"
    assert text_of(display(latex, 40, INK)) == "Q(s, a) ← Q(s, a)\n    + α(r + γQ(s′, a′) − Q(s, a))"
    assert not overflows(latex, 40)


def test_a_fraction_too_wide_to_stack_is_written_flat():
    latex = r"\frac{a+b+c+d+e+f}{2}"
    assert overflows(latex, 16)
    assert text_of(display(latex, 16, INK)).split() == plain(latex).split()


@pytest.mark.parametrize(
    ("latex", "complaint"),
    [
        (r"\thetaa", r"\thetaa"),
        (r"\mathbff{w}", r"\mathbff"),
        (r"\frac{a}", "argument"),
        (r"\frac{a}{b", "closing }"),
        ("a}", "closes nothing"),
        (r"\left(x", r"\right"),
        ("x^a^b", "doubled"),
        ("50% of x", r"\%"),
        ("a & b", "&"),
        (r"\text{\alpha}", r"\alpha"),
        (r"\begin{tabular}a\end{tabular}", "tabular"),
        (r"\def\a{\a}\a", r"\def"),
        ("x" * 5000, "at most"),
        ("{" * 50 + "}" * 50, "nested"),
        (r"\sqrt" * 700 + " x", "formula"),
    ],
    ids=lambda value: value[:20],
)
def test_mistakes_are_named(latex, complaint):
    with pytest.raises(MathsError, match=re.escape(complaint)):
        plain(latex)


def combined(parts):
    """Pairs of LaTeX and its value, built from smaller pairs."""
    forms = [
        lambda a, x, b, y: (rf"\frac{{{a}}}{{{b}}}", x / y),
        lambda a, x, b, y: (rf"\frac{{{a}+{b}}}{{{b}}}", (x + y) / y),
        lambda a, x, b, y: (f"{a} {b}", x * y),
        lambda a, x, b, y: (rf"{a}\,{b}", x * y),
        lambda a, x, b, y: (f"({a}+{b})", x + y),
        lambda a, x, b, y: (rf"\sqrt{{{a}}}", math.sqrt(x)),
        lambda a, x, b, y: (rf"\sqrt{{{a}}}^2", x),
        lambda a, x, b, y: (rf"\frac{{{a}}}{{{b}}}^2", (x / y) ** 2),
    ]
    return st.builds(lambda form, left, right: form(*left, *right), st.sampled_from(forms), parts, parts)


VALUES = {"a": 1.3, "b": 2.9, "c": 0.7}


def value_of(text):
    """Reads one-row maths as a person does: ab/cd is ab over cd, and a root takes one symbol or bracket."""
    tokens = [*text.replace(" ", ""), "end"]

    def factor():
        token = tokens.pop(0)
        value = math.sqrt(factor()) if token == "√" else VALUES[token] if token != "(" else total()
        if token == "(":
            assert tokens.pop(0) == ")"
        return value**2 if tokens[0] == "²" and tokens.pop(0) else value

    def product():
        value = factor()
        return value * product() if tokens[0] in "abc(√" else value

    def total():
        value = product()
        if tokens[0] == "/" and tokens.pop(0):
            value /= product()
        return value + total() if tokens[0] == "+" and tokens.pop(0) else value

    value = total()
    assert tokens == ["end"]
    return value


@settings(max_examples=200)
@given(st.recursive(st.sampled_from(sorted(VALUES.items())), combined, max_leaves=8))
def test_one_row_keeps_the_value(pair):
    latex, value = pair
    assert value_of(plain(latex)) == pytest.approx(value)


FRAGMENTS = st.sampled_from(
    [
        *"x2+-=,|()[]{}^_'&$ ./\x1b界",
        *("{x}", "{}", "{a+b}", "\\", "\\\\", r"\|", r"\,", r"\text{a b}", r"\left(", r"\right.", r"\right)"),
        *(rf"\{name} " for name in ("frac", "sqrt", "sum", "max", "hat", "overline", "underbrace", "binom")),
        *(rf"\{name} " for name in ("mathbf", "mathrm", "not", "quad", "overset", "text", "over", "big")),
        *(rf"\begin{{{name}}}a&b\\&\end{{{name}}}" for name in ("aligned", "cases", "bmatrix")),
    ]
)


@settings(max_examples=400)
@given(st.lists(FRAGMENTS, max_size=8).map("".join) | st.text(max_size=12), st.integers(1, 40))
def test_anything_fits_or_is_refused(latex, width):
    with contextlib.suppress(MathsError):
        assert "\x1b" not in plain(latex)
        assert all(width_of(line) <= width for line in display(latex, width, INK))
