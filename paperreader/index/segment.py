"""The postings of one build, as memory-mapped arrays."""

import itertools
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from paperreader.index.arrays import Integers, Mask, Packed, Scores, Texts, place_keys, spans
from paperreader.index.document import FIELDS
from paperreader.index.vocabulary import Vocabulary

_FIELD_WEIGHTS = np.array([field.weight for field in FIELDS], np.float32)
# A paper that has the word only with another ending counts for less.
_FORM_FACTORS = {
    1 << bit: np.where(np.arange(256) & 1 << bit, 1, 0.7).astype(np.float32) for bit in range(8)
}


class Hits(NamedTuple):
    """Rows with a weight each. A row may stand more than once; a weight of 0 is no hit."""

    rows: Integers
    weights: Scores


NO_HITS = Hits(np.zeros(0, np.int32), np.zeros(0, np.float32))


class Segment:
    def __init__(self, folder: Path) -> None:
        array = Packed(folder).array
        self.rows, self.revisions = array("rows"), array("revisions")
        self.vocabulary = Vocabulary(array)
        self._heavy = {key.decode(): place for place, key in enumerate(array("heavy_prefixes"))}
        self._heavy_weights = array("heavy_weights")
        self._starts, self._rows, self._weights, self._fields, self._forms = (
            array(f"posting_{name}") for name in ("starts", "rows", "weights", "fields", "forms")
        )
        self._masses, self.genericness = array("term_masses"), array("genericness")
        # These are read one number at a time, which a memoryview does fastest.
        self._term_pairs, self._seconds, self._pair_starts = (
            array(name).data for name in ("term_pairs", "pair_seconds", "pair_starts")
        )
        self._pair_rows, self._pair_fields, self._positions = (
            array(f"pair_{name}") for name in ("rows", "fields", "positions")
        )
        self.definitions = (folder / "acronyms.json").read_bytes()
        # By row: whether this segment has the paper as it is now. None while it has them all.
        self.current: Mask | None = None

    def statistics(self, terms: Texts) -> tuple[Integers, Scores]:
        """How many papers hold each term, and the sum of its squared weights."""
        numbers, found = self.vocabulary.numbers(terms)
        papers = self._starts[numbers + 1] - self._starts[numbers]
        return papers * found, self._masses[numbers] * found

    def pair_counts(self, terms: Texts, pairs: Iterable[tuple[int, int]]) -> list[int]:
        """How often each pair, given as two places in `terms`, stands together."""
        places, known = self.vocabulary.numbers(terms)
        numbers = np.where(known, places, -1).tolist()
        found = (
            self._pair(numbers[one], numbers[other], numbers[other])
            if numbers[one] >= 0
            else slice(0, 0)
            for one, other in pairs
        )
        return [pair.stop - pair.start for pair in found]

    def _kept(self, rows: Integers, weights: Scores, wanted: Mask | None) -> Hits:
        if self.current is not None:
            wanted = self.current[rows] if wanted is None else wanted & self.current[rows]
        return Hits(rows, weights) if wanted is None else Hits(rows[wanted], weights[wanted])

    def _postings(self, places: slice | Integers, field: int | None, form: int = 0) -> Hits:
        wanted = None if field is None else (self._fields[places] & 1 << field) != 0
        weights = self._weights[places]
        if form:
            weights = weights * _FORM_FACTORS[form].take(self._forms[places])
        return self._kept(self._rows[places], weights, wanted)

    def term_hits(self, term: str, field: int | None, form: int) -> Hits:
        if (number := self.vocabulary.number(term)) is None:
            return NO_HITS
        return self._postings(slice(self._starts[number], self._starts[number + 1]), field, form)

    def prefix_hits(self, prefix: str, field: int | None) -> Hits:
        if field is None and prefix in self._heavy:
            weights = self._heavy_weights[self._heavy[prefix]] * np.float32(1 / 256)
            return self._kept(self.rows, weights, None)
        numbers = self.vocabulary.completions(prefix)
        if not len(numbers):
            return NO_HITS
        if numbers[-1] - numbers[0] + 1 == len(numbers):
            places = slice(self._starts[numbers[0]], self._starts[numbers[-1] + 1])
            return self._postings(places, field)
        starts = self._starts[numbers]
        return self._postings(spans(starts, self._starts[numbers + 1] - starts), field)

    def _pair(self, first: int, low: int, high: int) -> slice:
        """The places where a term is followed by one numbered from `low` to `high`."""
        begin = bisect_left(
            self._seconds, low, self._term_pairs[first], self._term_pairs[first + 1]
        )
        end = bisect_right(self._seconds, high, begin, self._term_pairs[first + 1])
        return slice(self._pair_starts[begin], self._pair_starts[end])

    def phrase_hits(self, terms: Sequence[str], field: int | None) -> Hits:
        """Each place where the terms stand in a row, weighted by its field."""
        numbers = [number for number in map(self.vocabulary.number, terms) if number is not None]
        if len(numbers) < len(terms):
            return NO_HITS
        pairs = [self._pair(one, other, other) for one, other in itertools.pairwise(numbers)]
        if any(pair.start == pair.stop for pair in pairs):
            return NO_HITS
        if len(pairs) == 1:
            return self._places(self._pair_rows[pairs[0]], self._pair_fields[pairs[0]], field)
        rarest_first = sorted(enumerate(pairs), key=lambda one: one[1].stop - one[1].start)
        starts = self._keys(rarest_first[0][1]) - rarest_first[0][0]
        for offset, pair in rarest_first[1:]:
            keys = self._keys(pair)
            found = keys[keys.searchsorted(starts + offset).clip(max=len(keys) - 1)]
            if not len(starts := starts[found == starts + offset]):
                return NO_HITS  # before the common pairs, which are most of the work
        return self._places(starts >> 32, starts >> 24 & 7, field)

    def followed_hits(self, term: str, prefix: str, field: int | None) -> Hits:
        """Where a term is followed by a word that starts so. Close enough for ranking only."""
        first, numbers = self.vocabulary.number(term), self.vocabulary.completions(prefix)
        if first is None or not len(numbers):
            return NO_HITS
        pair = self._pair(first, int(numbers[0]), int(numbers[-1]))
        return self._places(self._pair_rows[pair], self._pair_fields[pair], field)

    def _keys(self, pair: slice) -> Integers:
        return place_keys(self._pair_rows[pair], self._pair_fields[pair], self._positions[pair])

    def _places(self, rows: Integers, fields: Integers, field: int | None) -> Hits:
        return self._kept(rows, _FIELD_WEIGHTS[fields], None if field is None else fields == field)
