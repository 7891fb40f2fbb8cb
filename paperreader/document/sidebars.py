"""Takes out the text that stands beside the body: margin notes, and a journal's side column."""

from collections.abc import Iterable, Sequence

from paperreader.document.front_matter import ABSTRACT
from paperreader.document.lines import words_in
from paperreader.document.page import Line, PageLayout, is_rule, shared_height, union
from paperreader.domain.document import Box

# In points: the least space between a note and the body.
_CLEARANCE = 4
# In points: a table's rule is no further than this from any of its cells.
_TABLE_REACH = 150
# As shares of the page's width: a line of the body is wider, and a side column is narrower.
_BODY_WIDTH = 0.3
_FEWEST_LINES = 3
# In points: the abstract may have one more line, which is flush right.
_COPYRIGHT_LINE = 11


def text_area(pages: Sequence[PageLayout]) -> tuple[float, float]:
    """Return the left and right edge of the body on all pages, if it has enough lines to tell."""
    lines = [line for page in pages for line in _wide_lines(page)]
    if len(lines) < 5 * _FEWEST_LINES:
        return 0, max(page.width for page in pages)
    stray = len(lines) // 25
    lefts, rights = sorted(line.left for line in lines), sorted(line.right for line in lines)
    return lefts[stray], rights[-1 - stray]


def _wide_lines(page: PageLayout) -> list[Line]:
    wide = (line for line in page.lines if line.width > _BODY_WIDTH * page.width)
    return [line for line in wide if len(line.text) > 30 and not line.runs[0].is_inset]


def take_margin_notes(page: PageLayout, area: tuple[float, float]) -> list[list[Line]]:
    """Return the lines of each note that is outside the text area, and remove them."""
    if not any(
        area[0] - 20 < line.left and line.right < area[1] + 20 for line in _wide_lines(page)
    ):
        return []  # It is laid out in another way, or turned.
    left, right = area[0] - _CLEARANCE, area[1] + _CLEARANCE
    outside = [line for line in page.lines if line.right < left or line.left > right]
    notes = _stacks(
        line for line in outside if not (line.runs[0].is_inset or _is_in_table(line, page, area))
    )
    return _taken([note for note in notes if sum(map(words_in, note)) > 1], page)


def _is_in_table(line: Line, page: PageLayout, area: tuple[float, float]) -> bool:
    """Whether a rule reaches from the body over a line, as in a table that is too wide."""
    middle = (line.left + line.right) / 2
    return any(
        is_rule(rule) and rule.left < middle < rule.right and rule.left < area[1] - 20
        and rule.right > area[0] + 20 and shared_height(rule, line) > -_TABLE_REACH
        for rule in page.graphics
    )  # fmt: skip


def take_sidebar(page: PageLayout) -> list[list[Line]]:
    """Return the column to the left of the abstract, such as its dates and keywords; remove it.

    The abstract then becomes the page's `lead`, since it fits none of the columns below it.
    """
    if not (box := _indented_abstract(page)):
        return []
    band = [
        line
        for line in page.lines
        if line.bottom > box.top and line.top < box.bottom + _COPYRIGHT_LINE
    ]
    beside = [line for line in band if line.left < box.left - _CLEARANCE]
    if (
        not beside
        or union(beside).right > box.left - _CLEARANCE
        or union(beside).width > 0.55 * box.width
    ):
        return []
    page.lead = [line for line in band if line not in beside]
    for line in page.lead:
        line.margins = box.left, box.right
    return _taken(_stacks(beside), page)


def _indented_abstract(page: PageLayout) -> Box | None:
    """Return the box of an abstract whose heading stands far from the left edge of the page."""
    heading = next((line for line in page.lines if ABSTRACT.match(line.text)), None)
    if not heading or heading.left < _BODY_WIDTH * page.width:
        return None
    below = (line for line in page.lines if line.top > heading.top and words_in(line))
    lines = [line for line in below if abs(line.left - heading.left) < 2]
    return union([heading, *lines]) if len(lines) >= _FEWEST_LINES else None


def _stacks(lines: Iterable[Line]) -> list[list[Line]]:
    """Group lines that stand one closely under the other."""
    stacks: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: (line.left > 250, round(line.baseline), line.left)):
        last = stacks[-1][-1] if stacks else None
        if not (last and -1 < line.baseline - last.baseline < 1.7 * line.size):
            stacks.append([])
        stacks[-1].append(line)
    return stacks


def _taken(notes: list[list[Line]], page: PageLayout) -> list[list[Line]]:
    lines = {line for note in notes for line in note}
    page.lines = [line for line in page.lines if line not in lines]
    return notes
