"""Makes a table of a float's lines: its headings, its groups of rows, and what is underlined."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, product

from paperreader.document.floats import Float
from paperreader.document.page import Line, holds, is_rule, shared_width, union
from paperreader.document.passages import PassageWriter
from paperreader.document.tables.columns import column_gaps
from paperreader.document.tables.grid import Draft, Grid
from paperreader.document.tables.phrases import phrases_of
from paperreader.document.tables.spanning import with_groups, with_labels
from paperreader.domain.document import Box
from paperreader.domain.table import Cell, Table
from paperreader.spans import Look, Span

_MOST_HEADING_ROWS = 4
# A rule across the table is at least this share of its width.
_FULL_RULE = 0.7
# In points. A graphic that is larger both ways is a picture, or the shade of a cell.
_SMALLEST_PICTURE = 20
_LONGEST_DASH = 7


def table_of(figure: Float, writer: PassageWriter) -> Table | None:
    """Return the cells of a table, or None if its text has only one column."""
    phrases = phrases_of(figure.lines, figure.graphics)
    if not (gaps := column_gaps(phrases)):
        return None
    lines = _with_dashes_joined(list(filter(is_rule, figure.graphics)))
    lines = [rule for rule in lines if not _is_of_formula(rule, phrases)]
    underlines = {
        rule: phrase for rule, phrase in product(lines, phrases) if _underlines(rule, phrase)
    }
    grid = Grid(phrases, gaps, [rule for rule in lines if rule not in underlines])
    rows = grid.rows()
    count = _heading_count(rows, grid)
    headings, body = with_groups(rows[:count], grid), with_labels(rows[count:], grid)
    rows = headings + body

    def finished(draft: Draft) -> Cell:
        passage = writer.passage(draft.lines)
        if any(holds(draft.box, phrase) for phrase in underlines.values()):
            spans = (Span(text, look | Look.UNDERLINE) for text, look in passage.spans)
            passage = passage._replace(spans=tuple(spans))
        return Cell(draft.first, draft.end, passage)

    cells = tuple(tuple(map(finished, row)) for row in rows)
    return Table(
        cells,
        len(headings),
        tuple(_ruled_rows(rows, grid)),
        _is_sure(body, figure, phrases) and _has_headings(headings),
    )


def _heading_count(rows: Sequence[list[Draft]], grid: Grid) -> int:
    """Count the rows above the first rule, and one more if a single row there only names groups."""
    first_rule = next(_ruled_rows(rows, grid), len(rows))
    count = first_rule if first_rule <= min(_MOST_HEADING_ROWS, len(rows) - 1) else 1
    if not rows[count + 1 :]:
        return count
    last, following = ([cell for cell in row if cell.first] for row in rows[count - 1 : count + 1])
    return count + (count == 1 and 0 < 2 * len(last) <= len(following))


def _is_of_formula(rule: Box, phrases: Sequence[Line]) -> bool:
    """Whether a rule is the roof of a root, or the bar of a fraction."""
    runs = (run for phrase in phrases for run in phrase.runs if run.is_large or run.parts)
    return any(
        run.top - 1 < rule.top < run.bottom and run.left < rule.left + 2 < run.right + 3
        for run in runs
    )


def _with_dashes_joined(rules: list[Box]) -> list[Box]:
    """Return the rules, with each dashed line as one."""
    lines: list[list[Box]] = []
    for rule in sorted(rules, key=lambda rule: (round(rule.top), rule.left)):
        last = lines[-1][-1] if lines else None
        is_next = last and abs(last.top - rule.top) < 0.3 and rule.left - last.right < _LONGEST_DASH
        if not (last and is_next and max(last.width, rule.width) < _LONGEST_DASH):
            lines.append([])
        lines[-1].append(rule)
    return list(map(union, lines))


def _underlines(rule: Box, phrase: Line) -> bool:
    """Whether a rule is right under some of a phrase's words, and no longer than they are."""
    drop = ((rule.top + rule.bottom) / 2 - phrase.baseline) / phrase.size
    return 0.03 < drop < 0.42 and phrase.left - 1.5 < rule.left and rule.right < phrase.right + 1.5


def _ruled_rows(rows: Sequence[list[Draft]], grid: Grid) -> Iterator[int]:
    """Yield the number of each row that has a rule across the table above it."""
    whole = union(grid.columns)
    for number, (upper, lower) in enumerate(pairwise(rows), 1):
        top, bottom = (min(cell.lines[0].baseline for cell in row) for row in (upper, lower))
        between = sorted(rule for rule in grid.rules if top < rule.top < bottom)
        is_unbroken = all(second.left - first.right < 1.5 for first, second in pairwise(between))
        if (
            between
            and is_unbroken
            and shared_width(union(between), whole) > _share(number) * whole.width
        ):
            yield number


def _share(number: int) -> float:
    """Return how much of the width a rule must span. One within the headings may be long too."""
    return 0.95 if number < _MOST_HEADING_ROWS else _FULL_RULE


def _has_headings(headings: Sequence[list[Draft]]) -> bool:
    """Whether no column lacks a heading between two that have one."""
    headed = {at for row in headings for cell in row for at in range(cell.first, cell.end)}
    return all(at in headed for at in range(max(3, min(headed, default=0)), max(headed, default=0)))


def _is_sure(body: Sequence[list[Draft]], figure: Float, phrases: Sequence[Line]) -> bool:
    """Whether each number has a column of its own, and no picture stands in a cell."""
    cells = [cell for row in body for cell in row]
    columns = max((cell.end for cell in cells), default=0)
    large = (box for box in figure.graphics if min(box.width, box.height) > _SMALLEST_PICTURE)
    has_picture = any(not any(holds(box, phrase) for phrase in phrases) for box in large)
    is_astray = any(
        not cell.is_sure or (cell.is_numeric and 1 < cell.end - cell.first < columns - 1)
        for cell in cells
    )
    return not (has_picture or is_astray)
