"""Finds the papers on the subject of a draft."""

import textwrap
from collections.abc import Sequence

import numpy as np

from paperreader.discover.interests import MOST_LIKED
from paperreader.discover.reasons import shared_terms
from paperreader.discover.recommender import NEAREST, fitted, is_strong
from paperreader.discover.similarity import sample
from paperreader.domain.paper import Paper
from paperreader.domain.results import Ranking, Related, RelatedWork
from paperreader.formats.draft import Draft
from paperreader.index.arrays import best_first
from paperreader.index.document import passages
from paperreader.index.vector_builder import text_of
from paperreader.search.blending import above_zero, relative, standardised
from paperreader.search.profiles import Profile, Profiles, common_ground, profile_of, resemblance
from paperreader.search.searcher import Searcher
from paperreader.store.papers import Papers
from paperreader.system.errors import PaperReaderError
from paperreader.text.folding import squeezed, words

WORD_WEIGHT = 2.0
_TITLE_IN_PROSE = 25
# The model reads about this many characters at a time. A draft's opening says what it is about.
_PASSAGE, _MOST_PASSAGES = 700, 6
_MOST_REFERENCES = 60
_FEWEST_PHRASES = 20


def related_work(
    searcher: Searcher, papers: Papers, draft: Draft, query: str, tag: str, limit: int | None
) -> RelatedWork:
    """List related papers until `limit` of them are ones that the draft does not cite.

    The papers with `tag` add to the draft's subject.
    """
    matches, _ = searcher.scores(query)
    index, marked = searcher.snapshot()
    profiles, vectors = searcher.profiles(index), searcher.current.vectors(index)
    cited = {row for row in map(papers.find, draft.citations) if row}
    cited |= {row for paper in draft.references for row in papers.titled(paper.source_title)}
    tagged = np.flatnonzero(marked.tagged(tag)).tolist() if tag else []
    if tag and not tagged:
        raise PaperReaderError(f"No paper has the tag {tag}.")
    examples = sample({*tagged, *(() if draft.text else cited)}, MOST_LIKED)
    wanted = _subject(draft, examples, profiles)
    scores = by_words = relative(resemblance(index, wanted))
    listed, ranking = by_words > 0, Ranking.WORDS
    if vectors and (embedder := searcher.current.model.embedder()):
        embeddings = [*map(embedder.embed, _texts(draft)), *vectors.of(vectors.having(examples))]
        cosines = vectors.nearest(np.array(embeddings), NEAREST).mean(axis=0)
        scores = standardised(cosines, vectors.has, by_words) + WORD_WEIGHT * by_words
        listed, ranking = listed | vectors.has, Ranking.MEANING
    strong = is_strong(scores, listed, ranking)
    prose, phrases, found, lacking = squeezed(draft.text), _phrases(draft.text), [], 0
    listed = listed & marked.shown & fitted(matches, index.size)
    for row in best_first(above_zero(scores, listed)).tolist():
        for paper in papers.at([row]):
            if _is_the_draft(paper, draft.title, phrases):
                continue
            is_named = len(title := squeezed(paper.title)) > _TITLE_IN_PROSE and title in prose
            terms = shared_terms(paper, profiles.of([row])[0], wanted, index)
            found.append(Related(paper, terms, row in cited or is_named, bool(strong[row])))
            lacking += not found[-1].cited
        if lacking == limit:
            break
    return RelatedWork(found, ranking, draft.troubles)


def _phrases(text: str) -> set[tuple[str, ...]]:
    """Return each run of four words."""
    found = words(text)
    return set(zip(found, found[1:], found[2:], found[3:], strict=False))


def _is_the_draft(paper: Paper, title: str, phrases: set[tuple[str, ...]]) -> bool:
    """Whether the paper is a version of the draft: it has its title, or half of its abstract."""
    theirs = _phrases(paper.abstract)
    has_abstract = len(theirs) >= _FEWEST_PHRASES and 2 * len(theirs & phrases) >= len(theirs)
    return has_abstract or (bool(title) and squeezed(title) == squeezed(paper.title))


def _subject(draft: Draft, examples: Sequence[int], profiles: Profiles) -> Profile:
    index, known = profiles.index, profiles.of(examples)
    if draft.text:
        profile = profile_of(index, ((draft.title,), (), (draft.text,)))
        wanted = common_ground([profile, common_ground(known)]) if known else profile
    else:
        cited = (profile_of(index, passages(paper)) for paper in draft.references)
        wanted = common_ground([*known, *cited])
    if not wanted:
        raise PaperReaderError(
            "The draft shares no words with the library. Give it a title and a paragraph on "
            "its subject, or add papers with `paperreader sync`."
        )
    return wanted


def _texts(draft: Draft) -> list[str]:
    if not draft.text:
        return [text_of(paper) for paper in draft.references[:_MOST_REFERENCES]]
    parts = textwrap.wrap(" ".join(draft.text.split())[: _PASSAGE * _MOST_PASSAGES], _PASSAGE)
    return [f"{draft.title}. {part}" if draft.title else part for part in parts]
