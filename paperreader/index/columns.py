"""The papers' plain facts as arrays indexed by row, for one revision of the library."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from paperreader.index.arrays import Integers, Mask, Scores
from paperreader.index.programme import Programme
from paperreader.store.papers import Column, Papers


def current_rows(rows: Integers, indexed: Integers, revisions: Integers) -> Integers:
    """Return the rows that still have the revision at which they were `indexed`."""
    known = rows < len(revisions)
    return rows[known].compress(revisions[rows[known]] == indexed[known])


class Columns:
    """Each fact that a search filters or sorts by, as an array. Each is read at its first use."""

    def __init__(self, papers: Papers) -> None:
        self._papers = papers
        self.revision = papers.revision()
        rows, revisions = papers.column("revision")
        self.size = max(rows, default=0) + 1
        self.count = len(rows)
        self.revisions: Integers = np.zeros(self.size, np.int64)
        self.revisions[rows] = revisions
        self.exists: Mask = self.revisions > 0

    def mask(self, rows: Any) -> Mask:
        """Return an array that is true at these rows."""
        mask = np.zeros(self.size, np.bool_)
        rows = np.asarray(rows, np.intp)
        mask[rows[rows < self.size]] = True
        return mask

    def _spread(self, rows: list[int], values: Any, missing: float, kind: type) -> NDArray[Any]:
        # Another process may have added rows since this revision was read.
        column: NDArray[Any] = np.full(max(self.size, max(rows, default=0) + 1), missing, kind)
        column[rows] = values
        return column[: self.size]

    def _numbers(self, name: Column) -> NDArray[np.float64]:
        return self._spread(*self._papers.column(name), np.nan, np.float64)

    def _coded(self, name: Column) -> tuple[list[str], Integers]:
        """Return a column's distinct values, and each row's place among them, or -1."""
        rows, values = self._papers.column(name)
        codes = {value: code for code, value in enumerate(dict.fromkeys(values))}
        return list(codes), self._spread(rows, [codes[value] for value in values], -1, np.int32)

    @cached_property
    def rating(self) -> NDArray[np.float64]:
        return self._numbers("rating")

    @cached_property
    def year(self) -> NDArray[np.float64]:
        return self._numbers("year")

    @cached_property
    def has_code(self) -> Mask:
        found: Mask = self._numbers("has_code") == 1
        return found

    @cached_property
    def has_translation(self) -> Mask:
        return self.mask(self._papers.column("has_translation")[0])

    @cached_property
    def is_new(self) -> Mask:
        return self.mask(list(self._papers.newest()))

    @cached_property
    def is_from_inbox(self) -> Mask:
        return self.mask(self._papers.from_inbox())

    @cached_property
    def added(self) -> NDArray[np.float64]:
        return self._numbers("added")

    @cached_property
    def programme(self) -> Programme:
        return Programme(self._papers.programme())

    @cached_property
    def decisions(self) -> tuple[list[str], Integers]:
        return self._coded("decision")

    @cached_property
    def areas(self) -> tuple[list[str], Integers]:
        return self._coded("area")

    @cached_property
    def editions(self) -> tuple[list[str], Integers]:
        return self._coded("edition")

    @cached_property
    def by_rating(self) -> Scores:
        return (np.nan_to_num(self.rating, nan=-1) + 1).astype(np.float32)

    @cached_property
    def by_title(self) -> Scores:
        rows = self._papers.rows_by_title()
        return self._spread(rows, np.arange(len(rows), 0, -1), 0, np.float32)

    @cached_property
    def by_added(self) -> Scores:
        batches = np.unique(np.nan_to_num(self.added), return_inverse=True)[1]
        return batches.astype(np.float32)
