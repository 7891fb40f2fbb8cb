"""Applying a change to the papers, and logging it. New and replayed changes take the same way."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from paperreader.domain.marks import UNMARKED, Marks
from paperreader.domain.paper import Paper
from paperreader.domain.records import Record
from paperreader.store import Store
from paperreader.store.deleted import Deleted
from paperreader.store.identity import Identity
from paperreader.store.log import actions
from paperreader.store.log.actions import AddSource, Arrival, MarkAction, Use
from paperreader.store.log.change import Change
from paperreader.store.log.marks import dated, with_changes
from paperreader.store.matching.list_entries import ListEntryMatcher, Match
from paperreader.store.matching.matcher import Matcher
from paperreader.store.merging import merged
from paperreader.store.records import SourcedRecord
from paperreader.store.writer import Outcome, PaperWriter


@dataclass
class Applied:
    """What became of a record."""

    row: int
    outcome: Outcome
    # The papers that it was merged with, by row, as they were before.
    joined: dict[int, Paper] = field(default_factory=dict)
    remark: str = ""
    is_key_refused: bool = False


class Applier:
    """Applies the changes of one import, whose records are matched with each other in mind.

    It works inside its caller's transaction, and the caller advances the marks' revision.
    """

    def __init__(
        self, store: Store, row_for: Callable[[Change], int | None] = lambda _: None
    ) -> None:
        """`row_for` may choose the row of a paper that a record makes."""
        self._store = store
        self._row_for = row_for
        self._writer = PaperWriter(store)
        self._made: set[int] = set()
        self._met: set[int] = set()
        self._matcher = Matcher(store)
        self._list_matcher = ListEntryMatcher(store, self._made)
        # The fingerprint of the title that each origin has given to each row.
        self._titles: dict[tuple[str, int], int] = {}

    def apply_source(
        self, change: Change, source: AddSource, given: SourcedRecord
    ) -> Applied | None:
        """Add or merge `given`, which is the record of the change's action, `source`.

        Returns None if it is only part of a record, and its paper is not here.
        """
        is_imported = source.arrival is Arrival.IMPORTED
        repeated = self._store.records.repeated_in(change) if is_imported else None
        # What an origin has said before is no news, so it overrules nothing.
        applied = (
            Applied(repeated, Outcome.UNCHANGED) if repeated else self._add(change, source, given)
        )
        if applied is None:
            return None
        paper, row = given.record.paper, applied.row
        has_more = bool(paper.key) and self._take_key(change, source, paper.key, applied)
        # Our own tables bring their marks back each time. A note in a bibliography comes once.
        is_spent = source.arrival is Arrival.KEPT or (repeated and paper.source_reference.originals)
        if paper.marks != UNMARKED and not is_spent:
            has_more |= self._take_marks(source, dated(paper.marks, change), row)
        if applied.outcome is Outcome.ADDED:
            change = change._replace(made_row=row)
        elif has_more:
            applied.outcome = Outcome.UPDATED
        if given.identity.title:
            self._titles[given.origin, row] = given.identity.title
        self._met.add(row)
        self._store.log.write(change, row)
        return applied

    def apply(self, change: Change, row: int) -> bool:
        """Apply any other change to its paper. Returns False if its key is another paper's."""
        store = self._store
        store.log.write(change, row)
        match action := change.action:
            case actions.UseKey():
                return store.keys.apply(change, action, row)
            case actions.AddAlias(kind, alias, is_main):
                self._writer.add_aliases(row, [(kind, alias)])
                if is_main:
                    self._writer.set_id(row, (kind, alias))
            case actions.AttachPdf(digest):
                store.traces.add(row, [digest])
            case actions.Correct():
                self._correct(row, store.records.of_action(action))
            case actions.AddFingerprints(fingerprints):
                self._writer.add_fingerprints(row, fingerprints)
                store.traces.add(row, fingerprints)
            case actions.Remove():
                self._writer.remove([row])
            case _ if isinstance(action, MarkAction):
                store.marks.put(row, with_changes(store.marks.of(row), [change]))
        return True

    def _add(self, change: Change, source: AddSource, given: SourcedRecord) -> Applied | None:
        """Merge a record into the papers that it matches, or else make a new paper of it."""
        rows, matched, remark = self._match(source.arrival, given)
        identity, papers = matched.identity, self._store.papers
        if rows:
            joined, overrule = papers.by_row(rows), source.arrival is not Arrival.RESTORED
            if given.record.is_list_entry:  # a mistyped number must not lead other records here
                identity = identity._replace(events=())
            outcome = self._writer.merge(rows, matched.sourced, identity, overrule)
            applied = Applied(rows[0], outcome, joined, remark)
        elif source.is_part:
            return None
        else:
            row = self._row_for(change) or papers.next_row()
            self._writer.add(row, matched.sourced, identity, change.time)
            self._made.add(row)
            applied = Applied(row, Outcome.ADDED, remark=remark)
        traces = [*given.identity.traces(), given.record.paper.url, *self._list_matcher.take_near()]
        self._store.traces.add(applied.row, traces)
        return applied

    def _match(self, arrival: Arrival, given: SourcedRecord) -> Match:
        if arrival is Arrival.MIGRATED:
            return Match([], given)
        if given.record.is_list_entry:
            return self._list_matcher.of_entry(given, otherwise=self._matches)
        rows = self._matches(given)
        if arrival is Arrival.RESTORED:  # what was two papers in the backup stays two
            return Match([row for row in rows if row not in self._met], given)
        return Match(rows, given) if rows else self._list_matcher.filled_by(given)

    def _matches(self, given: SourcedRecord) -> list[int]:
        title = given.identity.title

        def may_match(row: int) -> bool:
            """One file does not list one paper under two titles."""
            return not title or self._titles.get((given.origin, row), title) == title

        return self._matcher.rows(given.record.paper, given.identity, may_match)

    def _take_key(self, change: Change, source: AddSource, key: str, applied: Applied) -> bool:
        """Let a record's own key name its paper, if it can. Returns whether that is new."""
        was_known = self._store.papers.find(key) == applied.row
        use = Use.FILED if source.is_filed else Use.FIXED
        applied.is_key_refused = not self._store.keys.adopt(
            applied.row, key, use, not change.parcel
        )
        if was_known or applied.is_key_refused:
            return False
        self._writer.touch(applied.row)
        return True

    def _take_marks(self, source: AddSource, theirs: Marks, row: int) -> bool:
        """Join a record's marks with its paper's. Returns whether that added any."""
        ours = self._store.marks.of(row)
        if source.revives_nothing:
            theirs = Deleted(self._store.log.of_row(row)).taken_from(theirs, ours)
        is_older = source.arrival is Arrival.RESTORED
        joined = theirs.joined_with(ours) if is_older else ours.joined_with(theirs)
        self._store.marks.put(row, joined)
        return joined != ours

    def _correct(self, row: int, given: SourcedRecord) -> None:
        """Merge a correction. The paper is then also found by its new title and by typed links."""
        typed = given.record.paper
        corrected = merged(self._store.papers.sourced(row), given.sourced).paper
        known_as = replace(corrected, id="", url=typed.url, pdf_url=None, doi=typed.doi)
        identity = Identity.of(Record(known_as))
        self._writer.merge([row], given.sourced, identity)
        self._store.traces.add(row, [*identity.traces(), typed.url])
