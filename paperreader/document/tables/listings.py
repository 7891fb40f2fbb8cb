"""Reads an algorithm, some code or a figure that is made of text, as a table of one column."""

from collections.abc import Iterable, Sequence

from paperreader.document.floats import Float
from paperreader.document.lines import line_of, words_in
from paperreader.document.page import Line, union
from paperreader.document.passages import PassageWriter
from paperreader.document.style import share_of
from paperreader.domain.passage import Passage
from paperreader.domain.table import Cell, Table
from paperreader.spans import Look, Span

_FEWEST_WORDS = 25
# A line of a sentence has at least so many words, and the label of a plot has fewer.
_WORDS_IN_PROSE = 5
_DEEPEST_INDENT = 16


def is_code(lines: Sequence[Line]) -> bool:
    return (
        sum(share_of(line, Look.CODE) > 0.9 for line in lines if words_in(line))
        > 0.8 * sum(bool(words_in(line)) for line in lines)
        > 1
    )


def is_made_of_text(figure: Float) -> bool:
    """Whether most of a figure's words are in sentences, as those of a prompt are."""
    counts = [words_in(line) for line in figure.lines]
    in_prose = sum(count for count in counts if count >= _WORDS_IN_PROSE)
    return in_prose >= max(_FEWEST_WORDS, 0.6 * sum(counts))


def listing_of(lines: Sequence[Line], writer: PassageWriter, is_wrapped: bool) -> Table:
    """Return a row for each line, with its indent. If it `is_wrapped`, a full line goes on."""
    rows = _side_by_side(lines if is_wrapped else sorted(lines, key=lambda line: line.baseline))
    box = union(rows)
    paragraphs: list[list[Line]] = []
    for line in rows:
        if not (is_wrapped and paragraphs and _goes_on(paragraphs[-1][-1], line, rows)):
            paragraphs.append([])
        paragraphs[-1].append(line)
    passages = (
        writer.passage(its) if is_wrapped else _indented(its[0], box.left, writer)
        for its in paragraphs
    )
    return Table(tuple((Cell(0, 1, passage),) for passage in passages if passage.text))


def _side_by_side(lines: Iterable[Line]) -> list[Line]:
    """Join each line with those after it that are on its baseline."""
    rows: list[list[Line]] = []
    for line in lines:
        if not (rows and abs(line.baseline - rows[-1][0].baseline) < 0.4 * line.size):
            rows.append([])
        rows[-1].append(line)
    ordered = (sorted(row, key=lambda line: line.left) for row in rows)
    return [line_of([run for line in row for run in line.runs], row[0].page) for row in ordered]


def _goes_on(above: Line, line: Line, rows: Sequence[Line]) -> bool:
    """Whether a line is right under another, on which its first word would not have fitted."""
    right = max(
        other.right for other in rows if other.left < above.right and above.left < other.right
    )
    word = len(line.text.partition(" ")[0]) * line.size * 0.6
    return (
        0 < line.baseline - above.baseline < 1.5 * line.size
        and above.right + word > right - line.size
    )


def _indented(line: Line, left: float, writer: PassageWriter) -> Passage:
    """Write a line with spaces for its indent, which comes after its number if it has one."""
    first, *rest = line.runs
    is_numbered = (
        bool(rest) and first.text.rstrip(":.").isdecimal() and first.left < left + line.size
    )
    number = f"{first.text:>3}" if is_numbered else ""
    start = first.right if is_numbered else left
    body = line_of(rest, line.page) if is_numbered else line
    indent = min(_DEEPEST_INDENT, round((body.left - start) / (0.55 * line.size)))
    head, (spans, maths) = number + " " * max(indent, is_numbered), writer.passage([body])
    moved = (
        item._replace(start=item.start + len(head), end=item.end + len(head)) for item in maths
    )
    return Passage((Span(head), *spans) if head else spans, tuple(moved))
