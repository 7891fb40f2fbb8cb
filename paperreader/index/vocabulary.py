"""A segment's terms, and the words that they stand for. Both are sorted."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from paperreader.index.arrays import Integers, Mask, Texts
from paperreader.text.terms import TERM_BYTES


def _located(known: Texts, wanted: Texts) -> tuple[Integers, Mask]:
    places = np.minimum(known.searchsorted(wanted), len(known) - 1)
    return places, known[places] == wanted


def _number(terms: Texts, term: str) -> int | None:
    place = int(terms.searchsorted(key := term.encode()))
    return place if place < len(terms) and terms[place] == key else None


def _range(words: Texts, prefix: str) -> slice:
    key = prefix.encode()[: TERM_BYTES - 1]
    return slice(words.searchsorted(key), words.searchsorted(key + b"\xff"))


def _completions(words: Texts, word_terms: Integers, prefix: str) -> Integers:
    """Return the numbers of the terms of all words with this prefix, in order."""
    found = np.sort(word_terms[_range(words, prefix)])
    distinct: Integers = found[np.concatenate((found[:1] >= 0, found[1:] != found[:-1]))]
    return distinct


class Vocabulary:
    """Looks up a segment's terms and words. A term's number is its place in `terms`."""

    def __init__(self, array: Callable[[str], NDArray[Any]]) -> None:
        self.terms: Texts = array("terms")
        self._words: Texts = array("words")
        self._word_terms = array("word_terms")
        self._counts = array("word_counts")
        # Each typed letter asks again for the words before it, and twice for its own.
        # They must not hold `self`, or its file would stay open until the next collection.
        self.number = lru_cache(maxsize=256)(partial(_number, self.terms))
        self.completions = lru_cache(2)(partial(_completions, self._words, self._word_terms))

    def numbers(self, terms: Texts) -> tuple[Integers, Mask]:
        """Return each term's number, and a mask of the terms that are really here."""
        return _located(self.terms, terms)

    def counts(self, words: Texts) -> Integers:
        places, found = _located(self._words, words)
        counts: Integers = self._counts[places] * found
        return counts

    def words_starting(self, prefix: str) -> list[bytes]:
        return list(self._words[_range(self._words, prefix)].tolist())
