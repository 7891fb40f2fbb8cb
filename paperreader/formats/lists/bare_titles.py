"""Recognises titles by their wording alone, when no link, author or abstract is beside them."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from statistics import median

from paperreader.formats.lists.bylines import byline
from paperreader.formats.lists.cards import Card
from paperreader.formats.lists.prose import other_writing
from paperreader.formats.lists.titles import is_title_case, names_venue, word_count
from paperreader.text.folding import is_chinese

_NAMES_PAPERS = re.compile(
    r"(?i)\b(?:papers?|reading(?:s| list| group|$)|to read|picks|publications)\b|论文|文献"
)
_CHORE = re.compile(
    r"(?i)(?:add|ask|book|buy|call|check|clean|clone|e-?mail|finish|fix|get|install|pay|prepare"
    r"|read|review|run|send|submit|talk|update|write)\b"
)
# Matches words that are common in sentences but rare in titles, and last words that show a wrapped
# line.
_SENTENCE = re.compile(
    r"\b(?:[Tt]h(?:is|ese)|[Ww]e|[Oo]ur|[Ii]t|here|please|cite|see|was|were|has|will|must)\b"
    r"|^(?:If|See|Here)\b|\b(?:the|an?|of|to|in|at|on|by|and|or|for|with|is|are|that|paper)$"
    r"|[，；]"
)
_SCHOLARLY = re.compile(
    r"(?i)\w{3}(?:tions?|sions?|ments?|ity|ities|ing|ics?|ical|ive|sis|[ae]nce|ology|ized)\b|\w: "
    r"|\b(?:neural|deep|models?|networks?|graphs?|theory|via|towards?)\b|基于|研究|方法|模型|综述"
)
_PROJECT_HEADING = re.compile(r"(?i)\b(?:authors|contributors|copying|copyright|licen[cs]e)\b")
_SECTION_WORD = re.compile(
    r"(?i)\b(?:abstract|introduction|background|motivation|related works?|preliminaries|overview"
    r"|method(?:s|ology)?|approach|experiments?|evaluation|results|discussion|conclusions?|summary"
    r"|contributions?|limitations|takeaways|notes|tl;?dr|proposed|architecture|details)\b"
)
_HEADING_OR_LABEL = re.compile(r"\d\d?(?:\.\d\d?)+ |[^:：]{1,20}\*\*[:：]")
_USUAL_TITLE = 4
# In characters. No paper has so short a title.
_LONGEST_CHINESE_SECTION = 6


def is_title(text: str) -> bool:
    """Whether the text could be a title, and is not a sentence, a to-do item or a heading."""
    is_casual = is_chore(text) or _SENTENCE.search(text) or other_writing(text).total() > 1
    is_formal = is_title_case(text) and not is_chinese(text)
    return word_count(text) > 1 and not heads_a_list(text) and (is_formal or not is_casual)


def heads_a_list(text: str) -> bool:
    """Whether the text is the heading of a list of papers, such as "Reading list"."""
    return bool(_NAMES_PAPERS.search(text)) and (word_count(text) < 7 or " list of " in text)


def is_section_name(text: str) -> bool:
    """Whether the text names a part of one paper, or of a note on it, as "2 Method" does."""
    name = text.lstrip("0123456789. ")
    if is_chinese(name):
        return len(name) <= _LONGEST_CHINESE_SECTION
    is_short = word_count(name) <= _USUAL_TITLE and ": " not in name
    return is_short and (name.endswith(":") or bool(_SECTION_WORD.search(name)))


def is_only_section_name(text: str) -> bool:
    """Whether the text is nothing but a word such as "Introduction"."""
    return bool(_SECTION_WORD.fullmatch(text.lstrip("0123456789. ")))


def may_be_other_line(text: str) -> bool:
    """Whether the text may as well be a numbered heading, a label with its value, or two people."""
    names = byline(text, may_be_one=True)
    are_people = len(names) == 2 and all(" " in name for name in names) and " and " in text
    return are_people or bool(_HEADING_OR_LABEL.match(text))


def is_chore(text: str) -> bool:
    """Whether the text is a to-do item, such as "Buy milk"."""
    return bool(_CHORE.match(text)) and not is_title_case(text)


def is_plainly_title(text: str) -> bool:
    """Whether the text is so much like a paper's title that this alone counts as evidence."""
    is_shaped = len(text.split()) > _USUAL_TITLE and is_title_case(text)
    return is_shaped and is_title(text) and bool(_SCHOLARLY.search(text))


def is_project_heading(text: str) -> bool:
    """Whether the text is a heading of a software project, such as "License" or "Authors"."""
    return word_count(text) < 7 and bool(_PROJECT_HEADING.search(text))


def names_papers(text: str) -> bool:
    """Whether the text names a group of papers, as "Accepted papers" does, and not one paper."""
    is_plain = word_count(text) < 4 or "论文" in text or text.lower().endswith("accepted papers")
    return is_plain and bool(_NAMES_PAPERS.search(text))


def bare_titles(top: Card, papers: Collection[Card]) -> Iterator[Card]:
    """Yield the lines whose siblings mostly read as titles, except those already in `papers`."""
    taken = {card for paper in papers for card in (paper, *paper.below())}
    is_named = any(_NAMES_PAPERS.search(first.node.text) for first in top.children[:1])
    needs_capitals = not is_named and _is_laid_out_as_notes(top)
    for parent in (card for card in (top, *top.below()) if card not in taken):
        siblings = [card for card in parent.children if card.node.kind in ("line", "item", "row")]
        lines = [card for card in siblings if card in taken or _is_bare_line(card)]
        lines = list(filter(_needs_no_neighbours, lines)) if needs_capitals else lines
        if _are_mostly_titles(lines, len(siblings), is_named):
            yield from (card for card in lines if card not in taken)


def _are_mostly_titles(lines: list[Card], siblings: int, is_named: bool) -> bool:
    titles = [card for card in lines if is_title(card.title)]
    return bool(titles) and len(titles) >= siblings * 0.6 and _are_of_papers(titles, is_named)


def _needs_no_neighbours(card: Card) -> bool:
    """Whether a line is plainly a title, or has a venue beside it."""
    beside = card.line.titled.beside if card.line.titled else ""
    return is_plainly_title(card.title) or names_venue(beside)


def has_sections_of_a_paper(top: Card) -> bool:
    """Whether several headings, such as "Introduction" and "Method", each stand once in a file."""
    headings = Counter(card.title for card in top.below() if card.node.kind == "heading")
    return sum(count == 1 and is_section_name(title) for title, count in headings.items()) > 1


def _is_laid_out_as_notes(top: Card) -> bool:
    """Whether a file has bullets within bullets, a paper's sections, or a paper's title on top."""
    cards = list(top.below())
    items = (card for card in cards if card.node.kind == "item")
    is_nested = any(inner.node.kind == "item" for item in items for inner in item.children)
    headings = [card.title for card in cards if card.node.kind == "heading" and card.title]
    english = [title for title in headings if not is_chinese(title)]
    is_titled = any(word_count(title) > 2 and is_title_case(title) for title in english[:1])
    return is_nested or is_titled or any(map(is_section_name, english))


def _are_of_papers(titles: list[Card], is_named: bool) -> bool:
    """Whether titles are long enough, and are scholarly or stand under a venue.

    `is_named` means that the file's first line says it lists papers, which counts as well.
    """
    is_long = median(word_count(card.title) for card in titles) >= _USUAL_TITLE
    is_scholarly = sum(bool(_SCHOLARLY.search(card.title)) for card in titles) * 2 >= len(titles)
    return is_long and bool(is_scholarly or is_named or titles[0].placement.venue)


def _is_bare_line(card: Card) -> bool:
    is_ended = card.node.text.endswith((".", "。", "!", ":", "：", ",", ";"))
    is_sentence = is_ended and (is_chinese(card.title) or not is_title_case(card.title))
    is_other = is_sentence or card.line.links or is_project_heading(card.title)
    return word_count(card.title) > 1 and not is_other
