"""Downloading whole lists: a venue, or a day of arXiv."""

from collections.abc import Callable

from paperreader.domain.records import Batch, ImportReport
from paperreader.domain.venues import edition_named
from paperreader.library.ingest.importer import Importer
from paperreader.sources.failures import OfflineError
from paperreader.sources.source import Context
from paperreader.sources.table import SOURCES
from paperreader.store import Store
from paperreader.system.errors import PaperReaderError
from paperreader.system.progress import Progress

LIST_SOURCES = tuple(name for name, source in SOURCES.items() if source.has_lists)


class Downloader:
    def __init__(
        self, store: Store, importer: Importer, context: Callable[[Progress], Context]
    ) -> None:
        self._papers, self._importer, self._context = store.papers, importer, context

    def sync(self, name: str, source: str | None, progress: Progress) -> ImportReport:
        """With no `source`: each that offers the list, until one gives it."""
        choices = [source] if source else [one for one in SOURCES if SOURCES[one].offers(name)]
        if not choices:
            raise PaperReaderError(f"No source has {edition_named(name)}: import a file of it.")
        source, batch = _first_answer(name, choices, self._context(progress))
        if batch is None:
            venue, year = edition_named(name)
            report = ImportReport(unchanged=self._papers.editions().get((venue.short, year), 0))
        else:
            report = self._importer.add([batch], progress) if batch.entries else ImportReport()
        report.lacks_ratings = source == "site" and bool(edition_named(name).venue.copilot)
        return report


def _first_answer(name: str, sources: list[str], context: Context) -> tuple[str, Batch | None]:
    source, *others = sources
    try:
        return source, SOURCES[source](context).download(name)
    except PaperReaderError as error:
        if not others:
            raise
        failure = error
    note = f"{failure} Trying {SOURCES[others[0]].title} instead."
    if not isinstance(failure, OfflineError):
        context.progress.note(note)
        return _first_answer(name, others, context)
    try:
        return _first_answer(name, others, context)
    except OfflineError:
        note = ""  # being offline is said once
        raise failure from None
    finally:
        if note:
            context.progress.note(note)
