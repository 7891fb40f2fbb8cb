"""Turns a table's rows into cards: one cell is the title, and the others are labelled fields."""

from collections.abc import Iterator
from dataclasses import replace

from paperreader.formats.lists.cards import Card
from paperreader.formats.lists.lines import ListLine, field_named, field_of, read_line
from paperreader.formats.lists.links import is_scholarly
from paperreader.formats.lists.outline import Element, Piece
from paperreader.formats.lists.places import placement_beside
from paperreader.formats.lists.titles import is_title_case, title_in, word_count
from paperreader.text.folding import is_chinese

_SAMPLED_ROWS = 60


def cards_in(table: Element) -> list[Card]:
    rows = [row for row in table.children if row.kind == "row" and row.children]
    if not rows:
        return []
    header = [" ".join(line.text for line in _lines(cell)) for cell in rows[0].children]
    if _is_of_one_paper(rows):
        return [card for row in rows for card in _fields(row.children[1], _text(row.children[0]))]
    if any(piece.link for line in _lines(rows[0]) for piece in line.pieces):
        header = []
    rows = rows[bool(header) :]
    width = max((len(row.children) for row in rows), default=0)
    header += [""] * (width - len(header))
    scores = [_title_score(header[column], rows[:_SAMPLED_ROWS], column) for column in range(width)]
    column = scores.index(max(scores, default=0)) if width else 0
    return [_card(row, header, column if scores[column] > 0 else None) for row in rows]


def _lines(node: Element) -> Iterator[Element]:
    for child in node.children:
        if child.pieces:
            yield child
        yield from _lines(child)


def _text(cell: Element) -> str:
    return " ".join(line.text for line in _lines(cell))


def _is_of_one_paper(rows: list[Element]) -> bool:
    """Whether the table describes a single paper, with one field in each row."""
    labels = [field_of(_text(row.children[0])[:40]) for row in rows[1:_SAMPLED_ROWS]]
    return all(len(row.children) == 2 for row in rows) and any(labels)


def _names_titles(header: str) -> bool:
    return field_of(header) == "title" or header.lower().startswith(("title", "paper"))


def _title_score(header: str, rows: list[Element], column: int) -> float:
    """Score how likely a column is to hold the titles."""
    if field_of(header) not in ("", "title"):
        return 0
    total = 0.0
    for cell in (row.children[column] for row in rows if column < len(row.children)):
        if titled := next(filter(None, (title_in(line.pieces) for line in _lines(cell))), None):
            is_whole, is_linked = word_count(titled.title) > 2, is_scholarly(titled.link)
            looks = titled.is_marked + is_title_case(titled.title) - is_chinese(titled.title)
            total += 1.1 + looks / 2 if is_whole else 0.1
            total += 2 if is_linked and titled.leads else 0
    return total * (4 if _names_titles(header) else 1)


def _card(row: Element, header: list[str], column: int | None) -> Card:
    """Turn a row into a card. `column` is the column of the titles, if there is one."""
    card = Card(row, ListLine("links"))
    for place, cell in sorted(enumerate(row.children), key=lambda pair: pair[0] != column):
        if place != column:
            card.children += _fields(cell, header[place])
            continue
        for node, pieces in _by_paper(cell):
            titled = None if card.line.titled else title_in(pieces, is_declared=True)
            line = read_line(pieces)
            if titled and titled.leads:
                label = "title" if _names_titles(header[place]) else ""
                card.line = ListLine("title", line.text, line.links, titled, label)
            else:
                card.children.append(Card(node, line))
    if not card.line.titled:
        card.line.links = [link for child in card.children for link in child.line.links]
    return card


def _by_paper(cell: Element) -> Iterator[tuple[Element, list[Piece]]]:
    """Yield each line with its pieces, cut before each further title that has its own link."""
    for line in _lines(cell):
        part, links = list[Piece](), set[str]()
        for piece in line.pieces:
            if is_scholarly(piece.link) and word_count(piece.text) > 3 and piece.link not in links:
                if links:
                    yield line, part
                    part = []
                links.add(piece.link)
            part.append(piece)
        yield line, part


def _may_be_venue(text: str, header: str) -> bool:
    return len(text) < 25 and (not header or bool(placement_beside(text).year))


def _fields(cell: Element, header: str) -> list[Card]:
    """Turn a cell that is not the title into the detail lines of its row's card."""
    lines = list(_lines(cell))
    if field_named(header) and field_of(header) != "title":
        pieces = [Piece(f"{field_named(header)}: ")]
        for node in lines:
            is_toggle = node.kind == "details"
            pieces += [] if is_toggle else [*node.pieces, Piece("\n")]
        return [Card(cell, read_line(pieces))] if len(pieces) > 1 else []
    cards = [Card(node, read_line(node.pieces)) for node in lines]
    if field_of(header) == "title" and cards and is_chinese(cards[0].line.text):
        return [Card(cell, ListLine("field", cards[0].line.text, label="title_zh"))]
    for card in cards:
        card.line = _as_detail(card.line, header)
    return cards


def _as_detail(line: ListLine, header: str) -> ListLine:
    """Give a line in a cell its role as a detail: a second title, links, a remark or a venue."""
    if field_of(header) == "title" and line.titled:
        return replace(line, label="title")
    if line.links:
        links = [link._replace(text=header) for link in line.links]
        return replace(line, role="links", titled=None, links=links)
    if line.label:
        return line
    if line.authors or _may_be_venue(line.text, header):
        return replace(line, role="links", titled=None, authors=())
    return ListLine("field", line.text, label=header or "remarks")
