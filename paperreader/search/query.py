"""The query language. Any text parses: what is not syntax is words to search for.

The reader's first frame may parse a query, so nothing here imports NumPy or the index.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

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
# The index's "translation" is left out: that is a word of the field, and must not become syntax.
FIELD_NAMES = ("title", "keyword", "abstract", "author", "area", "venue", "note", *FILTERS, "text")
# A half-typed value stands for the first that it starts. A flag of Marks need only be named here.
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
# Compiled at its first use: such wide ranges would slow the launch.
_UNSPACED_RUN = f"([{UNSPACED}]+)"


@dataclass(frozen=True)
class Words:
    """Words that must all match; if `together`, side by side."""

    words: tuple[str, ...]
    field: str | None = None
    together: bool = False
    prefix: bool = False
    quoted: bool = False


@dataclass(frozen=True)
class Filter:
    name: str
    value: str

    @property
    def state(self) -> str | None:
        """What an is: or a has: names."""
        names = STATES.get(self.name, ())
        return next((name for name in names if name.startswith(self.value.lower())), None)


@dataclass(frozen=True)
class Not:
    part: "Query"


@dataclass(frozen=True)
class AllOf:
    parts: tuple["Query", ...]


@dataclass(frozen=True)
class AnyOf:
    parts: tuple["Query", ...]


Query = Words | Filter | Not | AllOf | AnyOf
EVERYTHING = AllOf(())


@lru_cache(maxsize=16)  # the search and the view both ask, for each typed letter
def parse_query(text: str, typing: bool = False) -> Query:
    """While `typing`, a word at the very end is a prefix."""
    is_open = typing and text[-1:].isalnum()
    return _QueryParser(one_line(text[:MOST_CHARACTERS]), is_open).group(0)


def being_typed(text: str) -> re.Match[str] | None:
    """A field and its quoted or bare value so far, or the start of a field's name, at the end."""
    match = _BEING_TYPED.search(text)
    return match if match and any(one.startswith(match[4] or "") for one in FIELD_NAMES) else None


@lru_cache(maxsize=2)
def prose_spans(text: str) -> list[tuple[int, int]]:
    """Where each piece of a query stands that is no operator, field, phrase or excluded word."""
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
    """The words and filters that a query asks for; with `negated`, those it excludes too."""
    if isinstance(query, Words | Filter):
        yield query
    elif isinstance(query, Not):
        yield from leaves(query.part, negated) if negated else ()
    else:
        for part in query.parts:
            yield from leaves(part, negated)


def asks_for(query: Query, state: str) -> bool:
    """Whether it wants papers in that state, as is:new does and -is:new does not."""
    return any(isinstance(leaf, Filter) and leaf.state == state for leaf in leaves(query))


def tags_asked_for(query: Query) -> set[str]:
    filters = (leaf for leaf in leaves(query) if isinstance(leaf, Filter))
    return {leaf.value.removeprefix("#") for leaf in filters if leaf.name == "tag"}


def tag_in(query: Query) -> str:
    """The tag that it asks for, if it asks for just one."""
    tags = tags_asked_for(query)
    return tags.pop() if len(tags) == 1 else ""


def needs_index(query: Query) -> bool:
    return any(isinstance(leaf, Words) for leaf in leaves(query, negated=True))


def needs_texts(query: Query) -> bool:
    """Whether it asks of the inside of PDFs."""
    return any(
        (leaf.field if isinstance(leaf, Words) else leaf.name) in ("text", "cites")
        for leaf in leaves(query, negated=True)
    )


def as_text_query(text: str) -> str:
    """The same, with its plain words and phrases sought inside PDFs. Empty if it has none."""

    def changed(token: re.Match[str]) -> str:
        is_plain = not (token["field"] or token["bracket"] or token[0] in _OPERATORS)
        return f"text:{token[0]}" if token[0] and is_plain and not token["minus"] else token[0]

    asked = _TOKEN.sub(changed, text[:MOST_CHARACTERS].strip())
    asked = re.sub(
        r"text:\w+(?: text:\w+)+(?!\S)", lambda run: f"text:({run[0].replace('text:', '')})", asked
    )
    return "" if needs_texts(parse_query(text)) or asked == text.strip() else asked


def clause(field: str, value: str) -> str:
    """The part of a query that asks for this value."""
    value = " ".join(re.sub(r'["“”]', " ", value).split())
    return f"{field}:{value}" if re.fullmatch(r"[\w.]+|[\d-]+", value) else f'{field}:"{value}"'


def swapped(query: Query, old: Words, new: Words) -> Query:
    if isinstance(query, AllOf | AnyOf):
        return replace(query, parts=tuple(swapped(part, old, new) for part in query.parts))
    return new if query is old else query


class _QueryParser:
    def __init__(self, text: str, is_open: bool) -> None:
        self._tokens = (match for match in _TOKEN.finditer(text) if match[0])
        self._is_open = is_open
        # Counted apart, so that a filter after a pasted paragraph still applies.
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


@lru_cache(maxsize=64)  # each typed letter parses the words before it again
def _runs(text: str, quoted: bool) -> list[tuple[tuple[str, ...], bool]]:
    """Runs of words, and whether they must stand together, as Chinese characters must."""
    if text.isascii() and text.isalpha():
        return [((text.lower(),), quoted)]
    readable = plain_line(text)
    runs = [readable] if quoted else re.split(_UNSPACED_RUN, readable)
    return [(tuple(words(run)), quoted or place % 2 == 1) for place, run in enumerate(runs)]


def all_of(parts: list[Query]) -> Query:
    """Neighbouring plain words become one run, so that they can score for standing together."""
    joined: list[Query] = []
    for part in (
        one for outer in parts for one in (outer.parts if isinstance(outer, AllOf) else (outer,))
    ):
        last = joined[-1] if joined else None
        if isinstance(part, Words) and isinstance(last, Words) and _is_same_run(last, part):
            joined[-1] = Words(last.words + part.words, part.field, prefix=part.prefix)
        else:
            joined.append(part)
    return joined[0] if len(joined) == 1 else AllOf(tuple(joined))


def _is_same_run(one: Words, other: Words) -> bool:
    return one.field == other.field and not (one.together or other.together)
