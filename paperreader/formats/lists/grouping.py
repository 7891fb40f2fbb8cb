"""Turns an outline into cards: each line that is not a title goes under the title before it."""

import re
from collections import Counter
from collections.abc import Callable, Container, Iterator
from itertools import pairwise

from paperreader.domain.venues import Placement
from paperreader.formats.lists import tables
from paperreader.formats.lists.cards import Card
from paperreader.formats.lists.lines import ListLine, field_of, label_of, read_line
from paperreader.formats.lists.links import is_generic, is_scholarly
from paperreader.formats.lists.outline import Element, Piece
from paperreader.formats.lists.places import placement_of_heading
from paperreader.formats.lists.prose import is_abstract
from paperreader.formats.lists.titles import (
    Titled,
    is_title_case,
    title_in,
    undecorated,
    word_count,
)
from paperreader.text.folding import is_chinese
from paperreader.text.identifiers import public_id

Find = Callable[[str], int | None]
_LEAST_REPEATS = 3
_LONGEST_WRAP = 130
_LONGEST_TITLE = 300
_PARAGRAPH = 60
_RARE = 10


def grouped(outline: Element, find: Find) -> Card:
    """Return the root card of an outline. `find` looks up a title or link in the library."""
    nodes = [node for node in _flat(outline) if node.kind in ("line", "item")]
    counts = Counter(label_of(node.text) for node in nodes)
    # A prefix such as "Code:" is a label if it recurs. A method's name may also start a few titles
    # of a long list, but not one in a hundred.
    least = max(_LEAST_REPEATS, len(nodes) // 200)
    labels = {label for label, count in counts.items() if label and count >= least}
    top = Card(outline, ListLine("text"), _cards(outline.children, labels, find, ListLine("text")))
    _place(top, Placement())
    return top


def _flat(node: Element) -> Iterator[Element]:
    for child in node.children if node.kind != "table" else ():
        yield child
        yield from _flat(child)


def _cards(nodes: list[Element], labels: Container[str], find: Find, above: ListLine) -> list[Card]:
    cards: list[Card] = []
    lines = [
        (node, read_line(node.pieces, () if node.kind == "heading" else labels))
        for whole in _unwrapped(nodes)
        for node in _separated(whole)
    ]
    roles = Counter(line.role for _, line in lines)
    are_bylines_rare = roles["byline"] * _RARE < roles["title"]
    for node, line in lines:
        if node.kind == "table":
            cards.append(Card(node, ListLine("text"), tables.cards_in(node)))
            continue
        line = _reconsidered(node, line, find, are_bylines_rare)
        if not cards and line.titled and _is_translation(line, above):
            line = ListLine("text", line.text, line.links)
        cards.append(Card(node, line, _cards(node.children, labels, find, line)))
    return _folded(cards, find)


def _reconsidered(node: Element, line: ListLine, find: Find, are_bylines_rare: bool) -> ListLine:
    """Correct the role of a line, using the library and the line's surroundings."""
    whole = undecorated(node.text)
    if _is_known_title(whole, line, find):
        return ListLine("title", line.text, line.links, Titled(whole, "", ()))
    if (
        node.kind == "line"
        and word_count(whole) > _PARAGRAPH
        and _only_starts_like_title(line, find)
    ):
        return ListLine("text", line.text, line.links)
    first = next((piece for piece in node.pieces if piece.text.strip("[ ")), Piece(""))
    if node.is_attached and first.link and line.titled and is_chinese(line.titled.title):
        # Chinese text after a link such as [code] is a remark.
        return ListLine("links", line.text, line.links) if is_generic(first) else line
    # A title may look like two names.
    is_pair = len(line.authors) == 2 and "." not in "".join(line.authors)
    if line.role == "byline" and (node.kind == "heading" or (is_pair and are_bylines_rare)):
        return ListLine("title", line.text, line.links, title_in(node.pieces))
    return line


def _is_known_title(whole: str, line: ListLine, find: Find) -> bool:
    """Whether the whole line is a title in the library, although it was read as something else."""
    if line.label or (line.titled and line.titled.title == whole):
        return False
    return len(whole) < _LONGEST_TITLE and " " in whole and bool(find(whole))


def _only_starts_like_title(line: ListLine, find: Find) -> bool:
    """Whether a paragraph's first words were read as a title, with nothing to support that."""
    if not line.titled or line.label:
        return False
    title = line.titled.title
    return not (line.paper_links or line.titled.authors or is_title_case(title) or find(title))


def _is_translation(line: ListLine, above: ListLine) -> bool:
    """Whether the first line under a title is its Chinese translation."""
    title = above.titled.title if above.titled else ""
    is_plain = not (line.label or line.links) and is_chinese(line.text)
    return is_plain and word_count(title) > 1 and not is_chinese(title)


def _unwrapped(nodes: list[Element]) -> Iterator[Element]:
    """Yield the nodes, with the lines of a wrapped abstract joined into one."""
    start = 0
    while start < len(nodes):
        end = start + 1
        while end < len(nodes) and _may_wrap(nodes[end - 1], nodes[end]):
            end += 1
        run = nodes[start:end]
        is_wrapped = sum(node.text.endswith(".") for node in run[:-1]) * 2 < len(run)
        if run[1:] and is_wrapped and is_abstract(" ".join(node.text for node in run)):
            pieces = [piece for node in run for piece in (*node.pieces, Piece(" "))]
            run = [Element("line", run[0].line, pieces, is_attached=run[0].is_attached)]
        yield from run
        start = end


def _separated(node: Element) -> list[Element]:
    """Split a line that has only the links of several papers into one item for each link."""
    links = [piece for piece in node.pieces if piece.link]
    ids = {public_id(link.link) for link in links}
    has_repeated_kind = len({id and id[0] for id in ids}) < len(ids)
    are_papers = len(ids) == len(links) > 1 and None not in ids and has_repeated_kind
    unlinked = (piece.text.replace("and", "") for piece in node.pieces if not piece.link)
    is_bare = not any(re.search(r"[^\W\d]", text) for text in unlinked)
    are_named = all(link.text == link.link or not is_generic(link) for link in links)
    if node.kind == "heading" or node.children or not (are_papers and is_bare and are_named):
        return [node]
    return [Element("item", node.line, [link]) for link in links]


def _may_wrap(node: Element, following: Element) -> bool:
    """Whether `following` may be the rest of a line that was wrapped."""
    if not (node.kind == following.kind == "line" and following.is_attached):
        return False
    is_marked = node.pieces[0].bold or any(piece.link for piece in node.pieces)
    is_full = len(node.text) > max(50, len(following.text) * 0.8) or len(node.text) > _LONGEST_WRAP
    return is_full and not is_marked and not label_of(following.text)


def _is_bare_link(card: Card) -> bool:
    is_link = card.line.role == "links" and card.node.kind in ("line", "item")
    return is_link and not card.children and bool(card.line.paper_links)


def _folded(cards: list[Card], find: Find) -> list[Card]:
    """Return sibling cards, with each one that belongs to an earlier card moved under it."""
    heads: list[Card] = []
    are_paired = _links_follow_titles(cards, find)
    for card in cards:
        head = heads[-1] if heads else None
        if head and _belongs(card, head) and not _is_stray(card, head, are_paired):
            head.children.append(card)
        else:
            heads.append(card)
    for head in heads:
        if head.node.kind == "line" and len(head.children) > 1:
            items = [
                child for child in head.children if child.node.kind == "item" and child.line.titled
            ]
            head.children = _folded(head.children, find) if items else head.children
    return heads


def _is_stray(card: Card, head: Card, are_paired: bool) -> bool:
    """Whether a bare link is the address of another paper, although it follows a title."""
    is_address = all(link.text == link.link for link in card.line.links)
    if not (is_address and card.node.kind == head.node.kind and _is_bare_link(card)):
        return False
    theirs = [link.link for card in (head, *head.children[-20:]) for link in card.line.links]
    if card.node.kind == "item" and any(map(is_scholarly, theirs)):
        return True
    ours, known = public_id(card.line.links[0].link), set(filter(None, map(public_id, theirs)))
    if ours and ours not in known and any(kind is ours[0] for kind, _ in known):
        return True
    is_plain = not (head.line.titled and head.line.titled.is_marked) and not head.line.label
    return is_plain and not are_paired


def _links_follow_titles(cards: list[Card], find: Find) -> bool:
    """Whether links on their own lines belong to the titles above, and are not other papers."""
    linked = ((above, link) for above, link in pairwise(cards) if _is_bare_link(link))
    pairs = [(above, link) for above, link in linked if not _is_bare_link(above)]
    rows = [(find(above.title), find(link.line.links[0].link)) for above, link in pairs[:50]]
    if known := [title == link for title, link in rows if title and link]:
        return sum(known) * 2 > len(known)
    titles = sum(card.line.role == "title" and not card.line.links for card in cards)
    has_gaps = any(not card.node.is_attached for card in cards[1:])
    if has_gaps and all(link.node.is_attached for _, link in pairs):
        return True
    return len(pairs) >= 0.6 * max(titles, sum(map(_is_bare_link, cards)))


def _belongs(card: Card, head: Card) -> bool:
    """Whether a card is a detail of `head`, the title before it."""
    kind, line = card.node.kind, card.line
    if not head.line.titled or head.node.kind in ("heading", "details") or kind == "rule":
        return False
    if kind == "heading":
        return bool(line.label) and field_of(line.label) != "title"
    if kind in ("table", "details") or (kind == "item" and head.node.kind == "line"):
        return True
    is_remark = is_chinese(card.title) and not is_chinese(head.title) and not line.links
    if not line.titled or is_remark:
        return True
    return not (line.label or line.titled.authors) and _is_subordinate(card, head)


def _is_subordinate(card: Card, head: Card) -> bool:
    """Whether a title-like line is plainer than the title above it, and has no paper of its own."""
    is_marked, is_head_marked = (
        bool(titled and titled.is_marked) for titled in (card.line.titled, head.line.titled)
    )
    is_under_bold = card.node.is_attached and head.is_bold and not card.is_bold
    is_plainer = is_under_bold or (bool(is_head_marked or head.line.label) and not is_marked)
    is_inside = card.node.is_attached or card.node.kind != head.node.kind
    supplies_link = card.node.is_attached and not head.line.paper_links
    return is_plainer and is_inside and (supplies_link or not card.line.paper_links)


def _place(card: Card, above: Placement) -> None:
    """Give each card the venue and year of its headings. "ICLR 2026 papers" counts as a heading."""
    card.placement = above
    if card.node.kind in ("heading", "details", "line") and card.children:
        above = _placement_under(card, above)
    for child in card.children:
        _place(child, above)
        if child.node.kind == "line" and not child.children and not child.node.is_attached:
            is_first = child is card.children[0] and card.node.kind == "top"
            if is_first or word_count(child.node.text) < 5:
                above = _placement_under(child, above)


def _placement_under(card: Card, above: Placement) -> Placement:
    """Return the venue and year that apply under a heading."""
    said = placement_of_heading(card.node.text[:200])
    if said.venue or not said.year:
        return said if said.venue else above
    return said if above.year != said.year else above
