"""The query language. Any text parses: what is not syntax is words to search for.

The reader's first frame may parse a query, so nothing here imports NumPy or the index.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain

from paperreader.domain.reference import ACCEPTED, UNPUBLISHED
from paperreader.spans import one_line
from paperreader.text.folding import UNSPACED, words
from paperreader.text.markup import plain_line

MOST_CHARACTERS = 2000
MOST_WORDS = 48
_MOST_DEPTH = 16
FILTERS = (
    *("year", "rating", "tag", "is", "has", "day", "session", "room"),
    *("cites", "added", "from"),
)
# The index's field "translation" is left out, because users search for that word itself.
FIELD_NAMES = ("title", "keyword", "abstract", "author", "area", "venue", "note", *FILTERS, "text")
# A half-typed value means the first state that starts with it. To filter by an attribute of Marks,
# it is enough to name it here.
STATES = {
    "is": (
        *("bookmarked", "unread", "read", "reading", "dismissed", "new", *ACCEPTED, *UNPUBLISHED),
        *("seen", "unseen", "inbox"),
    ),
    "has": ("code", "note", "tag", "translation", "pdf", "highlight"),
}
_OPERATORS = ("OR", "AND", "NOT")
_PLURALS = {"authors": "author", "keywords": "keyword", "tags": "tag", "notes": "note"}
_TOKEN = re.compile(
    r"""(?P<minus>(?<![^\s(])-(?=[^\s\-)]))?
    (?:(?P<field>[A-Za-z]+)[:：](?=[^\s)]|\s*$))?
    (?: ["“”](?P<quoted>[^"“”]*)(?P<closed>["“”])?
      | (?P<bracket>[()])
      | (?P<bare>(?:\$[^$]{1,80}\$|\\[a-zA-Z]*(?:\{[^{}]{0,80}\}|")?|[^\s()"“”])+)
      | $ )""",
    re.VERBOSE,
)
_BEING_TYPED = re.compile(r'(?:^|[\s(])-?(?:([a-z]+):(?:"([^"]*)|([^\s"]*))|([a-z]{2,}))$')
# This is compiled at its first use, because such wide ranges would slow the launch.
_UNSPACED_RUN = f"([{UNSPACED}]+)"


@dataclass(frozen=True)
class Words:
    """Words that must all match. If `together` is true, they must be side by side."""

    words: tuple[str, ...]
    field: str | None = None
    together: bool = False
    prefix: bool = False
    quoted: bool = False


@dataclass(frozen=True)
class Filter:
    """A test of a fact or a mark, such as year:2024 or is:unread."""

    name: str
    value: str

    @property
    def state(self) -> str | None:
        """The state that an is: or has: filter names, or None."""
        names = STATES.get(self.name, ())
        return next((name for name in names if name.startswith(self.value.lower())), None)


@dataclass(frozen=True)
class Not:
    """Matches the papers that its part does not match."""

    part: "Query"


@dataclass(frozen=True)
class AllOf:
    """Matches the papers that all its parts match."""

    parts: tuple["Query", ...]


@dataclass(frozen=True)
class AnyOf:
    """Matches the papers that any of its parts matches."""

    parts: tuple["Query", ...]


Query = Words | Filter | Not | AllOf | AnyOf
EVERYTHING = AllOf(())


@lru_cache(maxsize=16)  # The search and the view both parse the query on each keystroke.
def parse_query(text: str, typing: bool = False) -> Query:
    """Parse any text as a query. While `typing`, a word at the very end is a prefix."""
    is_open = typing and text[-1:].isalnum()
    return _QueryParser(one_line(text[:MOST_CHARACTERS]), is_open).group(0)


def being_typed(text: str) -> re.Match[str] | None:
    """Match a query's unfinished end: a field with part of its value, or part of a field name."""
    match = _BEING_TYPED.search(text)
    return match if match and any(name.startswith(match[4] or "") for name in FIELD_NAMES) else None


@lru_cache(maxsize=2)
def prose_spans(text: str) -> list[tuple[int, int]]:
    """Return the positions of plain words: those that are not syntax, quoted or excluded."""
    spans, is_excluded = [], False
    for token in _TOKEN.finditer(text[:MOST_CHARACTERS]):
        if token["bare"] and _is_prose(token) and not is_excluded and token[0] not in _OPERATORS:
            spans.append(token.span())
        is_excluded = token[0] == "NOT"
    return spans


def _is_prose(token: re.Match[str]) -> bool:
    name = (token["field"] or "").lower()
    has_field = _PLURALS.get(name, name) in FIELD_NAMES
    return not (token["minus"] or has_field or token["quoted"] is not None)


def leaves(query: Query, negated: bool = False) -> Iterator[Words | Filter]:
    """Yield the words and filters that a query asks for. With `negated`, add those it excludes."""
    if isinstance(query, Words | Filter):
        yield query
    elif isinstance(query, Not):
        yield from leaves(query.part, negated) if negated else ()
    else:
        for part in query.parts:
            yield from leaves(part, negated)


def asks_for(query: Query, state: str) -> bool:
    """Whether the query wants papers in this state, as is:new does and -is:new does not."""
    return any(isinstance(leaf, Filter) and leaf.state == state for leaf in leaves(query))


def tags_asked_for(query: Query) -> set[str]:
    filters = (leaf for leaf in leaves(query) if isinstance(leaf, Filter))
    return {leaf.value.removeprefix("#") for leaf in filters if leaf.name == "tag"}


def tag_in(query: Query) -> str:
    """Return the tag that the query asks for, or "" unless there is exactly one."""
    tags = tags_asked_for(query)
    return tags.pop() if len(tags) == 1 else ""


def needs_index(query: Query) -> bool:
    return any(isinstance(leaf, Words) for leaf in leaves(query, negated=True))


def needs_texts(query: Query) -> bool:
    """Whether the query needs the text of PDFs."""
    return any(
        (leaf.field if isinstance(leaf, Words) else leaf.name) in ("text", "cites")
        for leaf in leaves(query, negated=True)
    )


def as_text_query(text: str) -> str:
    """Rewrite a query to look for its plain words inside PDFs. Return "" if it has none."""

    def changed(token: re.Match[str]) -> str:
        is_plain = not (token["field"] or token["bracket"] or token[0] in _OPERATORS)
        return f"text:{token[0]}" if token[0] and is_plain and not token["minus"] else token[0]

    asked = _TOKEN.sub(changed, text[:MOST_CHARACTERS].strip())
    asked = re.sub(
        r"text:\w+(?: text:\w+)+(?!\S)", lambda run: f"text:({run[0].replace('text:', '')})", asked
    )
    return "" if needs_texts(parse_query(text)) or asked == text.strip() else asked


def clause(field: str, value: str) -> str:
    """Return the query text that asks for this value of a field."""
    value = " ".join(re.sub(r'["“”]', " ", value).split())
    return f"{field}:{value}" if re.fullmatch(r"[\w.]+|[\d-]+", value) else f'{field}:"{value}"'


def swapped(query: Query, old: Words, new: Words) -> Query:
    """Return the query with the part `old` replaced by `new`."""
    if isinstance(query, AllOf | AnyOf):
        return replace(query, parts=tuple(swapped(part, old, new) for part in query.parts))
    return new if query is old else query


class _QueryParser:
    def __init__(self, text: str, is_open: bool) -> None:
        self._tokens = (match for match in _TOKEN.finditer(text) if match[0])
        self._is_open = is_open
        # The two kinds have separate limits, so a filter after a pasted paragraph still applies.
        self._left = {"plain": MOST_WORDS, "exact": MOST_WORDS}
        self._kind = "plain"

    def group(self, depth: int, field: str | None = None) -> Query:
        parts: list[Query] = []
        operator = ""
        for token in self._tokens:
            if token["bracket"] == ")" and depth:
                break
            if token[0] in _OPERATORS:
                operator = token[0]
                continue
            is_exact = operator or field or not _is_prose(token)
            self._kind = "exact" if is_exact else "plain"
            part = self._part(token, depth, field)
            if part != EVERYTHING:
                part = Not(part) if token["minus"] or operator == "NOT" else part
                if operator == "OR" and parts:
                    last = parts.pop()
                    part = AnyOf((*(last.parts if isinstance(last, AnyOf) else (last,)), part))
                parts.append(part)
            operator = ""
        return all_of(parts)

    def _part(self, token: re.Match[str], depth: int, field: str | None) -> Query:
        text = token["quoted"] or token["bare"] or ""
        name = (token["field"] or "").lower()
        name = _PLURALS.get(name, name)
        if name in FIELD_NAMES:
            field = name
        elif name:
            text = f"{name} {text}"
        if token["bracket"] == "(" and depth < _MOST_DEPTH:
            return all_of([self._words(text, field, False, False), self.group(depth + 1, field)])
        if field in FILTERS:
            self._left["exact"] -= 1
            return Filter(field, text) if text and self._left["exact"] >= 0 else EVERYTHING
        prefix = self._is_open and token.end() == len(token.string)
        return self._words(text, field, token["quoted"] is not None, prefix)

    def _words(self, text: str, field: str | None, quoted: bool, prefix: bool) -> Query:
        parts: list[Query] = []
        for run, together in _runs(text, quoted):
            if found := run[: max(0, self._left[self._kind])]:
                self._left[self._kind] -= len(found)
                parts.append(Words(found, field, together, quoted=quoted))
        if prefix and parts and isinstance(last := parts[-1], Words):
            parts[-1] = replace(last, prefix=quoted or not last.together)
        return parts[0] if len(parts) == 1 else all_of(parts)


@lru_cache(maxsize=64)  # Each keystroke parses the earlier words again.
def _runs(text: str, quoted: bool) -> list[tuple[tuple[str, ...], bool]]:
    """Return runs of words, each with whether they must be adjacent, as in Chinese."""
    if text.isascii() and text.isalpha():
        return [((text.lower(),), quoted)]
    readable = plain_line(text)
    runs = [readable] if quoted else re.split(_UNSPACED_RUN, readable)
    return [(tuple(words(run)), quoted or place % 2 == 1) for place, run in enumerate(runs)]


def all_of(parts: list[Query]) -> Query:
    """Combine parts with AND.

    Neighbouring plain words become one run, so that they can score for being adjacent.
    """
    joined: list[Query] = []
    groups = (part.parts if isinstance(part, AllOf) else (part,) for part in parts)
    for part in chain.from_iterable(groups):
        last = joined[-1] if joined else None
        if isinstance(part, Words) and isinstance(last, Words) and _is_same_run(last, part):
            joined[-1] = Words(last.words + part.words, part.field, prefix=part.prefix)
        else:
            joined.append(part)
    return joined[0] if len(joined) == 1 else AllOf(tuple(joined))


def _is_same_run(first: Words, second: Words) -> bool:
    return first.field == second.field and not (first.together or second.together)
