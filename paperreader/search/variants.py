"""Other ways in which papers write a query's words: joined, split, or as an acronym."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from paperreader.index.acronyms import Terms
from paperreader.index.word_index import Index
from paperreader.text import folding
from paperreader.text.terms import term

# "atypical" is not "a typical", nor "notable" "not able".
_NEVER_PARTS = frozenset(folding.words("a an the to not no of for be is as it we and or s"))
_LONGEST_ACRONYM = 7
_LONGEST_HEAD = 15


class Variant(NamedTuple):
    """Terms that can stand for the query's words from `start` up to `end`."""

    start: int
    end: int
    run: Terms


def respellings(index: Index, words: Sequence[str]) -> Iterator[Variant]:
    """Yield the joined and split forms of the words that some paper uses."""
    for place, pair in enumerate(pairwise(words)):
        for run in index.remembered(_joins, pair):
            yield Variant(place, place + 2, run)
    for place, word in enumerate(words):
        for run in index.remembered(_splits, word):
            yield Variant(place, place + 1, run)


def _joins(index: Index, pair: tuple[str, str]) -> list[Terms]:
    run = (term("".join(pair)),)
    return [run] if _can_join(*pair) and len(index.hits(run).rows) else []


def _splits(index: Index, word: str) -> list[Terms]:
    halves = ((word[:cut], word[cut:]) for cut in range(1, min(len(word), _LONGEST_HEAD + 1)))
    splits = [(head, tail) for head, tail in halves if _can_join(head, tail)]
    counts = index.word_counts(head for head, _ in splits).tolist() if splits else []
    runs = ((term(head), term(tail)) for (head, tail), n in zip(splits, counts, strict=True) if n)
    return [run for run in runs if len(index.hits(run).rows)]


def _can_join(head: str, tail: str) -> bool:
    if head[-1].isdigit() or tail[0].isdigit():
        return head[-1].isdigit() != tail[0].isdigit()
    is_long_enough = len(tail) >= (2 if len(head) > 1 else 3)
    return is_long_enough and head not in _NEVER_PARTS and tail not in _NEVER_PARTS


def abbreviations(index: Index, terms: Terms) -> Iterator[Variant]:
    """Yield the acronyms for runs of these terms, and the expansions of those that are acronyms."""
    for end in range(1, len(terms) + 1):
        ending = terms[max(0, end - _LONGEST_ACRONYM) : end]
        for length, run in index.remembered(_abbreviations_of_end, ending):
            yield Variant(end - length, end, run)


def _abbreviations_of_end(index: Index, terms: Terms) -> list[tuple[int, Terms]]:
    """Return the variants that end at the last term, each with how many terms it replaces."""
    acronyms = ((n, index.acronym_of(terms[-n:])) for n in range(2, len(terms) + 1))
    meanings = [(1, meaning) for meaning in index.acronyms.meanings(terms[-1])]
    return meanings + [(length, (acronym,)) for length, acronym in acronyms if acronym]
