"""Reads rows under a header, as in a CSV file or a worksheet."""

import re
from collections.abc import Iterable, Iterator, Sequence

from paperreader.domain.records import Entry, Skip
from paperreader.formats.fields import record_from
from paperreader.formats.headers import fields_by_header, is_header

HEADER_SEARCH_ROWS = 30
NO_HEADER = "no header row names a title or abstract column"
# A spreadsheet export puts an apostrophe before what would run as a formula.
_GUARD = re.compile(r"^'(?=\s*[=+\-@])")
_FENCE = re.compile(r"\s*```\w*\s*")
_TOTAL = re.compile(r"(?i)\s*(?:(?:grand |sub)?totals?|sum|average|合计|总计)[:：]?\s*")

Row = tuple[str, Sequence[object]]


def read_rows(rows: Iterable[Row], strict_width: bool) -> Iterator[Entry]:
    """Yield a record for each (place, cells) below the header. Rows above it are ignored.

    With `strict_width`, a row that has more cells than the header is skipped.
    """
    header: list[str] = []
    rows_seen = 0
    for place, cells in rows:
        filled = _filled_cells(cells)
        texts = list(filled.values())
        if not texts or (len(texts) == 1 and _FENCE.fullmatch(texts[0])):
            continue
        rows_seen += 1
        if _is_better_header(cells, header, rows_seen):
            header = _unique([str(cell or "").strip() for cell in cells])
        elif not header:
            if rows_seen > HEADER_SEARCH_ROWS:
                break
        elif _is_row_of_totals(texts):
            yield Skip(place, "it is a row of totals")
        elif strict_width and max(filled) >= len(header):
            yield Skip(place, "it has more cells than the header: a quote may be missing")
        elif texts[0].strip() not in header or not is_header(cells):  # the header may be repeated
            yield record_from(dict(zip(header, map(_unguarded, cells), strict=False)), place)
    if rows_seen and not header:
        yield Skip("at the top", NO_HEADER)


def _filled_cells(cells: Sequence[object]) -> dict[int, str]:
    """Return the text of each cell that is not blank, by column."""
    texts = {column: str(cell) for column, cell in enumerate(cells) if cell is not None}
    return {column: text for column, text in texts.items() if text.strip()}


def _is_better_header(cells: Sequence[object], header: list[str], rows_seen: int) -> bool:
    """Whether a row is the first header, or replaces a caption that looked like one.

    "Papers" or "Abstracts" alone above the real header looks like a header itself.
    """
    if not header:
        return is_header(cells)
    return rows_seen <= 4 and len(fields_by_header(header)) == 1 and is_header(cells, 2)


def _is_row_of_totals(texts: list[str]) -> bool:
    """Whether a row starts with a word such as "Total", and has no other words."""
    first, *rest = texts
    return bool(_TOTAL.fullmatch(first)) and not any(re.search(r"[^\W\d]", text) for text in rest)


def _unguarded(cell: object) -> object:
    return _GUARD.sub("", cell) if isinstance(cell, str) else cell


def _unique(names: list[str]) -> list[str]:
    """Make repeated column names unique by adding the column's number."""
    first = {name: column for column, name in reversed(list(enumerate(names)))}
    return [
        name if first[name] == column else f"{name} ({column})" for column, name in enumerate(names)
    ]
