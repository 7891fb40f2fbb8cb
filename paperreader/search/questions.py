"""Ranks papers for a question or a pasted paragraph, by any of its words and by its meaning."""

from typing import NamedTuple

import numpy as np

from paperreader.index.arrays import Mask, Scores, best_first, positive
from paperreader.index.vectors import Vectors
from paperreader.index.word_index import Index
from paperreader.search.blending import LEAST_SPREAD, above_zero, relative, standardised
from paperreader.search.profiles import Profiles, common_ground, resemblance, strongest
from paperreader.search.query import AllOf, Query, Words, all_of
from paperreader.text.folding import words
from paperreader.text.terms import term

WORD_WEIGHT = 1.0
FEEDBACK_WORD_WEIGHT = 2.5
FEEDBACK_PAPERS = 5
_FEEDBACK_FEATURES = 20
_RESCORED = 1000
_LEAST_COSINE, _CLOSE_COSINE = 0.2, 0.3
_MOST_LISTED, _FEWEST_LISTED = 200, 10
_MOST_TOPIC_WORDS = 4
_PAPERS_FOR_A_TERM = 3
_SENTENCE_WORDS = frozenset(
    words(
        "how what why when where which who whether can could should would will do does did is are "
        "was were be been has have had i me my we our you your it its they them their that this "
        "these those there not without than so if"
    )
)
FUNCTION_WORDS = _SENTENCE_WORDS | frozenset(
    words(
        "a an the of in on for to and or with by from at as into onto about via s t also both each"
    )
)


class Question(NamedTuple):
    """A query split into the words that carry its subject and the parts that must match exactly."""

    words: Words
    exact: Query
    has_grammar: bool


def is_term(index: Index, run: tuple[str, ...]) -> bool:
    """Whether several papers use these words as a phrase."""
    return len(index.hits(tuple(map(term, run))).rows) >= _PAPERS_FOR_A_TERM


def loosened(query: Query) -> Question | None:
    """Return the query as a question, or None if none of its plain words carries a subject."""
    plain, exact = _split_plain(query)
    said = [word for part in plain for word in part.words]
    kept = tuple(dict.fromkeys(word for word in said if word not in FUNCTION_WORDS))
    if not kept:
        return None
    return Question(
        Words(kept, prefix=plain[-1].prefix and kept[-1] == said[-1]),
        exact,
        not FUNCTION_WORDS.isdisjoint(said),
    )


def is_question(index: Index, query: Query) -> bool:
    """Whether the query reads as a sentence, and not as the name of a topic."""
    said = tuple(word for part in _split_plain(query)[0] for word in part.words)
    subject = sum(word not in FUNCTION_WORDS for word in said)
    is_sentence = len(said) >= 4 and subject >= 2 and not _SENTENCE_WORDS.isdisjoint(said)
    is_long = len(said) > _MOST_TOPIC_WORDS and subject >= 3
    # The whole can be a known phrase only if it is one without the word being typed.
    return (is_sentence or is_long) and not (
        index.remembered(is_term, said[:-1]) and is_term(index, said)
    )


def _split_plain(query: Query) -> tuple[list[Words], Query]:
    """Split a query into its plain words and the rest."""
    parts = query.parts if isinstance(query, AllOf) else (query,)
    plain = [
        part for part in parts if isinstance(part, Words) and not (part.field or part.together)
    ]
    return plain, all_of([part for part in parts if part not in plain])


def with_meaning(
    by_words: Scores, asked: Scores, vectors: Vectors, profiles: Profiles, shown: Mask
) -> tuple[Scores, bool]:
    """Return scores that blend words and meaning, and whether any paper is close in meaning.

    The best first answers are fed back into the question, because they use the field's own words.
    """
    word_scores, cosines = relative(by_words), vectors.cosines(asked)
    is_close = bool(cosines.max() >= _CLOSE_COSINE) or vectors.count < vectors.columns.count
    listed = shown & ((by_words > 0) | (vectors.has & (cosines >= _LEAST_COSINE)))
    scores = standardised(cosines, vectors.has, word_scores) + WORD_WEIGHT * word_scores
    order = best_first(above_zero(scores, listed))
    if len(order) <= 2 * FEEDBACK_PAPERS:  # With so few results, the best need not be alike.
        return above_zero(scores, listed), is_close
    best = order[:FEEDBACK_PAPERS].tolist()
    if examples := vectors.having(best):
        wanted = asked + vectors.of(examples).mean(axis=0) - vectors.average
        rows = order[vectors.has[order]][:_RESCORED]
        usual = vectors.sample @ wanted
        meaning = (vectors.of(rows) @ wanted - usual.mean()) / max(usual.std(), LEAST_SPREAD)
        scores[rows] = meaning + WORD_WEIGHT * word_scores[rows]
    shared = strongest(common_ground(profiles.of_openings(best)).items(), _FEEDBACK_FEATURES)
    borrowed = relative(resemblance(profiles.index, shared))
    return above_zero(scores + FEEDBACK_WORD_WEIGHT * borrowed, listed), is_close


def shortlist(scores: Scores, passing: Mask, kept: Mask) -> Scores:
    """Keep the best scores that pass the filters, and the rows in `kept`. Set the rest to 0.

    If few of the library's best papers pass, the best of those that pass are kept.
    """
    filtered = scores * passing
    least = _nth_best(scores, _MOST_LISTED)
    if np.count_nonzero(filtered >= least) < _FEWEST_LISTED:
        least = _nth_best(filtered, _FEWEST_LISTED)
    listed: Scores = filtered * ((filtered >= least) | kept)
    return listed


def _nth_best(scores: Scores, place: int) -> float:
    found = positive(scores)
    return float(np.partition(found, -place)[-place]) if len(found) > place else 0
