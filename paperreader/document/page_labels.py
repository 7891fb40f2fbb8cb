"""The number that is printed on each page, which a quotation must cite."""

import re
from collections.abc import Sequence
from itertools import pairwise

from paperreader.document.page import Page

_LABEL = re.compile(r"[\w.:-]{1,12}")
# A page's number is believed if a page within this distance counts on from it.
_REACH = 2
_YEARS = range(1900, 2100)


def page_labels(pages: Sequence[Page], stated: Sequence[str]) -> tuple[str, ...]:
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


def _offsets(pages: Sequence[Page]) -> dict[int, int]:
    """Return how far each page's printed number is ahead of its place in the file."""
    seen = {
        page.number: {printed - page.number for printed in page.margin_numbers} for page in pages
    }
    offsets = {}
    for number, own in seen.items():
        near = [seen.get(number + step, set()) for step in range(-_REACH, _REACH + 1) if step]
        if len(agreed := own & set().union(*near)) == 1:
            offsets[number] = agreed.pop()
    if not offsets and len(pages) <= _REACH and len(last := pages[-1].margin_numbers) == 1:
        offsets = {len(pages): printed - len(pages) for printed in last if printed not in _YEARS}
    return _with_unnumbered(offsets)


def _with_unnumbered(offsets: dict[int, int]) -> dict[int, int]:
    """A title page, or a page that one figure fills, often shows no number."""
    filled, numbered = dict(offsets), sorted(offsets)
    for first in numbered[:1]:
        filled[first - 1] = offsets[first]
    for before, after in pairwise(numbered):
        if offsets[before] == offsets[after]:
            filled |= dict.fromkeys(range(before, after), offsets[before])
    return filled
