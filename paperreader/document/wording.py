"""Runs as text: with their spaces, accents, emphasis, and sub- and superscripts."""

import re
import unicodedata
from collections.abc import Sequence

from paperreader.document.page import Run
from paperreader.text.spans import Look, Span, joined, printable
from paperreader.text.symbols import scripted

# TeX draws an accent before its letter.
_ACCENTS = {
    **{accent: unicodedata.normalize("NFKD", accent)[-1] for accent in "´¨˜¯˘˙˚¸˝"},
    **{"`": "\u0300", "ˆ": "\u0302", "ˇ": "\u030c"},
}
_ACCENTED = re.compile(r"((?<=[^\W\d_])`|[´¨ˆ˜ˇ¯˘˙˚¸˝]) ?([^\W\d_ˆˇ])")
_PLAIN = str.maketrans(
    {
        **{chr(code): unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)},
        **{"∗": "*", "\n": " ", "\r": " "},
    }
)
_PRIVATE = re.compile("[\ue000-\uf8ff]")


def is_unspaced(char: str) -> bool:
    """Whether it is of a script that has no spaces, as Chinese is."""
    return "\u2e80" < char < "\uffff"


def is_spaced(before: Run, run: Run) -> bool:
    gap = (run.left - before.right) / max(before.size, run.size)
    if not 0.02 < gap < 0.7:
        return gap > 0.02 or gap < -3
    if is_unspaced(before.text[-1:]) and is_unspaced(run.text[:1]):
        return False
    is_word = before.size < run.size and run.text[:2].isalpha() and len(run.text) > 1
    return gap > 0.17 or run.follows_space or (is_word and not run.text.isupper())


def text_of(runs: Sequence[Run]) -> str:
    main = max(runs, key=lambda run: (not run.font.is_extension, round(run.size)))
    return joined(spans_of(runs, main.size, main.baseline))


def spans_of(runs: Sequence[Run], size: float, baseline: float) -> list[Span]:
    """For a line of that size and baseline."""
    # Each has its text, its look, and "^" or "_" if it is raised or lowered.
    parts: list[tuple[str, Look, str]] = []
    before = None
    for run in runs:
        text, mark = run.text, ""
        if run.size < 0.87 * size:
            shift = (baseline - run.baseline) / size
            mark = "^" if shift > 0.15 else "_" if shift < -0.08 else ""
            if not mark and before and before.font == run.font and _is_small_capitals(run):
                text = text.lower()
        look = run.font.look & Look.BOLD if run.font.is_maths else run.font.look
        space = " " if before and is_spaced(before, run) else ""
        if parts and (mark == parts[-1][2]) and (mark or look == parts[-1][1]):
            parts[-1] = (parts[-1][0] + space + text, parts[-1][1], mark)
        elif parts and not parts[-1][2] and not mark:
            parts[-1] = (parts[-1][0] + space, *parts[-1][1:])
            parts.append((text, look, mark))
        else:
            parts += [(space, Look.PLAIN, "")] if space and (mark or text) else []
            parts.append((text, look, mark))
        before = run
    spans = (
        Span(scripted(own, mark) if mark and own[0] not in "[*" else own, look)
        for text, look, mark in parts
        if (own := _tidied(text))
    )
    return merged(list(spans))


def _is_small_capitals(run: Run) -> bool:
    """Most fonts have none, and TeX takes the capitals of a smaller size."""
    return run.text.isupper() and not run.font.is_maths


def _tidied(text: str) -> str:
    if text.isascii():
        return text if text.isprintable() else printable(text.translate(_PLAIN))
    text = _PRIVATE.sub("", printable(text.translate(_PLAIN)))
    text = _ACCENTED.sub(lambda found: found[2].replace("ı", "i") + _ACCENTS[found[1]], text)
    return unicodedata.normalize("NFC", text.replace("\u0338=", "≠").replace("\u0338 =", "≠"))


def merged(spans: Sequence[Span]) -> list[Span]:
    """With neighbours of one look joined."""
    result: list[Span] = []
    for span in spans:
        if result and (span.look == result[-1].look or span.text == " "):
            result[-1] = Span(result[-1].text + span.text, result[-1].look)
        elif span.text:
            result.append(span)
    return result
