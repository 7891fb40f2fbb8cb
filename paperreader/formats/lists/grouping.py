"""An outline as cards: each line that is no title goes under the title that it follows."""

import re
from collections import Counter
from collections.abc import Callable, Container, Iterator
from itertools import pairwise

from paperreader.domain.venues import Placement
from paperreader.formats.lists import tables
from paperreader.formats.lists.cards import Card
from paperreader.formats.lists.lines import ListLine, field_of, label_of, read_line
from paperreader.formats.lists.links import is_generic, is_scholarly
from paperreader.formats.lists.outline import Block, Piece
from paperreader.formats.lists.places import placement_of_heading
from paperreader.formats.lists.prose import is_abstract
from paperreader.formats.lists.titles import Titled, is_title_case, length, title_in, undecorated
from paperreader.text.folding import is_chinese
from paperreader.text.identifiers import public_id

Find = Callable[[str], int | None]
_LEAST_REPEATS = 3
_LONGEST_WRAP = 130
_LONGEST_TITLE = 300
_PARAGRAPH = 60
_RARE = 10


def grouped(outline: Block, find: Find) -> Card:
    nodes = [node for node in _flat(outline) if node.kind in ("line", "item")]
    counts = Counter(label_of(node.text) for node in nodes)
    # A method's name may start a few titles of a long list, but not one in a hundred.
    least = max(_LEAST_REPEATS, len(nodes) // 200)
    labels = {label for label, count in counts.items() if label and count >= least}
    top = Card(outline, ListLine("text"), _cards(outline.children, labels, find, ListLine("text")))
    _place(top, Placement())
    return top


def _flat(node: Block) -> Iterator[Block]:
    for child in node.children if node.kind != "table" else ():
        yield child
        yield from _flat(child)


def _cards(nodes: list[Block], labels: Container[str], find: Find, above: ListLine) -> list[Card]:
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


def _reconsidered(node: Block, line: ListLine, find: Find, are_bylines_rare: bool) -> ListLine:
    """A title may look like two names, or like a title and a remark; prose may start like one."""
    whole = undecorated(node.text)
    is_other = not line.titled or line.titled.title != whole
    if is_other and not line.label and len(whole) < _LONGEST_TITLE and " " in whole and find(whole):
        return ListLine("title", line.text, line.links, Titled(whole, "", ()))
    if line.titled and node.kind == "line" and length(whole) > _PARAGRAPH and not line.label:
        title, has_link = line.titled.title, any(is_scholarly(one.link) for one in line.links)
        if not (has_link or line.titled.authors or is_title_case(title) or find(title)):
            return ListLine("text", line.text, line.links)
    first = next((one for one in node.pieces if one.text.strip("[ ")), Piece(""))
    if node.is_attached and first.link and line.titled and is_chinese(line.titled.title):
        return ListLine("links", line.text, line.links) if is_generic(first) else line  # a remark
    is_pair = len(line.authors) == 2 and "." not in "".join(line.authors)
    if line.role == "byline" and (node.kind == "heading" or (is_pair and are_bylines_rare)):
        return ListLine("title", line.text, line.links, title_in(node.pieces))
    return line


def _is_translation(line: ListLine, above: ListLine) -> bool:
    """For the first line under a title."""
    title = above.titled.title if above.titled else ""
    is_plain = not (line.label or line.links) and is_chinese(line.text)
    return is_plain and length(title) > 1 and not is_chinese(title)


def _unwrapped(nodes: list[Block]) -> Iterator[Block]:
    """With the lines of a wrapped abstract joined."""
    start = 0
    while start < len(nodes):
        end = start + 1
        while end < len(nodes) and _may_wrap(nodes[end - 1], nodes[end]):
            end += 1
        run = nodes[start:end]
        is_wrapped = sum(node.text.endswith(".") for node in run[:-1]) * 2 < len(run)
        if run[1:] and is_wrapped and is_abstract(" ".join(node.text for node in run)):
            pieces = [piece for node in run for piece in (*node.pieces, Piece(" "))]
            run = [Block("line", run[0].line, pieces, is_attached=run[0].is_attached)]
        yield from run
        start = end


def _separated(node: Block) -> list[Block]:
    """A line that is nothing but the links of several papers, as a line for each."""
    links = [one for one in node.pieces if one.link]
    ids = {public_id(one.link) for one in links}
    are_papers = (
        len(ids) == len(links) > 1
        and None not in ids
        and len({one and one[0] for one in ids}) < len(ids)
    )
    is_bare = not any(
        re.search(r"[^\W\d]", one.text.replace("and", "")) for one in node.pieces if not one.link
    )
    are_named = all(one.text == one.link or not is_generic(one) for one in links)
    if node.kind == "heading" or node.children or not (are_papers and is_bare and are_named):
        return [node]
    return [Block("item", node.line, [one]) for one in links]


def _may_wrap(one: Block, following: Block) -> bool:
    if not (one.kind == following.kind == "line" and following.is_attached):
        return False
    is_marked = one.pieces[0].bold or any(piece.link for piece in one.pieces)
    is_full = len(one.text) > max(50, len(following.text) * 0.8) or len(one.text) > _LONGEST_WRAP
    return is_full and not is_marked and not label_of(following.text)


def _is_bare_link(card: Card) -> bool:
    is_link = card.line.role == "links" and card.node.kind in ("line", "item")
    return is_link and not card.children and any(is_scholarly(one.link) for one in card.line.links)


def _folded(cards: list[Card], find: Find) -> list[Card]:
    """Siblings, with those that belong to an earlier one moved under it."""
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
            items = [one for one in head.children if one.node.kind == "item" and one.line.titled]
            head.children = _folded(head.children, find) if items else head.children
    return heads


def _is_stray(card: Card, head: Card, are_paired: bool) -> bool:
    """Whether it is another paper's address, though it follows a title."""
    is_address = all(one.text == one.link for one in card.line.links)
    if not (is_address and card.node.kind == head.node.kind and _is_bare_link(card)):
        return False
    theirs = [link.link for one in (head, *head.children[-20:]) for link in one.line.links]
    if card.node.kind == "item" and any(map(is_scholarly, theirs)):
        return True
    ours, known = public_id(card.line.links[0].link), set(filter(None, map(public_id, theirs)))
    if ours and ours not in known and any(kind is ours[0] for kind, _ in known):
        return True
    is_plain = not (head.line.titled and head.line.titled.is_marked) and not head.line.label
    return is_plain and not are_paired


def _links_follow_titles(cards: list[Card], find: Find) -> bool:
    """Whether a link on a line of its own is its title's, or another paper in a mixed list."""
    pairs = [
        (one, link)
        for one, link in pairwise(cards)
        if _is_bare_link(link) and not _is_bare_link(one)
    ]
    rows = [(find(one.title), find(link.line.links[0].link)) for one, link in pairs[:50]]
    if known := [title == link for title, link in rows if title and link]:
        return sum(known) * 2 > len(known)
    titles = sum(card.line.role == "title" and not card.line.links for card in cards)
    has_gaps = any(not card.node.is_attached for card in cards[1:])
    if has_gaps and all(link.node.is_attached for _, link in pairs):
        return True
    return len(pairs) >= 0.6 * max(titles, sum(map(_is_bare_link, cards)))


def _belongs(card: Card, head: Card) -> bool:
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
    if line.label or line.titled.authors:
        return False
    is_plainer = card.node.is_attached and head.is_bold and not card.is_bold
    is_set_off = head.line.titled.is_marked or head.line.label
    is_lesser = is_plainer or (is_set_off and not line.titled.is_marked)
    has_own_link = any(is_scholarly(one.link) for one in line.links)
    is_led = not any(is_scholarly(one.link) for one in head.line.links) and card.node.is_attached
    is_inside = card.node.is_attached or kind != head.node.kind
    return bool(is_lesser and is_inside and (is_led or not has_own_link))


def _place(card: Card, above: Placement) -> None:
    """Give each card what its headings say. A line such as "ICLR 2026 papers" is one too."""
    card.placement = above
    if card.node.kind in ("heading", "details", "line") and card.children:
        above = _said(card, above)
    for child in card.children:
        _place(child, above)
        if child.node.kind == "line" and not child.children and not child.node.is_attached:
            is_first = child is card.children[0] and card.node.kind == "top"
            above = _said(child, above) if is_first or length(child.node.text) < 5 else above


def _said(card: Card, above: Placement) -> Placement:
    said = placement_of_heading(card.node.text[:200])
    if said.venue or not said.year:
        return said if said.venue else above
    return said if above.year != said.year else above
