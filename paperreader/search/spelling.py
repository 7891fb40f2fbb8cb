"""Corrects typos. The rest of the query decides which correction was meant."""

from dataclasses import replace
from itertools import pairwise
from string import ascii_lowercase

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from paperreader.index.arrays import Mask, Scores
from paperreader.index.document import FIELD_NUMBERS, form_bit
from paperreader.index.word_index import Index
from paperreader.search.query import Words
from paperreader.search.scoring import Scorer
from paperreader.text.terms import TERM_BYTES, term

_MOST_CANDIDATES = 12
_MOST_CORRECTIONS = 3
_LONG_WORD = 8
_SIDE_BY_SIDE = 1.3
_TITLE_WORDS = 3


def corrected(index: Index, scorer: Scorer, leaf: Words, allowed: Mask) -> Words | None:
    """Correct the words that no paper uses. Return None if nothing changes."""
    weights = np.array(scorer.word_weights(leaf)[0])
    unknown = [place for place, row in enumerate(weights) if not row.any()]
    words = list(leaf.words)
    weights[unknown] = 1
    for place in unknown[:_MOST_CORRECTIONS]:
        words[place], weights[place] = _best(index, words, place, weights, allowed)
    return None if tuple(words) == leaf.words else replace(leaf, words=tuple(words))


def nearly_titled(index: Index, words: tuple[str, ...]) -> Mask:
    """Return the papers whose title has all the words, if one typo made a different real word."""
    found = np.zeros(index.size, np.bool_)
    if len(words) < _TITLE_WORDS:
        return found

    def titled(word: str) -> Mask:
        return index.columns.mask(index.hits((term(word),), FIELD_NUMBERS["title"]).rows)

    having = [titled(word) for word in words]
    for place, word in enumerate(words):
        others = np.logical_and.reduce([*having[:place], *having[place + 1 :]])
        for near in neighbours(index, word, has_context=True) if others.any() else ():
            found |= others & titled(near)
    return found


def _best(
    index: Index, words: list[str], place: int, weights: Scores, allowed: Mask
) -> tuple[str, Scores]:
    """Return the best replacement for one word, and its weight in each row."""
    others = np.delete(weights, place, axis=0)
    context = np.prod(others, axis=0) ** (1 / len(others)) * allowed if len(others) else allowed
    best = (0.0, words[place], weights[place])
    for candidate in neighbours(index, words[place], has_context=len(words) > 1):
        rows, found = index.hits((term(candidate),), form=form_bit(candidate))
        beside = np.ones(index.size, np.float32)
        window = [*words[max(0, place - 1) : place], candidate, *words[place + 1 : place + 2]]
        for pair in pairwise(window):
            beside[index.hits(tuple(map(term, pair))).rows] = _SIDE_BY_SIDE
        # The high power lets one paper with all the words in its title beat many that mention them.
        evidence = np.sum((found * (context * beside)[rows]) ** 6, dtype=np.float64)
        support = float(evidence) * index.idf(len(rows)) ** 2
        if support > best[0]:
            spread = np.zeros(index.size, np.float32)
            spread[rows] = found
            best = support, candidate, spread
    return best[1:]


def neighbours(index: Index, word: str, has_context: bool) -> list[str]:
    """Return the indexed words one edit away, the most common first.

    For a long word that has none, return those that are two edits away.
    """
    shortest = 3 if has_context else 4
    if not (shortest <= len(word) < TERM_BYTES and word.isascii() and word[:3].isalnum()):
        return []
    if sum(map(str.isalpha, word)) < shortest:
        return []
    cuts = [(word[:at], word[at:]) for at in range(len(word) + 1)]
    edits = {head + tail[1:] for head, tail in cuts}
    edits |= {head + tail[1:2] + tail[:1] + tail[2:] for head, tail in cuts}
    edits |= {
        head + letter + rest
        for head, tail in cuts
        for rest in (tail, tail[1:])
        for letter in ascii_lowercase
    }
    found = _indexed(index, sorted(edits - {word}))
    if found or len(word) < _LONG_WORD:
        return found
    choices, key = index.words_starting(word[0]), word.encode()
    near = process.extract(
        key, choices, scorer=OSA.distance, score_cutoff=2, limit=_MOST_CANDIDATES
    )
    if not near:  # The word may be both mistyped and unfinished.
        starts = [choice[: len(key)] for choice in choices]
        near = process.extract(
            key, starts, scorer=OSA.distance, score_cutoff=1, limit=_MOST_CANDIDATES
        )
    return _indexed(index, sorted({choices[place].decode() for _, _, place in near}))


def _indexed(index: Index, words: list[str]) -> list[str]:
    counts = index.word_counts(words)
    commonest = np.argsort(-counts, kind="stable")[:_MOST_CANDIDATES]
    return [words[place] for place in commonest if counts[place]]
