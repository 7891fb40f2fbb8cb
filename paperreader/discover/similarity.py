"""Scores papers by how like some examples they are, in words or in meaning."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import chain

import numpy as np

from paperreader.index.arrays import Scores
from paperreader.index.vectors import Vectors
from paperreader.search.profiles import Profiles, common_ground, resemblance, strongest, summed

BORROWED_NEIGHBOURS = 10
_FEW_EXAMPLES = 2
_MOST_EXAMPLES = 600
_DISLIKES = 30
_DISLIKED_FEATURES = 40


def sample(rows: Iterable[int], most: int) -> list[int]:
    """Return a pseudo-random sample.

    It depends only on the rows, and one more hardly changes it.
    """
    return sorted(rows, key=lambda row: row * 2654435761 % 2**32)[:most]


def by_words(profiles: Profiles, liked: Sequence[int], disliked: Sequence[int] = ()) -> Scores:
    """Score each row by the words that it shares with the liked papers and not the disliked."""
    scores = _attraction(profiles, liked, disliked)
    if len(disliked) > 1:
        # A paper loses up to half its score for a subject that only the disliked papers have.
        unwanted = summed(profiles.of(disliked[:_DISLIKES]))
        unwanted.update(dict.fromkeys(chain(*profiles.of(liked)), 0))
        repulsion = resemblance(profiles.index, strongest(unwanted.items(), _DISLIKED_FEATURES))
        scores /= 1 + repulsion / (repulsion.max() or 1)
    return scores


def _attraction(profiles: Profiles, liked: Sequence[int], disliked: Sequence[int]) -> Scores:
    ours, theirs = profiles.of(liked), profiles.of(disliked)
    wanted = common_ground(ours, theirs)
    scores = resemblance(profiles.index, wanted)
    if len(liked) > _FEW_EXAMPLES:
        return scores
    # One paper does not show which of its words are its subject, but its nearest neighbours do.
    scores[[row for row in (*liked, *disliked) if row < len(scores)]] = 0
    count = min(BORROWED_NEIGHBOURS, len(scores) - 1)
    nearest = [row for row in np.argpartition(-scores, count)[:count].tolist() if scores[row]]
    borrowed = common_ground([*ours, *profiles.of(nearest)], theirs)
    blend = Counter(wanted)
    blend.update({run: weight / len(liked) for run, weight in borrowed.items()})
    return resemblance(profiles.index, strongest(blend.items())) * (scores > 0)


class Nearness:
    """Computes each row's mean cosine with its `count` nearest examples.

    It keeps its last result, so one more example costs only one more pass over the vectors.
    """

    def __init__(self, count: int) -> None:
        self._count = count
        self._known: tuple[Vectors, set[int], Scores] | None = None

    def to(self, vectors: Vectors, rows: Collection[int]) -> Scores | None:
        """Return the score of each row, or None if no example has a vector."""
        wanted = set(sample(vectors.having(list(rows)), _MOST_EXAMPLES))
        if not wanted:
            return None
        done: set[int] = set()
        best: Scores = np.zeros((0, vectors.columns.size), np.float32)
        if self._known and self._known[0] is vectors and self._known[1] <= wanted:
            _, done, best = self._known
        if new := sorted(wanted - done):
            for cosines in vectors.nearest(vectors.of(new), self._count):
                best = _inserted(best, cosines)[-self._count :]
        self._known = vectors, wanted, best
        mean: Scores = best.mean(axis=0)
        return mean


def _inserted(best: Scores, cosines: Scores) -> Scores:
    """Insert a value into each sorted column. Sorting so many short columns would be far slower."""
    rows = []
    for old in best:
        rows.append(np.minimum(old, cosines))
        cosines = np.maximum(old, cosines)
    return np.array([*rows, cosines])
