"""Finds the number that is printed on each page, which a quotation must cite."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from paperreader.document.page import PageLayout

_LABEL = re.compile(r"[\w.:-]{1,12}")
# A page's number is accepted if this many pages, within this distance, count on from it.
_WITNESSES, _REACH = 2, 4
# A file with at most this many pages may have too few numbers for that check.
_SHORT = 3
_YEARS = range(1900, 2100)


def page_labels(pages: Sequence[PageLayout], stated: Sequence[str]) -> tuple[str, ...]:
    """Return a label for each page, or "" where none is known. `stated` are the file's own."""
    stated = [label if _LABEL.fullmatch(label) else "" for label in stated]
    if len(set(stated)) * 2 <= len(stated):
        stated = [""] * len(stated)
    # Many files merely count their pages from 1, whatever is printed on them.
    if any(label not in ("", str(number)) for number, label in enumerate(stated, 1)):
        return tuple(stated)
    offsets = _offsets(pages)
    if not offsets:
        return tuple(stated)
    numbers = (page.number + offsets.get(page.number, -page.number) for page in pages)
    return tuple(str(number) if number > 0 else "" for number in numbers)


def _offsets(pages: Sequence[PageLayout]) -> dict[int, int]:
    """Return how far each page's printed number is ahead of its place in the file."""
    seen = {
        page.number: {printed - page.number for printed in page.margin_numbers} for page in pages
    }
    needed, offsets = min(_WITNESSES, len(pages) - 1), {}
    for number, candidates in seen.items():
        near = (seen.get(number + step, ()) for step in range(-_REACH, _REACH + 1) if step)
        witnesses = Counter(offset for others in near for offset in others)
        # A paper may show its own numbers beside its volume's. Those of the volume are cited.
        if agreed := [offset for offset in candidates if witnesses[offset] >= max(1, needed)]:
            offsets[number] = max(agreed)
    if not offsets and len(pages) <= _SHORT:
        offsets = _of_lone_numbers(pages)
    return _with_unnumbered(offsets)


def _of_lone_numbers(pages: Sequence[PageLayout]) -> dict[int, int]:
    """Return the offsets of a short file if its numbers all agree and its last page has one."""
    offsets = {
        page.number: printed - page.number
        for page in pages
        for printed in page.lone_numbers
        if printed not in _YEARS
    }
    return offsets if len(set(offsets.values())) == 1 and len(pages) in offsets else {}


def _with_unnumbered(offsets: dict[int, int]) -> dict[int, int]:
    """Add offsets for pages that show no number, such as a title page or a full-page figure."""
    filled, numbered = dict(offsets), sorted(offsets)
    for first in numbered[:1]:
        filled[first - 1] = offsets[first]
    for before, after in pairwise(numbered):
        if offsets[before] == offsets[after]:
            filled |= dict.fromkeys(range(before, after), offsets[before])
    return filled
