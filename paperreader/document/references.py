"""Cutting a bibliography's lines into its entries."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from paperreader.document.page import Line
from paperreader.document.style import Style, is_next

_LABEL = re.compile(r"[\[［]\s?(\d{1,4}|[A-Z][\w+ ]{1,12}\d\d[a-z]?)\s?[\]］]|(\d{1,4})\.? (?=\D)")
# A page, and the place on it to which a citation's link leads.
Target = tuple[int, float, float]


def entries_of(lines: Sequence[Line], style: Style, targets: Sequence[Target]) -> list[list[Line]]:
    starts = _labelled(lines) or _hanging(lines) or _linked(lines, targets) or _spaced(lines, style)
    entries: list[list[Line]] = []
    for line in lines:
        if line in starts or not entries:
            entries.append([])
        entries[-1].append(line)
    return entries


def _labelled(lines: Sequence[Line]) -> set[Line]:
    starts, last = set(), 0
    for line in lines:
        if found := _LABEL.match(line.text):
            label = found[1] or found[2]
            if (
                not label.isdecimal()
                or 0 < int(label) - last <= 3
                or (found[1] and line is lines[0])
            ):
                starts.add(line)
                last = int(label) if label.isdecimal() else last
    return starts if len(starts) * 12 > len(lines) and starts & set(lines[:3]) else set()


def _hanging(lines: Sequence[Line]) -> set[Line]:
    """Odd and even pages may have other margins, so that one's indent is the other's edge."""
    starts = _outdented(lines)
    sides = ([line for line in lines if line.page % 2 == side] for side in (0, 1))
    return (
        {line for own in sides for line in _outdented(own) or starts.intersection(own)}
        if starts
        else starts
    )


def _outdented(lines: Sequence[Line]) -> set[Line]:
    """Those at the places from which the next line is often indented."""
    steps = [(a, b.left - a.left) for a, b in pairwise(lines) if a.page == b.page]
    outer = Counter(round(line.left) for line, step in steps if 0.5 < step / line.size < 4)
    if outer.total() * 10 < len(lines):
        return set()
    inner = {round(line.left + step) for line, step in steps if 0.5 < step / line.size < 4}
    edges = [
        left for left, count in outer.items() if left not in inner or count * 4 > outer.total()
    ]
    return {line for line in lines if any(abs(line.left - left) < 2 for left in edges)}


def _linked(lines: Sequence[Line], targets: Sequence[Target]) -> set[Line]:
    """The first line below each target."""
    by_page: dict[int, list[Line]] = {}
    for line in lines:
        by_page.setdefault(line.page, []).append(line)
    starts = set()
    for page, x, y in targets:
        below = (
            one for one in by_page.get(page, ()) if one.baseline > y and -15 < one.left - x < 80
        )
        starts.add(min(below, key=lambda one: one.baseline, default=lines[0]))
    return starts if len(starts) * 12 > len(lines) else set()


def _spaced(lines: Sequence[Line], style: Style) -> set[Line]:
    """After a gap, or after a line that ends early with a stop."""
    return {
        line
        for above, line in pairwise(lines)
        if (
            line.baseline - above.baseline > 0
            and line.page == above.page
            and not is_next(above, line, style)
        )
        or (above.text.endswith(".") and above.right < above.margins[1] - 3 * above.size)
    }
