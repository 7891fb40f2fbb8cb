"""Makes the block of a table, an algorithm or a figure, with its cells or its lines.

A table is found in steps: its `phrases`, its `columns`, and then its `cells` and rows.
"""

from paperreader.document.floats import Float
from paperreader.document.page import PageLayout
from paperreader.document.passages import PassageWriter
from paperreader.document.tables.cells import table_of
from paperreader.document.tables.listings import is_code, is_made_of_text, listing_of
from paperreader.document.wording import text_of
from paperreader.domain.document import Block, BlockKind
from paperreader.spans import Span

# A table with more lines is shown as it is printed, since the time grows with their square.
_MOST_LINES = 3000


def float_block(kind: BlockKind, figure: Float, page: PageLayout, writer: PassageWriter) -> Block:
    assert figure.box
    table = None
    if 0 < len(figure.lines) <= _MOST_LINES:
        if figure.label.startswith(("Algorithm", "Listing")) or is_code(figure.lines):
            table = listing_of(figure.lines, writer, is_wrapped=False)
        elif kind == "table":
            table = table_of(figure, writer)
        if not table and (kind == "table" or is_made_of_text(figure)):
            table = listing_of(figure.lines, writer, is_wrapped=True)
    text = (
        table.as_text()
        if table
        else " ".join(filter(None, (text_of(line.runs) for line in figure.lines)))
    )
    spans = (Span(text),) if text else ()
    return Block(kind, spans, page.number, figure.box, label=figure.label, table=table)
