"""Acronyms, learnt from the places where papers spell them out."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping

from paperreader.text.folding import words
from paperreader.text.terms import term

Terms = tuple[str, ...]
_BRACKETED = re.compile(r" ?\(([A-Za-z0-9]{2,10})\)")
_SILENT_WORDS = frozenset(words("of the and for from with in on to a as via by"))
_LONGEST = 7


def definitions(text: str) -> Iterator[str]:
    """For each "long form (LF)", yield the acronym's term and the long form's, with spaces."""
    for match in _BRACKETED.finditer(text):
        short = match[1].removesuffix("s")
        if sum(map(str.isupper, short)) < 2:
            continue
        before = words(re.split(r"[.,;:()]", text[max(0, match.start() - 120) : match.start()])[-1])
        letters = short.lower().replace("2", "t")
        for count in range(2, min(_LONGEST, len(before)) + 1):
            if before[-count] not in _SILENT_WORDS and _spells(letters, before[-count:]):
                yield " ".join(map(term, [short.lower(), *before[-count:]]))
                break


def _spells(letters: str, long_form: list[str]) -> bool:
    """Whether each word gives its initial, and perhaps more of its letters, as in LoRA."""
    if not long_form:
        return not letters
    word, rest = long_form[0], long_form[1:]
    if word in _SILENT_WORDS and _spells(letters, rest):
        return True
    if letters[:1] != word[0]:
        return False
    remaining = iter(word)
    for used, letter in enumerate(letters[:3], 1):
        if letter not in remaining:
            break
        if _spells(letters[used:], rest):
            return True
    return False


class Acronyms:
    """The acronyms that the papers define, with their usual meanings."""

    def __init__(self, counts: Mapping[str, int]) -> None:
        self._meanings: dict[str, list[tuple[str, int]]] = {}
        self._acronyms: dict[str, tuple[str, int]] = {}
        totals: Counter[str] = Counter()
        for definition, count in counts.items():
            totals[definition.partition(" ")[0]] += count
        for definition, count in counts.items():
            short, _, long = definition.partition(" ")
            # A meaning that few of an acronym's papers give it would only add noise.
            if count * 4 >= totals[short]:
                self._meanings.setdefault(short, []).append((long, count))
            if count * 2 >= totals[short] and count > self._acronyms.get(long, ("", 0))[1]:
                self._acronyms[long] = short, count

    def meanings(self, short: str) -> list[Terms]:
        """Return the terms of each usual long form of an acronym."""
        return [tuple(long.split()) for long, _ in self._meanings.get(short, ())]

    def acronym(self, long: Terms) -> tuple[str, int] | None:
        """Return the usual acronym for some terms, and how many papers define it so."""
        return self._acronyms.get(" ".join(long))
