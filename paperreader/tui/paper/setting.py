"""A paper's blocks as paragraphs for the screen."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from rich.cells import cell_len

from paperreader.reader.reading import Reading
from paperreader.spans import Look, one_line
from paperreader.text.bibliography import LABEL, in_brief
from paperreader.tui.paper.formula import formula_paragraph
from paperreader.tui.render.typeset import (
    Line,
    Paragraph,
    Run,
    pieces,
    runs_of,
    shortened,
    text_of,
    wrapped,
)
from paperreader.tui.theme import Role

_SIGN = Run("▣ ", "accent")
_STAR = Run("★", "accent")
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
    if block.kind == "table" and block.text and reading.shows_tables:
        name = f"{block.label}\n" if block.label else ""
        rows = "\n".join(_folded(block.text.split("\n"), width))
        return Paragraph([Run(name, "quiet", Look.ITALIC), Run(rows)]), len(name)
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
    return [*first, *(part for piece in rest for part in (_STAR, *piece))]


def foot_lines(reading: Reading, width: int, most: int) -> list[Line]:
    """Return the lines under the text: the comments on the sentence, and what it cites."""
    start, end = reading.pointed
    comments = (
        anchor.highlight.comment for anchor in reading.highlights if anchor.touches(start, end)
    )
    runs = (
        [Run("✎ ", "accent"), Run(one_line(text), "text", Look.ITALIC)] for text in comments if text
    )
    lines = [line for comment in runs for line in wrapped(comment, width)][:most]
    return lines + (_cited_lines(reading, width, most - len(lines)) if len(lines) < most else [])


def _cited_lines(reading: Reading, width: int, most: int) -> list[Line]:
    entries = [] if reading.block.kind == "reference" else reading.entries_at_cursor()
    shown = entries if len(entries) <= most else entries[: most - 1]
    lines = []
    for number in shown:
        text, star = (
            reading.blocks[number].text,
            [_STAR, Run(" ")] if number in reading.starred else [],
        )
        whole = list(wrapped([*star, Run(text, "read")], width))
        label = LABEL.match(text)
        brief = [*star, Run(label[0] if label else "", "quiet"), Run(in_brief(text), "read")]
        lines += whole if len(whole) * len(entries) <= most else [shortened(brief, width)]
    more = len(entries) - len(shown)
    return lines + ([[Run(f"…and {more} more", "quiet")]] if more else [])


def _folded(rows: list[str], width: int) -> Iterator[str]:
    """Yield a table's lines. One that is too wide goes on below, with its first column again."""
    length = max(map(len, rows))
    if length <= width or any(cell_len(row) != len(row) for row in rows):
        yield from rows
        return
    starts = [place for place in range(2, length) if _starts_column(rows, place)]
    first = _width_of_row_names(rows, starts, width)
    cuts = [first]
    for start, end in pairwise([*starts, length]):
        if end - cuts[-1] + first > width and start > cuts[-1]:
            cuts.append(start)
    for part, (start, end) in enumerate(pairwise([*cuts, length])):
        yield from [""] if part else []
        for row in rows:
            head, left, right = (_cut(row, place) for place in (first, start, end))
            if row[left:right].strip() or not part:
                yield (row[:head].ljust(first) + " " * (left - start) + row[left:right]).rstrip()


def _starts_column(rows: list[str], place: int) -> bool:
    """Whether a cell starts here, after a gap in nearly all rows. A heading may span columns."""
    with_gap = [row for row in rows if not row[place - 2 : place].strip()]
    is_gap = len(rows) - len(with_gap) <= len(rows) // 5
    return is_gap and any(row[place : place + 1].strip() for row in with_gap)


def _width_of_row_names(rows: list[str], starts: list[int], width: int) -> int:
    """Return the width of the first column, or of two if the first names only groups of rows."""
    is_grouped = bool(starts) and sum(not row[: starts[0]].strip() for row in rows) > len(rows) / 3
    return max(
        (start for start in starts[: 2 if is_grouped else 1] if start < width / 2), default=0
    )


def _cut(row: str, place: int) -> int:
    """Return `place`, or the end of a word that reaches over it."""
    while 0 < place < len(row) and row[place - 1] != " ":
        place += 1
    return place
