"""Papers that are like some others, in their words or in meaning."""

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
    """In an order that depends on the rows alone, and that one more row hardly changes."""
    return sorted(rows, key=lambda row: row * 2654435761 % 2**32)[:most]


def by_words(profiles: Profiles, liked: Sequence[int], disliked: Sequence[int] = ()) -> Scores:
    scores = _attraction(profiles, liked, disliked)
    if len(disliked) > 1:
        # Up to half is lost for being about what only the disliked papers are about.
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
    # One paper cannot say which of its words are its subject. Its nearest neighbours can.
    scores[[row for row in (*liked, *disliked) if row < len(scores)]] = 0
    count = min(BORROWED_NEIGHBOURS, len(scores) - 1)
    nearest = [row for row in np.argpartition(-scores, count)[:count].tolist() if scores[row]]
    borrowed = common_ground([*ours, *profiles.of(nearest)], theirs)
    blend = Counter(wanted)
    blend.update({run: weight / len(liked) for run, weight in borrowed.items()})
    return resemblance(profiles.index, strongest(blend.items())) * (scores > 0)


class Nearness:
    """The mean cosine with the `count` nearest. Another example costs one more pass."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._known: tuple[Vectors, set[int], Scores] | None = None

    def to(self, vectors: Vectors, rows: Collection[int]) -> Scores | None:
        """By row. None if none of the examples has a vector."""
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
    """Each column stays in rising order. Sorting so many short columns would be far slower."""
    rows = []
    for old in best:
        rows.append(np.minimum(old, cosines))
        cosines = np.maximum(old, cosines)
    return np.array([*rows, cosines])
