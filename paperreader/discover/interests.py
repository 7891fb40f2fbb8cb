"""Groups bookmarks into interests, so that a small interest gets suggestions too."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from paperreader.discover.similarity import by_words, sample
from paperreader.index.arrays import Scores
from paperreader.search.blending import relative
from paperreader.search.profiles import Profiles, cosine

SAME_INTEREST = 0.04
# With more marks than this, a sample is used, because each takes over a millisecond to read.
MOST_LIKED, _MOST_DISLIKED = 150, 150
_MOST_INTERESTS = 12


class Interest(NamedTuple):
    """A group of similar bookmarks, with the dismissed papers that are closest to it."""

    liked: tuple[int, ...]
    disliked: tuple[int, ...]

    @property
    def share(self) -> float:
        """The interest's share of the suggestions. Bookmarks raise it, and dismissals lower it."""
        liked = len(self.liked)
        return float(liked**0.3 * (liked + 2) / (liked + len(self.disliked) + 2))


class Interests:
    """Finds and scores the interests. They depend only on the marks: the caches just save time."""

    def __init__(self, profiles: Profiles) -> None:
        self.profiles = profiles
        self._cosines: dict[int, dict[int, float]] = {}
        self._scores: dict[Interest, Scores] = {}

    def scores(self, liked: Collection[int], disliked: Collection[int]) -> dict[Interest, Scores]:
        """For each interest, score how well each row's words match it.

        Its best rows get about 1.
        """
        interests = self._grouped(sample(liked, MOST_LIKED), sample(disliked, _MOST_DISLIKED))
        self._scores = {
            interest: self._scores[interest] if interest in self._scores else self._scored(interest)
            for interest in interests
        }
        return self._scores

    def _scored(self, interest: Interest) -> Scores:
        scores = by_words(self.profiles, *interest)
        scores[[*interest.liked, *interest.disliked]] = 0
        return relative(scores)

    def _grouped(self, liked: Sequence[int], disliked: Sequence[int]) -> list[Interest]:
        marked = [*liked, *disliked]
        cosines = self._cosine_table(marked, liked)
        groups: list[list[int]] = []
        # For each group, this sums every marked paper's cosines with the group's members.
        sums = np.zeros((_MOST_INTERESTS, len(marked)))
        sizes = np.ones(_MOST_INTERESTS)
        for place, row in enumerate(liked):
            closeness = sums[:, place] / np.sqrt(sizes)
            group = int(closeness.argmax())
            if closeness[group] < SAME_INTEREST and len(groups) < _MOST_INTERESTS:
                group = len(groups)
                groups.append([])
            groups[group].append(row)
            sums[group] += cosines[:, place]
            sizes[group] = len(groups[group])
        owners = (sums[:, len(liked) :] / np.sqrt(sizes)[:, None]).argmax(axis=0).tolist()
        owned = list(zip(disliked, owners, strict=True))
        return [
            Interest(tuple(group), tuple(row for row, owner in owned if owner == number))
            for number, group in enumerate(groups)
        ]

    def _cosine_table(self, marked: Sequence[int], liked: Sequence[int]) -> Scores:
        profiles = dict(zip(marked, self.profiles.of(marked), strict=True))
        self._cosines = known = {row: self._cosines.get(row, {}) for row in marked}
        for row, cosines in known.items():
            for other in set(liked).difference(cosines):
                cosines[other] = known[other][row] = cosine(profiles[row], profiles[other])
        return np.array([[known[row][other] for other in liked] for row in marked])
