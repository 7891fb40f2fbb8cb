"""Places a table's phrases in columns, joins those of one cell, and sorts the cells into rows."""

import re
from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass

from paperreader.document.lines import line_of, words_in
from paperreader.document.page import Line, shared_height, shared_width, union
from paperreader.domain.document import Box

# In ems: the lines of one cell are no further apart, and a phrase may stick out this far.
_LEADING, _OVERHANG = 1.38, 0.3
_NUMERIC = re.compile(r"[^A-Za-z一-鿿]*(?:[A-Za-z%]{0,2}\W*)?")


@dataclass(eq=False)
class Draft:
    """A cell that is being put together: its lines, and its columns from `first` up to `end`."""

    lines: list[Line]
    first: int
    end: int
    # False if it has joined two phrases that are far apart.
    is_sure: bool = True

    @property
    def box(self) -> Box:
        return union(self.lines)

    @property
    def is_numeric(self) -> bool:
        text = self.lines[0].text
        return bool(_NUMERIC.fullmatch(text)) and any(map(str.isdigit, text))

    def meets(self, other: "Draft") -> bool:
        """Whether they have a column in common."""
        return self.first < other.end and other.first < self.end


class Grid:
    """A table's columns and horizontal rules."""

    def __init__(
        self, phrases: Sequence[Line], gaps: Sequence[float], rules: Sequence[Box]
    ) -> None:
        self._gaps = gaps
        self.rules = rules
        self._levels = [self._in_columns(level) for level in _by_baseline(phrases)]
        whole = union(phrases)
        edges = [whole.left, *gaps, whole.right]
        # The top line is left out, since it may have the headings of groups.
        levels = self._levels[1:] if self._levels[2:] else self._levels
        single = [cell for level in levels for cell in level if cell.end == cell.first + 1]
        # For each column, the box of its text.
        self.columns = [
            union(
                [cell.box for cell in single if cell.first == at]
                or [whole._replace(left=edges[at], right=edges[at + 1])]
            )
            for at in range(len(gaps) + 1)
        ]

    def _in_columns(self, level: list[Line]) -> list[Draft]:
        """Give each phrase of one baseline its columns. Those that share one are joined."""
        cells: list[Draft] = []
        for phrase in sorted(level, key=lambda line: line.left):
            slack = min(_OVERHANG * phrase.size, phrase.width / 2)
            first, last = (
                bisect(self._gaps, x) for x in (phrase.left + slack, phrase.right - slack)
            )
            if cells and first < cells[-1].end:
                cell, (before,) = cells[-1], cells[-1].lines
                cell.is_sure &= phrase.left - before.right < 1.5 * phrase.size
                cell.lines, cell.end = (
                    [line_of(before.runs + phrase.runs, phrase.page)],
                    max(cell.end, last + 1),
                )
            else:
                cells.append(Draft([phrase], first, last + 1))
        return cells

    def is_ruled_between(self, upper: Box | Line, lower: Box | Line) -> bool:
        top, bottom = (upper.top + upper.bottom) / 2, (lower.top + lower.bottom) / 2
        return any(top < rule.top < bottom and shared_width(rule, lower) > 0 for rule in self.rules)

    def rows(self) -> list[list[Draft]]:
        """Return the cells of each row, from left to right."""
        rows: list[list[Draft]] = []
        for cell in sorted(self._cells(), key=lambda cell: cell.lines[0].baseline):
            if not (rows and self._fits(cell, rows[-1])):
                rows.append([])
            rows[-1].append(cell)
        return [sorted(row, key=lambda cell: cell.first) for row in _with_overlaps_joined(rows)]

    def _fits(self, cell: Draft, row: list[Draft]) -> bool:
        """Whether a cell is level with a row that has nothing in its columns yet."""
        box, size = cell.box, cell.lines[0].size
        is_level = any(shared_height(box, other.box) > 0.6 * size for other in row)
        is_between = any(shared_height(box, other.box) > 0 for other in row) and self._is_off_level(
            cell
        )
        return (is_level or is_between) and not any(cell.meets(other) for other in row)

    def _is_off_level(self, cell: Draft) -> bool:
        """Whether a cell is halfway between two rows, as one that is centred over both is."""
        line = cell.lines[0]
        return any(
            0.2 * line.size < level[0].lines[0].baseline - line.baseline < 0.95 * line.size
            and not any(cell.meets(other) for other in level)
            for level in self._levels
        )

    def _cells(self) -> list[Draft]:
        """Return the cells. A line of a sentence goes on with the cell above it."""
        cells: list[Draft] = []
        for level in self._levels:
            pairs = [(cell, self._above(cell, cells)) for cell in level]
            starts_row = any(above and not self._is_full(above, cell) for cell, above in pairs)
            for cell, above in pairs:
                if above and not starts_row and _reads_on(above.lines[-1], cell.lines[0]):
                    above.lines += cell.lines
                    above.first, above.end = min(above.first, cell.first), max(above.end, cell.end)
                else:
                    cells.append(cell)
        return cells

    def _above(self, cell: Draft, cells: list[Draft]) -> Draft | None:
        """Return the cell whose last line is right above this one, with no rule between."""
        line = cell.lines[0]
        above = next((other for other in reversed(cells) if other.meets(cell)), None)
        is_close = above and line.baseline - above.lines[-1].baseline < _LEADING * line.size
        return (
            above
            if above and is_close and not self.is_ruled_between(above.lines[-1], line)
            else None
        )

    def _is_full(self, above: Draft, cell: Draft) -> bool:
        """Whether the next word would not have fitted on a cell's last line."""
        last, line = above.lines[-1], cell.lines[0]
        room = self.columns[above.end - 1].right - self.columns[above.first].left
        word = line.width * len(line.text.partition(" ")[0]) / len(line.text)
        is_text = bool(words_in(last)) and (" " in last.text or last.text.endswith("-"))
        return is_text and last.width + word + line.size / 2 > room and cell.end <= above.end


def _reads_on(last: Line, line: Line) -> bool:
    """Whether a line may be the rest of the one above it, and not a name of its own."""
    return (
        line.text[0].islower()
        or line.text[0] == "("
        or last.text[-1] in "-,&"
        or words_in(last) > 3
    )


def _by_baseline(phrases: Sequence[Line]) -> list[list[Line]]:
    levels: list[list[Line]] = []
    for phrase in sorted(phrases, key=lambda line: line.baseline):
        if not (levels and phrase.baseline - levels[-1][0].baseline < 0.3 * phrase.size):
            levels.append([])
        levels[-1].append(phrase)
    return levels


def _with_overlaps_joined(rows: list[list[Draft]]) -> list[list[Draft]]:
    """Join two rows that overlap in height and have no column in common."""
    kept: list[list[Draft]] = []
    for row in rows:
        is_level = kept and shared_height(union([cell.box for cell in kept[-1]]), row[0].box) > 0
        if is_level and not any(cell.meets(other) for cell in row for other in kept[-1]):
            kept[-1] += row
        else:
            kept.append(row)
    return kept
