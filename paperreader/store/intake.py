"""Adding records to the library: all of them in one transaction, each paper once."""

import json
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from os.path import basename

from paperreader.domain.marks import UNMARKED, Marks
from paperreader.domain.paper import Paper
from paperreader.domain.records import LOOKED_UP, Batch, ImportReport, Listener, Record, Skip, Trust
from paperreader.domain.work import is_preprint, is_published
from paperreader.store.database import Database
from paperreader.store.facts import SourcedPaper
from paperreader.store.filing import Filing, Outcome
from paperreader.store.history import STARTER, Journal
from paperreader.store.keys import Keys, Use
from paperreader.store.marks import MarkStore
from paperreader.store.matching.fingerprints import digest
from paperreader.store.matching.hearsay import HearsayMatcher, Match
from paperreader.store.matching.matcher import Matcher
from paperreader.store.papers import Papers
from paperreader.store.preferences import NEWS, Preferences
from paperreader.store.programme import drop_slots, left_out
from paperreader.store.records import Records, StoredRecord, body_of
from paperreader.store.spool import Arrival, Spool
from paperreader.system.errors import explaining
from paperreader.system.progress import SILENT, Progress, counted
from paperreader.text.folding import squeezed

_FIRST_FEW = 5


def add_batches(
    database: Database,
    batches: Iterable[Batch],
    progress: Progress = SILENT,
    marks: Marks = UNMARKED,
    is_trial: bool = False,
    listener_for: Callable[[int], Listener] = lambda _: Listener(),
) -> ImportReport:
    """Every paper gains `marks`. A trial gives the same report, and stores nothing."""
    report, number = ImportReport(), None
    origins: list[str] = []
    etags: dict[str, str] = {}
    present: list[str] = []
    programmes: list[str] = []
    with explaining("write a temporary file"), tempfile.TemporaryFile() as file:
        # All is read first, so that bad input changes nothing and the write lock is brief.
        spool = Spool(file)
        for batch in batches:
            origins.append(batch.origin)
            number = STARTER if batch.trust is Trust.STARTER else None
            for entry in batch.entries:
                if isinstance(entry, Skip):
                    report.skipped.append(entry)
                    continue
                spool.append(Arrival.of(entry, batch))
                report.details.unused.update(entry.unused.keys())
                if len(spool) % 500 == 0:
                    progress.step(f"Reading: {len(spool):,} papers")
            etags.update(batch.etags)
            present += batch.present
            programmes += [batch.origin] * batch.is_whole_programme
        with database.large_transaction(is_trial):
            journal = Journal.begin(database, _subject(origins), number=number)
            intake = _Intake(database, origins, journal, report, listener_for(len(spool)))
            has_bookmarks = database.value("SELECT 1 FROM marks WHERE bookmarked")
            intake.count_in(present)
            intake.add_all(spool, marks, progress)
            if dropped := sum(map(intake.drop_slots_not_in, programmes)):
                progress.note(
                    f"Gone from the programme, and so without a slot: {counted(dropped, 'paper')}."
                )
            journal.end(str(report))
            if report.added and has_bookmarks:
                Preferences(database).remember(NEWS, True)
            database.each("INSERT OR REPLACE INTO etags VALUES (?, ?)", etags.items())
    return report


def _subject(origins: Sequence[str]) -> str:
    names = [basename(one) if one.startswith("file:") else one for one in origins]
    names = ["links"] if all(one.startswith(LOOKED_UP) for one in origins) else names
    return ", ".join(names[:3]) + (f" and {len(names) - 3:,} more" if names[3:] else "")


def _repetition(places: Sequence[str]) -> str:
    lines: dict[str, list[str]] = {}
    for file, _, line in (place.rpartition(", line ") for place in places):
        lines.setdefault(file, []).append(line)
    named = "; ".join(f"{file}, line {', '.join(own)}" for file, own in lines.items())
    return f"Listed again under the same title, and so merged: {named}."


class _Intake:
    def __init__(
        self,
        database: Database,
        origins: Sequence[str],
        journal: Journal,
        report: ImportReport,
        listener: Listener,
    ) -> None:
        self._database, self._journal, self._report = database, journal, report
        self._listener = listener
        self._hearsay = HearsayMatcher(database, journal.last_row)
        self._papers, self._keys, self._marks = (
            Papers(database),
            Keys(database),
            MarkStore(database),
        )
        self._matcher, self._filing, self._records = (
            Matcher(database),
            Filing(database),
            Records(database),
        )
        self._origins = {origin: digest(origin) for origin in origins}
        # A record that its origin has given before is not news, so it overrules nothing.
        mine = "FROM seen WHERE origin IN (SELECT value FROM json_each(?))"
        given = (json.dumps(list(self._origins.values())),)
        found = database.all(f"SELECT origin, digest, row {mine}", given)
        self._seen = {(origin, content): row for origin, content, row in found}
        database.all(f"DELETE {mine}", given)
        self._titles: dict[tuple[str, int], int] = {}
        self._added: set[int] = set()
        self._met: dict[int, None] = {}
        self._keyed: list[int] = []
        self._repeats: list[str] = []
        self._counts = Counter[Outcome]()

    def count_in(self, ids: Iterable[str]) -> None:
        self._met = dict.fromkeys(filter(None, map(self._papers.find, ids)))
        self._counts[Outcome.UNCHANGED] += len(self._met)

    def add_all(self, arrivals: Spool, marks: Marks, progress: Progress) -> None:
        for done, arrival in enumerate(arrivals):
            if done % 250 == 0:
                progress.step("Storing", done, len(arrivals))
            self._add(arrival, arrivals.has_events and arrival.is_bare_abstract)
        self._keys.hand_out(self._keys.chosen(self._keyed, may_be_all=True), Use.CITED)
        report, details = self._report, self._report.details
        if self._repeats:
            report.remarks.append(_repetition(self._repeats))
        details.number, details.rows = self._journal.number, list(self._met)
        if marks != UNMARKED:
            self._journal.note(details.rows)
            self._marks.change(dict.fromkeys(details.rows, lambda ours: ours.joined_with(marks)))
        first = self._papers.by_row(details.rows[:_FIRST_FEW])
        details.first = [(paper, row in self._added) for row, paper in first.items()]
        details.bare = self._database.value(
            "SELECT count(*) FROM papers WHERE row > ? AND source_abstract = '' AND authors = '[]' "
            f"AND (SELECT max(trust) FROM records WHERE row = papers.row) <= {Trust.FILE}",
            (self._journal.last_row,),
        )
        # A record whose paper was later found to be another's copy has updated that one.
        report.added, report.unchanged = len(self._added), self._counts[Outcome.UNCHANGED]
        report.updated = self._counts.total() - report.added - report.unchanged

    def drop_slots_not_in(self, origin: str) -> int:
        rows = left_out(self._database, origin, self._met)
        self._journal.note(rows)
        self._listener.changed(rows)
        for row in rows:
            drop_slots(self._database, self._filing, row, origin, self._journal.number)
        return len(rows)

    def _add(self, arrival: Arrival, is_part: bool) -> None:
        """`is_part` if it is only the other half of a record of this import."""
        record, origin = arrival.record, self._origins[arrival.origin]
        row, outcome = self._seen.get((origin, arrival.digest), 0), Outcome.UNCHANGED
        is_news = not (row and self._database.value("SELECT 1 FROM papers WHERE row = ?", (row,)))
        if is_news:
            rows, arrival, remark = self._match(arrival)
            if remark:
                self._remark(record, remark)
            if is_part and not rows:
                self._report.skipped.append(Skip(record.place, "no paper has this event id"))
                return
            row, outcome = self._store(arrival, rows, is_named=is_part or bool(remark))
        # An export brings its marks back each time. A note in a bibliography comes once.
        takes_marks = is_news or not record.paper.source_reference.originals
        changes = self._take_key(row, record), takes_marks and self._take_marks(row, record.paper)
        if any(changes) and outcome is Outcome.UNCHANGED:
            outcome = Outcome.UPDATED
        if not is_part:
            self._counts[outcome] += 1
        elif (
            outcome is Outcome.UPDATED
            and row not in self._added
            and self._counts[Outcome.UNCHANGED]
        ):
            self._counts.update({Outcome.UNCHANGED: -1, Outcome.UPDATED: 1})
        if record.remark:
            self._remark(record, record.remark)
        self._met[row] = None
        if arrival.identity.title:
            self._titles[arrival.origin, row] = arrival.identity.title
        self._database.all(
            "INSERT OR IGNORE INTO seen VALUES (?, ?, ?)", (row, origin, arrival.digest)
        )

    def _match(self, arrival: Arrival) -> Match:
        if arrival.record.is_hearsay:
            return self._hearsay.of_entry(arrival, otherwise=self._matches)
        rows = self._matches(arrival)
        return Match(rows, arrival) if rows else self._hearsay.filled_by(arrival)

    def _matches(self, arrival: Arrival) -> list[int]:
        title = arrival.identity.title

        def may_match(row: int) -> bool:
            """One file does not list one paper under two titles."""
            return not title or self._titles.get((arrival.origin, row), title) == title

        return self._matcher.rows(arrival.record.paper, arrival.identity, may_match)

    def _store(self, arrival: Arrival, rows: list[int], is_named: bool) -> tuple[int, Outcome]:
        record, identity = arrival.record, arrival.identity
        self._journal.note(rows)
        self._listener.changed(rows)
        if rows and record.is_hearsay:  # a mistyped number must not lead other records here
            identity = identity._replace(events=())
        if rows and not is_named:
            self._name_merge(record, self._papers.at(rows), is_repeat=rows[0] in self._met)
        sourced = SourcedPaper.of(record.paper, arrival.trust)
        row, outcome = self._filing.store(sourced, identity, rows)
        self._records.add(
            row, StoredRecord(arrival.trust, arrival.origin, body_of(record)), self._journal.number
        )
        if outcome is Outcome.ADDED:
            self._added.add(row)
            self._listener.added(row)
        elif rows[1:]:
            for twin in rows[1:]:
                self._met.pop(twin, None)
            is_new = self._added.issuperset(rows)
            self._added = self._added.difference(rows) | ({row} if is_new else set())
        return row, outcome

    def _name_merge(self, record: Record, known: list[Paper], is_repeat: bool) -> None:
        new, (old, *copies) = record.paper, known
        names = " and ".join(f"{one.key} (“{one.title}”)" for one in known)
        subject = new.key or f"“{new.title}”"
        if copies:
            self._remark(record, f"{subject} shows that {names} are one paper; they are merged")
        elif not record.is_hearsay and any(
            is_preprint(one) and is_published(other) for one, other in ((new, old), (old, new))
        ):
            self._remark(record, f"{subject} is merged with {names}, and cited as published")
        elif is_repeat and record.is_hearsay and squeezed(new.title) == squeezed(old.title):
            self._repeats.append(record.place)  # long lists file a paper under several headings
        elif is_repeat or (new.source_reference.originals and new.key != old.key):
            self._remark(record, f"{subject} is merged with {names}")

    def _take_key(self, row: int, record: Record) -> bool:
        """Returns whether the paper answers to a new key."""
        if not (key := record.paper.key):
            return False
        holder = self._papers.find(key)
        was_known = holder == row
        self._journal.note(filter(None, (row, holder)))
        if not self._keys.adopt(row, key, Use.FIXED):
            own = self._keys.current(row)
            self._remark(
                record, f"the key {key} is in use for another paper; cite this one as {own}"
            )
            return False
        if record.paper.source_reference.originals:
            self._keyed.append(row)
        if not was_known:
            self._filing.touch(row)
        return not was_known

    def _take_marks(self, row: int, paper: Paper) -> bool:
        if paper.marks == UNMARKED:
            return False
        self._journal.note([row])
        return bool(self._marks.change({row: lambda ours: ours.joined_with(paper.marks)}))

    def _remark(self, record: Record, text: str) -> None:
        self._report.remarks.append(f"{record.place}: {text}.")
