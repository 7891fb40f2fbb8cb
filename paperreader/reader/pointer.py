"""What `h`, `n` and `c` act on in a paper or an abstract: a sentence, or a selection."""

from typing import NamedTuple

from paperreader.domain.anchors import Anchors, is_inside_word
from paperreader.domain.document import Spot
from paperreader.domain.highlights import Highlight
from paperreader.domain.marks import Marks


class Pointer(NamedTuple):
    row: int
    id: str
    anchors: Anchors
    start: Spot
    end: Spot
    is_selection: bool = False

    def touched(self, marks: Marks) -> list[Highlight]:
        """With their pages as they are in this text, if it has pages."""
        anchors = (self.anchors.find(one) for one in marks.highlights)
        found = [one.highlight for one in anchors if one.touches(self.start, self.end)]
        return [one if one.page else marks.highlight(one.name) or one for one in found]

    def new_highlight(self) -> Highlight:
        """Of whole words, since the mouse seldom hits a word's very end."""
        (first, start), (last, end), blocks = self.start, self.end, self.anchors.blocks
        while is_inside_word(blocks[first].text, start):
            start -= 1
        while is_inside_word(blocks[last].text, end):
            end += 1
        return self.anchors.between(Spot(first, start), Spot(last, end))
