"""Looks up DOIs at doi.org, which passes each request on to the DOI's own agency."""

from collections.abc import Iterator, Sequence
from urllib.parse import quote

from paperreader.domain.records import Entry, Skip, Trust
from paperreader.formats.services.doi_metadata import read_work
from paperreader.sources.failures import NotFoundError, UnavailableError
from paperreader.sources.http import HttpRequest, base_url, fetch
from paperreader.sources.source import Source
from paperreader.system.errors import PaperReaderError
from paperreader.text.identifiers import Kind

PAUSE_SECONDS = 0.2
_MOST_FAILURES = 10
_CSL = "application/vnd.citationstyles.csl+json"


class DoiResolver(Source):
    """Fetches one reference for each DOI."""

    title, trust, id_kind, has_lists = "doi.org", Trust.REGISTRY, Kind.DOI, False

    def look_up(self, ids: Sequence[str]) -> Iterator[tuple[str, Entry]]:
        failed = 0  # This counts the failures in a row.
        for number, doi in enumerate(ids, 1):
            try:
                yield doi, self._work(doi, f"Asking for DOI {number:,} of {len(ids):,}")
                failed = 0
            except NotFoundError:
                yield doi, Skip(doi, "there is no such DOI (404)")
            except PaperReaderError as error:  # The next DOI may belong to another agency.
                if isinstance(error, UnavailableError):
                    failed += 1
                    if not error.is_after_redirect or failed == _MOST_FAILURES:
                        raise
                yield doi, Skip(doi, str(error))

    def _work(self, doi: str, label: str) -> Entry:
        url = f"{base_url('DOI', 'https://doi.org')}/{quote(doi)}"
        pace = self.context.pace_folder / "doi", PAUSE_SECONDS
        request = HttpRequest(url, label, accept=_CSL, statuses=(200, 204, 406), pace=pace)
        with fetch(request, self.progress) as reply:
            is_data = reply.status == 200 and not reply.is_web_page
            item = next(reply.json(), None) if is_data else None
        if not (isinstance(item, dict) and item):
            return Skip(doi, f"its agency gave no reference. Import one from https://doi.org/{doi}")
        return read_work(item, doi)
