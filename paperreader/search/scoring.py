"""Evaluates a query to one score for each row. A score above 0 means that the paper matches."""

from functools import cached_property, partial, reduce

import numpy as np

from paperreader.domain.highlighter import Highlighter
from paperreader.index.acronyms import Terms
from paperreader.index.arrays import Integers, Mask, Scores
from paperreader.index.document import FIELD_NUMBERS, form_bit
from paperreader.index.segment import Hits
from paperreader.index.word_index import Index
from paperreader.search.filters import passing
from paperreader.search.inside import Inside
from paperreader.search.marked import Marked
from paperreader.search.query import AllOf, AnyOf, Filter, Not, Query, Words, leaves
from paperreader.search.questions import FUNCTION_WORDS
from paperreader.search.variants import Variant, abbreviations, respellings
from paperreader.text.folding import CJK_START
from paperreader.text.terms import term

NEIGHBOUR_BONUS = 1.0
TITLE_BONUS = 1.5
_REMEMBERED_TITLE_WORDS = 3
_MOST_TITLE_WORDS = 4
VARIANT_SHARE = 0.7
PREFIX_SHARE = 0.7
# Passing a filter counts as a match, but adds too little to change the order.
_PASSED = np.float32(1e-6)


class Scorer:
    """Scores the rows for one query.

    With `loose`, a paper needs only some of the plain words, and gains `breadth` for each that it
    has.
    """

    def __init__(
        self, index: Index, marked: Marked, loose: bool = False, breadth: float = 0
    ) -> None:
        self._index = index
        self._marked = marked
        self._loose = loose
        self._breadth = breadth
        self._variants: dict[Words, list[Variant]] = {}
        self._weights: dict[Words, tuple[list[Scores], list[float]]] = {}

    @cached_property
    def inside(self) -> Inside:
        return Inside(self._index)

    def scores(self, query: Query) -> Scores:
        match query:
            case Words(field="text") | Filter(name="cites") | Filter(state="pdf"):
                return self.inside.scores(query)
            case Words(together=True) if not (self._loose and query.words[0] > CJK_START):
                return self._phrase(query)
            case Words():
                return self._words(query)
            case Filter():
                return passing(query, self._marked) * _PASSED
            case Not(part):
                return np.logical_not(Scorer(self._index, self._marked).scores(part)) * _PASSED
            case AnyOf(parts):
                return reduce(np.add, map(self.scores, parts))
            case AllOf(parts):
                total: Scores = np.full(self._index.size, _PASSED)
                for scores in map(self.scores, parts):
                    total = (total + scores) * ((total > 0) & (scores > 0))
                return total

    def highlighter(self, query: Query) -> Highlighter:
        wanted: list[frozenset[Terms]] = []
        prefix = None
        for leaf in leaves(query):
            if not isinstance(leaf, Words) or leaf.field in ("area", "venue"):
                continue
            terms, variants = tuple(map(term, leaf.words)), self._variants.get(leaf, [])
            prefix = leaf.words[-1] if leaf.prefix else None
            if leaf.together:
                wanted.append(frozenset([terms, *(_applied(form, terms) for form in variants)]))
                continue
            for place, stem in enumerate(terms):
                others = (form.run for form in variants if form.start <= place < form.end)
                # The "of" in "chain of thought" is highlighted only between its neighbours.
                is_link = 0 < place < len(terms) - 1 and leaf.words[place] in FUNCTION_WORDS
                run = terms[place - 1 : place + 2] if is_link else (stem,)
                wanted.append(frozenset([run, *others]))
        return Highlighter(tuple(wanted), prefix)

    def _found_variants(self, leaf: Words, terms: Terms) -> list[Variant]:
        if leaf not in self._variants:
            found = [] if leaf.field == "note" else [*respellings(self._index, leaf.words)]
            # Quotes ask for the exact words, but keywords are quoted only to hold them together.
            if leaf.field == "keyword" or not (leaf.together or leaf.field in ("note", "author")):
                found += abbreviations(self._index, terms)
            self._variants[leaf] = found
        return self._variants[leaf]

    def _exact(self, leaf: Words, words: Terms, run: Terms, prefix: bool) -> list[Hits]:
        """Find the exact words in the index, in papers that are not yet indexed, and in notes."""
        field = FIELD_NUMBERS.get(leaf.field or "")
        found = []
        if leaf.field != "note":
            found += [
                self._index.hits(run, field, form_bit(words[0])),
                self._index.scanned_hits(words, field),
            ]
        if leaf.field in (None, "note"):
            start = " ".join(words) if prefix else None
            found.append(self._marked.hits(run, start, with_tags=leaf.field is None))
        return found

    def word_weights(self, leaf: Words) -> tuple[list[Scores], list[float]]:
        """Return each word's weight in every row, and each word's inverse document frequency."""
        if leaf in self._weights:
            return self._weights[leaf]
        variants = self._found_variants(leaf, tuple(map(term, leaf.words)))
        weights, idfs = [], []
        runs: list[tuple[Terms, ...]] = [()] * len(leaf.words)
        for start, end, run in variants:
            runs[start:end] = [(*earlier, run) for earlier in runs[start:end]]
        for place, word in enumerate(leaf.words):
            key = word, leaf.field, leaf.prefix and place == len(leaf.words) - 1, runs[place]
            row, idf = self._marked.cached(key, partial(self._word, *key))
            weights.append(row)
            idfs.append(idf)
        self._weights[leaf] = weights, idfs
        return weights, idfs

    def has_all(self, leaf: Words) -> Mask:
        found: Mask = reduce(np.logical_and, (row > 0 for row in self.word_weights(leaf)[0]))
        return found

    def _word(
        self, word: str, field_name: str | None, is_prefix: bool, variants: tuple[Terms, ...]
    ) -> tuple[Scores, float]:
        leaf = Words((word,), field_name, prefix=is_prefix)
        index, field = self._index, FIELD_NUMBERS.get(field_name or "")
        weights = np.zeros(index.size, np.float32)
        exact = self._exact(leaf, (word,), (term(word),), leaf.prefix)
        if leaf.prefix and leaf.field != "note":
            # One letter is the start of a word far more often than a word itself.
            _keep_maximum(
                weights, index.prefix_hits(word, field), PREFIX_SHARE if len(word) > 1 else 1
            )
        for hits in exact:
            _keep_maximum(weights, hits)
        exact_count = sum(len(hits.rows) for hits in exact)
        count = np.count_nonzero(weights > 0) if leaf.prefix else exact_count
        for run in variants:
            _add_variant(weights, hits := index.hits(run, field))
            count = max(count, len(hits.rows))
        return weights, index.idf(int(count))

    def _words(self, leaf: Words) -> Scores:
        weights, idfs = self.word_weights(leaf)
        total: Scores = weights[0] * idfs[0]
        if len(idfs) == 1:
            return total
        for row, idf in zip(weights[1:], idfs[1:], strict=True):
            total += row * idf
        joining = [variant for variant in self._variants[leaf] if variant.end > variant.start + 1]
        for place in range(len(idfs) - 1) if leaf.field != "note" else ():
            rows, bonus = self._neighbours(leaf, place, joining)
            total[rows] += bonus * (NEIGHBOUR_BONUS * (idfs[place] + idfs[place + 1]) / 2)
        if self._loose and leaf.field is None:
            for row, idf in zip(weights, idfs, strict=True) if self._breadth else ():
                total += (row > 0) * np.float32(self._breadth * idf)
        else:
            total *= reduce(np.logical_and, (row > 0 for row in weights))
        if leaf.field is None and len(idfs) >= _REMEMBERED_TITLE_WORDS:
            total[self._in_title(leaf)] *= TITLE_BONUS
        return total

    def _in_title(self, leaf: Words) -> Integers:
        """Return the rows whose title has the longest words. The user may be recalling a title."""
        by_length = sorted(enumerate(leaf.words), key=lambda pair: -len(pair[1]))[
            :_MOST_TITLE_WORDS
        ]
        unfinished = len(leaf.words) - 1 if leaf.prefix else None
        longest = tuple(word for place, word in by_length if place != unfinished)
        return self._index.remembered(_titled_with, longest)

    def _neighbours(self, leaf: Words, place: int, variants: list[Variant]) -> Hits:
        """Return the bonus for a word and the next being adjacent, joined or abbreviated."""
        index, field = self._index, FIELD_NUMBERS.get(leaf.field or "")
        first, second = leaf.words[place : place + 2]
        is_prefix = leaf.prefix and place == len(leaf.words) - 2
        runs = tuple(run for start, end, run in variants if start <= place < end - 1)

        def compute() -> Hits:
            bonus = np.zeros(index.size, np.float32)
            if is_prefix:
                _keep_maximum(bonus, index.followed_hits(term(first), second, field), PREFIX_SHARE)
            _keep_maximum(bonus, index.hits((term(first), term(second)), field))
            for run in runs:
                _add_variant(bonus, index.hits(run, field))
            rows = np.flatnonzero(bonus > 0)
            return Hits(rows, bonus[rows])

        key = ((first, second), field, runs)
        return compute() if is_prefix else self._marked.cached(key, compute)

    def _phrase(self, leaf: Words) -> Scores:
        index, terms = self._index, tuple(map(term, leaf.words))
        field = FIELD_NUMBERS.get(leaf.field or "")
        weights = np.zeros(index.size, np.float32)
        if leaf.prefix and leaf.field != "note":
            if len(terms) == 1:
                _keep_maximum(weights, index.prefix_hits(leaf.words[0], field), PREFIX_SHARE)
            else:  # A half-typed last word only has to follow its neighbour somewhere.
                _keep_maximum(
                    weights, index.followed_hits(terms[-2], leaf.words[-1], field), PREFIX_SHARE
                )
                weights *= index.columns.mask(index.hits(terms[:-1], field).rows)
        for hits in self._exact(leaf, leaf.words, terms, leaf.prefix):
            _keep_maximum(weights, hits)
        for variant in self._found_variants(leaf, terms):
            _add_variant(weights, index.hits(_applied(variant, terms), field))
        return weights * np.float32(len(terms) * index.idf(int(np.count_nonzero(weights > 0))))


def _titled_with(index: Index, words: Terms) -> Integers:
    rows, *others = (index.hits((term(word),), FIELD_NUMBERS["title"]).rows for word in words)
    for other in others:
        rows = rows[index.columns.mask(other)[rows]]
    return rows


def _applied(variant: Variant, terms: Terms) -> Terms:
    return (*terms[: variant.start], *variant.run, *terms[variant.end :])


def _add_variant(weights: Scores, variant: Hits) -> None:
    """Count a variant's occurrences with the word's own: add frequencies, then saturate again."""
    if len(variant.rows):
        ours, theirs = weights[variant.rows], variant.weights * VARIANT_SHARE
        both = ours * theirs
        weights[variant.rows] = (ours + theirs - 2 * both) / (1 - both)


def _keep_maximum(weights: Scores, hits: Hits, share: float = 1) -> None:
    if len(hits.rows):
        np.maximum.at(weights, hits.rows, hits.weights if share == 1 else hits.weights * share)
