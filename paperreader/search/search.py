"""Runs one search. It tries the query as typed, then as it was meant, then the closest papers."""

import re
from dataclasses import replace
from functools import reduce

import numpy as np

from paperreader.domain.highlighter import Highlighter
from paperreader.domain.results import QueryMode, Ranking, Results
from paperreader.index.arrays import Mask, Scores
from paperreader.index.word_index import CurrentIndex
from paperreader.search import questions
from paperreader.search.filters import unknown_state
from paperreader.search.framing import unframed, unquoted
from paperreader.search.marked import Marked
from paperreader.search.profiles import Profiles
from paperreader.search.query import (
    MOST_CHARACTERS,
    Query,
    Words,
    asks_for,
    leaves,
    needs_texts,
    parse_query,
    prose_spans,
    swapped,
)
from paperreader.search.scoring import Scorer
from paperreader.search.spelling import corrected, nearly_titled
from paperreader.search.translation import Translation, is_chinese, translation
from paperreader.spans import one_line
from paperreader.store.papers import Papers
from paperreader.system.errors import PaperReaderError
from paperreader.system.progress import counted
from paperreader.text.folding import words
from paperreader.text.markup import plain_line

Found = tuple[Scores, Results]
_FIRST = np.float32(1e6)
_OTHER_TERM_SHARE = np.float32(0.8)
# Among the closest papers, having another of the words outweighs having one of them often.
_BREADTH, _TRANSLATED_BREADTH = 4, 2
_SHORTEST_ID = 6
_FEWEST_TITLE_WORDS = 5
_NOT_INDEXED = "The index is not ready: this is a plain scan of the text."
_NONE_CLOSE = "No paper here is close to that: these are the nearest."


class Search:
    """One search over a snapshot of the index and the marks."""

    def __init__(
        self,
        current: CurrentIndex,
        profiles: Profiles,
        marked: Marked,
        papers: Papers,
        mode: QueryMode,
    ) -> None:
        self._current = current
        self._profiles = profiles
        self._marked = marked
        self._index = profiles.index
        self._papers = papers
        self._mode = mode
        self._scorer = Scorer(self._index, marked)
        self._allowed = marked.shown

    def run(self, text: str, typing: bool) -> Found:
        """Return a score for each row, and results that say everything else about the search."""
        index, query = self._index, parse_query(text, typing)
        if typing and needs_texts(query):
            self._scorer.inside.is_typing = True
        if asks_for(query, "dismissed"):
            self._allowed = index.columns.exists
        name = text.strip()[:MOST_CHARACTERS]
        # The text may be a paper's id, key or URL.
        if len(name) >= _SHORTEST_ID and " " not in name and (row := self._papers.find(name)):
            return index.columns.mask([row]) * _FIRST, Results(query=text)
        if trouble := unknown_state(query):
            if self._mode is QueryMode.LITERAL:
                raise PaperReaderError(trouble)
            if not self._papers.titled(name):
                return np.zeros(index.size, np.float32), Results(query=text, notice=trouble)
        if self._mode is QueryMode.LITERAL:
            scores, results = self._exactly(query, text)
        else:
            scores, results = self._as_meant(query, text, typing)
        scores, results = self._with_title_first(query, text, scores, results)
        if needs_texts(query):
            inside = self._scorer.inside
            notice = inside.notice(query) or results.notice
            results = replace(results, passages=inside.passages(query), notice=notice)
        if index.unindexed and any(isinstance(leaf, Words) for leaf in leaves(query)):
            results = replace(results, notice=_NOT_INDEXED)
        return scores, results

    def _with_title_first(self, query: Query, text: str, scores: Scores, results: Results) -> Found:
        """If the text is a paper's whole title, put that paper first."""
        title = text.strip()[:MOST_CHARACTERS]
        is_exact = scores.any() and not results.notice
        # In a short text, a minus or a colon is more likely to be syntax than part of a title.
        is_short = title.count(" ") + 1 < _FEWEST_TITLE_WORDS
        if not isinstance(query, Words) and is_short and (is_exact or " -" in f" {title}"):
            return scores, results
        titled = self._index.columns.mask(self._papers.titled(title)) & self._allowed
        if not titled.any():
            return scores, results
        is_guess = results.ranking is Ranking.TERMS and not is_exact
        scores = titled * _FIRST if is_guess else np.maximum(scores, titled * _FIRST)
        return scores, replace(results, notice="", query=text)

    def _as_meant(self, query: Query, typed: str, typing: bool) -> Found:
        text = unframed(unquoted(typed), lambda run: questions.is_term(self._index, tuple(run)))
        query = query if text == typed else parse_query(text, typing)
        if english := translation(query, self._is_used):
            return self._translated(query, english, text)
        if questions.is_question(self._index, query) and (question := questions.loosened(query)):
            return self._loosely(question, text, breadth=0)
        scores, results = self._exactly(query, text)
        if not (scores.any() or results.notice):
            scores, results = self._with_fallbacks(query, text)
            results = replace(results, is_guess=bool(results.notice))
        if text != typed and scores.any() and not results.notice:
            results = replace(results, notice=f"Showing results for “{one_line(text)}”.")
        return scores, results

    def _is_used(self, phrase: str) -> bool:
        return questions.is_term(self._index, tuple(words(phrase)))

    def _exactly(self, query: Query, text: str) -> Found:
        unfiltered = self._scorer.scores(query)
        scores, notice = unfiltered * self._allowed, ""
        hidden = (
            0 if scores.any() else np.count_nonzero(unfiltered * self._marked.having("dismissed"))
        )
        if hidden:
            notice = f"This finds only {counted(int(hidden), 'dismissed paper')}: add is:dismissed."
        return scores, Results((), self._scorer.highlighter(query), text, notice)

    def _translated(self, query: Query, english: Translation, text: str) -> Found:
        """Search in both languages. Matching papers in Chinese come before the English ones."""
        in_chinese = self._scorer.scores(query) * self._allowed
        if not any(map(is_chinese, leaves(query))):
            in_chinese = np.zeros_like(in_chinese)
        highlighter = self._scorer.highlighter(query)
        if not english.queries:
            advice = "" if in_chinese.any() else f"{english.notice} Try English words.".strip()
            return in_chinese, Results((), highlighter, text, advice)
        usual, *others = english.queries
        scores, results = self._exactly(usual, text)
        for other in others:
            found = self._scorer.scores(other) * self._allowed
            # A translation with more words scores higher, and must not win for that reason.
            if found.any() and scores.any():
                found *= min(1, scores.max() / found.max()) * _OTHER_TERM_SHARE
            scores = np.maximum(scores, found)
        question, wide = questions.loosened(usual), questions.loosened(english.wide)
        is_found = (scores.any() or results.notice) and english.is_topic
        is_loose = not is_found or questions.is_question(self._index, usual)
        if question and wide and is_loose and len(question.words.words) > 1:
            scores, results = self._loosely(
                wide, text, _TRANSLATED_BREADTH, " ".join(question.words.words)
            )
        also = [highlighter, *map(self._scorer.highlighter, others)]
        return np.where(in_chinese > 0, in_chinese + scores.max(), scores), replace(
            results,
            highlighter=reduce(Highlighter.or_else, also, results.highlighter),
            notice=f"{english.notice} {results.notice}".strip(),
        )

    def _with_fallbacks(self, query: Query, text: str) -> Found:
        """Find the nearest query that has results: complete it, correct it, or drop words."""
        plain = [leaf for leaf in leaves(query) if isinstance(leaf, Words) and not leaf.field]
        if plain and not (plain[-1].prefix or plain[-1].together) and len(plain[-1].words[-1]) > 1:
            unfinished = swapped(query, plain[-1], replace(plain[-1], prefix=True))
            if (found := self._exactly(unfinished, text))[0].any():
                return found
        notice = ""
        for leaf in (leaf for leaf in plain if not leaf.together):
            if better := corrected(self._index, self._scorer, leaf, self._allowed):
                query = swapped(query, leaf, better)
                for old, new in zip(leaf.words, better.words, strict=True):
                    text = re.sub(rf"(?i)\b{re.escape(old)}\b", new, text) if old != new else text
                notice = f"Showing results for “{one_line(text)}”."
        scores, results = self._exactly(query, text)
        question = questions.loosened(query)
        if scores.any() or not question or len(question.words.words) < 2:
            return scores, replace(results, notice=notice if scores.any() else "")
        scores, results = self._loosely(question, text, _BREADTH)
        scores = _promoted(scores, nearly_titled(self._index, question.words.words))
        closest = f"{notice} No paper has all the words: these are the closest.".strip()
        return scores, replace(results, notice=closest if scores.any() else "")

    def _loosely(
        self, question: questions.Question, text: str, breadth: float, english: str = ""
    ) -> Found:
        scorer = Scorer(self._index, self._marked, loose=True, breadth=breadth)
        scores, ranking = scorer.scores(question.words) * self._allowed, Ranking.WORDS
        model, notice, has_all = self._current.model, "", scorer.has_all(question.words)
        if not (scores.any() or question.has_grammar):
            ranking = Ranking.TERMS  # The model would find something near any string of letters.
        elif self._mode is QueryMode.WORDS:
            ranking = Ranking.WORDS_SO_FAR if model.is_present else ranking
        elif (vectors := self._current.vectors(self._index)) and (embedder := model.embedder()):
            asked, ranking = embedder.embed(english or _prose(text)), Ranking.MEANING
            scores, is_close = questions.with_meaning(
                scores, asked, vectors, self._profiles, self._allowed
            )
            notice = _NONE_CLOSE if scores.any() and not is_close else ""
            if has_all.any():  # The words may be part of a title, and not a question.
                recalled = scorer.has_all(replace(question.words, field="title"))
                scores = _promoted(scores, recalled)
        passing: Mask = self._scorer.scores(question.exact) > 0
        scores = questions.shortlist(scores, passing, kept=has_all)
        return scores, Results(
            (), scorer.highlighter(question.words), text, notice, ranking=ranking
        )


def _promoted(scores: Scores, first: Mask) -> Scores:
    """Move the matching rows that are in `first` above all others."""
    return np.where(first & (scores > 0), scores + scores.max(), scores)


def _prose(text: str) -> str:
    return plain_line(" ".join(text[start:end] for start, end in prose_spans(text)))
