"""Adding papers by their links or ids, and filling in those that a list only named."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from paperreader.domain.marks import UNMARKED, Marks
from paperreader.domain.paper import Paper, edition
from paperreader.domain.records import LOOKED_UP, Batch, Details, ImportReport, Record, Skip, Trust
from paperreader.domain.venues import event_at
from paperreader.formats.limits import TooLargeError
from paperreader.library.ingest.importer import Importer
from paperreader.library.ingest.request import Request
from paperreader.sources.arxiv import Arxiv
from paperreader.sources.failures import UnavailableError
from paperreader.sources.source import Context, Source
from paperreader.sources.table import SOURCES
from paperreader.store import Store
from paperreader.store.fingerprints import of_event
from paperreader.store.identity import Identity
from paperreader.store.matching.evidence import is_on_page, titles_alike
from paperreader.store.touched import note_asked_for
from paperreader.system.errors import PaperReaderError
from paperreader.system.progress import Progress, counted
from paperreader.text.identifiers import Kind
from paperreader.text.pasted_ids import PastedId, named_in

MOST_AT_ONCE = 10_000
_ID_KINDS = {source.id_kind for source in SOURCES.values()}
_NOT_AN_ID = "it is no link or id of arXiv, OpenReview, a conference or its proceedings, and no DOI"


class Added(NamedTuple):
    """What came of adding papers by their links."""

    # The request that does the same again, without the network.
    request: Request
    # Its `skipped` are what did not arrive.
    report: ImportReport


class Adder:
    """Looks up links and ids at their services, and imports the answers."""

    def __init__(
        self, store: Store, importer: Importer, context: Callable[[Progress], Context]
    ) -> None:
        self._store = store
        self._records = store.records
        self._papers = store.papers
        self._importer = importer
        self._context = context

    def add(self, texts: Iterable[str], marks: Marks, progress: Progress) -> Added:
        """Add the papers that these texts name. What arrives is kept, whatever else fails."""
        wanted, here, failed = self._sorted_out(texts)
        before, context = self._papers.by_row(here), self._context(progress)
        by_title = [row for row in self._papers.kept_without_id() if row in here]
        for row, found_id in zip(
            by_title, _arxiv_ids(context, self._papers.at(by_title)), strict=True
        ):
            here[row] = False
            if isinstance(found_id, Skip):
                failed.append(found_id)
            else:
                wanted.append((Kind.ARXIV, found_id))
        batches, unanswered = self._batches(wanted, context)
        failed += unanswered
        whole = [row for row, is_whole in here.items() if is_whole]
        present = Batch(LOOKED_UP, Trust.FILE, (), present=[before[row].id for row in whole])
        request = Request(marks=marks, looked_up=(present, *batches))
        if batches or (whole and marks != UNMARKED):
            report = self._importer.run(request, progress=progress)
        else:
            note_asked_for(self._store, whole)
            report = ImportReport(unchanged=len(whole), details=Details(rows=whole))
        report.skipped += failed
        for row, new in self._papers.by_row(here).items():
            if (old := before[row]).source_title and not titles_alike(old, new):
                report.remarks.append(f"By its link, “{old.title}” is “{new.title}”.")
        return Added(request, report)

    def _batches(
        self, wanted: Sequence[tuple[object, str]], context: Context
    ) -> tuple[list[Batch], list[Skip]]:
        """Ask each service for its ids. Return the records that came, and the failures."""
        batches, failed = [], []
        for name, source in SOURCES.items():
            if ids := [id for kind, id in wanted if kind is (source.id_kind or source)]:
                entries = list(map(self._if_own, _looked_up(source(context), ids)))
                failed += [entry for entry in entries if isinstance(entry, Skip)]
                if found := [entry for entry in entries if isinstance(entry, Record)]:
                    batches.append(Batch(f"{LOOKED_UP}{name}", source.trust, found))
        return batches, failed

    def _if_own(self, entry: Record | Skip) -> Record | Skip:
        """Refuse a record whose id was read off a PDF, if it is another paper."""
        if isinstance(entry, Skip):
            return entry
        for _, id in Identity.of(entry).ids:
            if (row := self._papers.with_alias(id)) and self._records.is_read_off_pdf(row):
                (page,) = self._papers.at([row])
                if not is_on_page(page, entry.paper):
                    return Skip(
                        page.key,
                        f"{id}, as printed with it, is that of “{entry.paper.title}”. Take it "
                        f"out with `paperreader edit {page.key}`",
                    )
        return entry

    def _sorted_out(
        self, texts: Iterable[str]
    ) -> tuple[list[tuple[object, str]], dict[int, bool], list[Skip]]:
        """Sort what the texts name into three groups.

        They are the ids to look up; the rows that are here, each with whether it is complete; and
        the texts that are no id.
        """
        named = [name for text in texts for name in self._named_in(text.strip())]
        bare, here, failed = set(self._papers.bare()), {}, []
        wanted: dict[tuple[object, str], None] = {}
        for typed, kind, id in named:
            if row := self._papers.find(id or typed) or self._at_event(typed):
                here[row] = row not in bare
                if row in bare:
                    # arXiv's comes last, and needs no login and few requests.
                    public = [alias for alias in self._papers.aliases(row) if alias[0] in _ID_KINDS]
                    wanted[public[-1]] = None
            elif kind:
                wanted[kind, id] = None
            elif source := next(
                (service for service in SOURCES.values() if service.has_page(typed)), None
            ):
                wanted[source, typed] = None
            else:
                failed.append(Skip(typed[:100], _NOT_AN_ID))
        if len(wanted) > MOST_AT_ONCE:
            raise PaperReaderError(
                f"That is more than the limit of {MOST_AT_ONCE:,} papers at once."
            )
        return list(wanted), here, failed

    def _at_event(self, link: str) -> int | None:
        """Find a paper by its page on a conference's site. Two sites may use the same number."""
        if not (found := event_at(link)):
            return None
        papers = self._papers.by_row(self._papers.sharing(of_event(found[1])))
        return next((row for row, paper in papers.items() if edition(paper) == str(found[0])), None)

    def _named_in(self, text: str) -> list[PastedId]:
        named = named_in(text)
        # A citation key, or the link of a paper that is here, need be known to no service.
        return [PastedId(text)] if len(named) == 1 and self._papers.find(text) else named


def _arxiv_ids(context: Context, papers: Sequence[Paper]) -> Iterator[str | Skip]:
    """Yield each paper's id at arXiv, found by its title and first author, or why it has none."""
    arxiv, outage = Arxiv(context), ""
    for paper in papers:
        try:
            yield Skip(paper.key, outage) if outage else arxiv.id_of(paper)
        except PaperReaderError as error:
            outage = str(error) if isinstance(error, UnavailableError) else ""
            yield Skip(f"{paper.key} from arXiv", str(error))


def _looked_up(source: Source, ids: Sequence[str]) -> Iterator[Record | Skip]:
    waiting = dict.fromkeys(ids)
    try:
        for id, entry in source.look_up(ids):
            del waiting[id]
            yield entry
    except (PaperReaderError, TooLargeError) as error:
        first, *others = waiting
        cause = (
            f"The reply from {source.title} {error}" if isinstance(error, TooLargeError) else error
        )
        yield Skip(f"{first} and {counted(len(others), 'other')}" if others else first, str(cause))
