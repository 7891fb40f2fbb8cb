"""A table as cells. An algorithm or a figure of text is a table with one column."""

from typing import Any, NamedTuple

from rich.cells import cell_len

from paperreader.domain.passage import Passage


class Cell(NamedTuple):
    """The text of a cell, and the columns that it takes: from `first` up to `end`."""

    first: int
    end: int
    passage: Passage

    @property
    def text(self) -> str:
        return self.passage.text


Row = tuple[Cell, ...]


class Table(NamedTuple):
    """Rows of cells. A row has no cell where it is empty."""

    rows: tuple[Row, ...]
    # How many of the first rows are headings.
    heading_rows: int = 0
    # The numbers of the rows that have a line above them.
    rules: tuple[int, ...] = ()
    # False if some text may be in another cell than the one that it is printed in.
    is_sure: bool = True

    @property
    def columns(self) -> int:
        return max((cell.end for row in self.rows for cell in row), default=0)

    def texts(self) -> list[list[str]]:
        """Return a text for each column of each row. A cell's text is in its first column."""
        columns = range(self.columns)
        by_column = ({cell.first: cell.text for cell in row} for row in self.rows)
        return [[row.get(column, "") for column in columns] for row in by_column]

    def as_text(self) -> str:
        """Return plain text, in which the columns are one under the other."""
        widths = [0] * self.columns
        for cell in (cell for row in self.rows for cell in row if cell.end == cell.first + 1):
            widths[cell.first] = max(widths[cell.first], cell_len(cell.text))
        lines = []
        for row in self.rows:
            line = ""
            for cell in row:
                start = sum(widths[: cell.first]) + 2 * cell.first
                line += " " * max(2 if line else 0, start - cell_len(line)) + cell.text
            lines.append(line)
        return "\n".join(lines)

    @classmethod
    def from_stored(cls, values: list[Any]) -> "Table":
        rows, heading_rows, rules, is_sure = values
        cells = (
            tuple(Cell(first, end, Passage.from_stored(passage)) for first, end, passage in row)
            for row in rows
        )
        return cls(tuple(cells), heading_rows, tuple(rules), is_sure)
