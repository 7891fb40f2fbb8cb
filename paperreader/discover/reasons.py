"""Explains why a paper is suggested."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from paperreader.discover.idle_words import NO_SUBJECT, VAGUE
from paperreader.discover.interests import MOST_LIKED
from paperreader.discover.similarity import sample
from paperreader.domain.paper import Paper
from paperreader.index.acronyms import Terms
from paperreader.index.document import FIELD_NUMBERS
from paperreader.index.vectors import Vectors
from paperreader.index.word_index import Index
from paperreader.search.profiles import Profile, Profiles, cosine
from paperreader.text.folding import CJK_START, words
from paperreader.text.markup import plain
from paperreader.text.terms import term

_SHARED_TERMS = 4
_NEAREST_IN_MEANING = 3
# A term is in the title, or among the keywords, of at least this share of the papers that use it.
_LEAST_NAMING_SHARE = 0.12
_FORMULA = re.compile(r"\$[^$]{1,300}\$|\\\(.{1,300}?\\\)")
_ADVERB = re.compile(r"(?:al|ive|ent|ant|ous|dom|ful|ed|ing|ct|it)ly$")
_CLAUSE_END = re.compile(r"[:;,.?!()]")


def nearest_liked(
    row: int, liked: Sequence[int], profiles: Profiles, vectors: Vectors | None
) -> int | None:
    """Return the liked paper that is most like this one, but never the paper itself.

    Among the few that are nearest in meaning, it is the one that shares the most words.
    """
    others = [other for other in liked if other != row]
    candidates = sample(others, MOST_LIKED)
    if vectors and vectors.having([row]) and (known := vectors.having(others)):
        order = np.argsort(-(vectors.of(known) @ vectors.of([row])[0]), kind="stable")
        unknown = set(candidates) - set(known)
        candidates = [*(known[place] for place in order[:_NEAREST_IN_MEANING]), *sorted(unknown)]
    ours, *theirs = profiles.of([row, *candidates])
    pairs = zip(candidates, theirs, strict=True)
    return max(pairs, key=lambda pair: cosine(ours, pair[1]))[0] if candidates else None


def shared_terms(paper: Paper, ours: Profile, theirs: Profile, index: Index) -> tuple[str, ...]:
    """Return the terms of `theirs` that a paper has, strongest first, in its own spelling."""
    spellings: dict[Terms, str] = {}
    for source in (paper.source_title, *paper.keywords, paper.source_abstract, paper.summary or ""):
        for found in _phrases_in(source):
            for word, other in zip(found, [*found[1:], ""], strict=False):
                spellings.setdefault((term(word),), word)
                spellings.setdefault((term(word), term(other)), f"{word} {other}")
    ranked = sorted(
        (run for run in theirs if run in spellings),
        key=lambda run: -theirs[run] * ours.get(run, 0.01) * len(run) ** 2,
    )
    chosen: list[Terms] = []
    for run in ranked:
        is_repeated = any(stem in other for other in chosen for stem in run)
        if len(chosen) < _SHARED_TERMS and not is_repeated and _is_a_term(run, index):
            chosen.append(run)
    return tuple(spellings[run] for run in chosen)


def _phrases_in(source: str) -> Iterator[list[str]]:
    """Yield the runs of words that no formula, punctuation, number or idle word interrupts."""
    for clause in _CLAUSE_END.split(plain(_FORMULA.sub(",", source))):
        for is_word, run in groupby(words(clause), _names_something):
            if is_word:
                yield list(run)


def _names_something(word: str) -> bool:
    is_idle = word.isdigit() or word in NO_SUBJECT or _ADVERB.search(word)
    return (len(word) > 1 or word > CJK_START) and not is_idle


def _is_a_term(run: Terms, index: Index) -> bool:
    """Whether authors name their subject by these words, and do not only use them in prose."""
    if len(run) == 1 and run[0] in VAGUE:
        return False
    named = max(len(index.hits(run, FIELD_NUMBERS[field]).rows) for field in ("keyword", "title"))
    return named >= _LEAST_NAMING_SHARE * len(index.hits(run).rows)
