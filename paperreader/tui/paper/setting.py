"""A paper's blocks as paragraphs for the screen."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from paperreader.domain.table import Table
from paperreader.maths.line import UNSURE_MARK
from paperreader.reader.reading import Reading
from paperreader.spans import Look
from paperreader.tui.paper.formula import formula_paragraph
from paperreader.tui.paper.table import table_lines
from paperreader.tui.render.typeset import (
    Line,
    Paragraph,
    Run,
    drawn,
    pieces,
    runs_of,
    text_of,
)
from paperreader.tui.theme import Role

_SIGN = Run("▣ ", "accent")
STAR = Run("★", "accent")
_MARKER = re.compile(r"[^\w\s(\[] ?|\S{1,5} ")
_ROLES: dict[str, Role] = {
    "caption": "read",
    "footnote": "quiet",
    "authors": "read",
    "reference": "read",
}


def paragraph_of(
    reading: Reading, number: int, width: int, picture_key: str
) -> tuple[Paragraph, int]:
    """Return a block's paragraph, and how many characters stand before its own text."""
    block = reading.blocks[number]
    if block.kind in ("title", "heading"):
        role: Role = "accent" if block.level == 1 else "text"
        return Paragraph([Run(block.text, role, Look.BOLD)]), 0
    if block.table:
        return _table_paragraph(block.table, block.label, width, picture_key), 0
    if block.kind == "formula" and block.maths:
        return formula_paragraph(block.maths[0], block.label, width, picture_key), 0
    if block.kind in ("table", "figure"):
        name = block.label or f"A {block.kind} with no caption"
        return Paragraph([_SIGN, Run(name, "quiet", Look.ITALIC)]), len(_SIGN.text)
    runs = runs_of(block.spans, _ROLES.get(block.kind, "text"))
    if block.kind == "caption":
        return Paragraph([_SIGN, *runs], hanging=2), len(_SIGN.text)
    marker = _MARKER.match(block.text) if block.kind == "item" else None
    hanging = 2 if block.kind in ("reference", "footnote") else 0
    return Paragraph(runs, 1 if marker else 0, len(marker[0]) if marker else hanging), 0


def star_places(reading: Reading, number: int) -> list[int]:
    """Return where to put stars: after each citation of a kept paper, or before its entry."""
    if number in reading.starred:
        return [0]
    citations = reading.bibliography.cited_in(number) if reading.starred else ()
    return sorted({citation.end for citation in citations if citation.entry in reading.starred})


def with_stars(runs: Line, places: Sequence[int]) -> Line:
    if not places:
        return runs
    first, *rest = pieces(runs, pairwise([0, *places, len(text_of(runs))]))
    return [*first, *(part for piece in rest for part in (STAR, *piece))]


@lru_cache(maxsize=256)  # All of a paper's paragraphs are made anew when one citation is starred.
def _table_paragraph(table: Table, label: str, width: int, picture_key: str) -> Paragraph:
    lines = [[Run(label, "quiet", Look.ITALIC)]] if label else []
    lines += table_lines(table, width)
    if not table.is_sure:
        advice = f"Press {picture_key} to see it as printed."
        notice = f"{UNSURE_MARK} Some text may be in the wrong cell. {advice}"
        lines.append([Run(notice, "accent")])
    return drawn(lines)
