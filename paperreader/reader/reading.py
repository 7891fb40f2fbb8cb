"""A paper that is being read: its cursor, which moves by sentence, and what the cursor is at."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate

from paperreader.domain.among_maths import nearest_start
from paperreader.domain.anchors import Anchor, Anchors
from paperreader.domain.citations import Bibliography, CitedWork
from paperreader.domain.document import PICTURE_KINDS, Block, Document, PrintedLine, Spot
from paperreader.domain.highlights import GONE, Highlight
from paperreader.domain.marks import PLACE_LENGTH
from paperreader.domain.mentions import Mentions
from paperreader.domain.targets import Target
from paperreader.reader.printed import PrintedPages
from paperreader.system.progress import counted
from paperreader.text.sentences import sentences

_BY_SENTENCE = ("paragraph", "item", "caption", "footnote")


class Reading:
    """The open paper: its blocks, the cursor, the selection, and what its sentence names."""

    def __init__(self, row: int, id: str, document: Document, place: str) -> None:
        self.row = row
        self.id = id
        self.cursor = Spot(0)
        # Why the rest of it could not be read, if so.
        self.trouble = ""
        # Where the user had got to, until they move. Its page may not have been read yet.
        self._resumed = place
        self._load(document, place)

    def take(self, document: Document) -> None:
        """Replace the first pages with the whole document, and keep the cursor's place."""
        self._load(document, self._resumed or self.place)

    def _load(self, document: Document, place: str) -> None:
        self.document = document
        self.blocks = document.blocks
        self.bibliography = Bibliography(self.blocks)
        # By their blocks: its references, once they are matched; and those that the user has kept.
        self.works: Mapping[int, CitedWork] = {}
        self.starred: frozenset[int] = frozenset()
        self.anchors = Anchors(document)
        self.highlights: tuple[Anchor, ...] = ()
        # The sentence at which a selection began, if there is one.
        self._selected_from: tuple[Spot, Spot] | None = None
        self._before_jumps: list[Spot] = []
        self.mentions = Mentions(self.blocks)
        self.printed = PrintedPages(self.blocks)
        kinds = [block.kind for block in self.blocks]
        self.headings = [number for number, kind in enumerate(kinds) if kind == "heading"]
        self._captions = {
            number: number + 1
            for number, block in enumerate(self.blocks[:-1])
            if block.label and not block.maths and kinds[number + 1] == "caption" != block.kind
        }
        lengths = (1 if block.kind in PICTURE_KINDS else len(block.text) for block in self.blocks)
        self._starts = [0, *accumulate(lengths)]
        # A paper has been read when its references begin.
        self._last = kinds.index("reference") - 1 if "reference" in kinds[2:] else len(kinds) - 1
        self._put(self._spot_of(place))

    @property
    def block(self) -> Block:
        return self.blocks[self.cursor.block]

    @property
    def is_on_reference(self) -> bool:
        return self.block.kind == "reference"

    @property
    def sentence(self) -> tuple[int, int]:
        """The start and end of the cursor's sentence in its block's text."""
        bounds = self._sentences(self.cursor.block)
        return next(
            (bound for bound in reversed(bounds) if bound[0] <= self.cursor.offset), bounds[0]
        )

    @property
    def pointed(self) -> tuple[Spot, Spot]:
        """The start and end of the selection, or else of the sentence."""
        ends = [Spot(self.cursor.block, offset) for offset in self.sentence]
        edges = [*ends, *(self._selected_from or ())]
        return min(edges), max(edges)

    @property
    def has_selection(self) -> bool:
        return self._selected_from is not None

    def extend_selection(self, count: int) -> None:
        origin = self._selected_from or self.pointed
        self.step(count)
        self._selected_from = origin

    def clear_selection(self) -> None:
        self._selected_from = None

    @property
    def page(self) -> int:
        return self.block.page_at(self.cursor.offset)

    @property
    def heading(self) -> int | None:
        """The number of the block that heads the cursor's section."""
        passed = bisect_right(self.headings, self.cursor.block)
        return self.headings[passed - 1] if passed else None

    @property
    def percent(self) -> int:
        if not self.document.is_whole:
            return 100 * (self.page - 1) // self.document.pages
        done = self._starts[self.cursor.block] + self.sentence[0]
        whole = self._starts[self._last] + self._sentences(self._last)[-1][0]
        return 100 if done >= whole else 100 * done // whole

    @property
    def place(self) -> str:
        """The page and the sentence's first words, which outlast a change of the parser."""
        start, _ = self.sentence
        return f"{self.page} {self.block.text[start : start + PLACE_LENGTH]}"

    @property
    def notice(self) -> str:
        waiting = "" if self.document.is_whole else "Reading the rest…"
        return (
            self.trouble
            or (self.document.notice if self.block.is_page or not self.cursor.block else "")
            or waiting
            or self._lost
        )

    @property
    def _lost(self) -> str:
        count = sum(
            anchor.highlight.trouble == GONE for anchor in self.highlights if anchor.highlight.page
        )
        return f"Kept, but {GONE}: {counted(count, 'highlight')}." if count else ""

    def show_highlights(self, highlights: Iterable[Highlight]) -> None:
        self.highlights = tuple(map(self.anchors.find, highlights))

    @property
    def is_placed(self) -> bool:
        """False while the page on which the user left off is still to come."""
        return self.document.is_whole or not self._resumed

    def caption_of(self, number: int) -> Block | None:
        return self.blocks[self._captions[number]] if number in self._captions else None

    def is_shown(self, number: int) -> bool:
        """Whether a block stands in the text. A picture does not: its caption stands for it."""
        return number not in self._captions or self.blocks[number].table is not None

    def go_to(self, spot: Spot) -> None:
        self._resumed = ""
        self._put(spot)

    def entries_at_cursor(self) -> list[int]:
        """Return the blocks of the references that the cursor's sentence cites."""
        if self.is_on_reference:
            return [self.cursor.block]
        start, end = self.sentence
        citations = self.bibliography.cited_in(self.cursor.block)
        return list(
            dict.fromkeys(citation.entry for citation in citations if start < citation.end <= end)
        )

    def targets_at_cursor(self) -> list[Target]:
        """Return the parts of the paper that the cursor's sentence names."""
        start, end = self.sentence
        named = self.mentions.named_in(self.cursor.block)
        return list(
            dict.fromkeys(mention.target for mention in named if start <= mention.start < end)
        )

    def jump_to(self, spot: Spot) -> None:
        self._before_jumps.append(self.cursor)
        self.go_to(spot)

    def jump_back(self) -> bool:
        """Return to where the last jump started, and say whether there was one."""
        if not self._before_jumps:
            return False
        self.go_to(self._before_jumps.pop())
        return True

    def step(self, count: int) -> None:
        """Move the cursor by `count` sentences."""
        way, (number, offset) = 1 if count > 0 else -1, self.cursor
        for _ in range(abs(count)):
            starts = [start for start, _ in self._sentences(number)]
            place = max(0, bisect_right(starts, offset) - 1) + way
            if 0 <= place < len(starts):
                offset = starts[place]
            elif (other := next(self._shown_from(number + way, way), None)) is not None:
                number, offset = other, self._sentences(other)[0 if way > 0 else -1][0]
            else:
                break
        self._resumed = ""
        self._put(Spot(number, offset))

    def step_section(self, count: int) -> None:
        """Move by `count` headings, or by pages in a paper that has none."""
        if not self.headings:
            self.go_to_page(max(1, min(self.document.pages, self.page + count)))
            return
        before = sum(Spot(number) < self.cursor for number in self.headings)
        place = (
            before + count
            if count < 0
            else bisect_right(self.headings, self.cursor.block) + count - 1
        )
        if place < len(self.headings):
            self.go_to(Spot(self.headings[place] if place >= 0 else 0))

    def go_to_end(self, way: int) -> None:
        last = len(self.blocks) - 1
        self.go_to(Spot(last, self._sentences(last)[-1][0]) if way > 0 else Spot(0))

    def go_to_page(self, page: int) -> None:
        self.go_to(self._start_of(page))

    def printed_lines(self) -> list[PrintedLine]:
        """Return where the cursor's sentence is printed."""
        return self.block.printed_at(*self.sentence)

    def figure_at_cursor(self) -> int | None:
        """Return the block of the figure or table that the cursor is on, or its sentence names."""
        number = self.cursor.block
        named = (target.spot.block for target in self.targets_at_cursor())
        near = [number - 1] if number - 1 in self._captions else []
        figures = (
            at for at in (number, *near, *named) if self.blocks[at].kind in ("figure", "table")
        )
        return next((at for at in figures if not self.blocks[at].is_page), None)

    def matches(self, pattern: re.Pattern[str]) -> list[Spot]:
        """Return where a pattern matches. A match inside a figure is found at its caption."""
        spots = (
            Spot(number, found.start()) if self.is_shown(number) else Spot(number + 1)
            for number, block in enumerate(self.blocks)
            for found in pattern.finditer(block.text)
        )
        return list(dict.fromkeys(spots))

    def _put(self, spot: Spot) -> None:
        self._selected_from = None
        number = max(0, min(spot.block, len(self.blocks) - 1))
        self.cursor = Spot(number, spot.offset) if self.is_shown(number) else Spot(number + 1)

    def _sentences(self, number: int) -> list[tuple[int, int]]:
        block = self.blocks[number]
        found: list[tuple[int, int]] = []
        for start, end in sentences(block.text) if block.kind in _BY_SENTENCE else ():
            is_in_maths = found and block.maths_around(found[-1][1])
            found.append((found.pop()[0] if is_in_maths else start, end))
        return found or [(0, len(block.text))]

    def _shown_from(self, number: int, way: int) -> Iterator[int]:
        return filter(self.is_shown, range(number, len(self.blocks) if way > 0 else -1, way))

    def _start_of(self, page: int) -> Spot:
        for number, block in enumerate(self.blocks):
            for offset, turn_page in ((0, block.page), *block.turns):
                if turn_page >= page:
                    return Spot(number, offset)
        return Spot(len(self.blocks) - 1)

    def _spot_of(self, place: str) -> Spot:
        number, _, words = place.partition(" ")
        page = int(number) if number.isdecimal() else 1
        found = [
            (abs(block.page_at(offset) - page), Spot(index, offset))
            for index, block in enumerate(self.blocks if words else ())
            if (offset := block.text.find(words)) >= 0
        ]
        distance, spot = min(found, default=(2, Spot(0)))
        if distance < 2 or (len(words) == PLACE_LENGTH and found):
            return spot
        if start := nearest_start(self.blocks, page, words):
            return Spot(start.block, start.start)
        is_read = self.document.is_whole or page <= self.blocks[-1].page
        return self._start_of(page if is_read else 1)
