"""The user's marks in searchable form. They are read from the store, so they need no indexing."""

from collections.abc import Callable, Hashable, Mapping
from functools import cached_property, lru_cache
from itertools import chain
from typing import Any, TypeVar

import numpy as np

from paperreader.domain.marks import Marks, bookmarked_rows
from paperreader.index.acronyms import Terms
from paperreader.index.arrays import Mask, Scores
from paperreader.index.columns import Columns
from paperreader.index.segment import NO_HITS, Hits
from paperreader.text.folding import fold, words
from paperreader.text.terms import terms

T = TypeVar("T")
_NOTE_WEIGHT = 0.7


@lru_cache(maxsize=4096)
def _searchable(text: str) -> tuple[str, str]:
    return f" {' '.join(terms(text))} ", f" {' '.join(words(text))}"


class Marked:
    """A snapshot of the user's marks, as masks over the rows of the index."""

    def __init__(self, marks: Mapping[int, Marks], columns: Columns) -> None:
        self.marks = marks
        self.columns = columns
        self._masks: dict[str, Mask] = {}
        # Each recent key gets a list, which holds its value once that is computed.
        self._slot: Callable[[Hashable], list[Any]] = lru_cache(maxsize=32)(lambda _key: [])
        # Rows are grouped by their text and tags, because thousands of papers may share them.
        self._written: dict[tuple[str, tuple[str, ...]], list[int]] = {}
        for row, mark in marks.items():
            if (mark.note or mark.tags or mark.highlights) and row < columns.size:
                self._written.setdefault((mark.writing, mark.tags), []).append(row)

    def cached(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Remember the result for one part of a query, which the next keystroke asks for again."""
        slot: list[T] = self._slot(key)
        if not slot:
            slot.append(compute())
        return slot[0]

    def _rows(self, test: Callable[[str, tuple[str, ...]], object]) -> list[int]:
        return list(chain.from_iterable(rows for key, rows in self._written.items() if test(*key)))

    def having(self, flag: str) -> Mask:
        """Return the papers for which this attribute of Marks, such as "bookmarked", is true."""
        if flag not in self._masks:
            rows = [row for row, marks in self.marks.items() if getattr(marks, flag)]
            self._masks[flag] = self.columns.mask(rows)
        return self._masks[flag]

    @cached_property
    def shown(self) -> Mask:
        return self.columns.exists & ~self.having("dismissed")

    @cached_property
    def tags(self) -> list[str]:
        return sorted({tag for _, tags in self._written for tag in tags})

    def tagged(self, tag: str | None) -> Mask:
        """Return the papers with this tag, or with any tag if it is None."""
        wanted = tag and tag.casefold().removeprefix("#")
        return self.columns.mask(
            self._rows(lambda _, tags: any(wanted in (None, name.casefold()) for name in tags))
        )

    @cached_property
    def colleagues(self) -> list[str]:
        return sorted({other.name for marks in self.marks.values() for other in marks.others})

    def of_colleague(self, name: str) -> Mask:
        """Return the papers that a colleague marked.

        If nobody has this name, treat it as a prefix.
        """
        names = [known for known in self.colleagues if fold(known) == fold(name)]
        names = names or [known for known in self.colleagues if fold(known).startswith(fold(name))]
        shared = ((row, marks) for row, marks in self.marks.items() if marks.others)
        return self.columns.mask([row for row, marks in shared if any(map(marks.other, names))])

    def hits(self, run: Terms, prefix: str | None, with_tags: bool) -> Hits:
        """Return the papers whose notes, and optionally tags, contain these terms or the prefix."""
        if not self._written:
            return NO_HITS
        stems, start = f" {' '.join(run)} ", f" {prefix}"

        def has_words(note: str, tags: tuple[str, ...]) -> bool:
            stemmed, spelt = _searchable(" ".join((note, *tags)) if with_tags else note)
            return stems in stemmed or bool(prefix and start in spelt)

        rows = self._rows(has_words)
        return Hits(np.array(rows, np.int32), np.full(len(rows), _NOTE_WEIGHT, np.float32))

    @cached_property
    def by_bookmarking(self) -> Scores:
        """A sort key for each row: higher for a later bookmark, and 0 for none."""
        rows = sorted(bookmarked_rows(self.marks), key=lambda row: self.marks[row].bookmarked_at)
        order = np.zeros(max(self.columns.size, max(rows, default=0) + 1), np.float32)
        order[rows] = np.arange(1, len(rows) + 1)
        return order
