"""From a stretch of a paper to a highlight, and from a highlight back to its stretch.

Only letters and digits are compared, so hyphens, spacing and the division into blocks may change.
"""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, islice, takewhile
from operator import eq
from typing import NamedTuple

from paperreader.domain.among_maths import among_maths
from paperreader.domain.document import FLOATING_KINDS, Block, Box, Document, Spot, Stretch
from paperreader.domain.highlights import GONE, REWORDED, Highlight, name_for
from paperreader.maths.in_text import as_source
from paperreader.spans import Span, one_line
from paperreader.system.errors import PaperReaderError
from paperreader.text.folding import CJK_START, letters

LONGEST = 5000
_CONTEXT = 40
# Fewer letters than this turn up by chance, unless some of their context is there too.
_DISTINCTIVE, _SOME_CONTEXT = 24, 8
_LEAST_LIKENESS = 85
# With this share of letters in common, two readings of some maths are the same.
_SAME_MATHS = 0.75
_MOST_OCCURRENCES = 2000


class Anchor(NamedTuple):
    """Where a highlight is in today's text: nowhere, if it is gone."""

    highlight: Highlight
    stretches: tuple[Stretch, ...] = ()

    def touches(self, start: Spot, end: Spot) -> bool:
        return any(
            Spot(stretch.block, stretch.start) < end and start < Spot(stretch.block, stretch.end)
            for stretch in self.stretches
        )


class Anchors:
    """Makes and finds highlights in a PDF's blocks, or in an abstract as one block on page 0."""

    def __init__(self, document: Document) -> None:
        self.blocks = document.blocks
        self._label_of = document.label_of
        self.find = lru_cache(maxsize=4096)(self._find)
        self._offsets = lru_cache(maxsize=64)(self._offsets_in)

    @classmethod
    def of_abstract(cls, text: str) -> "Anchors":
        return cls(Document(0, (Block("paragraph", (Span(text),), 0, Box(0, 0, 0, 0)),)))

    @cached_property
    def _order(self) -> list[int]:
        return sorted(
            range(len(self.blocks)), key=lambda number: self.blocks[number].kind in FLOATING_KINDS
        )

    @cached_property
    def _parts(self) -> list[str]:
        return [letters(self.blocks[number].text) for number in self._order]

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *accumulate(map(len, self._parts))]

    @cached_property
    def _letters(self) -> str:
        return "".join(self._parts)

    def _offsets_in(self, number: int) -> list[int]:
        """For each of a block's letters, its place in the block's text."""
        return [at for at, char in enumerate(self.blocks[number].text) for _ in letters(char)]

    def stretches_between(self, start: Spot, end: Spot) -> list[Stretch]:
        """Return the text between two spots, without figures and footnotes that interrupt it."""
        numbers = range(start.block, end.block + 1)
        running = [
            number for number in numbers if self.blocks[number].kind not in FLOATING_KINDS
        ] or numbers
        return [
            Stretch(
                number,
                start.offset if number == start.block else 0,
                end.offset if number == end.block else len(self.blocks[number].text),
            )
            for number in running
        ]

    def between(self, start: Spot, end: Spot) -> Highlight:
        """Return a new highlight of the text between two spots."""
        stretches = self.stretches_between(start, end)
        text = self._text_of(stretches)
        if not letters(text):
            raise PaperReaderError("There are no words here to highlight.")
        if len(text) > LONGEST:
            raise PaperReaderError(f"A highlight may have {LONGEST:,} characters at most.")
        first, last = stretches[0], stretches[-1]
        at = self._letter_at(Spot(first.block, first.start))
        stop = self._letter_at(Spot(last.block, last.end))
        occurrence = sum(start < at for start in self._occurrences(letters(text)))
        before, after = self._letters[max(0, at - _CONTEXT) : at], self._letters[stop:][:_CONTEXT]
        new = Highlight(name_for(text, occurrence), text, before=before, after=after)
        return self._placed(self._with_maths(new, stretches), first)

    def quoted(self, quote: str) -> list[Highlight]:
        """Return a new highlight for each of the first places that have these whole words."""
        wanted = letters(quote)
        found = (self._stretches(at, at + len(wanted), quote) for at in self._occurrences(wanted))
        whole = [stretches for stretches in found if self._is_whole(stretches)]
        whole.sort(key=lambda stretches: self._text_of(stretches) != one_line(quote))
        return [self.spanning(stretches) for stretches in whole[:20]]

    def spanning(self, stretches: tuple[Stretch, ...]) -> Highlight:
        first, last = min(stretches), max(stretches)
        return self.between(Spot(first.block, first.start), Spot(last.block, last.end))

    def _find(self, highlight: Highlight) -> Anchor:
        wanted = letters(highlight.text)
        if not wanted:
            return Anchor(highlight)
        places = [(at, at + len(wanted)) for at in self._occurrences(wanted)]
        best = max(places, key=lambda place: self._fit(highlight, *place), default=None)
        is_telling = len(wanted) >= _DISTINCTIVE or not (highlight.before or highlight.after)
        if best and (is_telling or self._fit(highlight, *best)[0] >= _SOME_CONTEXT):
            stretches = self._stretches(*best, highlight.text)
            return self._found(highlight, self._with_whole_maths(stretches))
        if in_maths := among_maths(self.blocks, highlight.page or 0, highlight.text):
            ours, theirs = Counter(wanted), Counter(letters(self._text_of(in_maths)))
            is_same = (ours & theirs).total() >= _SAME_MATHS * (ours | theirs).total()
            return self._found(highlight._replace(trouble="" if is_same else REWORDED), in_maths)
        if near := self._reworded(highlight, wanted):
            stretches = self._stretches(*near, highlight.text)
            return Anchor(
                self._placed(highlight._replace(trouble=REWORDED), stretches[0]), stretches
            )
        return Anchor(highlight._replace(trouble=GONE))

    def _found(self, highlight: Highlight, stretches: tuple[Stretch, ...]) -> Anchor:
        return Anchor(self._placed(self._with_maths(highlight, stretches), stretches[0]), stretches)

    def _with_maths(self, highlight: Highlight, stretches: Sequence[Stretch]) -> Highlight:
        source = one_line(
            " ".join(self.blocks[n].passage.source(start, end) for n, start, end in stretches)
        )
        has_maths = source != as_source(self._text_of(stretches))
        return highlight._replace(with_maths=source if has_maths else "")

    def _with_whole_maths(self, stretches: Sequence[Stretch]) -> tuple[Stretch, ...]:
        """Widen each stretch to the edges of a formula of which it lacks only signs."""
        widened = []
        for number, start, end in stretches:
            block = self.blocks[number]
            if (maths := block.maths_around(start)) and not letters(
                block.text[maths.start : start]
            ):
                start = maths.start
            if (maths := block.maths_around(end)) and not letters(block.text[end : maths.end]):
                end = maths.end
            widened.append(Stretch(number, start, end))
        return tuple(widened)

    def _occurrences(self, wanted: str) -> Iterator[int]:
        found = re.finditer(f"(?={re.escape(wanted)})", self._letters) if wanted else iter(())
        return (match.start() for match in islice(found, _MOST_OCCURRENCES))

    def _fit(self, highlight: Highlight, start: int, end: int) -> tuple[int, int]:
        """Rate a place: by how much of the highlight's context is around it, then by its page."""
        before = self._letters[max(0, start - _CONTEXT) : start]
        sides = (
            (before[::-1], highlight.before[::-1]),
            (self._letters[end : end + _CONTEXT], highlight.after),
        )
        agreed = sum(sum(takewhile(bool, map(eq, *side))) for side in sides)
        block = self.blocks[self._order[bisect_right(self._starts, start) - 1]]
        return agreed, -abs(block.page - (highlight.page or 0))

    def _reworded(self, highlight: Highlight, wanted: str) -> tuple[int, int] | None:
        """Find nearly the same words, beside the highlight's context on at least one side."""
        from rapidfuzz import fuzz

        reach = len(wanted) * 5 // 4 + 4
        before, after = highlight.before[-2 * _SOME_CONTEXT :], highlight.after[: 2 * _SOME_CONTEXT]
        starts = [at + len(before) for at in self._occurrences(before)]
        starts += [max(0, at - reach) for at in self._occurrences(after)]
        places = []
        for at in starts[:20] if len(wanted) >= _DISTINCTIVE else ():
            near = self._letters[at : at + reach]
            fit = fuzz.partial_ratio_alignment(wanted, near, score_cutoff=_LEAST_LIKENESS)
            if fit and len(near) >= len(wanted):
                places.append((fit.score, at + fit.dest_start, at + fit.dest_end))
        return max(places)[1:] if places else None

    def _letter_at(self, spot: Spot) -> int:
        start = self._starts[self._order.index(spot.block)]
        return start + bisect_left(self._offsets(spot.block), spot.offset)

    def _stretches(self, start: int, end: int, text: str) -> tuple[Stretch, ...]:
        """Return the stretches of these letters, with the quotes and stops of `text`."""
        places = [at for at, char in enumerate(text) if letters(char)]
        head, tail = text[: places[0]].strip(), text[places[-1] + 1 :].strip()
        stretches = []
        for place in range(bisect_right(self._starts, start) - 1, bisect_left(self._starts, end)):
            number, base, stop = self._order[place], self._starts[place], self._starts[place + 1]
            words, offsets = self.blocks[number].text, self._offsets(number)
            first, last = 0, len(words)
            if start >= base:
                first = offsets[start - base]
                first -= _shared(words[:first][::-1], head[::-1])
            if end <= stop:
                last = offsets[end - base - 1] + 1
                last += _shared(words[last:], tail)
            stretches.append(Stretch(number, first, last))
        return tuple(stretches)

    def _is_whole(self, stretches: tuple[Stretch, ...]) -> bool:
        edges = (stretches[0].block, stretches[0].start), (stretches[-1].block, stretches[-1].end)
        return not any(is_inside_word(self.blocks[number].text, at) for number, at in edges)

    def _text_of(self, stretches: Sequence[Stretch]) -> str:
        return one_line(" ".join(self.blocks[n].text[start:end] for n, start, end in stretches))

    def _placed(self, highlight: Highlight, first: Stretch) -> Highlight:
        earlier = self.blocks[: first.block]
        headings = (block for block in self.blocks[first.block :: -1] if block.kind == "heading")
        page = self.blocks[first.block].page_at(first.start)
        return highlight._replace(
            page=page or None,
            page_label=self._label_of(page),
            section=next((one_line(heading.text) for heading in headings), ""),
            offset=sum(len(block.text) for block in earlier) + first.start,
        )


def _shared(text: str, signs: str) -> int:
    """How far `text` starts with those signs, however they are spaced."""
    found = re.match(r"\s*" + r"\s*".join(map(re.escape, "".join(signs.split()))), text)
    return found.end() if found and signs else 0


def is_inside_word(text: str, offset: int) -> bool:
    pair = text[offset - 1 : offset + 1] if offset else ""
    return len(pair) == 2 and all(char.isalpha() and char < CJK_START for char in pair)
