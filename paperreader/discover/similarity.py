"""Papers whose words are like those of some others."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from paperreader.index.acronyms import Run
from paperreader.index.arrays import Scores
from paperreader.search.profiles import Profiles, common_ground, resemblance, strongest

BORROWED_NEIGHBOURS = 10
_FEW_EXAMPLES = 2
_DISLIKES = 30
_DISLIKED_FEATURES = 40


def sample(rows: Iterable[int], most: int) -> list[int]:
    """In an order that depends on the rows alone, and that one more row hardly changes."""
    return sorted(rows, key=lambda row: row * 2654435761 % 2**32)[:most]


def by_words(profiles: Profiles, liked: Sequence[int], disliked: Sequence[int] = ()) -> Scores:
    scores = _attraction(profiles, liked, disliked)
    if len(disliked) > 1:
        # Up to half is lost for being about what only the disliked papers are about.
        wanted = {run for profile in profiles.of(liked) for run in profile}
        unwanted: dict[Run, float] = defaultdict(float)
        for profile in profiles.of(disliked[:_DISLIKES]):
            for run, weight in profile.items():
                unwanted[run] += 0 if run in wanted else weight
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
