"""Takes runs apart into the glyphs and rules from which a formula is recovered."""

import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from paperreader.document.fonts import Font
from paperreader.document.glyph_names import USUAL_FORMS
from paperreader.document.page import TextRun
from paperreader.domain.document import Box
from paperreader.maths import commands
from paperreader.maths.glyphs import UNKNOWN, Face, Glyph, Rule
from paperreader.maths.recovery.accents import ACCENTS

_BRACKET_PARTS = "⎛⎜⎝⎞⎟⎠⎡⎢⎣⎤⎥⎦⎧⎨⎩⎪⎫⎬⎭⎷"
_ALWAYS_LARGE = {*commands.BIG_OPERATORS, *_BRACKET_PARTS, "√"}
# PDFs confuse these two. The first reaches as high as a capital.
_PHIS = "ϕφ"
# The signs whose place or height only their ink shows.
MEASURED = {*_ALWAYS_LARGE, *commands.OPENERS, *commands.CLOSERS, *commands.BARS, *ACCENTS, *_PHIS}
# In ems. An ordinary bracket is 1 high, and the smallest tall one 1.2.
_TALL = 1.12
_CAPITAL_HEIGHT, _DESCENT = 0.7, 0.2
# The words in the Unicode name of a mathematical letter, and their faces. The first counts.
_NAMED_FACES = {
    "SCRIPT": Face.SCRIPT, "DOUBLE-STRUCK": Face.BLACKBOARD, "FRAKTUR": Face.FRAKTUR,
    "BLACK-LETTER": Face.FRAKTUR, "BOLD ITALIC": Face.BOLD_ITALIC, "BOLD": Face.BOLD,
    "SANS-SERIF": Face.SANS, "MONOSPACE": Face.MONO, "": Face.ITALIC,
}  # fmt: skip
# Unicode's own decomposition would turn these into their other forms.
_GREEK_VARIANTS = {
    "EPSILON SYMBOL": "ϵ", "THETA SYMBOL": "ϑ", "KAPPA SYMBOL": "ϰ", "PHI SYMBOL": "ϕ",
    "RHO SYMBOL": "ϱ", "PI SYMBOL": "ϖ",
}  # fmt: skip
_SPELT = {"≔": ":=", "≕": "=:", "″": "′′", "‴": "′′′", "ο": "o", "\x02": "-", "\ufffe": "-"}


class Slice(NamedTuple):
    """Some of a run's characters."""

    run: TextRun
    start: int = 0
    end: int | None = None


def is_large(char: str, ink: Box, font: Font, size: float) -> bool:
    """Whether a sign is a big operator, a root, a wide accent, or part of a tall bracket."""
    if font.is_extension:
        return char not in commands.RELATIONS and char not in ("∞", " ", "\0")
    return char in _ALWAYS_LARGE or ink.height > _TALL * size


def marks_of(slices: Iterable[Slice], rules: Sequence[Rule]) -> list[Glyph | Rule]:
    """Return the glyphs of these slices and the rules among them, in the order of drawing."""
    ordered = [(part.run.order, glyph) for part in _flattened(slices) for glyph in _glyphs(part)]
    if not ordered:
        return []
    orders, glyphs = zip(*ordered, strict=True)
    size = max(glyph.size for glyph in glyphs)
    left, right = (
        min(glyph.left for glyph in glyphs) - size,
        max(glyph.right for glyph in glyphs) + size,
    )
    top, bottom = (
        min(glyph.top for glyph in glyphs) - size / 2,
        max(glyph.bottom for glyph in glyphs) + size / 2,
    )
    among = rules_between(rules, min(orders), max(orders) + 1)
    near = (
        rule for rule in among if left < rule.left and rule.right < right and top < rule.y < bottom
    )
    # A rule before the first glyph or after the last may belong to the neighbours.
    ours = (
        rule for rule in near if min(orders) < rule.order <= max(orders) or _is_over(rule, glyphs)
    )
    marks: list[tuple[float, Glyph | Rule]] = [
        *ordered,
        *((rule.order - 0.5, rule) for rule in ours),
    ]
    return [mark for _, mark in sorted(marks, key=lambda pair: pair[0])]


def rules_between(rules: Sequence[Rule], first: int, last: int) -> Sequence[Rule]:
    """Return the rules whose `order` is from `first` to `last`."""
    start = bisect_left(rules, first, key=lambda rule: rule.order)
    return rules[start : bisect_right(rules, last, start, key=lambda rule: rule.order)]


def _is_over(rule: Rule, glyphs: Iterable[Glyph]) -> bool:
    return any(rule.left < (glyph.left + glyph.right) / 2 < rule.right for glyph in glyphs)


def _flattened(slices: Iterable[Slice]) -> Iterator[Slice]:
    for part in slices:
        yield from _flattened(map(Slice, part.run.parts)) if part.run.parts else [part]


def _glyphs(part: Slice) -> Iterator[Glyph]:
    run = part.run
    text, lefts, rights, inks = run.characters
    if not lefts:  # Nothing is known of where its characters stand.
        yield Glyph(
            UNKNOWN, run.font.face, run.size, run.left, run.right, run.baseline, run.top, run.bottom
        )
        return
    for place in range(len(text))[part.start : part.end]:
        # pdfium gives the two halves of a surrogate pair as two characters.
        is_pair = "\ud800" <= text[place] < "\udc00"
        chars, face = _letter(text[place : place + 1 + is_pair], run.font)
        left, right, ink = lefts[place], rights[place], inks.get(place)
        for char in chars:
            top = run.baseline - _CAPITAL_HEIGHT * run.size
            bottom = run.baseline + (_DESCENT * run.size if char in "gjpqy" else 0)
            is_tall = bool(ink and is_large(char, ink, run.font, run.size))
            if ink and (is_tall or char in ACCENTS):
                top, bottom = ink.top, ink.bottom
            if ink and char in ACCENTS:
                left, right = ink.left, ink.right
            sign = (
                _PHIS[run.baseline - ink.top < 0.58 * run.size] if ink and char in _PHIS else char
            )
            yield Glyph(sign, face, run.size, left, right, run.baseline, top, bottom, is_tall)


@cache
def _letter(given: str, font: Font) -> tuple[str, Face]:
    """Return the plain characters that one glyph shows, and their face. A space shows none."""
    char = given.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    char = char.translate(USUAL_FORMS).strip(" \xa0\0\r\n")
    if not char or (char in commands.TYPED and not font.is_nameless):
        return char, font.face
    if font.is_nameless:  # TeX's bitmap fonts say nothing of themselves, but bbm's 1 is common.
        return ("1", Face.BLACKBOARD) if char == "1" else (UNKNOWN, font.face)
    name = unicodedata.name(char[0], "")
    if unicodedata.decomposition(char[0]).startswith("<font>"):
        face = next(face for words, face in _NAMED_FACES.items() if words in name)
        variant = (sign for words, sign in _GREEK_VARIANTS.items() if name.endswith(words))
        return next(variant, unicodedata.normalize("NFKC", char)).replace("ο", "o"), face
    if "LIGATURE" in name:
        return unicodedata.normalize("NFKC", char), font.face
    is_private = "\uf020" <= char < "\uf100"  # Word leaves its symbols there
    return font.decoded(char) if is_private else _SPELT.get(char, char), font.face
