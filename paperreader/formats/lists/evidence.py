"""How much a card, taken by itself, shows that it is of a paper."""

import re
from enum import IntEnum

from paperreader.formats.lists.bare_titles import names_papers
from paperreader.formats.lists.cards import Card, CardFacts
from paperreader.formats.lists.links import are_of_something_else, is_scholarly, may_be_paper
from paperreader.formats.lists.places import placement_beside
from paperreader.formats.lists.titles import is_title_case, length, says_where
from paperreader.text.folding import is_chinese

_NEWS = re.compile(
    r"^[\W\d]*(?:We|Our|I) (?:\w+ ){0,3}(?:released?|accepted|provide|updated?|out|added)\b"
)


class Evidence(IntEnum):
    AGAINST = -1
    NONE = 0
    # Enough where its neighbours have some too.
    SOME = 1
    ENOUGH = 2


def evidence_for(card: Card, title: str, facts: CardFacts, is_known: bool) -> Evidence:
    """`is_known` if the library has a paper of this title."""
    is_declared = bool(card.line.label) or title != card.title
    words = length(title)
    is_linked = any(is_scholarly(one.link) for one in facts.links)
    has_file = any(map(may_be_paper, facts.links))
    is_unbacked = not (is_linked or has_file or card.line.label)
    if _NEWS.search(card.node.text[:80]) or (is_unbacked and _is_announcement(card)):
        return Evidence.AGAINST
    if is_described(facts) or (words > 2 and (is_linked or is_known)):
        return Evidence.ENOUGH
    is_list_name = not (is_linked or facts.authors) and names_papers(title)
    if is_list_name or are_of_something_else(
        facts.links, is_named_briefly=words < 4 and not facts.authors
    ):
        return Evidence.AGAINST
    if is_declared:
        return Evidence.ENOUGH if words > 2 or is_linked else Evidence.SOME
    if card.line.titled and is_scholarly(card.line.titled.link):
        return Evidence.ENOUGH
    has_venue = (
        placement_beside(facts.beside).venue or facts.has("venue") or says_where(facts.beside)
    )
    has_venue = has_venue and not is_chinese(title)  # which would be a talk or a post on it
    signs = sum(map(bool, (is_linked, has_file, facts.authors, has_venue, facts.has("abstract"))))
    if words < 3 and card.node.kind == "heading" and not (is_linked or has_file):
        signs = facts.has("abstract") + (len(facts.authors) > 1)
    signs += is_known
    return Evidence(min(signs, 2 if words > 2 or facts.has("abstract") else 1))


def _is_announcement(card: Card) -> bool:
    text = "".join(piece.text for piece in card.node.pieces if not piece.link).rstrip()
    is_formal = is_title_case(card.title) and not is_chinese(card.title)
    return text.endswith((":", "：", "！", "。")) and not is_formal


def is_described(facts: CardFacts) -> bool:
    return facts.has("authors") or (facts.has("abstract") and not facts.is_abstract_guessed)
