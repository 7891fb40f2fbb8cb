"""Running heads and page numbers: what stands at the edge of page after page."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from paperreader.document.captions import label_of
from paperreader.document.page import Line, Page
from paperreader.domain.document import Box

_NUMBER = re.compile(
    r"(?i)[-–—·•\s]*(?:page |第 ?)?(?:\d{1,6}|[ivx]{1,6})(?: ?页| ?(?:of|/) ?\d+)?[-–—·•\s]*"
)
_WHOLE_NUMBER = re.compile(r"(?<![\w.])[0-9]{1,6}(?!\w|\.\d)", re.ASCII)
_OUTER_NUMBER = re.compile(r"^[0-9]{1,6}(?= |$)|(?<= )[0-9]{1,6}$")
_NO_LETTERS = re.compile(r"[\W\d_]+")
_EDGE = 0.13


def remove_furniture(pages: Sequence[Page], body_size: float) -> None:
    edges = [list(_at_edges(page)) for page in pages]
    counts = Counter(key for lines in edges for key in {_key(line) for line in lines})
    numbered = Counter(_key(line)[1] for lines in edges for line in lines if _is_number(line))
    for page, lines in zip(pages, edges, strict=True):
        gone = {line for line in lines if _is_number(line) and _is_outermost(line, page, numbered)}
        for line in lines:
            words, height = _key(line)
            repeats = sum(counts[words, height + step] for step in (-1, 0, 1))
            is_modest = line.size < body_size * 1.25 and not label_of(line.text)
            if len(words) > 2 and is_modest and repeats >= (2 if len(pages) < 8 else 3):
                gone.add(line)
        # The name of a chapter, or of its authors, beside the page's number.
        heights = [line.baseline for line in gone]
        beside = {one for one in lines if any(abs(one.baseline - y) < 1.5 for y in heights)}
        _note_numbers(page, lines, {*gone, *beside})
        page.walls += [Box(0, one.top - 5, page.width, one.bottom + 5) for one in gone]
        page.lines = [line for line in page.lines if line not in gone and line not in beside]


def _note_numbers(page: Page, outermost: Sequence[Line], furniture: set[Line]) -> None:
    """In a line that may be the text's own, only a number at either end can be the page's."""
    by_height = sorted(page.lines, key=lambda line: line.baseline)
    # A number may be stamped on, or stand further in than running heads do.
    for line in {*outermost, *filter(_is_number, by_height[:1] + by_height[-1:])}:
        pattern = _WHOLE_NUMBER if line in furniture else _OUTER_NUMBER
        numbers = list(map(int, pattern.findall(line.text)))
        page.margin_numbers.update(numbers)
        page.lone_numbers.update(numbers[:1] if _is_number(line) else ())


def _at_edges(page: Page) -> Iterator[Line]:
    """The outermost rows at the top and at the bottom, as far as a gap sets them apart."""
    for sign in (1, -1):
        lines = sorted(
            (line for line in page.lines if not line.runs[0].is_inset or len(line.text) > 20),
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
    return _NO_LETTERS.sub("", line.text), round(line.baseline / 4)


def _is_number(line: Line) -> bool:
    return bool(_NUMBER.fullmatch(line.text))


def _is_outermost(line: Line, page: Page, numbered: Counter[int]) -> bool:
    """Or at the height at which other pages have their number."""
    heights = [one.baseline for one in page.lines]
    is_last = line.baseline > max(heights) - 1 or line.baseline < min(heights) + 1
    is_usual = numbered[_key(line)[1]] > 2
    is_alone = sum(abs(height - line.baseline) < 1 for height in heights) == 1
    return is_usual or (is_last and (is_alone or numbered[_key(line)[1]] > 1))
