"""Writes the words of a figure or table as text. A table keeps its columns."""

from collections.abc import Sequence

from rich.cells import cell_len

from paperreader.document.page import Line, TextRun
from paperreader.document.wording import text_of

_Cell = tuple[float, float, str]


def figure_text(lines: Sequence[Line]) -> str:
    return " ".join(filter(None, (text_of(line.runs) for line in lines)))


def table_text(lines: Sequence[Line]) -> str:
    rows = [cells_of(row) for row in _rows(lines)]
    starts = _column_starts(rows)
    placed = [_by_column(row, starts) for row in rows]
    # A cell that spans columns, or stands alone in its row, does not widen the first of them.
    widths = [0] * len(starts)
    for row in placed:
        for column, text in row.items():
            if column + 1 in row:
                widths[column] = max(widths[column], cell_len(text))
    return "\n".join(filter(None, (_written(row, widths) for row in placed)))


def _rows(lines: Sequence[Line]) -> list[list[TextRun]]:
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.baseline):
        if rows and line.baseline - rows[-1][0].baseline < 0.4 * line.size:
            rows[-1].append(line)
        else:
            rows.append([line])
    return [
        [run for line in sorted(row, key=lambda line: line.left) for run in line.runs]
        for row in rows
    ]


def cells_of(runs: list[TextRun]) -> list[_Cell]:
    """Split a row at its wide gaps. Return the left edge, right edge and text of each cell."""
    cells: list[list[TextRun]] = []
    for run in runs:
        if cells and run.left - cells[-1][-1].right < 0.8 * run.size:
            cells[-1].append(run)
        else:
            cells.append([run])
    return [(cell[0].left, cell[-1].right, text_of(cell)) for cell in cells]


def _column_starts(rows: list[list[_Cell]]) -> list[float]:
    """Return the left edge of each column, judging by the rows with the most cells."""
    most = max(map(len, rows), default=0)
    starts: list[float] = []
    end = -1.0
    for left, right, _ in sorted(cell for row in rows if len(row) == most for cell in row):
        if left > end:
            starts.append(left)
        end = max(end, right)
    return starts


def _by_column(row: list[_Cell], starts: list[float]) -> dict[int, str]:
    cells: dict[int, str] = {}
    for left, right, text in row:
        middle = min((left + right) / 2, left + 20)
        column = max(0, sum(start <= middle for start in starts) - 1)
        cells[column] = f"{cells[column]}  {text}" if column in cells else text
    return cells


def _written(row: dict[int, str], widths: list[int]) -> str:
    line = ""
    for column, text in sorted(row.items()):
        start = sum(widths[:column]) + 2 * column
        line += " " * max(2 if line else 0, start - cell_len(line)) + text
    return line.rstrip()
