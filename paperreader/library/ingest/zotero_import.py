"""Zotero's items as records, without those whose papers the user has removed."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from paperreader.domain.records import Batch, Entry, Record, Skip, Trust
from paperreader.formats import left_out_of
from paperreader.formats.named_files import NamedFiles
from paperreader.formats.zotero.folder import DATABASE, items_in
from paperreader.formats.zotero.items import Item, entry_of, link_of, marks_of
from paperreader.library.ingest.pdf_import import PdfImport
from paperreader.store import Store
from paperreader.system.progress import Progress, counted


class ZoteroImport:
    """Reads the Zotero folders of one import."""

    def __init__(self, store: Store, cache: Path) -> None:
        self._store = store
        self._cache = cache

    def batches(self, folder: Path, progress: Progress) -> Iterator[Batch]:
        """Yield a batch of the works, and one of the PDFs that belong to no work."""
        progress.step("Reading Zotero's library")
        left_out, files = Counter[str](), NamedFiles(folder / DATABASE)
        items = items_in(folder, left_out)
        remarks: list[str] = []

        def entries() -> Iterator[Entry]:
            for done, item in enumerate(items):
                progress.step("Reading Zotero's library", done, len(items))
                if item.type != "attachment":
                    entry = entry_of(item, left_out)
                    yield files.with_pdfs(entry) if isinstance(entry, Record) else entry
            remarks.extend([*files.remarks(str(folder)), *left_out_of(str(folder), left_out)])

        loose = [item for item in items if item.type == "attachment"]
        loose_batch = self._loose_pdfs(folder, loose, left_out, progress) if loose else None
        yield Batch(f"file:{folder.absolute()}", Trust.FILE, entries(), remarks=remarks)
        yield from [loose_batch] if loose_batch else []

    def _loose_pdfs(
        self, folder: Path, items: list[Item], left_out: Counter[str], progress: Progress
    ) -> Batch:
        """Read PDFs that Zotero has no facts for, as any of the user's PDFs are read."""
        marks = {item.files[0].path: marks_of(item, left_out) for item in items}
        paths = list(map(Path, marks))
        batch = PdfImport(self._store, self._cache).batch(folder, paths, progress)

        def marked(record: Record) -> Record:
            return record._replace(paper=replace(record.paper, marks=marks[record.place]))

        entries = [
            marked(entry) if isinstance(entry, Record) else entry
            for entry in batch.entries
            if not (isinstance(entry, Record) and entry.pdfs[0].digest in self._removed)
        ]
        skipped = (marks[entry.place] for entry in entries if isinstance(entry, Skip))
        left_out["highlights in skipped PDFs"] += sum(len(one.highlights) for one in skipped)
        left_out["PDFs whose papers you have removed"] += len(list(batch.entries)) - len(entries)
        return batch._replace(entries=entries)

    def without_removed(self, batch: Batch) -> Batch:
        """Return any batch without the Zotero items whose papers the user has removed."""

        def entries() -> Iterator[Entry]:
            count = 0
            for entry in batch.entries:
                link = link_of(entry) if isinstance(entry, Record) else ""
                if link and link in self._removed:
                    count += 1
                else:
                    yield entry
            remarks.extend(batch.remarks)
            if count:
                remarks.append(
                    f"Left out: {counted(count, 'paper')} that you had removed. "
                    "`paperreader imports --undo` takes a removal back."
                )

        remarks: list[str] = []
        return batch._replace(entries=entries(), remarks=remarks)

    @cached_property
    def _removed(self) -> set[str]:
        """The links of removed papers' items, and the digests of their PDFs."""
        records = [given.record for given in self._store.records.of_removed_papers()]
        return {*map(link_of, records), *(pdf.digest for one in records for pdf in one.pdfs)}
