"""Finds a page's columns, and the order in which their lines are read."""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from paperreader.document.page import Line, PageLayout, union

_FEWEST_LINES = 4
# This width is a fraction of the page's width.
_NARROWEST_COLUMN = 0.19
# In points: how far lines may be from a column's edge and count as aligned or as indented.
_ALIGNED, _WIDEST_INDENT = 1.5, 22
# In points: the space that is kept between a gutter and the text, and the widest gutter.
_GUTTER_MARGIN, _WIDEST_GUTTER = 4, 75


def _prose(lines: Iterable[Line], page: PageLayout) -> list[Line]:
    wide = (line for line in lines if line.width > _NARROWEST_COLUMN * page.width)
    return [line for line in wide if len(line.text) > 12 and not line.runs[0].is_inset]


def find_gutters(page: PageLayout, below: float = 0) -> list[float]:
    """Return the x positions of the gaps between columns, using only the lines under `below`."""
    prose = _prose(
        (line for line in page.lines if line.baseline > below and line not in page.lead), page
    )
    starts = {round(line.left) for line in prose if line.left > 0.3 * page.width}
    gutters: list[float] = []
    for start in sorted(starts):
        if gutters and start - gutters[-1] < _NARROWEST_COLUMN * page.width:
            continue
        if (gutter := _gutter_before(start, prose, page)) is not None:
            gutters.append(gutter)
    return gutters


def _gutter_before(start: int, prose: list[Line], page: PageLayout) -> float | None:
    """Return the gutter left of `start`, if prose starts there beside lines that have ended."""
    column = [line for line in prose if -_ALIGNED < line.left - start < _WIDEST_INDENT]
    aligned = sum(abs(line.left - start) < _ALIGNED for line in column)
    if len(column) < _FEWEST_LINES or aligned < 2:
        return None
    gutter, box = start - _GUTTER_MARGIN, union(column)
    beside = [line for line in prose if box.top < line.baseline < box.bottom and line.left < gutter]
    crossing = sum(line.right > gutter for line in beside)
    # In the left half, with no prose beside it, it may be a column of a table.
    is_column = len(beside) >= _FEWEST_LINES or start > 0.47 * page.width
    if not is_column or crossing >= max(len(column) / 2, len(beside) / 3):
        return None
    # The numbers of a list may stand before `start`, so prefer the end of the previous column.
    ends = (line.right for line in beside if line.right < gutter - _GUTTER_MARGIN)
    edge = max((end + _GUTTER_MARGIN for end in ends), default=0)
    return edge if gutter - edge < _WIDEST_GUTTER else gutter


def settle_gutters(pages: Sequence[PageLayout]) -> None:
    """Give the usual gutter to pages that lack one, as when a column has only figures."""
    counts = Counter(round(page.gutters[0]) for page in pages if len(page.gutters) == 1)
    usual = [gutter for gutter, count in counts.most_common(2) if count * 5 > len(pages)]
    for page in (page for page in pages if not page.gutters):
        prose = _prose(page.lines, page)
        for gutter in usual:
            if sum(line.left < gutter < line.right for line in prose) * 2 < len(prose):
                page.gutters = [gutter]
                break


def column_of(left: float, right: float, gutters: Sequence[float]) -> int | None:
    """Return the column that holds a horizontal range, or None if the range crosses a gutter.

    A formula may stick out a little into the next column.
    """
    first = bisect(gutters, left + 3)
    return first if first == bisect(gutters, right - 12) or right - left < 15 else None


def is_same_column(above: Line, line: Line) -> bool:
    """Whether `line` is below `above`, in the same column of the same page."""
    is_beside = line.left > above.margins[1] or line.right < above.margins[0]
    return above.page == line.page and line.baseline > above.baseline and not is_beside


def in_reading_order(page: PageLayout) -> Iterator[list[Line]]:
    """Yield the lines of each column in reading order, and set each line's margins.

    Lines that span the page divide it into bands. Each band's columns are read before the next
    band.
    """
    lines = sorted(page.lines, key=lambda line: line.baseline)
    if lead := [line for line in lines if line in page.lead]:
        yield _rows(lead)
        lines = [line for line in lines if line not in lead]
    columns = {line: column_of(line.left, line.right, page.gutters) for line in lines}
    margins = _margins(page, columns)
    band: dict[int | None, list[Line]] = defaultdict(list)
    for line in lines:
        column = columns[line]
        if None in band and column is not None and _ends_paragraph(band[None][-1], line):
            column = None
        if band and (column is None) != (None in band):
            yield from (_rows(band[key]) for key in sorted(band, key=lambda key: key or 0))
            band.clear()
        line.margins = margins.get(column) or (line.left, line.right)
        band[column].append(line)
    yield from (_rows(band[key]) for key in sorted(band, key=lambda key: key or 0))


def _ends_paragraph(wide: Line, line: Line) -> bool:
    """Whether a short line is the last of those that span the page."""
    is_flush = abs(line.left - wide.left) < 2 and abs(line.size - wide.size) < 0.3
    rise = line.baseline - wide.baseline
    return rise < 0.5 * line.size or (
        is_flush
        and rise < 1.4 * line.size
        and wide.width > line.width * 1.2
        and wide.right > wide.margins[1] - 5
    )


def _margins(
    page: PageLayout, columns: dict[Line, int | None]
) -> dict[int | None, tuple[float, float]]:
    """Return the left and right edge of the text in each column."""
    margins = {}
    for column in set(columns.values()):
        lines = [line for line, its_column in columns.items() if its_column == column]
        lines = _prose(lines, page) or lines
        lefts, rights = sorted(line.left for line in lines), sorted(line.right for line in lines)
        ((usual, count),) = Counter(map(round, rights)).most_common(1)
        is_justified = count > max(4, len(lines) / 3)
        right = usual if is_justified else rights[-1 - len(lines) // 8]
        margins[column] = lefts[len(lines) // 12], right
    return margins


def _rows(lines: list[Line]) -> list[Line]:
    """Join the pieces of each line, in whatever order they were drawn."""
    rows: list[list[Line]] = []
    for line in lines:
        if rows and line.baseline - rows[-1][0].baseline < 0.45 * max(line.size, rows[-1][0].size):
            rows[-1].append(line)
        else:
            rows.append([line])
    joined = []
    for row in rows:
        first, *rest = sorted(row, key=lambda line: line.left)
        for line in rest:
            first.take(line)
        joined.append(first)
    return joined
