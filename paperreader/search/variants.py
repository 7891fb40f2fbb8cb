"""Other ways in which papers write a query's words: joined, split, or as an acronym."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from paperreader.index.acronyms import Terms
from paperreader.index.word_index import Index
from paperreader.text import folding
from paperreader.text.terms import term

# "atypical" is not "a typical", nor "notable" "not able".
_NEVER_PARTS = frozenset(folding.words("a an the to not no of for be is as it we and or s"))
_LONGEST_ACRONYM = 7


class Variant(NamedTuple):
    """Terms that can stand for the query's words from `start` up to `end`."""

    start: int
    end: int
    run: Terms


def respellings(index: Index, words: Sequence[str]) -> Iterator[Variant]:
    for place in range(len(words) - 1):
        if _can_join(words[place], words[place + 1]):
            yield Variant(place, place + 2, (term(words[place] + words[place + 1]),))
    splits = [(place, *split) for place, word in enumerate(words) for split in _splits(word)]
    known = (index.word_counts([head for _, head, _ in splits]) > 0).tolist() if splits else []
    for (place, head, tail), is_word in zip(splits, known, strict=True):
        if is_word:
            yield Variant(place, place + 1, (term(head), term(tail)))


@lru_cache(maxsize=64)  # each typed letter asks again for the words before it
def _splits(word: str) -> list[tuple[str, str]]:
    halves = ((word[:cut], word[cut:]) for cut in range(1, min(len(word), 16)))
    return [(head, tail) for head, tail in halves if _can_join(head, tail)]


def _can_join(head: str, tail: str) -> bool:
    if head[-1].isdigit() or tail[0].isdigit():
        return head[-1].isdigit() != tail[0].isdigit()
    is_long_enough = len(tail) >= (2 if len(head) > 1 else 3)
    return is_long_enough and head not in _NEVER_PARTS and tail not in _NEVER_PARTS


def abbreviations(index: Index, terms: Terms) -> Iterator[Variant]:
    for start, one in enumerate(terms):
        for meaning in index.acronyms.meanings(one):
            yield Variant(start, start + 1, meaning)
        for end in range(start + 2, min(len(terms), start + _LONGEST_ACRONYM) + 1):
            if acronym := index.acronym_of(terms[start:end]):
                yield Variant(start, end, (acronym,))
