"""How much a card, taken by itself, shows that it is of a paper."""

import re
from enum import IntEnum

from paperreader.formats.lists.bare_titles import (
    is_of_a_project,
    is_plainly_title,
    is_title,
    names_papers,
)
from paperreader.formats.lists.cards import Card, CardFacts
from paperreader.formats.lists.links import (
    are_of_something_else,
    is_scholarly,
    may_be_paper,
    may_lead_to_paper,
)
from paperreader.formats.lists.places import placement_beside
from paperreader.formats.lists.titles import is_title_case, length, says_where
from paperreader.text.folding import is_chinese

_NEWS = re.compile(
    r"^[\W\d]*(?:We|Our|I) (?:\w+ ){0,5}(?:released?|accepted|provide|updated?|out|added)\b"
)
_AFFILIATION = re.compile(
    r"^(?:Department|School|College) of |, [\w ]+ (?:University|Institute|Laboratory)$"
)
_DATED = re.compile(r"\s*\((?:19|20)\d\d\)")
_OTHER_WORK = re.compile(r"(?i)tutorial|course|lecture|workshop|keynote|challenge|shared task")


class Evidence(IntEnum):
    AGAINST = -1
    NONE = 0
    # Enough where its neighbours have some too.
    SOME = 1
    ENOUGH = 2


def evidence_for(card: Card, title: str, facts: CardFacts, is_known: bool) -> Evidence:
    """`is_known` if the library has a paper of this title."""
    is_called_paper = any(one.line.label.lower() == "paper" for one in card.children)
    is_declared = bool(card.line.label) or title != card.title or is_called_paper
    words, titled = length(title), card.line.titled
    is_linked = any(is_scholarly(one.link) for one in facts.links)
    has_file = any(map(may_be_paper, facts.links))
    is_unbacked = not (is_linked or has_file or card.line.label)
    if _NEWS.search(card.node.text[:80]) or (is_unbacked and _is_announcement(card)):
        return Evidence.AGAINST
    if is_unbacked and not is_known and (is_of_a_project(title) or _AFFILIATION.search(title)):
        return Evidence.AGAINST
    if is_described(facts) or (words > 2 and is_known):
        return Evidence.ENOUGH
    has_venue = (
        placement_beside(facts.beside).venue or facts.has("venue") or says_where(facts.beside)
    )
    is_set_off = is_declared or has_venue or facts.authors or (titled and titled.is_marked)
    if words > 2 and is_linked:  # a sentence may mention a paper, and a feature link to one
        if is_mention(card) and not (has_venue or facts.authors):
            return Evidence.SOME
        return Evidence.ENOUGH if is_set_off or is_title(title) else Evidence.NONE
    is_list_name = not (is_linked or facts.authors) and names_papers(title)
    is_named_briefly = words < 4 and not facts.authors
    if is_list_name or are_of_something_else(facts.links, is_named_briefly):
        return Evidence.AGAINST
    if is_declared:
        return Evidence.ENOUGH if words > 2 or is_linked else Evidence.SOME
    if titled and is_scholarly(titled.link):
        return Evidence.ENOUGH
    has_venue = has_venue and not is_chinese(title)  # which would be a talk or a post on it
    is_shaped = (has_venue or has_file or not facts.links) and is_plainly_title(title)
    is_shaped = is_shaped and not _OTHER_WORK.search(title)
    signs = [is_linked, has_file, facts.authors, has_venue, facts.has("abstract"), is_shaped]
    signs.append(is_dated := words > 1 and _DATED.match(facts.beside))
    if words < 3 and card.node.kind == "heading" and not _has_link_by_itself(card, facts):
        signs = [facts.has("abstract"), facts.authors[1:]]
    most = 2 if words > 2 or is_dated or facts.has("abstract") else 1
    return Evidence(min(sum(map(bool, [*signs, is_known])), most))


def is_mention(card: Card) -> bool:
    """Whether words in lower case link to a paper: they may only say what it is about."""
    titled = card.line.titled
    return bool(titled and titled.title.islower() and is_scholarly(titled.link))


def _has_link_by_itself(card: Card, facts: CardFacts) -> bool:
    """To a paper, and not in a sentence, as a note under any heading may have one."""
    lines = [card.line, *(one.line for one in card.below() if one.line.role != "text")]
    own = {one.link for line in lines for one in line.links}
    return may_lead_to_paper(one for one in facts.links if one.link in own)


def _is_announcement(card: Card) -> bool:
    text = "".join(piece.text for piece in card.node.pieces if not piece.link).rstrip()
    is_formal = is_title_case(card.title) and not is_chinese(card.title)
    return text.endswith((":", "：", "！", "。")) and not is_formal


def is_described(facts: CardFacts) -> bool:
    return facts.has("authors") or (facts.has("abstract") and not facts.is_abstract_guessed)


def is_certain(title: str, facts: CardFacts) -> bool:
    """Even under a heading such as "Tutorials"."""
    is_published = says_where(facts.beside) and is_plainly_title(title)
    return (
        any(is_scholarly(one.link) for one in facts.links)
        or (facts.has("abstract") and not facts.is_abstract_guessed)
        or (is_published and not _OTHER_WORK.search(title) and not facts.links[1:])
    )
