"""Suggests papers from chosen examples or from the marks, by words and meaning together."""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, reduce

import numpy as np

from paperreader.discover.interests import MOST_LIKED, Interest, Interests
from paperreader.discover.reasons import nearest_liked, shared_terms
from paperreader.discover.similarity import Nearness, by_words, sample
from paperreader.discover.variety import FEWEST_LIKED, varied
from paperreader.domain.results import QueryMode, Ranking, Reason, Results
from paperreader.index.arrays import Integers, Mask, Scores, best_first
from paperreader.index.vectors import Vectors
from paperreader.search.blending import above_zero, relative, standardised
from paperreader.search.profiles import Profiles
from paperreader.search.searcher import Searcher, as_ints
from paperreader.store.papers import Papers

NEAREST = 3
# These are the weights of the best word matches, in standard deviations of meaning. Words count for
# more with each example, because the words that several papers share are their subject.
SIMILAR_WORD_WEIGHT, MOST_WORD_WEIGHT = 2.0, 4.5
RECOMMEND_WORD_WEIGHT = 1.5
DISLIKE_WEIGHT = 0.5
# A suggestion is weak below this share of the best three papers' score.
_STRONG_SHARE = {Ranking.MEANING: 0.66, Ranking.WORDS: 0.4}
_TURNS_FOR_ANY_INTEREST = 3
_STRONG_FOR_INTEREST = 0.8
_MOST_CLOSEST = 30

_NO_BOOKMARKS = "Nothing to go on yet: bookmark a paper that you like, and look again."
_NOT_INDEXED = "Suggestions will appear when the index is ready."
_NO_ABSTRACTS = "With titles alone these are rough: download or import the abstracts."
_NOTHING = "No other paper here is alike: download or import more, or widen the search."


class Recommender:
    """Ranks papers by how like some examples they are. A query can narrow the results."""

    def __init__(self, searcher: Searcher, papers: Papers) -> None:
        self._searcher = searcher
        self._papers = papers
        self._remembering = threading.Lock()
        self._interests: Interests | None = None
        self._to_liked = Nearness(NEAREST)
        self._to_disliked = Nearness(1)
        # Marking a paper redraws it, which asks for its reason again.
        self._last_reason = lru_cache(maxsize=1)(self._reason)

    def similar(self, rows: Sequence[int], query: str, typing: bool, mode: QueryMode) -> Results:
        matches, results = self._searcher.scores(query, typing, mode)
        scores, listed, ranking = self._likeness(rows)
        strong = is_strong(scores, listed, ranking)
        order = best_first(above_zero(scores, listed & fitted(matches, len(listed))))
        return self._described(order, strong, _ranked_by(results, ranking), rows)

    def closest(self, matches: Sequence[int], query: str) -> list[int]:
        """Return other papers on a topic: like its few matches, or with some of its words."""
        some_words, passing = self._searcher.around(query)
        scores, listed, ranking = self._likeness(matches, some_words)
        strong = is_strong(scores, listed, ranking) & fitted(passing, len(listed))
        return list(best_first(above_zero(scores, listed & strong))[:_MOST_CLOSEST].tolist())

    def _likeness(
        self, rows: Sequence[int], query_words: Scores | None = None
    ) -> tuple[Scores, Mask, Ranking]:
        """Return how like these papers each other one is, which of them to list, and by what."""
        index, _ = self._searcher.snapshot()
        others = index.columns.exists & ~index.columns.mask(rows)
        words = by_words(self._searcher.profiles(index), sample(rows, MOST_LIKED))
        words = relative(words * others)
        if query_words is not None and len(query_words) == len(words):
            words = relative(words + relative(query_words * others))
        scores, listed, ranking = words, words > 0, Ranking.WORDS
        vectors = self._searcher.current.vectors(index)
        if vectors and (cosines := Nearness(NEAREST).to(vectors, rows)) is not None:
            weight = min(MOST_WORD_WEIGHT, SIMILAR_WORD_WEIGHT * len(rows) ** 0.5)
            scores = standardised(cosines, vectors.has, words) + weight * words
            listed, ranking = listed | vectors.has, Ranking.MEANING
        return scores, listed & others, ranking

    def recommended(self, query: str, typing: bool, mode: QueryMode, tag: str = "") -> Results:
        """Suggest papers like the bookmarks, or like the papers with `tag`."""
        matches, results = self._searcher.scores(query, typing, mode)
        index, marked = self._searcher.snapshot()
        examples = marked.tagged(tag) & marked.shown if tag else marked.having("bookmarked")
        liked = np.flatnonzero(examples).tolist()
        disliked = np.flatnonzero(marked.having("dismissed")).tolist()
        if not liked:
            return Results(notice=f"No paper has the tag {tag}." if tag else _NO_BOOKMARKS)
        profiles, vectors = self._searcher.profiles(index), self._searcher.current.vectors(index)
        with self._remembering:
            if self._interests is None or self._interests.profiles is not profiles:
                self._interests = Interests(profiles)
            interests = self._interests.scores(liked, disliked)
            near = self._to_liked.to(vectors, liked) if vectors else None
            unwanted = self._to_disliked.to(vectors, disliked) if vectors else None
        scores = words = _best_of(interests)
        listed, ranking = words > 0, Ranking.WORDS
        if vectors and near is not None:
            if unwanted is not None:
                near = near - DISLIKE_WEIGHT * np.maximum(0, unwanted - near)
            scores = standardised(near, vectors.has, words) + RECOMMEND_WORD_WEIGHT * words
            listed, ranking = listed | vectors.has, Ranking.MEANING
        listed &= marked.shown & ~marked.having("bookmarked") & ~examples
        strong = is_strong(scores, listed, ranking)
        order = best_first(above_zero(scores, listed & fitted(matches, index.size)))
        order, strong = _interleaved(order, strong, interests)
        if len(liked) >= FEWEST_LIKED:
            are_strong = strong.take(order)
            order = varied(order, lambda row: nearest_liked(row, liked, profiles, vectors))
            strong[order] = are_strong  # the rule stays at its place in the list
        return self._described(order, strong, _ranked_by(results, ranking), liked)

    def reason(self, row: int, liked: Sequence[int]) -> Reason | None:
        index, _ = self._searcher.snapshot()
        profiles, vectors = self._searcher.profiles(index), self._searcher.current.vectors(index)
        return self._last_reason(row, tuple(liked), profiles, vectors)

    def _reason(
        self, row: int, liked: Sequence[int], profiles: Profiles, vectors: Vectors | None
    ) -> Reason | None:
        nearest = nearest_liked(row, liked, profiles, vectors)
        if nearest is None or len(papers := self._papers.at([row, nearest])) < 2:
            return None
        ours, theirs = profiles.of([row, nearest])
        terms = shared_terms(papers[0], ours, theirs, profiles.index)
        is_near = vectors and len(vectors.having([row, nearest])) == 2
        return Reason(papers[1], terms) if terms or is_near else None

    def _described(
        self, order: Integers, strong: Mask, results: Results, liked: Sequence[int]
    ) -> Results:
        notice, is_weak = results.notice, ~strong.take(order)
        if self._searcher.snapshot()[0].unindexed:
            notice = _NOT_INDEXED
        elif not len(order):
            notice = _NOTHING
        elif not any(map(self._has_abstract, liked[:5])):
            notice = _NO_ABSTRACTS
        return replace(
            results,
            rows=as_ints(order),
            notice=notice,
            liked=tuple(liked),
            first_weak=int(order[is_weak.argmax()]) if is_weak.any() else None,
        )

    def _has_abstract(self, row: int) -> bool:
        return any(paper.source_abstract or paper.summary for paper in self._papers.at([row]))


def _ranked_by(results: Results, ranking: Ranking) -> Results:
    """Set the results' ranking, unless their query is still waiting for a search by meaning."""
    return results if results.ranking is Ranking.WORDS_SO_FAR else replace(results, ranking=ranking)


def fitted(matches: Scores, size: int) -> Mask:
    """Return the matches as a mask of this size. The library may have changed since the search."""
    return np.pad(matches > 0, (0, max(0, size - len(matches))))[:size]


def is_strong(scores: Scores, listed: Mask, ranking: Ranking) -> Mask:
    return relative(scores * listed, top=3) >= _STRONG_SHARE[ranking]


def _best_of(interests: Mapping[Interest, Scores]) -> Scores:
    """Return each row's best score for any interest. Interests with more bookmarks weigh more."""
    total = sum(len(interest.liked) for interest in interests)
    weighted = (
        scores * np.float32((len(interest.liked) / total) ** 0.5)
        for interest, scores in interests.items()
    )
    return reduce(np.maximum, weighted)


def _interleaved(
    order: Integers, strong: Mask, interests: Mapping[Interest, Scores]
) -> tuple[Integers, Mask]:
    """Reorder the top of the list so that the interests take turns to offer their best paper."""
    strong = strong.copy()
    # Each interest gets some strong suggestions. One with few bookmarks would get none by meaning,
    # which is measured against the three nearest bookmarks.
    for scores in interests.values():
        strong[order[scores.take(order) >= _STRONG_FOR_INTEREST][:_TURNS_FOR_ANY_INTEREST]] = True
    head = order[is_head := strong.take(order)]
    owners = np.array([scores[head] for scores in interests.values()]).argmax(axis=0)
    turns = np.zeros(len(head))
    for number, interest in enumerate(interests):
        is_owned = owners == number
        turns[is_owned] = np.arange(1, is_owned.sum() + 1) / interest.share
    return np.concatenate([head[turns.argsort(kind="stable")], order[~is_head]]), strong
