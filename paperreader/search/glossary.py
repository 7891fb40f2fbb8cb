"""Translates Chinese words to English, with a glossary of research terms and a dictionary."""

from collections.abc import Callable
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from paperreader.search import dictionary
from paperreader.system.settings import ASSETS

_LONGEST = 12
# These costs rank the ways to split a text. One dictionary word is likelier than two terms.
_TERM_COST, _WORD_COST, _UNKNOWN_COST = 2, 3, 6
_MOST_SENSES = 2
NEGATION = ("not",)


class Gloss(NamedTuple):
    """A Chinese word with its English translations."""

    chinese: str
    # The usual translation is first. It is empty for grammar and framing words, and None if
    # unknown.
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
    """Split Chinese text into words and translate each.

    Of an everyday word's senses, prefer those that papers use.
    """

    def term(word: str) -> Gloss | None:
        return Gloss(word, _glossary()[word]) if word in _glossary() else None

    def any_word(word: str) -> Gloss | None:
        is_fragment = len(word) == 1 and word != text  # One character has too many senses.
        # An example is 中的.
        is_grammar = all(_glossary().get(char) in ((), NEGATION) for char in word)
        if (found := term(word)) or is_fragment or is_grammar:
            return found
        if (senses := dictionary.senses(word)) is None:
            return None
        english = [*filter(is_used, senses)][:_MOST_SENSES] or senses[:1]
        return Gloss(word, tuple(english) or None, is_everyday=True)

    found = _segmented(text := dictionary.simplified(text), term)
    # Two characters that stand alone may be one word.
    has_pair = any(len(left.chinese + right.chinese) == 2 for left, right in pairwise(found))
    if has_pair or any(gloss.english is None for gloss in found):
        found = _segmented(text, any_word)
    return found


def _segmented(text: str, look_up: Callable[[str], Gloss | None]) -> list[Gloss]:
    """Split the text at the lowest cost, so that the longest matches win."""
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
