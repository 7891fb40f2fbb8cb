"""Matching where one side is an entry of a list or a PDF's first page, and may be a little off."""

from collections.abc import Callable, Container, Iterable
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from paperreader.domain.paper import Paper
from paperreader.domain.records import Trust
from paperreader.store import Store
from paperreader.store.identity import Identity, clashing_kinds
from paperreader.store.matching.evidence import (
    details_clash,
    is_on_page,
    share_no_author,
    signs_differ,
    titles_alike,
)
from paperreader.store.matching.matcher import MOST_CANDIDATES
from paperreader.store.matching.titles import TitleIndex, is_revision
from paperreader.store.records import SourcedRecord
from paperreader.text.folding import squeezed, words
from paperreader.text.identifiers import Kind

# A shorter title may be a nickname, or that of several papers.
_FULL_TITLE = 4


class Match(NamedTuple):
    rows: list[int]
    # Without any link that turned out to be another paper's.
    given: SourcedRecord
    remark: str = ""


def _without_links(given: SourcedRecord) -> SourcedRecord:
    bare = replace(given.record.paper, id="", url=None, pdf_url=None, doi=None)
    return replace(given, record=given.record._replace(paper=bare, events=()))


class ListEntryMatcher:
    def __init__(self, store: Store, made: Container[int]) -> None:
        """`made` are the rows that this import has made so far. It has none under two titles."""
        self._store, self._papers, self._made = store, store.papers, made
        self._attachments, self._records = store.attachments, store.records
        self._near: list[int] = []

    def take_near(self) -> list[str]:
        """The ids of the papers whose titles were found to be near one, since the last call."""
        rows, self._near = self._near, []
        return list(self._papers.ids(rows).values()) if rows else []

    def of_entry(
        self, given: SourcedRecord, otherwise: Callable[[SourcedRecord], list[int]]
    ) -> Match:
        new, identity = given.record.paper, given.identity
        linked = self._linked(new, identity)
        if given.record.is_first_page and (match := self._of_first_page(given, linked, otherwise)):
            return match
        if not new.source_title:
            return Match(list(linked)[:1] or otherwise(given), given)
        for row, old in linked.items():
            if not old.source_title:
                return Match([*self._named(new, identity, self._all_titles), row], given)
            if (
                titles_alike(new, old)
                or min(len(words(one.title)) for one in (new, old)) < _FULL_TITLE
            ):
                return Match([row], given)
        if linked:
            return self._despite_link(given, linked)
        rows = self._named(new, identity, self._all_titles) or otherwise(given)[:1]
        return Match(rows, given, self._retitling(new, rows))

    def filled_by(self, given: SourcedRecord) -> Match:
        """The paper that only a list has named, if this record is of it."""
        new, identity = given.record.paper, given.identity
        if not self._listed:
            return Match([], given)
        linked = self._linked(new, identity).items()
        rows = [
            row
            for row, old in linked
            if is_on_page(old, new) or not self._records.is_read_off_pdf(row)
        ]
        rows = [row for row in (*self._with_pdf(given), *rows) if self._is_only_listed(row)][:1]
        if new.source_title and not rows:
            rows = self._named(new, identity, self._listed_titles, self._is_only_listed)
        return Match(rows, given, self._retitling(new, rows))

    def _with_pdf(self, given: SourcedRecord) -> list[int]:
        pdfs = given.record.pdfs
        return self._attachments.rows_with(pdfs[0].digest) if pdfs else []

    def _of_first_page(
        self,
        given: SourcedRecord,
        linked: dict[int, Paper],
        otherwise: Callable[[SourcedRecord], list[int]],
    ) -> Match | None:
        """By its file or its id. None if neither is known here."""
        new, rows = given.record.paper, self._with_pdf(given)
        own = [row for row, old in linked.items() if is_on_page(new, old)]
        if own or not linked:
            return Match((rows or own)[:1], given) if rows or own else None
        unlinked, other = _without_links(given), next(iter(linked.values()))
        remark = f"{new.doi or new.id} on its first page is “{other.title}”, and is left out"
        return Match(rows[:1] or self.of_entry(unlinked, otherwise).rows, unlinked, remark)

    def _is_only_listed(self, row: int) -> bool:
        """An earlier record of this import may have filled it."""
        sql = "SELECT max(trust) FROM changes WHERE row = ?"
        return row in self._listed and self._store.database.value(sql, (row,)) == Trust.LIST

    def _despite_link(self, given: SourcedRecord, linked: dict[int, Paper]) -> Match:
        """Papers are renamed, and lists copy the link of the line above."""
        new, (row, old) = given.record.paper, next(iter(linked.items()))
        unlinked = _without_links(given)
        rows = self._named(unlinked.record.paper, unlinked.identity, self._all_titles)
        is_renamed = row not in self._made
        if rows == [row] or (not rows and is_renamed and not share_no_author(new, old)):
            return Match([row], given, f"“{new.title}” is taken for “{old.title}”, by its link")
        remark = f"the link of “{new.title}” is that of “{old.title}”, and is left out"
        return Match(rows, unlinked, remark)

    def _linked(self, new: Paper, identity: Identity) -> dict[int, Paper]:
        rows = [self._papers.find(alias) for _, alias in identity.ids]
        found = self._papers.by_row(filter(None, rows))
        # A page may be that of several papers, and a site's numbers are another site's too.
        others = [row for event in identity.events for row in self._sharing(event)]
        others += filter(None, [self._papers.find(new.url)] if new.url and not rows else [])
        for row, old in self._papers.by_row(others).items() if others else ():
            is_named = not (new.source_title and old.source_title) or titles_alike(new, old, max)
            if is_named and not details_clash(new, old):
                found[row] = old
        return found

    def _named(
        self,
        new: Paper,
        identity: Identity,
        titles: TitleIndex,
        may_be: Callable[[int], bool] = lambda _: True,
    ) -> list[int]:
        """The one paper that has this title, or else nearly."""
        same = self._possible(new, identity, filter(may_be, self._sharing(identity.title)))
        is_full = len(words(new.title)) >= _FULL_TITLE
        rows = [row for row, old in same.items() if not details_clash(new, old)]
        rows += [row for row, old in same.items() if is_full or (new.authors and old.authors)]
        if rows:
            return rows[:1]
        revised = [
            row for row in titles.near(new.title) if may_be(row) and self._is_revised(new, row)
        ]
        self._near += revised
        near = self._possible(new, identity, revised) if revised else {}
        rows = [row for row, old in near.items() if not details_clash(new, old)]
        return rows if len(rows) == 1 else []

    def _is_revised(self, new: Paper, row: int) -> bool:
        title = self._store.database.value("SELECT source_title FROM papers WHERE row = ?", (row,))
        return bool(title) and is_revision(new.title, Paper(source_title=title).title)

    def _possible(self, new: Paper, identity: Identity, rows: Iterable[int]) -> dict[int, Paper]:
        return {
            row: old
            for row, old in self._papers.by_row(rows).items()
            if clashing_kinds(identity.ids, self._papers.aliases(row)) <= {Kind.DOI}
            and not (share_no_author(new, old) or signs_differ(new, old))
        }

    def _retitling(self, new: Paper, rows: list[int]) -> str:
        for old in self._papers.at(rows) if rows else ():
            if old.source_title and squeezed(old.title) != squeezed(new.title):
                return f"“{new.title}” is taken for “{old.title}”"
        return ""

    def _sharing(self, fingerprint: int | None) -> list[int]:
        return self._papers.oldest_first(self._papers.sharing(fingerprint, MOST_CANDIDATES))

    @cached_property
    def _listed(self) -> dict[int, str]:
        """The titles of the papers that only lists have named."""
        only_listed = f"SELECT row FROM changes GROUP BY row HAVING max(trust) = {Trust.LIST}"
        return self._earlier_titles(f"WHERE row IN ({only_listed})")

    @cached_property
    def _listed_titles(self) -> TitleIndex:
        return TitleIndex(self._listed.items())

    @cached_property
    def _all_titles(self) -> TitleIndex:
        return TitleIndex(self._earlier_titles().items())

    def _earlier_titles(self, condition: str = "") -> dict[int, str]:
        found = self._store.database.all(f"SELECT row, sort_title FROM papers {condition}")
        return {row: title for row, title in found if row not in self._made}
