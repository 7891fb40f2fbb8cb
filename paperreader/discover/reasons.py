"""Explains why a paper is suggested."""

from collections.abc import Sequence

import numpy as np

from paperreader.discover.interests import MOST_LIKED
from paperreader.discover.similarity import sample
from paperreader.domain.paper import Paper
from paperreader.index.acronyms import Terms
from paperreader.index.document import passages
from paperreader.index.vectors import Vectors
from paperreader.search.profiles import SUBJECT_FIELDS, Profile, Profiles, cosine
from paperreader.text.folding import words
from paperreader.text.terms import term

_SHARED_TERMS = 4
_NEAREST_IN_MEANING = 3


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


def shared_terms(paper: Paper, ours: Profile, theirs: Profile) -> tuple[str, ...]:
    """Return the features of `theirs` that a paper has, strongest first, in its own spelling."""
    spellings: dict[Terms, str] = {}
    for text in (text for texts in passages(paper)[:SUBJECT_FIELDS] for text in texts):
        found = words(text)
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
        if len(chosen) < _SHARED_TERMS and not is_repeated:
            chosen.append(run)
    return tuple(spellings[run] for run in chosen)
