"""From a stretch of a paper to a highlight, and from a highlight back to its stretch.

Only letters and digits are compared, so hyphens, spacing and the division into blocks may change.
"""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, groupby, islice, takewhile
from operator import eq
from typing import NamedTuple

from paperreader.domain.document import Block, Box, Document, Spot
from paperreader.domain.highlights import GONE, REWORDED, Highlight, name_for
from paperreader.maths.in_text import as_source, rewritten
from paperreader.spans import Span, one_line
from paperreader.system.errors import PaperReaderError
from paperreader.text.folding import CJK_START, letters

LONGEST = 5000
_CONTEXT = 40
# These interrupt the running text, and may stand elsewhere in it after a better parser.
_FLOATING = ("figure", "table", "caption", "footnote")
# Fewer letters than this turn up by chance, unless some of their context is there too.
_DISTINCTIVE, _SOME_CONTEXT = 24, 8
_LEAST_LIKENESS = 85
# Among formulas: the least likeness in order, the least share of letters in common, and the fewest
# letters that are worth looking for.
_IN_MATHS, _LEAST_SHARED, _FEWEST_IN_MATHS = 55, 0.75, 4
_MOST_OCCURRENCES = 2000


class Stretch(NamedTuple):
    """A part of one block's text."""

    block: int
    start: int
    end: int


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
            range(len(self.blocks)), key=lambda number: self.blocks[number].kind in _FLOATING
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
            number for number in numbers if self.blocks[number].kind not in _FLOATING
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
            return self._found(highlight, self._to_edges_of_maths(stretches, is_exact=True))
        if in_maths := self._among_maths(highlight.text, highlight.page or 0):
            return self._found(highlight, in_maths)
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
            " ".join(self.blocks[n].source(start, end) for n, start, end in stretches)
        )
        has_maths = source != as_source(self._text_of(stretches))
        return highlight._replace(with_maths=source if has_maths else "")

    def start_on(self, page: int, text: str) -> Spot | None:
        """Return where on a page the text starts that is most like this, if any is."""
        found = list(self._nearly_on(page, text))
        return Spot(*max(found)[1][0][:2]) if found else None

    def _nearly_on(self, page: int, text: str) -> Iterator[tuple[float, tuple[Stretch, ...]]]:
        """Yield the likeness and the stretches of the best match in each flow of a page's text."""
        wanted = letters(text)
        here = [at for at, number in enumerate(self._order) if self.blocks[number].is_on(page)]
        if len(wanted) < _FEWEST_IN_MATHS:
            return
        for _, neighbours in groupby(enumerate(here), lambda pair: pair[1] - pair[0]):
            places = [at for _, at in neighbours]
            first, end = self._starts[places[0]], self._starts[places[-1] + 1]
            if fit := _alignment(wanted, self._letters[first : end + len(wanted)], _IN_MATHS):
                stretches = self._stretches(first + fit[1], first + fit[2], text)
                yield fit[0], self._to_edges_of_maths(stretches, is_exact=False)

    def _among_maths(self, text: str, page: int) -> tuple[Stretch, ...]:
        """Find text on a page where only its formulas differ, as they do with another parser.

        The parts of a formula may have changed their order, so its letters are only counted.
        """
        found = (
            (self._likeness_apart_from_maths(letters(text), stretches), stretches)
            for _, stretches in self._nearly_on(page, text)
        )
        likeness, stretches = max(found, default=(0, ()))
        return stretches if likeness >= _LEAST_SHARED else ()

    def _likeness_apart_from_maths(self, wanted: str, stretches: tuple[Stretch, ...]) -> float:
        """Return the share of letters that they have in common, or 0 if any word differs."""
        source = " ".join(self.blocks[n].source(start, end) for n, start, end in stretches)
        prose = rewritten(source, formula=lambda _: " ")
        if prose == rewritten(source) or not all(letters(word) in wanted for word in prose.split()):
            return 0
        ours, theirs = Counter(wanted), Counter(letters(self._text_of(stretches)))
        return (ours & theirs).total() / max(ours.total(), theirs.total())

    def _to_edges_of_maths(
        self, stretches: Sequence[Stretch], is_exact: bool
    ) -> tuple[Stretch, ...]:
        """Move the ends of each stretch out of formulas.

        If it is exact, an end moves only over signs. Or else it moves to the nearer edge.
        """
        moved = []
        for number, *ends in stretches:
            block = self.blocks[number]
            for side, at in enumerate(ends):
                if maths := block.maths_around(at):
                    counts = (
                        len(letters(block.text[maths.start : at])),
                        len(letters(block.text[at : maths.end])),
                    )
                    if not (is_exact and counts[side]):
                        ends[side] = (
                            maths.start if (counts[0], side) < (counts[1], 1) else maths.end
                        )
            moved += [Stretch(number, *ends)] if ends[0] < ends[1] else []
        return tuple(moved or stretches)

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
        reach = len(wanted) * 5 // 4 + 4
        before, after = highlight.before[-2 * _SOME_CONTEXT :], highlight.after[: 2 * _SOME_CONTEXT]
        starts = [at + len(before) for at in self._occurrences(before)]
        starts += [max(0, at - reach) for at in self._occurrences(after)]
        places = []
        for at in starts[:20] if len(wanted) >= _DISTINCTIVE else ():
            near = self._letters[at : at + reach]
            if fit := _alignment(wanted, near, _LEAST_LIKENESS):
                places.append((fit[0], at + fit[1], at + fit[2]))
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


def _alignment(wanted: str, text: str, least: int) -> tuple[float, int, int] | None:
    """Return the likeness, from 0 to 100, and the ends of the part of `text` that fits best."""
    from rapidfuzz import fuzz

    fit = fuzz.partial_ratio_alignment(wanted, text, score_cutoff=least)
    return (fit.score, fit.dest_start, fit.dest_end) if fit and len(text) >= len(wanted) else None


def _shared(text: str, signs: str) -> int:
    """How far `text` starts with those signs, however they are spaced."""
    found = re.match(r"\s*" + r"\s*".join(map(re.escape, "".join(signs.split()))), text)
    return found.end() if found and signs else 0


def is_inside_word(text: str, offset: int) -> bool:
    pair = text[offset - 1 : offset + 1] if offset else ""
    return len(pair) == 2 and all(char.isalpha() and char < CJK_START for char in pair)
