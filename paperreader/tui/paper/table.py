"""Draws a table as lines of text that fit a width.

Columns of sentences are narrowed, and wrap. A table that is still too wide is drawn in parts, each
with the headings and the first column.
"""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from rich.cells import cell_len

from paperreader.domain.table import Cell, Row, Table
from paperreader.tui.render.typeset import Line, Run, runs_of, width_of, wrapped

_GAP = 2
# A column with a longer text may be narrowed, but not below this many cells.
_NARROWEST_WRAPPED = 14


def table_lines(table: Table, width: int) -> list[Line]:
    if table.columns == 1:
        return [line for (cell,) in table.rows for line in _listed(cell, width)]
    full, least = _widths(table, is_least=False), _widths(table, is_least=True)
    lines: list[Line] = []
    for columns in _parts(table, least, width):
        widths = _fitted([full[at] for at in columns], [least[at] for at in columns], width)
        lines += [*([[]] if lines else []), *_drawn(table, columns, widths)]
    return lines


def _listed(cell: Cell, width: int) -> Iterator[Line]:
    """Wrap a line of an algorithm. Its later parts are indented further than its start."""
    indent = len(cell.text) - len(cell.text.lstrip(" 0123456789:"))
    hanging = min(indent + 2, width // 2) if indent else 0
    for number, line in enumerate(wrapped(runs_of(cell.passage.spans), width, hanging)):
        yield [Run(" " * hanging), *line] if number else line


def _widths(table: Table, is_least: bool) -> list[int]:
    """Return each column's width with no text wrapped, or else the least that reads well."""

    def needed(cell: Cell, is_heading: bool) -> int:
        whole = cell_len(cell.text)
        word = max(map(cell_len, cell.text.split()), default=0)
        is_sentence = len(cell.text.split()) > 2 and sum(map(str.isalpha, cell.text)) > whole / 2
        least = (
            word
            if is_heading
            else min(whole, max(word, _NARROWEST_WRAPPED))
            if is_sentence
            else whole
        )
        return min(least, 2 * _NARROWEST_WRAPPED) if is_least else whole

    widths = [1] * table.columns
    cells = [
        (cell, number < table.heading_rows) for number, row in enumerate(table.rows) for cell in row
    ]
    for cell, is_heading in sorted(cells, key=lambda pair: pair[0].end - pair[0].first):
        columns = range(cell.first, cell.end)
        lack = needed(cell, is_heading) - _total([widths[at] for at in columns])
        for place, at in enumerate(columns if len(columns) < table.columns else ()):
            widths[at] += max(0, (lack + place) // len(columns))
    return widths


def _total(widths: Sequence[int]) -> int:
    return sum(widths) + _GAP * (len(widths) - 1)


def _parts(table: Table, least: list[int], width: int) -> Iterator[list[int]]:
    """Yield the columns of each part. A group of columns is kept together if it can be."""
    if _total(least) <= width:
        yield list(range(table.columns))
        return
    names = [at for at in range(_name_columns(table)) if _total(least[: at + 1]) < width * 0.6]
    part = names
    for group in _groups(table, len(names)):
        is_whole = _total([least[at] for at in [*names, *group]]) <= width
        for columns in [group] if is_whole else [[at] for at in group]:
            if part != names and _total([least[at] for at in [*part, *columns]]) > width:
                yield part
                part = names
            part = [*part, *columns]
    yield part


def _name_columns(table: Table) -> int:
    """Return how many columns name a row. One that names only groups of rows is not enough."""
    body = table.rows[table.heading_rows :]
    count = 1
    while count < min(3, table.columns - 1) and 3 * sum(
        all(cell.first != count - 1 for cell in row) for row in body
    ) > len(body):
        count += 1
    return count


def _groups(table: Table, start: int) -> Iterator[list[int]]:
    """Yield the columns from `start` on, those under one heading together."""
    ends = {cell.first: cell.end for cell in table.rows[0]}
    while start < table.columns:
        end = ends.get(start, start + 1)
        yield list(range(start, end))
        start = end


def _fitted(full: list[int], least: list[int], width: int) -> list[int]:
    """Narrow the widest columns until all fit, and below their least only if they must."""
    widths = list(full)
    for floors in (least, [1] * len(least)):
        while _total(widths) > width and (
            spare := [at for at, floor in enumerate(floors) if widths[at] > floor]
        ):
            widest = max(spare, key=widths.__getitem__)
            widths[widest] = max(floors[widest], min(width, widths[widest] - 1))
    return widths


def _drawn(table: Table, columns: list[int], widths: list[int]) -> Iterator[Line]:
    rule = [Run("─" * _total(widths), "rule")]
    rows = [
        list(_row(row, columns, widths, number < table.heading_rows))
        for number, row in enumerate(table.rows)
    ]
    is_wrapped = any(len(row) > 2 for row in rows[table.heading_rows :])
    # A rule after each of many short rows would double the table's height, and tell nothing.
    rules = table.rules if len(table.rules) < 0.6 * len(rows) else (table.heading_rows,)
    for number, row in enumerate(rows):
        yield from [rule] if number in rules or (is_wrapped and number) else []
        yield from row


def _row(row: Row, columns: list[int], widths: list[int], is_heading: bool) -> Iterator[Line]:
    """Yield the lines of a row. A heading has a line over all the columns of its group."""
    slots: list[tuple[int, list[Line], str]] = []
    place = 0
    while place < len(columns):
        cell = next((cell for cell in row if cell.first <= columns[place] < cell.end), None)
        count = sum(at < cell.end for at in columns[place:]) if cell else 1
        room = _total(widths[place : place + count])
        lines = list(wrapped(runs_of(cell.passage.spans), room)) if cell else []
        slots.append((room, lines, "─" if is_heading and count > 1 else " "))
        place += count
    for parts in zip_longest(*(lines for _, lines, _ in slots)):
        filled = (
            _filled(part or [], room, fill)
            for part, (room, _, fill) in zip(parts, slots, strict=True)
        )
        yield [run for line in filled for run in (Run(" " * _GAP), *line)][1:]


def _filled(line: Line, room: int, fill: str) -> Line:
    spare = max(0, room - width_of(line))
    if fill == " " or not line or spare < 2:
        return [*line, Run(" " * spare)]
    left, right = fill * (spare // 2 - 1), fill * (spare - spare // 2 - 1)
    return [Run(f"{left} ", "rule"), *line, Run(f" {right}", "rule")]
