"""Keeps one or two bookmarks from accounting for all of the first suggestions."""

from bisect import insort
from collections import Counter
from collections.abc import Callable

import numpy as np

from paperreader.index.arrays import Integers

FEWEST_LIKED = 8
# Of the first 20 suggestions, at most 5 are nearest to the same bookmark.
_FIRST, _MOST_FOR_ONE = 20, 5
# The larger this is, the sooner a paper gives way to a worse one that is like another bookmark.
_HEAD_START = 10
_MOST_LOOKED_AT = 400


def varied(order: Integers, nearest: Callable[[int], int | None]) -> Integers:
    """Reorder the top of a ranking. `nearest` gives the bookmark that a row is most like.

    A paper's cost is its place, times how many up to it are like the same bookmark. The cheapest
    come first, so the best paper of all stays where it is.
    """
    counts, costs = Counter[int | None](), list[tuple[int, int]]()
    for place, row in enumerate(order[:_MOST_LOOKED_AT].tolist()):
        if len(costs) >= _FIRST and place + _HEAD_START >= costs[_FIRST - 1][0]:
            break  # no later paper can be cheaper, and finding its bookmark takes time
        counts[bookmark := nearest(row)] += 1
        if counts[bookmark] <= _MOST_FOR_ONE:
            insort(costs, ((place + _HEAD_START) * counts[bookmark], place))
    first = np.array([place for _, place in costs[:_FIRST]], int)
    return np.concatenate([order[first], np.delete(order, first)])
