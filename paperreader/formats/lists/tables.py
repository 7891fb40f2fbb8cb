"""A table's rows as cards: the title's cell leads, and the other cells are labelled fields."""

from collections.abc import Iterator
from dataclasses import replace

from paperreader.formats.lists.cards import Card
from paperreader.formats.lists.lines import ListLine, field_named, field_of, read_line
from paperreader.formats.lists.links import is_generic, is_scholarly
from paperreader.formats.lists.outline import Block, Piece
from paperreader.formats.lists.places import placement_beside
from paperreader.formats.lists.titles import is_title_case, length, title_in
from paperreader.text.folding import is_chinese

_SAMPLED_ROWS = 60


def cards_in(table: Block) -> list[Card]:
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
    promise = [_promise(header[column], rows[:_SAMPLED_ROWS], column) for column in range(width)]
    column = promise.index(max(promise, default=0)) if width else 0
    return [_card(row, header, column if promise[column] > 0 else None) for row in rows]


def _lines(node: Block) -> Iterator[Block]:
    for child in node.children:
        if child.pieces:
            yield child
        yield from _lines(child)


def _text(cell: Block) -> str:
    return " ".join(line.text for line in _lines(cell))


def _is_of_one_paper(rows: list[Block]) -> bool:
    """Whether it has a field on each row, under a paper's heading."""
    labels = [field_of(_text(row.children[0])[:40]) for row in rows[1:_SAMPLED_ROWS]]
    return all(len(row.children) == 2 for row in rows) and any(labels)


def _names_titles(header: str) -> bool:
    return field_of(header) == "title" or header.lower().startswith(("title", "paper"))


def _promise(header: str, rows: list[Block], column: int) -> float:
    """How much a column looks like the titles'."""
    if field_of(header) not in ("", "title"):
        return 0
    total = 0.0
    for cell in (row.children[column] for row in rows if column < len(row.children)):
        if titled := next(filter(None, (title_in(line.pieces) for line in _lines(cell))), None):
            is_whole, is_linked = length(titled.title) > 2, is_scholarly(titled.link)
            looks = titled.is_marked + is_title_case(titled.title) - is_chinese(titled.title)
            total += 1.1 + looks / 2 if is_whole else 0.1
            total += 2 if is_linked and titled.leads else 0
    return total * (4 if _names_titles(header) else 1)


def _card(row: Block, header: list[str], column: int | None) -> Card:
    card = Card(row, ListLine("links"))
    for place, cell in sorted(enumerate(row.children), key=lambda one: one[0] != column):
        if place != column:
            card.children += _fields(cell, header[place])
            continue
        for node in _lines(cell):
            titled = None if card.line.titled else title_in(node.pieces, is_declared=True)
            line = read_line(node.pieces)
            if titled and titled.leads:
                label = "title" if _names_titles(header[place]) else ""
                card.line = ListLine("title", line.text, line.links, titled, label)
            else:
                card.children.append(Card(node, line))
    if not card.line.titled:
        card.line.links = [link for one in card.children for link in one.line.links]
    return card


def _may_be_venue(text: str, header: str) -> bool:
    return len(text) < 25 and (not header or bool(placement_beside(text).year))


def _fields(cell: Block, header: str) -> list[Card]:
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
        line = card.line
        if field_of(header) == "title" and line.titled:
            line.label = "title"
        elif line.links:
            links = [one._replace(text="" if is_generic(one) else header) for one in line.links]
            links = [one._replace(text=one.text or header) for one in links]
            card.line = replace(line, role="links", titled=None, links=links)
        elif not (line.label or line.authors or _may_be_venue(line.text, header)):
            card.line = ListLine("field", line.text, label=header or "remarks")
        elif not line.label:
            card.line = replace(line, role="links", titled=None, authors=())
    return cards
