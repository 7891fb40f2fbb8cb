"""What LaTeX's commands look like in Unicode."""

import unicodedata
from functools import cache

from paperreader.maths import commands
from paperreader.spans import Look

ACCENTS = {
    "`": "\u0300", "'": "\u0301", "^": "\u0302", "~": "\u0303", "=": "\u0304", "u": "\u0306",
    ".": "\u0307", '"': "\u0308", "r": "\u030a", "H": "\u030b", "v": "\u030c", "d": "\u0323",
    "c": "\u0327", "k": "\u0328", "b": "\u0331",
}  # fmt: skip
MATHS_ACCENTS = {
    "hat": "\u0302", "widehat": "\u0302", "tilde": "\u0303", "widetilde": "\u0303",
    "Tilde": "\u0303", "bar": "\u0304", "overline": "\u0305", "breve": "\u0306", "dot": "\u0307",
    "ddot": "\u0308", "check": "\u030c", "acute": "\u0301", "grave": "\u0300", "vec": "\u20d7",
    "not": "\u0338", "mathring": "\u030a", "overrightarrow": "\u20d7", "overleftarrow": "\u20d6",
}  # fmt: skip

# These commands style their argument, which is text even inside a formula.
TEXT_LOOKS = {
    "textbf": Look.BOLD, "textit": Look.ITALIC, "textsl": Look.ITALIC, "emph": Look.ITALIC,
    "texttt": Look.CODE, "underline": Look.UNDERLINE, "uline": Look.UNDERLINE,
    **dict.fromkeys(
        ["text", "textrm", "textsf", "textsc", "textup", "textmd", "textnormal", "mbox", "hbox",
         "red", "blue"],
        Look.PLAIN,
    ),
}  # fmt: skip
MATHS_LOOKS = {
    "mathit": Look.ITALIC, "mathtt": Look.CODE,
    **dict.fromkeys(["mathbf", "boldsymbol", "bm", "pmb", "bold"], Look.BOLD),
    **dict.fromkeys(
        ["mathrm", "mathsf", "mathnormal", "operatorname", "mathop", "mathord", "mathbin",
         "mathrel", "smash", "ensuremath", "boxed", "underbrace", "overbrace"],
        Look.PLAIN,
    ),
}  # fmt: skip
# These commands style the rest of their group.
SWITCHES = {
    "bf": Look.BOLD, "bfseries": Look.BOLD, "it": Look.ITALIC, "itshape": Look.ITALIC,
    "em": Look.ITALIC, "sl": Look.ITALIC, "tt": Look.CODE, "ttfamily": Look.CODE,
    **dict.fromkeys(
        ["rm", "sf", "sc", "scshape", "normalfont", "tiny", "scriptsize", "footnotesize", "small",
         "normalsize", "large", "Large", "LARGE", "huge", "boldmath", "noindent", "xspace",
         "allowbreak", "protect", "displaystyle", "textstyle", "scriptstyle", "limits", "nolimits",
         "left", "right", "middle", "nonumber",
         *(size + side for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r", "m"))],
        Look.PLAIN,
    ),
}  # fmt: skip
ALPHABETS = {
    "mathcal": "SCRIPT", "mathscr": "SCRIPT", "cal": "SCRIPT", "mathfrak": "FRAKTUR",
    "mathbb": "DOUBLE-STRUCK", "mathbbm": "DOUBLE-STRUCK", "mathds": "DOUBLE-STRUCK",
}  # fmt: skip
FRACTIONS = {"frac", "tfrac", "dfrac", "cfrac", "nicefrac", "sfrac"}
# Authors also use a few that LaTeX does not have.
FUNCTIONS = commands.FUNCTIONS | {"argmax", "argmin", "mod", "bmod", "poly", "polylog"}

# These fill the gaps in pylatexenc's table, and replace its glyphs that print does not use.
_SYMBOLS = {
    **{char: char for char in "%&#$_{}*<>[]()+"},
    **dict.fromkeys([" ", ",", ";", ":", "\n", "\\", "quad", "qquad", "newline", "par"], " "),
    **dict.fromkeys("!-/@", ""),
    "|": "‖", "Vert": "‖", "lVert": "‖", "rVert": "‖", "vert": "|", "lvert": "|", "rvert": "|",
    "mid": "|", "sim": "∼", "epsilon": "ϵ", "varepsilon": "ε", "phi": "ϕ", "varphi": "φ",
    "ell": "ℓ", "cdot": "·", "ast": "*", "star": "⋆", "top": "⊤", "bot": "⊥", "ne": "≠", "neq": "≠",
    "le": "≤", "ge": "≥", "to": "→", "gets": "←", "implies": "⇒", "iff": "⇔", "land": "∧",
    "lor": "∨", "neg": "¬", "lt": "<", "gt": ">", "colon": ":", "over": "/", "dots": "…",
    "dotsc": "…", "ldots": "…", "langle": "⟨", "rangle": "⟩", "lbrace": "{", "rbrace": "}",
    "prime": "′", "dagger": "†", "emptyset": "∅", "setminus": "∖", "backslash": "\\", "i": "ı",
    "j": "ȷ", "S": "§", "P": "¶", "eg": "e.g.", "ie": "i.e.", "etc": "etc.", "etal": "et al.",
    "vs": "vs.", "wrt": "w.r.t.", "LaTeX": "LaTeX", "TeX": "TeX", "textbackslash": "\\",
    "textasciitilde": "~", "textasciicircum": "^", "textunderscore": "_", "textless": "<",
    "textgreater": ">", "textbar": "|", "textbraceleft": "{", "textbraceright": "}",
    "textquotedbl": '"', "textmu": "µ", "checkmark": "✓",
}  # fmt: skip

SUPERSCRIPTS = dict(
    zip(
        "0123456789+-−=()abcdefghijklmnoprstuvwxyzABDEGHIJKLMNOPRTUVW⊤∘*⋆′†",
        "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴬᴮᴰᴱᴳᴴᴵᴶᴷᴸᴹᴺᴼᴾᴿᵀᵁⱽᵂᵀ°**′†",
        strict=True,
    )
)
SUBSCRIPTS = dict(
    zip("0123456789+-−=()aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", strict=True)
)
CIRCLED = dict(zip("123456789", "①②③④⑤⑥⑦⑧⑨", strict=True))


@cache
def _library_symbols() -> dict[str, str]:
    from pylatexenc.latex2text import get_default_latex_context_db  # It would slow the launch.

    return {
        spec.macroname: spec.simplify_repl
        for spec in get_default_latex_context_db().iter_macro_specs()
        if isinstance(spec.simplify_repl, str) and len(spec.simplify_repl) == 1
    }


def symbol(command: str) -> str | None:
    """Return the text of a command that takes no arguments, or None if it is unknown."""
    if command in _SYMBOLS:
        return _SYMBOLS[command]
    return commands.SIGNS.get(f"\\{command}") or _library_symbols().get(command)


def accented(text: str, mark: str) -> str:
    dotted = text.replace("ı", "i").replace("ȷ", "j")
    return unicodedata.normalize("NFC", dotted[:1] + mark + dotted[1:]) if text else ""


def in_alphabet(char: str, alphabet: str) -> str:
    """Return a letter in a mathematical alphabet, such as ℝ for R in DOUBLE-STRUCK."""
    if char == "1" and alphabet == "DOUBLE-STRUCK":
        return "𝟙"
    if not (char.isascii() and char.isalpha()):
        return char
    letter = f"{'CAPITAL' if char.isupper() else 'SMALL'} {char.upper()}"
    # Letters that Unicode had before its maths block (ℝ, ℒ, ℭ) kept their old names.
    old_name = alphabet.replace("FRAKTUR", "BLACK-LETTER")
    try:
        return unicodedata.lookup(f"MATHEMATICAL {alphabet} {letter}")
    except KeyError:
        return unicodedata.lookup(f"{old_name} {letter}")
