"""The values that papers can be filtered by, each with the query text that does it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from functools import cached_property
from itertools import islice

import numpy as np

from paperreader.domain.paper import Paper
from paperreader.domain.results import Choice
from paperreader.index.arrays import Integers, Mask
from paperreader.index.word_index import Index
from paperreader.search import schedule
from paperreader.search.query import FIELD_NAMES, STATES, being_typed, clause, parse_query
from paperreader.search.scoring import Scorer
from paperreader.search.searcher import Searcher
from paperreader.store.papers import Papers
from paperreader.text.folding import fold
from paperreader.text.markup import plain_line
from paperreader.text.terms import terms

_MOST_VALUES = 40
_MOST_TITLES = 6000
_RATINGS = (8, 7, 6, 5)


class Keywords:
    """Authors' keywords, with the spellings and the acronym of one keyword under one label."""

    def __init__(self, index: Index, papers: Papers) -> None:
        spellings: dict[str, Counter[str]] = defaultdict(Counter)
        keys: dict[str, str] = {}
        pairs = set()
        for row, keywords in zip(*papers.column("keywords"), strict=True):
            for keyword in keywords if row < index.size else ():
                if keyword not in keys:
                    keys[keyword] = _merged_key(index, keyword)
                if key := keys[keyword]:
                    spellings[key][keyword] += 1
                    pairs.add((row, key))
        numbers = {key: number for number, key in enumerate(spellings)}
        self.labels = [_label(counts) for counts in spellings.values()]
        self._rows = np.array([row for row, _ in pairs], np.int32)
        self._numbers = np.array([numbers[key] for _, key in pairs], np.int32)

    def counts(self, among: Mask) -> Integers:
        """Return how many of these papers have each keyword, in the order of `labels`."""
        return np.bincount(self._numbers[among[self._rows]], minlength=len(self.labels))


def _without_brackets(keyword: str) -> str:
    return plain_line(re.sub(r"\([^()]*\)", "", keyword)).strip(" .")


def _merged_key(index: Index, keyword: str) -> str:
    run = terms(_without_brackets(keyword))
    return (index.acronym_of(run) if len(run) > 1 else None) or "".join(run)


def _label(spellings: Counter[str]) -> str:
    return _without_brackets(spellings.most_common(1)[0][0])


class Facets:
    """Lists and counts the filters on offer, for one state of the index."""

    def __init__(self, searcher: Searcher, papers: Papers, index: Index) -> None:
        self._searcher = searcher
        self._papers = papers
        self.index = index

    @cached_property
    def keywords(self) -> Keywords:
        return Keywords(self.index, self._papers)

    @cached_property
    def _authors(self) -> list[str]:
        counts = Counter(name for names in self._papers.column("authors")[1] for name in names)
        return [name for name, _ in counts.most_common()]

    def counted(self, facet: str, label: str, text: str, among: Mask) -> Choice:
        """Return a filter with its counts.

        They come from running its query, so they match what choosing it shows.
        """
        index, marked = self._searcher.snapshot()
        found = (Scorer(index, marked).scores(parse_query(text))[: len(among)] > 0) & among
        seen = found & marked.having("is_seen")[: len(among)]
        return Choice(facet, label, text, int(found.sum()), int(seen.sum()))

    def labels(self, facet: str, among: Mask) -> Iterator[str]:
        """Yield the venues, areas or keywords of these papers, the most common first."""
        if facet == "keyword":
            names, counts = self.keywords.labels, self.keywords.counts(among)
        else:
            names, codes = (
                self.index.columns.editions if facet == "venue" else self.index.columns.areas
            )
            counts = np.bincount(codes[among & (codes >= 0)], minlength=len(names))
        return (
            names[place] for place in np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
        )

    def titles(self, among: Mask) -> list[str]:
        rows = np.flatnonzero(among)[:_MOST_TITLES].tolist()
        return [paper.title for paper in self._papers.at(rows)]

    def choices(
        self, query: str, containing: str = "", rows: Sequence[int] | None = None
    ) -> list[Choice]:
        """Return the filters for a query's results, or for `rows`, with their counts."""
        among = (
            self._searcher.scores(query)[0][: self.index.size] > 0
            if rows is None
            else self.index.columns.mask(rows)
        )
        wanted = fold(containing).split()
        tags = self._values("tag")
        offers = {
            "venue": ((name, clause("venue", name)) for name in self.labels("venue", among)),
            "decision": ((name, f"is:{name}") for name in sorted(self.index.columns.decisions[0])),
            "rating": ((f"{least} or more", f"rating:>={least}") for least in _RATINGS),
            "mine": iter(
                [
                    ("bookmarked", "is:bookmarked"),
                    ("unread", "is:unread"),
                    ("new", "is:new"),
                    *((f"#{tag}", clause("tag", tag)) for tag in tags),
                    *((f"from {name}", clause("from", name)) for name in self._values("from")),
                ]
            ),
            **{name: self._programme_filters(name) for name in schedule.NAMES},
            "links": iter([("has code", "has:code")]),
            "area": ((name, clause("area", name)) for name in self.labels("area", among)),
            "keyword": ((name, clause("keyword", name)) for name in self.labels("keyword", among)),
        }
        choices = []
        for facet, offered in offers.items():
            named = (
                (label, text)
                for label, text in offered
                if all(word in f"{facet} {fold(label)}" for word in wanted)
            )
            found = [self.counted(facet, *pair, among) for pair in islice(named, _MOST_VALUES)]
            if facet in ("area", "keyword"):
                found.sort(key=lambda choice: -choice.papers)
            choices += [choice for choice in found if choice.papers]
        return choices

    def _programme_filters(self, name: str) -> Iterator[tuple[str, str]]:
        for value in self._values(name):
            weekday = f"{date.fromisoformat(value):%A} " if name == "day" else ""
            yield weekday + value, clause(name, value)

    def of_paper(self, paper: Paper) -> list[Choice]:
        """Return filters for the papers that cite this one or share an author, keyword or area."""
        shown = self._searcher.snapshot()[1].shown[: self.index.size]
        values = {
            "author": paper.authors[:_MOST_VALUES],
            "keyword": map(_without_brackets, paper.keywords[:_MOST_VALUES]),
            "area": [paper.area or ""],
        }
        citing = self.counted("cited by", "your papers", clause("cites", paper.id), shown)
        return ([citing] if citing.papers else []) + [
            self.counted(facet, label, clause(facet, label), shown)
            for facet, labels in values.items()
            for label in dict.fromkeys(filter(terms, labels))
        ]

    def completion(self, text: str) -> str | None:
        """Complete the field name or value at the end of the text, or return None."""
        if not (match := being_typed(text)):
            return None
        field, quoted, bare, start = match.groups()
        if start:
            name = next((name for name in FIELD_NAMES if name.startswith(start)), None)
            return (
                f"{text.removesuffix(start)}{name}:" if name and text.count('"') % 2 == 0 else None
            )
        typed = fold(bare if quoted is None else quoted)
        value = next(
            (known for known in self._values(field) if fold(known).startswith(typed)), None
        )
        return text[: match.start(1)] + clause(field, value) if value else None

    def _values(self, field: str) -> Iterable[str]:
        if field in STATES:
            return STATES[field]
        if field in ("venue", "area", "keyword"):
            return self.labels(field, self.index.columns.exists)
        if field in schedule.NAMES:
            return schedule.values_of(field, self.index.columns.programme)
        if field == "tag":
            return self._searcher.snapshot()[1].tags
        if field == "from":
            return self._searcher.snapshot()[1].colleagues
        if field == "year":
            years = self.index.columns.year
            return [f"{year:.0f}" for year in np.unique(years[~np.isnan(years)])[::-1]]
        return self._authors if field == "author" else ()
