"""Styled text that may have formulas in it."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from paperreader.maths.in_text import as_source, in_dollars
from paperreader.maths.line import UNSURE_MARK
from paperreader.spans import Look, Span, between, joined


class Maths(NamedTuple):
    """A formula in a passage: where its text stands, and its LaTeX."""

    start: int
    end: int
    tex: str
    # False if a glyph could not be named or placed.
    is_sure: bool


class Passage(NamedTuple):
    """The text of a block, or of a table's cell."""

    spans: tuple[Span, ...]
    maths: tuple[Maths, ...] = ()

    @property
    def text(self) -> str:
        return joined(self.spans)

    def parts(self, start: int = 0, end: int | None = None) -> Iterator[Span | Maths]:
        """Yield the words between two places, and each formula that is wholly between them."""
        end = len(self.text) if end is None else end
        for maths in self.maths:
            if start <= maths.start and maths.end <= end:
                yield from between(self.spans, start, maths.start)
                yield maths
                start = maths.end
        yield from between(self.spans, start, end)

    def source(self, start: int = 0, end: int | None = None) -> str:
        """Return some of its text, with the formulas as `$…$`."""
        return "".join(
            as_source(part.text)
            if isinstance(part, Span)
            else in_dollars(part.tex) + ("" if part.is_sure else UNSURE_MARK)
            for part in self.parts(start, end)
        )

    @classmethod
    def from_stored(cls, values: list[Any]) -> "Passage":
        spans, maths = values
        return cls(
            tuple([Span(text, Look(look)) for text, look in spans]), tuple(map(Maths._make, maths))
        )
