"""Finds the gaps between a table's columns.

Count the phrases that cover each x. The count is high within a column, and falls between two. A
heading over several columns keeps it from falling to nothing.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from paperreader.document.page import Line


class _Step(NamedTuple):
    """A range of x that is covered by one number of phrases, its `cover`."""

    left: float
    right: float
    cover: int
    # The sum of their baselines. Of two steps with one cover, a heading's has the lesser.
    depth: float


def column_gaps(phrases: Sequence[Line]) -> list[float]:
    """Return the x of each gap, from left to right."""
    gaps: list[float] = []
    peak, low = 0, None
    for step in _steps(phrases):
        if low and _is_gap(low, peak, step.cover):
            gaps.append((low.left + low.right) / 2)
            peak, low = step.cover, None
        elif step.cover > peak:
            peak, low = step.cover, None
        elif step[2:] < (low[2:] if low else (peak, 0)):
            low = step
    return gaps


def _is_gap(low: _Step, before: int, after: int) -> bool:
    """Whether the count falls far enough between two peaks."""
    lesser = min(before, after)
    return lesser > 0 if not low.cover else lesser >= max(2 * low.cover, low.cover + 2)


def _steps(phrases: Sequence[Line]) -> list[_Step]:
    edges = sorted(
        edge
        for line in phrases
        for edge in ((line.left, 1, line.baseline), (line.right, -1, -line.baseline))
    )
    steps, cover, depth = [], 0, 0.0
    for (left, change, baseline), (right, _, _) in pairwise(edges):
        cover, depth = cover + change, depth + baseline
        steps += [_Step(left, right, cover, round(depth))] if left < right else []
    return steps
