"""Chinese words as English: the terms that papers use, and else a dictionary's."""

from collections.abc import Callable
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from paperreader.search import dictionary
from paperreader.system.settings import ASSETS

_LONGEST = 12
# In a cut. One word of the dictionary is likelier than two terms.
_TERM_COST, _WORD_COST, _UNKNOWN_COST = 2, 3, 6
_MOST_SENSES = 2
NEGATION = ("not",)


class Gloss(NamedTuple):
    chinese: str
    # The usual one first. Empty for grammar and framing; None if no English is known.
    english: tuple[str, ...] | None
    is_everyday: bool = False


@cache
def _glossary() -> dict[str, tuple[str, ...]]:
    entries: dict[str, tuple[str, ...]] = {}
    for line in (ASSETS / "glossary-zh.txt").read_text("utf-8").splitlines():
        spellings, _, english = line.partition("#")[0].partition("=")
        terms = tuple(filter(None, map(str.strip, english.split(","))))
        entries |= dict.fromkeys(spellings.split(), terms)
    return entries


def glosses(text: str, is_used: Callable[[str], bool] = lambda _: True) -> list[Gloss]:
    """Of an everyday word's senses, those that papers use are taken."""

    def term(word: str) -> Gloss | None:
        return Gloss(word, _glossary()[word]) if word in _glossary() else None

    def any_word(word: str) -> Gloss | None:
        is_fragment = len(word) == 1 and word != text  # it has too many senses to tell
        is_grammar = all(_glossary().get(one) in ((), NEGATION) for one in word)  # as 中的 is
        if (found := term(word)) or is_fragment or is_grammar:
            return found
        if (senses := dictionary.senses(word)) is None:
            return None
        english = [*filter(is_used, senses)][:_MOST_SENSES] or senses[:1]
        return Gloss(word, tuple(english) or None, is_everyday=True)

    found = _cut(text := dictionary.simplified(text), term)
    # Two characters that stand alone may be one word.
    has_pair = any(len(one.chinese + other.chinese) == 2 for one, other in pairwise(found))
    if has_pair or any(one.english is None for one in found):
        found = _cut(text, any_word)
    return found


def _cut(text: str, look_up: Callable[[str], Gloss | None]) -> list[Gloss]:
    """Into the fewest words, so that the longest matches win."""
    best: list[tuple[int, list[Gloss]]] = [(0, [])]
    for end in range(1, len(text) + 1):
        cost, before = best[-1]
        options = [(cost + _UNKNOWN_COST, before, Gloss(text[end - 1], None))]
        for start in range(max(0, end - _LONGEST), end):
            if gloss := look_up(text[start:end]):
                cost, before = best[start]
                cost += _WORD_COST if gloss.is_everyday else _TERM_COST
                options.append((cost, before, gloss))
        cost, before, gloss = min(options, key=lambda option: option[0])
        best.append((cost, [*before, gloss]))
    return best[-1][1]
