"""The parts of a query that look inside PDFs: text:, cites: and has:pdf."""

from functools import cached_property, partial

import numpy as np

from paperreader.domain.results import Passages
from paperreader.index.arrays import Scores
from paperreader.index.text_index import Found, Texts
from paperreader.index.word_index import Index
from paperreader.search.query import Filter, Query, Words, leaves, needs_texts
from paperreader.store.matching.references import ReferenceMatcher
from paperreader.system.progress import counted
from paperreader.text.folding import fold

# Passing a filter counts as a match, but adds too little to change the order.
_PASSED = 1e-6


class Inside:
    """Searches the text of the PDFs for one query."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self.is_typing = False

    @cached_property
    def _texts(self) -> Texts:
        return self._index.texts.lately() if self.is_typing else self._index.texts.now()

    def scores(self, leaf: Words | Filter) -> Scores:
        if isinstance(leaf, Filter):
            rows = self.citing(leaf.value) if leaf.name == "cites" else self._index.texts.files()
            return self._as_scores(dict.fromkeys(rows, _PASSED))
        by_word = [
            self._as_scores(dict(zip(match.positions, match.weights(), strict=True)))
            for match in self._found(leaf)
        ]
        total: Scores = np.sum(by_word, axis=0) * np.all(by_word, axis=0)
        return total

    def passages(self, query: Query) -> Passages | None:
        """Return a function that finds the matching passage of a paper, if the query has text:."""
        asked = (leaf for leaf in leaves(query) if isinstance(leaf, Words) and leaf.field == "text")
        found = [match for leaf in asked for match in self._found(leaf)]
        return partial(self._texts.passage, wanted=found) if found else None

    def notice(self, query: Query) -> str:
        """Explain why the query may have found less than the user expects, or return ""."""
        if not needs_texts(query):
            return ""
        for leaf in leaves(query, negated=True):
            if (
                isinstance(leaf, Filter)
                and leaf.name == "cites"
                and not self._index.papers.find(leaf.value)
            ):
                return f"No paper has the id or key {leaf.value[:60]}."
        if unindexed := self._texts.unindexed:
            return f"The index still lacks {counted(unindexed, 'PDF')}."
        return "" if self._texts else "No PDF is here to search: import a folder of them."

    def citing(self, name: str) -> list[int]:
        """Return the rows of the papers whose PDFs cite the paper with this id or key."""
        papers = self._index.papers
        if not (self._texts and (cited := papers.find(name))):
            return []
        matcher = ReferenceMatcher(papers)
        signs = matcher.signs_of(cited)
        rows = {row for sign in signs for row in self._texts.find(sign).positions} - {cited}
        ends = {sign[-1] for sign in signs}

        def cites(entry: str) -> bool:
            return any(map(fold(entry).__contains__, ends)) and matcher.row_of(entry) == cited

        return [row for row in sorted(rows) if any(map(cites, self._texts.references(row)))]

    def _found(self, leaf: Words) -> list[Found]:
        runs = [leaf.words] if leaf.together else [(word,) for word in leaf.words]
        return [self._texts.find(run, leaf.prefix and run is runs[-1]) for run in runs]

    def _as_scores(self, by_row: dict[int, float]) -> Scores:
        scores = np.zeros(self._index.size, np.float32)
        rows = [row for row in by_row if row < self._index.size]
        scores[rows] = [by_row[row] for row in rows]
        return scores
