"""Turns a query that has Chinese words into English queries."""

from collections.abc import Callable
from typing import NamedTuple

from paperreader.search.glossary import NEGATION, Gloss, glosses
from paperreader.search.query import EVERYTHING, AllOf, AnyOf, Not, Query, Words, all_of, leaves
from paperreader.text.folding import words

_FIELDS = (None, "title", "abstract", "keyword", "area")
_MOST_ALTERNATIVES = 5
_MOST_TOPIC_TERMS = 2


class Translation(NamedTuple):
    """The English forms of a query, with a notice that shows the user what was translated."""

    # The first query has each word's usual term. Each other query swaps one term for an
    # alternative.
    queries: list[Query]
    # This query has all the senses of each word, for searches where not every word must match.
    wide: Query
    notice: str
    # This is true if the query names a topic in research terms, and is not a sentence.
    is_topic: bool


def is_chinese(leaf: object) -> bool:
    """Whether a part of a query is Chinese text that may be translated."""
    is_free = isinstance(leaf, Words) and not leaf.quoted and leaf.field in _FIELDS
    return is_free and isinstance(leaf, Words) and "\u3400" <= leaf.words[0] <= "\u9fff"


def translation(query: Query, is_used: Callable[[str], bool]) -> Translation | None:
    """Translate a query, or return None if it has no Chinese.

    `is_used` says whether papers use an English phrase.
    """
    found = {
        leaf: glosses("".join(leaf.words), is_used)
        for leaf in leaves(query, negated=True)
        if isinstance(leaf, Words) and is_chinese(leaf)
    }
    if not found:
        return None
    distinct = list(dict.fromkeys(gloss for run in found.values() for gloss in run))
    meant = [gloss for gloss in distinct if gloss.english and gloss.english != NEGATION]
    usual = {gloss: gloss.english[0] for gloss in meant if gloss.english}
    others = [{gloss: other} for gloss in meant for other in (gloss.english or ())[1:]]
    swaps = [{}, *others[:_MOST_ALTERNATIVES]]
    queries = [_translated(query, found, usual | swap) for swap in swaps]
    senses = {gloss: " ".join(gloss.english or ()) for gloss in meant}
    # A query with no words left would list every paper.
    is_empty = _has_words(query) and not _has_words(queries[0])
    wide = _translated(query, found, senses)
    notice = _notice(distinct, meant)
    return Translation([] if is_empty else queries, wide, notice, _is_topic(distinct, meant))


def _is_topic(distinct: list[Gloss], meant: list[Gloss]) -> bool:
    is_sentence = _MOST_TOPIC_TERMS < len(meant) < len(distinct)
    return not (
        is_sentence or any(gloss.english is None or gloss.is_everyday for gloss in distinct)
    )


def _notice(distinct: list[Gloss], meant: list[Gloss]) -> str:
    used = "; ".join(f"{gloss.chinese} → {', '.join(gloss.english or ())}" for gloss in meant)
    unknown = " ".join(gloss.chinese for gloss in distinct if gloss.english is None)
    negations = " ".join(gloss.chinese for gloss in distinct if gloss.english == NEGATION)
    notices = [
        used and f"{used}.",
        unknown and f"No English term is known for {unknown}.",
        negations and f"Left out: {negations}. To exclude a word, type -word.",
    ]
    return " ".join(filter(None, notices))


def _has_words(query: Query) -> bool:
    return any(isinstance(leaf, Words) for leaf in leaves(query))


def _translated(query: Query, found: dict[Words, list[Gloss]], chosen: dict[Gloss, str]) -> Query:
    match query:
        case Words() if query in found:
            terms = [chosen[gloss] for gloss in found[query] if gloss in chosen]
            english = tuple(dict.fromkeys(words(" ".join(terms))))
            return Words(english, query.field) if english else query if query.field else EVERYTHING
        case AllOf(parts):
            return all_of([_translated(part, found, chosen) for part in parts])
        case AnyOf(parts):
            return AnyOf(tuple(_or_itself(part, found, chosen) for part in parts))
        case Not(part):
            return Not(AnyOf((part, _or_itself(part, found, chosen))))
    return query


def _or_itself(query: Query, found: dict[Words, list[Gloss]], chosen: dict[Gloss, str]) -> Query:
    english = _translated(query, found, chosen)
    return query if english == EVERYTHING else english
