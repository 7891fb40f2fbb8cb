"""Making the papers follow a change, and logging it. A new change and a replayed one go one way."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from paperreader.domain.marks import UNMARKED, Marks
from paperreader.domain.paper import Paper
from paperreader.domain.records import Record
from paperreader.store import log
from paperreader.store.database import Database
from paperreader.store.deleted import Deleted
from paperreader.store.identity import Alias, Identity
from paperreader.store.keys import Keys, Use
from paperreader.store.log import Change, Log
from paperreader.store.marks import MarkStore, dated, with_changes
from paperreader.store.matching.list_entries import ListEntryMatcher, Match
from paperreader.store.matching.matcher import Matcher
from paperreader.store.merging import merged
from paperreader.store.papers import Papers
from paperreader.store.records import Records, SourcedRecord
from paperreader.store.traces import leave_traces
from paperreader.store.writer import Outcome, PaperWriter
from paperreader.text.identifiers import Kind


@dataclass
class Applied:
    """What became of a record."""

    row: int
    outcome: Outcome
    # By row, the papers that it was merged with, as they were.
    joined: dict[int, Paper] = field(default_factory=dict)
    remark: str = ""
    is_key_refused: bool = False


def alias_change(now: Change, alias: Alias, is_main: bool = False) -> Change:
    """`is_main` if it is the paper's id."""
    return now.setting(log.ALIAS + alias[1], {"kind": int(alias[0]), "is_main": is_main})


class Applier:
    """For the records of one import, which are matched with an eye on each other.

    It works inside its caller's transaction, and the caller advances the marks' revision.
    """

    def __init__(
        self, database: Database, row_for: Callable[[Change], int | None] = lambda _: None
    ) -> None:
        """`row_for` may give the row of a paper that a record makes."""
        self._database, self._row_for = database, row_for
        self._log, self._records = Log(database), Records(database)
        self._papers, self._writer = Papers(database), PaperWriter(database)
        self._keys, self._marks = Keys(database), MarkStore(database)
        self._made: set[int] = set()
        self._met: set[int] = set()
        self._matcher = Matcher(database)
        self._list_matcher = ListEntryMatcher(database, self._made)
        self._titles: dict[tuple[str, int], int] = {}

    def apply_source(self, change: Change, given: SourcedRecord) -> Applied | None:
        """None if it is only part of a record, and its paper is not here."""
        repeated = self._records.repeated_in(change) if change.field == log.RECORD else None
        # What an origin has said before is no news, so it overrules nothing.
        applied = Applied(repeated, Outcome.UNCHANGED) if repeated else self._store(change, given)
        if applied is None:
            return None
        paper, row = given.record.paper, applied.row
        has_more = self._take_key(change, paper.key, applied) if paper.key else False
        # Our own tables bring their marks back each time. A note in a bibliography comes once.
        is_spent = change.field == log.KEPT or (repeated and paper.source_reference.originals)
        if paper.marks != UNMARKED and not is_spent:
            ours, theirs = self._marks.of(row), dated(paper.marks, change)
            if change.value and change.value.get("revives_nothing"):
                theirs = Deleted(self._log.of_row(row)).taken_from(theirs, ours)
            is_older = change.field == log.RESTORED
            joined = theirs.joined_with(ours) if is_older else ours.joined_with(theirs)
            has_more |= self._put_marks(row, joined)
        if applied.outcome is Outcome.ADDED:
            change = change._replace(made_row=row)
        elif has_more:
            applied.outcome = Outcome.UPDATED
        if given.identity.title:
            self._titles[given.origin, row] = given.identity.title
        self._met.add(row)
        self._log.write(change, row)
        return applied

    def apply(self, change: Change, row: int) -> bool:
        """Any change that names its paper. Returns False if its key is another paper's."""
        self._log.write(change, row)
        if change.is_mark:
            self._put_marks(row, with_changes(self._marks.of(row), [change]))
        elif change.field.startswith(log.KEY):
            return self._keys.apply(change, row)
        elif change.field.startswith(log.ALIAS):
            alias = Kind(change.value["kind"]), change.field.removeprefix(log.ALIAS)
            self._writer.add_aliases(row, [alias])
            if change.value["is_main"]:
                self._writer.set_id(row, alias)
        elif change.field.startswith(log.PDF):
            leave_traces(self._database, row, [change.field.removeprefix(log.PDF)])
        elif change.field == log.CORRECTION:
            self._correct(row, self._records.of_change(change))
        elif change.field == log.FINGERPRINTS:
            self._writer.add_fingerprints(row, change.value)
            leave_traces(self._database, row, change.value)
        elif change.field == log.REMOVED:
            self._writer.remove([row])
        return True

    def _store(self, change: Change, given: SourcedRecord) -> Applied | None:
        rows, matched, remark = self._match(change, given)
        identity = matched.identity
        if rows:
            joined, overrule = self._papers.by_row(rows), change.field != log.RESTORED
            if given.record.is_list_entry:  # a mistyped number must not lead other records here
                identity = identity._replace(events=())
            outcome = self._writer.merge(rows, matched.sourced, identity, overrule)
            applied = Applied(rows[0], outcome, joined, remark)
        elif not change.is_source:
            return None
        else:
            row = self._row_for(change) or self._papers.next_row()
            self._writer.add(row, matched.sourced, identity, change.time)
            self._made.add(row)
            applied = Applied(row, Outcome.ADDED, remark=remark)
        traces = [*given.identity.traces(), given.record.paper.url, *self._list_matcher.take_near()]
        leave_traces(self._database, applied.row, traces)
        return applied

    def _match(self, change: Change, given: SourcedRecord) -> Match:
        if change.field == log.MIGRATED:
            return Match([], given)
        if given.record.is_list_entry:
            return self._list_matcher.of_entry(given, otherwise=self._matches)
        rows = self._matches(given)
        if change.field == log.RESTORED:  # what was two papers in the backup stays two
            return Match([row for row in rows if row not in self._met], given)
        return Match(rows, given) if rows else self._list_matcher.filled_by(given)

    def _matches(self, given: SourcedRecord) -> list[int]:
        title = given.identity.title

        def may_match(row: int) -> bool:
            """One file does not list one paper under two titles."""
            return not title or self._titles.get((given.origin, row), title) == title

        return self._matcher.rows(given.record.paper, given.identity, may_match)

    def _take_key(self, change: Change, key: str, applied: Applied) -> bool:
        """Returns whether the paper answers to a new key."""
        was_known = self._papers.find(key) == applied.row
        use = Use.FILED if change.value and change.value.get("is_filed") else Use.FIXED
        applied.is_key_refused = not self._keys.adopt(applied.row, key, use, not change.parcel)
        if was_known or applied.is_key_refused:
            return False
        self._writer.touch(applied.row)
        return True

    def _put_marks(self, row: int, marks: Marks) -> bool:
        """Returns whether they are new."""
        is_new = marks != self._marks.of(row)
        self._marks.put(row, marks)
        return is_new

    def _correct(self, row: int, given: SourcedRecord) -> None:
        """From now on the paper is also found by its new title, and by links that were typed."""
        typed = given.record.paper
        corrected = merged(self._papers.sourced(row), given.sourced).paper
        known_as = replace(corrected, id="", url=typed.url, pdf_url=None, doi=typed.doi)
        identity = Identity.of(Record(known_as))
        self._writer.merge([row], given.sourced, identity)
        leave_traces(self._database, row, [*identity.traces(), typed.url])
