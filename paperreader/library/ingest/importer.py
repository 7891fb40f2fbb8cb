"""Adding papers from files and pasted text."""

import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from itertools import chain
from pathlib import Path

from paperreader.domain.marks import UNMARKED, Marks
from paperreader.domain.records import Batch, Done, Entry, ImportReport, PdfFile, Record, Skip
from paperreader.formats import pdfs_in, placed_batch, read_paths, zotero_folders_in
from paperreader.library.changes import Announcer, Changed
from paperreader.library.ingest.colleagues import as_theirs, checked_name
from paperreader.library.ingest.pdf_import import PdfImport
from paperreader.library.ingest.request import PASTED, Request
from paperreader.library.ingest.zotero_import import ZoteroImport
from paperreader.library.pdfs.highlights import written_into
from paperreader.library.pdfs.pdf_reader import PdfReader, read_each
from paperreader.store import Store
from paperreader.store.intake import add_batches, attach
from paperreader.system.errors import PaperReaderError, explaining
from paperreader.system.progress import SILENT, Progress


class Importer:
    """Reads files and stores their papers. Each import is one transaction."""

    def __init__(self, store: Store, changes: Announcer, pdf_cache: Path) -> None:
        self._store = store
        self._papers = store.papers
        self._changes = changes
        self._pdf_cache = pdf_cache

    def run(
        self, request: Request, is_trial: bool = False, progress: Progress = SILENT
    ) -> ImportReport:
        """Import what the request names. A trial gives the same report, but stores nothing."""
        if request.looked_up:
            return self.add(request.looked_up, progress, request.marks, is_trial)
        if request.text:
            with explaining("write a temporary file"), tempfile.TemporaryDirectory() as folder:
                path = Path(folder, PASTED)
                path.write_bytes(request.text.encode(errors="replace"))
                return self.run(request._replace(paths=(path,), text=""), is_trial, progress)
        batches = read_paths(request.paths, request.venue, request.encoding, self._papers.known_as)
        pdfs = {path: found for path in request.paths if (found := pdfs_in(path))}
        folders = [folder for path in request.paths for folder in zotero_folders_in(path)]
        if request.colleague is not None:
            if pdfs or folders:
                raise PaperReaderError(
                    "--from takes a colleague's export. Import PDFs and Zotero's folder without it."
                )
            name = checked_name(request.colleague)
            theirs = (as_theirs(batch, name) for batch in batches)
            return self.add(theirs, progress, request.marks, is_trial)
        zotero = ZoteroImport(self._store, self._pdf_cache)
        of_zotero = (batch for folder in folders for batch in zotero.batches(folder, progress))
        batches = chain((placed_batch(batch, request.venue) for batch in of_zotero), batches)
        batches = (self._annotated(zotero.without_removed(batch), progress) for batch in batches)
        if pdfs:
            return self._add_with_pdfs(batches, pdfs, request, is_trial, progress)
        return self.add(batches, progress, request.marks, is_trial)

    def _add_with_pdfs(
        self,
        lists: Iterable[Batch],
        pdfs: Mapping[Path, Sequence[Path]],
        request: Request,
        is_trial: bool,
        progress: Progress,
    ) -> ImportReport:
        """Import the PDFs after the lists, since they may be papers of those lists."""
        reading = PdfImport(self._store, self._pdf_cache)
        folders = [path for path in pdfs if path.is_dir()]
        named = [path for path in pdfs if path not in folders]
        groups = [(path, pdfs[path]) for path in folders]
        groups += [(named[0].parent if named[1:] else named[0], named)] if named else []

        def batches() -> Iterator[Batch]:
            yield from lists
            for origin, paths in groups:
                batch = reading.batch(origin, paths, progress)
                if [*request.paths] == named[:1] and (skip := _only_skip(batch)):
                    advice = "`paperreader attach ID FILE` gives any PDF to a paper"
                    raise PaperReaderError(f"{skip.place} was left out: {skip.reason}. {advice}.")
                yield self._annotated(placed_batch(batch, request.venue), progress)

        report = self.add(batches(), progress, request.marks, is_trial)
        report.remarks += reading.missing_in(folders)
        if report.added and reading.has_ids:
            report.remarks.append(
                "`paperreader add --fill` completes the papers whose first page has an arXiv id "
                "or a DOI."
            )
        return report

    def _annotated(self, batch: Batch, progress: Progress) -> Batch:
        """Return the batch with the highlights that other viewers have written into its PDFs."""

        def entries() -> Iterator[Entry]:
            for entry in batch.entries:
                if isinstance(entry, Record):
                    named.extend(entry.pdfs)
                yield entry
            if named:
                pdfs.extend(self._with_highlights(named, progress))

        named, pdfs = list(batch.pdfs), list[PdfFile]()
        return batch._replace(entries=entries(), annotated=pdfs)

    def _with_highlights(self, pdfs: Sequence[PdfFile], progress: Progress) -> Iterator[PdfFile]:
        """Yield those PDFs that have highlights, each with them. An unreadable file has none."""
        paths = [Path(pdf.path) for pdf in pdfs]
        with closing(read_each(paths, self._pdf_cache, written_into)) as results:
            for done, (pdf, (_, found)) in enumerate(zip(pdfs, results, strict=True)):
                progress.step("Looking for highlights", done, len(pdfs))
                if found and isinstance(found, tuple):
                    yield pdf._replace(highlights=found)

    def attach(self, name: str, path: Path) -> Done:
        """Make a PDF the main file of the paper named. This can be taken back like an import."""
        with closing(PdfReader(path, self._pdf_cache)) as reader:
            pdf = PdfFile(reader.digest, str(path.absolute()))
            with suppress(PaperReaderError):  # one that cannot be read is attached all the same
                pdf = pdf._replace(highlights=written_into(reader))
                reader.first_page()  # it is cached, and tells a later version from another paper
        with self._store.database.transaction():
            (row,) = self._papers.rows_of([name])
            number, paper = attach(self._store, row, pdf), self._papers.one(row)
        self._changes.announce(Changed.PAPERS)
        return Done(f"Attached {path} to {paper.key}: {paper.title}", number)

    def add(
        self,
        batches: Iterable[Batch],
        progress: Progress,
        marks: Marks = UNMARKED,
        is_trial: bool = False,
    ) -> ImportReport:
        """Store records that have been read or downloaded already."""
        report = add_batches(self._store, batches, progress, marks, is_trial)
        if not is_trial:
            self._changes.announce(Changed.PAPERS)
        return report


def _only_skip(batch: Batch) -> Skip | None:
    return next((entry for entry in batch.entries if isinstance(entry, Skip)), None)
