"""Finds the footnotes at the bottom of a column."""

import re
from collections.abc import Iterator

from paperreader.document.lines import words_in
from paperreader.document.page import Line, PageLayout, is_rule
from paperreader.document.style import BodyStyle, is_next
from paperreader.maths.recovery.pieces import SCRIPT_SIZE

_NUMBERED = re.compile(r"\d{1,2}\. [A-Zh]")
_SIGN = re.compile(r"[*∗†‡§¶⋆©]")


def _is_marked(line: Line) -> bool:
    """Whether a line starts with a footnote mark."""
    first = line.runs[0]
    is_raised = first.size < SCRIPT_SIZE * line.size and first.baseline < line.baseline - 1
    is_formula = not words_in(line) and any(run.font.is_maths for run in line.runs[1:])
    return (is_raised and len(first.text) < 4 and not is_formula) or bool(_SIGN.match(line.text))


def take_footnotes(column: list[Line], page: PageLayout, style: BodyStyle) -> list[list[Line]]:
    """Return the lines of each footnote, and remove them from `column`."""
    start = len(column)
    while start and column[start - 1].size < style.size - 0.45:
        start -= 1
    lowest = max((line.baseline for line in page.lines), default=0)
    if start == len(column) or column[-1].baseline < min(lowest - 90, 0.7 * page.height):
        return []
    for place in range(start, len(column)):
        line, above = column[place], column[place - 1] if place else None
        is_apart = not (above and is_next(above, line, style) and abs(above.size - line.size) < 0.3)
        is_notice = page.number == 1 and place == start and line.top > 0.68 * page.height
        is_notice |= (
            0 < place == start and len(column) - place < 6 and bool(_NUMBERED.match(line.text))
        )
        if (
            is_apart
            and line.top > 0.45 * page.height
            and (_is_marked(line) or is_notice or _is_under_rule(line, page))
        ):
            notes = list(_notes(column[place:], style))
            del column[place:]
            return notes
    return []


def _is_under_rule(line: Line, page: PageLayout) -> bool:
    """Whether a line is right under the short rule that separates footnotes from the body."""
    left, right = line.margins
    return any(
        is_rule(graphic) and 0 < line.baseline - graphic.top < 2 * line.size
        and abs(graphic.left - left) < 6 and 25 < graphic.width < 0.7 * (right - left)
        for graphic in page.graphics
    )  # fmt: skip


def _notes(lines: list[Line], style: BodyStyle) -> Iterator[list[Line]]:
    note = [lines[0]]
    for line in lines[1:]:
        if _is_marked(line) or not is_next(note[-1], line, style):
            yield note
            note = []
        note.append(line)
    yield note
