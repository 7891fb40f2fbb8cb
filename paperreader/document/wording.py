"""Converts runs to text, with spaces, accents, emphasis, subscripts and superscripts."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import groupby

from paperreader.document.page import TextRun
from paperreader.maths.line import scripted
from paperreader.maths.recovery.pieces import SCRIPT_SIZE
from paperreader.spans import Look, Span, joined, printable
from paperreader.text.folding import CJK_START

# TeX draws an accent before its letter.
_ACCENTS = {
    **{accent: unicodedata.normalize("NFKD", accent)[-1] for accent in "´¨˜¯˘˙˚¸˝"},
    **{"`": "\u0300", "ˋ": "\u0300", "ˆ": "\u0302", "ˇ": "\u030c"},
}
_LOOSE_ACCENTS = "ˋ´¨ˆ˜ˇ¯˘˙"
_ACCENTED = re.compile(r"((?<=[^\W\d_])`|[ˋ´¨ˆ˜ˇ¯˘˙˚¸˝]) ?([^\W\d_ˋˆˇ])")
_PLAIN = str.maketrans(
    {
        **{chr(code): unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)},
        **dict.fromkeys("\n\r\x0b\x0c\x85\u2028\u2029", " "),
        "∗": "*",
    }
)
# Private characters, and the parts of tall brackets.
_PRIVATE = re.compile("[\ue000-\uf8ff⎛-⎭⎷╭-╰]")
# Small capitals of a typewriter font stand so far apart that each seems to be a word.
_SPACED_OUT = re.compile(r"(?:\w )+\w")


def is_unspaced(char: str) -> bool:
    """Whether a character is from a script that is written without spaces, such as Chinese."""
    return CJK_START < char < "\ud800" or "\uf900" <= char < "\ufb00" or "\ufe10" <= char < "\ufff0"


def is_spaced(before: TextRun, run: TextRun) -> bool:
    """Whether a space belongs between two runs."""
    gap = (run.left - before.right) / max(before.size, run.size)
    if not 0.02 < gap < 0.7:
        return gap > 0.02 or gap < -3
    if is_unspaced(before.text[-1:]) and is_unspaced(run.text[:1]):
        return False
    if run.text in _ACCENTS:  # it stands over the middle of its letter
        return gap > 0.24
    is_word = before.size < run.size and run.text[:2].isalpha() and len(run.text) > 1
    return gap > 0.17 or run.follows_space or (is_word and not run.text.isupper())


def text_of(runs: Sequence[TextRun]) -> str:
    main = max(runs, key=lambda run: (not run.is_large, round(run.size)))
    return joined(spans_of(runs, main.size, main.baseline))


def spans_of(runs: Sequence[TextRun], size: float, baseline: float) -> list[Span]:
    """Convert the runs of a line with this size and baseline to styled spans."""
    spans: list[Span] = []
    before: TextRun | None = None
    accent = ""
    for mark, same in groupby(runs, lambda run: _mark(run, size, baseline)):
        group: list[Span] = []
        for run in same:
            if before and is_spaced(before, run):
                (group or spans).append(Span(" "))
            text = accent + (_text_after(before, run) if before else run.text)
            # An accent over a letter of another font comes at the end of the run before it.
            accent = text[-1] if text[-1] in _LOOSE_ACCENTS and run is not runs[-1] else ""
            text = text.removesuffix(accent)
            if not mark and _is_small_capitals(run, before or run, size):
                text = (text.replace(" ", "") if _SPACED_OUT.fullmatch(text) else text).lower()
            look = run.font.look & Look.BOLD if run.font.is_maths else run.font.look
            group.append(Span(_tidied(text), look))
            before = run
        text = joined(group) if mark else ""
        is_plain = not text or text[0] == "[" or text == "*"  # a citation needs no raising
        spans += group if is_plain else [Span(scripted(text, mark), group[0].look)]
    # TeX draws the stroke of ≠ before its sign.
    texts = ((text.replace("\u0338=", "≠"), look) for text, look in merged(spans))
    return [Span(unicodedata.normalize("NFC", text), look) for text, look in texts]


def _text_after(before: TextRun, run: TextRun) -> str:
    """Return a run's text. An accent that is drawn back over the last letter joins that letter."""
    is_drawn_back = run.left < before.right - 0.25 * run.size and before.text[-1].isalpha()
    is_in_word = len(before.text) > 1 and not before.font.is_maths
    if run.text[0] in _ACCENTS and is_drawn_back and is_in_word:
        return _ACCENTS[run.text[0]] + run.text[1:].lstrip(" ")
    return "ˋ" if _is_grave(before, run) else run.text


def _is_grave(before: TextRun, run: TextRun) -> bool:
    """Whether a run is a grave accent within a word, and not a quotation mark or code."""
    return run.text == "`" and not (is_spaced(before, run) or run.font.look & Look.CODE)


def _mark(run: TextRun, size: float, baseline: float) -> str:
    """Return "^" for a superscript, "_" for a subscript, and "" for other text."""
    if run.size >= SCRIPT_SIZE * size:
        return ""
    rise = (baseline - run.baseline) / size
    return "^" if rise > 0.15 else "_" if rise < -0.08 else ""


def _is_small_capitals(run: TextRun, before: TextRun, size: float) -> bool:
    """Whether a run imitates small capitals with smaller capitals, as TeX does for most fonts."""
    return (
        run.size < SCRIPT_SIZE * size
        and before.font == run.font
        and run.text.isupper()
        and not run.font.is_maths
    )


def _tidied(text: str) -> str:
    if text.isascii():
        return text if text.isprintable() else printable(text.translate(_PLAIN))
    text = _PRIVATE.sub("", printable(text.translate(_PLAIN)))
    text = _ACCENTED.sub(lambda match: match[2].replace("ı", "i") + _ACCENTS[match[1]], text)
    return unicodedata.normalize("NFC", text)


def merged(spans: Sequence[Span]) -> list[Span]:
    """Join neighbouring spans that have the same look."""
    result: list[Span] = []
    for span in spans:
        if result and (span.look == result[-1].look or span.text == " "):
            result[-1] = Span(result[-1].text + span.text, result[-1].look)
        elif span.text:
            result.append(span)
    return result
