"""What each character is, and the forms of it that DejaVu Sans Mono can draw."""

from tutor.render.maths.tree import Kind

SUPERSCRIPTS = dict(
    zip(
        "0123456789+−=()abcdefghijklmnoprstuvwxyzABDEGHIJKLMNOPRTUVWθ⊤∘′″‴*†",
        "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴬᴮᴰᴱᴳᴴᴵᴶᴷᴸᴹᴺᴼᴾᴿᵀᵁⱽᵂᶿᵀ°′″‴*†",
        strict=True,
    )
)
SUBSCRIPTS = dict(zip("0123456789+−=()aehijklmnoprstuvx,", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ,", strict=True))
MARKS = frozenset("′″‴*†")  # raised already, and part of the name that they follow
SMALL_FRACTIONS = {("1", "2"): "½", ("1", "3"): "⅓", ("2", "3"): "⅔", ("1", "4"): "¼", ("3", "4"): "¾"}
NUMBER_SETS = {"R": "ℝ", "N": "ℕ", "Z": "ℤ", "Q": "ℚ", "C": "ℂ"}

# One spelling for each symbol, and a common glyph in place of a rare one.
RESPELLED = str.maketrans("ϕϵ~∗⋆∥∣⟺⟹⟸⊺⋅⩽⩾∖⧵⟼〈〉", "φε∼**‖|⇔⇒⇐⊤·≤≥\\\\↦⟨⟩")

# By the character that latex2mathml puts over the letter: a name and a combining character.
ACCENTS = {
    "^": ("hat", "\u0302"),
    "~": ("tilde", "\u0303"),
    "¯": ("bar", "\u0304"),
    "―": ("bar", "\u0304"),
    "˙": ("dot", "\u0307"),
    "¨": ("ddot", "\u0308"),
    "ˇ": ("check", "\u030c"),
}

KINDS = {
    character: kind
    for kind, characters in {
        Kind.BINARY: "+−±∓×·⋅÷*∗⋆∘∙•∪∩∧∨⊕⊗⊙∖⧵",
        Kind.RELATION: "=≠<>≤≥⩽⩾≪≫≈≃≅≡~∼∝∈∉∋⊂⊃⊆⊇⊄⊈≺≻⪯⪰≼≽≲≳≜≐≔≢≁≮≯≰≱:∣⊥⟂←→↔⇐⇒⇔⟵⟶⟷⟸⟹⟺↦⟼⇏↛",
        Kind.LARGE: "∑∏∫∬∭∮⋃⋂⋀⋁",
        Kind.PUNCTUATION: ",;",
        Kind.TIGHT: "/",
        Kind.OPEN: "([{⟨〈⌈⌊⟦",
        Kind.CLOSE: ")]}⟩〉⌉⌋⟧",
        Kind.BAR: "|‖∥",
    }.items()
    for character in characters
}
WITH_LIMITS = frozenset(
    {*"∑∏⋃⋂⋀⋁", "max", "min", "argmax", "argmin", "sup", "inf", "lim", "liminf", "limsup"}
)
FUNCTIONS = frozenset(
    {"ln", "log", "lg", "exp", "sin", "cos", "tan", "cot", "sec", "csc", "sinh", "cosh", "tanh", "coth"}
    | {"arcsin", "arccos", "arctan", "arg", "deg", "dim", "ker", "hom", "sgn"}
)

# The top, side, middle and bottom of a tall bracket.
TALL = {
    "(": "⎛⎜⎜⎝",
    ")": "⎞⎟⎟⎠",
    "[": "⎡⎢⎢⎣",
    "]": "⎤⎥⎥⎦",
    "{": "⎧⎪⎨⎩",
    "}": "⎫⎪⎬⎭",
    "⌈": "⎡⎢⎢⎢",
    "⌉": "⎤⎥⎥⎥",
    "⌊": "⎢⎢⎢⎣",
    "⌋": "⎥⎥⎥⎦",
    "|": "││││",
    "‖": "║║║║",
}
