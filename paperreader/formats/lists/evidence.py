"""Weighs the evidence that a card is a paper, without looking at its neighbours."""

import re
from enum import IntEnum

from paperreader.formats.lists.bare_titles import (
    is_plainly_title,
    is_project_heading,
    is_title,
    names_papers,
)
from paperreader.formats.lists.cards import Card, CardFacts
from paperreader.formats.lists.links import (
    is_scholarly,
    lead_to_product_or_video,
    may_be_paper,
    may_lead_to_paper,
)
from paperreader.formats.lists.places import placement_beside
from paperreader.formats.lists.titles import is_title_case, names_venue, word_count
from paperreader.text.folding import is_chinese

_NEWS = re.compile(
    r"^[\W\d]*(?:We|Our|I) (?:\w+ ){0,5}(?:released?|accepted|provide|updated?|out|added)\b"
)
_AFFILIATION = re.compile(
    r"^(?:Department|School|College) of |, [\w ]+ (?:University|Institute|Laboratory)$"
)
_OWN_WRITING = re.compile(r"(?i)my (?:\w+ )?(?:notes?|thoughts|summary|summaries)\b")
_NOTE_FILE = re.compile(r"[^:#]+\.md")
_DATED = re.compile(r"\s*\((?:19|20)\d\d\)")
_OTHER_WORK = re.compile(r"(?i)tutorial|course|lecture|workshop|keynote|challenge|shared task")


class Evidence(IntEnum):
    """How strongly a card looks like a paper."""

    AGAINST = -1
    NONE = 0
    # SOME is enough if the card's siblings have evidence too.
    SOME = 1
    ENOUGH = 2


def evidence_for(card: Card, title: str, facts: CardFacts, is_known: bool) -> Evidence:
    """Weigh a card by the first rule that applies. `is_known` means the library has this title."""
    if _is_news(card) or _is_announcement(card, facts):
        return Evidence.AGAINST
    if not is_known and _is_boilerplate(card, title, facts):
        return Evidence.AGAINST
    has_full_title = word_count(title) > 2
    if is_described(facts) or (has_full_title and is_known):
        return Evidence.ENOUGH
    if has_full_title and _is_linked(facts):
        return _evidence_for_linked(card, title, facts)
    if _is_list_name(title, facts) or _is_product_or_video(title, facts):
        return Evidence.AGAINST
    if _is_declared(card, title):
        return Evidence.ENOUGH if has_full_title or _is_linked(facts) else Evidence.SOME
    if _is_title_linked(card):
        return Evidence.ENOUGH
    return _evidence_from_hints(card, title, facts, is_known)


def _evidence_for_linked(card: Card, title: str, facts: CardFacts) -> Evidence:
    """Weigh a card that links to a paper. A sentence or a program's feature may do that too."""
    is_cited = _has_venue(facts) or facts.authors
    if is_mention(card) and not is_cited:
        return Evidence.SOME
    is_marked = card.line.titled and card.line.titled.is_marked
    is_entry = is_cited or is_marked or _is_declared(card, title) or is_title(title)
    return Evidence.ENOUGH if is_entry else Evidence.NONE


def _evidence_from_hints(card: Card, title: str, facts: CardFacts, is_known: bool) -> Evidence:
    """Count the weak hints: one is SOME, and two are ENOUGH unless the title is only a name."""
    has_abstract, is_dated = facts.has("abstract"), _is_dated(title, facts)
    # With a Chinese title, a venue suggests a talk or a post about the paper.
    has_venue = _has_venue(facts) and not is_chinese(title)
    if _is_section_heading(card, title, facts):
        hints = [is_known, has_abstract, len(facts.authors) > 1]
    else:
        hints = [is_known, has_abstract, bool(facts.authors), has_venue, is_dated]
        hints += [_is_linked(facts), _has_file(facts), _is_worded_as_paper(title, facts, has_venue)]
    most = Evidence.ENOUGH if word_count(title) > 2 or is_dated or has_abstract else Evidence.SOME
    return Evidence(min(sum(hints), most))


def _is_linked(facts: CardFacts) -> bool:
    """Whether a link leads to a paper at a publisher or a preprint server."""
    return any(is_scholarly(piece.link) for piece in facts.links)


def _is_title_linked(card: Card) -> bool:
    """Whether the title itself is a link to a paper."""
    return bool(card.line.titled and is_scholarly(card.line.titled.link))


def _has_file(facts: CardFacts) -> bool:
    """Whether a link leads to a PDF, or has a text such as "paper"."""
    return any(map(may_be_paper, facts.links))


def _has_venue(facts: CardFacts) -> bool:
    venue = placement_beside(facts.beside).venue
    return bool(venue) or facts.has("venue") or names_venue(facts.beside)


def _is_dated(title: str, facts: CardFacts) -> bool:
    """Whether a year in brackets follows a title of several words."""
    return word_count(title) > 1 and bool(_DATED.match(facts.beside))


def _is_declared(card: Card, title: str) -> bool:
    """Whether a label such as "Title:" or "Paper:", on the card or under it, names a paper."""
    is_called_paper = any(child.line.label.lower() == "paper" for child in card.children)
    return bool(card.line.label) or title != card.title or is_called_paper


def _has_link_or_label(card: Card, facts: CardFacts) -> bool:
    return may_lead_to_paper(facts.links) or bool(card.line.label)


def _is_news(card: Card) -> bool:
    """Whether the line is news, such as "We released the code"."""
    return bool(_NEWS.search(card.node.text[:80]))


def _is_announcement(card: Card, facts: CardFacts) -> bool:
    """Whether the line only introduces something, or is a Chinese sentence."""
    text = "".join(piece.text for piece in card.node.pieces if not piece.link).rstrip()
    is_formal = is_title_case(card.title) and not is_chinese(card.title)
    is_sentence = text.endswith((":", "：", "！", "。")) and not is_formal
    return is_sentence and not _has_link_or_label(card, facts)


def _is_boilerplate(card: Card, title: str, facts: CardFacts) -> bool:
    """Whether the title is only an affiliation, or a heading such as "License" or "My notes"."""
    is_other = is_project_heading(title) or _AFFILIATION.search(title) or _OWN_WRITING.match(title)
    return bool(is_other) and not _has_link_or_label(card, facts)


def _is_list_name(title: str, facts: CardFacts) -> bool:
    """Whether the title names a list, such as "Accepted papers", with no paper link or authors."""
    return not (_is_linked(facts) or facts.authors) and names_papers(title)


def _is_product_or_video(title: str, facts: CardFacts) -> bool:
    is_named_briefly = word_count(title) < 4 and not facts.authors
    return lead_to_product_or_video(facts.links, is_named_briefly)


def _is_worded_as_paper(title: str, facts: CardFacts, has_venue: bool) -> bool:
    """Whether the title reads as a paper's, and is not of a course or of a link to elsewhere."""
    # An index of reading notes links each title to its note.
    are_links_to_notes = all(_NOTE_FILE.fullmatch(piece.link) for piece in facts.links)
    may_be_published = has_venue or _has_file(facts) or are_links_to_notes
    return may_be_published and is_plainly_title(title) and not _OTHER_WORK.search(title)


def _is_section_heading(card: Card, title: str, facts: CardFacts) -> bool:
    """Whether it is a short heading, so that the venue or links under it may be a note's."""
    is_short_heading = word_count(title) < 3 and card.node.kind == "heading"
    return is_short_heading and not _has_link_by_itself(card, facts)


def is_mention(card: Card) -> bool:
    """Whether lower-case words link to a paper. They may describe it without being its title."""
    titled = card.line.titled
    return bool(titled and titled.title.islower() and is_scholarly(titled.link))


def _has_link_by_itself(card: Card, facts: CardFacts) -> bool:
    """Whether a link to a paper stands outside any sentence. Any note may cite one in passing."""
    lines = [card.line, *(child.line for child in card.below() if child.line.role != "text")]
    urls = {piece.link for line in lines for piece in line.links}
    return may_lead_to_paper(piece for piece in facts.links if piece.link in urls)


def is_described(facts: CardFacts) -> bool:
    """Whether the card has labelled authors or a labelled abstract."""
    return facts.has("authors") or (facts.has("abstract") and not facts.is_abstract_guessed)


def is_certain(title: str, facts: CardFacts) -> bool:
    """Whether the card is a paper even under a heading such as "Tutorials"."""
    is_published = names_venue(facts.beside) and is_plainly_title(title)
    return (
        _is_linked(facts)
        or (facts.has("abstract") and not facts.is_abstract_guessed)
        or (is_published and not _OTHER_WORK.search(title) and not facts.links[1:])
    )
