"""Titles with no evidence beside them, which must show by their words what they are."""

import re
from collections.abc import Collection, Iterator
from statistics import median

from paperreader.formats.lists.cards import Card
from paperreader.formats.lists.prose import other_writing
from paperreader.formats.lists.titles import is_title_case, length
from paperreader.text.folding import is_chinese

_NAMES_PAPERS = re.compile(
    r"(?i)\b(?:papers?|reading(?:s| list| group|$)|to read|picks|publications)\b|论文|文献"
)
_CHORE = re.compile(
    r"(?i)(?:add|ask|book|buy|call|check|clean|clone|e-?mail|finish|fix|get|install|pay|prepare"
    r"|read|review|run|send|submit|talk|update|write)\b"
)
# What a sentence has and a title hardly ever, and the word at which a line was wrapped.
_SENTENCE = re.compile(
    r"\b(?:[Tt]h(?:is|ese)|[Ww]e|[Oo]ur|[Ii]t|here|please|cite|see|was|were|has|will|must)\b"
    r"|^(?:If|See|Here)\b|\b(?:the|an?|of|to|in|at|on|by|and|or|for|with|is|are|that|paper)$"
)
_SCHOLARLY = re.compile(
    r"(?i)\w{3}(?:tions?|sions?|ments?|ity|ities|ing|ics?|ical|ive|sis|[ae]nce|ology|ized)\b|\w: "
    r"|\b(?:neural|deep|models?|networks?|graphs?|theory|via|towards?)\b|基于|研究|方法|模型|综述"
)
_OF_A_PROJECT = re.compile(r"(?i)\b(?:authors|contributors|copying|copyright|licen[cs]e)\b")
_USUAL_TITLE = 4


def is_title(text: str) -> bool:
    """Whether some words could be one, and are no sentence, chore or heading."""
    is_casual = is_chore(text) or _SENTENCE.search(text) or other_writing(text).total() > 1
    is_formal = is_title_case(text) and not is_chinese(text)
    return length(text) > 1 and not heads_a_list(text) and (is_formal or not is_casual)


def heads_a_list(text: str) -> bool:
    return bool(_NAMES_PAPERS.search(text)) and (length(text) < 7 or " list of " in text)


def is_chore(text: str) -> bool:
    return bool(_CHORE.match(text)) and not is_title_case(text)


def is_plainly_title(text: str) -> bool:
    """Whether its shape alone is a sign of a paper."""
    is_shaped = len(text.split()) > _USUAL_TITLE and is_title_case(text)
    return is_shaped and is_title(text) and bool(_SCHOLARLY.search(text))


def is_of_a_project(text: str) -> bool:
    """As the heading of a licence is, or of its list of authors."""
    return length(text) < 7 and bool(_OF_A_PROJECT.search(text))


def names_papers(text: str) -> bool:
    """As "Accepted papers" does, where a title would name one."""
    is_plain = length(text) < 4 or "论文" in text or text.lower().endswith("accepted papers")
    return is_plain and bool(_NAMES_PAPERS.search(text))


def bare_titles(top: Card, papers: Collection[Card]) -> Iterator[Card]:
    """Apart from `papers`, the lines that stand in a row in which nearly all read as titles."""
    taken = {one for paper in papers for one in (paper, *paper.below())}
    is_named = any(_NAMES_PAPERS.search(one.node.text) for one in top.children[:1])
    for parent in (card for card in (top, *top.below()) if card not in taken):
        row = [one for one in parent.children if one.node.kind in ("line", "item", "row")]
        lines = [one for one in row if one in taken or _is_bare_line(one)]
        titles = [one for one in lines if is_title(one.title)]
        if len(titles) < len(row) * 0.6 or not titles:
            continue
        is_long = median(length(one.title) for one in titles) >= _USUAL_TITLE
        is_scholarly = sum(bool(_SCHOLARLY.search(one.title)) for one in titles) * 2 >= len(titles)
        if is_long and (is_scholarly or is_named or titles[0].placement.venue):
            yield from (one for one in lines if one not in taken)


def _is_bare_line(card: Card) -> bool:
    is_ended = card.node.text.endswith((".", "。", "!", ":", "：", ",", ";"))
    is_sentence = is_ended and (is_chinese(card.title) or not is_title_case(card.title))
    return length(card.title) > 1 and not (
        is_sentence or card.line.links or is_of_a_project(card.title)
    )
