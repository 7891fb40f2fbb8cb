"""Joins lines into one text, keeping only the hyphens that belong to its words."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from paperreader.document.page import Line
from paperreader.document.prose import Piece
from paperreader.document.wording import is_unspaced, merged
from paperreader.domain.passage import Maths, Passage
from paperreader.maths.line import inline_spans
from paperreader.maths.tex import to_tex
from paperreader.spans import Span, joined

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_HEAD, _TAIL = re.compile(r"[\w-]*$"), re.compile(r"[\w-]*")
_OPEN_LINK = re.compile(r"(?:https?:|www\.|doi\.org)\S*[/._=:~-]$|https?:$")
# These parts are words by themselves, but are mostly written in compounds without a hyphen.
_CLOSED = re.compile(
    "over|under|out|with|there|where|how|some|any|every|fore|back|down|inter|super|trans|pro|con"
    "|pre|sub|for|per|the|not|can|able|less|ness|ing|tion|ally|work|lines?|points?|sets?|marks?"
    "|ever|more|our|her|ted|ple|age|ate|ment"
)
# These first and last parts of a compound mostly keep their hyphen.
_OPEN_HEAD = re.compile("self|well|cross|high|low|fine|zero|few|half|long|real")
_OPEN_TAIL = re.compile(
    "based|aware|like|free|specific|driven|level|scale|shot|dependent|dimensional|oriented"
    "|agnostic|order|known|defined|related|guided|grained|inspired"
)


class Joined(NamedTuple):
    """Some lines as one text, and the place in it at which each line starts."""

    passage: Passage
    starts: list[tuple[int, Line]]


class Joiner:
    """Joins lines.

    To decide about a hyphen, it looks at how the paper spells the word elsewhere.
    """

    def __init__(self, lines: Iterable[Line]) -> None:
        self._words: set[str] = set()
        is_broken = False
        for line in lines:
            words = _WORD.findall(line.text.lower())
            start, is_broken = is_broken, line.text.endswith("-")
            self._words.update(words[start : -1 if is_broken else None])
        # Keep only the start of the second part, so that "down-projection" also covers
        # "down-projecting".
        pairs = (pair for word in self._words if "-" in word for pair in pairwise(word.split("-")))
        self._hyphenated = {(first, second[:5]) for first, second in pairs}
        self._parts = {part for word in self._words for part in word.split("-")}

    def joined(self, lines: Sequence[Line], pieces: Iterable[list[Piece]]) -> Joined:
        """Join the pieces of these lines."""
        spans: list[Span] = []
        maths: list[Maths] = []
        starts, length = [], 0
        for line, of_line in zip(lines, pieces, strict=True):
            written = [
                [piece] if isinstance(piece, Span) else inline_spans(*piece) for piece in of_line
            ]
            if not (line_spans := [span for part in written for span in part]):
                continue
            if spans:
                ends_in_maths = bool(maths) and maths[-1].end == length
                length += self._end_line(
                    spans, line_spans[0].text, ends_in_maths, isinstance(of_line[0], Span)
                )
            starts.append((length, line))
            for piece, part in zip(of_line, written, strict=True):
                start, length = length, length + len(joined(part))
                if not isinstance(piece, Span):
                    maths.append(Maths(start, length, to_tex(piece.tree), piece.is_sure))
            spans += line_spans
        return Joined(Passage(tuple(merged(spans)), tuple(maths)), starts)

    def _end_line(
        self, spans: list[Span], following: str, ends_in_maths: bool, text_follows: bool
    ) -> int:
        """Adjust the end of a line for the next one. Return by how much its length has changed."""
        last = spans[-1]
        if ends_in_maths:
            # What is left of the next line may be the comma after a formula that was broken.
            is_closed = text_follows and following[:1] in " ,.;:)"
            spans.append(Span("" if is_closed else " "))
            return len(spans[-1].text)
        before = "".join([span.text for span in spans[-3:]])[-200:]
        spans[-1] = Span(self._ending(last.text, before, following), last.look)
        return len(spans[-1].text) - len(last.text)

    def _ending(self, last: str, before: str, following: str) -> str:
        """Return the last text of a line, with its hyphen or a space adjusted for the next line."""
        if before[-1:] in "/._=:~-" and _OPEN_LINK.search(before):
            return f"{last} " if before[-1] == "." and not re.match(r"[a-z\d]", following) else last
        if before.endswith("-") and before[-2:-1] not in ("", " "):
            head, tail = _HEAD.search(before[-40:-1]), _TAIL.match(following)
            if (
                head
                and tail
                and tail[0] in ("and", "or")
                and head[0].lower() in self._parts
                and head[0].lower() + tail[0] not in self._parts
            ):
                return f"{last} "  # An example is "pre- and post-training".
            return last[:-1] if head and tail and self._is_one_word(head[0], tail[0]) else last
        is_chinese = is_unspaced(before[-1:]) or is_unspaced(following[:1])
        return last if is_chinese or re.search(r"\S[–—]$", before[-2:]) else f"{last} "

    def _is_one_word(self, before: str, after: str) -> bool:
        """Whether the hyphen between two parts is there only because the line was broken."""
        head, tail = before.rpartition("-")[2], after.partition("-")[0]
        if not (head.isalpha() and tail.isalpha()):
            return False
        is_cased_alike = tail.islower() or (head + tail).isupper()
        first, second = head.lower(), tail.lower()
        if (first, second[:5]) in self._hyphenated:
            return False
        if first + second in self._parts:
            return True
        if not is_cased_alike or (head.isupper() and tail.islower()) or len(head) == 1:
            return False
        if (_OPEN_HEAD.fullmatch(first) and len(second) > 3) or _OPEN_TAIL.fullmatch(second):
            return False
        shortest = min(len(first), len(second))
        are_words = first in self._parts and second in self._parts
        if "-" in before + after:  # An example is "state-of-the-art".
            return not (are_words or (first in self._parts and shortest > 4))
        return not are_words or shortest < 3 or any(map(_CLOSED.fullmatch, (first, second)))
