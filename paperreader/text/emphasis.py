"""Markdown and HTML emphasis. A mark with no partner is plain text, as in A* or max_len."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from paperreader.spans import Look

_TAG_LOOKS = {
    "i": Look.ITALIC, "em": Look.ITALIC, "b": Look.BOLD, "strong": Look.BOLD,
    "u": Look.UNDERLINE, "code": Look.CODE,
}  # fmt: skip
_RUN_LOOKS = {1: Look.ITALIC, 2: Look.BOLD, 3: Look.BOLD | Look.ITALIC}
_DUNDER_NAME = re.compile(r"__[a-z_]{1,30}__")


class Delimiter(NamedTuple):
    """A mark that may open or close emphasis, such as ** or <i>."""

    text: str
    look: Look
    adds: Look
    opens: bool
    closes: bool


def delimiter_at(match: re.Match[str], look: Look) -> Delimiter:
    mark, text = match[0], match.string
    if mark.startswith("<"):
        closes = "/" in mark
        return Delimiter(mark, look, _TAG_LOOKS[mark.strip("</>")], not closes, closes)
    before = text[match.start() - 1 : match.start()] or " "
    after = text[match.end() : match.end() + 1] or " "
    opens, closes = not after.isspace(), not before.isspace()
    if mark[0] == "_":
        opens &= not before.isalnum() and not _DUNDER_NAME.match(text, match.start())
        closes &= not after.isalnum()
    elif len(mark) == 1:
        opens &= not before.isalnum() and before not in ")]}^$" and after not in ").,"
    else:
        opens &= not (before.isdigit() and after.isdigit())
    adds = _RUN_LOOKS.get(len(mark), Look.PLAIN)
    return Delimiter(mark, look, adds, opens and bool(adds), closes)


def paired(pieces: Sequence[object]) -> set[int]:
    """Return the positions of the delimiters that have a partner."""
    places: set[int] = set()
    waiting: dict[str, int] = {}
    for place, piece in enumerate(pieces):
        if isinstance(piece, Delimiter):
            kind = piece.text.replace("/", "")
            if piece.closes and kind in waiting:
                places |= {waiting.pop(kind), place}
            elif piece.opens:
                waiting[kind] = place
    return places
