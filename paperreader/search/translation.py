"""A query with Chinese words, as English queries."""

from collections.abc import Callable
from typing import NamedTuple

from paperreader.search.glossary import NEGATION, Gloss, glosses
from paperreader.search.query import EVERYTHING, AllOf, AnyOf, Not, Query, Words, all_of, leaves
from paperreader.text.folding import words

_FIELDS = (None, "title", "abstract", "keyword", "area")
_MOST_ALTERNATIVES = 5
_MOST_TOPIC_TERMS = 2


class Translation(NamedTuple):
    # By each word's usual term, then with one of them changed for another.
    queries: list[Query]
    # With all the senses of each word, for where not every word need match.
    wide: Query
    notice: str
    # Whether it names a topic in the field's own terms, and is no sentence.
    is_topic: bool


def is_chinese(leaf: object) -> bool:
    is_free = isinstance(leaf, Words) and not leaf.quoted and leaf.field in _FIELDS
    return is_free and isinstance(leaf, Words) and "\u3400" <= leaf.words[0] <= "\u9fff"


def translation(query: Query, is_used: Callable[[str], bool]) -> Translation | None:
    found = {
        leaf: glosses("".join(leaf.words), is_used)
        for leaf in leaves(query, negated=True)
        if isinstance(leaf, Words) and is_chinese(leaf)
    }
    if not found:
        return None
    each = list(dict.fromkeys(gloss for run in found.values() for gloss in run))
    meant = [one for one in each if one.english and one.english != NEGATION]
    usual = {one: one.english[0] for one in meant if one.english}
    others = [{gloss: other} for gloss in meant for other in (gloss.english or ())[1:]]
    queries = [_translated(query, found, usual | one) for one in [{}, *others[:_MOST_ALTERNATIVES]]]
    senses = {one: " ".join(one.english or ()) for one in meant}
    # Left with no word to look for, it would list everything.
    is_empty = _has_words(query) and not _has_words(queries[0])
    is_sentence = _MOST_TOPIC_TERMS < len(meant) < len(each)
    is_topic = not (is_sentence or any(one.english is None or one.is_everyday for one in each))
    wide = _translated(query, found, senses)
    return Translation([] if is_empty else queries, wide, _notice(each, meant), is_topic)


def _notice(each: list[Gloss], meant: list[Gloss]) -> str:
    used = "; ".join(f"{one.chinese} → {', '.join(one.english or ())}" for one in meant)
    unknown = " ".join(one.chinese for one in each if one.english is None)
    negations = " ".join(one.chinese for one in each if one.english == NEGATION)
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
            terms = [chosen[one] for one in found[query] if one in chosen]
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
