"""A query with Chinese words, as English queries."""

from typing import NamedTuple

from paperreader.search.glossary import Gloss, glosses
from paperreader.search.query import EVERYTHING, AllOf, AnyOf, Not, Query, Words, all_of, leaves
from paperreader.text.folding import words

_FIELDS = (None, "title", "abstract", "keyword", "area")
_MOST_ALTERNATIVES = 5


class Translation(NamedTuple):
    # By each word's usual term, then with one of them changed for another.
    queries: list[Query]
    notice: str
    is_whole: bool


def is_chinese(leaf: object) -> bool:
    is_free = isinstance(leaf, Words) and not leaf.quoted and leaf.field in _FIELDS
    return is_free and isinstance(leaf, Words) and "\u3400" <= leaf.words[0] <= "\u9fff"


def translation(query: Query) -> Translation | None:
    found = {
        leaf: glosses("".join(leaf.words))
        for leaf in leaves(query, negated=True)
        if isinstance(leaf, Words) and is_chinese(leaf)
    }
    if not found:
        return None
    each = list(dict.fromkeys(gloss for run in found.values() for gloss in run))
    others = [{gloss: other} for gloss in each for other in (gloss.english or ())[1:]]
    queries = [_translated(query, found, chosen) for chosen in [{}, *others[:_MOST_ALTERNATIVES]]]
    used = "; ".join(f"{one.chinese} → {', '.join(one.english)}" for one in each if one.english)
    unknown = " ".join(one.chinese for one in each if one.english is None)
    notices = [
        f"{used}." if used else "",
        f"No English term is known for {unknown}." if unknown else "",
    ]
    # Left with no word to look for, it would list everything.
    is_empty = _has_words(query) and not _has_words(queries[0])
    return Translation([] if is_empty else queries, " ".join(filter(None, notices)), not unknown)


def _has_words(query: Query) -> bool:
    return any(isinstance(leaf, Words) for leaf in leaves(query))


def _translated(query: Query, found: dict[Words, list[Gloss]], chosen: dict[Gloss, str]) -> Query:
    match query:
        case Words() if query in found:
            terms = [chosen.get(one, one.english[0]) for one in found[query] if one.english]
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
