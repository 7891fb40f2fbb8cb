"""Questions and pasted paragraphs: ranked by any of their words, and by what they mean."""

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
_OF_SENTENCES = frozenset(
    words(
        "how what why when where which who whether can could should would will do does did is are "
        "was were be been has have had i me my we our you your it its they them their that this "
        "these those there not without than so if"
    )
)
FUNCTION_WORDS = _OF_SENTENCES | frozenset(
    words(
        "a an the of in on for to and or with by from at as into onto about via s t also both each"
    )
)


class Question(NamedTuple):
    # Its plain words that carry the subject, and the parts that every result must match.
    words: Words
    exact: Query
    has_grammar: bool


def is_term(index: Index, run: tuple[str, ...]) -> bool:
    """Whether several papers use these words as a phrase."""
    return len(index.hits(tuple(map(term, run))).rows) >= _PAPERS_FOR_A_TERM


def loosened(query: Query) -> Question | None:
    plain, exact = _parted(query)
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
    """Whether it reads as a sentence, and not as the name of a topic."""
    said = tuple(word for part in _parted(query)[0] for word in part.words)
    subject = sum(word not in FUNCTION_WORDS for word in said)
    is_sentence = len(said) >= 4 and subject >= 2 and not _OF_SENTENCES.isdisjoint(said)
    is_long = len(said) > _MOST_TOPIC_WORDS and subject >= 3
    # If all but the word that is being typed is no term, nor is the whole.
    return (is_sentence or is_long) and not (
        index.remembered(is_term, said[:-1]) and is_term(index, said)
    )


def _parted(query: Query) -> tuple[list[Words], Query]:
    parts = query.parts if isinstance(query, AllOf) else (query,)
    plain = [one for one in parts if isinstance(one, Words) and not (one.field or one.together)]
    return plain, all_of([one for one in parts if one not in plain])


def with_meaning(
    by_words: Scores, asked: Scores, vectors: Vectors, profiles: Profiles, shown: Mask
) -> tuple[Scores, bool]:
    """Also whether any paper is close. The best first answers are then fed back as part of the
    question, since they use the field's own words."""
    own, cosines = relative(by_words), vectors.cosines(asked)
    is_close = bool(cosines.max() >= _CLOSE_COSINE) or vectors.count < vectors.columns.count
    listed = shown & ((by_words > 0) | (vectors.has & (cosines >= _LEAST_COSINE)))
    scores = standardised(cosines, vectors.has, own) + WORD_WEIGHT * own
    order = best_first(above_zero(scores, listed))
    if len(order) <= 2 * FEEDBACK_PAPERS:  # too few for the best to be alike
        return above_zero(scores, listed), is_close
    best = order[:FEEDBACK_PAPERS].tolist()
    if examples := vectors.having(best):
        wanted = asked + vectors.of(examples).mean(axis=0) - vectors.average
        rows = order[vectors.has[order]][:_RESCORED]
        usual = vectors.sample @ wanted
        meaning = (vectors.of(rows) @ wanted - usual.mean()) / max(usual.std(), LEAST_SPREAD)
        scores[rows] = meaning + WORD_WEIGHT * own[rows]
    shared = strongest(common_ground(profiles.of_openings(best)).items(), _FEEDBACK_FEATURES)
    borrowed = relative(resemblance(profiles.index, shared))
    return above_zero(scores + FEEDBACK_WORD_WEIGHT * borrowed, listed), is_close


def shortlist(scores: Scores, passing: Mask, kept: Mask) -> Scores:
    """The best of the library that pass the filters, the best that do at all, and the `kept`."""
    filtered = scores * passing
    least = _nth(scores, _MOST_LISTED)
    if np.count_nonzero(filtered >= least) < _FEWEST_LISTED:
        least = _nth(filtered, _FEWEST_LISTED)
    listed: Scores = filtered * ((filtered >= least) | kept)
    return listed


def _nth(scores: Scores, place: int) -> float:
    found = positive(scores)
    return float(np.partition(found, -place)[-place]) if len(found) > place else 0
