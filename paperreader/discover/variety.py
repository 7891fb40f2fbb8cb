"""Keeps one or two bookmarks from accounting for all of the first suggestions."""

from collections import Counter
from collections.abc import Callable

import numpy as np

from paperreader.index.arrays import Integers

FEWEST_LIKED = 8
# Of the first 20 suggestions, at most 5 are nearest to the same bookmark. Letting the bookmarks
# take turns within those 20 agreed less with what researchers prefer.
_FIRST, _MOST_FOR_ONE = 20, 5
_MOST_LOOKED_AT = 400


def varied(order: Integers, nearest: Callable[[int], int | None]) -> Integers:
    """Move a bookmark's surplus down. `nearest` gives the bookmark that a row is most like."""
    counts, first = Counter[int | None](), list[int]()
    for place, row in enumerate(order[:_MOST_LOOKED_AT].tolist()):
        counts[bookmark := nearest(row)] += 1
        if counts[bookmark] <= _MOST_FOR_ONE:
            first.append(place)
        if len(first) == _FIRST:
            break
    return np.concatenate([order[first], np.delete(order, first)])
