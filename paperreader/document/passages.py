"""Writes lines as passages, and makes the blocks of running text."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from paperreader.document.atoms import Typefaces
from paperreader.document.joining import Joined, Joiner
from paperreader.document.links import links_in
from paperreader.document.page import Line, PageLayout, Target, union
from paperreader.document.prose import Piece, pieces_by_line
from paperreader.document.wording import spans_of
from paperreader.domain.document import Block, BlockKind, Box, PrintedLine
from paperreader.domain.passage import Passage

# These are matched with records, and so have no formulas and no links.
_PLAIN_KINDS = ("title", "reference")


class PassageWriter:
    """Knows a whole paper's words and fonts, by which it joins lines and finds formulas."""

    def __init__(self, pages: Sequence[PageLayout], cited: Iterable[Target]) -> None:
        """Links that lead to the `cited` places are citations, and are left out."""
        self._joiner = Joiner(line for page in pages for line in page.lines)
        self._typefaces = Typefaces.of(line for page in pages for line in page.lines)
        self._rules = {page.number: page.rules for page in pages}
        entries = set(cited)
        self._links = {
            page.number: [link for link in page.links if link.target not in entries]
            for page in pages
        }

    def passage(self, lines: Sequence[Line]) -> Passage:
        return self._joined(lines).passage

    def _joined(self, lines: Sequence[Line]) -> Joined:
        return self._joiner.joined(lines, pieces_by_line(lines, self._typefaces, self._rules))

    def block(
        self, kind: BlockKind, lines: Sequence[Line], level: int = 0, label: str = ""
    ) -> Block:
        first, is_plain = lines[0], kind in _PLAIN_KINDS
        plain: Iterable[list[Piece]] = (
            [*spans_of(line.runs, line.size, line.baseline)] for line in lines
        )
        passage, starts = self._joiner.joined(lines, plain) if is_plain else self._joined(lines)
        text = passage.text
        links = [
            link
            for (start, line), (end, _) in pairwise([*starts, (len(text), first)])
            for link in links_in(line, () if is_plain else self._links[line.page], text, start, end)
        ]
        box = union(
            [line for line in lines if line.page == first.page and line.margins == first.margins]
        )
        printed = tuple(
            PrintedLine(start, line.page, _across_column(line)) for start, line in starts
        )
        return Block(
            kind, passage.spans, first.page, box, level, label, passage.maths, printed, tuple(links)
        )


def _across_column(line: Line) -> Box:
    left, right = line.margins if line.margins[1] else (line.left, line.right)
    return Box(min(left, line.left), line.top, max(right, line.right), line.bottom)
