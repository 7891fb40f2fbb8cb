"""The citations in a paper's text, each with the entry of its bibliography that it means."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from paperreader.domain.document import Block
from paperreader.text.bibliography import LABEL, YEAR, family_name, ids_in, title_in
from paperreader.text.folding import squeezed, words
from paperreader.text.identifiers import Kind, forum_url

_BRACKETS = re.compile(r"[\[［]([^\[\]［］]{1,200})[\]］]")
_RAISED = re.compile(r"(?:(?<=[a-z]{3})|(?<=[a-z)][.,]))(?:[⁰¹²³⁴-⁹][⁰¹²³⁴-⁹⁻]*|\^\([\d,– -]+\))")
_ROUND = re.compile(r"(?<= )(?<![Ee]q\. )(?<!quation )\(\d[\d,;– -]{0,80}\)")
_DIGITS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
_IN_BRACKETS = re.compile(r"(\d{1,4})(?: ?[–-] ?(\d{1,4}))?(?![\w.])|[A-Za-z][\w+⁺]*(?: \d\d\w?)?")
_NAME = r"[^\W\d_a-z][\w'’-]+"
# What stands before a year: "Lee et al.,", "Lee and Wu (" or "Lee, Wu, and Li".
_AUTHORS = re.compile(
    rf"({_NAME})(?:(?P<many> et\.? al\.?|(?:, {_NAME}){{1,4}},? (?:and|&) {_NAME})"
    rf"|,? (?:and|&) (?:[a-z]{{2,3}} ){{0,2}}(?:{_NAME} )?(?P<second>{_NAME}))?"
    r"(?:['’]s)?,? ?[(\[]?$"
)
_MORE_LETTERS = re.compile(r"[,;] ?([a-z])(?=[,;)\]])")
_LONGEST_RANGE = 30
_CITING = ("paragraph", "item", "caption", "footnote")


class Citation(NamedTuple):
    """A place in a block's text that cites one reference."""

    start: int
    end: int
    # The number of its entry's block.
    entry: int


class CitedWork(NamedTuple):
    """An entry of a list of references."""

    # Its entry, as printed.
    text: str
    # If it is in the library.
    row: int | None = None
    # How many papers cite it.
    citing: int = 1

    @property
    def link(self) -> str:
        """The id or link by which it can be added, or "" if the entry has none."""
        for kind, id in ids_in(self.text):
            return forum_url(id) if kind is Kind.OPENREVIEW else id
        return ""


class Bibliography:
    """Matches a paper's citations with its references. `cited_in` gives those of one block."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        self._blocks = blocks
        self.entries = [number for number, block in enumerate(blocks) if block.kind == "reference"]
        self.cited_in = lru_cache(maxsize=None)(self._cited_in)

    @cached_property
    def _by_label(self) -> dict[str, int]:
        labels = ((LABEL.match(self._blocks[number].text), number) for number in self.entries[::-1])
        return {squeezed(label[1] or label[2]): number for label, number in labels if label}

    @cached_property
    def _by_author(self) -> dict[tuple[str, str], list[int]]:
        """By the first author's family name, and by each year that an entry has."""
        found: dict[tuple[str, str], list[int]] = {}
        for number in self.entries:
            text = self._blocks[number].text
            for year in dict.fromkeys(map("".join, YEAR.findall(text))):
                found.setdefault((family_name(text), year), []).append(number)
        return found

    @cached_property
    def _notation(self) -> re.Pattern[str]:
        """The form of citation that names most entries.

        The others number footnotes or equations.
        """
        text = " ".join(block.text for block in self._blocks if block.kind == "paragraph")

        def named(notation: re.Pattern[str]) -> int:
            return len({citation.entry for citation in self._by_labels(text, notation)})

        if named(_BRACKETS) * 4 > len(self.entries):
            return _BRACKETS
        best = max((_RAISED, _ROUND), key=named)
        return best if named(best) * 2 > len(self.entries) else _BRACKETS

    def _cited_in(self, number: int) -> list[Citation]:
        block = self._blocks[number]
        if block.kind not in _CITING or not self.entries:
            return []
        found = [*self._by_labels(block.text, self._notation)] if self._by_label else []
        return sorted(found or self._by_names(block.text))

    def _by_labels(self, text: str, notation: re.Pattern[str]) -> Iterator[Citation]:
        for group in notation.finditer(text):
            before = text[max(0, group.start() - 2) : group.start()]
            if before.strip() in ("∈", "×", "=") or group[0].startswith(("[0", "[−")):
                continue  # an interval
            for found in _IN_BRACKETS.finditer(group[0].translate(_DIGITS)):
                first, last = int(found[1] or 0), int(found[2] or found[1] or 0)
                labels = (
                    map(str, range(first, last + 1)[:_LONGEST_RANGE])
                    if found[1]
                    else [squeezed(found[0])]
                )
                start, end = (group.start() + edge for edge in found.span())
                yield from (
                    Citation(start, end, self._by_label[label])
                    for label in labels
                    if label in self._by_label
                )

    def _by_names(self, text: str) -> Iterator[Citation]:
        authors, last_end = None, 0
        for year in YEAR.finditer(text):
            # A year may follow another, as in "Lee et al., 2020; 2021".
            is_next = authors and re.fullmatch(r"[,;] ?", text[last_end : year.start()])
            authors = (
                authors
                if is_next
                else _AUTHORS.search(text, max(0, year.start() - 80), year.start())
            )
            last_end, letters = year.end(), [(year[2], year.end())]
            while year[2] and (more := _MORE_LETTERS.match(text, last_end)):
                letters.append((more[1], last_end := more.end()))
            for letter, end in letters if authors else ():
                if authors and (entry := self._entry(authors, year[1] + letter)) is not None:
                    yield Citation(authors.start(), end, entry)

    def _entry(self, authors: re.Match[str], year: str) -> int | None:
        """Return the entry of these authors and this year, or None if it could be either of two."""
        found = self._by_author.get((squeezed(authors[1]), year), [])
        if found[1:]:
            found = [
                candidate for candidate in found if _fits(authors, self._blocks[candidate].text)
            ]
        return found[0] if len(found) == 1 else None


def _fits(authors: re.Match[str], entry: str) -> bool:
    """Whether an entry has as many authors as the citation implies."""
    names = entry.partition(title_in(entry) or "\n")[0]
    people = len(re.split(r",? (?:and|&) |, (?![A-Z]\.)| et al", names))
    if authors["second"]:
        return people == 2 and words(authors["second"])[-1] in words(names)
    return people > 2 or "et al" in names if authors["many"] else people == 1
