"""A segment's terms, and the words that they stand for. Both are sorted."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from paperreader.index.arrays import Integers, Mask, Texts
from paperreader.text.terms import TERM_BYTES


def _located(known: Texts, wanted: Texts) -> tuple[Integers, Mask]:
    places = np.minimum(known.searchsorted(wanted), len(known) - 1)
    return places, known[places] == wanted


class Vocabulary:
    def __init__(self, array: Callable[[str], NDArray[Any]]) -> None:
        self.terms: Texts = array("terms")
        self._words: Texts = array("words")
        self._word_terms, self._counts = array("word_terms"), array("word_counts")
        # Each typed letter asks again for the words before it, and twice for its own.
        self.number = lru_cache(maxsize=256)(self._number)
        self.completions = lru_cache(maxsize=2)(self._completions)

    def _number(self, term: str) -> int | None:
        key = term.encode()
        place = int(self.terms.searchsorted(key))
        return place if place < len(self.terms) and self.terms[place] == key else None

    def numbers(self, terms: Texts) -> tuple[Integers, Mask]:
        """Each term's number, which means something only where the mask says that it is here."""
        return _located(self.terms, terms)

    def counts(self, words: Texts) -> Integers:
        places, found = _located(self._words, words)
        counts: Integers = self._counts[places] * found
        return counts

    def _range(self, prefix: str) -> slice:
        key = prefix.encode()[: TERM_BYTES - 1]
        return slice(self._words.searchsorted(key), self._words.searchsorted(key + b"\xff"))

    def words_starting(self, prefix: str) -> list[bytes]:
        return list(self._words[self._range(prefix)].tolist())

    def _completions(self, prefix: str) -> Integers:
        """The numbers of the terms of the words that start so, in order."""
        found = np.sort(self._word_terms[self._range(prefix)])
        distinct: Integers = found[np.concatenate((found[:1] >= 0, found[1:] != found[:-1]))]
        return distinct
