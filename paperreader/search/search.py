"""One search from start to finish: what was asked, else what was meant, else what is closest."""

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
_BREADTH = 4
_NONE_CLOSE = "No paper here is close to that: these are the nearest."


class Search:
    def __init__(
        self,
        current: CurrentIndex,
        profiles: Profiles,
        marked: Marked,
        papers: Papers,
        mode: QueryMode,
    ) -> None:
        self._current, self._profiles, self._marked = current, profiles, marked
        self._index, self._papers, self._mode = profiles.index, papers, mode
        self._scorer = Scorer(self._index, marked)
        self._allowed = marked.shown

    def run(self, text: str, typing: bool) -> Found:
        index, query = self._index, parse_query(text, typing)
        if typing and needs_texts(query):
            self._scorer.inside.is_typing = True
        if asks_for(query, "dismissed"):
            self._allowed = index.columns.exists
        name = text.strip()[:MOST_CHARACTERS]
        if len(name) > 5 and " " not in name and (row := self._papers.find(name)):
            return index.columns.mask([row]) * _FIRST, Results(query=text)  # an id, key or URL
        if trouble := unknown_state(query):
            if self._mode is QueryMode.LITERAL:
                raise PaperReaderError(trouble)
            if not self._papers.titled(name):
                return np.zeros(index.size, np.float32), Results(query=text, notice=trouble)
        if self._mode is QueryMode.LITERAL:
            scores, results = self._exactly(query, text)
        else:
            scores, results = self._as_meant(query, text, typing)
        # A whole title that was pasted. In a few words, a minus or a colon is more likely syntax.
        is_exact = scores.any() and not results.notice
        is_syntax = name.count(" ") < 4 and (is_exact or " -" in f" {name}")
        if isinstance(query, Words) or not is_syntax:
            titled = index.columns.mask(self._papers.titled(name)) & self._allowed
            if titled.any():
                is_guess = results.ranking is Ranking.TERMS and not is_exact
                scores = titled * _FIRST if is_guess else np.maximum(scores, titled * _FIRST)
                results = replace(results, notice="", query=text)
        if needs_texts(query):
            inside = self._scorer.inside
            notice = inside.notice(query) or results.notice
            results = replace(results, passages=inside.passages(query), notice=notice)
        if index.unindexed and any(isinstance(leaf, Words) for leaf in leaves(query)):
            results = replace(
                results, notice="The index is not ready: this is a plain scan of the text."
            )
        return scores, results

    def _as_meant(self, query: Query, typed: str, typing: bool) -> Found:
        text = unframed(unquoted(typed), lambda run: questions.is_term(self._index, tuple(run)))
        query = query if text == typed else parse_query(text, typing)
        if english := translation(query, self._is_used):
            return self._translated(query, english, text)
        if questions.is_question(self._index, query) and (question := questions.loosened(query)):
            return self._loosely(question, text, breadth=0)
        scores, results = self._exactly(query, text)
        if not (scores.any() or results.notice):
            scores, results = self._forgiven(query, text)
            results = replace(results, is_guess=bool(results.notice))
        if text != typed and scores.any() and not results.notice:
            results = replace(results, notice=f"Showing results for “{one_line(text)}”.")
        return scores, results

    def _is_used(self, phrase: str) -> bool:
        return questions.is_term(self._index, tuple(words(phrase)))

    def _exactly(self, query: Query, text: str) -> Found:
        unfiltered = self._scorer.scores(query)
        scores, notice = unfiltered * self._allowed, ""
        if not scores.any() and (
            hidden := np.count_nonzero(unfiltered * self._marked.having("dismissed"))
        ):
            notice = f"This finds only {counted(int(hidden), 'dismissed paper')}: add is:dismissed."
        return scores, Results((), self._scorer.highlighter(query), text, notice)

    def _translated(self, query: Query, english: Translation, text: str) -> Found:
        """Papers in Chinese that match come first, and then the English ones."""
        own = self._scorer.scores(query) * self._allowed
        if not any(map(is_chinese, leaves(query))):
            own = np.zeros_like(own)
        highlighter = self._scorer.highlighter(query)
        if not english.queries:
            advice = "" if own.any() else f"{english.notice} Try English words.".strip()
            return own, Results((), highlighter, text, advice)
        usual, *others = english.queries
        scores, results = self._exactly(usual, text)
        for other in others:
            found = self._scorer.scores(other) * self._allowed
            if found.any() and scores.any():  # more words add up to more, and must not win by that
                found *= min(1, scores.max() / found.max()) * _OTHER_TERM_SHARE
            scores = np.maximum(scores, found)
        question, wide = questions.loosened(usual), questions.loosened(english.wide)
        is_found = (scores.any() or results.notice) and english.is_topic
        is_loose = not is_found or questions.is_question(self._index, usual)
        if question and wide and is_loose and len(question.words.words) > 1:
            scores, results = self._loosely(wide, text, 2, " ".join(question.words.words))
        also = [highlighter, *map(self._scorer.highlighter, others)]
        return np.where(own > 0, own + scores.max(), scores), replace(
            results,
            highlighter=reduce(Highlighter.or_else, also, results.highlighter),
            notice=f"{english.notice} {results.notice}".strip(),
        )

    def _forgiven(self, query: Query, text: str) -> Found:
        """The nearest query that finds something."""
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
        scores = _raised(scores, nearly_titled(self._index, question.words.words))
        closest = f"{notice} No paper has all the words: these are the closest.".strip()
        return scores, replace(results, notice=closest if scores.any() else "")

    def _loosely(
        self, question: questions.Question, text: str, breadth: float, english: str = ""
    ) -> Found:
        scorer = Scorer(self._index, self._marked, loose=True, breadth=breadth)
        scores, ranking = scorer.scores(question.words) * self._allowed, Ranking.WORDS
        model, notice, has_all = self._current.model, "", scorer.has_all(question.words)
        if not (scores.any() or question.has_grammar):
            ranking = Ranking.TERMS  # the model finds something near any string of letters
        elif self._mode is QueryMode.WORDS:
            ranking = Ranking.WORDS_SO_FAR if model.is_present else ranking
        elif (vectors := self._current.vectors(self._index)) and (embedder := model.embedder()):
            asked, ranking = embedder.embed(english or _prose(text)), Ranking.MEANING
            scores, is_close = questions.with_meaning(
                scores, asked, vectors, self._profiles, self._allowed
            )
            notice = _NONE_CLOSE if scores.any() and not is_close else ""
            if has_all.any():  # part of a title is not a question
                recalled = scorer.has_all(replace(question.words, field="title"))
                scores = _raised(scores, recalled)
        passing: Mask = self._scorer.scores(question.exact) > 0
        scores = questions.shortlist(scores, passing, kept=has_all)
        return scores, Results(
            (), scorer.highlighter(question.words), text, notice, ranking=ranking
        )


def _raised(scores: Scores, first: Mask) -> Scores:
    return np.where(first & (scores > 0), scores + scores.max(), scores)


def _prose(text: str) -> str:
    return plain_line(" ".join(text[start:end] for start, end in prose_spans(text)))
