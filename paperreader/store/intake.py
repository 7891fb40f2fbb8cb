"""Importing records: all of them in one transaction, with a report of what became of each."""

import pickle
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from os.path import basename
from typing import IO

from paperreader.domain.events import UNSCHEDULED
from paperreader.domain.marks import UNMARKED, Marks, Other, joined_notes
from paperreader.domain.paper import Paper, is_preprint, is_published, standing
from paperreader.domain.records import (
    INBOX,
    LOOKED_UP,
    PRINTED,
    Batch,
    ImportReport,
    PdfFile,
    Record,
    Skip,
    Trust,
)
from paperreader.store import Store
from paperreader.store.applying import Applied, Applier
from paperreader.store.deleted import Deleted
from paperreader.store.keys import MOST_CITED
from paperreader.store.log.actions import (
    AddSource,
    AskFor,
    AttachPdf,
    Correct,
    SetColleague,
    SetHighlight,
)
from paperreader.store.log.change import Stamp
from paperreader.store.log.marks import differences, with_changes
from paperreader.store.preferences import NEWS
from paperreader.store.records import SourcedRecord
from paperreader.store.writer import Outcome
from paperreader.system.errors import explaining
from paperreader.system.progress import SILENT, Progress, counted, first_few
from paperreader.text.folding import squeezed

_FIRST_FEW = 5
# Only a day on which marks may have changed gets a backup, since just five are kept.
_HAS_MET_MARKS = (
    "SELECT 1 FROM (SELECT row FROM marks UNION ALL SELECT row FROM keys) "
    "CROSS JOIN changes USING (row) WHERE cause = ? LIMIT 1"
)


def add_batches(
    store: Store,
    batches: Iterable[Batch],
    progress: Progress = SILENT,
    marks: Marks = UNMARKED,
    is_trial: bool = False,
) -> ImportReport:
    """Import some batches, and give each of their papers `marks`.

    A trial gives the same report, and stores nothing.
    """
    report = ImportReport()
    with explaining("write a temporary file"), tempfile.TemporaryFile() as file:
        # All is read first, so that bad input changes nothing and the write lock is brief.
        spool = _Spool(file)
        read = [spool.read(batch, report, progress) for batch in batches]
        with store.database.large_transaction(is_trial):
            is_starter = any(batch.trust is Trust.STARTER for batch in read)
            now = store.log.begin("import", _subject([batch.origin for batch in read]), is_starter)
            has_bookmarks = bool(store.papers.bookmarked())
            _Intake(store, now, marks, report).run(read, spool, progress)
            store.log.end(now, str(report))
            if store.database.value(_HAS_MET_MARKS, (now.cause,)):
                store.database.advance("marks")
            if report.added and has_bookmarks and read[0].origin != INBOX:
                store.preferences.set(NEWS, True)
            for batch in read:
                store.downloads.save_etags(batch.etags)
    return report


def attach(store: Store, row: int, pdf: PdfFile) -> int:
    """Make a PDF a paper's main one. Return the number under which that can be taken back."""
    log, name = store.log, basename(pdf.path)
    now = log.begin("import", name)
    Applier(store).apply(now.change(AttachPdf(pdf.digest, name, is_chosen=True)), row)
    store.attachments.locate(pdf)
    _give_highlights(store, now, row, pdf)
    log.end(now, f"attached to {store.keys.current(row)}")
    store.database.advance("papers")
    store.database.advance("marks")
    return now.cause or 0


def _give_highlights(store: Store, now: Stamp, row: int, pdf: PdfFile) -> int:
    """Import the PDF's highlights, except those the user edited or removed. Returns how many."""
    marks, applier = store.marks, Applier(store)
    had = len(marks.of(row).highlights)
    changes = store.log.of_row(row)
    settled = Deleted(changes).settled
    # What an earlier version of the same file said, this one replaces.
    imported = (one for one in changes if one.cause and isinstance(one.action, SetHighlight))
    is_new_version = store.attachments.are_all_at(row, pdf.path)
    earlier = with_changes(UNMARKED, imported if is_new_version else ())
    given = UNMARKED.with_highlights(pdf.highlights)
    revisions = differences(earlier, given)
    for field, action in differences(UNMARKED, given).items():
        if field not in settled:
            applier.apply(now.change(revisions.get(field, action)), row)
    return len(marks.of(row).highlights) - had


def _subject(origins: Sequence[str]) -> str:
    """Return the name under which `paperreader imports` lists an import."""
    names = [basename(origin) if origin.startswith("file:") else origin for origin in origins]
    if set(origins) == {PRINTED}:
        return "a reference"
    return "links" if all(origin.startswith(LOOKED_UP) for origin in origins) else first_few(names)


def _is_bare_abstract(record: Record) -> bool:
    return bool(record.events) and not (record.paper.source_title or record.is_list_entry)


class _Spool:
    """Records waiting on disk, so that memory does not grow with the size of an import."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.count = 0
        self._has_events = False
        self._own_entries = Counter[tuple[str | None, int | None]]()

    def read(self, batch: Batch, report: ImportReport, progress: Progress) -> Batch:
        """Write a batch's records to the file, and return the batch without them."""
        for entry in batch.entries:
            if isinstance(entry, Skip):
                report.skipped.append(entry)
                continue
            trust = Trust.LIST if entry.is_list_entry else batch.trust
            given, paper = SourcedRecord(entry, batch.origin, trust), entry.paper
            self._has_events |= bool(given.identity.title and entry.events)
            if paper.key and paper.source_reference.originals:
                self._own_entries[paper.venue, paper.year] += 1
            pickle.dump(given, self._file)
            report.details.unused.update(entry.unused.keys())
            self.count += 1
            if self.count % 500 == 0:
                progress.step(f"Reading: {self.count:,} papers")
        report.remarks += batch.remarks
        return batch._replace(entries=())

    def action_for(self, given: SourcedRecord, number: int) -> AddSource:
        """Return the action for a stored record, with what the import as a whole shows of it."""
        record, paper = given.record, given.record.paper
        if self._has_events and _is_bare_abstract(record):  # the other half of another record
            return AddSource(number, given.trust, is_part=True)
        is_own = bool(paper.key and paper.source_reference.originals)
        return AddSource(
            number,
            given.trust,
            is_filed=is_own and self._own_entries[paper.venue, paper.year] <= MOST_CITED,
            revives_nothing=paper.marks != UNMARKED and not record.states_marks,
        )

    def __iter__(self) -> Iterator[SourcedRecord]:
        """Bare abstracts come last, when their papers are in."""
        self._file.seek(0)
        last = []
        for _ in range(self.count):
            given: SourcedRecord = pickle.load(self._file)
            if _is_bare_abstract(given.record):
                last.append(given)
            else:
                yield given
        yield from last


class _Intake:
    """Stores the records of one import, and fills in its report."""

    def __init__(self, store: Store, now: Stamp, marks: Marks, report: ImportReport) -> None:
        self._store = store
        self._now = now
        self._report = report
        self._papers = store.papers
        self._records = store.records
        self._attachments = store.attachments
        self._applier = Applier(store)
        self._moved: list[str] = []
        self._for_each_paper = list(map(now.change, differences(UNMARKED, marks).values()))
        self._added: set[int] = set()
        self._with_pdf: set[int] = set()
        self._met: dict[int, None] = {}
        self._repeats: dict[str, list[Record]] = defaultdict(list)  # by origin
        self._counts = Counter[Outcome]()
        self._theirs: dict[int, Other] = {}

    def run(self, batches: Sequence[Batch], spool: _Spool, progress: Progress) -> None:
        """Store the spool's records, and all else that their batches say."""
        if all(batch.origin.startswith(LOOKED_UP) for batch in batches):
            self._for_each_paper.append(self._now.change(AskFor()))
        self._count_in(id for batch in batches for id in batch.present)
        self._locate(pdf for batch in batches for pdf in batch.pdfs)
        self._add_all(spool, progress)
        self._take_highlights(pdf for batch in batches for pdf in batch.annotated)
        if colleague := next((batch.colleague for batch in batches), ""):
            self._replace_marks_of(colleague)
        programmes = [batch.origin for batch in batches if batch.is_whole_programme]
        if dropped := sum(map(self._drop_slots_not_in, programmes)):
            papers = counted(dropped, "paper")
            progress.note(f"Gone from the programme, and so without a slot: {papers}.")

    def _count_in(self, ids: Iterable[str]) -> None:
        for row in filter(None, map(self._papers.find, ids)):
            self._meet(row)
        self._counts[Outcome.UNCHANGED] += len(self._met)

    def _locate(self, pdfs: Iterable[PdfFile]) -> None:
        for pdf in pdfs:
            if self._attachments.locate(pdf):
                self._moved.append(basename(pdf.path))
            self._store.database.advance("papers")

    def _take_highlights(self, pdfs: Iterable[PdfFile]) -> None:
        count = sum(
            _give_highlights(self._store, self._now, row, pdf)
            for pdf in pdfs
            for row in self._attachments.rows_with(pdf.digest)
        )
        if count:
            self._report.remarks.append(f"Brought in from PDFs: {counted(count, 'highlight')}.")

    def _add_all(self, spool: _Spool, progress: Progress) -> None:
        for done, given in enumerate(spool):
            if done % 250 == 0:
                progress.step("Storing", done, spool.count)
            self._add(given, spool.action_for(given, self._records.add(given)))
        report, details = self._report, self._report.details
        if self._repeats:
            places = "; ".join(
                ", ".join([first.place, *(str(repeat.line) for repeat in others)])
                for first, *others in self._repeats.values()
            )
            report.remarks.append(f"Listed again under the same title, and so merged: {places}.")
        if self._moved:
            report.remarks.append(f"Found again in a new place: {first_few(self._moved)}.")
        details.number = self._now.cause or 0
        details.rows = list(self._met)
        first = self._papers.by_row(details.rows[:_FIRST_FEW])
        details.first = [(paper, row in self._added) for row, paper in first.items()]
        details.bare = self._store.database.value(
            "SELECT count(*) FROM papers WHERE added = ? AND source_abstract || authors = '[]' "
            f"AND (SELECT max(trust) FROM changes WHERE row = papers.row) <= {Trust.FILE}",
            (self._now.time,),
        )
        # A record whose paper was later found to be another's copy has updated that one.
        report.added = len(self._added)
        report.unchanged = self._counts[Outcome.UNCHANGED]
        report.updated = self._counts.total() - report.added - report.unchanged

    def _replace_marks_of(self, colleague: str) -> None:
        name = colleague.casefold()
        gone = [
            row
            for row, marks in self._store.marks.all().items()
            if marks.other(colleague) and row not in self._theirs
        ]
        for row in gone:
            self._applier.apply(self._now.change(SetColleague(name, None)), row)
        for row, theirs in self._theirs.items():
            self._applier.apply(self._now.change(SetColleague(name, theirs)), row)
        self._store.database.advance("marks")
        dropped = f", and {len(gone):,} no longer" if gone else ""
        count = counted(len(self._theirs), "paper")
        self._report.remarks.append(f"Under {colleague}'s name: {count}{dropped}.")

    def _drop_slots_not_in(self, origin: str) -> int:
        """Clear the slots of papers that this programme no longer has. Return how many."""
        absent = [row for row in self._records.rows_from(origin) if row not in self._met]
        rows = [row for row, paper in self._papers.each(absent) if paper.slots]
        no_slots = Record(Paper(talks=(UNSCHEDULED,), posters=(UNSCHEDULED,)))
        for row in rows:
            given = SourcedRecord(no_slots, origin, Trust.CONFERENCE)
            self._applier.apply(
                self._now.change(Correct(self._records.add(given), given.trust)), row
            )
        return len(rows)

    def _add(self, given: SourcedRecord, source: AddSource) -> None:
        record, is_part = given.record, source.is_part
        if not (applied := self._applier.apply_source(self._now.change(source), source, given)):
            self._report.skipped.append(Skip(record.place, "no paper has this event id"))
            return
        row, outcome = applied.row, applied.outcome
        if self._attach(record.pdfs, row) and outcome is Outcome.UNCHANGED:
            outcome = Outcome.UPDATED
        self._remark_on(given, applied, is_part)
        self._with_pdf.update([row] if record.pdfs else [])
        if outcome is Outcome.ADDED:
            self._added.add(row)
        elif twins := list(applied.joined)[1:]:
            if not self._added.issuperset(applied.joined):
                self._added.discard(row)
            for twin in twins:
                self._met.pop(twin, None)
                self._added.discard(twin)
                self._note_theirs(row, self._theirs.pop(twin, None))
        self._note_theirs(row, record.theirs)
        is_late_news = outcome is Outcome.UPDATED and row not in self._added
        if not is_part:
            self._counts[outcome] += 1
        elif is_late_news and self._counts[Outcome.UNCHANGED]:
            self._counts.update({Outcome.UNCHANGED: -1, Outcome.UPDATED: 1})
        self._meet(row)

    def _note_theirs(self, row: int, new: Other | None) -> None:
        """Add a colleague's marks to a row. Two of their papers may be one paper here."""
        if new:
            old = self._theirs.get(row, new)
            note = joined_notes(old.note, new.note)
            self._theirs[row] = Other(new.name, old.bookmarked or new.bookmarked, note)

    def _attach(self, pdfs: Sequence[PdfFile], row: int) -> bool:
        """Attach these PDFs, and return whether any is new to the paper."""
        is_new = any(row not in self._attachments.rows_with(pdf.digest) for pdf in pdfs)
        for pdf in reversed(pdfs):
            self._applier.apply(self._now.change(AttachPdf(pdf.digest, basename(pdf.path))), row)
        self._locate(pdfs)
        return is_new

    def _meet(self, row: int) -> None:
        """Note that the import has this paper, and give it the import's marks.

        The marks are logged after each record, since its paper may be split from another later.
        """
        self._met[row] = None
        for change in self._for_each_paper:
            self._applier.apply(change, row)

    def _remark_on(self, given: SourcedRecord, applied: Applied, is_part: bool) -> None:
        record, remarks = given.record, [applied.remark]
        kept = (paper for paper in applied.joined.values() if paper.marks.is_kept)
        if any(map(is_preprint, kept)) and is_published(now := self._papers.at([applied.row])[0]):
            self._report.acceptances.append(
                f"“{now.title}”, which you kept as a preprint, was accepted: {standing(now)}."
            )
        elif applied.joined and not (is_part or applied.remark):
            remarks.append(self._of_merge(record, given.origin, applied))
        if applied.is_key_refused:
            key, current = record.paper.key, self._store.keys.current(applied.row)
            remarks.append(f"the key {key} is in use for another paper; cite this one as {current}")
        remarks.append(record.remark)
        self._report.remarks += [f"{record.place}: {text}." for text in remarks if text]

    def _of_merge(self, record: Record, origin: str, applied: Applied) -> str:
        """Return what to tell the user about a record that was merged, or "" for nothing."""
        new, (old, *copies) = record.paper, applied.joined.values()
        names = " and ".join(f"{paper.key} (“{paper.title}”)" for paper in (old, *copies))
        subject, is_repeat = new.key or f"“{new.title}”", applied.row in self._met
        if record.is_first_page and is_repeat:
            is_second = applied.row in self._with_pdf
            return f"it is another copy or version of {names}" if is_second else ""
        if copies:
            return f"{subject} shows that {names} are one paper; they are merged"
        if not record.is_list_entry and any(
            is_preprint(draft) and is_published(other) for draft, other in ((new, old), (old, new))
        ):
            return f"{subject} is merged with {names}, and cited as published"
        if is_repeat and record.is_list_entry and squeezed(new.title) == squeezed(old.title):
            self._repeats[origin].append(record)  # long lists have a paper under two headings
        elif is_repeat or (new.source_reference.originals and new.key != old.key):
            return f"{subject} is merged with {names}"
        return ""
