"""Removes page furniture: the running heads and page numbers at the edge of each page."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from paperreader.document.captions import label_of
from paperreader.document.page import Line, PageLayout
from paperreader.domain.document import Box

_NUMBER = re.compile(
    r"(?i)[-–—·•\s]*(?:page |第 ?)?(?:\d{1,6}|[ivx]{1,6})(?: ?页| ?(?:of|/) ?\d+)?[-–—·•\s]*"
)
_WHOLE_NUMBER = re.compile(r"(?<![\w.])[0-9]{1,6}(?!\w|\.\d)", re.ASCII)
_OUTER_NUMBER = re.compile(r"^[0-9]{1,6}(?= |$)|(?<= )[0-9]{1,6}$")
_NO_LETTERS = re.compile(r"[\W\d_]+")
# The fraction of the page's height, at the top and at the bottom, in which furniture may stand.
_EDGE = 0.13
# Nothing but a stamp, such as a preprint server's banner, stands this close to the top.
_STAMP_EDGE = 0.04


def remove_furniture(pages: Sequence[PageLayout], body_size: float) -> None:
    """Remove running heads and page numbers from the pages, and record the numbers seen."""
    edges = [list(_at_edges(page)) for page in pages]
    counts = Counter(key for lines in edges for key in {_key(line) for line in lines})
    numbered = Counter(_key(line)[1] for lines in edges for line in lines if _is_number(line))
    least_repeats = 2 if len(pages) < 8 else 3
    for page, lines in zip(pages, edges, strict=True):
        furniture = {
            line
            for line in lines
            if _is_page_number(line, page, numbered)
            or (_may_be_running_head(line, body_size) and _repeats(line, counts) >= least_repeats)
        }
        _remove(furniture, page, lines)


def _may_be_running_head(line: Line, body_size: float) -> bool:
    """Whether a line has words, and is neither as large as a title nor a caption."""
    return len(_key(line)[0]) > 2 and line.size < body_size * 1.25 and not label_of(line.text)


def _repeats(line: Line, counts: Counter[tuple[str, int]]) -> int:
    """Count the pages that have the same words at about the same height."""
    words, height = _key(line)
    return sum(counts[words, height + step] for step in (-1, 0, 1))


def _remove(furniture: set[Line], page: PageLayout, outermost: Sequence[Line]) -> None:
    """Remove the furniture and what is level with it, such as the name of a chapter."""
    heights = [line.baseline for line in furniture]
    beside = {line for line in outermost if any(abs(line.baseline - y) < 1.5 for y in heights)}
    removed = furniture | beside
    _note_numbers(page, outermost, removed)
    page.walls += [Box(0, line.top - 5, page.width, line.bottom + 5) for line in furniture]
    page.lines = [line for line in page.lines if line not in removed]


def _note_numbers(page: PageLayout, outermost: Sequence[Line], furniture: set[Line]) -> None:
    """Record the numbers that may be the page's number.

    In a line that may belong to the body, only a number at either end counts.
    """
    by_height = sorted(page.lines, key=lambda line: line.baseline)
    # A number may be stamped on, or stand further in than running heads do.
    for line in {*outermost, *filter(_is_number, by_height[:1] + by_height[-1:])}:
        pattern = _WHOLE_NUMBER if line in furniture else _OUTER_NUMBER
        numbers = list(map(int, pattern.findall(line.text)))
        page.margin_numbers.update(numbers)
        page.lone_numbers.update(numbers[:1] if _is_number(line) else ())


def _at_edges(page: PageLayout) -> Iterator[Line]:
    """Yield the outermost rows at the top and the bottom that a gap separates from the body."""
    stamped = {line for line in page.lines if line.baseline < _STAMP_EDGE * page.height}
    yield from stamped
    unstamped = [line for line in page.lines if line not in stamped]
    for sign in (1, -1):
        lines = sorted(
            (line for line in unstamped if not line.runs[0].is_inset or len(line.text) > 20),
            key=lambda line: sign * line.baseline,
        )
        start = 0
        for place, line in enumerate(lines[:8]):
            share = line.baseline / page.height
            if (share if sign > 0 else 1 - share) > _EDGE + 0.07 * _is_number(line):
                break
            after = lines[place + 1].baseline if lines[place + 1 :] else sign * 1e6
            if abs(after - line.baseline) > 1.45 * line.size:
                yield from lines[start : place + 1]
                start = place + 1


def _key(line: Line) -> tuple[str, int]:
    """Return a line's letters and its rough height, by which it is matched across pages."""
    return _NO_LETTERS.sub("", line.text), round(line.baseline / 4)


def _is_number(line: Line) -> bool:
    return bool(_NUMBER.fullmatch(line.text))


def _is_page_number(line: Line, page: PageLayout, numbered: Counter[int]) -> bool:
    """Whether a line is a number at the page's edge, or at the height of other pages' numbers."""
    if not _is_number(line):
        return False
    heights = [other.baseline for other in page.lines]
    is_last = line.baseline > max(heights) - 1 or line.baseline < min(heights) + 1
    is_usual = numbered[_key(line)[1]] > 2
    is_alone = sum(abs(height - line.baseline) < 1 for height in heights) == 1
    return is_usual or (is_last and (is_alone or numbered[_key(line)[1]] > 1))
