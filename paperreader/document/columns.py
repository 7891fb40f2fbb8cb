"""A page's columns, and the order in which their lines are read."""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from paperreader.document.page import Line, Page

_FEWEST_LINES = 4


def _prose(lines: Iterable[Line], page: Page) -> list[Line]:
    return [
        line
        for line in lines
        if line.width > 0.19 * page.width and len(line.text) > 12 and not line.runs[0].is_inset
    ]


def find_gutters(page: Page, below: float = 0) -> list[float]:
    """Where lines of prose start in the middle of the page, beside others that have ended."""
    prose = _prose((line for line in page.lines if line.baseline > below), page)
    starts = Counter(round(line.left) for line in prose if line.left > 0.3 * page.width)
    gutters: list[float] = []
    for start in sorted(starts):
        own = [line for line in prose if -1.5 < line.left - start < 22]
        if len(own) < _FEWEST_LINES or (gutters and start - gutters[-1] < 0.19 * page.width):
            continue
        gutter = start - 4
        top, bottom = min(line.top for line in own), max(line.bottom for line in own)
        beside = [line for line in prose if top < line.baseline < bottom and line.left < gutter]
        crossing = sum(line.right > gutter for line in beside)
        flush = sum(abs(line.left - start) < 1.5 for line in own)
        is_column = len(beside) >= _FEWEST_LINES or start > 0.47 * page.width  # or of a table
        if flush > 1 and is_column and crossing < max(len(own) / 2, len(beside) / 3):
            # The numbers of a list may stand before the start.
            edge = max((line.right + 4 for line in beside if line.right < gutter - 4), default=0)
            gutters.append(edge if gutter - edge < 75 else gutter)
    return gutters


def settle_gutters(pages: Sequence[Page]) -> None:
    """A page whose second column is all figures or formulas has the gutter of the others."""
    found = Counter(round(page.gutters[0]) for page in pages if len(page.gutters) == 1)
    usual = [one for one, count in found.most_common(2) if count * 5 > len(pages)]
    for page in (page for page in pages if not page.gutters):
        prose = _prose(page.lines, page)
        for gutter in usual:
            if sum(line.left < gutter < line.right for line in prose) * 2 < len(prose):
                page.gutters = [gutter]
                break


def column_of(left: float, right: float, gutters: Sequence[float]) -> int | None:
    """None for what crosses a gutter. A formula may stick out a little into the next column."""
    first = bisect(gutters, left + 3)
    return first if first == bisect(gutters, right - 12) or right - left < 15 else None


def is_same_column(above: Line, line: Line) -> bool:
    is_beside = line.left > above.margins[1] or line.right < above.margins[0]
    return above.page == line.page and line.baseline > above.baseline and not is_beside


def in_reading_order(page: Page) -> Iterator[list[Line]]:
    """The columns of each band, where what spans the page lies between two bands."""
    lines = sorted(page.lines, key=lambda line: line.baseline)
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


def _margins(page: Page, columns: dict[Line, int | None]) -> dict[int | None, tuple[float, float]]:
    margins = {}
    for column in set(columns.values()):
        own = [line for line, one in columns.items() if one == column]
        own = _prose(own, page) or own
        lefts, rights = sorted(line.left for line in own), sorted(line.right for line in own)
        ((usual, count),) = Counter(map(round, rights)).most_common(1)
        is_justified = count > max(4, len(own) / 3)
        margins[column] = (
            lefts[len(own) // 12],
            usual if is_justified else rights[-1 - len(own) // 8],
        )
    return margins


def _rows(lines: list[Line]) -> list[Line]:
    """With the pieces of one line joined, in whatever order they were drawn."""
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
