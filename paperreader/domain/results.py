"""What a search or a suggestion answers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from paperreader.domain.agenda import Stop
from paperreader.domain.highlighter import Highlighter
from paperreader.domain.marks import PLACE_LENGTH
from paperreader.domain.paper import Paper

SORTS = ("match", "rating", "title", "added", "bookmarked")


class QueryMode(Enum):
    """How far a query is interpreted."""

    LITERAL = auto()
    # All but the model, which is too slow for each typed letter.
    WORDS = auto()
    MEANING = auto()


class Ranking(Enum):
    """How the rows of a result were ranked."""

    # Every word must match.
    TERMS = auto()
    # By words, though meaning would have helped. With WORDS_SO_FAR, it can still be asked for.
    WORDS = auto()
    WORDS_SO_FAR = auto()
    MEANING = auto()


class Passage(NamedTuple):
    """Where a PDF has what was searched for."""

    page: int
    text: str

    def excerpt(self, highlighter: Highlighter, width: int) -> str:
        """Return about `width` characters around the best match."""
        found = highlighter.passage(set(range(len(highlighter.wanted))), [self.text], width)
        return found or " ".join(self.text[: width + 20].split())

    def place(self, highlighter: Highlighter) -> str:
        """Return the place of its first match, in the form of `Marks.place`."""
        start = next(iter(highlighter.ranges(self.text)), (0, 0))[0]
        return f"{self.page} {self.text[start : start + PLACE_LENGTH]}"


# By row.
Passages = Callable[[int], Passage | None]


@dataclass(frozen=True)
class Results:
    """The rows of a view, with what is needed to show them."""

    rows: Sequence[int] = ()
    highlighter: Highlighter = field(default_factory=Highlighter)
    # The query that was run in the end, after any correction.
    query: str = ""
    notice: str = ""
    # Whether nothing matched, and these are what came closest.
    is_guess: bool = False
    # For suggestions: the rows of the papers that they were drawn from.
    liked: tuple[int, ...] = ()
    # And the row from which on the papers are only loosely related.
    first_weak: int | None = None
    # For a topic with few matches in the reader: the rows after them, which do not match. It is
    # None while they have yet to be looked for.
    closest: frozenset[int] | None = frozenset()
    ranking: Ranking = Ranking.TERMS
    # For an agenda, where a paper may stand twice: what each row is, and the place to open at.
    stops: Sequence[Stop] = ()
    start: int = 0
    passages: Passages | None = None
    # For the inbox: by row, the saved searches that find it.
    searches: Mapping[int, tuple[str, ...]] = field(default_factory=dict)

    def passage(self, row: int) -> Passage | None:
        return self.passages(row) if self.passages else None


class Reason(NamedTuple):
    """Why a paper is suggested: the liked paper that it is nearest to, and what they share."""

    nearest: Paper
    terms: tuple[str, ...]

    def __str__(self) -> str:
        return f"Like “{self.nearest.title}”: {self.shared}"

    @property
    def shared(self) -> str:
        return ", ".join(self.terms) or "close in meaning"


class Related(NamedTuple):
    """A paper on the subject of a draft."""

    paper: Paper
    terms: tuple[str, ...]
    cited: bool
    is_strong: bool


class RelatedWork(NamedTuple):
    """The papers on a draft's subject, and how they were ranked."""

    papers: list[Related]
    ranking: Ranking
    # A sentence for each of the draft's files that could not be read.
    warnings: tuple[str, ...]


class Topic(NamedTuple):
    """A group of papers on one subject, with how many of them the user has seen."""

    label: str
    # The most typical first.
    rows: tuple[int, ...]
    seen: int


class Choice(NamedTuple):
    """A value that papers can be filtered by, and the query text that does it."""

    facet: str
    label: str
    clause: str
    papers: int
    seen: int = 0


class Chart(NamedTuple):
    """The counts of one facet, such as the areas."""

    title: str
    bars: list[Choice]
