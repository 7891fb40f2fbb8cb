"""Finds the cells that stand for several columns or rows: a group's heading, or its label."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, product

from paperreader.document.page import shared_width, union
from paperreader.document.tables.grid import Draft, Grid
from paperreader.domain.document import Box

Rows = list[list[Draft]]
# Only so many columns at the left may have labels, each of at most so many lines.
_LABEL_COLUMNS, _LABEL_LINES = 3, 3


def with_groups(headings: Rows, grid: Grid) -> Rows:
    """Widen the heading of each group of columns, and join the lines of the other headings."""
    for row in headings[:-1]:
        for place, cell in enumerate(row):
            least = row[place - 1].end if place else 0
            most = row[place + 1].first if row[place + 1 :] else len(grid.columns)
            _widen(cell, range(least, most), _rule_under(cell, row, grid), grid)
    rows = headings[:1]
    for row in headings[1:]:
        above = {(cell.first, cell.end): cell for cell in rows[-1]}
        pairs = [(above.get((cell.first, cell.end)), cell) for cell in row]
        if all(upper and not grid.is_ruled_between(upper.box, cell.box) for upper, cell in pairs):
            for cell in row:
                above[cell.first, cell.end].lines += cell.lines
        else:
            rows.append(row)
    return rows


def _rule_under(cell: Draft, row: list[Draft], grid: Grid) -> Box | None:
    """Return the rule that is under this heading and no other, and is not as long as the table."""
    for rule in grid.rules:
        is_under = 0 < rule.top - cell.lines[-1].baseline < cell.lines[-1].size
        is_own = is_under and [other for other in row if shared_width(rule, other.box) > 0] == [
            cell
        ]
        if is_own and rule.left > grid.columns[0].left + 1:
            return rule
    return None


def _widen(cell: Draft, room: range, rule: Box | None, grid: Grid) -> None:
    """Give a heading the columns that its rule covers, or else those that it is centred over."""
    box = cell.box

    def misfit(ends: tuple[int, int]) -> float:
        first, end = ends
        left, right = grid.columns[first].left, grid.columns[end - 1].right
        if rule:
            return abs(left - rule.left) + abs(right - rule.right)
        if end - first == 1:  # It may also be flush with its one column.
            return min(abs(left + right - box.left - box.right) / 2, abs(left - box.left)) - 2
        # Of two ranges that are equally well centred, the wider is the group.
        return abs(left + right - box.left - box.right) / 2 - 0.8 * (end - first)

    choices = product(range(room.start, cell.first + 1), range(cell.end, room.stop + 1))
    cell.first, cell.end = min(choices, key=misfit)


def with_labels(body: Rows, grid: Grid) -> Rows:
    """Move each label that is centred beside some rows to the first of them.

    A row's only cell takes the whole row if it crosses a gap between columns. A row's only value
    takes all the columns of values if it is in their middle.
    """
    for cell, *others in body:
        if not others and cell.end > cell.first + 1:
            cell.first, cell.end = 0, len(grid.columns)
        elif len(others) == 1 and cell.end == 1 and _is_for_all_columns(others[0], grid):
            others[0].first, others[0].end = 1, len(grid.columns)
    for column in range(min(_LABEL_COLUMNS, len(grid.columns) - 1)):
        for band in _bands(body, column, grid):
            _raise_label(band, column)
        body = list(filter(None, body))
        if 3 * sum(any(cell.first == column for cell in row) for row in body) > 2 * len(body):
            break  # This column names the rows, and the next has values.
    return body


def _is_for_all_columns(value: Draft, grid: Grid) -> bool:
    columns, box = union(grid.columns[1:]), value.box
    is_centred = abs(box.left + box.right - columns.left - columns.right) < 2 * value.lines[0].size
    return is_centred and (value.end > value.first + 1 or len(grid.columns) > 4)


def _bands(body: Rows, column: int, grid: Grid) -> Iterator[Rows]:
    """Split the rows at each rule that crosses this column."""
    box, start = grid.columns[column], 0
    for number, rows in enumerate(pairwise(body), 1):
        upper, lower = (row[-1].box._replace(left=box.left, right=box.right) for row in rows)
        if grid.is_ruled_between(upper, lower):
            yield body[start:number]
            start = number
    yield body[start:]


def _raise_label(band: Rows, column: int) -> None:
    parts = [cell for row in band for cell in row if (cell.first, cell.end) == (column, column + 1)]
    others = [row for row in band if any(cell.first > column for cell in row)]
    if not (others[1:] and _is_label(parts, others)):
        return
    for row in band:
        row[:] = [cell for cell in row if cell not in parts]
    parts[0].lines = [line for part in parts for line in part.lines]
    others[0][:] = sorted([*others[0], parts[0]], key=lambda cell: cell.first)


def _is_label(parts: Sequence[Draft], rows: Rows) -> bool:
    """Whether these cells are the lines of one text, which is centred beside the rows."""
    if not 0 < len(parts) <= _LABEL_LINES or any(
        cell.first <= parts[0].first < cell.end and cell not in parts for cell in rows[0]
    ):
        return False
    label, beside = union([part.box for part in parts]), union([row[-1].box for row in rows])
    size, text = parts[0].lines[0].size, parts[-1].lines[0].text
    is_compact = label.height < 1.35 * size * sum(len(part.lines) for part in parts)
    is_centred = abs(label.top + label.bottom - beside.top - beside.bottom) < 2.5 * size
    is_one_text = (
        len(parts) < len(rows) - (parts[0] in rows[0] and len(parts) > 1) or text[0] == "("
    )
    if parts[1:] and any(part.is_numeric for part in parts):
        return False
    return is_compact and is_centred and is_one_text and any(map(str.isalnum, text))
