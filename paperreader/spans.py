"""Styled text, and the rule that keeps terminal escapes out of it."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from enum import IntFlag
from typing import NamedTuple


class Look(IntFlag):
    """The styles of a piece of text. They can be combined with |."""

    PLAIN = 0
    BOLD = 1
    ITALIC = 2
    CODE = 4
    UNDERLINE = 8
    LINK = 16
    HIGHLIGHT = 32
    CURSOR = 64


class Span(NamedTuple):
    """A piece of text in one style."""

    text: str
    look: Look = Look.PLAIN


_ESCAPE_SEQUENCE = r"\x1b\[[0-?]{0,32}[ -/]{0,4}[@-~]"
_INVISIBLE = (
    r"[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069"
    r"\ufeff\ufffe\uffff\ud800-\udfff]"
)
_UNPRINTABLE = re.compile(f"{_ESCAPE_SEQUENCE}|{_INVISIBLE}")
_LINE_BREAK = re.compile(r"\r\n?|[\x0b\x0c\x85\u2028\u2029]")


def printable(text: str) -> str:
    """Remove control characters, except newlines and tabs."""
    if text.isprintable():
        return text
    return _UNPRINTABLE.sub("", _LINE_BREAK.sub("\n", text))


def as_seen(text: str) -> str:
    """Remove the differences that a reader cannot see, so that the text's layout can be parsed."""
    return unicodedata.normalize("NFC", printable(text).replace("\xa0", " "))


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def joined(spans: Iterable[Span]) -> str:
    return "".join([span.text for span in spans])


def between(spans: Iterable[Span], start: int, end: int) -> Iterator[Span]:
    """Yield what the spans have from one place of their text to another."""
    for text, look in spans:
        if part := text[max(0, start) : max(0, end)]:
            yield Span(part, look)
        start, end = start - len(text), end - len(text)
