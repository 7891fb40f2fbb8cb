"""Which sign a glyph of a maths font is, where the PDF does not say so in Unicode.

The glyph's name is taken from the embedded font. Computer Modern is known by its codes.
"""

import re

from paperreader.maths.glyphs import HOOK, MAPS_TO_BAR, ROOT_BOTTOM, ROOT_STEM, STROKE, UNKNOWN

_ENCODING_ENTRY = re.compile(rb"dup (\d{1,3}) ?/([\w.]+) put")
# The size of a large glyph, or its variant, stands at the end of its name.
_VARIANT = re.compile(r"(?:[bB]igg?|text|display|wide(?:r|st)?|low|(?<=tp|bt|ex)A)?(?:\.?\d)?$")
_BY_NAME = {
    "parenleft": "(", "parenright": ")", "bracketleft": "[", "bracketright": "]", "braceleft": "{",
    "braceright": "}", "floorleft": "⌊", "floorright": "⌋", "ceilingleft": "⌈", "ceilingright": "⌉",
    "angbracketleft": "⟨", "angbracketright": "⟩", "slash": "/", "backslash": "\\", "radical": "√",
    "vextendsingle": "|", "vextenddouble": "‖", "barex": "|", "bardblex": "‖", "bardbl": "‖",
    "parenlefttp": "⎛", "parenleftex": "⎜", "parenleftbt": "⎝", "parenrighttp": "⎞",
    "parenrightex": "⎟", "parenrightbt": "⎠", "bracketlefttp": "⎡", "bracketleftex": "⎢",
    "bracketleftbt": "⎣", "bracketrighttp": "⎤", "bracketrightex": "⎥", "bracketrightbt": "⎦",
    "radicalbt": ROOT_BOTTOM, "radicalvertex": ROOT_STEM, "radicaltp": ROOT_STEM,
    "bracehtipdownleft": "╭", "bracehtipdownright": "╮", "bracehtipupleft": "╰",
    "bracehtipupright": "╯", "bracehext": "\0",
    "bracelefttp": "⎧", "braceleftmid": "⎨", "braceleftbt": "⎩", "braceex": "⎪",
    "bracerighttp": "⎫", "bracerightmid": "⎬", "bracerightbt": "⎭",
    "summation": "∑", "product": "∏", "coproduct": "∐", "integral": "∫", "contintegral": "∮",
    "unionsq": "⊔", "unionmulti": "⊎", "circledot": "⊙", "circleminus": "⊖", "circledivide": "⊘",
    "diamondmath": "⋄", "equivasymptotic": "≍", "precedesequal": "⪯", "followsequal": "⪰",
    "follows": "≻", "lessmuch": "≪", "greatermuch": "≫", "similarequal": "≃", "star": "⋆",
    "triangle": "△", "triangleinv": "▽", "triangleleft": "◁", "triangleright": "▷", "pi1": "ϖ",
    "rho1": "ϱ", "turnstileleft": "⊢", "arrownortheast": "↗", "arrowsoutheast": "↘",
    "lessorequalslant": "⩽", "greaterorequalslant": "⩾", "lessorsimilar": "≲",
    "greaterorsimilar": "≳", "intercal": "⊺", "complement": "∁",
    "hat": "ˆ", "tilde": "˜", "mapsto": MAPS_TO_BAR,
    "mapstochar": MAPS_TO_BAR, "arrowhookleft": HOOK, "negationslash": STROKE, "nequal": "≠",
    "nelement": "∉", "simequal": "≅", "prime": "′", "vector": "\u20d7", "epsilon1": "ϵ",
    "lscript": "ℓ", "element": "∈", "owner": "∋", "latticetop": "⊤", "defines": "≜", "square": "□",
    "ddotacc": "¨", "colonequal": "≔", "equalcolon": "≕",
}  # fmt: skip
# With a size after them, these names are those of big operators.
_LARGE_BY_NAME = {
    "union": "⋃", "intersection": "⋂", "unionsq": "⨆", "unionmulti": "⨄", "logicaland": "⋀",
    "logicalor": "⋁", "circleplus": "⨁", "circlemultiply": "⨂", "circledot": "⨀",
}  # fmt: skip
_ALPHABET_LETTER = re.compile(r"([A-Za-z])(?:cal|bbb|frak|script)")

# The three maths fonts of Computer Modern, in the order of their codes.
EXTENSION_CODES = (
    "()[]⌊⌋⌈⌉{}⟨⟩|‖/\\()()[]⌊⌋⌈⌉{}⟨⟩/\\()[]⌊⌋⌈⌉{}⟨⟩/\\/\\⎛⎞⎡⎤⎣⎦⎢⎥⎧⎫⎩⎭⎨⎬⎪|⎝⎠⎜⎟⟨⟩⨆⨆∮∮⨀⨀⨁⨁⨂⨂"
    f"∑∏∫⋃⋂⨄⋀⋁∑∏∫⋃⋂⨄⋀⋁∐∐ˆˆˆ˜˜˜[]⌊⌋⌈⌉{{}}√√√√{ROOT_BOTTOM}{ROOT_STEM}{ROOT_STEM}‖↑↓╭╮╰╯⇑⇓"
)
SYMBOL_CODES = (
    f"−·×∗÷⋄±∓⊕⊖⊗⊘⊙◯∘•≍≡⊆⊇≤≥⪯⪰∼≈⊂⊃≪≫≺≻←→↑↓↔↗↘≃⇐⇒⇑⇓⇔↖↙∝′∞∈∋△▽{STROKE}{MAPS_TO_BAR}∀∃¬∅ℜℑ⊤⊥"
    "ℵABCDEFGHIJKLMNOPQRSTUVWXYZ∪∩⊎∧∨⊢⊣⌊⌋⌈⌉{}⟨⟩|‖↕⇕\\≀√⨿∇∫⊔⊓⊑⊒§†‡¶♣♢♡♠"
)
ITALIC_CODES = (
    f"ΓΔΘΛΞΠΣΥΦΨΩαβγδϵζηθικλμνξπρστυϕχψωεϑϖϱςφ↼↽⇀⇁{HOOK}{UNKNOWN}▷◁0123456789.,</>⋆"
    "∂ABCDEFGHIJKLMNOPQRSTUVWXYZ♭♮♯⌣⌢ℓabcdefghijklmnopqrstuvwxyzıȷ℘\u20d7⁀"
)
# The first font of the American Mathematical Society.
AMS_CODES = (
    f"⊡⊞⊠□■▪◊⧫↻↺⇌⇋⊟⊩⊪⊨↠↞⇇⇉⇈⇊↾⇂↿⇃↣↢⇆⇄↰↱⇝↭↫↬≗≿≳⪆⊸∴∵≑≜≾≲⪅⪕⪖⋞⋟≼≦⩽≶‵{UNKNOWN}≓≒≽≧⩾≷"
    f"⊏⊐⊳⊲⊵⊴★≬▼▶◀{UNKNOWN * 2}△▲▽≖⋚⋛⪋⪌¥⇛⇚✓⊻⊼⩞∠∡∢∝⌣⌢⋐⋑⋓⋒⋏⋎⋋⋌⫅⫆≏≎⋘⋙⌜⌝®Ⓢ⋔∔∽⋍⌞⌟✠∁⊺⊚⊛⊝"
)
# Adobe's private characters for the parts of tall brackets, from U+F8E5 on.
_PRIVATE_PARTS = dict(enumerate(f"{UNKNOWN}|{UNKNOWN * 4}⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪{UNKNOWN}⎞⎟⎠⎤⎥⎦⎫⎬⎭", 0xF8E5))
# Characters that fonts use in place of the ones in `maths.commands`.
USUAL_FORMS = _PRIVATE_PARTS | str.maketrans(
    "\u2206\u2126µ◦⋅∙∥∣∶\u2329\u232a〈〉ħ*⟂⊮⌀𝓁\ufe00\ufe01\ufe02\ufe03\ufe04",
    "ΔΩμ∘·•‖|:⟨⟩⟨⟩ℏ∗⊥𝟙∅ℓ\0\0\0\0\0",
)


def names_in(font_program: bytes) -> dict[int, str]:
    """Return the name of each code in a Type 1 font. Other kinds of font give none."""
    return {int(code): name.decode() for code, name in _ENCODING_ENTRY.findall(font_program)}


def sign_named(name: str) -> str:
    """Return the character of a glyph's name, or UNKNOWN."""
    if name not in _BY_NAME and (letter := _ALPHABET_LETTER.fullmatch(name)):
        return letter[1]
    if name in _BY_NAME or (stem := _VARIANT.sub("", name, 1)) == name:
        return _BY_NAME.get(name, UNKNOWN)
    return _LARGE_BY_NAME.get(stem) or _BY_NAME.get(stem, UNKNOWN)
