"""Finding in a paper's text the words that made it match."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from paperreader.text.folding import UNSPACED, words
from paperreader.text.terms import term, terms

_SIGNED_WORD = r"[A-Za-z](?:\+\+|[*#])(?!\w)"
# Compiled at its first use: such wide ranges would slow the launch.
_VISIBLE_WORD = rf"[{UNSPACED}]|\b{_SIGNED_WORD}|[^\W_{UNSPACED}]+"
_ENGLISH_WORD = re.compile(rf"{_SIGNED_WORD}|[A-Za-z0-9]+")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
# Letters and digits in lower case, and spaces for all else.
_SPACED = bytes(code if bytes([code]).isalnum() else 32 for code in range(256)).lower()


@dataclass(frozen=True)
class Highlighter:
    """Finds a query's words in a text, with any ending."""

    # For each word of the query, the runs of terms that can stand for it.
    wanted: tuple[frozenset[tuple[str, ...]], ...] = ()
    prefix: str | None = None

    def __bool__(self) -> bool:
        return bool(self.wanted)

    def or_else(self, other: "Highlighter") -> "Highlighter":
        """Return a highlighter that also takes another query's words in place of any of ours."""
        more = frozenset().union(*other.wanted).difference(*self.wanted)
        return Highlighter(tuple(runs | more for runs in self.wanted) or other.wanted, self.prefix)

    def ranges(self, text: str) -> list[tuple[int, int]]:
        """Return the start and end of each match."""
        return [(start, end) for start, end, _ in self._found(text)]

    def ranges_and_lacking(self, text: str) -> tuple[list[tuple[int, int]], set[int]]:
        """Return the ranges, and the numbers of the query's words that the text lacks."""
        ranges, lacking = [], set(range(len(self.wanted)))
        for start, end, slot in self._found(text):
            ranges.append((start, end))
            lacking.discard(slot)
        return ranges, lacking

    def passage(self, lacking: set[int], texts: Iterable[str], width: int) -> str | None:
        """Return about `width` characters of the first text that has any of the `lacking` words."""
        for text in texts if lacking else ():
            found = list(islice(self._found(text), 6 if self.wanted[1:] else 1))
            options = [
                (
                    len({slot for _, end, slot in found[place:] if end <= start + width * 0.7}),
                    -start,
                )
                for place, (start, _, slot) in enumerate(found)
                if slot in lacking
            ]
            if options:
                start = -max(options)[1]
                earliest = start - width // 3
                lead = text.find(" ", earliest, start) + 1 or start if earliest > 0 else 0
                return ("…" if lead else "") + " ".join(text[lead : lead + width + 20].split())
        return None

    @cached_property
    def _runs(self) -> dict[str, list[tuple[tuple[str, ...], int]]]:
        """By first term: each run, and which word of the query it stands for."""
        runs: dict[str, list[tuple[tuple[str, ...], int]]] = {}
        for slot, options in enumerate(self.wanted):
            for run in options:
                runs.setdefault(run[0], []).append((run, slot))
        return runs

    @cached_property
    def _starts(self) -> list[bytes]:
        """How the wanted words begin, after a space. None begins with another."""
        starts = {stem[: 3 if len(stem) > 3 else 2] for stem in self._runs}
        starts |= {self.prefix[:3]} if self.prefix else set()
        return [
            f" {start}".encode()
            for start in starts
            if not any(start[:end] in starts for end in range(1, len(start)))
        ]

    def _suspects(self, text: str) -> Iterator[re.Match[str]]:
        """Yield the words of an English text that start like a wanted one."""
        spaced, places = f" {text}".encode("ascii", "replace").translate(_SPACED), []
        for start in self._starts:
            place = -1
            while (place := spaced.find(start, place + 1)) >= 0:
                places.append(place)
        return filter(None, (_ENGLISH_WORD.match(text, place) for place in sorted(places)))

    def _found(self, text: str) -> Iterator[tuple[int, int, int]]:
        """Yield the start and end of each match, and which word of the query it is."""
        if not self.wanted:
            return
        is_english = text.isascii() or not any(map(str.isalnum, _NOT_ASCII.findall(text)))
        for match in self._suspects(text) if is_english else re.finditer(_VISIBLE_WORD, text):
            for word in (match[0].lower(),) if match[0].isascii() else words(match[0]):
                if self.prefix and word.startswith(self.prefix):
                    yield *match.span(), len(self.wanted) - 1
                for run, slot in self._runs.get(term(word), ()):
                    if end := _end_of(run[1:], text, match.end()):
                        yield match.start(), end, slot


def _end_of(rest: tuple[str, ...], text: str, start: int) -> int | None:
    """Where some terms end, if they come next in a text."""
    if not rest:
        return start
    after = list(islice(re.compile(_VISIBLE_WORD).finditer(text, start), len(rest)))
    return after[-1].end() if terms(" ".join(word[0] for word in after)) == rest else None
