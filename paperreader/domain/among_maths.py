"""Finds stored text on a page when its formulas were read in another way.

A highlight or a reading place keeps the text as it was shown at the time. Its words must still be
there, but the letters of its formulas may have changed their order, and a few may be new.
"""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, product
from typing import NamedTuple

from paperreader.domain.document import FLOATING_KINDS, Block, Stretch
from paperreader.text.folding import letters

# From 0 to 100: how alike the letters must be in their order, and how many must be shared.
_ALIKE, _SHARED = 50, 70
_FEWEST_LETTERS = 4
# Each end is tried this many words to either side of where the letters fit best.
_LEEWAY = 2
_WORD = re.compile(r"(?<![^\s(])[A-Za-z][a-z]{3,}(?![^\s.,;:)])")
# An increment sign is no letter, but it is shown as a delta now.
_AS_LETTERS = str.maketrans("\u2206", "Δ")


class _Unit(NamedTuple):
    """A word of the text, or a whole formula."""

    stretch: Stretch
    letters: str
    is_maths: bool


def among_maths(blocks: Sequence[Block], page: int, text: str) -> tuple[Stretch, ...]:
    """Return the words and whole formulas that are this text, or () if it has no formula there."""
    for units in _matches(blocks, page, text):
        wanted, found = (
            letters(text.translate(_AS_LETTERS)),
            "".join(unit.letters for unit in units),
        )
        has_our_words = all(
            unit.is_maths or unit.letters in wanted for unit in units if not unit.letters.isdigit()
        )
        has_its_words = all(letters(word) in found for word in _WORD.findall(text))
        shared = 100 * (Counter(wanted) & Counter(found)).total() / len(wanted)
        if (
            has_our_words
            and has_its_words
            and shared >= _SHARED
            and any(unit.is_maths for unit in units)
        ):
            by_block = (list(its) for _, its in groupby(units, lambda unit: unit.stretch.block))
            return tuple(its[0].stretch._replace(end=its[-1].stretch.end) for its in by_block)
    return ()


def nearest_start(blocks: Sequence[Block], page: int, text: str) -> Stretch | None:
    """Return the word or formula with which the text on a page starts that is most like this."""
    return next((units[0].stretch for units in _matches(blocks, page, text)), None)


def _matches(blocks: Sequence[Block], page: int, text: str) -> Iterator[list[_Unit]]:
    """Yield the best match in the page's running text and in its floats, the better one first."""
    wanted = letters(text.translate(_AS_LETTERS))
    flows: dict[bool, list[_Unit]] = {False: [], True: []}
    for number, block in enumerate(blocks if len(wanted) >= _FEWEST_LETTERS else ()):
        if block.is_on(page) or (block.page == page + 1 and block.kind == "formula"):
            flows[block.kind in FLOATING_KINDS] += _units(number, block)
    found = filter(None, (_best_match(units, wanted) for units in flows.values() if units))
    yield from (units for _, units in sorted(found, reverse=True))


def _units(number: int, block: Block) -> Iterator[_Unit]:
    place = 0
    edges = [(maths.start, maths.end) for maths in block.maths]
    for start, end in [*edges, (len(block.text), len(block.text))]:
        for word in re.finditer(r"\S+", block.text[place:start]):
            yield _Unit(
                Stretch(number, place + word.start(), place + word.end()), letters(word[0]), False
            )
        if start < end:
            yield _Unit(Stretch(number, start, end), letters(block.text[start:end]), True)
        place = end


def _best_match(units: list[_Unit], wanted: str) -> tuple[float, list[_Unit]] | None:
    """Return the likeness of the run of units that is most like the letters, and that run."""
    from rapidfuzz import fuzz

    starts = [0, *accumulate(len(unit.letters) for unit in units)]
    text = "".join(unit.letters for unit in units)
    fit = fuzz.partial_ratio_alignment(wanted, text.ljust(len(wanted)), score_cutoff=_ALIKE)
    if not fit or not text:
        return None
    middle = min((fit.dest_start + fit.dest_end) // 2, len(text) - 1)
    first, centre, last = (
        bisect_right(starts, at) - 1 for at in (fit.dest_start, middle, fit.dest_end - 1)
    )
    firsts = range(max(0, first - _LEEWAY), min(centre, first + _LEEWAY) + 1)
    lasts = range(
        max(centre, min(last, len(units) - 1) - _LEEWAY), min(len(units), last + _LEEWAY + 1)
    )

    def likeness(ends: tuple[int, int]) -> tuple[float, int, int]:
        found = text[starts[ends[0]] : starts[ends[1] + 1]]
        return fuzz.ratio(wanted, found) + fuzz.ratio(sorted(wanted), sorted(found)), *ends

    first, last = max(product(firsts, lasts), key=likeness)
    return fit.score, units[first : last + 1]
