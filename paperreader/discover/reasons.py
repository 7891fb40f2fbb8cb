"""Why a paper is suggested."""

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
    """Of those nearest in meaning, the one that shares most words; never the paper itself."""
    others = [one for one in liked if one != row]
    candidates = sample(others, MOST_LIKED)
    if vectors and vectors.having([row]) and (known := vectors.having(others)):
        order = np.argsort(-(vectors.of(known) @ vectors.of([row])[0]), kind="stable")
        unknown = set(candidates) - set(known)
        candidates = [*(known[place] for place in order[:_NEAREST_IN_MEANING]), *sorted(unknown)]
    ours, *theirs = profiles.of([row, *candidates])
    pairs = zip(candidates, theirs, strict=True)
    return max(pairs, key=lambda one: cosine(ours, one[1]))[0] if candidates else None


def shared_terms(paper: Paper, ours: Profile, theirs: Profile) -> tuple[str, ...]:
    """The features of `theirs` that a paper has, strongest first, as that paper spells them."""
    spellings: dict[Terms, str] = {}
    for text in (text for texts in passages(paper)[:SUBJECT_FIELDS] for text in texts):
        found = words(text)
        for one, other in zip(found, [*found[1:], ""], strict=False):
            spellings.setdefault((term(one),), one)
            spellings.setdefault((term(one), term(other)), f"{one} {other}")
    ranked = sorted(
        (run for run in theirs if run in spellings),
        key=lambda run: -theirs[run] * ours.get(run, 0.01) * len(run) ** 2,
    )
    chosen: list[Terms] = []
    for run in ranked:
        if len(chosen) < _SHARED_TERMS and not any(
            stem in other for other in chosen for stem in run
        ):
            chosen.append(run)
    return tuple(spellings[run] for run in chosen)
