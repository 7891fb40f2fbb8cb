"""Removes text that is not part of a query's subject, such as "find me recent papers about"."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import chain

from paperreader.search.query import MOST_CHARACTERS, prose_spans
from paperreader.text.folding import words

_PARAGRAPH_WORDS = 30
_QUOTE = re.compile('["“”]')
_QUOTE_OR_MINUS = re.compile(r'["“”]|(?<=[\s(])-')
_WRITINGS = frozenset(words("papers publications articles literature preprints"))
# A frame is the opening of a request. It has one of the _HEADS, and ends in one of the _LINKS.
_HEADS = _WRITINGS | frozenset(
    words(
        "paper publication article work works research researches study studies survey surveys "
        "overview advances progress developments results trends approaches methods techniques "
        "new latest happening art anything something everything stuff things reading references "
        "looking searching interested know tell read written published done up"
    )
)
_LINKS = frozenset(
    words(
        "about on in into of for regarding concerning around with to that which where using "
        "covering discussing studying addressing exploring involving"
    )
)
_FILLERS = frozenset(
    words(
        "a an the any some all more few good best top key important interesting relevant related "
        "recent recently newest current existing prior previous state i m d am we me us you s "
        "what whats which who is are was there has have been do does can could would like want "
        "need please find show list give get search look recommend suggest see learn out going "
        "help this year dealing deal focused focusing focus topic subject field area"
    )
)
_ORDERS = frozenset(words("find show list give get recommend suggest"))
_OPENERS = _ORDERS | frozenset(words("please me us all any some the recent latest newest"))
_DEFINITIONS = ([["what"], ["is"]], [["what"], ["are"]])
# These verbs may follow a frame that ends in "that" or "which".
_VERBS = frozenset(words("use uses study studies discuss discusses explore explores cover address"))
_CLOSERS = frozenset(words("please thanks"))
_words = lru_cache(maxsize=64)(words)  # Each keystroke asks again for the earlier words.


def unframed(text: str, is_term: Callable[[Sequence[str]], bool]) -> str:
    """Return the query without the polite or framing words around its subject.

    `is_term` says whether papers use some words as a phrase, such as "scientific papers".
    """
    spans = prose_spans(text)
    pieces = [_words(text[start:end]) for start, end in spans]
    first, last = _frame_end(pieces), len(pieces)
    while last > first + 1 and _CLOSERS.issuperset(pieces[last - 1]):
        last -= 1
    ending = [word for piece in pieces[first:last] for word in piece][-2:]
    if last > first + 1 and _WRITINGS.issuperset(pieces[last - 1]) and not is_term(ending):
        last -= 1
    if not first and _asks_for_definition(pieces):
        first = 2
    elif not first and (_is_command(pieces) or last < len(pieces)):
        while first < last - 1 and _OPENERS.issuperset(pieces[first]):
            first += 1
    if not any(pieces[first:last]) or (first, last) == (0, len(pieces)):
        return text
    for start, end in reversed([*spans[:first], *spans[last:]]):
        text = text[:start] + text[end:].removeprefix(" ")
    return text.rstrip("?") + " " if text.endswith("?") else text


def _is_command(pieces: list[list[str]]) -> bool:
    """Whether the text starts like "show me"."""
    return len(pieces) > 2 and pieces[1] in (["me"], ["us"]) and _ORDERS.issuperset(pieces[0])


def _asks_for_definition(pieces: list[list[str]]) -> bool:
    """Whether the text is "what is" or "what are", followed only by a subject."""
    rest = chain.from_iterable(pieces[2:])
    return pieces[:2] in _DEFINITIONS and (_FILLERS | _LINKS).isdisjoint(rest)


def unquoted(text: str) -> str:
    """Remove the quotes and dashes inside a pasted paragraph, where they are not query syntax."""
    pieces = text[:MOST_CHARACTERS].split()
    spans = prose_spans(text)
    if len(pieces) < _PARAGRAPH_WORDS or not spans:
        return text
    # An unclosed quote would turn all the rest into a phrase.
    is_open = len(_QUOTE.findall(text[:MOST_CHARACTERS])) % 2
    start, end = spans[0][1], len(text) if is_open else spans[-1][0]
    return text[:start] + _QUOTE_OR_MINUS.sub(" ", text[start:end]) + text[end:]


def _frame_end(pieces: list[list[str]]) -> int:
    """Return how many of the first pieces belong to the frame."""
    end, has_head = 0, False
    for place, piece in enumerate(pieces):
        if len(piece) == 1 and piece[0] in _LINKS and has_head:
            end, has_head = place + 1, False
        elif (
            place == end > 0
            and pieces[place - 1][:1] in (["that"], ["which"])
            and _VERBS.issuperset(piece)
        ):
            end += 1
        elif not all(word in _HEADS or word in _LINKS or word in _FILLERS for word in piece):
            break
        elif not _HEADS.isdisjoint(piece):
            has_head = True
    return end
