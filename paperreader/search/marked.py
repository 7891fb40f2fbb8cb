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


@lru_cache(maxsize=4096)
def _searchable(text: str) -> tuple[str, str]:
    return f" {' '.join(terms(text))} ", f" {' '.join(words(text))}"


class Marked:
    def __init__(self, marks: Mapping[int, Marks], columns: Columns) -> None:
        self.marks, self.columns = marks, columns
        self._masks: dict[str, Mask] = {}
        # A list for each recent key, to hold its value.
        self._slot: Callable[[Hashable], list[Any]] = lru_cache(maxsize=32)(lambda _key: [])
        # By writing and tags, since thousands of papers may have been given the same.
        self._written: dict[tuple[str, tuple[str, ...]], list[int]] = {}
        for row, one in marks.items():
            if (one.note or one.tags or one.highlights) and row < columns.size:
                self._written.setdefault((one.writing, one.tags), []).append(row)

    def cached(self, key: Hashable, compute: Callable[[], T]) -> T:
        """For the parts of a query, which the next typed letter asks for again."""
        slot: list[T] = self._slot(key)
        if not slot:
            slot.append(compute())
        return slot[0]

    def _rows(self, test: Callable[[str, tuple[str, ...]], object]) -> list[int]:
        return list(chain.from_iterable(rows for key, rows in self._written.items() if test(*key)))

    def having(self, flag: str) -> Mask:
        """The papers for which that attribute of Marks is true, such as "bookmarked"."""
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
        """Papers with this tag, or with any."""
        wanted = tag and tag.casefold().removeprefix("#")
        return self.columns.mask(
            self._rows(lambda _, tags: any(wanted in (None, one.casefold()) for one in tags))
        )

    @cached_property
    def colleagues(self) -> list[str]:
        return sorted({other.name for marks in self.marks.values() for other in marks.others})

    def of_colleague(self, name: str) -> Mask:
        """By their whole name; or, if that is nobody's, by its start."""
        names = [one for one in self.colleagues if fold(one) == fold(name)]
        names = names or [one for one in self.colleagues if fold(one).startswith(fold(name))]
        found = (
            row for row, one in self.marks.items() if one.others and any(map(one.other, names))
        )
        return self.columns.mask(list(found))

    def hits(self, run: Terms, prefix: str | None, with_tags: bool) -> Hits:
        if not self._written:
            return NO_HITS
        stems, start = f" {' '.join(run)} ", f" {prefix}"

        def has_words(note: str, tags: tuple[str, ...]) -> bool:
            stemmed, spelt = _searchable(" ".join((note, *tags)) if with_tags else note)
            return stems in stemmed or bool(prefix and start in spelt)

        rows = self._rows(has_words)
        return Hits(np.array(rows, np.int32), np.full(len(rows), 0.7, np.float32))

    @cached_property
    def by_bookmarking(self) -> Scores:
        """By row: higher for a later bookmark, and 0 for none."""
        rows = sorted(bookmarked_rows(self.marks), key=lambda row: self.marks[row].bookmarked_at)
        order = np.zeros(max(self.columns.size, max(rows, default=0) + 1), np.float32)
        order[rows] = np.arange(1, len(rows) + 1)
        return order
