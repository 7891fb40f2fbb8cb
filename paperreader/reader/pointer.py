"""What `h`, `n` and `c` act on in a paper or an abstract: a sentence, or a selection."""

from typing import NamedTuple

from paperreader.domain.anchors import Anchors, is_inside_word
from paperreader.domain.document import Spot
from paperreader.domain.highlights import Highlight
from paperreader.domain.marks import Marks


class Pointer(NamedTuple):
    """A stretch of one paper's text."""

    row: int
    id: str
    anchors: Anchors
    start: Spot
    end: Spot
    is_selection: bool = False

    def touched(self, marks: Marks) -> list[Highlight]:
        """Return the highlights that it overlaps, with their pages as they are in this text."""
        anchors = (self.anchors.find(highlight) for highlight in marks.highlights)
        found = [anchor.highlight for anchor in anchors if anchor.touches(self.start, self.end)]
        return [new if new.page else marks.highlight(new.name) or new for new in found]

    def new_highlight(self) -> Highlight:
        """Return a highlight of it, widened to whole words and formulas."""
        (first, start), (last, end), blocks = self.start, self.end, self.anchors.blocks
        while is_inside_word(blocks[first].text, start):
            start -= 1
        while is_inside_word(blocks[last].text, end):
            end += 1
        opening, closing = blocks[first].maths_around(start), blocks[last].maths_around(end)
        start, end = opening.start if opening else start, closing.end if closing else end
        return self.anchors.between(Spot(first, start), Spot(last, end))
